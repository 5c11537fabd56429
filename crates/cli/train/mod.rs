//! `lasca train`.

mod display;
mod goal;
mod idle;

use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use lasca_net::Sources;
use lasca_report::{Axis, Report};
use lasca_rules::Variant;
use lasca_run::{Activity, Generation, Overrides, Run};
use lasca_search::Stop;
use lasca_train::{Error, Setup, Trainer};

use crate::options::{DeviceArgs, RulesArgs, ThreadArgs, duration, thread_pool};
use crate::output::{counted, note, printable, say, shell_word};
use crate::{config, report, signals};
use display::Display;
use goal::{Goal, Spent};
use idle::IdleWatch;

const DEFAULT_TIME: Duration = Duration::from_secs(600);
const LEAST_TIME_BETWEEN_REPORTS: Duration = Duration::from_secs(15);

/// Train a player by self-play, starting a run or resuming it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasca train
  lasca train --run runs/long --config long --for 1h
  lasca train --run runs/wide --set network.width=512 --games-from runs/default
  lasca train --run runs/student --teacher runs/tower
  lasca train --run runs/check --config smoke --generations 5")]
pub(crate) struct Args {
    /// The run directory
    #[arg(long, value_name = "DIR", default_value = "runs/default")]
    run: PathBuf,
    /// A preset (default, long, many-cores, puct, gpu, smoke) or a TOML file of settings
    #[arg(long, value_name = "NAME|FILE")]
    config: Option<String>,
    /// Change one setting, such as learner.batch=512
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Train for this much further time [default: 10m, unless another budget is given]
    #[arg(long = "for", value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,
    /// Train for this much further core time, summed over the threads
    #[arg(long, value_name = "TIME", value_parser = duration)]
    cpu: Option<Duration>,
    /// Stop with the generation that brings the run to this many self-play games in all
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Stop when the run has this many generations in all
    #[arg(long, value_name = "N")]
    generations: Option<u32>,
    /// The seed of a new run [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Start a new run on the weights of builtin, a run, DIR@N, a checkpoint or a .safetensors file
    #[arg(long, value_name = "PLAYER")]
    init: Option<OsString>,
    /// Start a new run, of any network shape, on the newest games of an earlier one
    #[arg(long, value_name = "DIR")]
    games_from: Option<PathBuf>,
    /// Start a new run that learns the values of this network, such as a tower, in place of its own games'
    #[arg(long, value_name = "PLAYER")]
    teacher: Option<OsString>,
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

pub(crate) fn run(args: &Args) -> Result<()> {
    // Signals are caught only once the settings are read, so that one still ends a long wait for them.
    let (started, overrides, stop) = (Instant::now(), args.overrides()?, signals::catch()?);
    let (pool, mut setup) = (thread_pool(args.threads.count())?, args.setup()?);
    setup.stop = stop.clone();
    let mut trainer = match pool.install(|| Trainer::open(&args.run, &overrides, setup)) {
        Err(Error::Run(lasca_run::Error::Stopped)) => {
            return Ok(say!("Stopped while reading games. The same command goes on.")?);
        }
        opened => opened?,
    };
    announce(&trainer);

    let has_budget = args.generations.is_some() || args.cpu.is_some() || args.games.is_some();
    let time = args.time.or((!has_budget).then_some(DEFAULT_TIME));
    let goal = Goal {
        started,
        time,
        cpu: args.cpu,
        games: args.games,
        generation: args.generations.map(Generation),
    };
    let first = trainer.progress().generation;
    let trained = pool.install(|| pursue(args, goal, &mut trainer, &stop));
    let report = refresh_report(&trainer, &args.run, false);
    trained?;

    let (progress, run) = (trainer.progress(), shell_word(&args.run));
    say!(
        "Saved at generation {}, after {}. The best is generation {}.",
        progress.generation,
        counted(progress.games, "game"),
        progress.best()
    )?;
    let wanted_more = goal.allows_another(progress, Spent::default()) && !stop.is_requested();
    if progress.generation == first && wanted_more {
        let other_remedy = if args.workers_only {
            "start more workers"
        } else {
            "lower selfplay.min_games and selfplay.max_games"
        };
        note!(
            "warning: no generation fitted in the time, so nothing was learnt; give it longer, or {other_remedy}"
        );
        return Ok(());
    }
    if let Some(report) = report {
        say!("Its report:    {}", printable(&report.to_string_lossy()))?;
    }
    say!("Play it:       lasca play --against {run}")?;
    Ok(say!("Benchmark it:  lasca bench {run}")?)
}

fn pursue(args: &Args, goal: Goal, trainer: &mut Trainer, signal: &Stop) -> Result<()> {
    let display = Display::new(goal, trainer.progress());
    let stop = goal.training_stop(signal, args.workers_only);
    // Waiting for workers or for a GPU is no fault.
    let is_on_cores = !args.workers_only && trainer.is_on_cpu();
    let mut idle = is_on_cores.then(|| IdleWatch::new(rayon::current_num_threads()));
    let (mut last_took, mut next_report) = (Spent::default(), Instant::now());
    note_activity(trainer, Activity::Running(goal.time));
    while goal.allows_another(trainer.progress(), last_took) {
        let before = goal.spent();
        let Some(metrics) = trainer.advance(&stop, |notice| display.tell(&notice))? else { break };
        last_took = goal.spent().since(before);
        display.show(&metrics, trainer.progress());
        if let Some(advice) = idle.as_mut().and_then(|idle| idle.advice(&metrics.stage_seconds)) {
            display.say(&advice);
        }
        let now = Instant::now();
        if now >= next_report {
            note_activity(trainer, Activity::Running(display.time_left()));
            refresh_report(trainer, &args.run, true);
            // A long run's report is slow to draw, and must not take more than 1% of its time.
            next_report = now + LEAST_TIME_BETWEEN_REPORTS.max(100 * now.elapsed());
        }
    }
    trainer.save()?;
    if let Some(closing) =
        trainer.close(goal.closing_deadline(rayon::current_num_threads()), signal)?
    {
        display.close(&closing);
    }
    note_activity(
        trainer,
        if signal.is_requested() { Activity::Stopped } else { Activity::Finished },
    );
    Ok(())
}

/// Only the browser app reads this, so training goes on without it.
fn note_activity(trainer: &Trainer, activity: Activity) {
    let _ = trainer.write_file(Activity::FILE_NAME, activity.to_json().as_bytes());
}

/// The report is only a view, so training goes on without it.
fn refresh_report(trainer: &Trainer, run: &Path, is_live: bool) -> Option<PathBuf> {
    let warn = |cause: anyhow::Error| note!("warning: the report was not written: {cause:#}");
    let written = Report::read(&[run], Axis::Time).and_then(|mut report| {
        report.is_live = is_live;
        Ok(trainer.write_file(report::FILE_NAME, report.to_string().as_bytes())?)
    });
    written.map_err(warn).ok().map(|()| run.join(report::FILE_NAME))
}

impl Args {
    fn setup(&self) -> Result<Setup> {
        let teacher =
            |rules: Option<Variant>| config::network("--teacher", self.teacher.as_deref(), rules);
        let stored = Run::open(&self.run).and_then(|run| Ok((run.progress()?, run)));
        let mut setup = match stored {
            Ok((progress, run)) => {
                self.check_same_sources(&progress.sources)?;
                let has_lost_teacher = run.read_teacher(&progress).is_err();
                let teacher =
                    if has_lost_teacher { teacher(Some(run.config()?.rules))? } else { None };
                Setup { teacher, ..config::setup(None)? }
            }
            Err(_) => Setup {
                games_from: self.games_from.as_deref().map(Run::open).transpose()?,
                teacher: teacher(self.rules.rules)?,
                cores: self.threads.cores(),
                ..config::setup(self.init.as_deref())?
            },
        };
        (setup.device, setup.workers_only) = (self.device.open()?, self.workers_only);
        Ok(setup)
    }

