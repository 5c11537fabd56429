//! Opening a GPU, in a build that has a backend for one.

use burn::cubecl::config::cache::CacheConfig;
use burn::cubecl::config::{CubeClRuntimeConfig, RuntimeConfig};
use burn::cubecl::environment;
use burn::tensor::Device;
#[cfg(feature = "wgpu")]
use burn::tensor::wgpu::WgpuBackend;

use crate::{Backend, DeviceError};

/// The backend's first choice of device, and its name.
pub(crate) fn open(backend: Backend) -> Result<(Device, String), DeviceError> {
    cache_kernels();
    #[cfg(feature = "wgpu")]
    let through = |api| match Device::wgpu_options().graphics_api(api).init_with_setup() {
        Ok((device, setup)) => Ok((device, setup.adapter.get_info().driver_info)),
        Err(cause) => Err(cause.to_string()),
    };
    let opened: Result<(Device, String), String> = match backend {
        #[cfg(feature = "wgpu")]
        Backend::Wgpu => through(WgpuBackend::Auto),
        #[cfg(feature = "vulkan")]
        Backend::Vulkan => through(WgpuBackend::Vulkan),
        #[cfg(feature = "metal")]
        Backend::Metal => through(WgpuBackend::Metal),
        #[cfg(feature = "cuda")]
        Backend::Cuda => Device::enumerate(burn::tensor::DeviceType::Cuda)
            .first()
            .map(|first| (first.clone(), String::new()))
            .ok_or_else(|| "none is listed".to_owned()),
        _ => return Err(DeviceError::NotBuilt(backend)),
    };
    let (device, driver) = opened.map_err(|cause| DeviceError::NotPresent(backend, cause))?;
    let identity = device.identity().unwrap_or_default();
    // A kernel that won its tuning on one GPU or driver may not even run on another.
    environment::activate(format!("lasca-{backend}-{}-{driver}", identity.name));
    let caveat = if identity.physical.is_none() { ", which is software and no GPU" } else { "" };
    Ok((device, format!("{}{caveat}", identity.name)))
}

/// Keeps compiled kernels and the results of autotuning in the user's cache folder, so that only the
/// first run waits for them.
fn cache_kernels() {
    let mut config = CubeClRuntimeConfig::default();
    (config.compilation.cache, config.environment.path) = (true, CacheConfig::Global);
    CubeClRuntimeConfig::try_set(config.override_from_env());
}
