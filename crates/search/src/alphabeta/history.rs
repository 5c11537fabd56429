use lasca_rules::{Move, Position, Square};

const SLOTS: usize = 2 * 2 * 4 * Square::COUNT;
const LIMIT: i32 = 8192;

/// How often each move has lately caused a cut-off, overall and in reply to the previous move.
#[derive(Debug)]
pub(super) struct History {
    overall: [i16; SLOTS],
    replies: Vec<[i16; SLOTS]>,
}

/// A move as history knows it: by side, commander's rank, square and first direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct MoveKind(u16);

impl MoveKind {
    /// A placeholder for the move before the root. No real move has it: it leaves the board from a1.
    pub(super) const NONE: Self = Self(0);

    #[inline]
    pub(super) fn new(position: &Position, played: Move) -> Self {
        let is_officer = position.officers().contains(played.from());
        let piece = position.mover().index() * 2 + usize::from(is_officer);
        Self(
            ((piece * Square::COUNT + played.from().index()) * 4 + played.direction().index())
                as u16,
        )
    }
}

impl History {
    pub(super) fn new() -> Self {
        Self { overall: [0; SLOTS], replies: vec![[0; SLOTS]; SLOTS] }
    }

    #[inline]
    pub(super) fn get(&self, previous: MoveKind, kind: MoveKind) -> i32 {
        let slot = usize::from(kind.0);
        i32::from(self.overall[slot]) + i32::from(self.replies[usize::from(previous.0)][slot])
    }

    /// Moves the counts by `bonus`, and by less as they near their limit.
    #[inline]
    pub(super) fn add(&mut self, previous: MoveKind, kind: MoveKind, bonus: i32) {
        let slot = usize::from(kind.0);
        for count in [&mut self.overall[slot], &mut self.replies[usize::from(previous.0)][slot]] {
            *count += (bonus - i32::from(*count) * bonus.abs() / LIMIT) as i16;
        }
    }
}
