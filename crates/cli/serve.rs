//! `lasca serve`.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use lasca_web::Server;
use tempfile::NamedTempFile;

use crate::options::GamesArgs;
use crate::output::{note, say};
use crate::signals;

const USUAL_PORT: u16 = 1911;

/// Play, study, learn the rules and watch training, in a browser
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  lasca serve
  lasca serve --no-open --port 8000 --runs /shared/runs")]
pub(crate) struct Args {
    /// The port on this machine's loopback address; 0 takes a free one [default: 1911, or a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// The folder of training runs, which is only read
    #[arg(long, value_name = "DIR", default_value = "runs")]
    runs: PathBuf,
    #[command(flatten)]
    games: GamesArgs,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (games, runs) = (args.games.folder()?, std::path::absolute(&args.runs)?);
    let bind = |port: u16| Server::bind(port, &games, &runs);
    // A terminal that closes, as when `ssh -t` ends, stops the server. Under `nohup` there is none.
    let stop =
        if io::stderr().is_terminal() { signals::catch_with_hang_up()? } else { signals::catch()? };
    let port = args.port.unwrap_or(USUAL_PORT);
    let server = match bind(port) {
        Err(cause) if args.port.is_none() && cause.kind() == ErrorKind::AddrInUse => bind(0),
        bound => bound,
    };
    let server = server
        .with_context(|| format!("cannot listen on port {port}; --port 0 takes a free one"))?;
    let address = server.address()?;
    say!("{address}")?;
    note!("Games are kept in {}. Ctrl-C stops the server.", games.display());
    let redirect = (!args.no_open).then(|| open_browser(&address));
    if let Some(Err(_)) = redirect {
        note!("No browser could be started; open the address above in one.");
    }
    server.run(&stop)
}

/// Any user of the machine can read a program's arguments. So, as in Jupyter, the browser is given a
/// private file that leads to the address. The file goes when the result is dropped.
fn open_browser(address: &str) -> io::Result<NamedTempFile> {
    let mut page = tempfile::Builder::new().prefix("lasca-").suffix(".html").tempfile()?;
    write!(
        page,
        r#"<!doctype html><meta http-equiv="refresh" content="0;url={address}"><a href="{address}">Open lasca</a>"#
    )?;
    open::that_detached(page.path()).map(|()| page)
}
