//! The opponents that a page can choose. It names one from this list, and never a path or a program.

use anyhow::{Context, Result};
use lasca_players::PlayerSpec;
use lasca_run::{Generation, Run};
use serde_json::{Value, json};

use crate::folder::Folder;
use crate::wire::Player;

pub(crate) const BUILTIN: &str = "builtin";
const FIXED: [(&str, &str); 2] =
    [(BUILTIN, "The built-in network"), ("alphabeta", "The classical engine")];
const RUN_PREFIX: &str = "run:";
const MAX_RUNS: usize = 200;

pub(crate) struct Players {
    pub runs: Folder,
}

impl Players {
    pub(crate) fn list(&self) -> Vec<Player> {
        let fixed = FIXED.map(|(id, name)| Player {
            id: id.to_owned(),
            name: name.to_owned(),
            generations: Vec::new(),
        });
        let trained = |(name, _): (String, _)| {
            let kept = Run::open(&self.runs.entry(&name).ok()?)
                .and_then(|run| run.kept_generations())
                .ok()?;
            let generations = kept.into_iter().map(|generation| generation.0).collect();
            Some(Player {
                id: format!("{RUN_PREFIX}{name}"),
                name: format!("Run {name}"),
                generations,
            })
        };
        fixed
            .into_iter()
            .chain(self.runs.list().into_iter().filter_map(trained).take(MAX_RUNS))
            .collect()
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
        let path = self.runs.entry(name)?;
        let mut summary = Value::from_iter(lasca_report::run_facts(&path)?.0);
        summary["generations"] = json!(Run::open(&path)?.kept_generations()?);
        (summary["name"], summary["player"]) = (name.into(), format!("{RUN_PREFIX}{name}").into());
        Ok(summary)
    }

    /// `builtin`, `alphabeta`, `run:NAME`, or `run:NAME@N` for one generation.
    pub(crate) fn load(&self, id: &str) -> Result<PlayerSpec> {
        if FIXED.iter().any(|&(own, _)| own == id) {
            return PlayerSpec::load(id);
        }
        let name = id
            .strip_prefix(RUN_PREFIX)
            .with_context(|| format!("{id:?} is not one of the players"))?;
        let numbered = name
            .rsplit_once('@')
            .and_then(|(run, number)| Some((run, Generation(number.parse().ok()?))));
        match (self.runs.entry(name), numbered) {
            (Err(_), Some((run, generation))) => {
                PlayerSpec::of_run(&self.runs.entry(run)?, Some(generation))
            }
            (run, _) => PlayerSpec::of_run(&run?, None),
        }
    }
}
