//! A game that is played one hop at a time, as the environments have it.

use lasca_arena::MAX_PLIES;
use lasca_net::policy::{self, SLOTS};
use lasca_rules::{Colour, Move, Outcome, Position, Rules, Square};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::game::Game;
use crate::value_error;

/// A square's numbers: one for each counter that a column can have, and then these two.
pub(crate) const CHANNELS: usize = 24;
const IS_JUMPING: usize = 22;
const PLIES_TO_DRAW: usize = 23;
pub(crate) const OBSERVATION: usize = Square::COUNT * CHANNELS;

/// A position, with the hops that its mover has made so far.
#[derive(Clone)]
pub(crate) struct Turn {
    rules: Rules,
    position: Position,
    plies: usize,
    hops: usize,
    /// The legal moves that begin with those hops, each with its next action.
    routes: Vec<(Move, usize)>,
}

impl Turn {
    pub(crate) fn new(rules: Rules, position: Position) -> Self {
        let mut turn = Self { rules, position, plies: 0, hops: 0, routes: Vec::new() };
        turn.list_routes();
        turn
    }

    fn list_routes(&mut self) {
        self.hops = 0;
        self.routes.clear();
        if self.plies < MAX_PLIES && self.rules.plies_to_draw(&self.position) > 0 {
            let mover = self.mover();
            self.position.for_each_move(self.rules.variant, |route| {
                self.routes.extend(next_action(mover, route, 0))
            });
        }
    }

    pub(crate) fn mover(&self) -> Colour {
        self.position.mover()
    }

    pub(crate) fn is_over(&self) -> bool {
        self.routes.is_empty()
    }

    /// A game that is over with none was cut off.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| self.rules.outcome(&self.position)).flatten()
    }

    /// The action as an index, if it can be taken.
    pub(crate) fn legal(&self, action: i64) -> Option<usize> {
        usize::try_from(action)
            .ok()
            .filter(|&action| self.routes.iter().any(|route| route.1 == action))
    }

    /// Takes a legal action, and returns the move if that is now whole.
    pub(crate) fn hop(&mut self, action: usize) -> Option<Move> {
        let mover = self.mover();
        self.routes.retain(|route| route.1 == action);
        self.hops += 1;
        // A capture must go on while it can, so no legal move is the start of another.
        let (first, _) = self.routes[0];
        if next_action(mover, first, self.hops).is_some() {
            self.routes.iter_mut().for_each(|route| {
                *route = next_action(mover, route.0, self.hops).expect("it goes on")
            });
            return None;
        }
        self.position.play(first);
        self.plies += 1;
        self.list_routes();
        Some(first)
    }

    /// Fills arrays that are all zero. A side that is not to move has no actions.
    pub(crate) fn observe(&self, side: Colour, observation: &mut [i8], mask: &mut [i8]) {
        let place = |square: Square| square.seen_by(side).index() * CHANNELS;
        let begun = self.routes.first().map(|route| route.0).filter(|_| self.hops > 0);
        for (square, column) in
            begun.map_or(self.position, |route| self.position.during(route, self.hops)).columns()
        {
            for (cell, counter) in observation[place(square)..].iter_mut().zip(column.counters()) {
                *cell = (1 + i8::from(counter.is_officer))
                    * if counter.colour == side { 1 } else { -1 };
            }
        }
        if let Some(square) = begun.and_then(|route| route.squares().nth(self.hops)) {
            observation[place(square) + IS_JUMPING] = 1;
        }
        let left = self.rules.plies_to_draw(&self.position).min(127) as i8;
        observation.chunks_exact_mut(CHANNELS).for_each(|square| square[PLIES_TO_DRAW] = left);
        self.routes.iter().filter(|_| side == self.mover()).for_each(|route| mask[route.1] = 1);
    }
}

/// A route with the action that follows so many of its hops, if it has more.
fn next_action(mover: Colour, route: Move, hops: usize) -> Option<(Move, usize)> {
    Some((route, policy::terms(mover, route).nth(hops)?.0))
}

/// One game, played a hop at a time from the position of a `Game`.
#[pyclass(module = "lasca")]
pub(crate) struct HopGame(Turn);

#[pymethods]
impl HopGame {
    #[new]
    fn new(game: &Game) -> Self {
        Self(Turn::new(game.game.rules(), *game.game.position()))
    }

    /// Takes an action, and returns the move once that is whole.
    fn step(&mut self, action: i64) -> PyResult<Option<String>> {
        let action = self
            .0
            .legal(action)
            .ok_or_else(|| value_error(format!("action {action} is not legal here")))?;
        Ok(self.0.hop(action).map(|played| played.to_string()))
    }

    /// The observation and the action mask of White (0) or Black (1).
    #[allow(clippy::type_complexity)]
    fn observe<'py>(
        &self,
        py: Python<'py>,
        side: usize,
    ) -> PyResult<(Bound<'py, PyArray2<i8>>, Bound<'py, PyArray1<i8>>)> {
        let (mut observation, mut mask) = (vec![0; OBSERVATION], vec![0; SLOTS]);
        self.0.observe(
            *Colour::ALL.get(side).ok_or_else(|| value_error("a side is 0 or 1"))?,
            &mut observation,
            &mut mask,
        );
        Ok((
            PyArray1::from_vec(py, observation).reshape([Square::COUNT, CHANNELS])?,
            PyArray1::from_vec(py, mask),
        ))
    }

    /// The side to act: 0 for White and 1 for Black.
    #[getter]
    fn player(&self) -> usize {
        self.0.mover().index()
    }

    /// Whether it has ended, or been cut off.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.is_over()
    }
}
