//! `lasca sweep`.

mod training;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use lasca_arena::{Arena, Comparison, Openings, Tournament};
use lasca_players::PlayerSpec;
use lasca_report::{Axis, Report};
use lasca_run::Run;
use lasca_search::{Limits, Seed, Stop};
use lasca_train::sweep::{self, Budget, PlannedRun, Setting};
use serde_json::json;

use crate::options::{
    DeviceArgs, RulesArgs, ThreadArgs, milliseconds, positive_duration, thread_pool,
};
use crate::output::{self, note, printable, say, table};
use crate::progress::play_with_progress;
use crate::{config, report, signals, user_files};

/// The version of `results.json`.
const FORMAT: u32 = 1;

/// Train several settings on several seeds at an equal budget, and say whether they differ
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("budget").required(true), after_help = "The same command resumes a sweep, and with a larger budget extends it.

Examples:
  lasca sweep --output reuse --vary learner.reuse=2,1,4 --cpu 5m
  lasca sweep --output search --config default --config puct --cpu 1m
  lasca sweep --output grid --config smoke --vary network.width=128,256 --vary learner.batch=256,512 --games 5000")]
pub(crate) struct Args {
    /// The folder for the runs, the results and the report
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// The preset or TOML file that every run starts from; give it again to compare several
    #[arg(long, value_name = "NAME|FILE")]
    config: Vec<String>,
    /// Start every run on the weights of builtin, a run, DIR@N, a checkpoint or a .safetensors file
    #[arg(long, value_name = "PLAYER")]
    init: Option<OsString>,
    /// Change one setting in every run
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The values of a setting to compare, the first of which is the baseline; several give a grid
    #[arg(long, value_name = "KEY=A,B...", num_args = 1..)]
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
    let inherited = sweep::inherited_settings(&args.output)?;
    if inherited.is_some() {
        note!(
            "note: this sweep is from an earlier release, and keeps the settings that it began with"
        );
    }
    let base = |name: Option<&str>| {
        let mut overrides = inherited
            .clone()
            .map_or_else(|| config::read_for_run(name, args.init.is_some()), Ok)?;
        args.set
            .iter()
            .cloned()
            .chain(args.rules.assignments())
            .try_for_each(|it| overrides.add_assignment(&it))?;
        Ok((name.unwrap_or_default().to_owned(), overrides))
    };
    let names = args
        .config
        .iter()
        .map(|name| Some(name.as_str()))
        .chain(args.config.is_empty().then_some(None));
    let bases = names.map(base).collect::<Result<Vec<_>>>()?;
    let mut setup = config::setup(args.init.as_deref())?;
    let settings = sweep::settings(&args.output, &bases, &setup, &args.vary, &seeds)?;
    // Seed by seed, so that a machine that slows down as it goes does so for every config alike.
    let of_seed = |index: usize| settings.iter().map(move |it| (it.name.as_str(), &it.runs[index]));
    let mut runs: Vec<(&str, &PlannedRun)> = (0..seeds.len()).flat_map(of_seed).collect();
    if args.list {
        let line = |(number, (name, run)): (u32, &(&str, &PlannedRun))| {
            say!(
                "{number}\t{}\t{name}\tseed {}",
                printable(&run.path.to_string_lossy()),
                run.config.seed.0
            )
        };
        return Ok((1..).zip(&runs).try_for_each(line)?);
    }
    if let Some(number) = args.only.map(usize::from) {
        ensure!(number <= runs.len(), "--only {number}: this sweep has {} runs", runs.len());
        runs = vec![runs[number - 1]];
    }
    let budget = args.cpu.map_or(Budget::Games(args.games.unwrap_or_default()), Budget::Cpu);
    let (device, stop, pool) =
        (args.device.open()?, signals::catch()?, thread_pool(args.threads.count())?);
    (setup.device, setup.stop) = (device, stop.clone());
    sweep::claim(&args.output, &settings, budget, &setup)?;
    let check_all = || runs.iter().try_for_each(|(_, run)| budget.check_fair(&run.path, &setup));
    check_all()?;
    let mut outcomes = pool.install(|| training::train_all(&runs, budget, &setup))?;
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
    let (mut paths, mut specs, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for (PlannedRun { path, .. }, outcome) in trained {
        // A run's last candidate is one that no lucky or unlucky gate has had a say in.
        match outcome
            .and_then(|()| PlayerSpec::of_run(path, Some(Run::open(path)?.progress()?.generation)))
        {
            Ok(spec) => {
                paths.push(path);
                specs.push(spec);
            }
            Err(cause) => failures.push((path.display().to_string(), format!("{cause:#}"))),
        }
    }
    ensure!(!paths.is_empty(), "every run failed");
    note!("playing {} runs against each other", paths.len());
    let (rules, opponents) = (settings[0].runs[0].config.rules(), (specs.len() - 1).max(1));
    let pairs = usize::from(args.pairs).div_ceil(opponents);
    let openings = Openings::balanced(rules, Seed(1), pairs * specs.len());
    let participants = (0..)
        .zip(&specs)
        .map(|(index, it)| it.participant(rules, &limits, (index == 0).then_some(0.0)));
    let arena = Arena::new(rules, &openings, Seed(1)).until(&limits.stop);
    let standings = play_with_progress(Tournament {
        varies_openings: true,
        ..Tournament::new(arena, participants.collect(), pairs)
    })?;
    check_not_stopped(&limits.stop)?;

    let elo_of = |run: &PlannedRun| {
        Some(standings.players[paths.iter().position(|&it| *it == run.path)?].rating.elo)
    };
    let rated =
        settings.iter().map(|it| (it.name.as_str(), it.runs.iter().filter_map(elo_of).collect()));
    let comparison = Comparison::new(&Vec::from_iter(rated), pairs * opponents);
    let mut results = json!(comparison);
    results["format"] = FORMAT.into();
    results["failures"] =
        failures.iter().map(|(run, error)| json!({ "run": run, "error": error })).collect();
    user_files::replace(&args.output.join("results.json"), format!("{results:#}").as_bytes())?;
    let mut report =
        Report::read(&paths, if args.cpu.is_some() { Axis::Cpu } else { Axis::Games })?;
    report.comparison = Some(&comparison);
    let page = args.output.join(report::FILE_NAME);
    user_files::replace(&page, report.to_string().as_bytes())?;
    if args.json {
        return Ok(output::json(&results)?);
    }
    say!("{}", table(&comparison.rows()))?;
    failures
        .iter()
        .try_for_each(|(run, _)| say!("Left out, because it failed: {}", printable(run)))?;
    Ok(say!("Verdict: {}\nIts report: {}", comparison.verdict, printable(&page.to_string_lossy()))?)
}
