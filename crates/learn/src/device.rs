use std::fmt;

/// Where `burn` can run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// The processor, through `burn`'s `flex`.
    #[default]
    Cpu,
    /// Any GPU with Vulkan, Metal or DirectX 12. It needs the cargo feature `wgpu`.
    Wgpu,
    /// An NVIDIA GPU. It needs the cargo feature `cuda`.
    Cuda,
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["cpu", "wgpu", "cuda"][*self as usize])
    }
}

/// Why a backend cannot be used. No other is ever tried in its place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeviceError {
    /// Its cargo feature was off.
    #[error(
        "this build of lasca has no {0} backend; build it with `--features {0}`, or use --device cpu"
    )]
    NotBuilt(Backend),
    /// It found no hardware.
    #[error("{0} found no device ({1}); install the GPU's driver, or use --device cpu")]
    NotPresent(Backend, String),
}

/// An open device. The default is the CPU.
#[derive(Clone, Debug)]
pub struct Device {
    pub(crate) burn: burn::tensor::Device,
    /// `None` for the CPU.
    gpu: Option<String>,
}

impl Default for Device {
    fn default() -> Self {
        Self { burn: burn::tensor::Device::flex(), gpu: None }
    }
}

impl Device {
    /// Opens the backend's first choice of device.
    pub fn open(backend: Backend) -> Result<Self, DeviceError> {
        match backend {
            Backend::Cpu => Ok(Self::default()),
            #[cfg(feature = "wgpu")]
            Backend::Wgpu => burn::tensor::Device::wgpu_options()
                .init()
                .map(Self::gpu)
                .map_err(|cause| DeviceError::NotPresent(backend, cause.to_string())),
            #[cfg(feature = "cuda")]
            Backend::Cuda => burn::tensor::Device::enumerate(burn::tensor::DeviceType::Cuda)
                .first()
                .map(|first| Self::gpu(first.clone()))
                .ok_or_else(|| DeviceError::NotPresent(backend, "none is listed".to_owned())),
            #[cfg(not(all(feature = "wgpu", feature = "cuda")))]
            _ => Err(DeviceError::NotBuilt(backend)),
        }
    }

    #[cfg(any(feature = "wgpu", feature = "cuda"))]
    fn gpu(burn: burn::tensor::Device) -> Self {
        let identity = burn.identity().unwrap_or_default();
        let caveat =
            if identity.physical.is_none() { ", which is software and no GPU" } else { "" };
        Self { burn, gpu: Some(format!("{}{caveat}", identity.name)) }
    }

    /// What the GPU calls itself, or `None` for the CPU.
    pub fn gpu_name(&self) -> Option<&str> {
        self.gpu.as_deref()
    }

    pub(crate) fn is_cpu(&self) -> bool {
        self.gpu.is_none()
    }
}
