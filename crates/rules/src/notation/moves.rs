use super::naming::squares_passed;
use crate::{Move, Naming, Outcome, Position, Rules, Square, Variant};

/// What people write between the squares of a move.
pub(super) const SEPARATORS: [char; 10] = ['-', 'x', 'X', ':', '×', '‐', '‑', '–', '—', '−'];
/// What people write after a move.
pub(super) const MARKS: [char; 5] = ['*', '!', '?', '#', '+'];

/// Why text is not a legal move. Each variant starts with the text, and its message names squares as
/// the text does.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    /// It is not written like a move.
    #[error("cannot read {0:?} as a move; write it like c3-d4, d2xb4xd6 or 9-13")]
    Unreadable(String),
    /// It names this place, which is not one of the 25 squares.
    #[error("{0} is illegal: {1} is not a playing square")]
    Unplayable(String, String),
    /// It fits all of these moves.
    #[error("{0} is ambiguous; write one of: {list}", list = list(.0, .1))]
    Ambiguous(String, Vec<Move>),
    /// It is the start of these captures.
    #[error("{0} is unfinished; the capture must go on: {list}", list = list(.0, .1))]
    Unfinished(String, Vec<Move>),
    /// It breaks this rule, and these are the legal moves.
    #[error("{0} is illegal: {1}; legal: {list}", list = list(.0, .2))]
    Illegal(String, String, Vec<Move>),
    /// The side to move has already lost.
    #[error("{0} comes after the end: the side to move has no legal move, and has lost")]
    Lost(String),
    /// The game is already drawn, by so many quiet plies.
    #[error(
        "{0} comes after the end: {1} plies without a capture or a promotion drew the game (--draw-plies sets this)"
    )]
    Drawn(String, u16),
}

fn list(text: &str, moves: &[Move]) -> String {
    moves.iter().map(|&legal| Naming::of(text).route(legal)).collect::<Vec<_>>().join(", ")
}

impl Rules {
    /// Reads a move as [`Position::read_move`] does, and refuses any once the game is drawn.
    pub fn read_move(self, position: &Position, text: &str) -> Result<Move, MoveError> {
        match self.outcome(position) {
            Some(Outcome::Draw) => Err(MoveError::Drawn(text.to_owned(), self.draw_plies)),
            _ => position.read_move(self.variant, text),
        }
    }
}

impl Position {
    /// Writes a legal move as records and screens do, with `*` after a promotion.
    pub fn write_move(&self, played: Move) -> String {
        Naming::Algebraic.write(self, played)
    }

    /// Finds the legal move that `text` means. It may give every landing, every square passed, or
    /// the two ends alone, by name or by Lasker's number, with any usual separator and mark.
    ///
    /// ```
    /// use lasca_rules::{Position, Variant};
    ///
    /// let position: Position = "d2w c3b c5b".parse()?;
    /// for text in ["d2xb4xd6", "D2:D6!", "6-9-12-16-20"] {
    ///     assert_eq!(position.read_move(Variant::Classic, text)?.to_string(), "d2xb4xd6");
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read_move(&self, variant: Variant, text: &str) -> Result<Move, MoveError> {
        let text = text.trim();
        let squares = read_squares(text)?;
        let legal = self.legal_moves(variant);
        match meanings(&legal, &squares)[..] {
            [only] => Ok(only),
            [] if legal.is_empty() => Err(MoveError::Lost(text.to_owned())),
            [] => Err(self.explain(variant, text, &squares, &legal)),
            ref several => Err(MoveError::Ambiguous(text.to_owned(), several.to_vec())),
        }
    }

    fn explain(
        &self,
        variant: Variant,
        text: &str,
        squares: &[Square],
        legal: &[Move],
    ) -> MoveError {
        let starts_so = |candidate: &Move| {
            let landings: Vec<Square> = candidate.squares().collect();
            landings.starts_with(squares)
                || squares_passed(*candidate).starts_with(squares)
                || matches!(squares, [from, to] if landings[0] == *from && landings[1..].contains(to))
        };
        let longer: Vec<Move> = legal.iter().copied().filter(starts_so).collect();
        if !longer.is_empty() {
            return MoveError::Unfinished(text.to_owned(), longer);
        }
        let other = if variant == Variant::Classic { Variant::Rejump } else { Variant::Classic };
        let (from, to) = (squares[0], squares[squares.len() - 1]);
        let [origin, landing] = [from, to].map(|square| Naming::of(text).square(square));
        let reason = match self.column(from).map(|column| column.commander()) {
            None => format!("there is no column on {origin}"),
            Some(top) if top.colour != self.mover() => {
                format!("{origin} is {}'s column", top.colour)
            }
            _ if !meanings(&self.legal_moves(other), squares).is_empty() => {
                format!("it is legal only under --rules {other}")
            }
            _ if self.must_capture()
                && squares.len() == 2
                && from.rank().abs_diff(to.rank()) == 1 =>
            {
                "a capture is compulsory".to_owned()
            }
            Some(top)
                if !top.is_officer
                    && to.seen_by(top.colour).rank() <= from.seen_by(top.colour).rank() =>
            {
                "a soldier moves only forward".to_owned()
            }
            _ if to != from && self.column(to).is_some() => format!("{landing} is occupied"),
            _ => format!("the column on {origin} cannot go that way"),
        };
        MoveError::Illegal(text.to_owned(), reason, legal.to_vec())
    }
}

/// The moves that a list of squares can mean. One spelled in full means only itself.
fn meanings(legal: &[Move], squares: &[Square]) -> Vec<Move> {
    let is_in_full = |candidate: &&Move| {
        candidate.squares().eq(squares.iter().copied()) || squares_passed(**candidate) == squares
    };
    match legal.iter().find(is_in_full) {
        Some(&exact) => vec![exact],
        None => legal.iter().copied().filter(|m| [m.from(), m.to()] == squares).collect(),
    }
}

/// The two or more square names of text shaped like a move. They may not be on the board.
pub(super) fn square_names(text: &str) -> Option<Vec<&str>> {
    let bare = text.trim_end_matches(|c: char| MARKS.contains(&c) || c.is_whitespace());
    let mut names = Vec::new();
    for part in bare.split(SEPARATORS).map(str::trim) {
        let is_name =
            |pair: &[u8]| matches!(pair, [f, r] if f.is_ascii_alphabetic() && r.is_ascii_digit());
        if matches!(part.len(), 1 | 2) && part.bytes().all(|byte| byte.is_ascii_digit()) {
            names.push(part);
            continue;
        }
        // Names need no separator between them: `c3d4`, `c3 d4`.
        let runs: Vec<&str> = part.split_whitespace().collect();
        if runs.is_empty() || !runs.iter().all(|run| run.as_bytes().chunks(2).all(is_name)) {
            return None;
        }
        names.extend(
            runs.iter().flat_map(|run| (0..run.len()).step_by(2).map(|at| &run[at..at + 2])),
        );
    }
    (names.len() >= 2).then_some(names)
}

fn read_squares(text: &str) -> Result<Vec<Square>, MoveError> {
    let names = square_names(text).ok_or_else(|| MoveError::Unreadable(text.to_owned()))?;
    let unplayable = |name: &str| MoveError::Unplayable(text.to_owned(), name.to_owned());
    names.into_iter().map(|name| Square::from_name(name).ok_or_else(|| unplayable(name))).collect()
}
