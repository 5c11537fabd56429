use lasca_rules::Rules;
use lasca_search::Seed;
use serde::{Deserialize, Serialize};

use crate::{Stored, Weights};

/// A network with all that is needed to play it and to say where it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The rules that it was trained under.
    pub rules: Rules,
    /// How it was made.
    pub origin: Origin,
    /// Its parameters.
    pub weights: Weights,
}

/// How a checkpoint was made. It holds no times, so that equal runs give equal bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The version of the program.
    pub program: String,
    /// The run's config at the time, as TOML.
    pub config: String,
    /// The run's seed.
    pub seed: Seed,
    /// The generation whose candidate it is; 0 for the starting weights.
    pub generation: u32,
    /// The self-play games that the run had played for it.
    pub games: u64,
    /// What its weights grew from, unless they are random.
    pub parent: Option<String>,
}

impl Stored for Checkpoint {
    const MAGIC: [u8; 8] = *b"LASCAnet";
    const VERSION: u32 = 1;
    const NOUN: &'static str = "checkpoint";
}
