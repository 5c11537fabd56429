//! The compiled part of the Python package. `python/lasca` has its types and its documentation.

mod arrays;
mod game;
mod hops;
mod matches;
mod player;
mod samples;
mod vector;
mod waiting;

use std::fmt::Display;

use lasca_rules::Rules;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pymodule]
mod _lasca {
    #[pymodule_export]
    use crate::{
        arrays::encode, game::Game, hops::HopGame, matches::play_match, player::Player,
        samples::Samples, vector::VectorEnv,
    };
}

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(format!("{cause:#}"))
}

/// The rules that two arguments give, and the `usual` ones where they are `None`.
fn read_rules(variant: Option<&str>, draw_plies: Option<u16>, usual: Rules) -> PyResult<Rules> {
    let variant = variant.map(str::parse).transpose().map_err(value_error)?;
    Ok(Rules {
        variant: variant.unwrap_or(usual.variant),
        draw_plies: draw_plies.unwrap_or(usual.draw_plies),
    })
}
