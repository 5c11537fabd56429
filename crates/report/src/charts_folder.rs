//! Each chart as an SVG file, with its data beside it as CSV.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::axis::Axis;
use super::figures::Figure;
use super::history::History;
use super::plans::{self, Plan};

const COLUMNS: [&str; 5] = ["run", "generation", "seconds", "cpu_seconds", "games"];

pub(super) fn write(folder: &Path, runs: &[History], figures: &[Figure]) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    for (plan, figure) in plans::all().zip(figures) {
        let file = |extension: &str| {
            folder.join(format!("{}.{extension}", plan.title.to_lowercase().replace(' ', "-")))
        };
        // A chart is known by its table, so that no one's own picture or table is replaced.
        let is_ours =
            fs::read(file("csv")).is_ok_and(|old| old.starts_with(COLUMNS.join(",").as_bytes()));
        for path in ["svg", "csv"].map(file) {
            ensure!(
                is_ours || !path.exists(),
                "{} exists and is not a chart's; choose another folder",
                path.display()
            );
        }
        let save = |path: PathBuf, bytes: &[u8]| {
            lasca_store::replace(&path, bytes).with_context(|| path.display().to_string())
        };
        save(file("csv"), &table(plan, runs)?)?;
        figure.svg.as_ref().map_or(Ok(()), |svg| save(file("svg"), svg.as_bytes()))?;
    }
    Ok(())
}

/// A row for each generation that has a figure, with nothing averaged.
fn table(plan: &Plan, runs: &[History]) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table
        .write_record(COLUMNS.into_iter().chain(plan.readings.iter().map(|&(_, name, _)| name)))?;
    for run in runs {
        // A spreadsheet would take a name that starts with `=`, `+`, `-` or `@` for a formula.
        let name = if run.name.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            format!("./{}", run.name)
        } else {
            run.name.clone()
        };
        for (metrics, core_minutes) in run.metrics.iter().zip(Axis::Cpu.places(&run.metrics)) {
            let figures: Vec<Option<f64>> = plan
                .readings
                .iter()
                .map(|(.., read)| read(metrics).filter(|it| it.is_finite()))
                .collect();
            if figures.iter().any(Option::is_some) {
                table.serialize((
                    &name,
                    metrics.generation,
                    metrics.seconds,
                    60.0 * core_minutes,
                    metrics.games,
                    figures,
                ))?;
            }
        }
    }
    Ok(table.into_inner()?)
}
