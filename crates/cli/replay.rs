use std::path::PathBuf;

use anyhow::Result;
use lasca_rules::{Colour, GameTree, Naming, NodeId, Outcome};
use lasca_study::wording::ending;

use crate::diagram::diagram;
use crate::options::{NamingArgs, RulesArgs};
use crate::output::say;
use crate::records::Records;

/// Check the games in a record, and print each one's length, result and last position
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  lasca replay game.txt\n  lasca replay old-book.txt --standard > tidy.txt"
)]
pub(crate) struct Args {
    /// Game records, in any usual notation; - for standard input
    file: PathBuf,
    /// Draw the board after every move
    #[arg(long, conflicts_with_all = ["json", "standard"])]
    boards: bool,
    /// Print the records again in the standard notation, with their variations, marks and comments
    #[arg(long, conflicts_with = "json")]
    standard: bool,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    naming: NamingArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (rules, naming) = (args.rules.resolve([])?, args.naming.get());
    let records = Records::read(&args.file, args.rules, rules, naming)?;
    records.games().try_for_each(|tree| show(args, &tree, naming))
}

fn show(args: &Args, tree: &GameTree, naming: Naming) -> Result<()> {
    let end = tree.end();
    let (plies, position) = (tree.ply(end), tree.position(end));
    let (result, stated) = (word(tree.rules().outcome(position)), word(tree.result));
    if args.json {
        let facts = serde_json::json!({ "plies": plies, "position": position.to_string(), "result": result, "stated_result": stated });
        return Ok(say!("{facts}")?);
    }
    if args.standard {
        return Ok(say!("{tree}")?);
    }
    if args.boards {
        for (id, (before, played)) in
            tree.line_from(NodeId::ROOT).filter_map(|id| Some((id, tree.last_move(id)?)))
        {
            let board = diagram(tree.position(id), Colour::White, naming);
            say!("{} {}\n{board}\n", tree.move_label(id), naming.write(before, played))?;
        }
        ending(tree.rules(), position).map_or(Ok(()), |reason| say!("{reason}"))?;
    }
    // A resignation or a forfeit settles a game that the board has not.
    let stated = if tree.result.is_some() && stated != result {
        format!(" (recorded as {stated})")
    } else {
        String::new()
    };
    Ok(say!("plies {plies}, result {result}{stated}, position {}", naming.position(position))?)
}

fn word(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Win(Colour::White)) => "white",
        Some(Outcome::Win(Colour::Black)) => "black",
        Some(Outcome::Draw) => "draw",
        None => "unfinished",
    }
}
