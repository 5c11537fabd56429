//! `lasca report`: runs as one self-contained HTML page.

mod axis;
mod chart;
mod charts_folder;
mod figures;
mod history;
mod plans;
mod summary;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use askama::Template;
use lasca_files::SizeLimit;
use lasca_train::{Trainer, write_atomically};

use crate::output::{printable, say};
use crate::user_files;
pub(crate) use axis::Axis;
use figures::Figure;
use history::History;
use summary::{Difference, GroupRow, RunRow};

const FILE_NAME: &str = "report.html";
const MAX_RUNS: usize = 64;

/// Draw the course of one run, or compare several, in an HTML file
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  lasca report runs/default\n  lasca report runs/a runs/b --output comparison.html\n  lasca report runs/a runs/b --axis cpu --charts figures"
)]
pub(crate) struct Args {
    /// Run directories
    #[arg(value_name = "DIR", default_value = "runs/default")]
    runs: Vec<PathBuf>,
    /// Where to write [default: report.html in the first DIR]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to draw the charts against
    #[arg(long, ignore_case = true, default_value = "time")]
    axis: Axis,
    /// Also write each chart as SVG, and its data as CSV, in this folder
    #[arg(long, value_name = "DIR")]
    charts: Option<PathBuf>,
}

/// A sweep's table, with its heading first, and its verdict.
pub(crate) struct Comparison {
    pub rows: Vec<Vec<String>>,
    pub verdict: String,
}

/// The template escapes everything but the charts, which hold no text of the user's.
#[derive(Template)]
#[template(path = "page.html", config = "crates/cli/askama.toml")]
struct Page {
    title: String,
    is_live: bool,
    comparison: Option<Comparison>,
    runs: Vec<RunRow>,
    groups: Vec<GroupRow>,
    differences: Vec<Difference>,
    figures: Vec<Figure>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    ensure!(args.runs.len() <= MAX_RUNS, "a report takes at most {MAX_RUNS} runs");
    let path = args.output.clone().unwrap_or_else(|| args.runs[0].join(FILE_NAME));
    let is_stream = user_files::is_stream(&path);
    let is_report = |text: String| text.contains(r#"<meta name="generator" content="lasca"#);
    ensure!(
        is_stream
            || !path.exists()
            || user_files::read(&path, SizeLimit::DATA).is_ok_and(is_report),
        "{} exists and is not a report; choose another name with --output",
        path.display()
    );
    let runs = read(&args.runs, args.axis)?;
    let page = Page::new(&runs, args.axis)?;
    args.charts
        .as_ref()
        .map_or(Ok(()), |folder| charts_folder::write(folder, &runs, &page.figures))?;
    if is_stream {
        return Ok(say!("{}", page.render()?)?);
    }
    page.write(&path)?;
    Ok(say!("{}", printable(&path.to_string_lossy()))?)
}

/// Writes a run's own report. A live one reloads itself in the browser.
pub(crate) fn refresh(trainer: &Trainer, run: &Path, is_live: bool) -> Result<PathBuf> {
    let page = Page { is_live, ..Page::new(&[History::read(run, Axis::Time)?], Axis::Time)? };
    trainer.write_file(FILE_NAME, page.render()?.as_bytes())?;
    Ok(run.join(FILE_NAME))
}

/// Writes a sweep's report.
pub(crate) fn compare(
    runs: &[PathBuf],
    axis: Axis,
    comparison: Comparison,
    path: &Path,
) -> Result<()> {
    Page { comparison: Some(comparison), ..Page::new(&read(runs, axis)?, axis)? }.write(path)
}

/// The charts of a run's own report.
pub(crate) fn figures_of(run: &Path) -> Result<Vec<Figure>> {
    figures::all(&history::group(&[History::read(run, Axis::Time)?]), Axis::Time)
}

fn read(paths: &[PathBuf], axis: Axis) -> Result<Vec<History>> {
    paths.iter().map(|path| History::read(path, axis)).collect()
}

impl Page {
    fn new(runs: &[History], axis: Axis) -> Result<Self> {
        let groups = history::group(runs);
        Ok(Self {
            title: if let [only] = runs {
                only.name.clone()
            } else {
                format!("{} runs", runs.len())
            },
            is_live: false,
            comparison: None,
            runs: groups
                .iter()
                .flat_map(|group| group.runs.iter().map(|run| RunRow::new(run, group.colour)))
                .collect(),
            groups: groups.iter().filter_map(GroupRow::new).collect(),
            differences: summary::differences(&groups),
            figures: figures::all(&groups, axis)?,
        })
    }

    fn write(&self, path: &Path) -> Result<()> {
        Ok(write_atomically(path, self.render()?.as_bytes())?)
    }
}
