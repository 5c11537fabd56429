//! Many games that are stepped in one call.

use lasca_net::policy::SLOTS;
use lasca_rules::Square;
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::game::Game;
use crate::hops::{CHANNELS, OBSERVATION, Turn};
use crate::value_error;

const MAX_GAMES: usize = 1 << 20;

#[pyclass(module = "lasca._lasca")]
pub(crate) struct VectorEnv {
    start: Turn,
    turns: Vec<Turn>,
}

/// The arrays of one step, with an entry for each game.
struct Step {
    observations: Vec<i8>,
    masks: Vec<i8>,
    players: Vec<i8>,
    rewards: Vec<f32>,
    terminated: Vec<bool>,
    truncated: Vec<bool>,
}

#[pymethods]
impl VectorEnv {
    #[new]
    fn new(games: usize, start: &Game) -> PyResult<Self> {
        let start = Turn::new(start.game.rules(), *start.game.position());
        match games {
            _ if start.is_over() => Err(value_error("the game is over in that position")),
            1..=MAX_GAMES => Ok(Self { turns: vec![start.clone(); games], start }),
            _ => Err(value_error(format!("the number of games must be from 1 to {MAX_GAMES}"))),
        }
    }

    fn reset<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.turns.fill(self.start.clone());
        self.advance(&[]).into_arrays(py)
    }

    /// If any action is not legal, no game changes.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let actions = actions.as_array();
        if actions.len() != self.turns.len() {
            return Err(value_error(format!(
                "there are {} actions for {} games",
                actions.len(),
                self.turns.len()
            )));
        }
        let check = |(index, (turn, &action)): (usize, (&Turn, &i64))| {
            turn.legal(action)
                .ok_or_else(|| value_error(format!("action {action} is not legal in game {index}")))
        };
        let actions =
            self.turns.iter().zip(actions).enumerate().map(check).collect::<PyResult<Vec<_>>>()?;
        py.detach(|| self.advance(&actions)).into_arrays(py)
    }
}

impl VectorEnv {
    /// With no actions, it only observes. A game that ends begins again.
    fn advance(&mut self, actions: &[usize]) -> Step {
        let games = self.turns.len();
        let mut step = Step {
            observations: vec![0; games * OBSERVATION],
            masks: vec![0; games * SLOTS],
            players: vec![0; games],
            rewards: vec![0.0; games],
            terminated: vec![false; games],
            truncated: vec![false; games],
        };
        for (index, turn) in self.turns.iter_mut().enumerate() {
            let actor = turn.mover();
            if let Some(&action) = actions.get(index) {
                turn.hop(action);
            }
            if turn.is_over() {
                let outcome = turn.outcome();
                step.rewards[index] = outcome.map_or(0.0, |it| 2.0 * it.score_for(actor) - 1.0);
                (step.terminated[index], step.truncated[index]) =
                    (outcome.is_some(), outcome.is_none());
                turn.clone_from(&self.start);
            }
            step.players[index] = turn.mover().index() as i8;
            turn.observe(
                turn.mover(),
                &mut step.observations[index * OBSERVATION..][..OBSERVATION],
                &mut step.masks[index * SLOTS..][..SLOTS],
            );
        }
        step
    }
}

impl Step {
    fn into_arrays(self, py: Python<'_>) -> PyResult<Bound<'_, PyTuple>> {
        let games = self.players.len();
        (
            PyArray1::from_vec(py, self.observations).reshape([games, Square::COUNT, CHANNELS])?,
            PyArray1::from_vec(py, self.masks).reshape([games, SLOTS])?,
            PyArray1::from_vec(py, self.players),
            PyArray1::from_vec(py, self.rewards),
            PyArray1::from_vec(py, self.terminated),
            PyArray1::from_vec(py, self.truncated),
        )
            .into_pyobject(py)
    }
}
