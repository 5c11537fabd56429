use lasca_net::{FormatError, Payload, Stored};
use lasca_rules::{Game, Move, Outcome, Position, Rules};
use lasca_search::Value;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Generation, Producer};

/// The games that one thread replays or turns into samples at a time.
pub(crate) const GAMES_A_TASK: usize = 128;

/// Whole self-play games, from which a network of any shape can learn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub rules: Rules,
    /// The position that every game starts from, as text.
    pub start: String,
    pub producer: Producer,
    /// Absent if the trainer played the games.
    pub stamp: Option<Stamp>,
    /// The generation of the network that played them.
    pub network: Generation,
    /// The producer's number for the first game.
    pub first_game: u64,
    pub games: Vec<StoredGame>,
}

/// What a worker adds to its shards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub claim: Claim,
    /// The wall time that the games took.
    pub seconds: f32,
}

/// A random number that a worker leaves in the run when it takes a producer id. It ties the
/// worker's shards to that run, whatever other runs have the same seed and config.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Claim(pub u64);

impl Stored for Claim {
    const MAGIC: [u8; 8] = *b"LASCAclm";
    const VERSION: u32 = 1;
    const NOUN: &'static str = "worker's claim";
}

impl Stored for Shard {
    const MAGIC: [u8; 8] = *b"LASCAshd";
    const VERSION: u32 = 2;
    const NOUN: &'static str = "shard";

    /// Format 1 has no labels.
    fn read_payload(payload: Payload<'_>) -> Result<Self, FormatError> {
        if payload.version() > 1 {
            return payload.read();
        }
        let (rules, start, producer, stamp, network, first_game, games) = payload.read()?;
        let games: Vec<(Vec<StoredPly>, Outcome)> = games;
        let games = games.into_iter().map(|(plies, end)| StoredGame::new(plies, end)).collect();
        Ok(Self { rules, start, producer, stamp, network, first_game, games })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredGame {
    pub plies: Vec<StoredPly>,
    pub outcome: Outcome,
    /// By ply. It is empty unless the game was labelled.
    pub labels: Vec<Option<Label>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredPly {
    /// The index of the move among the legal ones.
    pub played: u16,
    /// Absent for a forced move and in the random opening.
    pub search: Option<SearchResult>,
}

/// What the search thought of a position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SearchResult {
    /// The index of the move that the search chose. Now and then a random one is played instead.
    pub chosen: u16,
    /// That move's value.
    value: StoredValue,
    /// A weight for each legal move, of which the largest is 255.
    pub policy: Vec<u8>,
}

impl SearchResult {
    pub(crate) fn new(chosen: u16, value: Value, shares: &[f32]) -> Self {
        let largest = shares.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let policy = shares.iter().map(|share| (share / largest * 255.0 + 0.5) as u8).collect();
        Self { chosen, value: value.into(), policy }
    }

    pub(crate) fn value(&self) -> Value {
        self.value.into()
    }
}

/// What a deeper search thought of a position, after the game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Label {
    value: StoredValue,
    /// Whether its best move is the one that was played.
    pub agrees: bool,
}

impl Label {
    pub(crate) fn new(value: Value, agrees: bool) -> Self {
        Self { value: value.into(), agrees }
    }

    pub(crate) fn value(self) -> Value {
        self.value.into()
    }
}

/// A value to the mover, in 32,767ths.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct StoredValue(i16);

impl From<Value> for StoredValue {
    fn from(value: Value) -> Self {
        Self((value.get() * f32::from(i16::MAX)) as i16)
    }
}

impl From<StoredValue> for Value {
    fn from(stored: StoredValue) -> Self {
        Self::of_mover((f32::from(stored.0) / f32::from(i16::MAX)).max(-1.0))
    }
}

impl Shard {
    /// Plays each game's moves again, checking that they and their policies fit the rules.
    pub(crate) fn replay(&self) -> Result<Vec<Game>, FormatError> {
        let start: Position =
            self.start.parse().map_err(|cause| FormatError::Malformed(format!("{cause}")))?;
        let replay = |stored: &StoredGame| {
            let mut game = Game::new(self.rules, start);
            for ply in &stored.plies {
                game.play(ply.among(&game.legal_moves())?);
            }
            Some(game)
        };
        let games =
            self.games.par_iter().with_min_len(GAMES_A_TASK).map(replay).collect::<Option<_>>();
        games.ok_or_else(|| FormatError::Malformed("a game does not follow the rules".to_owned()))
    }
}

impl StoredGame {
    /// A game without labels.
    pub(crate) fn new(plies: Vec<StoredPly>, outcome: Outcome) -> Self {
        Self { plies, outcome, labels: Vec::new() }
    }

    /// A ply's label, or else what the search that played it thought.
    pub(crate) fn label(&self, index: usize) -> Option<Label> {
        self.labels.get(index).copied().flatten().or_else(|| {
            let StoredPly { played, search } = &self.plies[index];
            let search = search.as_ref()?;
            Some(Label { value: search.value, agrees: search.chosen == *played })
        })
    }

    /// The plies before the first search.
    pub(crate) fn opening_plies(&self) -> usize {
        self.plies.iter().take_while(|ply| ply.search.is_none()).count()
    }

    /// The first ply from which on no move was random.
    pub(crate) fn random_plies_end(&self) -> usize {
        let is_random =
            |ply: &StoredPly| ply.search.as_ref().is_some_and(|search| search.chosen != ply.played);
        self.plies.iter().rposition(is_random).map_or(self.opening_plies(), |last| last + 1)
    }
}

impl StoredPly {
    fn among(&self, legal: &[Move]) -> Option<Move> {
        let fits = |search: &SearchResult| {
            search.policy.len() == legal.len() && search.policy.iter().any(|&weight| weight > 0)
        };
        legal
            .get(usize::from(self.played))
            .copied()
            .filter(|_| self.search.as_ref().is_none_or(fits))
    }
}
