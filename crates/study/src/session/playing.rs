//! Making moves, the engine's turns, and how a game ends.

use lasca_arena::{Clock, Forfeit};
use lasca_players::Level;
use lasca_rules::{Colour, Move, NodeId, Outcome};

use super::setup::TERMINATION_TAG;
use super::{Advice, News, Purpose, Refusal, Session};
use crate::Task;
use crate::wording::{ending, plies};

/// The draw is announced when it is this many plies away.
const DRAW_WARNING_PLIES: u16 = 20;

impl Session {
    pub(super) fn play_own_move(&mut self, played: Move) {
        match self.judge_retry(played) {
            Some(Ok(praise)) => {
                self.play(played);
                self.say(praise);
            }
            Some(Err(reason)) => {
                self.route.clear();
                self.say(format!("{reason} Try again."));
            }
            None if self.play(played) => {
                self.say("This starts a variation: promote makes it the main line.")
            }
            None => {}
        }
        self.is_reply_due = true;
    }

    /// Plays a legal move, and returns whether it started a variation.
    pub(super) fn play(&mut self, played: Move) -> bool {
        self.press_clock();
        if let Some(known) = self.tree.child(self.at, played) {
            if self.is_game_on_board() {
                self.make_main_line(known);
            }
            self.go_to(known);
            return false;
        }
        let (mut from, end) = (self.at, self.tree.end_of_line(NodeId::ROOT));
        if from == end && self.tree.result.is_some() {
            from = self.repeat_last_move();
        }
        let next = self.edit().add(from, played);
        self.settle_result(end);
        if self.is_game_on_board() {
            self.make_main_line(next);
        }
        let is_variation = from != self.at || self.tree.children(from)[0] != next;
        self.go_to(next);
        is_variation
    }

    /// A record cannot both end at a move and go on from it, so one of the two lines repeats that
    /// move. Returns the copy, or at the start, which has no move, the start.
    fn repeat_last_move(&mut self) -> NodeId {
        let last =
            self.tree.parent(self.at).zip(self.tree.last_move(self.at).map(|(_, played)| played));
        last.map_or(self.at, |(parent, played)| self.edit().add(parent, played))
    }

    /// In a game against the engine, whatever is played is the main line, and moves that were taken
    /// back become the variation.
    fn is_game_on_board(&self) -> bool {
        self.setup.engine_side.is_some() && self.tree.result.is_none() && self.is_own_game()
    }

    pub(super) fn ask_for_reply(&mut self) {
        if self.is_engines_turn() && self.requests.get(Purpose::Reply).is_none() {
            let clock = self
                .running_clock()
                .and(self.clocks)
                .map(|it| Clock { remaining: it.remaining, increment: it.increment });
            let (game, level) = (self.tree.game(self.at), self.setup.opponent.level);
            let task = self.defence_task().unwrap_or(Task::Reply { game, level, clock });
            self.request(Purpose::Reply, task);
        }
    }

    pub(super) fn take_reply(&mut self, reply: Result<Move, Forfeit>) {
        self.requests.close(Purpose::Reply);
        let mover = self.position().mover();
        match reply {
            Ok(played) => {
                self.play(played);
                self.tell(News::EngineMoved);
            }
            Err(forfeit) => self.concede(mover, format!("{} wins by forfeit ({forfeit}).", !mover)),
        }
    }

    pub(super) fn resign(&mut self) -> Result<(), Refusal> {
        self.check_not_over()?;
        if self.setup.is_study {
            return Err("This game is being studied, not played.".into());
        }
        // Moves that were taken back are no part of the game that is given up.
        if self.tree.result.is_none() && !self.tree.children(self.at).is_empty() {
            let end = self.repeat_last_move();
            self.make_main_line(end);
            self.go_to(end);
        }
        let loser = self.setup.engine_side.map_or(self.position().mover(), |side| !side);
        self.concede(loser, format!("{} wins: {loser} resigned.", !loser));
        Ok(())
    }

    /// Ends the line that the board is on. Only on the main line is that the game's result.
    pub(super) fn concede(&mut self, loser: Colour, reason: String) {
        let end = self.tree.end_of_line(self.at);
        if self.tree.variation_start(end).is_none() && self.tree.result.is_none() {
            self.edit().result = Some(Outcome::Win(!loser));
            self.edit().set_tag(TERMINATION_TAG, Some(&reason));
        } else {
            self.edit().annotation_mut(end).add_comment(&reason);
        }
        (self.conceded, self.message) = (Some((end, reason)), None);
        self.go_to(end);
    }

