//! Runs, as a report reads them.

use std::path::Path;

use anyhow::Result;
use lasca_run::{Config, Metrics, Progress, Run};

use super::axis::Axis;
use super::chart::{Colour, PALETTE};

pub(super) struct History {
    pub name: String,
    pub config: Config,
    pub metrics: Vec<Metrics>,
    /// Where each generation lies along the charts' axis.
    pub places: Vec<f64>,
    /// Absent until the run has saved generation 0.
    pub progress: Option<Progress>,
}

impl History {
    pub(super) fn read(path: &Path, axis: Axis) -> Result<Self> {
        let run = Run::open(path)?;
        let (config, metrics) = (run.config()?, run.metrics()?);
        Ok(Self {
            name: path.to_string_lossy().into_owned(),
            places: axis.places(&metrics),
            config,
            metrics,
            progress: run.progress().ok(),
        })
    }
}

/// Runs that differ only by seed, drawn in one colour.
pub(super) struct Group<'a> {
    pub runs: Vec<&'a History>,
    pub colour: Colour,
}

pub(super) fn group(runs: &[History]) -> Vec<Group<'_>> {
    let members =
        lasca_arena::group(runs.len(), |a, b| runs[a].config.differs_only_by_seed(&runs[b].config));
    let group = |(members, &colour): (Vec<usize>, &Colour)| Group {
        runs: members.into_iter().map(|index| &runs[index]).collect(),
        colour,
    };
    members.into_iter().zip(PALETTE.iter().cycle()).map(group).collect()
}
