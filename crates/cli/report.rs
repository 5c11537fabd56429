//! `lasca report`: runs as one self-contained HTML page.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lasca_report::{Axis, Report};
use lasca_store::SizeLimit;

use crate::output::{printable, say};
use crate::user_files;

pub(crate) const FILE_NAME: &str = "report.html";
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
    #[arg(long, ignore_case = true, default_value = "time", value_parser = axis_parser())]
    axis: Axis,
    /// Also write each chart as SVG, and its data as CSV, in this folder
    #[arg(long, value_name = "DIR")]
    charts: Option<PathBuf>,
}

fn axis_parser() -> impl TypedValueParser<Value = Axis> {
    PossibleValuesParser::new(Axis::NAMED.map(|(name, _)| name)).try_map(|given| {
        let found = Axis::NAMED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        found.map(|(_, axis)| axis).ok_or("no such axis")
    })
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
    let report = Report::read(&args.runs, args.axis)?;
    args.charts.iter().try_for_each(|folder| report.write_charts(folder))?;
    if is_stream {
        return Ok(say!("{report}")?);
    }
    user_files::replace(&path, report.to_string().as_bytes())?;
    Ok(say!("{}", printable(&path.to_string_lossy()))?)
}
