//! The game itself: moves, take-backs, the engine's turns, and pausing it for study.

use lasca_arena::{Clock, Forfeit};
use lasca_players::Level;
use lasca_rules::{Move, NodeId, Position};

use super::{Advice, News, Purpose, Refusal, Session};
use crate::Task;

impl Session {
    /// Whether there is an unfinished game that is not paused.
    pub(super) fn is_in_play(&self) -> bool {
        !self.setup.is_study && self.tree.result.is_none() && !self.is_showing_answer()
    }

    /// Where the game stands, whichever position is on the board.
    pub(super) fn game_position(&self) -> &Position {
        self.tree.position(self.tree.end())
    }

    pub(super) fn is_engines_turn(&self) -> bool {
        self.is_in_play() && self.setup.engine_side == Some(self.game_position().mover())
    }

    pub(super) fn play_own_move(&mut self, played: Move) {
        match self.judge_retry(played) {
            None if self.is_in_play() => self.play_in_game(played),
            None => self.try_move(played),
            Some(Ok(praise)) => {
                self.try_move(played);
                self.say(praise);
            }
            Some(Err(reason)) => {
                self.route.clear();
                self.say(format!("{reason} Try again."));
            }
        }
    }

    /// Adds a legal move to the game. The board follows, unless it shows an earlier position.
    pub(super) fn play_in_game(&mut self, played: Move) {
        self.press_clock();
        self.taken_back.clear();
        let end = self.tree.end();
        let next = self.change_main_line(|tree| {
            let next = tree.child(end, played).unwrap_or_else(|| tree.add(end, played));
            tree.end_at(next);
            next
        });
        if self.at == end || self.tree.result.is_some() {
            self.go_to(next);
        }
    }

    /// The moves that are taken back stay in the record, as a variation. The clocks keep their times.
    pub(super) fn take_back(&mut self) -> Result<(), Refusal> {
        let earlier = self.last_persons_turn().ok_or("There is no move to take back.")?;
        self.taken_back.push(self.tree.end());
        self.move_game_to(earlier);
        Ok(())
    }

    pub(super) fn put_back(&mut self) -> Result<(), Refusal> {
        let later = self.taken_back.pop().filter(|&id| self.tree.contains(id));
        self.move_game_to(later.ok_or("There is no later move.")?);
        Ok(())
    }

    /// Where a take-back leads.
    pub(super) fn last_persons_turn(&self) -> Option<NodeId> {
        let is_persons =
            |&id: &NodeId| self.setup.engine_side != Some(self.tree.position(id).mover());
        self.tree.ancestors(self.tree.end()).skip(1).find(is_persons)
    }

    pub(super) fn move_game_to(&mut self, id: NodeId) {
        self.abandon(Purpose::Reply);
        self.change_main_line(|tree| tree.end_at(id));
        self.go_to(id);
    }

    pub(super) fn ask_for_reply(&mut self) {
        if !self.is_engines_turn() {
            self.abandon(Purpose::Reply);
        } else if self.requests.get(Purpose::Reply).is_none() {
            let clock = self
                .clocks
                .map(|it| Clock { remaining: it.remaining, increment: it.control.increment });
            let (game, level) = (self.tree.main_line(), self.setup.opponent.level);
            let task = self.defence_task().unwrap_or(Task::Reply { game, level, clock });
            self.request(Purpose::Reply, task);
        }
    }

    pub(super) fn take_reply(&mut self, reply: Result<Move, Forfeit>) {
        self.requests.close(Purpose::Reply);
        let mover = self.game_position().mover();
        match reply {
            Ok(played) => self.play_engines_move(played),
            Err(forfeit) => self.concede(mover, format!("{} wins by forfeit ({forfeit}).", !mover)),
        }
    }

    pub(super) fn play_engines_move(&mut self, played: Move) {
        self.play_in_game(played);
        if self.at == self.tree.end() {
            self.tell(News::EngineMoved);
        } else {
            self.say(format!("The game has gone on: {}.", self.numbered_move(self.tree.end())));
        }
    }

    pub(super) fn hand_over(&mut self) {
        self.setup.engine_side = Some(self.position().mover());
        self.write_setup();
        self.go_to(self.at);
    }

    pub(super) fn study(&mut self) {
        (self.setup.is_study, self.advice) = (true, Advice::new(true));
        self.leave_puzzle();
        self.go_to(self.at);
    }

    pub(super) fn can_resume(&self) -> bool {
        self.setup.is_study
            && self.is_own_game()
            && self.tree.result.is_none()
            && !self.is_on_puzzle()
    }

    pub(super) fn resume(&mut self) -> Result<(), Refusal> {
        self.can_resume().then_some(()).ok_or("There is no game to go back to.")?;
        (self.setup.is_study, self.advice) = (false, Advice::new(false));
        self.write_setup();
        self.go_to(self.tree.end());
        Ok(())
    }

    pub(super) fn set_level(&mut self, level: Level) -> Result<(), Refusal> {
        if !self.setup.opponent.has_levels {
            return Err("This opponent has no levels.".into());
        }
        self.setup.opponent.level = Some(level);
        if self.is_in_play() {
            self.write_setup();
        }
        self.abandon(Purpose::Reply);
        self.say(format!(
            "The level is {}.",
            level.name().map_or(level.number().to_string(), str::to_owned)
        ));
        Ok(())
    }
}
