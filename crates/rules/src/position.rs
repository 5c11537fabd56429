use crate::{Colour, Column, Counter, Move, PositionError, Square, SquareSet};

/// The columns on the board, the side to move, and the plies since a capture or a promotion.
///
/// It is written and read as text such as `c1Wbb a3w d4bbW g7b w 0`.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(from = "crate::PackedPosition", into = "crate::PackedPosition")]
pub struct Position {
    columns: [Option<Column>; Square::COUNT],
    owned: [SquareSet; 2],
    officers: SquareSet,
    /// The sum of each column's bits times its square's multiplier.
    board_hash: u64,
    mover: Colour,
    quiet_plies: u16,
}

/// An odd, well-mixed number for each square, from the SplitMix64 finaliser.
const MULTIPLIERS: [u64; Square::COUNT] = {
    let mut multipliers = [0; Square::COUNT];
    let mut index = 0;
    while index < Square::COUNT {
        let mut z = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        multipliers[index] = (z ^ z >> 31) | 1;
        index += 1;
    }
    multipliers
};

impl Position {
    /// Eleven soldiers a side, with White to move.
    pub fn start() -> Self {
        let mut position = Self::empty(Colour::White, 0);
        for square in Square::all().filter(|square| square.rank() != 3) {
            let colour = Colour::black_if(square.rank() > 3);
            position.put(square, Some(Column::single(Counter { colour, is_officer: false })));
        }
        position
    }

    pub(crate) fn empty(mover: Colour, quiet_plies: u16) -> Self {
        Self {
            columns: [None; Square::COUNT],
            owned: [SquareSet::default(); 2],
            officers: SquareSet::default(),
            board_hash: 0,
            mover,
            quiet_plies,
        }
    }

    /// The side to move.
    #[inline]
    pub const fn mover(&self) -> Colour {
        self.mover
    }

    /// The plies since the last capture or promotion.
    #[inline]
    pub const fn quiet_plies(&self) -> u16 {
        self.quiet_plies
    }

    /// The column on a square.
    #[inline]
    pub const fn column(&self, square: Square) -> Option<Column> {
        self.columns[square.index()]
    }

    /// Every column with its square, in Lasker's order.
    #[inline]
    pub fn columns(&self) -> impl Iterator<Item = (Square, Column)> {
        self.occupied().filter_map(|square| Some((square, self.column(square)?)))
    }

    /// The squares whose columns belong to a side.
    #[inline]
    pub const fn owned_by(&self, colour: Colour) -> SquareSet {
        self.owned[colour.index()]
    }

    /// The squares that hold a column.
    #[inline]
    pub fn occupied(&self) -> SquareSet {
        self.owned[0] | self.owned[1]
    }

    /// The squares whose commanders are officers.
    #[inline]
    pub const fn officers(&self) -> SquareSet {
        self.officers
    }

    /// The squares on which two positions differ.
    #[inline]
    pub fn differences(&self, other: &Self) -> SquareSet {
        let bits = |column: Option<Column>| column.map_or(0, Column::bits);
        SquareSet((0..Square::COUNT).fold(0, |set, index| {
            set | u32::from(bits(self.columns[index]) != bits(other.columns[index])) << index
        }))
    }

    /// A 64-bit hash of the columns and the side to move, without the quiet count.
    /// It may change between releases, so do not store it.
    #[inline]
    pub const fn key(&self) -> u64 {
        let sum = self.board_hash ^ self.mover as u64;
        let product = sum as u128 * MULTIPLIERS[0] as u128;
        (product >> 64) as u64 ^ product as u64
    }

    /// The position after a move, which must be legal here. Any other may panic.
    #[inline]
    #[must_use]
    pub fn after(&self, played: Move) -> Self {
        let mut next = *self;
        next.play(played);
        next
    }

    /// Plays a move, which must be legal here. Any other may panic.
    #[inline(always)]
    pub fn play(&mut self, played: Move) {
        let (mover, from) = (self.mover, played.from());
        let mut column = self.swap(from, None).expect("a move starts on a column");
        let mut landing = from.towards(played.direction());
        if played.is_capture() {
            for hop in played.hops() {
                let victim = self.column(hop.over()).expect("a jump passes over a column");
                column = column.above(victim.commander());
                self.put(hop.over(), victim.without_commander());
                landing = hop.to;
            }
        }
        let is_promotion = is_due_promotion(column, landing);
        column = column.promoted_if(is_promotion);
        self.swap(landing, Some(column));
        self.owned[mover.index()] = (self.owned_by(mover) - from.into()) | landing.into();
        self.officers = self.officers - from.into();
        self.officers.set(landing, column.commander().is_officer);
        let is_quiet = !(played.is_capture() | is_promotion);
        self.quiet_plies = self.quiet_plies.saturating_add(1) * u16::from(is_quiet);
        self.mover = !mover;
    }

    /// The board after the first `hops` of a legal move, for showing a capture jump by jump.
    #[must_use]
    pub fn during(&self, played: Move, hops: usize) -> Self {
        let jumps = played.hops().take(hops).map(|hop| hop.direction);
        match hops {
            0 => *self,
            _ if hops >= played.jumps() as usize => self.after(played),
            _ => Self {
                mover: self.mover,
                ..self.after(jumps.fold(Move::capture_from(played.from()), Move::then_jump))
            },
        }
    }

    /// Whether a legal move makes an officer of its commander.
    #[inline]
    pub fn promotes(&self, played: Move) -> bool {
        self.column(played.from()).is_some_and(|column| is_due_promotion(column, played.to()))
    }

    /// The position reflected left to right, which plays the same.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let mut mirrored = Self::empty(self.mover, self.quiet_plies);
        for (square, column) in self.columns() {
            mirrored.put(square.mirrored(), Some(column));
        }
        mirrored
    }

    /// Says whether the position is sound. Every position that this crate hands out is.
    pub(crate) fn check(&self) -> Result<(), PositionError> {
        let mut counters = [0; 2];
        for (square, column) in self.columns() {
            if is_due_promotion(column, square) {
                return Err(PositionError::UnpromotedSoldier(square));
            }
            for Counter { colour, .. } in column.counters() {
                counters[colour.index()] += 1;
                if counters[colour.index()] > Column::COUNTERS_A_SIDE {
                    return Err(PositionError::TooManyCounters(square, colour));
                }
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn put(&mut self, square: Square, column: Option<Column>) {
        self.swap(square, column);
        for colour in Colour::ALL {
            let is_owned = column.is_some_and(|column| column.owner() == colour);
            self.owned[colour.index()].set(square, is_owned);
        }
        self.officers.set(square, column.is_some_and(|column| column.commander().is_officer));
    }

    /// Changes a column and the hash, but leaves the bitboards to the caller.
    #[inline]
    fn swap(&mut self, square: Square, column: Option<Column>) -> Option<Column> {
        let bits = |column: Option<Column>| u64::from(column.map_or(0, Column::bits));
        let old = std::mem::replace(&mut self.columns[square.index()], column);
        let change = bits(column).wrapping_sub(bits(old)).wrapping_mul(MULTIPLIERS[square.index()]);
        self.board_hash = self.board_hash.wrapping_add(change);
        old
    }
}

#[inline]
fn is_due_promotion(column: Column, square: Square) -> bool {
    !column.commander().is_officer & SquareSet::far_rank(column.owner()).contains(square)
}
