//! `lasca completions`.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

/// Print a script that makes a shell complete lasca's commands and flags
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  source <(lasca completions bash)
  lasca completions fish > ~/.config/fish/completions/lasca.fish")]
pub(crate) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    // `generate` would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Command::command(), "lasca", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
