//! What a counter is worth in each role: a logistic regression of games' results on the counters in
//! their quiet positions. Usage: `cargo run --release --example worth GAMES.txt`
//!
//! Each side always has eleven counters, so one role must be the zero. That is a captured soldier
//! under two enemy counters or more.

use std::error::Error;
use std::{array, env, fs};

use lasca_rules::{Colour, GameTree, Position, Rules};
use nalgebra::{SMatrix, SVector};

const ROLES: [&str; 8] = [
    "a soldier in command",
    "an officer in command",
    "a second guard",
    "each further guard",
    "a prisoner under a lone commander",
    "a guard's being an officer",
    "a prisoner's being an officer",
    "having the move",
];
/// The games are cut into so many blocks for the jackknife, since one game's positions are alike.
const BLOCKS: usize = 20;
const NEWTON_STEPS: usize = 8;

type Vector = SVector<f64, { ROLES.len() }>;
/// White's counters in each role less Black's, and White's share of the point.
type Sample = (Vector, f64);

fn main() -> Result<(), Box<dyn Error>> {
    let text = fs::read_to_string(env::args_os().nth(1).ok_or("give a file of game records")?)?;
    let records = GameTree::read_all(&text, Rules::default())?;
    let mut blocks: [Vec<Sample>; BLOCKS] = array::from_fn(|_| Vec::new());
    for (index, record) in records.iter().enumerate() {
        let Some(result) = record.result else { continue };
        let game = record.main_line();
        let quiet = game.plies().filter(|(position, _)| !position.must_capture());
        let score = result.score_for(Colour::White).into();
        blocks[index * BLOCKS / records.len()].extend(quiet.map(|(at, _)| (roles(&at), score)));
    }
    let without = |left_out: Option<usize>| {
        let kept = (0..BLOCKS).filter(|&block| Some(block) != left_out);
        fit(&Vec::from_iter(kept.flat_map(|block| &blocks[block]))).ok_or("too few games")
    };
    let (weights, mut variance) = (without(None)?, Vector::zeros());
    for block in 0..BLOCKS {
        variance +=
            (without(Some(block))? - weights).map(|it| it * it) * (1.0 - 1.0 / BLOCKS as f64);
    }
    let positions: usize = blocks.iter().map(Vec::len).sum();
    println!("{} games, {positions} quiet positions; log-odds, with 95% intervals", records.len());
    for (index, role) in ROLES.iter().enumerate() {
        // 2.09 is Student's t for 19 degrees of freedom.
        println!("{:+.2} ± {:.2}  {role}", weights[index], 2.09 * variance[index].sqrt());
    }
    Ok(())
}

fn roles(position: &Position) -> Vector {
    let sign = |colour: Colour| if colour == Colour::White { 1.0 } else { -1.0 };
    let mut counts = Vector::zeros();
    counts[7] = sign(position.mover());
    for (_, column) in position.columns() {
        for (depth, counter) in column.counters().enumerate() {
            let is_guard = counter.colour == column.owner();
            let role = match (depth, is_guard) {
                (0, _) => Some(usize::from(counter.is_officer)),
                (1, true) => Some(2),
                (_, true) => Some(3),
                (_, false) => (column.guards() == 1).then_some(4),
            };
            let rank = (depth > 0 && counter.is_officer).then_some(if is_guard { 5 } else { 6 });
            role.into_iter().chain(rank).for_each(|index| counts[index] += sign(counter.colour));
        }
    }
    counts
}

/// The weights of greatest likelihood, by Newton's method.
fn fit(samples: &[&Sample]) -> Option<Vector> {
    (0..NEWTON_STEPS).try_fold(Vector::zeros(), |weights, _| {
        let (mut gradient, mut hessian) = (Vector::zeros(), SMatrix::zeros());
        for (counts, score) in samples {
            let chances = 1.0 / (1.0 + (-weights.dot(counts)).exp());
            gradient += counts * (score - chances);
            hessian += counts * counts.transpose() * (chances * (1.0 - chances));
        }
        Some(weights + nalgebra::Cholesky::new(hessian)?.solve(&gradient))
    })
}
