//! Answering a move in a puzzle. The solver judges it, so any equally fast win is accepted.

use lasca_rules::{Move, Position, Rules};
use lasca_search::{Limits, Line, can_force_win, solve};

/// What the defender makes of the last move.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Defence {
    /// It wins in time, and this reply holds out longest.
    Longest(Move),
    /// It does not, and this is the best line that shows it.
    Refutation(Line),
}

/// The mover's answer, if the other side is to win within `plies`. `ranked` gives a line for every
/// legal move, best first.
pub(crate) fn defend(
    rules: Rules,
    position: &Position,
    plies: u8,
    limits: &Limits,
    ranked: impl FnOnce() -> Vec<Line>,
) -> Defence {
    let is_lost = |at: &Position, plies: u8| {
        can_force_win(rules, at, !position.mover(), plies, limits) == Some(true)
    };
    if is_lost(position, plies)
        && let Some(solution) = solve(rules, position, limits)
    {
        return Defence::Longest(solution.line[0]);
    }
    // A search can overlook that its favourite still loses in time.
    let holds = |line: &Line| !is_lost(&position.after(line.moves[0]), plies.saturating_sub(1));
    let mut lines = ranked();
    Defence::Refutation(lines.swap_remove(lines.iter().position(holds).unwrap_or(0)))
}
