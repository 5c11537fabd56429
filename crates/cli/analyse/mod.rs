//! `lasca analyse`.

mod reviews;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use lasca_players::{EngineSpec, PlayerSpec};
use lasca_rules::{Colour, Game, Position};
use lasca_search::{Limits, Line, Value};
use lasca_study::view::LineView;
use lasca_study::wording::ending;
use lasca_study::{Analyser, REVIEW_NODES};
use serde_json::json;

use crate::diagram::{TEXT_WIDTH, best_line, diagram};
use crate::options::{NamingArgs, RulesArgs, ThreadArgs, milliseconds};
use crate::output::{self, say};
use crate::records::Records;
use crate::{records, signals};

const USUAL_MOVETIME: Duration = Duration::from_secs(2);

/// Show the best lines in a position, or review games for mistakes
#[derive(Debug, clap::Args)]
#[command(after_help = format!("{}

Examples:
  lasca analyse --moves c3-d4 e5xc3
  lasca analyse --position 'c3W e3w c5b e7b w 0' --lines 2
  lasca analyse game.txt --annotate reviewed.txt", lasca_players::HELP))]
pub(crate) struct Args {
    /// Game records to review; - for standard input
    #[arg(conflicts_with_all = ["position", "moves", "lines"])]
    file: Option<PathBuf>,
    /// Only this game of the file, from 1
    #[arg(long, value_name = "N", requires = "file")]
    game: Option<usize>,
    /// Write the records, with a mark, a comment and a better line at each mistake, to a new file
    #[arg(long, value_name = "FILE", requires = "file")]
    annotate: Option<PathBuf>,
    /// The position to analyse
    #[arg(long, value_name = "P", default_value = "startpos")]
    position: Position,
    /// Moves to play from it first
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
    /// How many of the best moves to show
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// Who analyses
    #[arg(long, default_value = "builtin")]
    player: OsString,
    /// Milliseconds for each position [default: 2000, unless it is a review]
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    movetime: Option<Duration>,
    /// Nodes for each position, which gives the same answer on any machine [default in a review: 100000]
    #[arg(long, value_name = "N", conflicts_with = "movetime", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    #[command(flatten)]
    naming: NamingArgs,
    /// Print JSON: in a review, a line for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (spec, naming) = (PlayerSpec::load(&args.player)?, args.naming.get());
    let rules = args.rules.resolve(spec.rules())?;
    let engine_spec = spec.engine_spec().context("--player must be a network or alphabeta")?;
    let mut limits = spec.options.limits_or(&match (args.nodes, args.movetime) {
        (Some(nodes), _) => Limits::nodes(nodes),
        (_, Some(time)) => Limits::time(time),
        _ if args.file.is_some() => Limits::nodes(REVIEW_NODES),
        _ => Limits::time(USUAL_MOVETIME),
    });
    let records = args
        .file
        .as_ref()
        .map(|path| Records::read(path, args.rules, rules, naming))
        .transpose()?;
    limits.stop = signals::catch()?;
    match &records {
        Some(records) => reviews::run(args, records, &engine_spec, &limits),
        None => best_lines(
            args,
            &records::from_flags(&args.position, &args.moves, rules, naming)?,
            &engine_spec,
            limits,
        ),
    }
}

fn best_lines(
    args: &Args,
    game: &Game,
    engine_spec: &EngineSpec,
    mut limits: Limits,
) -> Result<()> {
    let (position, naming) = (game.position(), args.naming.get());
    limits.lines = args.lines.into();
    let analysis = match game.outcome() {
        None => Analyser::new(engine_spec, game.rules(), &limits).analyse(
            position,
            &limits,
            &mut |_| {},
        ),
        Some(_) => Default::default(),
    };
    if args.json {
        let describe = |line: &Line| {
            let moves: Vec<String> = line.moves.iter().map(ToString::to_string).collect();
            json!({ "move": moves[0], "chances": Value::from(line.score).chances(), "plies": line.score.plies_to_end(), "line": moves })
        };
        let lines: Vec<_> = analysis.lines.iter().map(describe).collect();
        return Ok(output::json(
            &json!({ "position": position.to_string(), "depth": analysis.depth, "nodes": analysis.nodes, "lines": lines }),
        )?);
    }
    say!("{}\n", diagram(position, Colour::White, naming))?;
    let heading =
        || format!("{}'s chances after each move, at depth {}:", position.mover(), analysis.depth);
    say!("{}", ending(game.rules(), position).unwrap_or_else(heading))?;
    let show =
        |line: &Line| say!("{}", best_line(&LineView::new(naming, position, line), TEXT_WIDTH));
    analysis.lines.iter().try_for_each(show)?;
    if let Some(known) =
        engine_spec.own_atlas(game.rules()).and_then(|it| it.deep_lines(position, None))
    {
        say!("\nThe opening atlas follows the main lines further, and a review goes by it:")?;
        known.iter().take(limits.lines).try_for_each(show)?;
    }
    Ok(())
}