    pub(super) fn hand_over(&mut self) -> Result<(), Refusal> {
        self.check_not_over()?;
        self.setup.engine_side = Some(self.position().mover());
        if self.setup.is_study {
            (self.setup.is_study, self.suspended, self.advice) = (false, None, Advice::new(false));
            self.viewer = !self.position().mover();
        }
        self.restate_players();
        self.go_to(self.at);
        self.is_reply_due = true;
        Ok(())
    }

    pub(super) fn study(&mut self) {
        if !self.setup.is_study {
            self.suspended = Some((self.setup.engine_side, self.clocks));
        }
        (self.setup.engine_side, self.setup.is_study) = (None, true);
        (self.clocks, self.conceded, self.advice) = (None, None, Advice::new(true));
        self.go_to(self.at);
    }

    pub(super) fn can_resume(&self) -> bool {
        self.suspended.is_some() && self.tree.result.is_none()
    }

    pub(super) fn resume(&mut self) -> Result<(), Refusal> {
        let suspended = self
            .suspended
            .filter(|_| self.can_resume())
            .ok_or("There is no game to go back to.")?;
        (self.setup.engine_side, self.clocks) = suspended;
        (self.setup.is_study, self.suspended, self.advice) = (false, None, Advice::new(false));
        self.go_to(self.tree.end_of_line(NodeId::ROOT));
        Ok(())
    }

    pub(super) fn set_level(&mut self, level: Level) -> Result<(), Refusal> {
        if !self.setup.opponent.has_levels {
            return Err("This opponent has no levels.".into());
        }
        self.setup.opponent.level = Some(level);
        self.restate_players();
        self.abandon(Purpose::Reply);
        self.say(format!(
            "The level is {}.",
            level.name().map_or(level.number().to_string(), str::to_owned)
        ));
        Ok(())
    }

    fn restate_players(&mut self) {
        if self.is_own_game() && self.tree.result.is_none() && !self.setup.is_study {
            self.write_setup();
        }
    }

    /// Whether the engine is to move by itself. Looking at an earlier position does not set it off.
    pub(super) fn is_engines_turn(&self) -> bool {
        let is_due = self.is_reply_due || self.tree.children(self.at).is_empty();
        self.is_engines_side_to_move() && is_due && self.ending().is_none()
    }

    pub(super) fn is_engines_side_to_move(&self) -> bool {
        self.setup.engine_side == Some(self.position().mover())
    }

    /// Why the game is over at the position on the board, if it is.
    pub(super) fn ending(&self) -> Option<String> {
        let conceded = self.conceded.as_ref().filter(|(at, _)| *at == self.at);
        conceded
            .map(|(_, reason)| reason.clone())
            .or_else(|| ending(self.tree.rules(), self.position()))
    }

    pub(super) fn check_not_over(&self) -> Result<(), Refusal> {
        self.ending().map_or(Ok(()), |_| Err("The game is over.".into()))
    }

    /// After a game against a level: the next one up for a win, and the next one down for a loss.
    pub(super) fn suggested_level(&self) -> Option<Level> {
        let (level, engine) = (self.setup.opponent.level?, self.setup.engine_side?);
        self.ending().filter(|_| self.at == self.tree.end_of_line(NodeId::ROOT))?;
        let steps = match self.tree.result? {
            Outcome::Win(winner) if winner == engine => -1,
            Outcome::Win(_) => 1,
            Outcome::Draw => 0,
        };
        Some(level.step(steps).unwrap_or(level))
    }

    /// Whose turn it is and what they must know, or why the game is over.
    pub(super) fn status(&self) -> String {
        if let Some(reason) = self.ending() {
            return reason;
        }
        let (position, mover) = (self.position(), self.position().mover());
        if let Some(left) = self.puzzle_plies().filter(|_| !self.is_engines_side_to_move()) {
            return format!("{mover} to move and win in {}.", plies(left));
        }
        let mut status = match () {
            _ if self.is_engines_turn() => format!("{mover} is thinking."),
            _ if self.is_engines_side_to_move() => {
                format!("{mover} moved next; step back or on to play.")
            }
            _ if position.must_capture() => format!("{mover} must capture."),
            _ => format!("{mover} to move."),
        };
        let is_end =
            self.tree.children(self.at).is_empty() && self.tree.variation_start(self.at).is_none();
        match self.tree.result.filter(|_| is_end) {
            Some(Outcome::Win(winner)) => {
                status += &format!(" The record ends here, as a win for {winner}.")
            }
            Some(Outcome::Draw) => status += " The record ends here, as a draw.",
            None => {}
        }
        if self.clocks.is_some() && self.tree.result.is_none() && self.running_clock().is_none() {
            status += " The clocks are stopped.";
        }
        if let left @ ..=DRAW_WARNING_PLIES = self.tree.rules().plies_to_draw(position) {
            status += &format!(" Draw in {} without a capture or a promotion.", plies(left));
        }
        status
    }
}
