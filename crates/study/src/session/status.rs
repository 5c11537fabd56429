//! The line that says how things stand.

use super::Session;
use crate::wording::plies;

/// The draw is announced when it is this many plies away.
const DRAW_WARNING_PLIES: u16 = 20;

impl Session {
    /// Whose turn it is and what they must know, or why the game is over.
    pub(super) fn status(&self) -> String {
        if let Some(status) = self.puzzle_status().or_else(|| self.ending()) {
            return status;
        }
        let (position, mover) = (self.position(), self.position().mover());
        if self.is_looking_back() {
            return format!(
                "Looking back. In the game it is {}'s move.",
                self.game_position().mover()
            );
        }
        let mut status = match () {
            _ if self.is_engines_turn() => format!("{mover} is thinking."),
            _ if position.must_capture() => format!("{mover} must capture."),
            _ => format!("{mover} to move."),
        };
        if let Some(reason) = self.reason_for_result().filter(|_| self.at == self.tree.end()) {
            status += &format!(" The record ends here. {reason}");
        }
        if let left @ ..=DRAW_WARNING_PLIES = self.tree.rules().plies_to_draw(position) {
            status += &format!(" Draw in {} without a capture or a promotion.", plies(left));
        }
        status
    }

    /// Whether a game is being played while the board shows another position.
    pub(super) fn is_looking_back(&self) -> bool {
        self.is_in_play() && self.at != self.tree.end()
    }
}
