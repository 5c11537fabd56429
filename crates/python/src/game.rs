//! A game and its record.

use std::path::PathBuf;

use lasca_rules::{GameTree, Position, Rules};
use lasca_store::SizeLimit;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::{read_rules, value_error};

/// A starting position and the moves played from it.
#[pyclass(module = "lasca", eq)]
#[derive(Clone, PartialEq)]
pub(crate) struct Game {
    pub game: lasca_rules::Game,
    /// The record that it was read from, for as long as its moves are those of that.
    read_from: Option<GameTree>,
}

impl From<lasca_rules::Game> for Game {
    fn from(game: lasca_rules::Game) -> Self {
        Self { game, read_from: None }
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (position = "startpos", rules = "classic", draw_plies = None))]
    fn new(position: &str, rules: &str, draw_plies: Option<u16>) -> PyResult<Self> {
        let rules = read_rules(Some(rules), draw_plies, Rules::default())?;
        Ok(lasca_rules::Game::new(rules, position.parse().map_err(value_error)?).into())
    }

    /// The main line of every game in some records. `rules` are for those that give none.
    #[staticmethod]
    #[pyo3(signature = (text, rules = "classic"))]
    fn parse(py: Python<'_>, text: &str, rules: &str) -> PyResult<Vec<Self>> {
        let rules = read_rules(Some(rules), None, Rules::default())?;
        let trees = py.detach(|| GameTree::read_all(text, rules)).map_err(value_error)?;
        Ok(trees
            .into_iter()
            .map(|tree| Self { game: tree.main_line(), read_from: Some(tree) })
            .collect())
    }

    /// The same for a file, in any encoding that the program reads.
    #[staticmethod]
    #[pyo3(signature = (path, rules = "classic"))]
    fn read(py: Python<'_>, path: PathBuf, rules: &str) -> PyResult<Vec<Self>> {
        let named = |cause: std::io::Error| {
            std::io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
        };
        Self::parse(py, &lasca_store::read_text(&path, SizeLimit::DATA).map_err(named)?, rules)
    }

    /// The moves that can be played now: none once the game is over.
    fn legal_moves(&self) -> Vec<String> {
        self.game.legal_moves().iter().map(ToString::to_string).collect()
    }

    /// Plays a move, in any notation that the program reads.
    #[pyo3(signature = (r#move))]
    fn play(&mut self, r#move: &str) -> PyResult<()> {
        self.game.play(self.game.read_move(r#move).map_err(value_error)?);
        self.read_from = None;
        Ok(())
    }

    /// Takes the last move back, and returns it.
    fn undo(&mut self) -> PyResult<String> {
        let undone =
            self.game.undo().ok_or_else(|| PyIndexError::new_err("there is no move to undo"))?;
        self.read_from = None;
        Ok(undone.to_string())
    }

    /// The game as a record. One that was read and not changed keeps its tags, comments and variations.
    fn record(&self) -> String {
        self.read_from
            .as_ref()
            .map_or_else(|| GameTree::from(&self.game).to_string(), GameTree::to_string)
    }

    /// A game that can be changed without changing this one.
    fn copy(&self) -> Self {
        self.clone()
    }

    /// The position, as text.
    #[getter]
    fn position(&self) -> String {
        self.game.position().to_string()
    }

    /// The moves so far.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.game.moves().iter().map(ToString::to_string).collect()
    }

    /// The side to move: "white" or "black".
    #[getter]
    fn mover(&self) -> String {
        self.game.position().mover().to_string().to_lowercase()
    }

    /// White's share of the point, by the board or by the record that was read, or None if there is no result.
    #[getter]
    fn result(&self) -> Option<f32> {
        let stated = self.read_from.as_ref().and_then(|tree| tree.result);
        stated.or(self.game.outcome()).map(|outcome| outcome.score_for(lasca_rules::Colour::White))
    }

    /// The tags of the record that was read.
    #[getter]
    fn tags(&self) -> std::collections::BTreeMap<String, String> {
        self.read_from.iter().flat_map(|tree| tree.tags.iter().rev().cloned()).collect()
    }

    /// "classic" or "rejump".
    #[getter]
    fn rules(&self) -> String {
        self.game.rules().variant.to_string()
    }

    /// The plies without a capture or a promotion that draw, or 0 if none do.
    #[getter]
    fn draw_plies(&self) -> u16 {
        self.game.rules().draw_plies
    }

    fn __repr__(&self) -> String {
        format!("Game({:?}, {:?}, {})", self.position(), self.rules(), self.draw_plies())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (), (String, bool)) {
        (py.get_type::<Self>(), (), (self.record(), self.read_from.is_some()))
    }

    fn __setstate__(&mut self, py: Python<'_>, state: (String, bool)) -> PyResult<()> {
        *self = Self::parse(py, &state.0, "classic")?.swap_remove(0);
        self.read_from.take_if(|_| !state.1);
        Ok(())
    }
}

/// A game, or a position as text under the `usual` rules.
pub(crate) fn game_of(given: &Bound<'_, PyAny>, usual: Rules) -> PyResult<lasca_rules::Game> {
    match given.cast::<Game>() {
        Ok(game) => Ok(game.try_borrow()?.game.clone()),
        Err(_) => Ok(lasca_rules::Game::new(
            usual,
            given.extract::<&str>()?.parse().map_err(value_error)?,
        )),
    }
}

/// The positions of some games or texts, and the rules that they share.
pub(crate) fn positions_of(
    given: Vec<Bound<'_, PyAny>>,
    usual: Rules,
) -> PyResult<(Rules, Vec<Position>)> {
    let (mut shared, mut positions) = (None, Vec::with_capacity(given.len()));
    for one in given {
        let game = game_of(&one, usual)?;
        if *shared.get_or_insert(game.rules()) != game.rules() {
            return Err(value_error("the positions of one call must share their rules"));
        }
        positions.push(*game.position());
    }
    Ok((shared.unwrap_or(usual), positions))
}
