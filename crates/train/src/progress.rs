use std::collections::BTreeMap;
use std::fmt;

use lasca_arena::Rating;
use lasca_net::{FormatError, Payload, Sources, Stored};
use serde::{Deserialize, Serialize};

use crate::schedule::Schedule;
use crate::{Config, ConfigError, migrate};

/// One turn of the training loop, and the candidate that it made. Generation 0 is the random start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Generation(pub u32);

impl Generation {
    pub(crate) const fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl fmt::Display for Generation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Who plays a game: the trainer, or one start of a worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Producer(pub u32);

impl Producer {
    pub(crate) const TRAINER: Self = Self(0);
}

impl fmt::Display for Producer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// For each producer, the number after that of its last game that the run has taken in.
pub(crate) type Ledger = BTreeMap<Producer, u64>;

/// How far a run has got.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// The last generation that was finished.
    pub generation: Generation,
    /// Self-play games so far, with any that the run was started on.
    pub games: u64,
    /// The candidates that have passed the gate, oldest first.
    pub promoted: Vec<Generation>,
    /// The latest ladder rating, and the generation that earned it.
    pub rated: Option<(Generation, Rating)>,
    /// What the run was started on.
    pub sources: Sources,
    /// The oldest generation whose games are in the window.
    pub(crate) window_start: Generation,
    pub(crate) ledger: Ledger,
    pub(crate) gate: Schedule,
    pub(crate) ladder: Schedule,
    /// The settings that the generation ran under, as TOML. A user can edit the run's own file.
    pub(crate) config: String,
}

impl Progress {
    /// The run's player, which the next candidate must beat.
    pub fn best(&self) -> Generation {
        self.promoted.last().copied().unwrap_or_default()
    }

    /// The settings that the generation ran under. A key that is newer comes from `defaults`.
    pub(crate) fn settings(&self, defaults: &Config) -> Result<Config, ConfigError> {
        defaults.with_file("the saved state", &self.config)
    }
}

impl Stored for Progress {
    const MAGIC: [u8; 8] = *b"LASCAprg";
    const VERSION: u32 = 3;
    const NOUN: &'static str = "progress file";

    fn read_payload(payload: Payload<'_>) -> Result<Self, FormatError> {
        if payload.version() < Self::VERSION { migrate::progress(payload) } else { payload.read() }
    }
}
