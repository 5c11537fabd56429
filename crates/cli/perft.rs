use anyhow::Result;
use lasca_rules::{Position, Variant};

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
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let count = args.position.perft(args.rules, args.depth);
    if args.json {
        return Ok(output::json(&serde_json::json!({ "depth": args.depth, "count": count }))?);
    }
    Ok(say!("{count}")?)
}
