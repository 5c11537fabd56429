//! A run's samples, a batch at a time.

use std::collections::VecDeque;
use std::ffi::CString;
use std::path::PathBuf;
use std::sync::Mutex;

use lasca_run::tensors::Tensor;
use lasca_run::{Config, Error, KeptGame, Labeller, Run, Sample};
use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::into_arrays;
use crate::value_error;

/// An iterator over batches, which holds one shard and one batch at a time.
#[pyclass(module = "lasca")]
pub(crate) struct Samples {
    games: Mutex<Box<dyn Iterator<Item = Result<KeptGame, Error>> + Send>>,
    games_left: usize,
    waiting: VecDeque<Sample>,
    config: Config,
    labeller: Labeller,
    batch_size: usize,
}

#[pymethods]
impl Samples {
    #[new]
    fn new(run: PathBuf, batch_size: usize, games: Option<usize>) -> PyResult<Self> {
        if batch_size == 0 {
            return Err(value_error("batch_size must be at least 1"));
        }
        let run = Run::open(&run).map_err(value_error)?;
        Ok(Self {
            games: Mutex::new(Box::new(run.games().map_err(value_error)?)),
            games_left: games.unwrap_or(usize::MAX),
            waiting: VecDeque::new(),
            config: run.config().map_err(value_error)?,
            labeller: run.labeller().map_err(value_error)?,
            batch_size,
        })
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let mut damage = Vec::new();
        let batch = py.detach(|| self.next_batch(&mut damage));
        for cause in damage {
            PyErr::warn(
                py,
                &py.get_type::<PyRuntimeWarning>(),
                &CString::new(format!("going on without {cause}"))?,
                1,
            )?;
        }
        batch.map(|tensors| into_arrays(py, tensors)).transpose()
    }
}

impl Samples {
    fn next_batch(&mut self, damage: &mut Vec<Error>) -> Option<Vec<Tensor>> {
        let games = self.games.get_mut().expect("it is never locked");
        while self.waiting.len() < self.batch_size && self.games_left > 0 {
            match games.next() {
                Some(Ok(game)) => {
                    self.waiting.extend(game.samples(&self.config));
                    self.games_left -= 1;
                }
                Some(Err(cause)) => damage.push(cause),
                None => self.games_left = 0,
            }
        }
        let mut batch =
            Vec::from_iter(self.waiting.drain(..self.batch_size.min(self.waiting.len())));
        self.labeller.label(&mut batch);
        (!batch.is_empty()).then(|| Tensor::of_samples(self.config.rules(), &batch))
    }
}
