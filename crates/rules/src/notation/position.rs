use std::{fmt, str::FromStr};

use crate::{Colour, Column, Counter, Naming, Position, Square};

/// Why text is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PositionError {
    /// The text has no column.
    #[error("the position has no columns; write them like `c1Wbb a3w g7b w 0`, or use `startpos`")]
    Empty,
    /// A word is not a column, a side or a count, or is out of place.
    #[error(
        "cannot read {0:?}; a position lists columns like `c1Wbb`, then `w` or `b`, then the quiet plies"
    )]
    Unreadable(String),
    /// A name that is not one of the 25 squares.
    #[error("{0} is not a playing square")]
    Unplayable(String),
    /// A square has two columns.
    #[error("{0} is given twice")]
    GivenTwice(Square),
    /// A guard lies under a prisoner.
    #[error("the colours alternate on {0}; a column is one colour above the other")]
    Alternating(Square),
    /// A side's twelfth counter is on this square.
    #[error("{1} has more than 11 counters by {0}")]
    TooManyCounters(Square, Colour),
    /// A soldier commands a column on its far rank.
    #[error("the soldier on {0} is on its far rank; write it as an officer, with a capital")]
    UnpromotedSoldier(Square),
    /// With no small letter, soldiers cannot be told from officers.
    #[error("a position all in capitals is ambiguous; write squares and soldiers in small letters")]
    AllCapitals,
    /// The rank form has the wrong number of ranks or squares.
    #[error("the rank form has 7 ranks between slashes, of 4 and 3 squares in turn")]
    RankShape,
    /// This error, in a position whose squares are Lasker's numbers.
    #[error("{}", .0.by_number())]
    Numbered(Box<Self>),
}

impl PositionError {
    fn by_number(&self) -> String {
        let rename = |text: String, square: Square| {
            text.replace(&square.to_string(), &format!("square {}", square.number()))
        };
        match self {
            Self::GivenTwice(square)
            | Self::Alternating(square)
            | Self::TooManyCounters(square, _)
            | Self::UnpromotedSoldier(square) => rename(self.to_string(), *square),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Naming::Algebraic.position(self))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Position {
    type Err = PositionError;

    /// Reads `startpos`, a list of columns on squares by name or by Lasker's number, or the rank
    /// form `b,b,b,b/b,b,b/...`.
    fn from_str(text: &str) -> Result<Self, PositionError> {
        Self::read(text.trim()).map_err(|cause| match Naming::of(text.trim()) {
            Naming::Lasker if cause.by_number() != cause.to_string() => {
                PositionError::Numbered(Box::new(cause))
            }
            _ => cause,
        })
    }
}

impl Position {
    fn read(text: &str) -> Result<Self, PositionError> {
        if text.eq_ignore_ascii_case("startpos") {
            return Ok(Self::start());
        }
        if text.contains(char::is_uppercase) && !text.contains(char::is_lowercase) {
            return Err(PositionError::AllCapitals);
        }
        let is_rank_form = text.contains('/');
        let is_gap = |c: char| c.is_whitespace() || (!is_rank_form && matches!(c, ',' | ';'));
        let mut words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
        let quiet_plies = take_last(&mut words, |word| word.parse().ok()).unwrap_or(0);
        let mover = take_last(&mut words, read_side).unwrap_or(Colour::White);
        let board = words.concat();
        let stacks = if is_rank_form {
            stacks_by_rank(&board)?
        } else {
            words.into_iter().map(named_stack).collect::<Result<_, _>>()?
        };

        let mut position = Self::empty(mover, quiet_plies);
        for (square, letters) in stacks {
            if position.column(square).is_some() {
                return Err(PositionError::GivenTwice(square));
            }
            position.put(square, read_column(square, letters)?);
        }
        if position.occupied().is_empty() {
            return Err(PositionError::Empty);
        }
        position.check().map(|()| position)
    }
}

fn take_last<T>(words: &mut Vec<&str>, read: impl Fn(&str) -> Option<T>) -> Option<T> {
    let value = read(words.last()?)?;
    words.pop();
    Some(value)
}

fn read_side(word: &str) -> Option<Colour> {
    match word.to_ascii_lowercase().as_str() {
        "w" | "white" => Some(Colour::White),
        "b" | "black" => Some(Colour::Black),
        _ => None,
    }
}

/// Splits `c1Wbb`, `2Wbb` or `2:Wbb` into its square and its counters.
fn named_stack(word: &str) -> Result<(Square, &str), PositionError> {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    let (name, letters) = match word.as_bytes() {
        [file, rank, _, ..] if file.is_ascii_alphabetic() && rank.is_ascii_digit() => {
            word.split_at(2)
        }
        _ => word.split_at(digits),
    };
    let letters = letters.strip_prefix(':').unwrap_or(letters);
    if name.is_empty() || letters.is_empty() || !letters.chars().all(|c| "wWbB".contains(c)) {
        return Err(PositionError::Unreadable(word.to_owned()));
    }
    let square =
        Square::from_name(name).ok_or_else(|| PositionError::Unplayable(name.to_owned()))?;
    Ok((square, letters))
}

fn stacks_by_rank(board: &str) -> Result<Vec<(Square, &str)>, PositionError> {
    let ranks: Vec<Vec<&str>> = board.rsplit('/').map(|rank| rank.split(',').collect()).collect();
    if !ranks.iter().map(Vec::len).eq([4, 3, 4, 3, 4, 3, 4]) {
        return Err(PositionError::RankShape);
    }
    Ok(Square::all().zip(ranks.concat()).collect())
}

fn read_column(square: Square, letters: &str) -> Result<Option<Column>, PositionError> {
    let mut column: Option<Column> = None;
    for letter in letters.chars() {
        let colour = read_side(letter.encode_utf8(&mut [0; 4]))
            .ok_or_else(|| PositionError::Unreadable(format!("{square}{letters}")))?;
        let counter = Counter { colour, is_officer: letter.is_uppercase() };
        if let Some(above) = column {
            let is_guard = colour == above.owner();
            if is_guard && above.prisoners() > 0 {
                return Err(PositionError::Alternating(square));
            }
            if if is_guard { above.guards() } else { above.prisoners() } == Column::COUNTERS_A_SIDE
            {
                return Err(PositionError::TooManyCounters(square, colour));
            }
        }
        column = Some(column.map_or(Column::single(counter), |above| above.above(counter)));
    }
    Ok(column)
}
