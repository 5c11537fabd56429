use std::collections::BTreeMap;
use std::fmt;

use lasca_arena::Rating;
use lasca_net::Sources;
use lasca_store::Stored;
use serde::{Deserialize, Serialize};

use crate::{Config, ConfigError};

/// One turn of the training loop, and the candidate that it made. Generation 0 is the random start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Generation(pub u32);

impl Generation {
    /// The one after it.
    #[must_use]
    pub const fn next(self) -> Self {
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
    /// The trainer itself.
    pub const TRAINER: Self = Self(0);
}

impl fmt::Display for Producer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// For each producer, the number after that of its last game that the run has taken in.
pub type Ledger = BTreeMap<Producer, u64>;

/// How far a run has got.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    pub window_start: Generation,
    /// Each producer's next game.
    pub ledger: Ledger,
    /// The run's games at its last gate.
    pub games_at_gate: u64,
    /// The run's games at its last rating.
    pub games_at_rating: u64,
    /// The checksum of its teacher's weights, if it has one.
    pub teacher_checksum: Option<u32>,
    /// The settings that the generation ran under, as TOML. A user can edit the run's own file.
    pub config: String,
}

impl Progress {
    /// The run's player, which the next candidate must beat.
    pub fn best(&self) -> Generation {
        self.promoted.last().copied().unwrap_or_default()
    }

    /// The settings that the generation ran under.
    pub fn settings(&self) -> Result<Config, ConfigError> {
        Config::from_toml("the saved state", &self.config)
    }
}

impl Stored for Progress {
    const MAGIC: [u8; 8] = *b"LASCAprg";
    const VERSION: u32 = 3;
    const NOUN: &'static str = "progress file";
}
