//! Playing below full strength, in a way that still makes sense.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use lasca_arena::{Clock, EnginePlayer, Forfeit, Player, Thought};
use lasca_rules::{Game, Move, Rules};
use lasca_search::{Limits, Line, Rng, Seed};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use crate::EngineSpec;

/// Every level varies its play at least this much in the first plies, so that games differ.
const OPENING_TEMPERATURE: f64 = 6.0;
const OPENING_PLIES: usize = 8;

/// How far a level looks ahead.
#[derive(Clone, Copy)]
enum Sight {
    /// So many plies and no further, even in the middle of an exchange.
    Horizon(u8),
    /// So many quiet plies, with every exchange followed to its end.
    Depth(u8),
    Nodes(u64),
    Time(Duration),
}

/// Each level's sight and temperature. A move that looks worse than the best by the temperature, in
/// hundredths of log-odds, is `e` times less likely. Levels differ mainly in sight, so a weak one
/// errs by missing ideas.
const LEVELS: [(Sight, f64); 10] = [
    (Sight::Horizon(2), 170.0),
    (Sight::Horizon(3), 105.0),
    (Sight::Horizon(3), 45.0),
    (Sight::Depth(1), 40.0),
    (Sight::Depth(2), 32.0),
    (Sight::Depth(3), 25.0),
    (Sight::Nodes(500), 0.0),
    (Sight::Nodes(4000), 0.0),
    (Sight::Nodes(30_000), 0.0),
    (Sight::Time(Duration::from_secs(2)), 0.0),
];

/// The first levels' ratings on the ladder, with the built-in classic network. No network is rated above
/// them. `docs/figures.md` has the method.
const RATINGS: [f64; 8] = [170.0, 630.0, 720.0, 1110.0, 1530.0, 1820.0, 2130.0, 2410.0];

const NAMES: [(&str, Level); 4] =
    [("easy", Level(2)), ("medium", Level::MEDIUM), ("hard", Level(8)), ("max", Level::MAX)];

/// How well an engine plays, from 1 to 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Level(u8);

/// Text or a number that is no [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("level must be 1 to 10, or easy, medium, hard or max")]
pub struct UnknownLevel;

impl Level {
    /// The usual opponent.
    pub const MEDIUM: Self = Self(6);
    /// Full strength.
    pub const MAX: Self = Self(10);

    /// From the weakest to the strongest.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=Self::MAX.0).map(Self)
    }

    /// The level whose rating on the ladder is nearest to one.
    pub fn nearest(elo: f64) -> Self {
        let nearest = Self::all().zip(RATINGS).min_by_key(|(_, own)| (own - elo).abs() as u64);
        nearest.expect("there are levels").0
    }

    /// Its number.
    pub fn number(self) -> u8 {
        self.0
    }

    /// Its name, if it is one of the four that have one.
    pub fn name(self) -> Option<&'static str> {
        NAMES.iter().find(|&&(_, level)| level == self).map(|&(name, _)| name)
    }

    /// The level so many steps stronger, or weaker, if there is one.
    pub fn step(self, steps: i8) -> Option<Self> {
        self.0.checked_add_signed(steps)?.try_into().ok()
    }

    /// The limits of its search.
    pub fn limits(self) -> Limits {
        match self.settings().0 {
            Sight::Horizon(plies) | Sight::Depth(plies) => Limits::depth(plies),
            Sight::Nodes(nodes) => Limits::nodes(nodes),
            Sight::Time(time) => Limits::time(time),
        }
    }

    /// A player at this level. Any `limits` but the level's own replace its sight.
    pub fn player(
        self,
        engine_spec: &EngineSpec,
        rules: Rules,
        limits: Limits,
    ) -> impl Player + use<> {
        let (sight, temperature) = self.settings();
        let engine = match sight {
            Sight::Horizon(plies) if limits.depth == Some(plies) => {
                engine_spec.short_sighted(rules)
            }
            _ => engine_spec.engine(rules, &limits),
        };
        SoftmaxPlayer {
            temperature,
            searching: EnginePlayer::new(engine, limits),
            rng: Seed(0).rng(),
        }
    }

    fn settings(self) -> (Sight, f64) {
        LEVELS[usize::from(self.0 - 1)]
    }
}

impl TryFrom<u8> for Level {
    type Error = UnknownLevel;

    fn try_from(number: u8) -> Result<Self, UnknownLevel> {
        Self::all().find(|level| level.0 == number).ok_or(UnknownLevel)
    }
}

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(text: &str) -> Result<Self, UnknownLevel> {
        match NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim())) {
            Some(&(_, level)) => Ok(level),
            None => text.trim().parse::<u8>().map_err(|_| UnknownLevel)?.try_into(),
        }
    }
}

impl fmt::Display for Level {
    /// Writes `medium` or `level 5`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "level {}", self.0),
        }
    }
}

/// Picks among its moves by their scores, so that small slips are common and large ones rare.
struct SoftmaxPlayer {
    temperature: f64,
    searching: EnginePlayer,
    rng: Rng,
}

impl Player for SoftmaxPlayer {
    fn new_game(&mut self, seed: Seed) -> Result<(), Forfeit> {
        self.rng = seed.rng();
        self.searching.new_game(seed)
    }

    fn choose(&mut self, game: &Game, clock: Option<Clock>) -> Result<Move, Forfeit> {
        let least = if game.moves().len() < OPENING_PLIES { OPENING_TEMPERATURE } else { 0.0 };
        let temperature = self.temperature.max(least);
        let lines =
            self.searching.think(game, clock, if temperature > 0.0 { usize::MAX } else { 1 }).lines;
        let loss =
            |line: &Line| f64::from(lines[0].score.hundredths() - line.score.hundredths()).max(0.0);
        let chosen =
            lines.choose_weighted(&mut self.rng, |line| (-loss(line) / temperature.max(1.0)).exp());
        Ok(chosen.expect("an unfinished game has a move").moves[0])
    }

    fn thought(&self) -> Thought {
        self.searching.thought()
    }
}
