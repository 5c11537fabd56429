//! The game as lines of text.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::session::{Event, Session};
use crate::notation::{TEXT_WIDTH, diagram, move_label, whites_chances};
use crate::output::{printable, say};
use crate::{signals, text_file};

const PAUSE: Duration = Duration::from_millis(2);

pub(super) fn run(session: &mut Session) -> Result<()> {
    let interrupted = signals::catch_with_hang_up()?;
    // Reading is on a thread of its own, so that a signal is seen while waiting for a line.
    let (sender, typed) = mpsc::sync_channel(0);
    thread::spawn(move || {
        text_file::lines(io::stdin().lock()).try_for_each(|line| sender.send(line))
    });

    say!(
        "Lasca, {} rules. {} Type a move, or help.",
        session.game().rules().variant,
        session.players()
    )?;
    let mut shown = String::new();
    loop {
        while let event = session.poll()
            && (event.is_some() || session.is_busy())
            && !interrupted.is_requested()
        {
            match event {
                Some(event) => tell(session, &event)?,
                None => thread::sleep(PAUSE),
            }
        }
        let view = view(session);
        if view != shown {
            say!("\n{view}")?;
            shown = view;
        }
        write!(io::stdout(), "> ").and_then(|()| io::stdout().flush())?;
        let line = loop {
            match typed.recv_timeout(20 * PAUSE) {
                _ if interrupted.is_requested() => return Ok(say!()?),
                Ok(line) => break line?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(say!()?),
            }
        };
        match (!line.trim().is_empty()).then(|| session.enter(&line)).flatten() {
            Some(Event::Quit) => return Ok(()),
            Some(event) => tell(session, &event)?,
            None => {}
        }
    }
}

fn tell(session: &Session, event: &Event) -> io::Result<()> {
    let game = session.game();
    match event {
        Event::Message(text) => say!("{}", printable(text)),
        Event::Help(text) | Event::Review(text) => say!("{text}"),
        Event::Hint(hint) => say!("Hint: {}", session.naming.write(game.position(), *hint)),
        Event::EngineMoved => game.plies().last().map_or(Ok(()), |(before, played)| {
            say!("{} plays {}", before.mover(), session.naming.write(&before, played))
        }),
        Event::Quit => Ok(()),
    }
}

/// The board, and all that goes with it.
fn view(session: &Session) -> String {
    let (game, naming) = (session.game(), session.naming);
    let mut lines = vec![diagram(game.position(), session.viewer, naming)];
    if let Some((ply, (before, played))) = game.plies().enumerate().last() {
        lines.push(format!(
            "Last move: {} {}",
            move_label(game, ply),
            naming.write(&before, played)
        ));
    }
    lines.extend(session.history().comment().map(|comment| format!("{{{}}}", printable(comment))));
    let best = session.analysis().map_or(&[][..], |analysis| &analysis.lines);
    if let Some(first) = best.first().filter(|_| session.shows_evaluation) {
        lines.push(format!(
            "White's chances: {:.0}%",
            100.0 * whites_chances(game.position(), first.score)
        ));
    }
    lines.extend(
        best.iter()
            .filter(|_| session.shows_lines)
            .map(|line| naming.line(game.position(), line, TEXT_WIDTH)),
    );
    lines.push(session.status());
    if !session.playable().is_empty() {
        lines.push(format!("Legal: {}", naming.choices(game.position(), &session.playable())));
    }
    lines.join("\n")
}
