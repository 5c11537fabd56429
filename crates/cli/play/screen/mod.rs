//! The game on a full screen.

mod board;
mod geometry;
mod input;
mod panel;
mod state;
#[cfg(test)]
mod tests;
mod view;

use std::mem::ManuallyDrop;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, io, thread};

use anyhow::Result;
use lasca_host::Host;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::{cursor, execute};

use crate::signals;
use state::Screen;

/// The longest wait for input before looking at the engine and the clock again.
const FRAME: Duration = Duration::from_millis(30);

pub(super) fn run(host: &mut Host) -> Result<()> {
    let interrupted = signals::catch_with_hang_up()?;
    let _restore = Restore;
    // Its destructor would panic if the terminal had gone; `Restore` does that work instead.
    let mut terminal = ManuallyDrop::new(ratatui::try_init()?);
    execute!(io::stdout(), EnableMouseCapture)?;
    // Reading never returns once the terminal has gone, so it is on a thread that can be left behind.
    let (sender, events) = mpsc::channel();
    thread::spawn(move || while sender.send(event::read()).is_ok() {});
    let mut screen =
        Screen::new(host, env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()));
    while !screen.is_done && !interrupted.is_requested() {
        screen.tick(Instant::now());
        terminal.draw(|frame| view::draw(&mut screen, frame))?;
        if let Ok(event) = events.recv_timeout(FRAME) {
            screen.handle(&event?);
        }
    }
    Ok(())
}

/// Gives the terminal back, however the game ends.
struct Restore;

impl Drop for Restore {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), DisableMouseCapture, cursor::Show);
        let _ = ratatui::try_restore();
    }
}
