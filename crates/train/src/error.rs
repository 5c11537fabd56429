use std::io;
use std::path::{Path, PathBuf};

use lasca_net::{FormatError, WeightsError};

use crate::{ConfigError, Generation};

/// Why a run cannot be read or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder cannot be read or written.
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    /// A stored file is not what it should be.
    #[error("{}: {}", .0.display(), .1)]
    Format(PathBuf, FormatError),
    /// The settings are wrong.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// There is no run to read.
    #[error("{} is not a training run; start one with `lasca train`", .0.display())]
    NotARun(PathBuf),
    /// A new run would be mixed in with other files.
    #[error("{} is not empty and is not a training run; choose another folder with --run", .0.display())]
    NotEmpty(PathBuf),
    /// Another trainer holds the run's lock.
    #[error("{} is already being trained by another process", .0.display())]
    Locked(PathBuf),
    /// The run has no checkpoint for the first generation given; the second is its newest.
    #[error("{} has no generation {}; it has 0 to {}", .0.display(), .1, .2)]
    NoSuchGeneration(PathBuf, Generation, Generation),
    /// The learner's weights are no longer numbers.
    #[error(
        "training diverged ({0}); the run is intact at its last generation, so resume with a lower learner.learning_rate"
    )]
    Diverged(WeightsError),
}

/// Names the path in an I/O error.
pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Io(path.to_owned(), cause)
}
