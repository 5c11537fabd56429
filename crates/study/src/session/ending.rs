//! How a game ends.

use lasca_players::Level;
use lasca_rules::{Colour, Outcome};

use super::{Refusal, Session};
use crate::wording::ending;

pub(super) const TERMINATION_TAG: &str = "Termination";

impl Session {
    /// Between two people, it is the side to move that resigns.
    pub(super) fn resign(&mut self) -> Result<(), Refusal> {
        self.check_in_play()?;
        let loser = self.setup.engine_side.map_or(self.game_position().mover(), |side| !side);
        self.concede(loser, format!("{} wins: {loser} resigned.", !loser));
        Ok(())
    }

    pub(super) fn agree_draw(&mut self) -> Result<(), Refusal> {
        self.check_in_play()?;
        if self.setup.engine_side.is_some() {
            return Err("The engine plays on. Only two people can agree a draw.".into());
        }
        self.conclude(Outcome::Draw, "Drawn by agreement.");
        Ok(())
    }

    pub(super) fn concede(&mut self, loser: Colour, reason: String) {
        self.conclude(Outcome::Win(!loser), &reason);
    }

    fn conclude(&mut self, outcome: Outcome, reason: &str) {
        let (end, tree) = (self.tree.end(), self.edit());
        // Whatever a person had written in these tags is kept.
        let stated = [tree.take_result(), tree.tag(TERMINATION_TAG).map(str::to_owned)];
        stated.iter().flatten().for_each(|text| tree.annotation_mut(end).add_comment(text));
        tree.result = Some(outcome);
        tree.set_tag(TERMINATION_TAG, Some(reason));
        self.message = None;
        self.go_to(end);
    }

    pub(super) fn check_in_play(&self) -> Result<(), Refusal> {
        match self.tree.result {
            _ if self.is_in_play() => Ok(()),
            Some(_) => Err("The game is over.".into()),
            None => Err("This game is being studied, not played.".into()),
        }
    }

    /// How the game ended, if it has.
    pub(super) fn reason_for_result(&self) -> Option<String> {
        let (result, rules) = (self.tree.result?, self.tree.rules());
        let verdict = match result {
            Outcome::Win(winner) => format!("{winner} wins"),
            Outcome::Draw => "Drawn".to_owned(),
        };
        let is_on_board = rules.outcome(self.game_position()) == Some(result);
        Some(match self.tree.tag(TERMINATION_TAG) {
            _ if is_on_board => ending(rules, self.game_position())?,
            Some(reason) if reason.starts_with(&verdict) => reason.to_owned(),
            Some(reason) => format!("{verdict}: {reason}"),
            None => format!("{verdict}."),
        })
    }

    /// Why no move can be played from the position on the board, if none can. Study can go on from
    /// where a game was given up.
    pub(super) fn ending(&self) -> Option<String> {
        let is_at_end = !self.setup.is_study && self.at == self.tree.end();
        let reason = is_at_end.then(|| self.reason_for_result()).flatten();
        reason.or_else(|| ending(self.tree.rules(), self.position()))
    }

    pub(super) fn check_not_over(&self) -> Result<(), Refusal> {
        self.ending().map_or(Ok(()), |_| Err("The game is over.".into()))
    }

    /// After a game against a level: the next one up for a win, and the next one down for a loss.
    pub(super) fn suggested_level(&self) -> Option<Level> {
        let (level, engine) = (self.setup.opponent.level?, self.setup.engine_side?);
        let steps =
            match self.tree.result.filter(|_| !self.setup.is_study && !self.is_on_puzzle())? {
                Outcome::Win(winner) if winner == engine => -1,
                Outcome::Win(_) => 1,
                Outcome::Draw => 0,
            };
        Some(level.step(steps).unwrap_or(level))
    }
}
