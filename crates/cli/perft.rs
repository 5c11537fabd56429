use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use lasca_rules::{Move, Position, Variant};
use serde_json::json;

use crate::output::{self, say};

/// Count the move sequences from a position, ignoring the draw rule
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  lasca perft --depth 6 --position 'c3W d4bb g7b w 0' --rules rejump"
)]
pub(crate) struct Args {
    /// Plies in each sequence
    #[arg(long, value_name = "N")]
    depth: u8,
    /// Where to start
    #[arg(long, value_name = "P", default_value = "startpos")]
    position: Position,
    /// classic, or rejump to let a move jump a column again
    #[arg(long, default_value_t)]
    rules: Variant,
    /// Give the count after each legal move too
    #[arg(long)]
    divide: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let Args { position, rules, depth, .. } = *args;
    if !args.divide {
        let count = position.perft(rules, depth);
        return Ok(if args.json {
            output::json(&json!({ "depth": depth, "count": count }))
        } else {
            say!("{count}")
        }?);
    }
    ensure!(depth > 0, "--divide needs a depth of 1 or more");
    let count_after =
        |&played: &Move| (played.to_string(), position.after(played).perft(rules, depth - 1));
    let moves = BTreeMap::from_iter(position.legal_moves(rules).iter().map(count_after));
    let count: u64 = moves.values().sum();
    if args.json {
        return Ok(output::json(&json!({ "depth": depth, "count": count, "moves": moves }))?);
    }
    moves.iter().try_for_each(|(played, count)| say!("{played}: {count}"))?;
    Ok(say!("{count}")?)
}
