//! `lasca bench`.

mod field;
mod openings;
mod results;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lasca_arena::{Arena, GameLog, Openings, Sprt, TimeControl, Tournament};
use lasca_players::ugi::ProtocolLog;
use lasca_rules::Rules;
use lasca_search::{Limits, Seed};
use lasca_train::RATED_NODES;

use crate::options::{RulesArgs, ThreadArgs, milliseconds, thread_pool};
use crate::output::{self, counted, note, say};
use crate::progress::play_with_progress;
use crate::signals;
use crate::user_files::{self, Output};
use field::Field;
use results::{Conditions, Results};

const MAX_PAIRS: i64 = 20_000;
const DEFAULT_PAIRS: usize = 100;
const DEFAULT_SPRT_PAIRS: usize = 5000;
const DEFAULT_MOVETIME: Duration = Duration::from_millis(10);

/// Play a match, a round robin or a gauntlet, or rate the checkpoints of one run
#[derive(Debug, clap::Args)]
#[command(after_help = format!("{}

Examples:
  lasca bench runs/default
  lasca bench runs/default alphabeta --movetime 20 --pairs 200
  lasca bench runs/new runs/old --nodes 2000 --sprt 0,10 --resume games.txt
  lasca bench runs/new builtin alphabeta --gauntlet --clock 1+0.01
  lasca bench runs/default,search=mcts 'ugi:./engine --flag' random --save games.txt", lasca_players::HELP))]
pub(crate) struct Args {
    /// Two or more players, or one run directory
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<OsString>,
    /// Pairs of games in each match [default: 100, or 5000 with --sprt, or all of --openings]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_PAIRS))]
    pairs: Option<u32>,
    /// Milliseconds a move [default: 10; for a run alone, the ladder's 256 nodes]
    #[arg(long, value_name = "MS", conflicts_with = "nodes", value_parser = milliseconds)]
    movetime: Option<Duration>,
    /// Nodes a move, which gives the same result on any machine
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Each side's seconds for a game and its gain with each move, such as 1+0.01
    #[arg(long, value_name = "TIME+GAIN", conflicts_with_all = ["nodes", "movetime"])]
    clock: Option<TimeControl>,
    /// Play only the first player against each other one
    #[arg(long)]
    gauntlet: bool,
    /// The seed of the openings and of the random player
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Your own openings: a position or some moves on each line, or game records
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Stop once it is 95% sure whether the first player leads by ELO1 or only by ELO0 [default: 0,20]
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, default_missing_value = "0,20", value_parser = read_sprt)]
    sprt: Option<Sprt>,
    /// Write the games to a new file, as records
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from the games that the same command saved in this file, and add to it
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Write all that is said to and by outside engines to a new file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

fn read_sprt(text: &str) -> Result<Sprt> {
    let bounds = text
        .split_once(',')
        .and_then(|(low, high)| Some((low.trim().parse().ok()?, high.trim().parse().ok()?)));
    let (elo0, elo1) = bounds.context(
        "give two Elo differences, such as --sprt=-5,10; a bare --sprt goes after the players",
    )?;
    ensure!(
        -1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0,
        "the first must be the lower, and both within ±1000"
    );
    Ok(Sprt { elo0, elo1, error: 0.05 })
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let mut field = Field::load(&args.players)?;
    ensure!(args.sprt.is_none() || field.specs.len() == 2, "--sprt needs exactly two players");
    let rules = args.rules.resolve(field.specs.iter().filter_map(|spec| spec.rules()))?;
    ensure!(
        !args.gauntlet || args.players.len() > 1,
        "--gauntlet needs a player and its opponents"
    );
    let (openings, pairs) = args.openings(rules)?;
    let mut limits = args.limits();
    let protocol = args
        .log
        .as_deref()
        .map(|path| ProtocolLog::create(path).with_context(|| path.display().to_string()))
        .transpose()?;
    field.specs.iter_mut().for_each(|spec| spec.log = protocol.clone());
    limits.stop = signals::catch()?;
    let arena =
        Arena::new(rules, &openings, Seed(args.seed)).until(&limits.stop).on_clock(args.clock);
    let participants = field
        .specs
        .iter()
        .zip(&field.anchors)
        .map(|(spec, &anchor)| spec.participant(rules, &limits, anchor));
    let (conditions, usual) = (
        Conditions::new(rules, &limits, args.clock),
        Tournament::new(arena, participants.collect(), pairs),
    );
    let log = args.game_log(format!("{conditions}, seed {}", args.seed), rules)?;
    let tournament = Tournament { is_gauntlet: args.gauntlet, sprt: args.sprt, log, ..usual };
    if tournament.has_unchecked_games() {
        note!(
            "warning: some of them do not record their networks, so a change of one would go unnoticed"
        );
    }
    // A player with several threads gets that many cores.
    let widest = field.specs.iter().filter_map(|spec| spec.options.threads).max();
    let pool = thread_pool((args.threads.count() / widest.unwrap_or(1)).max(1))?;
    let mut standings = pool.install(|| play_with_progress(tournament))?;
    let failure = standings.failure.take();
    if let Some(cause) = protocol.and_then(|log| log.failure()) {
        note!("warning: the log is not whole: {cause}");
    }
    if limits.stop.is_requested() || failure.is_some() {
        note!("stopped early: these are the pairs that were finished");
    }
    let results = Results::new(&field, conditions, standings);
    let shown = if args.json { output::json(&results) } else { say!("{results}") };
    failure.map_or_else(|| Ok(shown?), Err)
}

impl Args {
    /// The openings, and how many there are.
    fn openings(&self, rules: Rules) -> Result<(Openings, usize)> {
        let pairs = self.pairs.map(|pairs| pairs as usize);
        let Some(path) = &self.openings else {
            let pairs = pairs.unwrap_or(self.sprt.map_or(DEFAULT_PAIRS, |_| DEFAULT_SPRT_PAIRS));
            return Ok((Openings::balanced(rules, Seed(self.seed), pairs), pairs));
        };
        let listed = openings::read(path, rules, pairs)?;
        let pairs = listed.len();
        Ok((listed.into(), pairs))
    }

    fn limits(&self) -> Limits {
        match (self.nodes, self.movetime) {
            (Some(nodes), _) => Limits::nodes(nodes),
            (_, Some(time)) => Limits::time(time),
            _ if self.clock.is_some() => Limits::default(),
            _ if self.players.len() == 1 => Limits::nodes(RATED_NODES),
            _ => Limits::time(DEFAULT_MOVETIME),
        }
    }

    /// The file to add games to, with any pairs that it has already.
    fn game_log(&self, conditions: String, rules: Rules) -> Result<Option<GameLog>> {
        let Some(path) = self.resume.as_ref().or(self.save.as_ref()) else { return Ok(None) };
        ensure!(
            self.save.as_ref().is_none_or(|it| it == path),
            "--resume adds to its own file, so leave --save out"
        );
        user_files::check_not_stream("--save or --resume", path)?;
        let log = GameLog::new(path, conditions);
        if self.resume.is_some() && path.exists() {
            let log = log.resume(rules)?;
            note!(
                "{}: going on from {}",
                path.display(),
                counted(log.resumed_games().count() / 2, "pair")
            );
            return Ok(Some(log));
        }
        Output::begin(path)?;
        if self.resume.is_some() {
            note!("{}: no games yet, so this is the start", path.display());
        }
        Ok(Some(log))
    }
}
