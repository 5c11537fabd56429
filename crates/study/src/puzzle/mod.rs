//! Puzzles: positions in which one move, and no other, is the fastest forced win.

mod defence;
mod mining;
mod progress;
mod theme;

use std::sync::LazyLock;

use lasca_rules::{Game, GameTree, Move, NodeId, Position, Rules};

pub use defence::Defence;
pub(crate) use defence::defend;
pub use progress::{Attempted, Credit, Progress};
pub use theme::Theme;

/// The least size of the tree of moves at difficulties 2 to 5, as a power of two.
const GRADES: [f32; 4] = [9.5, 12.0, 14.0, 17.0];

/// A forced win for the side to move, under the default rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle(Game);

impl Puzzle {
    /// The difficulty of the hardest puzzles. The easiest have 1.
    pub const MAX_DIFFICULTY: u8 = GRADES.len() as u8 + 1;

    /// Those in this program, easiest first.
    pub fn builtin() -> &'static [Self] {
        static BUILTIN: LazyLock<Vec<Puzzle>> = LazyLock::new(|| {
            let trees = GameTree::read_all(include_str!("builtin.txt"), Rules::default());
            let puzzle = |tree: GameTree| Puzzle(tree.game(tree.end()));
            trees.expect("the built-in puzzles are sound").into_iter().map(puzzle).collect()
        });
        &BUILTIN
    }

    /// Its place among the built-in puzzles, from 1, if it is one of them.
    pub fn number(&self) -> Option<usize> {
        Self::builtin().iter().position(|other| other == self).map(|index| index + 1)
    }

    /// The position to win from.
    pub fn position(&self) -> &Position {
        self.0.start()
    }

    /// The fastest win against the longest defence.
    pub fn solution(&self) -> &[Move] {
        self.0.moves()
    }

    /// How much there is to see: Knuth's estimate of the tree's size, which is the product of the
    /// numbers of legal moves along the solution, as a power of two.
    pub fn size(&self) -> f32 {
        let choices = |(position, _): (Position, Move)| {
            (position.legal_moves(self.0.rules().variant).len() as f32).log2()
        };
        self.0.plies().map(choices).sum()
    }

    /// From 1 to [`Self::MAX_DIFFICULTY`], by its [size](Self::size).
    pub fn difficulty(&self) -> u8 {
        let size = self.size();
        1 + GRADES.iter().filter(|&&least| size >= least).count() as u8
    }

    /// The ideas in its solution. It has at least one.
    pub fn themes(&self) -> Vec<Theme> {
        Theme::ALL.into_iter().filter(|theme| theme.is_in(&self.0)).collect()
    }

    /// It as a game record, with its solution as the moves.
    pub fn record(&self) -> GameTree {
        let mut tree = GameTree::new(self.0.rules(), *self.position());
        self.solution().iter().fold(NodeId::ROOT, |at, &played| tree.add(at, played));
        tree.result = self.0.outcome();
        tree
    }
}
