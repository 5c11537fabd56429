use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use lasca_net::Stored;
use lasca_rules::{Position, Rules};
use lasca_search::Limits;
use lasca_study::{Atlas, SearchKind};
use lasca_train::read_stored;
use rayon::prelude::*;

use crate::options::{RulesArgs, ThreadArgs, thread_pool};
use crate::output::{counted, note, printable, say};
use crate::player::Contender;
use crate::{signals, user_files};

const BETWEEN_SAVES: Duration = Duration::from_secs(10);

/// Grow an opening atlas from the start, or go on growing one
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  lasca make atlas --output my.atlas --positions 2000")]
pub(crate) struct Args {
    /// The atlas, which is saved as it grows
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The total of searched positions to reach; the last round is searched whole
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(1..=2_000_000))]
    positions: u32,
    /// Nodes for each position
    #[arg(long, value_name = "N", default_value_t = 150_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The network that searches, or alphabeta
    #[arg(long, value_name = "PLAYER", default_value = "builtin")]
    player: OsString,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let contender = Contender::load(&args.player)?;
    // Only alpha-beta gives every move a score.
    let searcher = contender.searcher().filter(|it| it.kind == SearchKind::AlphaBeta);
    let searcher =
        searcher.context("--player must be a network or alphabeta, searching by alpha-beta")?;
    let rules = args.rules.resolve(contender.rules())?;
    user_files::check_not_stream("--output", &args.output)?;
    let searched_by = format!("{} at {} nodes a position", contender.name, args.nodes);
    let mut atlas = open(&args.output, rules, &searched_by, &contender.identity(rules.variant))?;
    let (mut limits, pool) = (Limits::nodes(args.nodes), thread_pool(args.threads.count())?);
    (limits.lines, limits.stop) = (usize::MAX, signals::catch()?);

    let is_stopped = || limits.stop.is_requested();
    let search = |position: &Position| {
        let analysis = searcher.engine(rules, &limits).think(position, &limits, &mut |_| {});
        (!is_stopped()).then_some(analysis)
    };
    let (bar, mut saved) = (ProgressBar::new(args.positions.into()), Instant::now());
    while atlas.positions() < args.positions as usize
        && atlas
            .grow(|round| pool.install(|| round.par_iter().with_max_len(1).map(search).collect()))
            > 0
    {
        bar.set_position(atlas.positions() as u64);
        if saved.elapsed() > BETWEEN_SAVES {
            save(&args.output, &atlas)?;
            saved = Instant::now();
        }
    }
    bar.finish_and_clear();
    save(&args.output, &atlas)?;
    say!(
        "{}: {}",
        printable(&args.output.to_string_lossy()),
        counted(atlas.positions(), "position")
    )?;
    ensure!(!is_stopped(), "stopped before the end; the same command goes on from here");
    Ok(())
}

/// The atlas in a file, which must have been begun in the same way. A missing file is made at once,
/// so that a bad path shows before any work is done.
fn open(path: &Path, rules: Rules, searched_by: &str, identity: &str) -> Result<Atlas> {
    let new = Atlas::new(rules, format!("{searched_by}; {identity}"));
    path.parent().into_iter().for_each(lasca_files::clear_abandoned);
    if !path.exists() {
        return save(path, &new).map(|()| new);
    }
    let old: Atlas = read_stored(path)?;
    match old.origin().strip_prefix(searched_by).filter(|_| old.rules() == rules) {
        Some("") => {
            note!(
                "warning: {} does not record its network, so a change of it would go unnoticed",
                path.display()
            );
            return Ok(old);
        }
        Some(rest) => ensure!(
            old.origin() == new.origin(),
            "{}: its player has changed since it was begun: it was {}, and is {identity}; choose another --output",
            path.display(),
            rest.trim_start_matches("; ")
        ),
        None => {}
    }
    ensure!(
        (old.rules(), old.origin()) == (new.rules(), new.origin()),
        "{} was begun under {} rules with --draw-plies {}, by {}; give the flags that began it, or another --output",
        path.display(),
        old.rules().variant,
        old.rules().draw_plies,
        old.origin()
    );
    Ok(old)
}

fn save(path: &Path, atlas: &Atlas) -> Result<()> {
    lasca_files::replace(path, &atlas.to_bytes()).with_context(|| path.display().to_string())
}
