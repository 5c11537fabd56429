//! `lasca train`.

mod display;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use lasca_net::Kernel;
use lasca_train::{Generation, Overrides, Trainer};

use crate::options::{RulesArgs, ThreadArgs, thread_pool};
use crate::output::{note, printable, say, shell_word};
use crate::{presets, report, signals};
use display::Display;

const DEFAULT_TIME: Duration = Duration::from_secs(600);
const LEAST_TIME_BETWEEN_REPORTS: Duration = Duration::from_secs(15);

/// Train a player by self-play, starting a run or resuming it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasca train
  lasca train --run runs/wide --set network.width=512 --for 30m
  lasca train --run runs/check --config smoke --generations 5")]
pub(crate) struct Args {
    /// The run directory
    #[arg(long, value_name = "DIR", default_value = "runs/default")]
    run: PathBuf,
    /// A preset (default, smoke) or a TOML file of settings
    #[arg(long, value_name = "NAME|FILE")]
    config: Option<String>,
    /// Change one setting, such as learner.batch=512
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Train for this much further time [default: 10m, unless --generations is given]
    #[arg(long = "for", value_name = "TIME", value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// Stop when the run has this many generations in all
    #[arg(long, value_name = "N")]
    generations: Option<u32>,
    /// The seed of a new run [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Where the learner runs
    #[arg(long, value_parser = ["cpu", "wgpu", "cuda"], default_value = "cpu")]
    device: String,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

/// When training ends: at whichever comes first.
#[derive(Clone, Copy, Debug)]
struct Goal {
    time: Option<Duration>,
    generation: Option<Generation>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    if args.device != "cpu" {
        bail!("this build of lasca has no {} backend; use --device cpu", args.device);
    }
    let (started, stop) = (Instant::now(), signals::catch()?);
    let pool = thread_pool(args.threads.count())?;
    let mut trainer = Trainer::open(&args.run, &presets::defaults(), &args.overrides()?)?;
    announce(&trainer);

    let time = args.time.or(args.generations.is_none().then_some(DEFAULT_TIME));
    let goal = Goal { time, generation: args.generations.map(Generation) };
    let display = Display::new(goal, trainer.progress());
    let (mut last_generation_took, mut next_report) = (Duration::ZERO, Instant::now());
    // A generation is begun only if it should end in time.
    while goal.time.is_none_or(|time| {
        last_generation_took.is_zero() || started.elapsed() + last_generation_took <= time
    }) && goal.generation.is_none_or(|last| trainer.progress().generation < last)
    {
        let began = Instant::now();
        let Some(metrics) = pool.install(|| trainer.advance(&stop))? else { break };
        last_generation_took = began.elapsed();
        display.show(&metrics, trainer.progress());
        let now = Instant::now();
        if now >= next_report {
            report::refresh(&args.run, true)?;
            // A long run's report is slow to draw, and must not take more than 1% of its time.
            next_report = now + LEAST_TIME_BETWEEN_REPORTS.max(100 * now.elapsed());
        }
    }
    drop(display);
    let report = report::refresh(&args.run, false)?;

    let (progress, run) = (trainer.progress(), shell_word(&args.run));
    say!(
        "Saved at generation {}, after {} games. The best is generation {}.",
        progress.generation,
        progress.games,
        progress.best
    )?;
    say!("Its report:    {}", printable(&report.to_string_lossy()))?;
    say!("Play it:       lasca play --against {run}")?;
    Ok(say!("Benchmark it:  lasca bench {run}")?)
}

impl Args {
    fn overrides(&self) -> Result<Overrides> {
        let mut overrides = Overrides::default();
        if let Some(name) = &self.config {
            presets::add(&mut overrides, name)?;
        }
        let flags = [
            self.seed.map(|seed| format!("seed={seed}")),
            self.rules.rules.map(|variant| format!("rules={variant}")),
            self.rules.draw_plies.map(|plies| format!("draw_plies={plies}")),
        ];
        for assignment in self.set.iter().chain(flags.iter().flatten()) {
            overrides.add_assignment(assignment)?;
        }
        Ok(overrides)
    }
}

fn announce(trainer: &Trainer) {
    let path = printable(&trainer.run().path().to_string_lossy());
    if trainer.is_new() {
        note!("{path}: new run");
    } else {
        note!("{path}: resumed at generation {}", trainer.progress().generation);
    }
    for change in trainer.changes() {
        note!("{} changes from {} to {}", change.key, change.from, change.to);
    }
    for damage in trainer.warnings() {
        note!("warning: going on without {damage}");
    }
    if Kernel::detect().name() == "scalar" {
        note!("warning: there is no SIMD kernel for this processor, so self-play will be slow");
    }
}
