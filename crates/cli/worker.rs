//! `lasca worker`.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use lasca_run::Run;
use lasca_search::Stop;
use lasca_train::Worker;

use crate::options::{DeviceArgs, ThreadArgs, duration, thread_pool};
use crate::output::{counted, note, printable, say};
use crate::signals;

const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

/// Play self-play games for a run that `lasca train` is training, here or on another machine
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasca worker --run runs/default
  lasca worker --run /shared/runs/big --threads 16 --quiet-after 30m")]
pub(crate) struct Args {
    /// The run directory
    #[arg(long, value_name = "DIR", default_value = "runs/default")]
    run: PathBuf,
    /// Exit when the run has not begun, or has left a full inbox untouched, for this long
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "10m")]
    quiet_after: Duration,
    #[command(flatten)]
    device: DeviceArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (stop, pool) = (signals::catch()?, thread_pool(args.threads.count())?);
    let device = args.device.open()?;
    await_run(args, &stop);
    if stop.is_requested() {
        return Ok(());
    }
    let mut worker = Worker::join(&args.run, device)?;
    note!(
        "{}: joined as worker {}",
        printable(&worker.run().path().to_string_lossy()),
        worker.id()
    );

    let (mut playing, mut last_played) = (worker.generation(), Instant::now());
    while !stop.is_requested() {
        if pool.install(|| worker.work(&stop))? {
            last_played = Instant::now();
        } else if last_played.elapsed() < args.quiet_after {
            thread::sleep(BETWEEN_LOOKS);
        } else {
            break;
        }
        if worker.generation() != playing {
            playing = worker.generation();
            note!(
                "playing with generation {playing}; {} handed in",
                counted(worker.games(), "game")
            );
        }
    }
    let cause = if stop.is_requested() { "was stopped" } else { "found the run quiet" };
    Ok(say!("Worker {} {cause}, after {}.", worker.id(), counted(worker.games(), "game"))?)
}

/// A scheduler may start the workers before the trainer.
fn await_run(args: &Args, stop: &Stop) {
    let has_begun = || Run::open(&args.run).and_then(|run| run.progress()).is_ok();
    if !has_begun() {
        note!(
            "{}: waiting for `lasca train` to start the run",
            printable(&args.run.to_string_lossy())
        );
    }
    let started = Instant::now();
    while !has_begun() && !stop.is_requested() && started.elapsed() < args.quiet_after {
        thread::sleep(BETWEEN_LOOKS);
    }
}
