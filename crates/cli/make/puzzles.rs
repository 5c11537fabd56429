use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use lasca_players::PlayerSpec;
use lasca_search::Seed;
use lasca_study::Puzzle;
use rayon::prelude::*;

use crate::options::{ThreadArgs, thread_pool};
use crate::output::counted;
use crate::signals;
use crate::user_files::Output;

/// Games that each thread plays between looks at the count.
const ROUND: usize = 16;

/// Mine puzzles from games, and write them as game records, easiest first
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  lasca make puzzles --output puzzles.txt --count 20")]
pub(crate) struct Args {
    /// A new file, or - for standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// How many to find; Ctrl-C writes those found so far
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = clap::value_parser!(u16).range(1..=20_000))]
    count: u16,
    /// Where the games' randomness comes from
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The network that plays the games, or alphabeta
    #[arg(long, value_name = "PLAYER", default_value = "builtin")]
    player: OsString,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let engine_spec = PlayerSpec::load(&args.player)?.engine_spec();
    let engine_spec = engine_spec.context("--player must be a network or alphabeta")?;
    let output = Output::begin(&args.output)?;
    let (stop, threads, count) = (signals::catch()?, args.threads.count(), usize::from(args.count));
    let (pool, bar) = (thread_pool(threads)?, ProgressBar::new(args.count.into()));

    // Games are taken in order, so the number of threads changes nothing.
    let (mut puzzles, mut endings, mut games) = (Vec::new(), HashSet::new(), 0);
    let mine = |game: usize| Puzzle::mine(&engine_spec, Seed(args.seed).nth(game as u64));
    while puzzles.len() < count && !stop.is_requested() {
        let round = (games..games + ROUND * threads).into_par_iter().with_max_len(1);
        let found: Vec<Puzzle> = pool.install(|| round.filter_map(mine).collect());
        // Two puzzles with one ending are the same idea.
        puzzles.extend(found.into_iter().filter(|puzzle| {
            let end = puzzle.solution().iter().fold(*puzzle.position(), |at, &it| at.after(it));
            endings.insert(end.key().min(end.mirrored().key()))
        }));
        games += ROUND * threads;
        bar.set_position(puzzles.len() as u64);
    }
    bar.finish_and_clear();
    ensure!(!puzzles.is_empty(), "stopped before any puzzle was found");
    puzzles.truncate(count);
    puzzles.sort_by(|a, b| a.size().total_cmp(&b.size()));
    let records = Vec::from_iter(puzzles.iter().map(|puzzle| puzzle.record().to_string()));
    output.fill(|file| {
        file.write_all(records.join("\n").as_bytes())?;
        Ok(format!("{} from {}", counted(puzzles.len(), "puzzle"), counted(games, "game")))
    })
}
