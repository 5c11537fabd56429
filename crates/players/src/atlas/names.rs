//! The openings that have names.

use std::sync::LazyLock;

use lasca_rules::{Position, Variant};

use super::key;

/// Each name, with the moves that make the opening. Their mirror images make it too.
pub const NAMED_OPENINGS: [(&str, &str); 3] = [
    ("Hague", "c3-b4 a5xc3 b2xd4 g5-f4"),
    ("Berlin", "c3-d4 e5xc3 b2xd4 c5-b4"),
    ("Wing", "a3-b4 c5xa3 e3-d4"),
];

/// A game's opening is looked for in so many of its first positions.
const NAMED_POSITIONS: usize = 8;

/// The name of the opening that a game has played, given its positions from the first on.
pub fn opening_name(positions: impl IntoIterator<Item = Position>) -> Option<&'static str> {
    static KEYS: LazyLock<[(u64, &str); NAMED_OPENINGS.len()]> = LazyLock::new(|| {
        let play = |position: Position, text: &str| {
            position.after(position.read_move(Variant::Classic, text).expect("it is legal"))
        };
        NAMED_OPENINGS
            .map(|(name, moves)| (key(&moves.split(' ').fold(Position::start(), play)), name))
    });
    let name = |own: u64| KEYS.iter().find(|&&(known, _)| known == own).map(|&(_, name)| name);
    positions.into_iter().take(NAMED_POSITIONS).filter_map(|position| name(key(&position))).last()
}
