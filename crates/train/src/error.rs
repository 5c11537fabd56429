use lasca_learn::Failure;
use lasca_search::Stop;

/// Why a run cannot be trained.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Its directory or its settings are at fault.
    #[error(transparent)]
    Run(#[from] lasca_run::Error),
    /// It cannot be started on these weights or games, or on this machine.
    #[error("{0}")]
    Source(String),
    /// The learner or its device has failed. The run is intact at its last generation.
    #[error(transparent)]
    Learner(#[from] Failure),
}

impl From<lasca_run::ConfigError> for Error {
    fn from(cause: lasca_run::ConfigError) -> Self {
        Self::Run(cause.into())
    }
}

/// Why some work was not finished.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(cause: E) -> Self {
        Self::Failed(cause.into())
    }
}

impl Halt {
    pub(crate) fn if_requested(stop: &Stop) -> Result<(), Self> {
        if stop.is_requested() { Err(Self::Stopped) } else { Ok(()) }
    }

    /// For a caller to whom being stopped is no error.
    pub(crate) fn into_result<T>(self) -> Result<Option<T>, Error> {
        match self {
            Self::Stopped => Ok(None),
            Self::Failed(cause) => Err(cause),
        }
    }
}
