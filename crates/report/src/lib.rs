//! Training runs as charts and verdicts: one self-contained HTML page, or data.

mod axis;
mod chart;
mod charts_folder;
mod dashboard;
mod facts;
mod figures;
mod history;
mod plans;
mod summary;
mod trend;

use std::path::Path;

use anyhow::Result;
use askama::Template;
use lasca_arena::Comparison;

pub use axis::Axis;
pub use dashboard::{Dashboard, RunStatus};
pub use facts::{Facts, run_facts};
use figures::Figure;
use history::History;
use summary::{Difference, GroupRow, RunRow};
pub use trend::{Trend, best_at_half_time};

/// The report of one run, or of several laid over each other.
///
/// The template escapes everything but the charts, which hold no text of the user's.
#[derive(Template)]
#[template(path = "page.html")]
pub struct Report<'a> {
    /// Whether the page reloads itself in the browser.
    pub is_live: bool,
    /// A sweep's table and verdict, to put at the top.
    pub comparison: Option<&'a Comparison>,
    figures: Vec<Figure>,
    title: String,
    runs: Vec<RunRow>,
    groups: Vec<GroupRow>,
    differences: Vec<Difference>,
    histories: Vec<History>,
}

impl Report<'_> {
    /// Reads the runs in these directories. The report displays as its page.
    pub fn read(paths: &[impl AsRef<Path>], axis: Axis) -> Result<Self> {
        let histories: Vec<History> =
            paths.iter().map(|path| History::read(path.as_ref(), axis)).collect::<Result<_>>()?;
        let groups = history::group(&histories);
        let rows = groups
            .iter()
            .flat_map(|group| group.runs.iter().map(|run| RunRow::new(run, group.colour)));
        Ok(Self {
            is_live: false,
            comparison: None,
            figures: figures::all(&groups, axis)?,
            title: if let [only] = &histories[..] {
                only.name.clone()
            } else {
                format!("{} runs", histories.len())
            },
            runs: rows.collect(),
            groups: groups.iter().filter_map(GroupRow::new).collect(),
            differences: summary::differences(
                groups.iter().flat_map(|group| group.runs.iter().copied()),
            ),
            histories,
        })
    }

    /// Writes each chart as SVG, with its data beside it as CSV.
    pub fn write_charts(&self, folder: &Path) -> Result<()> {
        charts_folder::write(folder, &self.histories, &self.figures)
    }
}
