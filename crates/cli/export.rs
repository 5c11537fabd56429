//! `lasca export`.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lasca_net::{Checkpoint, Layer};
use lasca_search::Stop;
use lasca_train::Run;
use safetensors::tensor::{Dtype, TensorView};

use crate::output::{note, printable, say};
use crate::player::Contender;
use crate::{signals, status, text_file};

/// The version of the tensors' names and layout.
const FORMAT: u32 = 1;

/// Write a network as safetensors, or a run's self-play games as records
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasca export weights runs/default --output best.safetensors
  lasca export games runs/default --output games.txt --last 100")]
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
        /// A new file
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
        /// A new file
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
        /// How many of the newest games to write
        #[arg(long, value_name = "N", default_value_t = 1000)]
        last: usize,
        /// Write every game that the run still keeps
        #[arg(long, conflicts_with = "last")]
        all: bool,
    },
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let stop = signals::catch()?;
    match &args.what {
        What::Weights { player, output } => {
            let contender = Contender::load(player)?;
            let checkpoint = contender.checkpoint().context("only a network has weights")?;
            write_new(output, |file| write_weights(checkpoint, file))
        }
        What::Games { run, output, last, all } => {
            let count = if *all { usize::MAX } else { *last };
            let run = Run::open(run)?;
            write_new(output, |file| write_games(&run, count, &stop, file))
        }
    }
}

/// Makes a file and prints what `write` says it holds. If that fails, there is no file.
fn write_new(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<String>) -> Result<()> {
    let (mut file, name) = (text_file::begin(path)?, printable(&path.to_string_lossy()));
    let written = write(&mut file).and_then(|contents| Ok(file.finish().map(|_| contents)?));
    Ok(say!("{name}: {}", written.with_context(|| format!("{name} was not written"))?)?)
}

fn write_weights(checkpoint: &Checkpoint, file: &mut dyn Write) -> Result<String> {
    let (weights, shape) = (&checkpoint.weights, checkpoint.weights.shape());
    let bytes =
        |layer: Layer| weights[layer].iter().flat_map(|value| value.to_le_bytes()).collect();
    let tensors: Vec<(Layer, Vec<u8>)> =
        shape.layers().map(|layer| (layer, bytes(layer))).collect();
    let mut views = Vec::new();
    for (layer, bytes) in &tensors {
        views
            .push((layer.name(), TensorView::new(Dtype::F32, shape.dims(*layer).to_vec(), bytes)?));
    }
    // The key `format` is taken: some loaders expect it to name a framework.
    let mut metadata = HashMap::from([("lasca_format".to_owned(), FORMAT.to_string())]);
    metadata.extend(
        status::as_text(status::checkpoint_facts(checkpoint))
            .map(|(key, text)| (key.to_owned(), text)),
    );
    file.write_all(&safetensors::serialize(views, Some(metadata))?)?;
    Ok(format!("{} tensors", tensors.len()))
}

fn write_games(run: &Run, most: usize, stop: &Stop, file: &mut dyn Write) -> Result<String> {
    let warn = |damage: lasca_train::Error| note!("warning: going on without {damage}");
    let mut count = 0;
    for record in run.games()?.filter_map(|record| record.map_err(warn).ok()).take(most) {
        ensure!(!stop.is_requested(), "stopped");
        writeln!(file, "{record}")?;
        count += 1;
    }
    Ok(format!("{count} games"))
}
