use lasca_rules::{Game, Move};
use lasca_search::{Analysis, Engine, Limits, Rng, Seed};
use rand::seq::IndexedRandom;

use crate::Clock;

/// Why a player lost a game without finishing it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum Forfeit {
    /// It ended, or never started.
    #[error("crashed: {0}")]
    Crashed(String),
    /// It did not answer in time.
    #[error("hung: {0}")]
    Hung(String),
    /// It answered with something other than a legal move.
    #[error("illegal move: {0}")]
    IllegalMove(String),
    /// Its clock ran out.
    #[error("lost on time")]
    OutOfTime,
}

/// Something that plays one game at a time.
pub trait Player: Send {
    /// Forgets earlier games. Any chance in the next one must come from `seed`.
    fn new_game(&mut self, seed: Seed) -> Result<(), Forfeit>;

    /// Picks one of the legal moves of an unfinished game.
    fn choose(&mut self, game: &Game, clock: Option<Clock>) -> Result<Move, Forfeit>;

    /// The nodes that it searched for its last move. The default suits a player with no search.
    fn nodes(&self) -> u64 {
        0
    }
}

/// Makes as many like players as a match has games in progress.
pub type MakePlayer<'a> = Box<dyn Fn() -> Box<dyn Player> + Send + Sync + 'a>;

/// Picks any legal move with equal chance.
#[derive(Debug)]
pub struct RandomPlayer(Rng);

impl Default for RandomPlayer {
    fn default() -> Self {
        Self(Seed(0).rng())
    }
}

impl Player for RandomPlayer {
    fn new_game(&mut self, seed: Seed) -> Result<(), Forfeit> {
        self.0 = seed.rng();
        Ok(())
    }

    fn choose(&mut self, game: &Game, _: Option<Clock>) -> Result<Move, Forfeit> {
        Ok(*game.legal_moves().choose(&mut self.0).expect("an unfinished game has a move"))
    }
}

/// Plays an engine's best move.
pub struct EnginePlayer {
    engine: Box<dyn Engine>,
    limits: Limits,
    nodes: u64,
}

impl EnginePlayer {
    /// It searches within `limits`, and within any clock.
    pub fn new(engine: Box<dyn Engine>, limits: Limits) -> Self {
        Self { engine, limits, nodes: 0 }
    }

    /// Searches the game's position for so many of the best lines.
    pub fn think(&mut self, game: &Game, clock: Option<Clock>, lines: usize) -> Analysis {
        let mover = game.position().mover().index();
        let on_clock = |clock: Clock| self.limits.on_clock(clock.remaining[mover], clock.increment);
        let mut limits = clock.map_or_else(|| self.limits.clone(), on_clock);
        limits.lines = lines;
        let analysis = self.engine.think(game.position(), &limits, &mut |_| {});
        self.nodes = analysis.nodes;
        analysis
    }
}

impl Player for EnginePlayer {
    fn new_game(&mut self, _: Seed) -> Result<(), Forfeit> {
        self.engine.forget();
        Ok(())
    }

    fn choose(&mut self, game: &Game, clock: Option<Clock>) -> Result<Move, Forfeit> {
        Ok(self.think(game, clock, 1).best_move().expect("an unfinished game has a move"))
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}
