//! How self-play games are stored. `docs/formats.md` describes it.

use lasca_rules::{Outcome, Rules};
use lasca_search::Value;
use lasca_store::Stored;
use serde::{Deserialize, Serialize};

use crate::{Generation, Producer};

/// Whole self-play games, from which a network of any shape can learn. `G` is the layout of a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard<G = StoredGame> {
    /// The rules that they were played under.
    pub rules: Rules,
    /// The position that every game starts from, as text.
    pub start: String,
    /// Who played them.
    pub producer: Producer,
    /// Absent if the trainer played the games.
    pub stamp: Option<Stamp>,
    /// The generation of the network that played them.
    pub network: Generation,
    /// The producer's number for the first game.
    pub first_game: u64,
    /// The games, in order.
    pub games: Vec<G>,
}

/// What a worker adds to its shards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// The worker's claim.
    pub claim: Claim,
    /// The wall time that the games took.
    pub seconds: f32,
}

/// A random number that a worker leaves in the run when it takes a producer id. It ties the
/// worker's shards to that run, whatever other runs have the same seed and config.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim(pub u64);

impl Stored for Claim {
    const MAGIC: [u8; 8] = *b"LASCAclm";
    const VERSION: u32 = 1;
    const NOUN: &'static str = "worker's claim";
}

impl Stored for Shard {
    const MAGIC: [u8; 8] = *b"LASCAshd";
    const VERSION: u32 = 3;
    const NOUN: &'static str = "shard";
}

/// A move, as its place among the legal moves of its position.
pub type MoveIndex = u16;

/// A game and what its searches found. Positions are left out, since replaying it gives them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredGame {
    /// Every move from the start.
    pub moves: Vec<MoveIndex>,
    /// The result.
    pub outcome: Outcome,
    /// The first moves were not searched: they are random, or lead into an earlier game's tree.
    pub opening_plies: usize,
    /// One for each later ply that had a choice of moves.
    pub searches: Vec<Search>,
    /// Under PUCT, a weight for each legal move of each of those plies. Otherwise it is empty.
    pub visits: Vec<u8>,
    /// The samples from its search trees.
    pub branches: Vec<Branch>,
    /// The moves of the branches, one branch after another.
    pub branch_moves: Vec<MoveIndex>,
}

impl StoredGame {
    /// A game that begins with these moves. It counts as drawn until it is given an outcome.
    pub fn opening_with(moves: Vec<MoveIndex>) -> Self {
        Self {
            opening_plies: moves.len(),
            moves,
            outcome: Outcome::Draw,
            searches: Vec::new(),
            visits: Vec::new(),
            branches: Vec::new(),
            branch_moves: Vec::new(),
        }
    }
}

/// What the search thought of a position of the game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Search {
    /// The best move.
    pub best: MoveIndex,
    /// The best move's value.
    pub value: StoredValue,
    /// That of the move that was played.
    pub regret: Regret,
}

/// A position in the search tree that the game did not reach.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    /// The plies of the game that come before it branches off.
    pub fork: u16,
    /// The moves from there.
    pub length: u16,
    /// The best move.
    pub best: MoveIndex,
    /// The best move's value.
    pub value: StoredValue,
}

/// A value to the mover, in 127ths. Its rounding is far smaller than the noise in any target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredValue(i8);

impl StoredValue {
    /// The nearest that can be stored.
    pub fn new(value: Value) -> Self {
        let scaled = value.get() * f32::from(i8::MAX);
        Self((scaled + 0.5_f32.copysign(scaled)) as i8)
    }

    /// The value.
    pub fn get(self) -> Value {
        Value::of_mover((f32::from(self.0) / f32::from(i8::MAX)).max(-1.0))
    }
}

/// How much worse the move that was played is than the best, in thousandths of a value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regret(u8);

impl Regret {
    /// That of the best move.
    pub const NONE: Self = Self(0);
    /// The most that can be stored. It is also given to a move that the search never valued.
    pub const LARGE: Self = Self(u8::MAX);
    /// A move with more regret than this is a mistake.
    const TOLERATED: u8 = 100;

    /// That of a move with this value.
    pub fn between(best: Value, played: Value) -> Self {
        Self((1000.0 * (best.get() - played.get()) + 0.5) as u8)
    }

    /// Its size, in the units of a value.
    pub fn get(self) -> f32 {
        f32::from(self.0) / 1000.0
    }

    /// Its size, unless the move was a mistake, after which the game says little about the position.
    pub fn if_tolerable(self) -> Option<f32> {
        (self.0 <= Self::TOLERATED).then(|| self.get())
    }
}
