//! `lasca sweep`.

mod matches;
mod plan;
mod results;
mod statistics;
mod training;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use lasca_search::{Limits, Stop};
use lasca_train::{Overrides, write_atomically};
use serde_json::json;

use crate::options::{
    DeviceArgs, RulesArgs, ThreadArgs, milliseconds, positive_duration, thread_pool,
};
use crate::output::{self, note, printable, say};
use crate::presets::{self, Start};
use crate::report::{self, Axis, Comparison};
use crate::signals;
use plan::{PlannedRun, Setting};
use results::{Failure, Results};
use training::Budget;

/// Train several settings on several seeds at an equal budget, and say whether they differ
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("budget").required(true), after_help = "The same command resumes a sweep.

Examples:
  lasca sweep --output reuse --vary learner.reuse=2,1,4 --cpu 5m
  lasca sweep --output grid --config smoke --vary network.width=128,256 --vary learner.batch=256,512 --games 5000")]
pub(crate) struct Args {
    /// The folder for the runs, the results and the report
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// The preset or TOML file that every run starts from
    #[arg(long, value_name = "NAME|FILE")]
    config: Option<String>,
    /// Change one setting in every run
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The values of a setting to compare, the first of which is the baseline; several give a grid
    #[arg(long, value_name = "KEY=A,B...", required = true, num_args = 1..)]
    vary: Vec<String>,
    /// The runs of each config
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=32))]
    seeds: u8,
    /// The first of their seeds
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// Core time for each run
    #[arg(long, value_name = "TIME", group = "budget", value_parser = positive_duration)]
    cpu: Option<Duration>,
    /// Self-play games for each run, which gives the same result every time
    #[arg(long, value_name = "N", group = "budget", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Pairs of games that each run plays, shared among the others
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    pairs: u16,
    /// Nodes a move in those games
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Milliseconds a move instead, which also counts a network's speed
    #[arg(long, value_name = "MS", conflicts_with = "nodes", value_parser = milliseconds)]
    movetime: Option<Duration>,
    /// Only check the configs and list the runs, one on each line
    #[arg(long)]
    list: bool,
    /// Only train the run with this number in that list, as one job of an array
    #[arg(long, value_name = "N", conflicts_with = "list", value_parser = clap::value_parser!(u8).range(1..))]
    only: Option<u8>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: DeviceArgs,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let seeds = Vec::from_iter((u64::from(args.seed)..).take(args.seeds.into()));
    let settings = plan::settings(&args.output, &args.overrides()?, &args.vary, &seeds)?;
    // Seed by seed, so that a machine that slows down as it goes does so for every config alike.
    let of_seed = |index: usize| settings.iter().map(move |it| (it.name.as_str(), &it.runs[index]));
    let mut runs: Vec<(&str, &PlannedRun)> = (0..seeds.len()).flat_map(of_seed).collect();
    if args.list {
        let line = |(number, (name, run)): (u32, &(&str, &PlannedRun))| {
            say!("{number}\t{}\t{name}\tseed {}", printable(&run.path.to_string_lossy()), run.seed)
        };
        return Ok((1..).zip(&runs).try_for_each(line)?);
    }
    if let Some(number) = args.only.map(usize::from) {
        ensure!(number <= runs.len(), "--only {number}: this sweep has {} runs", runs.len());
        runs = vec![runs[number - 1]];
    }
    let (budget, stored) = match (args.cpu, args.games.unwrap_or_default()) {
        (Some(time), _) => (Budget::Cpu(time), json!({ "cpu_seconds": time.as_secs_f64() })),
        (None, games) => (Budget::Games(games), json!({ "games": games })),
    };
    let (device, stop, pool) =
        (args.device.open()?, signals::catch()?, thread_pool(args.threads.count())?);
    plan::claim(&args.output, &settings, &stored)?;
    let check_all = || runs.iter().try_for_each(|(_, run)| budget.check_fair(&run.path));
    check_all()?;
    let mut outcomes = pool.install(|| training::train_all(&runs, budget, &device, &stop))?;
    check_not_stopped(&stop)?;
    check_all()?;
    match args.only {
        Some(_) => outcomes.remove(0),
        None => pool.install(|| {
            conclude(args, &settings, runs.into_iter().map(|(_, run)| run).zip(outcomes), stop)
        }),
    }
}

fn check_not_stopped(stop: &Stop) -> Result<()> {
    ensure!(!stop.is_requested(), "stopped before the end; the same command goes on from here");
    Ok(())
}

/// Plays the runs that were finished, and writes the results and the report.
fn conclude<'a>(
    args: &Args,
    settings: &[Setting],
    trained: impl Iterator<Item = (&'a PlannedRun, Result<()>)>,
    stop: Stop,
) -> Result<()> {
    let mut limits = args.movetime.map_or(Limits::nodes(args.nodes), Limits::time);
    limits.stop = stop;
    let (mut paths, mut entrants, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for (run, outcome) in trained {
        match outcome.and_then(|()| matches::entrant(&run.path, &limits)) {
            Ok(entrant) => {
                paths.push(run.path.clone());
                entrants.push(entrant);
            }
            Err(cause) => failures
                .push(Failure { run: run.path.display().to_string(), error: format!("{cause:#}") }),
        }
    }
    ensure!(!paths.is_empty(), "every run failed");
    note!("playing {} runs against each other", paths.len());
    let (bar, rules) = (indicatif::ProgressBar::new(1), settings[0].runs[0].config.rules());
    let show = |done: usize, all: usize| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    };
    let (elos, noise) =
        matches::rate(&Vec::from_iter(&entrants), rules, args.pairs.into(), &limits, show)?;
    bar.finish_and_clear();
    check_not_stopped(&limits.stop)?;

    let elo_of =
        |run: &PlannedRun| paths.iter().position(|path| *path == run.path).map(|index| elos[index]);
    let rated = Vec::from_iter(
        settings.iter().map(|it| (it.name.as_str(), it.runs.iter().filter_map(elo_of).collect())),
    );
    let results = Results::new(&rated, noise, failures);
    write_atomically(&args.output.join("results.json"), &serde_json::to_vec_pretty(&results)?)?;
    let (page, axis) =
        (args.output.join("report.html"), if args.cpu.is_some() { Axis::Cpu } else { Axis::Games });
    report::compare(
        &paths,
        axis,
        Comparison { rows: results.rows(), verdict: results.verdict.clone() },
        &page,
    )?;
    Ok(if args.json {
        output::json(&results)
    } else {
        say!("{results}\nIts report: {}", printable(&page.to_string_lossy()))
    }?)
}

impl Args {
    fn overrides(&self) -> Result<Overrides> {
        presets::overrides(
            self.config.as_deref(),
            Start::Random,
            self.set.iter().cloned().chain(self.rules.assignments()),
        )
    }
}
