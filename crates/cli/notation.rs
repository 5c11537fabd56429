//! Boards, moves and scores as plain text.

use lasca_rules::{Colour, Game, Move, Outcome, Position, Square};
use lasca_search::{Line, Score, Value};

/// The width of a line of plain output.
pub(crate) const TEXT_WIDTH: usize = 80;

/// How squares are named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Naming {
    #[default]
    Algebraic,
    /// As in Lasker's booklet: numbers, with every square that a move passes.
    Lasker,
}

impl Naming {
    pub(crate) fn square(self, square: Square) -> String {
        match self {
            Self::Algebraic => square.to_string(),
            Self::Lasker => square.number().to_string(),
        }
    }

    pub(crate) fn write(self, position: &Position, played: Move) -> String {
        match self {
            Self::Algebraic => position.write_move(played),
            Self::Lasker => position.write_move_by_number(played),
        }
    }

    /// Moves that follow one another from a position: the first, and as many more as fit `width`.
    pub(crate) fn sequence(self, position: &Position, moves: &[Move], width: usize) -> String {
        let (mut position, mut text) = (*position, String::new());
        for &played in moves {
            let longer =
                format!("{text} {}", self.write(&position, played)).trim_start().to_owned();
            if longer.len() > width && !text.is_empty() {
                break;
            }
            text = longer;
            position.play(played);
        }
        text
    }

    /// Moves that are alternatives in a position.
    pub(crate) fn choices(self, position: &Position, moves: &[Move]) -> String {
        let mut sorted = moves.to_vec();
        sorted.sort_by_key(|legal| (legal.from(), legal.to()));
        sorted.iter().map(|&legal| self.write(position, legal)).collect::<Vec<_>>().join(", ")
    }

    /// A line's prospects, and as much of it as fits `width`.
    pub(crate) fn line(self, position: &Position, line: &Line, width: usize) -> String {
        let prospects = format!("{:>4}  ", prospects(line.score));
        let moves = self.sequence(position, &line.moves, width.saturating_sub(prospects.len()));
        prospects + &moves
    }
}

pub(crate) fn plies(count: impl Into<u64>) -> String {
    match count.into() {
        1 => "1 ply".to_owned(),
        count => format!("{count} plies"),
    }
}

/// The mover's chances as a percentage, or a forced result.
pub(crate) fn prospects(score: Score) -> String {
    match score.plies_to_end() {
        Some(count) => {
            format!("{} in {}", if score > Score::DRAW { "wins" } else { "loses" }, plies(count))
        }
        None => format!("{:.0}%", (100.0 * Value::from(score).chances()).clamp(1.0, 99.0)),
    }
}

/// White's share of the point, given a score for the side to move.
pub(crate) fn whites_chances(position: &Position, score: Score) -> f32 {
    Value::from(if position.mover() == Colour::White { score } else { -score }).chances()
}

/// The number that stands before a ply in a record: `3.` for White and `3...` for Black.
pub(crate) fn move_label(game: &Game, ply: usize) -> String {
    format!("{}{}", game.move_number(ply), [".", "..."][(ply + game.start().mover().index()) % 2])
}

/// Why a finished game ended.
pub(crate) fn ending(game: &Game) -> Option<String> {
    Some(match game.outcome()? {
        Outcome::Draw => {
            format!("Drawn: {} plies without a capture or a promotion.", game.rules().draw_plies)
        }
        Outcome::Win(winner) if game.position().owned_by(!winner).is_empty() => {
            format!("{winner} wins: {} has no column left.", !winner)
        }
        Outcome::Win(winner) => format!("{winner} wins: {} is blocked.", !winner),
    })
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
