//! Training a sweep's runs to an equal budget.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use lasca_run::{Error, Metrics, Run};
use serde_json::{Value, json};

use super::PlannedRun;
use crate::{Setup, Trainer};

/// What each run is given in all, over however many starts of the sweep.
#[derive(Clone, Copy, Debug)]
pub enum Budget {
    /// Core time.
    Cpu(Duration),
    /// Self-play games.
    Games(u64),
}

impl Budget {
    /// A run ends with the generation that takes this to 1.
    fn share_used(self, history: &[Metrics]) -> f64 {
        match self {
            Self::Cpu(time) => {
                history.iter().map(|it| it.stage_seconds.core_time()).sum::<f64>()
                    / time.as_secs_f64()
            }
            Self::Games(games) => history.last().map_or(0, |last| last.games) as f64 / games as f64,
        }
    }

    /// Only finished generations count, and a crash can leave the metrics of one more.
    fn history(run: &Run) -> Result<Vec<Metrics>, Error> {
        let (last, mut history) = (run.progress()?.generation, run.metrics()?);
        history.retain(|metrics| metrics.generation <= last);
        Ok(history)
    }

    /// Refuses a run that has had more than the sweep gave it, which would flatter its config.
    pub fn check_fair(self, path: &Path, setup: &Setup) -> Result<()> {
        let Ok((run, history)) =
            Run::open(path).and_then(|run| Self::history(&run).map(|it| (run, it)))
        else {
            return Ok(());
        };
        let way_out = "move that run away, and the sweep trains it again";
        ensure!(
            run.progress()?.sources == setup.sources(),
            "{} was not started from {}; {way_out}",
            path.display(),
            setup.init.as_ref().map_or("random weights", |(name, _)| name)
        );
        ensure!(
            history.split_last().is_none_or(|(_, earlier)| self.share_used(earlier) < 1.0),
            "{} was trained further than the sweep's budget, so it cannot be compared with the others; {way_out}",
            path.display()
        );
        Ok(())
    }

    /// How much of it a run has had, from 0 to 1.
    pub fn share_used_by(self, run: &PlannedRun) -> f64 {
        Run::open(&run.path)
            .and_then(|it| Self::history(&it))
            .map_or(0.0, |it| self.share_used(&it).min(1.0))
    }

    pub(super) fn to_json(self) -> Value {
        match self {
            Self::Cpu(time) => json!({ "cpu_seconds": time.as_secs_f64() }),
            Self::Games(games) => json!({ "games": games }),
        }
    }

    /// Whether it is of the same kind as a stored one, and no smaller.
    pub(super) fn covers(self, stored: &Value) -> bool {
        let own = self.to_json();
        ["cpu_seconds", "games"]
            .iter()
            .any(|&kind| stored[kind].as_f64().is_some_and(|old| own[kind].as_f64() >= Some(old)))
    }

    /// Trains a run up to it, on the current `rayon` pool. `show` is told the share used so far.
    pub fn train(self, run: &PlannedRun, setup: &Setup, show: impl Fn(f64)) -> Result<()> {
        let mut trainer = Trainer::open(&run.path, &run.overrides, setup.clone())?;
        let mut history = Budget::history(trainer.run())?;
        while self.share_used(&history) < 1.0
            && let Some(metrics) = trainer.advance(&setup.stop, |_| {})?
        {
            history.push(metrics);
            show(self.share_used(&history).min(1.0));
        }
        Ok(trainer.save()?)
    }
}
