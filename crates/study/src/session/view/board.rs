use lasca_rules::{Move, Naming, Position, Square};
use serde::{Serialize, Serializer};

/// The columns of a position. It is serialised as a map such as `{"c1": "Wbb"}`, commanders first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ts_rs::TS)]
#[ts(rename = "Columns", type = "Record<string, string>")]
pub struct Board(pub Position);

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_map(self.0.columns().map(|(square, column)| (square, column.to_string())))
    }
}

/// A move, with all that is needed to show it hop by hop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct MoveView {
    /// As it is written.
    pub text: String,
    /// Who plays it.
    pub mover: lasca_rules::Colour,
    /// The starting square, then every landing.
    pub squares: Vec<Square>,
    /// The square that each hop jumps over. A step has none.
    pub jumped: Vec<Square>,
    /// The board on each of `squares` in turn.
    pub frames: Vec<Board>,
}

impl MoveView {
    pub(super) fn new(naming: Naming, before: &Position, played: Move) -> Self {
        Self {
            text: naming.write(before, played),
            mover: before.mover(),
            squares: played.squares().collect(),
            jumped: played.hops().filter(|_| played.is_capture()).map(|hop| hop.over()).collect(),
            frames: (0..=played.hops().count())
                .map(|hops| Board(before.during(played, hops)))
                .collect(),
        }
    }
}
