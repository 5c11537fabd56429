//! The searching that a session asks for. It blocks, so a host runs it off the screen's thread.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use lasca_arena::{Clock, Forfeit};
use lasca_players::{EngineSpec, Level, PlayerSpec};
use lasca_rules::{Game, Move, Position, Rules};
use lasca_search::{Analysis, Limits, Seed, Solution, Stop, solve};

use crate::puzzle::defend;
use crate::{Analyser, Defence, Review};

/// The size of the table that analysis keeps through a game.
const ANALYSIS_BYTES: usize = 32 << 20;
/// The search for a wrong move's refutation in a puzzle.
const REFUTATION_NODES: u64 = 300_000;
/// For an opponent that has no level, no limit of its own and no clock.
const USUAL_MOVETIME: Duration = Duration::from_secs(1);

/// A piece of work for the engines.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Task {
    /// The opponent's move.
    Reply {
        /// The game so far.
        game: Game,
        /// The opponent's level, if it has levels.
        level: Option<Level>,
        /// The clocks, if the game has them.
        clock: Option<Clock>,
    },
    /// So many of the best lines in a position, within so many nodes.
    Analyse(Position, usize, u64),
    /// A review of a game, at so many nodes a position.
    Review(Game, u64),
    /// A proof of a position's result, within so many nodes.
    Solve(Position, u64),
    /// The defence in a puzzle that the other side must win within so many more plies.
    Defend(Position, u8),
}

/// What comes of a [`Task`].
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Answer {
    /// The opponent's move, or why it has none.
    Reply(Result<Move, Forfeit>),
    /// The best lines so far. More will come.
    Deepening(Analysis),
    /// The best lines.
    Analysis(Analysis),
    /// The plies reviewed so far. More will come.
    Reviewing(usize),
    /// The review, which may have been cut short.
    Review(Review),
    /// The proof, if one was found.
    Solution(Option<Solution>),
    /// The defence in a puzzle.
    Defence(Defence),
}

/// The opponent of one game, and the engine that gives its hints, lines and reviews.
pub struct Engines {
    rules: Rules,
    opponent: PlayerSpec,
    adviser: EngineSpec,
    /// Made on first use.
    analyser: Mutex<Option<Analyser>>,
}

impl Engines {
    /// Engines for a game under `rules`.
    pub fn new(rules: Rules, opponent: PlayerSpec, adviser: EngineSpec) -> Self {
        Self { rules, opponent, adviser, analyser: Mutex::default() }
    }

    /// Does a task, and gives each answer to `send`. Any chance in it comes from `seed`.
    pub fn run(&self, task: &Task, seed: Seed, stop: &Stop, send: &mut dyn FnMut(Answer)) {
        let until_stopped = |limits: Limits| Limits { stop: stop.clone(), ..limits };
        match *task {
            Task::Reply { ref game, level, clock } => {
                let limits = until_stopped(Limits::time(USUAL_MOVETIME));
                let mut player = self.opponent.clone().at_level(level).player(self.rules, &limits);
                send(Answer::Reply(match game.legal_moves()[..] {
                    [forced] => Ok(forced),
                    _ => player.new_game(seed).and_then(|()| player.choose(game, clock)),
                }));
            }
            Task::Analyse(ref position, lines, nodes) => {
                let limits = until_stopped(Limits { lines, ..Limits::nodes(nodes) });
                let report = &mut |so_far: &Analysis| send(Answer::Deepening(so_far.clone()));
                let analysis = self.analyse(position, &limits, report);
                send(Answer::Analysis(analysis));
            }
            Task::Review(ref game, nodes) => {
                let limits = until_stopped(Limits::nodes(nodes));
                let review =
                    Review::new(game, &self.adviser, &limits, |done| send(Answer::Reviewing(done)));
                send(Answer::Review(review));
            }
            Task::Solve(ref position, nodes) => {
                send(Answer::Solution(solve(
                    self.rules,
                    position,
                    &until_stopped(Limits::nodes(nodes)),
                )));
            }
            Task::Defend(ref position, plies) => {
                let limits =
                    until_stopped(Limits { lines: usize::MAX, ..Limits::nodes(REFUTATION_NODES) });
                let ranked = || self.analyse(position, &limits, &mut |_| {}).lines;
                let unlimited = until_stopped(Limits::default());
                send(Answer::Defence(defend(self.rules, position, plies, &unlimited, ranked)));
            }
        }
    }

    fn analyse(
        &self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let mut analyser = self.analyser.lock().unwrap_or_else(PoisonError::into_inner);
        let analyser = analyser.get_or_insert_with(|| {
            let sized = EngineSpec { hash_bytes: Some(ANALYSIS_BYTES), ..self.adviser.clone() };
            Analyser::new(&sized, self.rules, limits)
        });
        analyser.analyse(position, limits, progress)
    }
}
