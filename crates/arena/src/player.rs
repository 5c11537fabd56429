use std::sync::Mutex;
use std::time::Duration;

use lasca_rules::{Game, Move};
use lasca_search::{Engine, Limits, Rng, Seed};
use rand::seq::IndexedRandom;

/// Why a player lost a game without finishing it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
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
    fn choose(&mut self, game: &Game) -> Result<Move, Forfeit>;

    /// The same, given the time that White and Black have left and what each gains after a move.
    /// The default pays the clock no heed.
    fn choose_on_clock(
        &mut self,
        game: &Game,
        _remaining: [Duration; 2],
        _increment: Duration,
    ) -> Result<Move, Forfeit> {
        self.choose(game)
    }

    /// The nodes that it searched for its last move. The default suits a player with no search.
    fn nodes(&self) -> u64 {
        0
    }
}

/// One side of a match: a way to make as many like players as there are games in progress.
pub struct Entrant {
    make: Box<dyn Fn() -> Box<dyn Player> + Send + Sync>,
    idle: Mutex<Vec<Box<dyn Player>>>,
}

impl Entrant {
    /// An entrant whose players come from `make`.
    pub fn new<P: Player + 'static>(make: impl Fn() -> P + Send + Sync + 'static) -> Self {
        Self { make: Box::new(move || Box::new(make())), idle: Mutex::default() }
    }

    /// Picks any legal move with equal chance.
    pub fn random() -> Self {
        Self::new(|| Random(Seed(0).rng()))
    }

    /// Plays an engine's best move within `limits`.
    pub fn engine(
        limits: Limits,
        make: impl Fn() -> Box<dyn Engine> + Send + Sync + 'static,
    ) -> Self {
        Self::new(move || Searching { engine: make(), limits: limits.clone(), nodes: 0 })
    }

    /// A player of one's own.
    pub fn player(&self) -> Box<dyn Player> {
        let idle = self.idle.lock().expect("no holder panics").pop();
        idle.unwrap_or_else(&self.make)
    }

    /// Keeps a player for later games, which saves starting another.
    pub(crate) fn put_back(&self, player: Box<dyn Player>) {
        self.idle.lock().expect("no holder panics").push(player);
    }
}

struct Random(Rng);

impl Player for Random {
    fn new_game(&mut self, seed: Seed) -> Result<(), Forfeit> {
        self.0 = seed.rng();
        Ok(())
    }

    fn choose(&mut self, game: &Game) -> Result<Move, Forfeit> {
        Ok(*game.legal_moves().choose(&mut self.0).expect("an unfinished game has a move"))
    }
}

struct Searching {
    engine: Box<dyn Engine>,
    limits: Limits,
    nodes: u64,
}

impl Player for Searching {
    fn new_game(&mut self, _: Seed) -> Result<(), Forfeit> {
        self.engine.forget();
        Ok(())
    }

    fn choose(&mut self, game: &Game) -> Result<Move, Forfeit> {
        Ok(self.best_move(game, &self.limits.clone()))
    }

    fn choose_on_clock(
        &mut self,
        game: &Game,
        remaining: [Duration; 2],
        increment: Duration,
    ) -> Result<Move, Forfeit> {
        let limits = self.limits.on_clock(remaining[game.position().mover().index()], increment);
        Ok(self.best_move(game, &limits))
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}

impl Searching {
    fn best_move(&mut self, game: &Game, limits: &Limits) -> Move {
        let analysis = self.engine.think(game.position(), limits, &mut |_| {});
        self.nodes = analysis.nodes;
        analysis.best_move().expect("an unfinished game has a move")
    }
}
