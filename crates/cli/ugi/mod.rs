//! `lasca ugi`: an engine that speaks the Universal Game Interface.

mod commands;
mod server;

use std::ffi::OsString;
use std::io;

use anyhow::Result;

use crate::options::RulesArgs;
use crate::player::{self, Contender};
use crate::user_files;

/// Be an engine on standard input and output, speaking UGI
#[derive(Debug, clap::Args)]
#[command(after_help = format!("{}\n\nExample:\n  printf 'position startpos\\ngo movetime 100\\n' | lasca ugi --player alphabeta", player::HELP))]
pub(crate) struct Args {
    /// Who plays
    #[arg(long, default_value = "builtin")]
    player: OsString,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let contender = Contender::load(&args.player)?;
    let rules = args.rules.resolve(contender.rules())?;
    server::serve(contender, rules, user_files::lines(io::stdin().lock()))
}
