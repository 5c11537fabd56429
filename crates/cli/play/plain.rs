//! The game as lines of text.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use lasca_host::Host;
use lasca_study::view::View;
use lasca_study::{Command, News};

use super::{help, terminal};
use crate::diagram::{TEXT_WIDTH, best_line, diagram};
use crate::output::{printable, say};
use crate::signals;

const PAUSE: Duration = Duration::from_millis(2);

pub(super) fn run(host: &mut Host) -> Result<()> {
    let interrupted = signals::catch_with_hang_up()?;
    // Reading is on a thread of its own, so that a signal or a fallen flag is seen meanwhile.
    let (sender, typed) = mpsc::sync_channel(0);
    thread::spawn(move || {
        lasca_store::lines(io::stdin().lock()).try_for_each(|line| sender.send(line))
    });

    let view = host.session().view();
    say!(
        "Lasca, {} rules. {} Type a move, or help.",
        view.rules.variant,
        printable(&terminal::players(&view))
    )?;
    let mut shown = String::new();
    loop {
        while let news = terminal::poll(host)
            && (news.is_some() || host.session().is_busy())
            && !interrupted.is_requested()
        {
            match news {
                Some(news) if tell(host, &news)?.is_break() => return Ok(()),
                Some(_) => {}
                None => thread::sleep(PAUSE),
            }
        }
        let text = draw(&host.session().view());
        if text != shown {
            say!("\n{text}")?;
            shown = text;
        }
        write!(io::stdout(), "> ").and_then(|()| io::stdout().flush())?;
        let revision = host.session().revision();
        while host.session().revision() == revision {
            match typed.recv_timeout(20 * PAUSE) {
                _ if interrupted.is_requested() => return Ok(say!()?),
                Ok(line) => {
                    let line = Some(line?).filter(|line| !line.trim().is_empty());
                    line.into_iter().for_each(|line| host.obey(Command::Type(line)));
                    break;
                }
                Err(RecvTimeoutError::Timeout) => host.tick(),
                Err(RecvTimeoutError::Disconnected) => return Ok(say!()?),
            }
        }
    }
}

fn tell(host: &Host, news: &News) -> io::Result<ControlFlow<()>> {
    let view = host.session().view();
    let text = match news {
        News::Message(text) => Some(printable(text)),
        News::Help => Some(help::text(&view)),
        News::Reviewed => terminal::review_summary(host),
        News::EngineMoved => {
            view.last_move.map(|last| format!("{} plays {}", last.mover, last.text))
        }
        News::Quit => return Ok(ControlFlow::Break(())),
    };
    text.map_or(Ok(()), |text| say!("{text}")).map(ControlFlow::Continue)
}

/// The board, and all that goes with it.
fn draw(view: &View) -> String {
    let mut lines = Vec::from_iter(terminal::topic(view));
    if let Some(last) = view.line.iter().find(|ply| ply.node == view.node) {
        let place = if view.is_in_variation { " (in a variation)" } else { "" };
        lines.push(format!("Last move: {} {}{}{place}", last.label, last.text, last.marks));
    }
    lines.extend(terminal::notes(view));
    lines.extend(view.evaluation.as_ref().map(|evaluation| evaluation.text.clone()));
    lines.extend(view.lines.iter().map(|line| best_line(&line.line, TEXT_WIDTH)));
    lines.extend(
        view.clocks
            .as_ref()
            .map(|it| format!("Clock: White {}, Black {}", it.times[0], it.times[1])),
    );
    lines.push(terminal::status(view));
    if !view.legal.is_empty() {
        lines.push(format!("Legal: {}", view.legal.join(", ")));
    }
    let lines: Vec<String> = lines.iter().map(|line| printable(line)).collect();
    format!("{}\n{}", diagram(&view.board.0, view.viewer, view.naming), lines.join("\n"))
}
