use crate::{Colour, Column, Direction, Move, MoveList, Position, Square, SquareSet, Variant};

impl Position {
    /// Every legal move, without regard to the draw rule.
    ///
    /// The order is the same in every release, so an index into the list can be stored: steps by
    /// direction and then square, captures by square and then the direction of each jump.
    #[inline]
    pub fn legal_moves(&self, variant: Variant) -> MoveList {
        let mut moves = MoveList::default();
        self.for_each_move(variant, |legal| moves.0.push(legal));
        moves
    }

    /// Hands each of the [`Self::legal_moves`] to `visit`, in the same order.
    #[inline]
    pub fn for_each_move(&self, variant: Variant, mut visit: impl FnMut(Move)) {
        let capturers = self.capturers(self.mover());
        if capturers.is_empty() {
            // One loop over all four directions has one end to mispredict, not four.
            let mut steps = Direction::ALL.into_iter().fold(0_u128, |steps, direction| {
                steps
                    | u128::from(self.steppers(self.mover(), direction).0)
                        << (32 * direction.index())
            });
            while steps != 0 {
                let bit = steps.trailing_zeros() as u8;
                steps &= steps - 1;
                visit(Move::step(Square(bit % 32), Direction::ALL[usize::from(bit / 32 % 4)]));
            }
        }
        for from in capturers {
            let routes = Routes {
                position: self,
                variant,
                vacant: self.vacant() | from.into(),
                is_officer: self.officers().contains(from),
            };
            routes.extend(Move::capture_from(from), from, self.owned_by(!self.mover()), &mut visit);
        }
    }

    /// Whether the side to move has a capture, and so must make one.
    #[inline]
    pub fn must_capture(&self) -> bool {
        !self.capturers(self.mover()).is_empty()
    }

    /// The columns with which a side could capture if it were to move.
    #[inline]
    fn capturers(&self, colour: Colour) -> SquareSet {
        Direction::ALL.into_iter().fold(SquareSet::default(), |found, direction| {
            let victims = self.owned_by(!colour) & self.vacant().behind(direction);
            found | self.facing(colour, direction) & victims.behind(direction)
        })
    }

    /// The number of steps that a side could make if it were to move and had no capture.
    #[inline]
    pub fn mobility(&self, colour: Colour) -> usize {
        Direction::ALL.into_iter().map(|direction| self.steppers(colour, direction).len()).sum()
    }

    /// The number of move sequences of `depth` plies, without regard to the draw rule.
    ///
    /// ```
    /// use lasca_rules::{Position, Variant};
    ///
    /// assert_eq!(Position::start().perft(Variant::Classic, 5), 116);
    /// ```
    pub fn perft(&self, variant: Variant, depth: u8) -> u64 {
        let mut count = 0;
        match depth {
            0 => count = 1,
            1 if !self.must_capture() => count = self.mobility(self.mover()) as u64,
            1 => self.for_each_move(variant, |_| count += 1),
            _ => self.for_each_move(variant, |legal| {
                count += self.after(legal).perft(variant, depth - 1);
            }),
        }
        count
    }

    #[inline]
    pub(crate) fn can_move(&self) -> bool {
        let steps = Direction::ALL.map(|direction| self.steppers(self.mover(), direction));
        !(steps[0] | steps[1] | steps[2] | steps[3]).is_empty() || self.must_capture()
    }

    #[inline]
    fn vacant(&self) -> SquareSet {
        SquareSet::ALL - self.occupied()
    }

    /// The columns of a side whose commanders may go in a direction.
    #[inline]
    fn facing(&self, colour: Colour, direction: Direction) -> SquareSet {
        let able = if direction.is_forward_for(colour) { SquareSet::ALL } else { self.officers() };
        self.owned_by(colour) & able
    }

    #[inline]
    fn steppers(&self, colour: Colour, direction: Direction) -> SquareSet {
        self.facing(colour, direction) & self.vacant().behind(direction)
    }
}

/// The capture routes of one column.
struct Routes<'a> {
    position: &'a Position,
    variant: Variant,
    /// Fixed for the whole move, because no square can be both jumped over and landed on.
    vacant: SquareSet,
    is_officer: bool,
}

impl Routes<'_> {
    /// Visits every complete capture that goes on from `route`, which has reached `at`.
    /// A soldier on the far rank has no forward jump, so its promotion ends the move.
    fn extend(&self, route: Move, at: Square, victims: SquareSet, visit: &mut impl FnMut(Move)) {
        let mut open = Direction::ALL.into_iter().fold(0_u32, |open, direction| {
            let may_face = self.is_officer | direction.is_forward_for(self.position.mover());
            let jumpers = (victims & self.vacant.behind(direction)).behind(direction);
            open | u32::from(may_face & jumpers.contains(at)) << direction.index()
        });
        if open == 0 {
            visit(route);
        }
        while open != 0 {
            let direction = Direction::ALL[open.trailing_zeros() as usize % 4];
            open &= open - 1;
            let (over, longer) = (at.towards(direction), route.then_jump(direction));
            let mut remaining = victims;
            remaining.set(over, self.can_jump_again(longer, over));
            self.extend(longer, over.towards(direction), remaining, visit);
        }
    }

    #[inline]
    fn can_jump_again(&self, route: Move, over: Square) -> bool {
        self.variant == Variant::Rejump && {
            let taken = route.hops().filter(|hop| hop.over() == over).count() as u32;
            taken < self.position.column(over).map_or(0, Column::guards)
        }
    }
}
