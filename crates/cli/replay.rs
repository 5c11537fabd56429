use std::path::PathBuf;

use anyhow::Result;
use lasca_rules::{Colour, Outcome, Record};

use crate::notation::{Naming, diagram, ending, move_label};
use crate::options::RulesArgs;
use crate::output::say;
use crate::records;

/// Check the games in a record, and print each one's length, result and last position
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  lasca replay game.txt\n  lasca replay old-book.txt --standard > tidy.txt"
)]
pub(crate) struct Args {
    /// Game records, in any usual notation
    file: PathBuf,
    /// Draw the board after every move
    #[arg(long, conflicts_with_all = ["json", "standard"])]
    boards: bool,
    /// Print the records again in the standard notation
    #[arg(long, conflicts_with = "json")]
    standard: bool,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    for record in records::read_file(&args.file, args.rules, args.rules.resolve([])?)? {
        let Record { game, .. } = &record;
        let (plies, position, result) =
            (game.moves().len(), game.position().to_string(), word(game.outcome()));
        if args.json {
            say!(
                "{}",
                serde_json::json!({ "plies": plies, "position": position, "result": result, "stated_result": word(record.result) })
            )?;
        } else if args.standard {
            say!("{record}")?;
        } else {
            for (ply, (before, played)) in game.plies().enumerate().filter(|_| args.boards) {
                let board = diagram(&before.after(played), Colour::White, Naming::Algebraic);
                say!("{} {}\n{board}\n", move_label(game, ply), before.write_move(played))?;
            }
            if let Some(reason) = ending(game).filter(|_| args.boards) {
                say!("{reason}")?;
            }
            // A resignation or a forfeit settles a game that the board has not.
            let stated = record.result.filter(|_| record.result != game.outcome());
            let stated = stated
                .map(|_| format!(" (recorded as {})", word(record.result)))
                .unwrap_or_default();
            say!("plies {plies}, result {result}{stated}, position {position}")?;
        }
    }
    Ok(())
}

fn word(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Win(Colour::White)) => "white",
        Some(Outcome::Win(Colour::Black)) => "black",
        Some(Outcome::Draw) => "draw",
        None => "unfinished",
    }
}
