//! `lasca report`: runs as one self-contained HTML page.

mod chart;
mod figures;
mod plans;
mod summary;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use askama::Template;
use lasca_train::{Config, Metrics, Run, Standing, write_atomically};

use crate::output::{printable, say};
use crate::{presets, seeds, text_file};
use chart::{Colour, PALETTE};
use figures::Figure;
use summary::{Difference, GroupRow, RunRow};

const FILE_NAME: &str = "report.html";
const MAX_RUNS: usize = 64;

/// Draw the course of one run, or compare several, in an HTML file
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  lasca report runs/default\n  lasca report runs/a runs/b --output comparison.html"
)]
pub(crate) struct Args {
    /// Run directories
    #[arg(value_name = "DIR", default_value = "runs/default")]
    runs: Vec<PathBuf>,
    /// Where to write [default: report.html in the first DIR]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// A run, read for the report.
struct History {
    name: String,
    config: Config,
    metrics: Vec<Metrics>,
    /// Absent until the run has saved generation 0.
    standing: Option<Standing>,
}

/// Runs that differ only by seed, drawn in one colour.
struct Group<'a> {
    runs: Vec<&'a History>,
    colour: Colour,
}

/// The template escapes everything but the charts, which hold no text of the user's.
#[derive(Template)]
#[template(path = "page.html", config = "crates/cli/askama.toml")]
struct Page {
    title: String,
    is_live: bool,
    runs: Vec<RunRow>,
    groups: Vec<GroupRow>,
    differences: Vec<Difference>,
    figures: Vec<Figure>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    ensure!(args.runs.len() <= MAX_RUNS, "a report takes at most {MAX_RUNS} runs");
    let path = args.output.clone().unwrap_or_else(|| args.runs[0].join(FILE_NAME));
    let is_report = |text: String| text.contains(r#"<meta name="generator" content="lasca"#);
    ensure!(
        !path.exists() || text_file::read(&path).is_ok_and(is_report),
        "{} exists and is not a report; choose another name with --output",
        path.display()
    );
    write_atomically(&path, render(&args.runs, false)?.as_bytes())?;
    Ok(say!("{}", printable(&path.to_string_lossy()))?)
}

/// Writes a run's own report. A live one reloads itself in the browser.
pub(crate) fn refresh(run: &Path, is_live: bool) -> Result<PathBuf> {
    let path = run.join(FILE_NAME);
    write_atomically(&path, render(&[run.to_owned()], is_live)?.as_bytes())?;
    Ok(path)
}

fn render(paths: &[PathBuf], is_live: bool) -> Result<String> {
    let read = |path: &PathBuf| {
        let run = Run::open(path)?;
        let standing = run.progress().ok().map(|progress| run.standing(&progress)).transpose()?;
        Ok(History {
            standing,
            name: path.to_string_lossy().into_owned(),
            config: run.config(&presets::defaults())?,
            metrics: run.metrics()?,
        })
    };
    let runs: Vec<History> = paths.iter().map(read).collect::<Result<_>>()?;
    let members = seeds::group(runs.len(), |a, b| {
        seeds::differ_only_by_seed(&runs[a].config, &runs[b].config)
    });
    let group = |(members, &colour): (Vec<usize>, &Colour)| Group {
        runs: members.into_iter().map(|index| &runs[index]).collect(),
        colour,
    };
    let groups: Vec<Group<'_>> =
        members.into_iter().zip(PALETTE.iter().cycle()).map(group).collect();
    let page = Page {
        title: if let [only] = &runs[..] {
            only.name.clone()
        } else {
            format!("{} runs", runs.len())
        },
        is_live,
        runs: groups
            .iter()
            .flat_map(|group| group.runs.iter().map(|run| RunRow::new(run, group.colour)))
            .collect(),
        groups: groups.iter().filter_map(GroupRow::new).collect(),
        differences: summary::differences(&groups),
        figures: figures::all(&groups)?,
    };
    Ok(page.render()?)
}
