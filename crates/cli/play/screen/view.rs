//! Putting the parts of the screen together.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Paragraph, Wrap};

use super::geometry::{Geometry, LEAST};
use super::state::Screen;
use super::{board, panel};
use crate::output::printable;
use crate::play::terminal;

pub(super) fn draw(screen: &mut Screen<'_>, frame: &mut Frame<'_>) {
    let area = frame.area();
    if area.width < LEAST.width || area.height < LEAST.height {
        (screen.geometry, screen.buttons) = Default::default();
        let plea = format!(
            "The board needs a window of {}×{}. Enlarge it, or press Ctrl-C and use --plain.",
            LEAST.width, LEAST.height
        );
        return frame.render_widget(Paragraph::new(plea).wrap(Wrap { trim: true }), area);
    }
    screen.geometry = Geometry::new(area, screen.view.viewer);
    if screen.page.is_some() {
        return draw_page(screen, frame);
    }
    board::draw(screen, frame.buffer_mut());
    panel::draw(screen, frame.buffer_mut());
    draw_footer(screen, frame);
}

fn draw_page(screen: &mut Screen<'_>, frame: &mut Frame<'_>) {
    let Some((text, offset)) = &mut screen.page else { return };
    let [body, foot] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(frame.area());
    let hidden = (text.lines().count() as u16).saturating_sub(body.height);
    *offset = hidden.min(*offset);
    frame.render_widget(Paragraph::new(text.as_str()).scroll((*offset, 0)), body);
    let more = if *offset < hidden { "There is more: Down or PgDn scrolls. " } else { "" };
    frame.render_widget(
        Line::from(format!("{more}Any other key returns to the board.")).reversed(),
        foot,
    );
}

/// The status and the prompt. A message takes the status's place, and more lines if it needs them.
fn draw_footer(screen: &Screen<'_>, frame: &mut Frame<'_>) {
    let footer = screen.geometry.footer;
    let status =
        if screen.replay.is_some() { String::new() } else { terminal::status(&screen.view) };
    let message = screen.view.message.as_ref().filter(|_| screen.view.review_progress.is_none());
    let text = printable(message.unwrap_or(&status));
    let width = usize::from(footer.width);
    // Wrapping at spaces can waste the end of each line.
    let height = if text.chars().count() <= width {
        1
    } else {
        text.len().div_ceil(width - 20).min(10) as u16
    };
    let above = Rect { y: footer.y + 1 - height, height, ..footer };
    frame.render_widget(Clear, above);
    frame.render_widget(Paragraph::new(text).bold().wrap(Wrap { trim: true }), above);

    let hidden = screen.prompt.chars().count().saturating_sub(width - 3);
    let prompt =
        Line::from(format!("> {}", screen.prompt.chars().skip(hidden).collect::<String>()));
    frame.set_cursor_position((footer.x + prompt.width() as u16, footer.y + 1));
    frame.render_widget(prompt, Rect { y: footer.y + 1, height: 1, ..footer });
}
