//! `lasca train`.

mod display;

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use lasca_net::Sources;
use lasca_search::Stop;
use lasca_train::{Generation, Overrides, Run, Setup, Trainer};

use crate::options::{DeviceArgs, RulesArgs, ThreadArgs, thread_pool};
use crate::output::{note, printable, say, shell_word};
use crate::player::Contender;
use crate::{presets, report, signals};
use display::Display;

const DEFAULT_TIME: Duration = Duration::from_secs(600);
const LEAST_TIME_BETWEEN_REPORTS: Duration = Duration::from_secs(15);

/// Train a player by self-play, starting a run or resuming it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasca train
  lasca train --run runs/long --config long --for 1h
  lasca train --run runs/wide --set network.width=512 --games-from runs/default
  lasca train --run runs/check --config smoke --generations 5")]
pub(crate) struct Args {
    /// The run directory
    #[arg(long, value_name = "DIR", default_value = "runs/default")]
    run: PathBuf,
    /// A preset (default, long, gpu, smoke) or a TOML file of settings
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
    /// Start a new run on the weights of builtin, a run, DIR@N or a checkpoint
    #[arg(long, value_name = "PLAYER")]
    init: Option<String>,
    /// Start a new run, of any network shape, on the newest games of an earlier one
    #[arg(long, value_name = "DIR")]
    games_from: Option<PathBuf>,
    /// Play no games here, and wait for those of `lasca worker`
    #[arg(long)]
    workers_only: bool,
    #[command(flatten)]
    device: DeviceArgs,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

/// When training ends: at whichever comes first.
#[derive(Clone, Copy, Debug)]
struct Goal {
    started: Instant,
    time: Option<Duration>,
    generation: Option<Generation>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (started, stop) = (Instant::now(), signals::catch()?);
    let (pool, overrides, setup) =
        (thread_pool(args.threads.count())?, args.overrides()?, args.setup()?);
    let mut trainer =
        pool.install(|| Trainer::open(&args.run, &presets::defaults(), &overrides, setup))?;
    announce(&trainer);

    let time = args.time.or(args.generations.is_none().then_some(DEFAULT_TIME));
    if let Some(time) = time.filter(|_| args.workers_only) {
        // With no worker left, a generation would never end.
        let stop = stop.clone();
        thread::spawn(move || {
            thread::sleep(time);
            stop.request();
        });
    }
    let goal = Goal { started, time, generation: args.generations.map(Generation) };
    let trained = pool.install(|| pursue(goal, &mut trainer, &args.run, &stop));
    let report = refresh_report(&args.run, false);
    trained?;

    let (progress, run) = (trainer.progress(), shell_word(&args.run));
    say!(
        "Saved at generation {}, after {} games. The best is generation {}.",
        progress.generation,
        progress.games,
        progress.best()
    )?;
    if let Some(report) = report {
        say!("Its report:    {}", printable(&report.to_string_lossy()))?;
    }
    say!("Play it:       lasca play --against {run}")?;
    Ok(say!("Benchmark it:  lasca bench {run}")?)
}

fn pursue(goal: Goal, trainer: &mut Trainer, path: &Path, stop: &Stop) -> Result<()> {
    let display = Display::new(goal, trainer.progress());
    let (mut last_took, mut next_report) = (Duration::ZERO, Instant::now());
    // A generation is begun only if it should end in time.
    while goal
        .time
        .is_none_or(|time| last_took.is_zero() || goal.started.elapsed() + last_took <= time)
        && goal.generation.is_none_or(|last| trainer.progress().generation < last)
    {
        let began = Instant::now();
        let Some(metrics) = trainer.advance(stop, |notice| display.tell(&notice))? else { break };
        last_took = began.elapsed();
        display.show(&metrics, trainer.progress());
        let now = Instant::now();
        if now >= next_report {
            refresh_report(path, true);
            // A long run's report is slow to draw, and must not take more than 1% of its time.
            next_report = now + LEAST_TIME_BETWEEN_REPORTS.max(100 * now.elapsed());
        }
    }
    Ok(())
}

/// The report is only a view, so training goes on without it.
fn refresh_report(run: &Path, is_live: bool) -> Option<PathBuf> {
    let warn = |cause: anyhow::Error| note!("warning: the report was not written: {cause:#}");
    report::refresh(run, is_live).map_err(warn).ok()
}

impl Args {
    fn setup(&self) -> Result<Setup> {
        let mut setup = Setup::default();
        (setup.device, setup.workers_only) = (self.device.open()?, self.workers_only);
        if let Ok(progress) = Run::open(&self.run).and_then(|run| run.progress()) {
            return self.check_same_sources(&progress.sources).map(|()| setup);
        }
        setup.games_from = self.games_from.as_deref().map(Run::open).transpose()?;
        if let Some(name) = &self.init {
            let checkpoint = Contender::load(name)?.checkpoint().cloned();
            setup.init = Some((name.clone(), checkpoint.context("--init must be a network")?));
        }
        Ok(setup)
    }

    /// The command that started a run resumes it, even if what it was started on has gone.
    fn check_same_sources(&self, stored: &Sources) -> Result<()> {
        let games_from = self.games_from.as_deref().map(std::path::absolute).transpose()?;
        let started_on = stored.games_from.as_deref().map(Path::new);
        for (flag, is_same) in [
            ("--init", self.init.is_none() || self.init == stored.init),
            ("--games-from", games_from.is_none() || games_from.as_deref() == started_on),
        ] {
            ensure!(
                is_same,
                "{flag} starts a new run, and this one was started otherwise; choose another folder with --run"
            );
        }
        Ok(())
    }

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
}
