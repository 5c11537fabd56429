//! The panel beside the board: players, the column pointed at, advice, moves and buttons.

use lasca_rules::Colour;
use lasca_study::view::{Evaluation, View};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::state::Screen;
use crate::diagram::best_line;
use crate::output::printable;
use crate::play::terminal;

const BUTTONS: [&[&str]; 3] = [
    &["hint", "undo", "redo", "eval", "lines"],
    &["new", "resign", "review", "flip"],
    &["save", "numbers", "help", "quit"],
];
/// In study, these take the middle row's place.
const STUDY_BUTTONS: &[&str] = &["review", "mistake", "variation"];
/// In a puzzle, these are all that there are.
const PUZZLE_BUTTONS: [&[&str]; 3] =
    [&["hint", "solve", "undo"], &["skip", "study", "flip"], &["numbers", "help", "quit"]];

pub(super) fn draw(screen: &mut Screen<'_>, buffer: &mut Buffer) {
    let (area, view) = (screen.geometry.panel, &screen.view);
    let title = if view.is_in_variation { "In a variation" } else { "Lasca" };
    let mut top = vec![Line::from(format!("{title}, {} rules", view.rules.variant)).bold()];
    let topic = Line::from(terminal::topic(view).unwrap_or_default()).italic();
    if view.puzzle.is_some() {
        let task = terminal::puzzle_prompt(view).unwrap_or(&view.status).to_owned();
        top.extend([topic, Line::from(task).bold(), Line::default()]);
    } else {
        top.extend(Colour::ALL.map(|colour| player(view, colour)).into_iter().chain([topic]));
    }
    top.extend(pointed_column(screen));
    top.extend(advice(view, usize::from(area.width)));

    let notes: Vec<Line<'_>> =
        terminal::notes(view).iter().map(|note| printable(note).into()).collect();
    // Wrapping at spaces can waste the end of each line.
    let wrapped =
        notes.iter().map(|note| note.width().div_ceil(usize::from(area.width) - 5)).sum::<usize>();
    let room = area.height.saturating_sub(top.len() as u16 + 6);
    let heights = [top.len() as u16 + 1, wrapped.min(room.into()) as u16, BUTTONS.len() as u16]
        .map(Constraint::Length);
    let [top_area, moves_area, notes_area, buttons_area] =
        Layout::vertical([heights[0], Constraint::Fill(1), heights[1], heights[2]]).areas(area);
    Paragraph::new(top).render(top_area, buffer);
    Paragraph::new(moves(view, usize::from(moves_area.height.saturating_sub(1))))
        .render(moves_area, buffer);
    Paragraph::new(notes).italic().wrap(Wrap { trim: true }).render(notes_area, buffer);

    let rows = match (view.is_study, &view.puzzle) {
        (true, _) => [BUTTONS[0], STUDY_BUTTONS, BUTTONS[2]],
        (false, Some(_)) => PUZZLE_BUTTONS,
        (false, None) => BUTTONS,
    };
    screen.buttons.clear();
    for (words, y) in rows.iter().zip(buttons_area.y..) {
        let mut x = buttons_area.x;
        for &word in *words {
            let button = Rect::new(x, y, word.len() as u16 + 2, 1);
            buffer.set_string(x, y, format!("[{word}]"), Style::new());
            screen.buttons.push((button, word));
            x = button.right();
        }
    }
}

fn player(view: &View, colour: Colour) -> Line<'static> {
    let mut line = Line::from(format!("{colour}: "));
    if let Some(clocks) = &view.clocks {
        let time = Span::raw(format!("{:>6}", clocks.times[colour.index()]));
        line.extend([
            if clocks.running == Some(colour) { time.reversed() } else { time },
            Span::raw(" "),
        ]);
    }
    line.push_span(printable(&view.players[colour.index()]));
    line
}

/// The whole stack under the cursor.
fn pointed_column(screen: &Screen<'_>) -> [Line<'static>; 2] {
    let name = screen.view.naming.square(screen.cursor);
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
fn advice(view: &View, width: usize) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    if view.shows_evaluation {
        let bar = view.evaluation.as_ref().map(|evaluation| evaluation_bar(evaluation, width));
        lines.push(bar.unwrap_or_default().into());
    }
    if view.shows_lines {
        lines.push(format!("Best for {}:", view.mover).into());
        let line = |rank: usize| view.lines.get(rank).map(|line| best_line(&line.line, width));
        lines.extend((0..3).map(|rank| Line::from(line(rank).unwrap_or_default())));
    }
    lines
}

fn evaluation_bar(Evaluation { chances, text, .. }: &Evaluation, width: usize) -> String {
    let length = width.saturating_sub(text.len() + 1);
    let filled = (chances * length as f32).round() as usize;
    format!("{text} {}{}", "█".repeat(filled), "░".repeat(length - filled))
}

/// As many numbered moves as fit, around the last one played, which is marked. A `+` says that the
/// record has another move in that one's place.
fn moves(view: &View, height: usize) -> Vec<Line<'static>> {
    let (mut rows, mut current) = (Vec::<Line<'_>>::new(), 0);
    for ply in &view.line {
        if ply.mover == Colour::White || rows.is_empty() {
            let gap = if ply.mover == Colour::White { 0 } else { 13 };
            rows.push(format!("{:>4}{:gap$}", ply.label, "").into());
        }
        let (is_last, row) = (ply.node == view.node, rows.len() - 1);
        let written =
            format!("{}{}{}", ply.text, ply.marks, if ply.has_alternatives { "+" } else { "" });
        let text = format!("{}{written:<14}", if is_last { '>' } else { ' ' });
        rows[row].push_span(if is_last { text.bold() } else { text.into() });
        current = if is_last { row } else { current };
    }
    let first = (current + 1 + height / 3).min(rows.len()).saturating_sub(height);
    rows.into_iter().skip(first).take(height).collect()
}
