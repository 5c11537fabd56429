//! The Universal Game Interface, as an engine and as a runner of other engines.

mod client;
mod commands;
mod server;

use std::io::{self, BufRead, Read};

use anyhow::Result;

use crate::options::RulesArgs;
use crate::player::{self, Contender};
pub(crate) use client::{OutsideCommand, OutsideEngine};

/// A longer line is cut off here; a game of 600 plies takes about 5 kB.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// Be an engine on standard input and output, speaking UGI
#[derive(Debug, clap::Args)]
#[command(after_help = format!("{}\n\nExample:\n  printf 'position startpos\\ngo movetime 100\\n' | lasca ugi --player alphabeta", player::HELP))]
pub(crate) struct Args {
    /// Who plays
    #[arg(long, default_value = "runs/default")]
    player: String,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let contender = Contender::load(&args.player)?;
    let rules = args.rules.resolve(contender.rules())?;
    server::serve(contender, rules, lines(io::stdin().lock()))
}

/// The lines of a stream. One that is too long is an error, and is the last.
fn lines(mut input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        match (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(0) => None,
            Ok(length) if length as u64 == MAX_LINE_BYTES => {
                Some(Err(io::Error::other("a line is over the limit of 1 MiB")))
            }
            read => Some(read.map(|_| String::from_utf8_lossy(&line).into_owned())),
        }
    })
}
