use std::time::Duration;

use lasca_rules::{Game, Move, Rules};
use lasca_search::{AlphaBeta, AlphaBetaSettings, Analysis, Engine, Limits, Rng, Scorer, Seed};
use rand::seq::IndexedRandom;

use crate::{Clock, Thought};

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
    /// It took the first time over a move, and the second was the most that it could have.
    #[error("lost on time: a move took {} ms, where {} ms is the most with the margin", .0.as_millis(), .1.as_millis())]
    Overran(Duration, Duration),
}

/// Something that plays one game at a time.
pub trait Player: Send {
    /// Forgets earlier games. Any chance in the next one must come from `seed`.
    fn new_game(&mut self, seed: Seed) -> Result<(), Forfeit>;

    /// Picks one of the legal moves of an unfinished game.
    fn choose(&mut self, game: &Game, clock: Option<Clock>) -> Result<Move, Forfeit>;

    /// Its report on its last move.
    fn thought(&self) -> Thought {
        Thought::default()
    }

    /// The time beyond which its next move loses a match game, if it cannot be trusted to keep its own.
    fn longest_move(&self) -> Option<Duration> {
        None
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

/// Plays by alpha-beta at so many nodes a move.
pub fn searcher(
    rules: Rules,
    scorer: impl Scorer + Clone + Send + Sync + 'static,
    nodes: u64,
) -> MakePlayer<'static> {
    let settings = AlphaBetaSettings::for_limits(&Limits::nodes(nodes));
    Box::new(move || {
        let engine = Box::new(AlphaBeta::new(rules, scorer.clone(), settings));
        Box::new(EnginePlayer::new(engine, Limits::nodes(nodes)))
    })
}

/// Plays an engine's best move.
pub struct EnginePlayer {
    engine: Box<dyn Engine>,
    limits: Limits,
    thought: Thought,
}

impl EnginePlayer {
    /// It searches within `limits`, and within any clock.
    pub fn new(engine: Box<dyn Engine>, limits: Limits) -> Self {
        Self { engine, limits, thought: Thought::default() }
    }

    /// Searches the game's position for so many of the best lines.
    pub fn think(&mut self, game: &Game, clock: Option<Clock>, lines: usize) -> Analysis {
        let mover = game.position().mover().index();
        let on_clock = |clock: Clock| self.limits.on_clock(clock.remaining[mover], clock.increment);
        let mut limits = clock.map_or_else(|| self.limits.clone(), on_clock);
        limits.lines = lines;
        let analysis = self.engine.think(game.position(), &limits, &mut |_| {});
        self.thought = Thought::from(&analysis);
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

    fn thought(&self) -> Thought {
        self.thought
    }
}
