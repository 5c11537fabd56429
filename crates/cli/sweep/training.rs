//! Training a sweep's runs, one after another on every thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use lasca_learn::Device;
use lasca_net::Sources;
use lasca_search::Stop;
use lasca_train::{Error, Metrics, Run, Setup, Trainer};

use super::plan::PlannedRun;
use crate::output::note;
use crate::presets;

/// What each run is given in all, over however many sittings.
#[derive(Clone, Copy, Debug)]
pub(super) enum Budget {
    Cpu(Duration),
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
    pub(super) fn check_fair(self, path: &Path) -> Result<()> {
        let Ok((run, history)) =
            Run::open(path).and_then(|run| Self::history(&run).map(|it| (run, it)))
        else {
            return Ok(());
        };
        let way_out = "move that run away, and the sweep trains it again";
        ensure!(
            run.progress()?.sources == Sources::default(),
            "{} was not started from random weights; {way_out}",
            path.display()
        );
        ensure!(
            history.split_last().is_none_or(|(_, earlier)| self.share_used(earlier) < 1.0),
            "{} was trained further than the sweep's budget, so it cannot be compared with the others; {way_out}",
            path.display()
        );
        Ok(())
    }

    fn share_used_by(self, run: &PlannedRun) -> f64 {
        Run::open(&run.path)
            .and_then(|it| Self::history(&it))
            .map_or(0.0, |it| self.share_used(&it).min(1.0))
    }
}

/// The sweep's progress, counted in runs.
struct Meter {
    bar: ProgressBar,
    started: Instant,
    /// The runs that this sitting has to train, and has trained.
    wanted: f64,
    done: f64,
}

impl Meter {
    fn time_left(&self, of_this_run: f64) -> String {
        let done = self.done + of_this_run;
        let left = Duration::try_from_secs_f64(
            (self.started.elapsed().as_secs_f64() * (self.wanted - done) / done).round(),
        );
        left.map_or(String::new(), |left| {
            format!("; {} of training left", humantime::format_duration(left))
        })
    }
}

/// Brings each run up to the budget, and returns how each one went.
pub(super) fn train_all(
    runs: &[(&str, &PlannedRun)],
    budget: Budget,
    device: &Device,
    stop: &Stop,
) -> Result<Vec<Result<()>>> {
    let before: Vec<f64> = runs.iter().map(|(_, run)| budget.share_used_by(run)).collect();
    let bar =
        ProgressBar::new(1000).with_style(ProgressStyle::with_template("{bar:24} {wide_msg}")?);
    let mut meter = Meter {
        bar,
        started: Instant::now(),
        wanted: before.iter().map(|used| 1.0 - used).sum(),
        done: 0.0,
    };
    let mut outcomes = Vec::new();
    for (number, (&(name, run), used)) in
        (1..).zip(runs.iter().zip(before)).take_while(|_| !stop.is_requested())
    {
        let title = format!("run {number} of {}: {name}, seed {}", runs.len(), run.seed);
        meter.bar.suspend(|| {
            note!(
                "{title}{}",
                if used < 1.0 { meter.time_left(0.0) } else { "; finished already".to_owned() }
            )
        });
        let show = |share: f64| {
            meter.bar.set_position((1000.0 * (meter.done + share - used) / meter.wanted) as u64);
            meter.bar.set_message(format!(
                "run {number}: {:.0}%{}",
                100.0 * share,
                meter.time_left(share - used)
            ));
        };
        let trained = catch_unwind(AssertUnwindSafe(|| {
            if used < 1.0 { train(run, budget, device, stop, show) } else { Ok(()) }
        }));
        let outcome = trained.unwrap_or_else(|_| Err(anyhow!("the trainer panicked")));
        if let Some(cause) = outcome.as_ref().err().filter(|_| !stop.is_requested()) {
            meter
                .bar
                .suspend(|| note!("warning: going on without {}: {cause:#}", run.path.display()));
        }
        meter.done += 1.0 - used;
        outcomes.push(outcome);
    }
    meter.bar.finish_and_clear();
    Ok(outcomes)
}

fn train(
    run: &PlannedRun,
    budget: Budget,
    device: &Device,
    stop: &Stop,
    show: impl Fn(f64),
) -> Result<()> {
    let mut setup = Setup::default();
    (setup.device, setup.stop) = (device.clone(), stop.clone());
    let mut trainer = Trainer::open(&run.path, &presets::defaults(), &run.overrides, setup)?;
    let mut history = Budget::history(trainer.run())?;
    while budget.share_used(&history) < 1.0
        && let Some(metrics) = trainer.advance(stop, |_| {})?
    {
        history.push(metrics);
        show(budget.share_used(&history).min(1.0));
    }
    Ok(trainer.save()?)
}
