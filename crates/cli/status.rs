use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lasca_arena::Rating;
use lasca_net::Checkpoint;
use lasca_train::{Run, WorkerMetrics};
use serde_json::{Value, json};

use crate::output::{self, counted, printable, say};
use crate::player::Contender;
use crate::presets;
use crate::trend::Trend;

/// Show how far a run has got, or where a checkpoint came from
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  lasca status runs/default --json")]
pub(crate) struct Args {
    /// A run directory, or a checkpoint: a file, DIR@N or builtin
    #[arg(value_name = "DIR|CHECKPOINT", default_value = "runs/default")]
    path: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

const UNRATED: &str =
    "It has no ladder rating. `lasca bench` on the run tells whether it is still learning.";

pub(crate) type Facts = Vec<(&'static str, Value)>;

pub(crate) fn run(args: &Args) -> Result<()> {
    let (mut facts, workers) = if args.path.is_dir() {
        run_facts(&args.path).map(|(facts, workers)| (facts, Some(workers)))?
    } else {
        let contender = Contender::load(&args.path)?;
        (checkpoint_facts(contender.checkpoint().context("only a network has an origin")?), None)
    };
    if args.json {
        facts.extend(workers.map(|workers| ("workers", workers.iter().map(worker_json).collect())));
        return Ok(output::json(&Value::from_iter(facts))?);
    }
    let lines: Vec<String> = workers.iter().flatten().map(describe_worker).collect();
    for (key, text) in as_text(facts).chain([("workers", lines.join("\n"))]) {
        for (index, line) in text.lines().filter(|line| !line.is_empty()).enumerate() {
            say!("{:<21}{}", if index == 0 { key } else { "" }, printable(line))?;
        }
    }
    Ok(())
}

/// The facts that have a value.
pub(crate) fn as_text(facts: Facts) -> impl Iterator<Item = (&'static str, String)> {
    let known = facts.into_iter().filter(|(_, value)| !value.is_null());
    known.map(|(key, value)| (key, value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
}

pub(crate) fn describe_worker(total: &WorkerMetrics) -> String {
    format!(
        "worker {}: {}, {:.1} games/s",
        total.worker,
        counted(total.games, "game"),
        total.games_per_second()
    )
}

fn worker_json(total: &WorkerMetrics) -> Value {
    json!({"worker": total.worker, "games": total.games, "games_per_second": total.games_per_second()})
}

pub(crate) fn run_facts(path: &Path) -> Result<(Facts, Vec<WorkerMetrics>)> {
    let run = Run::open(path)?;
    let (progress, rules) = (run.progress()?, run.config(&presets::defaults())?.rules());
    let history = run.metrics()?;
    let (best, rated) = (progress.best(), progress.rated);
    let rating = rated.map(|(_, rating)| rating);
    let trend = Trend::on_ladder(&history);
    let gain = |part: fn(Rating) -> f64| json!(trend.0.map(|gain| part(gain).round() as i64));
    let is_unrated = rating.is_none() && !history.is_empty();
    let facts = vec![
        ("run", json!(run.path().to_string_lossy())),
        ("rules", json!(rules.variant)),
        ("draw_plies", json!(rules.draw_plies)),
        ("generation", json!(progress.generation)),
        ("games", json!(progress.games)),
        ("seconds", json!(history.last().map_or(0, |last| last.seconds.round() as u64))),
        ("promotions", json!(progress.promoted.len())),
        ("best_generation", json!(best)),
        ("selfplay_generation", json!(progress.generation)),
        ("best", json!(run.checkpoint(Some(best))?.to_string_lossy())),
        ("rated_generation", json!(rated.map(|(generation, _)| generation))),
        ("elo", json!(rating.map(|rating| rating.elo.round() as i64))),
        ("elo_low", json!(rating.map(|rating| rating.elo_low.round() as i64))),
        ("elo_high", json!(rating.map(|rating| rating.elo_high.round() as i64))),
        ("learning", json!(if is_unrated { UNRATED.to_owned() } else { trend.to_string() })),
        ("gain_elo", gain(|it| it.elo)),
        ("gain_elo_low", gain(|it| it.elo_low)),
        ("gain_elo_high", gain(|it| it.elo_high)),
        ("init", json!(progress.sources.init)),
        ("games_from", json!(progress.sources.games_from)),
    ];
    Ok((facts, WorkerMetrics::totals(history.into_iter().flat_map(|metrics| metrics.workers))))
}

pub(crate) fn checkpoint_facts(Checkpoint { rules, origin, weights }: &Checkpoint) -> Facts {
    let shape = weights.shape();
    vec![
        ("family", json!(shape.family())),
        ("width", json!(shape.width())),
        ("hidden", json!(shape.hidden())),
        ("blocks", json!(shape.blocks())),
        ("rules", json!(rules.variant)),
        ("draw_plies", json!(rules.draw_plies)),
        ("program", json!(origin.program)),
        ("seed", json!(origin.seed)),
        ("generation", json!(origin.generation)),
        ("games", json!(origin.games)),
        ("parent", json!(origin.parent)),
        ("init", json!(origin.sources.init)),
        ("games_from", json!(origin.sources.games_from)),
        ("config", json!(origin.config)),
    ]
}
