//! The two clocks. They know of time only through ticks.

use std::time::Duration;

use lasca_arena::{TimeControl, read_time};
use lasca_rules::{Colour, GameTree};

use super::Session;
use super::setup::CLOCK_TAG;

/// The seconds that each side has left.
const TAGS: [&str; 2] = ["WhiteTimeLeft", "BlackTimeLeft"];

#[derive(Clone, Copy, Debug)]
pub(super) struct Clocks {
    pub remaining: [Duration; 2],
    pub control: TimeControl,
}

impl Clocks {
    /// Full clocks, unless the record was saved in a game with the same control.
    pub(super) fn new(control: TimeControl, tree: &GameTree) -> Self {
        let is_same = tree.tag(CLOCK_TAG).and_then(|it| it.parse().ok()) == Some(control);
        let saved = |name: &str| tree.tag(name).filter(|_| is_same).and_then(read_time);
        Self { remaining: TAGS.map(|name| saved(name).unwrap_or(control.initial)), control }
    }

    /// An eighth of the starting time, but from ten seconds to a minute.
    pub(super) fn warning_time(self) -> Duration {
        (self.control.initial / 8).clamp(Duration::from_secs(10), Duration::from_secs(60))
    }
}

impl Session {
    /// White's and Black's time, if the game has clocks. The tree's tags keep up with it.
    pub fn time_left(&self) -> Option<[Duration; 2]> {
        self.clocks.map(|clocks| clocks.remaining)
    }

    /// Whose clock runs, whichever position is on the board.
    pub(super) fn running_clock(&self) -> Option<Colour> {
        (self.clocks.is_some() && self.is_in_play()).then(|| self.game_position().mover())
    }

    pub(super) fn tick(&mut self, elapsed: Duration) {
        if let Some(mover) = self.running_clock()
            && self.change_clock(mover, |left, _| left.saturating_sub(elapsed)).is_zero()
        {
            self.concede(mover, format!("{} wins: {mover} ran out of time.", !mover));
        }
    }

    /// Gives the side to move its increment, just before its move is made.
    pub(super) fn press_clock(&mut self) {
        if let Some(mover) = self.running_clock() {
            self.change_clock(mover, |left, control| left + control.increment);
        }
    }

    fn change_clock(
        &mut self,
        side: Colour,
        change: impl FnOnce(Duration, TimeControl) -> Duration,
    ) -> Duration {
        let clocks = self.clocks.as_mut().expect("a clock is running");
        let left = change(clocks.remaining[side.index()], clocks.control);
        clocks.remaining[side.index()] = left;
        self.write_clocks();
        left
    }

    /// This is no new revision, or screens would draw the whole record again at every tick.
    pub(super) fn write_clocks(&mut self) {
        for (name, left) in TAGS.into_iter().zip(self.time_left().into_iter().flatten()) {
            self.tree.set_tag(name, Some(&format!("{:.1}", left.as_secs_f64())));
        }
    }
}
