//! Tensors as numpy arrays.

use lasca_rules::Rules;
use lasca_run::tensors::{Dtype, Tensor};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::game::positions_of;
use crate::read_rules;

pub(crate) fn into_arrays(py: Python<'_>, tensors: Vec<Tensor>) -> PyResult<Bound<'_, PyDict>> {
    let arrays = PyDict::new(py);
    for Tensor { name, dtype, shape, bytes } in tensors {
        let dtype = match dtype {
            Dtype::I64 => "<i8",
            Dtype::I32 => "<i4",
            Dtype::F32 => "<f4",
            Dtype::I8 => "i1",
            _ => "u1",
        };
        arrays.set_item(
            name,
            PyArray1::from_vec(py, bytes)
                .call_method1("view", (dtype,))?
                .call_method1("reshape", (shape,))?,
        )?;
    }
    Ok(arrays)
}

/// The network's inputs for some positions or games, as `samples` gives them.
#[pyfunction]
#[pyo3(signature = (positions, rules = "classic", draw_plies = None))]
pub(crate) fn encode<'py>(
    py: Python<'py>,
    positions: Vec<Bound<'py, PyAny>>,
    rules: &str,
    draw_plies: Option<u16>,
) -> PyResult<Bound<'py, PyDict>> {
    let (rules, positions) =
        positions_of(positions, read_rules(Some(rules), draw_plies, Rules::default())?)?;
    into_arrays(py, py.detach(|| Tensor::of_positions(rules, &positions)))
}
