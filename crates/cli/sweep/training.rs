//! Training a sweep's runs, one after another on every thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use lasca_train::Setup;
use lasca_train::sweep::{Budget, PlannedRun};

use crate::output::note;

/// The sweep's progress, counted in runs.
struct Meter {
    bar: ProgressBar,
    started: Instant,
    /// The runs that this command has to train, and has trained.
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
    setup: &Setup,
) -> Result<Vec<Result<()>>> {
    let stop = &setup.stop;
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
        let title = format!("run {number} of {}: {name}, seed {}", runs.len(), run.config.seed.0);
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
            if used < 1.0 { budget.train(run, setup, show) } else { Ok(()) }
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
