//! Who owns each inner square and its four neighbours. Blocks, threats and trapped columns are all
//! in these patterns, which a first layer is slow to piece together from single squares.

use lasca_rules::{Position, Square};

use super::{CROSSES, Feature};

/// The indices of the inner squares. A half turn of the board reverses the list.
const CENTRES: [usize; 13] = [4, 5, 6, 8, 9, 11, 12, 13, 15, 16, 18, 19, 20];
/// Five squares, each empty or the mover's or the opponent's.
const PATTERNS: u32 = 3_u32.pow(5);
pub(super) const ROWS: u32 = CENTRES.len() as u32 * PATTERNS;

/// A cross lies within the nine squares around its centre in Lasker's order. These are the places
/// there of its south-west, south-east, centre, north-west and north-east.
const ARMS: [usize; 5] = [0, 1, 4, 7, 8];
const MIRRORED_ARMS: [usize; 5] = [1, 0, 4, 8, 7];

/// By viewer and by which of the nine squares a side owns: a base-3 number with a 1 for each arm.
const DIGITS: [[Feature; 512]; 2] = {
    let (mut table, mut cell) = ([[Feature(0); 512]; 2], 0);
    while cell < 2 * 512 {
        let (viewer, owned) = (cell / 512, cell % 512);
        let seen = if viewer == 0 { owned } else { (owned as u16).reverse_bits() as usize >> 7 };
        table[viewer][owned] = Feature::new(digits(seen, ARMS), digits(seen, MIRRORED_ARMS));
        cell += 1;
    }
    table
};

const fn digits(owned: usize, arms: [usize; 5]) -> u32 {
    let (mut number, mut arm) = (0, 0);
    while arm < arms.len() {
        number = 3 * number + (owned >> arms[arm] & 1) as u32;
        arm += 1;
    }
    number
}

/// By viewer and centre: the first of the cross's rows.
const FIRST: [[Feature; 13]; 2] = {
    let (mut table, mut cell) = ([[Feature(0); 13]; 2], 0);
    while cell < 49 {
        if let Some(square) = Square::at(cell % 7, cell / 7)
            && let (Some(plain), Some(mirrored)) = (place(square), place(square.mirrored()))
        {
            let first = Feature::new(plain * PATTERNS, mirrored * PATTERNS).offset(CROSSES);
            (table[0][plain as usize], table[1][12 - plain as usize]) = (first, first);
        }
        cell += 1;
    }
    table
};

const fn place(square: Square) -> Option<u32> {
    let mut place = 0;
    while place < CENTRES.len() {
        if CENTRES[place] == square.index() {
            return Some(place as u32);
        }
        place += 1;
    }
    None
}

#[inline(always)]
pub(super) fn of(position: &Position) -> impl Iterator<Item = Feature> {
    let mover = position.mover();
    let (own, other) = (position.owned_by(mover).bits(), position.owned_by(!mover).bits());
    CENTRES.into_iter().zip(&FIRST[mover.index()]).map(move |(centre, first)| {
        let digits = |owned: u32| DIGITS[mover.index()][owned as usize >> (centre - 4) & 511].0;
        Feature(first.0 + digits(own) + 2 * digits(other))
    })
}

#[cfg(test)]
mod tests {
    use lasca_rules::Direction;

    use super::*;

    #[test]
    fn a_column_shows_in_exactly_the_crosses_that_hold_its_square() {
        let empty: Vec<Feature> = FIRST[0].to_vec();
        for square in Square::all() {
            let position: Position = format!("{square}W").parse().unwrap();
            for ((cross, empty), centre) in of(&position).zip(&empty).zip(CENTRES) {
                let near = Direction::ALL.map(|direction| square.neighbour(direction));
                let is_held =
                    near.into_iter().flatten().chain([square]).any(|at| at.index() == centre);
                assert_eq!(cross != *empty, is_held, "{square} and square {centre}");
            }
        }
    }
}
