//! `lasca bench`.

mod field;
mod openings;
mod results;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use lasca_arena::{Arena, Entrant, MAX_PLIES, PlayedGame, Sprt};
use lasca_rules::{Position, Record, Rules};
use lasca_search::{Limits, Seed, Stop};
use lasca_train::{RATED_NODES, write_atomically};

use crate::options::{RulesArgs, ThreadArgs, milliseconds, thread_pool};
use crate::output::{self, note, say};
use crate::{player, signals, text_file};
use field::Field;
use results::{MatchResult, Results};

const MAX_PAIRS: i64 = 20_000;
const DEFAULT_PAIRS: usize = 100;
const DEFAULT_SPRT_PAIRS: usize = 5000;
const DEFAULT_MOVETIME: Duration = Duration::from_millis(10);

/// Play a match or a round robin, or rate the checkpoints of one run
#[derive(Debug, clap::Args)]
#[command(after_help = format!("{}

Examples:
  lasca bench runs/default
  lasca bench runs/default alphabeta --movetime 20 --pairs 200
  lasca bench runs/new runs/old --nodes 2000 --sprt
  lasca bench runs/default,search=mcts 'ugi:./engine --flag' random --save games.txt", player::HELP))]
pub(crate) struct Args {
    /// Two or more players, or one run directory
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<String>,
    /// Pairs of games in each match [default: 100, or 5000 with --sprt, or all of --openings]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_PAIRS))]
    pairs: Option<u32>,
    /// Milliseconds a move [default: 10; for a run alone, the ladder's 256 nodes]
    #[arg(long, value_name = "MS", conflicts_with = "nodes", value_parser = milliseconds)]
    movetime: Option<Duration>,
    /// Nodes a move, which gives the same result on any machine
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The seed of the openings and of the random player
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Your own openings: a position or some moves on each line, or game records
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Stop once it is 95% sure whether the first player leads by ELO1 or only by ELO0 [default: 0,20]
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, require_equals = true, default_missing_value = "0,20", value_parser = read_sprt)]
    sprt: Option<Sprt>,
    /// Write the games to a new file, as records
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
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
    let (elo0, elo1) = bounds.context("give two Elo differences, such as --sprt=0,20")?;
    ensure!(
        -1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0,
        "the first must be the lower, and both within ±1000"
    );
    Ok(Sprt { elo0, elo1, error: 0.05 })
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let field = Field::load(&args.players)?;
    ensure!(args.sprt.is_none() || field.contenders.len() == 2, "--sprt needs exactly two players");
    let rules =
        args.rules.resolve(field.contenders.iter().filter_map(|contender| contender.rules()))?;
    let pairs = args.pairs.map(|pairs| pairs as usize);
    let openings = match &args.openings {
        Some(path) => openings::read(path, rules, pairs)?,
        None => openings::generate(
            rules,
            Seed(args.seed),
            pairs.unwrap_or(args.sprt.map_or(DEFAULT_PAIRS, |_| DEFAULT_SPRT_PAIRS)),
        )?,
    };
    if let Some(path) = &args.save {
        // Made now, so that a wrong path is found before the games are played.
        text_file::begin(path)?;
    }
    let mut limits = match (args.nodes, args.movetime) {
        (Some(nodes), _) => Limits::nodes(nodes),
        (_, Some(time)) => Limits::time(time),
        _ if args.players.len() == 1 => Limits::nodes(RATED_NODES),
        _ => Limits::time(DEFAULT_MOVETIME),
    };
    limits.stop = signals::catch()?;

    // A player with several threads gets that many cores.
    let widest = field
        .contenders
        .iter()
        .filter_map(|contender| contender.options.threads)
        .max()
        .unwrap_or(1);
    let pool = thread_pool((args.threads.count() / widest).max(1))?;
    let mut tournament =
        Tournament { args, field: &field, rules, openings: &openings, records: Vec::new() };
    let matches = pool.install(|| tournament.play(&limits));
    if limits.stop.is_requested() {
        note!("stopped early: these are the pairs that were finished");
    }
    let saved = args
        .save
        .as_ref()
        .map(|path| write_atomically(path, tournament.records.join("\n").as_bytes()));
    let results = Results::new(&field, rules, &limits, matches);
    if args.json {
        output::json(&results)?
    } else {
        say!("{results}")?
    }
    Ok(saved.unwrap_or(Ok(()))?)
}

struct Tournament<'a> {
    args: &'a Args,
    field: &'a Field,
    rules: Rules,
    openings: &'a [Position],
    records: Vec<String>,
}

impl Tournament<'_> {
    fn play(&mut self, limits: &Limits) -> Vec<MatchResult> {
        let pairings = self.field.pairings();
        let style =
            ProgressStyle::with_template("{bar:24} {pos}/{len} pairs, {eta} left  {wide_msg}")
                .expect("the template is valid");
        let bar = ProgressBar::new((pairings.len() * self.openings.len()) as u64).with_style(style);
        let mut results = Vec::new();
        for (number, &players) in (1..).zip(&pairings).take_while(|_| !limits.stop.is_requested()) {
            let [first, second] = players.map(|player| &self.field.contenders[player]);
            if bar.is_hidden() {
                note!(
                    "match {number} of {}: {} against {}",
                    pairings.len(),
                    first.name,
                    second.name
                );
            }
            let entrants = [first, second].map(|contender| contender.entrant(self.rules, limits));
            results.push(self.play_match(players, entrants.each_ref(), &limits.stop, &bar));
        }
        bar.finish_and_clear();
        results
    }

    fn play_match(
        &mut self,
        players: [usize; 2],
        entrants: [&Entrant; 2],
        stop: &Stop,
        bar: &ProgressBar,
    ) -> MatchResult {
        let names = players.map(|player| self.field.contenders[player].name.as_str());
        let mut forfeits = Vec::new();
        let arena = Arena::new(self.rules, self.openings, Seed(self.args.seed)).until(stop);
        let tally = arena.play(entrants, |pair, tally| {
            for (played, sides) in pair.iter().zip([names, [names[1], names[0]]]) {
                forfeits.extend(results::forfeit(played, sides));
                self.records
                    .extend(self.args.save.is_some().then(|| record(played, sides).to_string()));
            }
            bar.inc(1);
            bar.set_message(format!(
                "{} {:.1}% against {}",
                names[0],
                100.0 * tally.score(),
                names[1]
            ));
            self.args
                .sprt
                .and_then(|sprt| sprt.decide(tally))
                .map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        });
        MatchResult::new(players, tally, forfeits, self.args.sprt)
    }
}

/// `sides` has White's name first.
fn record(played: &PlayedGame, sides: [&str; 2]) -> Record {
    let mut record =
        Record::new(played.game.clone()).with_tag("White", sides[0]).with_tag("Black", sides[1]);
    record.result = Some(played.outcome);
    match (&played.forfeit, played.game.outcome()) {
        (Some(forfeit), _) => record.with_tag("Termination", &format!("forfeit, {forfeit}")),
        (None, None) => record.with_tag("Termination", &format!("drawn at {MAX_PLIES} plies")),
        (None, Some(_)) => record,
    }
}
