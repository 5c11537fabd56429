//! The opponents that a page can choose. It names one from this list, and never a path or a program.

use std::path::Path;

use anyhow::{Context, Result};
use lasca_rules::GameTree;
use lasca_study::Searcher;
use serde_json::{Value, json};

use crate::folder::Folder;

pub(crate) const BUILTIN: &str = "builtin";
const CLASSICAL: &str = "alphabeta";
const RUN_PREFIX: &str = "run:";
const MAX_RUNS: usize = 200;

/// Reading training runs. Every path that it is given is a folder directly within the runs' folder.
pub trait Runs: Send + Sync {
    /// A run's headline facts, and its kept `generations`. An error means that it is no run.
    fn summary(&self, run: &Path) -> Result<Value>;
    /// Its tables and charts.
    fn report(&self, run: &Path) -> Result<Value>;
    /// Up to `count` of its newest self-play games.
    fn games(&self, run: &Path, count: usize) -> Result<Vec<GameTree>>;
    /// One of its generations, or else its best.
    fn searcher(&self, run: &Path, generation: Option<u32>) -> Result<Searcher>;
}

pub(crate) struct Players {
    pub builtin: Searcher,
    pub runs: Folder,
    pub reader: Box<dyn Runs>,
}

impl Players {
    pub(crate) fn list(&self) -> Vec<Value> {
        let fixed = [(BUILTIN, "The built-in network"), (CLASSICAL, "The classical engine")];
        let fixed = fixed.map(|(id, name)| json!({ "id": id, "name": name, "generations": [] }));
        let trained = |run: Value| {
            let name = format!("Run {}", run["name"].as_str().unwrap_or_default());
            json!({ "id": run["player"], "name": name, "generations": run["generations"] })
        };
        fixed.into_iter().chain(self.summaries().into_iter().map(trained)).collect()
    }

    /// The folders that are runs, each with its `name` and its id as a `player`.
    pub(crate) fn summaries(&self) -> Vec<Value> {
        self.runs
            .list()
            .iter()
            .filter_map(|(name, _)| self.summary(name).ok())
            .take(MAX_RUNS)
            .collect()
    }

    pub(crate) fn summary(&self, name: &str) -> Result<Value> {
        let mut summary = self.reader.summary(&self.runs.entry(name)?)?;
        (summary["name"], summary["player"]) = (name.into(), format!("{RUN_PREFIX}{name}").into());
        Ok(summary)
    }

    /// `builtin`, `alphabeta`, `run:NAME`, or `run:NAME@N` for one generation.
    pub(crate) fn searcher(&self, id: &str) -> Result<Searcher> {
        let name = match id {
            BUILTIN => return Ok(self.builtin.clone()),
            CLASSICAL => return Ok(Searcher::default()),
            _ => id
                .strip_prefix(RUN_PREFIX)
                .with_context(|| format!("{id:?} is not one of the players"))?,
        };
        let numbered =
            name.rsplit_once('@').and_then(|(run, number)| Some((run, number.parse().ok()?)));
        match (self.runs.entry(name), numbered) {
            (Err(_), Some((run, generation))) => {
                self.reader.searcher(&self.runs.entry(run)?, Some(generation))
            }
            (run, _) => self.reader.searcher(&run?, None),
        }
    }
}
