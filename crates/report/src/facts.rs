//! A run's headline facts.

use std::path::Path;

use anyhow::Result;
use lasca_arena::Rating;
use lasca_run::{Metrics, Run, WorkerMetrics};
use serde_json::{Value, json};

use crate::Trend;

const UNRATED: &str =
    "It has no ladder rating. `lasca bench` on the run tells whether it is still learning.";

/// Names with their values, in the order in which to show them.
pub type Facts = Vec<(&'static str, Value)>;

/// Whether a run is still learning, in words.
pub(super) fn learning(rating: Option<Rating>, history: &[Metrics]) -> String {
    let is_unrated = rating.is_none() && !history.is_empty();
    if is_unrated { UNRATED.to_owned() } else { Trend::on_ladder(history).to_string() }
}

/// A run's facts, and the totals of its workers.
pub fn run_facts(path: &Path) -> Result<(Facts, Vec<WorkerMetrics>)> {
    let run = Run::open(path)?;
    let (progress, rules) = (run.progress()?, run.config()?.rules());
    let history = run.metrics()?;
    let (best, rated) = (progress.best(), progress.rated);
    let rating = rated.map(|(_, rating)| rating);
    let trend = Trend::on_ladder(&history);
    let gain = |part: fn(Rating) -> f64| json!(trend.0.map(|gain| part(gain).round() as i64));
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
        ("learning", json!(learning(rating, &history))),
        ("gain_elo", gain(|it| it.elo)),
        ("gain_elo_low", gain(|it| it.elo_low)),
        ("gain_elo_high", gain(|it| it.elo_high)),
        ("init", json!(progress.sources.init)),
        ("games_from", json!(progress.sources.games_from)),
        ("teacher", json!(progress.sources.teacher)),
    ];
    Ok((facts, WorkerMetrics::totals(history.into_iter().flat_map(|metrics| metrics.workers))))
}
