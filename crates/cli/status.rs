use std::path::PathBuf;

use anyhow::{Context, Result};
use lasca_net::Checkpoint;
use lasca_players::PlayerSpec;
use lasca_report::{Facts, run_facts};
use lasca_run::WorkerMetrics;
use serde_json::{Value, json};

use crate::output::{self, printable, say};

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

pub(crate) fn run(args: &Args) -> Result<()> {
    let (mut facts, workers) = if args.path.is_dir() {
        run_facts(&args.path).map(|(facts, workers)| (facts, Some(workers)))?
    } else {
        let spec = PlayerSpec::load(&args.path)?;
        (checkpoint_facts(spec.checkpoint().context("only a network has an origin")?), None)
    };
    if args.json {
        facts.extend(workers.map(|workers| ("workers", workers.iter().map(worker_json).collect())));
        return Ok(output::json(&Value::from_iter(facts))?);
    }
    let lines: Vec<String> = workers.iter().flatten().map(ToString::to_string).collect();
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

fn worker_json(total: &WorkerMetrics) -> Value {
    json!({"worker": total.worker, "games": total.games, "games_per_second": total.games_per_second()})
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
        ("teacher", json!(origin.sources.teacher)),
        ("config", json!(origin.config)),
    ]
}
