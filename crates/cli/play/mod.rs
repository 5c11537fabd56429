//! `lasca play`: a session, shown on a full screen or as lines of text.

mod help;
mod plain;
mod screen;
mod terminal;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, bail};
use lasca_arena::TimeControl;
use lasca_host::{Host, Storage};
use lasca_players::{EngineSpec, Level, PlayerSpec};
use lasca_rules::{Colour, GameTree, Position};
use lasca_study::{Engines, Opponent, Session, Setup};

use crate::options::{NamingArgs, RulesArgs};
use crate::output::note;
use crate::{records, user_files};

/// Play a game in the terminal, or study a recorded one
#[derive(Debug, clap::Args)]
#[command(after_help = format!("{}

Examples:
  lasca play
  lasca play --against runs/default --colour black --level 8 --clock 5m+3s
  lasca play game.txt", lasca_players::HELP))]
pub(crate) struct Args {
    /// A game record to step through; with --colour, to play on from its end
    #[arg(conflicts_with = "position")]
    file: Option<PathBuf>,
    /// Which game in the file
    #[arg(long, value_name = "N", default_value_t = 1, requires = "file")]
    game: u32,
    /// The opponent
    #[arg(long, value_name = "PLAYER", default_value = "builtin")]
    against: OsString,
    /// Your side, or both for two people [default: white]
    #[arg(long, alias = "color", ignore_case = true)]
    colour: Option<Side>,
    /// How well the opponent plays: 1 to 10, or easy (2), medium (6), hard (8) or max (10)
    /// [default: medium, unless PLAYER has limits of its own]
    #[arg(long)]
    level: Option<Level>,
    /// Each side's time and its gain with each move, such as 5m+3s; bare numbers are seconds
    #[arg(long, value_name = "TIME+GAIN")]
    clock: Option<TimeControl>,
    /// Where to start
    #[arg(long, value_name = "P", default_value = "startpos")]
    position: Position,
    #[command(flatten)]
    naming: NamingArgs,
    /// Use lines of text, as is done without a terminal
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    rules: RulesArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Side {
    White,
    Black,
    Both,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let mut host = args.host()?;
    // After a record on standard input, the full screen takes its keys from the terminal itself.
    let has_keys =
        io::stdin().is_terminal() || args.file.as_deref().is_some_and(user_files::is_stream);
    let played = show(&mut host, args.plain || !has_keys);
    host.finish_review();
    match terminal::keep(&mut host) {
        Ok(None) => {}
        Ok(Some(saved)) => note!("{saved}"),
        Err(cause) => bail!(
            "the game could not be saved ({cause:#}), so here it is:\n{}",
            host.session().tree()
        ),
    }
    played
}

/// Shows a session until the person leaves: on the full screen if there is a terminal for it.
pub(crate) fn show(host: &mut Host, wants_plain: bool) -> Result<()> {
    if wants_plain || !io::stdout().is_terminal() { plain::run(host) } else { screen::run(host) }
}

impl Args {
    fn host(&self) -> Result<Host> {
        let (mut opponent, mut setup) = (PlayerSpec::load(&self.against)?, Setup::default());
        let rules = self.rules.resolve(opponent.rules())?;
        let (mut file, mut tree) = match &self.file {
            Some(path) => records::open(path, self.game, self.rules, rules, self.naming.get())?,
            None => (None, GameTree::new(rules, self.position)),
        };
        // A game that was saved in the middle keeps its level and its clock, unless flags say otherwise.
        let saved = Setup::resuming(&tree);
        let has_levels = opponent.has_search();
        let usual = (has_levels && !opponent.options.has_limits())
            .then_some(saved.opponent.level.unwrap_or(Level::MEDIUM));
        opponent.options.level = self.level.or(opponent.options.level).or(usual);
        opponent.check()?;
        setup.opponent =
            Opponent { name: opponent.name.clone(), level: opponent.options.level, has_levels };
        let only_opens = self.file.is_some() && self.colour.is_none() && self.clock.is_none();
        // A game that was played here and is over opens at its end, with its result.
        setup.is_study = only_opens && (saved.is_study || tree.result.is_none());
        (setup.clock, setup.naming) = (self.clock.or(saved.clock), self.naming.get());
        setup.engine_side = match self.colour {
            None if only_opens || !saved.is_study => saved.engine_side,
            None | Some(Side::White) => Some(Colour::Black),
            Some(Side::Black) => Some(Colour::White),
            Some(Side::Both) => None,
        };
        if !only_opens && !Setup::can_continue(&tree) {
            (file, tree) = (None, GameTree::new(tree.rules(), *tree.position(tree.end())));
        }
        let engines = Engines::new(tree.rules(), opponent, EngineSpec::builtin());
        let storage = Storage { file, owns_file: false, folder: PathBuf::new() };
        Ok(Host::new(Session::new(tree, setup), engines, storage))
    }
}
