//! The two clocks. They know of time only through ticks.

use std::time::Duration;

use lasca_arena::{TimeControl, read_time};
use lasca_rules::{Colour, GameTree};

use super::Session;
use super::setup::CLOCK_TAG;

/// The seconds that each side had left after the last move.
const TAGS: [&str; 2] = ["WhiteTimeLeft", "BlackTimeLeft"];

#[derive(Clone, Copy, Debug)]
pub(super) struct Clocks {
    pub remaining: [Duration; 2],
    pub increment: Duration,
}

impl Clocks {
    /// Full clocks, unless the record was saved in the middle of a game with the same control.
    pub(super) fn new(control: TimeControl, tree: &GameTree) -> Self {
        let is_same = tree.tag(CLOCK_TAG) == Some(&control.to_string()) && tree.result.is_none();
        let saved = |name: &str| tree.tag(name).filter(|_| is_same).and_then(read_time);
        Self {
            remaining: TAGS.map(|name| saved(name).unwrap_or(control.initial)),
            increment: control.increment,
        }
    }
}

impl Session {
    /// Whose clock runs. None does after the game, or while an earlier position is on the board.
    pub(super) fn running_clock(&self) -> Option<Colour> {
        let is_live = self.tree.children(self.at).is_empty() && self.tree.result.is_none();
        (self.clocks.is_some() && is_live && self.ending().is_none())
            .then(|| self.position().mover())
    }

    pub(super) fn tick(&mut self, elapsed: Duration) {
        let (Some(mover), Some(clocks)) = (self.running_clock(), &mut self.clocks) else { return };
        let left = &mut clocks.remaining[mover.index()];
        *left = left.saturating_sub(elapsed);
        if left.is_zero() {
            self.concede(mover, format!("{} wins: {mover} ran out of time.", !mover));
        }
    }

    /// Gives the side to move its increment, just before its move is made.
    pub(super) fn press_clock(&mut self) {
        let (Some(mover), Some(clocks)) = (self.running_clock(), &mut self.clocks) else { return };
        clocks.remaining[mover.index()] += clocks.increment;
        for (name, left) in TAGS.into_iter().zip(clocks.remaining) {
            self.edit().set_tag(name, Some(&format!("{:.1}", left.as_secs_f64())));
        }
    }
}
