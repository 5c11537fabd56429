//! Where `burn` runs, and in which precision.

use std::fmt;
use std::sync::Arc;

use burn::tensor::DType;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Where `burn` can run. Each GPU backend needs the cargo feature of its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// The processor, through `burn`'s `flex`.
    #[default]
    Cpu,
    /// Any GPU with Vulkan, Metal or DirectX 12, through portable shaders that use no tensor cores.
    Wgpu,
    /// A GPU with Vulkan, through SPIR-V.
    Vulkan,
    /// An Apple GPU.
    Metal,
    /// An NVIDIA GPU, through its toolkit.
    Cuda,
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["cpu", "wgpu", "vulkan", "metal", "cuda"][*self as usize])
    }
}

/// The floats in which a tower's products are computed. Weights, losses and the optimiser's state
/// always have 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// 16 bits, which tensor cores take.
    Half,
    /// 32 bits.
    Full,
}

impl Precision {
    pub(crate) fn dtype(self) -> DType {
        match self {
            Self::Half => DType::F16,
            Self::Full => DType::F32,
        }
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["half", "full"][*self as usize])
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
    precision: Precision,
    /// `None` for the CPU.
    gpu: Option<Arc<Gpu>>,
}

#[derive(Debug)]
struct Gpu {
    name: String,
    feeders: ThreadPool,
}

impl Default for Device {
    fn default() -> Self {
        Self { burn: burn::tensor::Device::flex(), precision: Precision::Full, gpu: None }
    }
}

impl Device {
    /// The batches that take turns on a GPU: while the searches make one, the GPU has the other two.
    pub const BATCHES_IN_FLIGHT: usize = 3;

    /// Opens the backend's first choice of device. A GPU computes in half precision if it can.
    pub fn open(backend: Backend) -> Result<Self, DeviceError> {
        match backend {
            Backend::Cpu => Ok(Self::default()),
            #[cfg(feature = "gpu")]
            _ => crate::gpu::open(backend).map(|(burn, name)| Self::gpu(burn, name)),
            #[cfg(not(feature = "gpu"))]
            _ => Err(DeviceError::NotBuilt(backend)),
        }
    }

    /// The CPU, treated in every way as a GPU is. It tests that code where there is no GPU.
    pub fn simulated_gpu() -> Self {
        Self::gpu(burn::tensor::Device::flex(), "the CPU, standing in for a GPU".to_owned())
    }

    fn gpu(burn: burn::tensor::Device, name: String) -> Self {
        let has_half = burn.supports_dtype(DType::F16);
        let feeders = ThreadPoolBuilder::new().num_threads(Self::BATCHES_IN_FLIGHT).build();
        let gpu = Gpu { name, feeders: feeders.expect("the system has threads to give") };
        let precision = if has_half { Precision::Half } else { Precision::Full };
        Self { burn, precision, gpu: Some(Arc::new(gpu)) }
    }

    /// The same device, computing in 32 bits throughout.
    #[must_use]
    pub fn in_full_precision(self) -> Self {
        Self { precision: Precision::Full, ..self }
    }

    /// The precision of a tower's products.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// What the GPU calls itself, or `None` for the CPU.
    pub fn gpu_name(&self) -> Option<&str> {
        self.gpu.as_ref().map(|gpu| gpu.name.as_str())
    }

    /// A GPU's threads, one for each batch in flight, which wait for its search and then for its answers.
    /// They last as long as the device, because `burn` keeps a stream and its memory for each thread.
    pub fn feeders(&self) -> Option<&ThreadPool> {
        self.gpu.as_ref().map(|gpu| &gpu.feeders)
    }

    pub(crate) fn is_cpu(&self) -> bool {
        self.gpu.is_none()
    }
}
