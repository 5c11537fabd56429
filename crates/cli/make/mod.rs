//! `lasca make`.

mod atlas;
mod puzzles;

use anyhow::Result;

/// Make an opening atlas or a collection of puzzles, as the built-in ones were made
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasca make atlas --output my.atlas --positions 2000
  lasca make puzzles --output puzzles.txt --count 20")]
pub(crate) struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(Debug, clap::Subcommand)]
enum What {
    Atlas(atlas::Args),
    Puzzles(puzzles::Args),
}

pub(crate) fn run(args: &Args) -> Result<()> {
    match &args.what {
        What::Atlas(args) => atlas::run(args),
        What::Puzzles(args) => puzzles::run(args),
    }
}
