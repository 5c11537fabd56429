//! `lasca export`.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use lasca_players::{PlayerSpec, tensors};
use lasca_run::Run;
use lasca_search::Stop;
use lasca_store::SizeLimit;

use crate::output::{counted, note};
use crate::user_files::Output;
use crate::{signals, status};

/// Write a network or its training samples as safetensors, or a run's self-play games as records
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasca export weights runs/default --output best.safetensors
  lasca export games runs/default --output games.txt --last 100
  lasca export samples runs/default --output samples.safetensors")]
pub(crate) struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(Debug, clap::Subcommand)]
enum What {
    /// Write a network's weights as safetensors
    #[command(
        after_help = "Example:\n  lasca export weights runs/default --output best.safetensors"
    )]
    Weights {
        /// builtin, a run, DIR@N or a checkpoint
        player: OsString,
        /// A new file, or - for standard output
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
    },
    /// Write a run's self-play games as records, newest first
    #[command(
        after_help = "Example:\n  lasca export games runs/default --output games.txt --last 100"
    )]
    Games {
        /// A run directory
        #[arg(value_name = "DIR")]
        run: PathBuf,
        /// A new file, or - for standard output
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
        /// How many of the newest games to write
        #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
        last: u32,
        /// Write every game that the run still keeps
        #[arg(long, conflicts_with = "last")]
        all: bool,
    },
    /// Write the learner's inputs and targets as safetensors, newest game first
    #[command(
        after_help = "Example:\n  lasca export samples runs/default --output samples.safetensors"
    )]
    Samples {
        /// A run directory
        #[arg(value_name = "DIR")]
        run: PathBuf,
        /// A new file, or - for standard output
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
        /// How many of the newest games to take them from
        #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u16).range(1..=20_000))]
        last: u16,
    },
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let stop = signals::catch()?;
    match &args.what {
        What::Weights { player, output } => {
            let spec = PlayerSpec::load(player)?;
            let checkpoint = spec.checkpoint().context("only a network has weights")?;
            let facts = status::as_text(status::checkpoint_facts(checkpoint));
            let bytes = tensors::write(
                &checkpoint.weights,
                facts.map(|(key, text)| (key.to_owned(), text)).collect(),
            )?;
            Output::begin(output)?.fill(|file| {
                file.write_all(&bytes)?;
                Ok(counted(checkpoint.weights.shape().layers().count(), "tensor"))
            })
        }
        What::Games { run, output, last, all } => {
            let count = if *all { usize::MAX } else { *last as usize };
            let run = Run::open(run)?;
            Output::begin(output)?.fill(|file| write_games(&run, count, &stop, file))
        }
        What::Samples { run, output, last } => {
            let run = Run::open(run)?;
            let (config, labeller) = (run.config()?, run.labeller()?);
            Output::begin(output)?.fill(|file| {
                let games = Vec::from_iter(sound(run.games()?).take((*last).into()));
                Ok(counted(
                    lasca_run::write_samples(&games, &config, labeller, &stop, file)?,
                    "sample",
                ))
            })
        }
    }
}

fn write_games(run: &Run, most: usize, stop: &Stop, file: &mut dyn Write) -> Result<String> {
    let (mut count, mut bytes) = (0, 0);
    for game in sound(run.games()?).take(most) {
        ensure!(!stop.is_requested(), "stopped");
        let text = format!("{}\n", game.record());
        bytes += text.len() as u64;
        if SizeLimit::DATA.check(bytes).is_err() {
            note!(
                "warning: older games are left out, since a file over {} cannot be read",
                SizeLimit::DATA
            );
            break;
        }
        file.write_all(text.as_bytes())?;
        count += 1;
    }
    ensure!(count > 0, "the run has no games yet");
    Ok(counted(count, "game"))
}

/// Passes over damaged shards, with a warning.
fn sound<T>(games: impl Iterator<Item = Result<T, lasca_run::Error>>) -> impl Iterator<Item = T> {
    games.filter_map(|game| game.map_err(|damage| note!("warning: going on without {damage}")).ok())
}
