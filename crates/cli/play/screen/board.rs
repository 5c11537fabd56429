//! Drawing the board. Everything that colour says is also said by a letter, a border or a mark.

use lasca_rules::{Colour, Column, Counter, Naming, Square};
use lasca_study::view::MoveView;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph, Widget};

use super::state::Screen;

// Both the ink and the ground are set, so that the terminal's own theme does not matter.
const UNPLAYED: Style = Style::new().fg(Color::Indexed(16)).bg(Color::Indexed(180));
const PLAYED: Style = Style::new().fg(Color::Indexed(16)).bg(Color::Indexed(137));
const COUNTERS: [Style; 2] = [
    Style::new().fg(Color::Indexed(16)).bg(Color::Indexed(231)),
    Style::new().fg(Color::Indexed(231)).bg(Color::Indexed(234)),
];

/// Why a square stands out.
#[derive(Clone, Copy)]
enum Mark {
    Landing,
    Chosen,
    Hint,
    MustCapture,
    LastMove,
}

impl Mark {
    fn at(screen: &Screen<'_>, square: Square) -> Option<Self> {
        let view = &screen.view;
        let is_choosing = screen.replay.is_none() && view.targets.contains(&square);
        let passes = |shown: &Option<MoveView>| {
            shown.as_ref().is_some_and(|it| it.squares.contains(&square))
        };
        let marks = [
            (Self::Landing, is_choosing && !view.route.is_empty()),
            (Self::Chosen, view.route.last() == Some(&square)),
            (Self::Hint, passes(&view.hint) || passes(&view.better)),
            (Self::MustCapture, is_choosing && view.must_capture),
            (Self::LastMove, passes(&view.last_move)),
        ];
        marks.into_iter().find_map(|(mark, applies)| applies.then_some(mark))
    }

    fn look(self) -> (&'static str, Color) {
        match self {
            Self::Landing => ("+", Color::Indexed(114)),
            Self::Chosen => ("@", Color::Indexed(77)),
            Self::Hint => ("?", Color::Indexed(117)),
            Self::MustCapture => ("!", Color::Indexed(209)),
            Self::LastMove => ("~", Color::Indexed(186)),
        }
    }
}

pub(super) fn draw(screen: &Screen<'_>, buffer: &mut Buffer) {
    let (geometry, position) = (&screen.geometry, screen.shown_position());
    for line in 0..7 {
        buffer[geometry.file_label(line)].set_char(char::from(b'a' + line));
        buffer[geometry.rank_label(line)].set_char(char::from(b'1' + line));
        (0..7).for_each(|rank| buffer.set_style(geometry.cell(line, rank), screen.paint(UNPLAYED)));
    }
    for square in Square::all() {
        let (cell, mark) =
            (geometry.cell(square.file(), square.rank()), Mark::at(screen, square).map(Mark::look));
        buffer.set_style(cell, screen.paint(mark.map_or(PLAYED, |(_, ground)| PLAYED.bg(ground))));
        let number = if screen.view.naming == Naming::Lasker {
            square.number().to_string()
        } else {
            String::new()
        };
        let symbol = mark.map(|(symbol, _)| symbol);
        match position.column(square) {
            Some(column) => {
                draw_column(screen, column, &number, symbol.unwrap_or_default(), cell, buffer)
            }
            None => {
                buffer.set_string(cell.x + 1, cell.y, number, Style::new());
                buffer.set_string(
                    cell.x + (cell.width - 1) / 2,
                    cell.y + cell.height / 2,
                    symbol.unwrap_or("·"),
                    Style::new(),
                );
            }
        }
        if square == screen.cursor {
            for (x, arrow) in [(cell.left(), ">"), (cell.right() - 1, "<")] {
                buffer.set_string(
                    x,
                    cell.y + cell.height / 2,
                    arrow,
                    Style::new().bold().reversed(),
                );
            }
        }
    }
}

/// A box, thin for White and thick for Black. Inside are the commander and the height; beneath
/// are as many of the other counters as fit.
fn draw_column(
    screen: &Screen<'_>,
    column: Column,
    number: &str,
    mark: &str,
    cell: Rect,
    buffer: &mut Buffer,
) {
    let owner = column.owner();
    let border = if owner == Colour::White { BorderType::Rounded } else { BorderType::Thick };
    let mut frame = Block::bordered()
        .border_type(border)
        .title(number)
        .title(Line::from(mark).right_aligned().bold());
    let inside = frame.inner(cell);
    let rank = if column.commander().is_officer { "*" } else { "" };
    let top = format!("{:<2}{:>2}", format!("{}{rank}", column.commander()), column.height());
    let mut lines = vec![Line::from(top).bold().centered()];

    let width = usize::from(inside.width);
    let mut buried: Vec<Span<'_>> =
        column.counters().skip(1).map(|counter| screen.counter(counter)).collect();
    let room = width * usize::from(inside.height - 1).max(1);
    if buried.len() > room {
        buried.splice(room - 1.., [Span::raw("…")]);
    }
    if inside.height == 1 {
        frame = frame.title_bottom(buried);
    } else {
        lines.extend(buried.chunks(width).map(|row| Line::from(row.to_vec()).centered()));
    }
    frame.render(cell, buffer);
    Paragraph::new(lines).style(screen.paint(COUNTERS[owner.index()])).render(inside, buffer);
}

impl Screen<'_> {
    /// A counter's letter in its side's colours.
    pub(super) fn counter(&self, counter: Counter) -> Span<'static> {
        Span::styled(counter.to_string(), self.paint(COUNTERS[counter.colour.index()]))
    }

    fn paint(&self, style: Style) -> Style {
        if self.has_colour { style } else { Style::new() }
    }
}
