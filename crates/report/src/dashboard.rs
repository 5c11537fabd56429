//! Runs as data, for a page that draws its own charts.

use std::path::Path;

use anyhow::Result;
use lasca_run::{Activity, Run};
use serde::Serialize;
use ts_rs::TS;

use super::axis::Axis;
use super::chart::{Mark, Point};
use super::facts::learning;
use super::figures::thinned;
use super::history::History;
use super::plans::{self, Plan};
use super::summary::{Difference, differences};

/// How a run stands.
#[derive(Serialize, TS)]
pub struct RunStatus {
    #[ts(type = r#""running" | "finished" | "stopped" | "idle""#)]
    activity: &'static str,
    seconds_left: Option<f64>,
    rules: String,
    generation: u32,
    #[ts(type = "number")]
    games: u64,
    seconds: f64,
    best: u32,
    /// The latest rating, and the ends of its 95% interval.
    pub elo: Option<[f64; 3]>,
    /// The generation that earned it.
    rated_generation: Option<u32>,
    learning: String,
    /// The titles of the charts that are out of range.
    flagged: Vec<&'static str>,
}

impl RunStatus {
    /// Reads the run in a directory.
    pub fn read(path: &Path) -> Result<Self> {
        let run = Run::open(path)?;
        let (config, progress, history) = (run.config()?, run.progress()?, run.metrics()?);
        let rating = progress.rated.map(|(_, rating)| rating);
        let (activity, left) = match run.activity() {
            Activity::Running(left) => ("running", left),
            Activity::Finished => ("finished", None),
            Activity::Stopped => ("stopped", None),
            Activity::Idle => ("idle", None),
        };
        Ok(Self {
            activity,
            seconds_left: left.map(|left| left.as_secs_f64().round()),
            rules: config.rules().variant.to_string(),
            generation: progress.generation.0,
            games: progress.games,
            seconds: history.last().map_or(0.0, |last| last.seconds),
            best: progress.best().0,
            elo: rating.map(|it| [it.elo, it.elo_low, it.elo_high].map(f64::round)),
            rated_generation: progress.rated.map(|(generation, _)| generation.0),
            learning: learning(rating, &history),
            flagged: plans::all()
                .filter(|plan| plan.warning(&history).is_some())
                .map(|it| it.title)
                .collect(),
        })
    }
}

/// The charts of some runs, laid over each other. A run is known by its place among them.
#[derive(Serialize, TS)]
pub struct Dashboard {
    across: &'static str,
    charts: Vec<Chart>,
    differences: Vec<Difference>,
}

#[derive(Serialize, TS)]
struct Chart {
    title: &'static str,
    caption: &'static str,
    expected: &'static str,
    unit: &'static str,
    /// For each run, what is out of range.
    warnings: Vec<Option<&'static str>>,
    series: Vec<Series>,
}

#[derive(Serialize, TS)]
struct Series {
    run: usize,
    name: &'static str,
    mark: Mark,
    points: Vec<Point>,
}

impl Dashboard {
    /// Reads the runs in these directories.
    pub fn read(paths: &[impl AsRef<Path>], axis: Axis) -> Result<Self> {
        let runs: Vec<History> =
            paths.iter().map(|path| History::read(path.as_ref(), axis)).collect::<Result<_>>()?;
        let charts = plans::all().map(|plan| Chart::new(plan, &runs)).collect();
        Ok(Self { across: axis.label(), charts, differences: differences(&runs) })
    }
}

impl Chart {
    fn new(plan: &Plan, runs: &[History]) -> Self {
        let Plan { title, caption, expected, unit, readings, .. } = *plan;
        let series = runs.iter().enumerate().flat_map(|(run, history)| {
            readings.iter().map(move |&(mark, name, reading)| Series {
                run,
                name,
                mark,
                points: thinned(history, mark, reading),
            })
        });
        let warnings = runs.iter().map(|run| plan.warning(&run.metrics)).collect();
        Self { title, caption, expected, unit, warnings, series: series.collect() }
    }
}
