//! A game and everything that can be done with it, whichever way it is shown.

mod saving;
mod thinking;

use anyhow::Result;
use lasca_rules::{Colour, Game, Move, MoveList, Outcome, Record};
use lasca_search::Analysis;

use super::command::Command;
use super::help;
use super::history::History;
use crate::notation::{Naming, ending, plies};
use crate::player::Contender;
use thinking::Jobs;

/// The draw is announced when it is this many plies away.
const DRAW_WARNING_PLIES: u16 = 20;

/// Something for the player to see.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Event {
    Message(String),
    /// The rules and the commands.
    Help(String),
    Review(String),
    /// The engine has played the last move on the board.
    EngineMoved,
    Hint(Move),
    Quit,
}

pub(super) struct Session {
    history: History,
    opponent: Contender,
    /// Who gives hints, lines and reviews.
    teacher: Contender,
    engine_side: Option<Colour>,
    /// The lines that some file holds.
    saved: Vec<Game>,
    jobs: Jobs,
    /// The teacher's view of the position on the board.
    analysis: Option<Analysis>,
    pub viewer: Colour,
    pub naming: Naming,
    pub shows_evaluation: bool,
    pub shows_lines: bool,
}

impl Session {
    pub(super) fn new(
        history: History,
        opponent: Contender,
        engine_side: Option<Colour>,
    ) -> Result<Self> {
        Ok(Self {
            saved: vec![history.source().game.clone()],
            teacher: Contender::load("builtin")?,
            viewer: engine_side.map_or(Colour::White, |side| !side),
            jobs: Jobs::default(),
            analysis: None,
            naming: Naming::default(),
            shows_evaluation: false,
            shows_lines: false,
            history,
            opponent,
            engine_side,
        })
    }

    pub(super) fn history(&self) -> &History {
        &self.history
    }

    pub(super) fn game(&self) -> &Game {
        self.history.game()
    }

    pub(super) fn analysis(&self) -> Option<&Analysis> {
        self.analysis.as_ref()
    }

