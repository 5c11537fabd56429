//! Moves, scores and results in words, the same on every screen.

use lasca_rules::{Colour, Move, Naming, Outcome, Position, Rules};
use lasca_search::{Score, Solution, Value};

/// A number of plies, with its noun.
pub fn plies(count: impl Into<u64>) -> String {
    match count.into() {
        1 => "1 ply".to_owned(),
        count => format!("{count} plies"),
    }
}

/// The mover's chances as a percentage, or a forced result.
pub fn prospects(score: Score) -> String {
    match score.plies_to_end() {
        Some(count) if score > Score::DRAW => format!("wins by force in {}", plies(count)),
        Some(count) => format!("loses by force in {}", plies(count)),
        None => percentage(Value::from(score).chances()),
    }
}

/// Who wins by force and how soon, if the score for `mover` is a forced result.
pub fn forced_win(mover: Colour, score: Score) -> Option<String> {
    let winner = if score > Score::DRAW { mover } else { !mover };
    Some(format!("{winner} wins by force in {}", plies(score.plies_to_end()?)))
}

/// What a proof shows.
pub fn proved(solution: &Solution) -> String {
    match solution.outcome {
        Outcome::Draw => "Proved: neither side can force a win".to_owned(),
        Outcome::Win(winner) => {
            format!("Proved: {winner} wins by force in {}", plies(solution.line.len() as u64))
        }
    }
}

/// Estimated chances. They never read as 0% or 100%, which only a proof can say.
pub fn percentage(chances: f32) -> String {
    format!("{:.0}%", (100.0 * chances).clamp(1.0, 99.0))
}

/// White's share of the point, given a score for the side to move.
pub fn whites_chances(position: &Position, score: Score) -> f32 {
    Value::from(if position.mover() == Colour::White { score } else { -score }).chances()
}

/// White's chances, or who wins by force, given a score for the side to move.
pub fn outlook(position: &Position, score: Score) -> String {
    let estimate = || format!("White's chances: {}", percentage(whites_chances(position, score)));
    forced_win(position.mover(), score).unwrap_or_else(estimate)
}

/// Why the game is over in a position, if it is.
pub fn ending(rules: Rules, position: &Position) -> Option<String> {
    Some(match rules.outcome(position)? {
        Outcome::Draw => {
            format!("Drawn: {} without a capture or a promotion.", plies(rules.draw_plies))
        }
        Outcome::Win(winner) if position.owned_by(!winner).is_empty() => {
            format!("{winner} wins: {} has no column left.", !winner)
        }
        Outcome::Win(winner) => format!("{winner} wins: {} is blocked.", !winner),
    })
}

/// Moves that follow one another from a position.
pub fn sequence(naming: Naming, position: &Position, moves: &[Move]) -> Vec<String> {
    let write = |position: &mut Position, &played: &Move| {
        let text = naming.write(position, played);
        position.play(played);
        Some(text)
    };
    moves.iter().scan(*position, write).collect()
}

/// The first of some words, and as many more as fit `width`.
pub fn fit(words: &[String], width: usize) -> String {
    let ends = words.iter().scan(0, |end, word| {
        *end += word.len() + 1;
        Some(*end - 1)
    });
    words[..ends.take_while(|&end| end <= width).count().max(1).min(words.len())].join(" ")
}
