//! The runs' folder: its runs and sweeps, and the opponents that they give.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lasca_arena::Comparison;
use lasca_players::{Level, PlayerSpec};
use lasca_report::RunStatus;
use lasca_run::{Generation, Run};
use lasca_store::{SizeLimit, read_text};
use lasca_study::app::{GameSummary, Opponents, RUN_PREFIX};
use serde::Serialize;
use ts_rs::TS;

use crate::folder::Folder;

const MAX_RUNS: usize = 200;
const SELF_PLAY_GAMES: usize = 12;

pub(crate) struct Runs(pub Folder);

#[derive(Serialize, TS)]
pub(crate) struct RunList {
    runs: Vec<ListedRun>,
    sweeps: Vec<Sweep>,
}

#[derive(Serialize, TS)]
pub(crate) struct ListedRun {
    name: String,
    /// Its id as an opponent.
    player: String,
    /// `None` if it is damaged.
    status: Option<RunStatus>,
    /// The damage.
    error: Option<String>,
    /// The level whose rating is nearest to its own.
    level: Option<u8>,
}

#[derive(Serialize, TS)]
struct Sweep {
    name: String,
    /// Its verdict, or why it has none.
    verdict: String,
    /// The table of its results, with the heading.
    rows: Vec<Vec<String>>,
    runs: Vec<String>,
}

#[derive(Serialize, TS)]
pub(crate) struct SelfPlayGame {
    summary: GameSummary,
    text: String,
}

impl Runs {
    /// An entry of the folder, or as `SWEEP/RUN`, one of a sweep in it.
    pub(crate) fn path(&self, name: &str) -> Result<PathBuf> {
        match name.split_once('/') {
            Some((sweep, run)) if is_sweep(&self.0.entry(sweep)?) => {
                Folder(self.0.entry(sweep)?).entry(run)
            }
            _ => self.0.entry(name),
        }
    }

    pub(crate) fn list(&self) -> RunList {
        let sweeps = self.0.list().into_iter().filter_map(|(name, _)| self.sweep(name));
        RunList {
            runs: run_names(&self.0).iter().map(|name| self.describe(name)).collect(),
            sweeps: sweeps.take(MAX_RUNS).collect(),
        }
    }

    pub(crate) fn describe(&self, name: &str) -> ListedRun {
        let status = self.path(name).and_then(|path| RunStatus::read(&path));
        let elo = status.as_ref().ok().and_then(|status| status.elo);
        ListedRun {
            name: name.to_owned(),
            player: format!("{RUN_PREFIX}{name}"),
            level: elo.map(|[elo, ..]| Level::nearest(elo).number()),
            error: status.as_ref().err().map(|cause| format!("{cause:#}")),
            status: status.ok(),
        }
    }

    fn sweep(&self, name: String) -> Option<Sweep> {
        let folder = Folder(self.0.entry(&name).ok().filter(|path| is_sweep(path))?);
        let read = |path: PathBuf| -> Result<Comparison> {
            Ok(serde_json::from_str(&read_text(&path, SizeLimit::SETTINGS)?)?)
        };
        let (verdict, rows) = match folder.entry("results.json").map(read) {
            Ok(Ok(comparison)) => (comparison.verdict.clone(), comparison.rows()),
            Ok(Err(cause)) => (format!("its results cannot be read: {cause:#}"), Vec::new()),
            Err(_) => ("none yet, since it has not finished.".to_owned(), Vec::new()),
        };
        let mut runs = Vec::from_iter(run_names(&folder).iter().map(|run| format!("{name}/{run}")));
        runs.sort();
        Some(Sweep { name, verdict, rows, runs })
    }

    pub(crate) fn self_play_games(&self, name: &str) -> Result<Vec<SelfPlayGame>> {
        let games = Run::open(&self.path(name)?)?.games()?.flatten().take(SELF_PLAY_GAMES);
        let records = games.map(|game| game.record());
        Ok(records
            .map(|tree| SelfPlayGame { summary: (&tree).into(), text: tree.to_string() })
            .collect())
    }

    pub(crate) fn opponents(&self) -> Opponents {
        let mut opponents = Opponents::fixed();
        for name in run_names(&self.0) {
            if let Ok(run) = Run::open(&self.0.0.join(&name))
                && let (Ok(config), Ok(kept)) = (run.config(), run.kept_generations())
            {
                let generations = kept.into_iter().map(|generation| generation.0).collect();
                opponents.add(format!("{RUN_PREFIX}{name}"), config.rules().variant, generations);
            }
        }
        opponents
    }

    /// The opponent with one of those ids.
    pub(crate) fn load(&self, id: &str) -> Result<PlayerSpec> {
        if Opponents::is_fixed(id) {
            return PlayerSpec::load(id);
        }
        let name = id
            .strip_prefix(RUN_PREFIX)
            .with_context(|| format!("{id:?} is not one of the players"))?;
        let numbered = name
            .rsplit_once('@')
            .and_then(|(run, number)| Some((run, Generation(number.parse().ok()?))));
        match (self.0.entry(name), numbered) {
            (Err(_), Some((run, generation))) => {
                PlayerSpec::of_run(&self.0.entry(run)?, Some(generation))
            }
            (run, _) => PlayerSpec::of_run(&run?, None),
        }
    }
}

fn is_sweep(path: &Path) -> bool {
    path.join("sweep.json").is_file()
}

/// Newest first. One that has lost its config still counts, so that it is shown as damaged.
fn run_names(folder: &Folder) -> Vec<String> {
    let is_run = |name: &String| {
        ["trainer.lock", "metrics.jsonl"]
            .iter()
            .any(|file| folder.0.join(name).join(file).is_file())
    };
    folder.list().into_iter().map(|(name, _)| name).filter(is_run).take(MAX_RUNS).collect()
}
