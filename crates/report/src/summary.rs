//! The report's tables.

use std::collections::BTreeMap;
use std::time::Duration;

use indicatif::HumanCount;
use lasca_arena::Spread;
use lasca_run::{Metrics, StageSeconds, WorkerMetrics};

use super::chart::Colour;
use super::history::{Group, History};

const OPENINGS_LISTED: usize = 5;

pub(super) struct RunRow {
    pub name: String,
    pub colour: Colour,
    pub time: String,
    pub generations: usize,
    pub games: HumanCount,
    pub promotions: usize,
    pub best: String,
    pub rating: String,
    /// Each stage's percentage of the working time.
    pub stages: [(&'static str, f64); 4],
    pub openings: Vec<(String, u64)>,
    pub workers: Vec<String>,
    /// The settings that were changed on resuming.
    pub changes: Vec<String>,
}

pub(super) struct GroupRow {
    pub names: String,
    pub colour: Colour,
    pub rating: Spread,
}

/// A key, and its value in each run.
#[derive(serde::Serialize, ts_rs::TS)]
pub(super) struct Difference {
    pub key: String,
    pub values: Vec<String>,
}

impl RunRow {
    pub(super) fn new(run: &History, colour: Colour) -> Self {
        let (metrics, last) = (&run.metrics, run.metrics.last());
        let total = |stage: fn(&StageSeconds) -> f64| {
            metrics.iter().map(|metrics| stage(&metrics.stage_seconds)).sum::<f64>()
        };
        let stages = [
            ("self-play", total(|s| s.selfplay)),
            ("learner", total(|s| s.learner)),
            ("gate", total(|s| s.gate)),
            ("ladder", total(|s| s.ladder)),
        ];
        let working = stages.iter().map(|(_, seconds)| seconds).sum::<f64>().max(f64::MIN_POSITIVE);
        let changes = metrics.iter().flat_map(|metrics| {
            let generation = metrics.generation;
            metrics.config_changes.iter().map(move |change| {
                format!(
                    "generation {generation}: {} from {} to {}",
                    change.key, change.from, change.to
                )
            })
        });
        let workers =
            WorkerMetrics::totals(metrics.iter().flat_map(|one| one.workers.iter().copied()));
        Self {
            name: run.name.clone(),
            colour,
            time: humantime::format_duration(Duration::from_secs(
                last.map_or(0, |last| last.seconds.round() as u64),
            ))
            .to_string(),
            generations: metrics.len(),
            games: HumanCount(last.map_or(0, |last| last.games)),
            promotions: metrics
                .iter()
                .filter(|metrics| metrics.gate.is_some_and(|verdict| verdict.promoted))
                .count(),
            best: run.progress.as_ref().map_or(0, |progress| progress.best().0).to_string(),
            rating: describe_rating(run),
            stages: stages.map(|(stage, seconds)| (stage, 100.0 * seconds / working)),
            openings: favourite_openings(&metrics[metrics.len() * 3 / 4..]),
            workers: workers.iter().map(ToString::to_string).collect(),
            changes: changes.collect(),
        }
    }
}

impl GroupRow {
    /// `None` unless two or more of the group's runs have a rating.
    pub(super) fn new(group: &Group<'_>) -> Option<Self> {
        let (names, ratings): (Vec<&str>, Vec<f64>) = group
            .runs
            .iter()
            .filter_map(|run| Some((run.name.as_str(), last_rating(run)?.elo)))
            .unzip();
        (names.len() > 1).then(|| Self {
            names: names.join(", "),
            colour: group.colour,
            rating: Spread::of(ratings),
        })
    }
}

/// A rating that an earlier best earned says so.
fn describe_rating(run: &History) -> String {
    match run.progress.as_ref().and_then(|progress| Some((progress.best(), progress.rated?))) {
        None => "none yet".to_owned(),
        Some((best, (rated, rating))) if rated == best => rating.to_string(),
        Some((_, (rated, rating))) => format!("{rating} at generation {rated}"),
    }
}

fn last_rating(run: &History) -> Option<lasca_arena::Rating> {
    run.progress.as_ref()?.rated.map(|(_, rating)| rating)
}

fn favourite_openings(recent: &[Metrics]) -> Vec<(String, u64)> {
    let mut counts = BTreeMap::<String, u64>::new();
    for (moves, count) in recent.iter().flat_map(|metrics| &metrics.selfplay.openings) {
        *counts.entry(moves.clone()).or_default() += count;
    }
    let mut openings = Vec::from_iter(counts);
    openings.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    openings.truncate(OPENINGS_LISTED);
    openings
}

/// The keys in which any two runs differ.
pub(super) fn differences<'a>(runs: impl IntoIterator<Item = &'a History>) -> Vec<Difference> {
    let runs = Vec::from_iter(runs);
    let mut values = BTreeMap::<String, Vec<String>>::new();
    for (index, run) in runs.iter().enumerate() {
        for change in runs[0].config.changes_to(&run.config) {
            values.entry(change.key).or_insert_with(|| vec![change.from; runs.len()])[index] =
                change.to;
        }
    }
    values.into_iter().map(|(key, values)| Difference { key, values }).collect()
}
