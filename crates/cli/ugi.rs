//! `lasca ugi`: an engine that speaks the Universal Game Interface.

use std::ffi::OsString;
use std::io;

use anyhow::Result;
use lasca_players::PlayerSpec;

use crate::options::RulesArgs;

/// Be an engine on standard input and output, speaking UGI
#[derive(Debug, clap::Args)]
#[command(after_help = format!("{}\n\nExample:\n  printf 'position startpos\\ngo movetime 100\\n' | lasca ugi --player alphabeta", lasca_players::HELP))]
pub(crate) struct Args {
    /// Who plays
    #[arg(long, default_value = "builtin")]
    player: OsString,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let spec = PlayerSpec::load(&args.player)?;
    let rules = args.rules.resolve(spec.rules())?;
    lasca_players::ugi::serve(spec, rules, lasca_store::lines(io::stdin().lock()))
}
