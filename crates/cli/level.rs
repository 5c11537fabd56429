//! Playing below full strength, in a way that still makes sense.

use std::fmt;
use std::time::Duration;

use clap::ValueEnum;
use lasca_arena::{Forfeit, Player};
use lasca_rules::{Game, Move};
use lasca_search::{Engine, Limits, Rng, Seed};
use rand::seq::IndexedRandom;

/// The stronger levels vary their play only in so many plies at the start.
const OPENING_PLIES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Level {
    Easy,
    Medium,
    Hard,
    Max,
}

impl Level {
    pub(crate) fn limits(self) -> Limits {
        let mut limits = Limits::default();
        match self {
            Self::Easy => limits.depth = Some(1),
            Self::Medium => limits.depth = Some(3),
            Self::Hard => limits.nodes = Some(4000),
            Self::Max => limits.time = Some(Duration::from_secs(2)),
        }
        limits
    }

    /// A move that is this many hundredths of log-odds worse than the best is `e` times less likely.
    fn temperature(self, plies_played: usize) -> Option<f64> {
        match self {
            Self::Easy => Some(130.0),
            Self::Medium => Some(25.0),
            Self::Hard | Self::Max => (plies_played < OPENING_PLIES).then_some(6.0),
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().expect("no level is hidden").get_name())
    }
}

/// An engine that picks among its moves by their scores, so that small slips are common and large
/// ones rare.
pub(crate) struct Levelled {
    level: Level,
    limits: Limits,
    engine: Box<dyn Engine>,
    rng: Rng,
}

impl Levelled {
    pub(crate) fn new(level: Level, limits: Limits, engine: Box<dyn Engine>) -> Self {
        Self { level, limits, engine, rng: Seed(0).rng() }
    }
}

impl Player for Levelled {
    fn new_game(&mut self, seed: Seed) -> Result<(), Forfeit> {
        self.engine.forget();
        self.rng = seed.rng();
        Ok(())
    }

    fn choose(&mut self, game: &Game) -> Result<Move, Forfeit> {
        let (temperature, mut limits) =
            (self.level.temperature(game.moves().len()), self.limits.clone());
        limits.lines = if temperature.is_some() { usize::MAX } else { 1 };
        let lines = self.engine.think(game.position(), &limits, &mut |_| {}).lines;
        let loss = |score: lasca_search::Score| {
            f64::from(lines[0].score.hundredths() - score.hundredths()).max(0.0)
        };
        let chosen = lines.choose_weighted(&mut self.rng, |line| {
            (-loss(line.score) / temperature.unwrap_or(1.0)).exp()
        });
        Ok(chosen.expect("an unfinished game has a move").moves[0])
    }
}
