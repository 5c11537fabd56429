//! Any PLAYER: its network's opinions, its search and its moves.

use std::convert::Infallible;
use std::ffi::OsString;
use std::time::Duration;

use lasca_net::Inference;
use lasca_players::{Opinion, PlayerSpec};
use lasca_rules::{Move, Position, Rules};
use lasca_search::{Evaluator, Limits, Seed, Value};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::game::{game_of, positions_of};
use crate::waiting::patiently;
use crate::{read_rules, value_error};

/// For a player with no limit of its own.
const USUAL_NODES: u64 = 10_000;

#[pyclass(module = "lasca._lasca", frozen)]
pub(crate) struct Player {
    pub spec: PlayerSpec,
    /// Those that it was trained under or given, unless it suits any.
    pub rules: Option<Rules>,
}

/// The limits that some arguments give, unless they give none.
pub(crate) fn read_limits(
    nodes: Option<u64>,
    movetime: Option<u64>,
    depth: Option<u8>,
) -> PyResult<Option<Limits>> {
    let given = [nodes, movetime, depth.map(u64::from)];
    if given.contains(&Some(0)) || movetime > Some(86_400_000) {
        return Err(value_error(
            "nodes, movetime and depth must be at least 1, and movetime at most a day",
        ));
    }
    let limits =
        Limits { nodes, time: movetime.map(Duration::from_millis), depth, ..Limits::default() };
    Ok((given != [None; 3]).then_some(limits))
}

#[pymethods]
impl Player {
    #[new]
    #[pyo3(signature = (player, rules, draw_plies))]
    fn new(
        py: Python<'_>,
        player: OsString,
        rules: Option<&str>,
        draw_plies: Option<u16>,
    ) -> PyResult<Self> {
        let spec = py.detach(|| PlayerSpec::load(player)).map_err(value_error)?;
        let has_rules = rules.is_some() || draw_plies.is_some() || spec.rules().is_some();
        let rules = read_rules(rules, draw_plies, spec.rules().unwrap_or_default())?;
        Ok(Self { rules: has_rules.then_some(rules), spec })
    }

    #[getter]
    fn name(&self) -> &str {
        &self.spec.name
    }

    #[getter]
    fn rules(&self) -> (String, u16) {
        (self.usual_rules().variant.to_string(), self.usual_rules().draw_plies)
    }

    fn weights<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let checkpoint = self
            .spec
            .checkpoint_for(self.usual_rules().variant)
            .ok_or_else(|| value_error("only a network has weights"))?;
        let (weights, arrays) = (&checkpoint.weights, PyDict::new(py));
        for layer in weights.shape().layers() {
            arrays.set_item(
                layer.name(),
                PyArray1::from_slice(py, &weights[layer]).reshape(weights.shape().dims(layer))?,
            )?;
        }
        Ok(arrays)
    }

    /// The values, whether each is trained, the quiet values, and the policies padded with zeros.
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        positions: Vec<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, pyo3::types::PyTuple>> {
        let (rules, positions) = positions_of(positions, self.usual_rules())?;
        let engine = self.spec.engine_spec();
        let trained = engine.as_ref().and_then(|it| it.evaluation.trained(rules.variant));
        let network = trained
            .ok_or_else(|| value_error("only a network evaluates positions"))?
            .network
            .clone();
        let opinions = py.detach(|| {
            let mut inference = Inference::new(network, rules);
            let mut forward = |position: &Position, moves: &[Move]| {
                let mut logits = vec![0.0; moves.len()];
                Ok::<_, Infallible>((inference.evaluate(position, moves, &mut logits), logits))
            };
            Vec::from_iter(
                positions.iter().flat_map(|position| Opinion::new(rules, position, &mut forward)),
            )
        });
        let width = opinions.iter().map(|it| it.policy.len()).max().unwrap_or(0);
        let padded = opinions.iter().flat_map(|it| {
            (0..width).map(|index| it.policy.get(index).map_or(0.0, |&share| share as f32))
        });
        (
            PyArray1::from_iter(py, opinions.iter().map(|it| it.value)),
            PyArray1::from_iter(py, opinions.iter().map(|it| it.is_valued)),
            PyArray1::from_iter(py, opinions.iter().map(|it| it.quiet_value)),
            PyArray1::from_iter(py, padded).reshape([opinions.len(), width])?,
        )
            .into_pyobject(py)
    }

    /// For each position, its best lines: the moves, the mover's chances, and the plies to a forced result.
    #[allow(clippy::type_complexity)]
    fn search(
        &self,
        py: Python<'_>,
        positions: Vec<Bound<'_, PyAny>>,
        limits: (Option<u64>, Option<u64>, Option<u8>),
        lines: usize,
    ) -> PyResult<Vec<Vec<(Vec<String>, f32, Option<u32>)>>> {
        let (rules, positions) = positions_of(positions, self.usual_rules())?;
        let spec = self
            .spec
            .engine_spec()
            .ok_or_else(|| value_error("only a network or alphabeta has lines; use choose"))?;
        let limits = Limits { lines, ..self.limits(limits)? };
        let describe = |line: lasca_search::Line| {
            (
                line.moves.iter().map(ToString::to_string).collect(),
                Value::from(line.score).chances(),
                line.score.plies_to_end(),
            )
        };
        patiently(py, &limits.stop, || {
            let mut engine = spec.engine(rules, &limits);
            let mut search = |position: &Position| match rules.outcome(position) {
                None => {
                    engine.forget();
                    engine
                        .think(position, &limits, &mut |_| {})
                        .lines
                        .into_iter()
                        .take(lines)
                        .map(describe)
                        .collect()
                }
                Some(_) => Vec::new(),
            };
            positions.iter().take_while(|_| !limits.stop.is_requested()).map(&mut search).collect()
        })
    }

    fn choose(
        &self,
        py: Python<'_>,
        game: &Bound<'_, PyAny>,
        limits: (Option<u64>, Option<u64>, Option<u8>),
        seed: Option<u64>,
    ) -> PyResult<String> {
        let (game, limits) = (game_of(game, self.usual_rules())?, self.limits(limits)?);
        if game.outcome().is_some() {
            return Err(value_error("the game is over"));
        }
        let chosen = patiently(py, &limits.stop, || {
            let mut player = self.spec.player(game.rules(), &limits);
            player
                .new_game(Seed(seed.unwrap_or_else(rand::random)))
                .and_then(|()| player.choose(&game, None))
        })?;
        chosen
            .map(|played| played.to_string())
            .map_err(|cause| PyRuntimeError::new_err(cause.to_string()))
    }
}

impl Player {
    /// For positions that are given as text.
    fn usual_rules(&self) -> Rules {
        self.rules.unwrap_or_default()
    }

    /// As on the command line, a player's own limits come first.
    fn limits(
        &self,
        (nodes, movetime, depth): (Option<u64>, Option<u64>, Option<u8>),
    ) -> PyResult<Limits> {
        Ok(self
            .spec
            .options
            .limits_or(&read_limits(nodes, movetime, depth)?.unwrap_or(Limits::nodes(USUAL_NODES))))
    }
}
