//! `lasca play`: one [`Session`], shown on a full screen or as lines of text.

mod command;
mod help;
mod history;
mod job;
mod plain;
mod screen;
mod session;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use lasca_rules::{Colour, Game, Position, Record};

use crate::level::Level;
use crate::notation::Naming;
use crate::options::RulesArgs;
use crate::output::{note, printable};
use crate::player::{self, Contender};
use crate::records;
use history::History;
use session::Session;

/// Play a game in the terminal, or study a recorded one
#[derive(Debug, clap::Args)]
#[command(after_help = format!("{}

Examples:
  lasca play
  lasca play --against runs/default --colour black --level hard
  lasca play game.txt", player::HELP))]
pub(crate) struct Args {
    /// A game record to step through; with --colour, to play on from its end
    #[arg(conflicts_with = "position")]
    file: Option<PathBuf>,
    /// Which game in the file
    #[arg(long, value_name = "N", default_value_t = 1, requires = "file")]
    game: u32,
    /// The opponent
    #[arg(long, value_name = "PLAYER", default_value = "builtin")]
    against: String,
    /// Your side, or both for two people [default: white]
    #[arg(long, alias = "color", ignore_case = true)]
    colour: Option<Side>,
    /// How well the opponent plays [default: medium, unless PLAYER has limits of its own]
    #[arg(long, ignore_case = true)]
    level: Option<Level>,
    /// Where to start
    #[arg(long, value_name = "P", default_value = "startpos")]
    position: Position,
    /// Name squares by Lasker's numbers
    #[arg(long)]
    numbers: bool,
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
    let mut session = args.session()?;
    let has_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    let played = if args.plain || !has_terminal {
        plain::run(&mut session)
    } else {
        screen::run(&mut session)
    };
    match session.keep() {
        Ok(None) => {}
        Ok(Some(saved)) => note!("{}", printable(&saved)),
        Err(cause) => {
            note!(
                "The game could not be saved ({cause:#}), so here it is:\n{}",
                session.records_text()
            )
        }
    }
    played
}

impl Args {
    fn session(&self) -> Result<Session> {
        let mut opponent = Contender::load(&self.against)?;
        let usual =
            (opponent.has_search() && !opponent.options.has_limits()).then_some(Level::Medium);
        opponent.options.level = self.level.or(opponent.options.level).or(usual);
        opponent.check()?;
        let rules = self.rules.resolve(opponent.rules())?;
        let record = match &self.file {
            Some(path) => records::read_one(path, self.game, self.rules, rules)?,
            None => Record::new(Game::new(rules, self.position)),
        };
        let is_study = self.file.is_some() && self.colour.is_none();
        let engine_side = match self.colour {
            _ if is_study => None,
            None | Some(Side::White) => Some(Colour::Black),
            Some(Side::Black) => Some(Colour::White),
            Some(Side::Both) => None,
        };
        let mut history = History::new(record);
        while !is_study && history.redo() {}
        let mut session = Session::new(history, opponent, engine_side)?;
        (session.shows_lines, session.shows_evaluation) = (is_study, is_study);
        session.naming = if self.numbers { Naming::Lasker } else { Naming::Algebraic };
        Ok(session)
    }
}