    /// Who plays a side.
    pub(super) fn name(&self, colour: Colour) -> String {
        let source = self.history.source();
        let tag =
            source.tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(&colour.to_string()));
        // The record's players are not to be credited with moves that someone else has tried.
        let tag = tag.filter(|_| self.history.whole_game() == source.game);
        match (self.engine_side, self.opponent.options.level) {
            (Some(side), Some(level)) if side == colour => {
                format!("{} ({level})", self.opponent.name)
            }
            (Some(side), None) if side == colour => self.opponent.name.clone(),
            (Some(_), _) => "you".to_owned(),
            (None, _) => tag.map_or(format!("player {}", colour.index() + 1), |(_, name)| {
                crate::output::printable(name)
            }),
        }
    }

    pub(super) fn players(&self) -> String {
        match self.engine_side {
            None if self.history.source().tags.is_empty() => {
                "You move both sides; go gives the engine one.".to_owned()
            }
            _ => {
                format!("White: {}. Black: {}.", self.name(Colour::White), self.name(Colour::Black))
            }
        }
    }

    /// The moves that a person may play now.
    pub(super) fn playable(&self) -> MoveList {
        if self.ending().is_some() || self.is_engines_turn() {
            MoveList::default()
        } else {
            self.game().legal_moves()
        }
    }

    pub(super) fn ending(&self) -> Option<String> {
        self.history.concession().map(str::to_owned).or_else(|| ending(self.game()))
    }

    /// Whose turn it is and what they must know, or why the game is over.
    pub(super) fn status(&self) -> String {
        let (position, rules) = (self.game().position(), self.game().rules());
        if let Some(reason) = self.ending() {
            return format!("{reason} Type review or new.");
        }
        let duty = if position.must_capture() { "must capture" } else { "to move" };
        let turn = if self.is_engines_turn() {
            format!("{} is thinking.", position.mover())
        } else {
            format!("{} {duty}.", position.mover())
        };
        let source = self.history.source();
        let turn = match source.result.filter(|_| *self.game() == source.game) {
            Some(Outcome::Win(winner)) => {
                format!("{turn} The record ends here, as a win for {winner}.")
            }
            Some(Outcome::Draw) => format!("{turn} The record ends here, as a draw."),
            None => turn,
        };
        match rules.plies_to_draw(position) {
            left @ ..=DRAW_WARNING_PLIES => {
                format!("{turn} Draw in {} without a capture or a promotion.", plies(left))
            }
            _ => turn,
        }
    }

    /// Acts on a line typed at the prompt.
    pub(super) fn enter(&mut self, text: &str) -> Option<Event> {
        let refusal = match Command::parse(text) {
            Some(Ok(command)) => return self.obey(command),
            Some(Err(usage)) => usage.to_owned(),
            None if self.playable().is_empty() => self.status(),
            None => match self.game().read_move(text) {
                Ok(played) => {
                    self.play(played);
                    return None;
                }
                Err(cause @ lasca_rules::MoveError::Unreadable(_)) => {
                    format!("{cause}, or type help")
                }
                Err(cause) => cause.to_string(),
            },
        };
        Some(Event::Message(refusal))
    }

    /// Plays a legal move.
    pub(super) fn play(&mut self, played: Move) {
        self.history.play(played);
        self.board_changed();
    }

    pub(super) fn obey(&mut self, command: Command) -> Option<Event> {
        let (position, legal) = (*self.game().position(), self.game().legal_moves());
        let say = |text: &str| Some(Event::Message(text.to_owned()));
        match command {
            Command::Hint | Command::Moves | Command::Go | Command::Resign
                if self.ending().is_some() =>
            {
                return say("The game is over.");
            }
            Command::Hint if self.is_engines_turn() => return say("It is not your move."),
            Command::Hint => self.start_hint(),
            Command::Undo if !self.step(History::undo) => {
                return say("There is no move to take back.");
            }
            Command::Redo if !self.step(History::redo) => return say("There is no later move."),
            Command::Undo | Command::Redo => {}
            Command::First => while self.step(History::undo) {},
            Command::Last => while self.step(History::redo) {},
            Command::Moves => return say(&self.naming.choices(&position, &legal)),
            Command::Resign => {
                let loser = self.engine_side.map_or(position.mover(), |side| !side);
                self.concede(loser, format!("{} wins: {loser} resigned.", !loser));
            }
            Command::New => return self.start_anew(),
            Command::Go => {
                self.engine_side = Some(position.mover());
                self.board_changed();
            }
            Command::Level(_) if !self.opponent.has_search() => {
                return say("This opponent has no levels.");
            }
            Command::Level(level) => {
                self.opponent.options.set_level(level);
                self.jobs = Jobs::default();
                return say(&format!("The level is {level}."));
            }
            Command::Evaluation => self.shows_evaluation ^= true,
            Command::Lines => self.shows_lines ^= true,
            Command::Review => {
                self.start_review();
                return say("Reviewing the game...");
            }
            Command::Flip => self.viewer = !self.viewer,
            Command::Numbers => {
                self.naming =
                    if self.naming == Naming::Lasker { Naming::Algebraic } else { Naming::Lasker }
            }
            Command::Position => return say(&position.to_string()),
            Command::Save(path) => {
                return say(&self
                    .save(path)
                    .unwrap_or_else(|cause| format!("Not saved: {cause:#}")));
            }
            Command::Help => return Some(Event::Help(help::text(self.game().rules()))),
            Command::Quit => return Some(Event::Quit),
        }
        None
    }

    fn is_engines_turn(&self) -> bool {
        self.engine_side == Some(self.game().position().mover()) && self.ending().is_none()
    }

    /// Steps back or on to a person's turn or the game's end, and returns whether there was one.
    fn step(&mut self, step: fn(&mut History) -> bool) -> bool {
        let mut history = self.history.clone();
        while step(&mut history) {
            let is_persons_turn = self.engine_side != Some(history.game().position().mover());
            if is_persons_turn || !history.has_moves_ahead() {
                self.history = history;
                self.board_changed();
                return true;
            }
        }
        false
    }

    fn concede(&mut self, loser: Colour, reason: String) {
        self.history.concede(loser, reason);
        self.board_changed();
    }

    fn start_anew(&mut self) -> Option<Event> {
        let kept = match self.keep() {
            Ok(kept) => kept,
            Err(cause) => {
                return Some(Event::Message(format!(
                    "This game stays, because it could not be saved: {cause:#}"
                )));
            }
        };
        self.history =
            History::new(Record::new(Game::new(self.game().rules(), *self.game().start())));
        self.board_changed();
        let kept = kept.map(|saved| saved + "  ").unwrap_or_default();
        Some(Event::Message(format!("{kept}New game. {}", self.players())))
    }

    fn board_changed(&mut self) {
        (self.jobs, self.analysis) = (Jobs::default(), None);
    }
}
