use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use lasca_players::{Atlas, PlayerSpec, SearchKind};
use lasca_rules::{Position, Rules};
use lasca_run::read_stored;
use lasca_search::Limits;
use lasca_store::Stored;
use rayon::prelude::*;

use crate::options::{RulesArgs, ThreadArgs, thread_pool};
use crate::output::{counted, note, printable, say};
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
    let spec = PlayerSpec::load(&args.player)?;
    // Only alpha-beta gives every move a score.
    let engine_spec = spec.engine_spec().filter(|it| it.kind == SearchKind::AlphaBeta);
    let engine_spec =
        engine_spec.context("--player must be a network or alphabeta, searching by alpha-beta")?;
    let rules = args.rules.resolve(spec.rules())?;
    user_files::check_not_stream("--output", &args.output)?;
    let searched_by = format!("{} at {} nodes a position", spec.name, args.nodes);
    let mut atlas = open(&args.output, rules, &searched_by, &spec.identity(rules.variant))?;
    let (mut limits, pool) = (Limits::nodes(args.nodes), thread_pool(args.threads.count())?);
    (limits.lines, limits.stop) = (usize::MAX, signals::catch()?);

    let is_stopped = || limits.stop.is_requested();
    let search = |position: &Position| {
        let analysis = engine_spec.engine(rules, &limits).think(position, &limits, &mut |_| {});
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
            user_files::replace(&args.output, &atlas.to_bytes())?;
            saved = Instant::now();
        }
    }
    bar.finish_and_clear();
    user_files::replace(&args.output, &atlas.to_bytes())?;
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
    path.parent().into_iter().for_each(lasca_store::clear_abandoned);
    if !path.exists() {
        return user_files::replace(path, &new.to_bytes()).map(|()| new);
    }
    let old: Atlas = read_stored(path)?;
    let (name, begun) = (path.display(), old.origin());
    let Some(then) = begun.strip_prefix(searched_by).filter(|_| old.rules() == rules) else {
        let Rules { variant, draw_plies } = old.rules();
        bail!(
            "{name} was begun under {variant} rules with --draw-plies {draw_plies}, by {begun}; give the flags that began it, or another --output"
        );
    };
    match then.strip_prefix("; ") {
        None => {
            note!("warning: {name} does not record its network, so a change would go unnoticed")
        }
        Some(then) => ensure!(
            then == identity,
            "{name}: its player has changed since it was begun: it was {then}, and is {identity}; choose another --output"
        ),
    }
    Ok(old)
}
