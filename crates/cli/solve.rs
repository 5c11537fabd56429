use std::time::Duration;

use anyhow::Result;
use lasca_rules::{Outcome, Position};
use lasca_search::{Limits, solve};
use lasca_study::wording::{plies, sequence};

use crate::options::{NamingArgs, RulesArgs, milliseconds};
use crate::output::{self, say};
use crate::records;

/// Prove a forced win, loss or draw for the side to move, or say that it is unknown
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  lasca solve --position 'c3W e3w c5b e7b w 0'\n  lasca solve --position '9W 10w 16b 24b w' --moves 10-14 --numbers"
)]
pub(crate) struct Args {
    /// The problem
    #[arg(long, value_name = "P", default_value = "startpos", required_unless_present = "moves")]
    position: Position,
    /// Moves to play from it first
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
    /// Milliseconds to look for a proof
    #[arg(long, value_name = "MS", default_value = "5000", value_parser = milliseconds)]
    movetime: Duration,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    naming: NamingArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (rules, naming) = (args.rules.resolve([])?, args.naming.get());
    let game = records::from_flags(&args.position, &args.moves, rules, naming)?;
    let (position, mover) = (game.position(), game.position().mover());
    let solution = solve(rules, position, &Limits::time(args.movetime));
    let (result, line) = match &solution {
        None => ("unknown", None),
        Some(solution) if solution.outcome == Outcome::Draw => ("draw", None),
        Some(solution) => (
            if solution.outcome == Outcome::Win(mover) { "win" } else { "loss" },
            Some(&solution.line),
        ),
    };
    if args.json {
        let moves: Vec<String> = line.into_iter().flatten().map(ToString::to_string).collect();
        return Ok(output::json(
            &serde_json::json!({ "result": result, "plies": line.map(Vec::len), "line": moves }),
        )?);
    }
    match line {
        Some(line) => say!(
            "{result} for {mover} in {}: {}",
            plies(line.len() as u64),
            sequence(naming, position, line).join(" ")
        )?,
        None if solution.is_some() => say!("draw: neither side can force a win")?,
        None => {
            say!("unknown: no proof in {} ms; --movetime allows longer", args.movetime.as_millis())?
        }
    }
    Ok(())
}
