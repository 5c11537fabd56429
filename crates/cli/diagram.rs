//! Boards and best lines as plain text.

use lasca_rules::{Colour, Naming, Position, Square};
use lasca_study::view::LineView;
use lasca_study::wording::fit;

/// The width of a line of plain output.
pub(crate) const TEXT_WIDTH: usize = 80;

/// A line's prospects, and as much of it as fits `width`.
pub(crate) fn best_line(line: &LineView, width: usize) -> String {
    let prospects = format!("{:>4}  ", line.prospects);
    let moves = fit(&line.moves, width.saturating_sub(prospects.len()));
    prospects + &moves
}

/// The files from left to right for a side; the ranks from top to bottom are the reverse.
pub(crate) fn files_seen_by(viewer: Colour) -> [u8; 7] {
    std::array::from_fn(|place| if viewer == Colour::White { place as u8 } else { 6 - place as u8 })
}

/// The board with every column written out, from its commander down.
pub(crate) fn diagram(position: &Position, viewer: Colour, naming: Naming) -> String {
    let cell = |square: Square| match (position.column(square), naming) {
        (Some(column), Naming::Algebraic) => column.to_string(),
        (Some(column), Naming::Lasker) => format!("{}:{column}", square.number()),
        (None, Naming::Algebraic) => ".".to_owned(),
        (None, Naming::Lasker) => format!("{}:.", square.number()),
    };
    let width = Square::all().map(|square| cell(square).len() + 1).max().unwrap_or(0).max(4);
    let files = files_seen_by(viewer);
    let row = |label: String, cell: &dyn Fn(u8) -> String| {
        let cells: String = files.iter().map(|&file| format!("{:<width$}", cell(file))).collect();
        format!("{label}  {}", cells.trim_end())
    };
    let rank = |&rank: &u8| {
        row((rank + 1).to_string(), &|file| Square::at(file, rank).map(cell).unwrap_or_default())
    };
    let rows: Vec<String> = files
        .iter()
        .rev()
        .map(rank)
        .chain([row(" ".to_owned(), &|file| char::from(b'a' + file).to_string())])
        .collect();
    rows.join("\n")
}
