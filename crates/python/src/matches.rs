//! Matches in which either side can be a Python function.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};

use lasca_arena::ladder::Climb;
use lasca_arena::{Arena, Forfeit, MakePlayer, Openings, Rating, Tally};
use lasca_players::PlayerSpec;
use lasca_rules::{Move, Rules};
use lasca_search::{Limits, Seed};
use pyo3::prelude::*;
use rayon::ThreadPoolBuilder;

use crate::game::Game;
use crate::player::{Player, read_limits};
use crate::waiting::{Errand, interruptibly};
use crate::{read_rules, value_error};

const MAX_PAIRS: usize = 20_000;
/// The ladder's own figure.
const USUAL_NODES: u64 = 256;

enum Side {
    Player(Box<PlayerSpec>),
    Function(Arc<Py<PyAny>>),
}

impl Side {
    fn new(given: &Bound<'_, PyAny>) -> Self {
        match given.cast::<Player>() {
            Ok(player) => Self::Player(Box::new(player.get().spec.clone())),
            Err(_) => Self::Function(Arc::new(given.clone().unbind())),
        }
    }

    fn maker<'a>(
        &'a self,
        rules: Rules,
        limits: &'a Limits,
        errands: &'a Sender<Errand>,
    ) -> MakePlayer<'a> {
        Box::new(move || match self {
            Self::Player(spec) => spec.player(rules, limits),
            Self::Function(function) => {
                Box::new(Agent { function: function.clone(), errands: errands.clone() })
            }
        })
    }
}

/// A function that is called on the thread that began the match, with a copy of the game.
struct Agent {
    function: Arc<Py<PyAny>>,
    errands: Sender<Errand>,
}

impl lasca_arena::Player for Agent {
    fn new_game(&mut self, _: Seed) -> Result<(), Forfeit> {
        Ok(())
    }

    fn choose(
        &mut self,
        game: &lasca_rules::Game,
        _: Option<lasca_arena::Clock>,
    ) -> Result<Move, Forfeit> {
        let ((answer, chosen), function, game) =
            (mpsc::channel(), self.function.clone(), game.clone());
        let _ = self.errands.send(Box::new(move |py| {
            let text: String = function.call1(py, (Game::from(game.clone()),))?.extract(py)?;
            let played = game
                .read_move(&text)
                .map_err(|cause| value_error(format!("in {}: {cause}", game.position())))?;
            answer.send(played).map_err(value_error)
        }));
        chosen.recv().map_err(|_| Forfeit::Crashed("it raised an exception".to_owned()))
    }
}

/// Wins, draws and losses; the score; the Elo with its interval; and the reason for each forfeit.
type Results = ([u32; 3], f64, [f64; 3], Vec<String>);

/// With no opponent, it is a rating on the ladder.
#[pyfunction]
pub(crate) fn play_match(
    py: Python<'_>,
    sides: (Bound<'_, PyAny>, Option<Bound<'_, PyAny>>),
    pairs: usize,
    limits: (Option<u64>, Option<u64>),
    rules: (Option<String>, Option<u16>),
    seed: u64,
) -> PyResult<Results> {
    if !(1..=MAX_PAIRS).contains(&pairs) {
        return Err(value_error(format!("pairs must be from 1 to {MAX_PAIRS}")));
    }
    let (first, second, seed) = (Side::new(&sides.0), sides.1.as_ref().map(Side::new), Seed(seed));
    let own_rules = [Some(&sides.0), sides.1.as_ref()]
        .into_iter()
        .flatten()
        .filter_map(|side| side.cast::<Player>().ok()?.get().rules);
    let wanted = own_rules
        .map(|own| read_rules(rules.0.as_deref(), rules.1, own))
        .collect::<PyResult<Vec<_>>>()?;
    let rules = match wanted[..] {
        [one, other] if one != other => {
            return Err(value_error("the players have different rules; give rules and draw_plies"));
        }
        [one, ..] => one,
        [] => read_rules(rules.0.as_deref(), rules.1, Rules::default())?,
    };
    let limits = read_limits(limits.0, limits.1, None)?.unwrap_or(Limits::nodes(USUAL_NODES));
    // A function sees one game at a time, so it can keep state. Zero threads means one for each core.
    let has_function =
        [Some(&first), second.as_ref()].iter().any(|side| matches!(side, Some(Side::Function(_))));
    let pool =
        ThreadPoolBuilder::new().num_threads(has_function.into()).build().map_err(value_error)?;
    let forfeits = Mutex::new(Vec::new());
    let play = |errands: &Sender<Errand>| -> Option<(Tally, Rating)> {
        let own = first.maker(rules, &limits, errands);
        let Some(second) = &second else {
            let climb = Climb { rules, seed, pairs, deadline: None, stop: limits.stop.clone() };
            return climb.rate(&own, None).map(|rated| (rated.tally, rated.rating));
        };
        let openings = Openings::balanced(rules, seed, pairs);
        let arena = Arena::new(rules, &openings, seed).until(&limits.stop);
        let tally = arena.play([&own, &second.maker(rules, &limits, errands)], |pair, _| {
            forfeits
                .lock()
                .expect("no holder panics")
                .extend(pair.iter().flat_map(|it| &it.forfeit).map(Forfeit::to_string));
            ControlFlow::Continue(())
        });
        Some((tally, tally.rating()))
    };
    let played = interruptibly(py, &limits.stop, |errands| pool.install(|| play(&errands)))?;
    let (tally, Rating { elo, elo_low, elo_high }) = played
        .filter(|(tally, _)| tally.pairs() > 0)
        .ok_or_else(|| value_error("no balanced opening was found under these rules"))?;
    let forfeits = forfeits.into_inner().expect("no holder panics");
    Ok(([tally.wins, tally.draws, tally.losses], tally.score(), [elo, elo_low, elo_high], forfeits))
}