    /// The command that started a run resumes it, even if what it was started on has gone.
    fn check_same_sources(&self, stored: &Sources) -> Result<()> {
        let games_from = self.games_from.as_deref().map(Path::as_os_str);
        for (flag, given, stored) in [
            ("--init", self.init.as_deref(), &stored.init),
            ("--teacher", self.teacher.as_deref(), &stored.teacher),
            ("--games-from", games_from, &stored.games_from),
        ] {
            let Some(given) = given.map(|name| name.to_string_lossy()) else { continue };
            let stored_path = stored.as_deref().map(absolute).transpose()?;
            ensure!(
                stored_path == Some(absolute(&*given)?),
                "{flag} starts a new run, and this one was started {}; leave {flag} out to resume it, or choose another folder with --run",
                stored.as_ref().map_or("without it".to_owned(), |name| format!("on {name}"))
            );
        }
        Ok(())
    }

    fn overrides(&self) -> Result<Overrides> {
        let mut overrides = config::read_for_run(self.config.as_deref(), self.init.is_some())?;
        let flags = self
            .seed
            .map(|seed| format!("seed={seed}"))
            .into_iter()
            .chain(self.rules.assignments());
        self.set.iter().cloned().chain(flags).try_for_each(|it| overrides.add_assignment(&it))?;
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
    if trainer.lacks_a_gpu() {
        note!(
            "note: this network is made for a GPU, and learns slowly on a CPU; give --device, or start a run with the default config"
        );
    }
    for text in trainer.upgrade_notes() {
        note!("note: {text}");
    }
    for change in trainer.changes() {
        note!("{} changes from {} to {}", change.key, change.from, change.to);
    }
    for damage in trainer.warnings() {
        note!("warning: going on without {damage}");
    }
}
