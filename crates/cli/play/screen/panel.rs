//! The panel beside the board: players, the column pointed at, advice, moves and buttons.

use lasca_rules::Colour;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::state::Screen;
use crate::notation::{move_label, whites_chances};
use crate::output::printable;

const BUTTONS: [&[&str]; 3] = [
    &["hint", "undo", "redo", "eval", "lines"],
    &["new", "resign", "review", "flip"],
    &["save", "numbers", "help", "quit"],
];

pub(super) fn draw(screen: &mut Screen<'_>, buffer: &mut Buffer) {
    let (area, session) = (screen.geometry.panel, &*screen.session);
    let mut top =
        vec![Line::from(format!("Lasca, {} rules", session.game().rules().variant)).bold()];
    top.extend(Colour::ALL.map(|colour| Line::from(format!("{colour}: {}", session.name(colour)))));
    top.push(Line::default());
    top.extend(pointed_column(screen));
    top.extend(advice(screen, usize::from(area.width)));

    let comment = session.history().comment().map(printable);
    let heights =
        [top.len() as u16 + 1, if comment.is_some() { 3 } else { 0 }, BUTTONS.len() as u16]
            .map(Constraint::Length);
    let [top_area, moves_area, comment_area, buttons_area] =
        Layout::vertical([heights[0], Constraint::Fill(1), heights[1], heights[2]]).areas(area);
    Paragraph::new(top).render(top_area, buffer);
    Paragraph::new(moves(screen, usize::from(moves_area.height.saturating_sub(1))))
        .render(moves_area, buffer);
    Paragraph::new(comment.unwrap_or_default())
        .italic()
        .wrap(Wrap { trim: true })
        .render(comment_area, buffer);

    screen.buttons.clear();
    for (words, y) in BUTTONS.iter().zip(buttons_area.y..) {
        let mut x = buttons_area.x;
        for &word in *words {
            let button = Rect::new(x, y, word.len() as u16 + 2, 1);
            buffer.set_string(x, y, format!("[{word}]"), Style::new());
            screen.buttons.push((button, word));
            x = button.right();
        }
    }
}

/// The whole stack under the cursor.
fn pointed_column(screen: &Screen<'_>) -> [Line<'static>; 2] {
    let name = screen.session.naming.square(screen.cursor);
    let Some(column) = screen.shown_position().column(screen.cursor) else {
        return [format!("{name}: empty").into(), Line::default()];
    };
    let rank = if column.commander().is_officer { "officer" } else { "soldier" };
    let stack = [Span::raw("top ")]
        .into_iter()
        .chain(column.counters().map(|counter| screen.counter(counter)))
        .chain([Span::raw(" bottom")]);
    [format!("{name}: {} {rank}, {} high", column.owner(), column.height()).into(), stack.collect()]
}

/// The evaluation bar and the best lines, as far as they are switched on. They keep their height
/// while there is nothing to show, so that the rest does not jump about.
fn advice(screen: &Screen<'_>, width: usize) -> Vec<Line<'static>> {
    let (session, position) = (&*screen.session, screen.session.game().position());
    let best = session.analysis().map_or(&[][..], |analysis| &analysis.lines);
    let mut lines = Vec::new();
    if session.shows_evaluation {
        let bar = best.first().map(|line| {
            let (chances, length) = (whites_chances(position, line.score), width - 12);
            let filled = (chances * length as f32).round() as usize;
            format!(
                "White {:>3.0}% {}{}",
                100.0 * chances,
                "█".repeat(filled),
                "░".repeat(length - filled)
            )
        });
        lines.extend([Line::default(), bar.unwrap_or_default().into()]);
    }
    if session.shows_lines {
        lines.push(format!("Best for {}:", position.mover()).into());
        let line =
            |rank: usize| best.get(rank).map(|line| session.naming.line(position, line, width));
        lines.extend((0..3).map(|rank| Line::from(line(rank).unwrap_or_default())));
    }
    lines
}

/// As many numbered moves as fit, around the last one played, which is marked.
fn moves(screen: &Screen<'_>, height: usize) -> Vec<Line<'static>> {
    let (game, played) =
        (screen.session.history().whole_game(), screen.session.game().moves().len());
    let (mut rows, mut current) = (Vec::<Line<'_>>::new(), 0);
    for (ply, (position, next)) in game.plies().enumerate() {
        if position.mover() == Colour::White || ply == 0 {
            let gap = if position.mover() == Colour::White { 0 } else { 13 };
            rows.push(format!("{:>4}{:gap$}", move_label(&game, ply), "").into());
        }
        let is_last = ply + 1 == played;
        let text = format!(
            "{}{:<14}",
            if is_last { '>' } else { ' ' },
            screen.session.naming.write(&position, next)
        );
        let row = rows.len() - 1;
        rows[row].push_span(if is_last { text.bold() } else { text.into() });
        current = if is_last { row } else { current };
    }
    let first = (current + 1 + height / 3).min(rows.len()).saturating_sub(height);
    rows.into_iter().skip(first).take(height).collect()
}
