use std::path::{Path, PathBuf};

use anyhow::Result;
use lasca_net::Checkpoint;
use lasca_train::{Run, read_stored};
use serde_json::{Value, json};

use crate::output::{self, printable, say};
use crate::presets;

/// Show how far a run has got, or where a checkpoint came from
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  lasca status runs/default --json")]
pub(crate) struct Args {
    /// A run directory or a checkpoint file
    #[arg(value_name = "DIR|CHECKPOINT", default_value = "runs/default")]
    path: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

type Facts = Vec<(&'static str, Value)>;

pub(crate) fn run(args: &Args) -> Result<()> {
    let facts =
        if args.path.is_file() { checkpoint_facts(&args.path)? } else { run_facts(&args.path)? };
    if args.json {
        return Ok(output::json(&Value::from_iter(facts))?);
    }
    for (key, value) in facts.into_iter().filter(|(_, value)| !value.is_null()) {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        for (index, line) in text.lines().filter(|line| !line.is_empty()).enumerate() {
            say!("{:<17}{}", if index == 0 { key } else { "" }, printable(line))?;
        }
    }
    Ok(())
}

fn run_facts(path: &Path) -> Result<Facts> {
    let run = Run::open(path)?;
    let (progress, rules) = (run.progress()?, run.config(&presets::defaults())?.rules());
    let rating = progress.rated.map(|(_, rating)| rating);
    Ok(vec![
        ("run", json!(run.path().to_string_lossy())),
        ("rules", json!(rules.variant)),
        ("draw_plies", json!(rules.draw_plies)),
        ("generation", json!(progress.generation)),
        ("games", json!(progress.games)),
        ("seconds", json!(run.metrics()?.last().map_or(0, |last| last.seconds.round() as u64))),
        ("promotions", json!(progress.promotions)),
        ("best_generation", json!(progress.best)),
        ("best", json!(run.checkpoint(Some(progress.best))?.to_string_lossy())),
        ("rated_generation", json!(progress.rated.map(|(generation, _)| generation))),
        ("elo", json!(rating.map(|rating| rating.elo.round() as i64))),
        ("elo_low", json!(rating.map(|rating| rating.elo_low.round() as i64))),
        ("elo_high", json!(rating.map(|rating| rating.elo_high.round() as i64))),
    ])
}

fn checkpoint_facts(path: &Path) -> Result<Facts> {
    let Checkpoint { rules, origin, weights } = read_stored(path)?;
    Ok(vec![
        ("family", json!("sparse")),
        ("width", json!(weights.shape().width())),
        ("hidden", json!(weights.shape().hidden())),
        ("rules", json!(rules.variant)),
        ("draw_plies", json!(rules.draw_plies)),
        ("program", json!(origin.program)),
        ("seed", json!(origin.seed)),
        ("generation", json!(origin.generation)),
        ("games", json!(origin.games)),
        ("parent", json!(origin.parent)),
        ("config", json!(origin.config)),
    ])
}
