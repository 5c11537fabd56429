use lasca_rules::{Colour, Square};
use ratatui::layout::{Position as Point, Rect, Size};

use crate::diagram::files_seen_by;

/// The smallest terminal that the screen fits.
pub(super) const LEAST: Size = Size::new(80, 24);
const RANK_LABELS: u16 = 2;
const LEAST_PANEL: u16 = 36;
const WIDEST_PANEL: u16 = 60;

/// Where each part of the screen goes. The default has no parts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Geometry {
    is_turned: bool,
    /// The top left cell of the board.
    corner: Rect,
    pub panel: Rect,
    /// Two lines: messages, and the prompt.
    pub footer: Rect,
}

impl Geometry {
    /// Gives the board as much room as the area has. It must be at least [`LEAST`].
    pub(super) fn new(area: Rect, viewer: Colour) -> Self {
        let widest = (area.width - RANK_LABELS - LEAST_PANEL) / 7;
        let height = ((area.height - 3) / 7).min(widest / 2).min(8);
        let width = widest.min(2 * height + 2);
        let board = RANK_LABELS + 7 * width;
        let panel = (area.width - board - 2).min(WIDEST_PANEL);
        let (left, top) =
            ((area.width - board - 2 - panel) / 2, (area.height - 7 * height - 3) / 2);
        Self {
            is_turned: viewer == Colour::Black,
            corner: Rect::new(left + RANK_LABELS, top, width, height),
            panel: Rect::new(left + board + 2, top, panel, 7 * height + 1),
            footer: Rect::new(left, top + 7 * height + 1, area.width - left, 2),
        }
    }

    /// The cell at a file and a rank, whether it is played on or not.
    pub(super) fn cell(&self, file: u8, rank: u8) -> Rect {
        let places = files_seen_by(if self.is_turned { Colour::Black } else { Colour::White });
        let (column, row) =
            (u16::from(places[usize::from(file)]), 6 - u16::from(places[usize::from(rank)]));
        Rect {
            x: self.corner.x + column * self.corner.width,
            y: self.corner.y + row * self.corner.height,
            ..self.corner
        }
    }

    pub(super) fn file_label(&self, file: u8) -> Point {
        Point::new(self.cell(file, 0).x + (self.corner.width - 1) / 2, self.footer.y - 1)
    }

    pub(super) fn rank_label(&self, rank: u8) -> Point {
        Point::new(self.corner.x - RANK_LABELS, self.cell(0, rank).y + self.corner.height / 2)
    }

    pub(super) fn square_at(&self, point: Point) -> Option<Square> {
        Square::all().find(|square| self.cell(square.file(), square.rank()).contains(point))
    }
}
