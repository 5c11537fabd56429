use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use lasca_rules::{Colour, Game, Position, Record};
use lasca_search::{Engine, Limits, Line, Proving, Value};
use serde_json::json;

use crate::notation::{Naming, TEXT_WIDTH, diagram, ending};
use crate::options::{RulesArgs, milliseconds};
use crate::output::{self, say};
use crate::player::{self, Contender};
use crate::records;
use crate::review::Review;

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
    /// Write the record, with a comment on each mistake, to a new file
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
    player: String,
    /// Milliseconds for each position [default: 2000, or 100 in a review]
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    movetime: Option<Duration>,
    /// Name squares by Lasker's numbers
    #[arg(long)]
    numbers: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let contender = Contender::load(&args.player)?;
    let rules = args.rules.resolve(contender.rules())?;
    let record = args
        .file
        .as_ref()
        .map(|path| records::read_one(path, args.game, args.rules, rules))
        .transpose()?;
    let rules = record.as_ref().map_or(rules, |record| record.game.rules());
    let usual = Duration::from_millis(if record.is_some() { 100 } else { 2000 });
    let limits = contender.options.limits_or(&Limits::time(args.movetime.unwrap_or(usual)));
    let engine =
        contender.engine(rules, &limits).context("--player must be a network or alphabeta")?;
    let mut engine = Proving::new(rules, engine);
    let naming = if args.numbers { Naming::Lasker } else { Naming::Algebraic };
    match record {
        Some(record) => review(args, record, &mut engine, &limits, naming),
        None => {
            let text = format!("[Position \"{}\"] {{}} {}", args.position, args.moves.join(" "));
            let played = Record::read_all(&text, rules)
                .map_err(|cause| records::explain("--moves", &cause))?;
            // A record may start with a title, but this may not.
            let is_whole =
                played.len() == 1 && played[0].game.moves().is_empty() == args.moves.is_empty();
            ensure!(
                is_whole,
                "--moves: cannot read {:?} as moves such as c3-d4 e5xc3",
                args.moves.join(" ")
            );
            best_lines(args, &played[0].game, &mut engine, limits, naming)
        }
    }
}

fn review(
    args: &Args,
    mut record: Record,
    engine: &mut dyn Engine,
    limits: &Limits,
    naming: Naming,
) -> Result<()> {
    let annotated = args.annotate.as_deref().map(crate::text_file::create).transpose()?;
    let bar = ProgressBar::new(record.game.moves().len() as u64);
    let review = Review::new(&record.game, engine, limits, naming, || bar.inc(1));
    bar.finish_and_clear();
    if let Some(mut file) = annotated {
        review.annotate(&mut record);
        file.write_all(record.to_string().as_bytes()).context("--annotate")?;
    }
    Ok(if args.json { output::json(&review) } else { say!("{review}") }?)
}

fn best_lines(
    args: &Args,
    game: &Game,
    engine: &mut dyn Engine,
    mut limits: Limits,
    naming: Naming,
) -> Result<()> {
    let position = game.position();
    limits.lines = args.lines.into();
    let analysis = game
        .outcome()
        .map_or_else(|| engine.think(position, &limits, &mut |_| {}), |_| Default::default());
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
    say!("{}", ending(game).unwrap_or_else(heading))?;
    Ok(analysis
        .lines
        .iter()
        .try_for_each(|line| say!("{}", naming.line(position, line, TEXT_WIDTH)))?)
}
