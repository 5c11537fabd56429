use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use lasca_rules::{Colour, Game, GameTree, Naming, NodeId, Position};
use lasca_search::{Limits, Line, Value};
use lasca_study::view::{LineView, ReviewView};
use lasca_study::wording::ending;
use lasca_study::{Analyser, Mistake, REVIEW_NODES, Review, Searcher};
use serde_json::json;

use crate::diagram::{TEXT_WIDTH, best_line, diagram};
use crate::options::{NamingArgs, RulesArgs, milliseconds};
use crate::output::{self, say};
use crate::player::{self, Contender};
use crate::{records, review_text, signals, text_file};

const USUAL_MOVETIME: Duration = Duration::from_secs(2);

/// Show the best lines in a position, or review a game for mistakes
#[derive(Debug, clap::Args)]
#[command(after_help = format!("{}

Examples:
  lasca analyse --moves c3-d4 e5xc3
  lasca analyse --position 'c3W e3w c5b e7b w 0' --lines 2
  lasca analyse game.txt --annotate reviewed.txt", player::HELP))]
pub(crate) struct Args {
    /// A game record to review
    #[arg(conflicts_with_all = ["position", "moves", "lines"])]
    file: Option<PathBuf>,
    /// Which game in the file
    #[arg(long, value_name = "N", default_value_t = 1, requires = "file")]
    game: u32,
    /// Write the record, with a mark, a comment and a better line at each mistake, to a new file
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
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (contender, naming) = (Contender::load(&args.player)?, args.naming.get());
    let rules = args.rules.resolve(contender.rules())?;
    let searcher = contender.searcher().context("--player must be a network or alphabeta")?;
    let mut limits = contender.options.limits_or(&match (args.nodes, args.movetime) {
        (Some(nodes), _) => Limits::nodes(nodes),
        (_, Some(time)) => Limits::time(time),
        _ if args.file.is_some() => Limits::nodes(REVIEW_NODES),
        _ => Limits::time(USUAL_MOVETIME),
    });
    limits.stop = signals::catch()?;
    match &args.file {
        Some(path) => {
            let (_, tree) = records::open(path, args.game, args.rules, rules, naming)?;
            review(args, tree, &searcher, &limits)
        }
        None => best_lines(
            args,
            &records::from_flags(&args.position, &args.moves, rules, naming)?,
            &searcher,
            limits,
        ),
    }
}

fn review(args: &Args, mut tree: GameTree, searcher: &Searcher, limits: &Limits) -> Result<()> {
    let annotated = args.annotate.as_deref().map(text_file::begin).transpose()?;
    let (end, naming) = (tree.end_of_line(NodeId::ROOT), args.naming.get());
    let bar = ProgressBar::new(tree.ply(end) as u64);
    let review =
        Review::new(&tree.game(end), searcher, limits, |done| bar.set_position(done as u64));
    bar.finish_and_clear();
    review.annotate(&mut tree, end, naming);
    let saved = annotated
        .map_or(Ok(()), |mut file| write!(file, "{tree}").and_then(|()| file.finish().map(drop)));
    let shown = if args.json {
        let mistakes: Vec<_> = review.mistakes.iter().map(|it| mistake_json(it, naming)).collect();
        let evaluations: Vec<_> =
            review.evaluations.iter().map(|chances| chances.map(short)).collect();
        output::json(
            &json!({ "evaluations": evaluations, "mistakes": mistakes, "complete": review.shortfall().is_none() }),
        )
    } else {
        say!(
            "{}",
            review_text::write(&ReviewView::of(&tree, naming).expect("it was just annotated"))
        )
    };
    saved.context("--annotate was not written")?;
    Ok(shown?)
}

fn mistake_json(mistake: &Mistake, naming: Naming) -> serde_json::Value {
    let Mistake { ply, position, played, score, better, mark, kind, .. } = mistake;
    json!({
        "ply": ply,
        "colour": position.mover(),
        "played": naming.write(position, *played),
        "mark": mark,
        "kind": kind,
        "before": short(Value::from(better.score).chances()),
        "after": short(Value::from(*score).chances()),
        "better": naming.write(position, better.moves[0]),
        "line": better.moves.iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}

/// Chances without the digits that widening to `f64` would invent.
fn short(chances: f32) -> f64 {
    (f64::from(chances) * 1e6).round() / 1e6
}

fn best_lines(args: &Args, game: &Game, searcher: &Searcher, mut limits: Limits) -> Result<()> {
    let (position, naming) = (game.position(), args.naming.get());
    limits.lines = args.lines.into();
    let analysis = match game.outcome() {
        None => {
            Analyser::new(searcher, game.rules(), &limits).analyse(position, &limits, &mut |_| {})
        }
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
    Ok(analysis.lines.iter().try_for_each(|line| {
        say!("{}", best_line(&LineView::new(naming, position, line), TEXT_WIDTH))
    })?)
}
