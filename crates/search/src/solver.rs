//! Exact proofs of forced results. Nothing here is pruned or estimated, and positions are stored
//! whole, so no hash collision can fake a proof.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use lasca_rules::{Colour, Move, Outcome, Position, Rules};
use web_time::Instant;

use crate::Limits;

/// The longest win that is looked for, in plies.
const MAX_PLIES: u8 = 200;
/// A full table takes about 290 MB, and up to 450 MB while it grows or is halved.
const MAX_POSITIONS: usize = 1_800_000;
/// In place of a number of plies: not however long the game goes on.
const NEVER: u8 = u8::MAX;

/// What best play by both sides leads to.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Solution {
    /// The result.
    pub outcome: Outcome,
    /// For a win, the quickest one against the longest defence. For a draw it is empty.
    pub line: Vec<Move>,
}

/// Proves the result of a position, or returns `None` if it cannot within the limits.
/// However long it goes on, it takes under 500 MB.
///
/// ```
/// use lasca_rules::{Colour, Outcome, Rules};
/// use lasca_search::{Limits, solve};
///
/// let solution = solve(Rules::default(), &"c3w d4b".parse()?, &Limits::nodes(1000)).unwrap();
/// assert_eq!((solution.outcome, solution.line.len()), (Outcome::Win(Colour::White), 1));
/// # Ok::<(), lasca_rules::PositionError>(())
/// ```
pub fn solve(rules: Rules, position: &Position, limits: &Limits) -> Option<Solution> {
    solve_within(MAX_POSITIONS, rules, position, limits)
}

/// Whether a side can force a win within so many plies, up to 200, or `None` if that is not settled
/// within the limits.
pub fn can_force_win(
    rules: Rules,
    position: &Position,
    winner: Colour,
    plies: u8,
    limits: &Limits,
) -> Option<bool> {
    let mut solver = Solver::new(rules, limits, MAX_POSITIONS);
    Some(solver.prove(position, winner, plies.min(MAX_PLIES))? == Finding::Wins)
}

fn solve_within(
    capacity: usize,
    rules: Rules,
    position: &Position,
    limits: &Limits,
) -> Option<Solution> {
    let mut solver = Solver::new(rules, limits, capacity);
    let mut can_never_win = [false; 2];
    for plies in 0..=MAX_PLIES {
        // The loser is the one to move at the end, so the length of a win says whose it is.
        let winner = if plies % 2 == 1 { position.mover() } else { !position.mover() };
        match solver.prove(position, winner, plies)? {
            Finding::Wins => {
                let unlimited = Limits::default();
                let line =
                    Solver { limits: &unlimited, ..solver }.line(*position, winner, plies)?;
                return Some(Solution { outcome: Outcome::Win(winner), line });
            }
            Finding::NotWithin(plies) => can_never_win[winner.index()] = plies == NEVER,
        }
        if can_never_win == [true; 2] {
            return Some(Solution { outcome: Outcome::Draw, line: Vec::new() });
        }
    }
    None
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Finding {
    Wins,
    /// The side cannot force a win in so many plies, which is at least as many as it was given.
    NotWithin(u8),
}

/// Whether a side can force a win from a position.
#[derive(PartialEq, Eq)]
struct Question(Position, Colour);

/// What is known about a question.
#[derive(Clone, Copy)]
struct Bounds {
    wins_within: u8,
    not_within: u8,
    /// The move that settled it last time.
    decisive: Option<Move>,
    /// The logarithm of the most nodes that a search of it has taken.
    cost: u8,
}

struct Solver<'a> {
    rules: Rules,
    limits: &'a Limits,
    started: Instant,
    nodes: u64,
    table: HashMap<Question, Bounds, BuildHasherDefault<KeyHasher>>,
    capacity: usize,
}

impl<'a> Solver<'a> {
    fn new(rules: Rules, limits: &'a Limits, capacity: usize) -> Self {
        Self {
            rules,
            limits,
            started: Instant::now(),
            nodes: 0,
            table: HashMap::default(),
            capacity,
        }
    }

    /// Whether `winner` can force a win within `plies`, or `None` if a limit is met.
    fn prove(&mut self, position: &Position, winner: Colour, plies: u8) -> Option<Finding> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(1024)
            && (self.limits.is_time_up(self.started)
                || self.limits.nodes.is_some_and(|most| self.nodes > most))
        {
            return None;
        }
        match self.rules.outcome(position) {
            Some(outcome) if outcome == Outcome::Win(winner) => return Some(Finding::Wins),
            Some(_) => return Some(Finding::NotWithin(NEVER)),
            None if plies == 0 => return Some(Finding::NotWithin(0)),
            None => {}
        }
        let (moves, question) =
            (position.legal_moves(self.rules.variant), Question(*position, winner));
        if moves.len() == 1 || plies == 1 {
            return self
                .try_moves(position, winner, plies, moves.iter().copied())
                .map(|(finding, _)| finding);
        }
        let mut bounds = self.table.get(&question).copied().unwrap_or(Bounds {
            wins_within: NEVER,
            not_within: 0,
            decisive: None,
            cost: 0,
        });
        if bounds.wins_within <= plies {
            return Some(Finding::Wins);
        }
        if bounds.not_within >= plies {
            return Some(Finding::NotWithin(bounds.not_within));
        }
        let (mut ordered, nodes_before) = (moves.to_vec(), self.nodes);
        ordered.sort_by_cached_key(|&legal| {
            (Some(legal) != bounds.decisive, freedom(&position.after(legal)))
        });
        let (finding, decisive) = self.try_moves(position, winner, plies, ordered.into_iter())?;
        match finding {
            Finding::Wins => bounds.wins_within = plies,
            Finding::NotWithin(plies) => bounds.not_within = plies,
        }
        if self.table.len() >= self.capacity {
            self.halve_table();
        }
        let cost = bounds.cost.max((self.nodes - nodes_before).ilog2() as u8);
        self.table
            .insert(question, Bounds { decisive: decisive.or(bounds.decisive), cost, ..bounds });
        Some(finding)
    }

    /// Drops at least half of the entries: those that are cheapest to find again.
    fn halve_table(&mut self) {
        let mut costs: Vec<u8> = self.table.values().map(|bounds| bounds.cost).collect();
        let median = *costs.select_nth_unstable(self.table.len() / 2).1;
        // Removing in place would leave tombstones, which make the table grow again.
        let kept: Vec<_> = self.table.drain().filter(|(_, bounds)| bounds.cost > median).collect();
        self.table.extend(kept);
    }

    /// The winner needs one move that wins; the defender needs one that does not lose.
    fn try_moves(
        &mut self,
        position: &Position,
        winner: Colour,
        plies: u8,
        moves: impl Iterator<Item = Move>,
    ) -> Option<(Finding, Option<Move>)> {
        let is_winner = position.mover() == winner;
        let mut safe_for = NEVER;
        for played in moves {
            match self.prove(&position.after(played), winner, plies - 1)? {
                Finding::Wins if is_winner => return Some((Finding::Wins, Some(played))),
                Finding::Wins => {}
                Finding::NotWithin(later) => {
                    let from_here = if later == NEVER { NEVER } else { (later + 1).min(NEVER - 1) };
                    if !is_winner {
                        return Some((Finding::NotWithin(from_here), Some(played)));
                    }
                    safe_for = safe_for.min(from_here);
                }
            }
        }
        Some((if is_winner { Finding::NotWithin(safe_for) } else { Finding::Wins }, None))
    }

    /// The moves of a win that takes exactly `plies`.
    fn line(&mut self, mut position: Position, winner: Colour, plies: u8) -> Option<Vec<Move>> {
        let mut line = Vec::new();
        for left in (0..plies).rev() {
            let mut moves = position.legal_moves(self.rules.variant).to_vec();
            let decisive =
                self.table.get(&Question(position, winner)).and_then(|bounds| bounds.decisive);
            moves.sort_by_key(|&legal| Some(legal) != decisive);
            let played = moves.into_iter().find(|&legal| {
                let mut wins_within = |plies: u8| {
                    self.prove(&position.after(legal), winner, plies) == Some(Finding::Wins)
                };
                if position.mover() == winner {
                    wins_within(left)
                } else {
                    left < 2 || !wins_within(left - 2)
                }
            })?;
            line.push(played);
            position.play(played);
        }
        Some(line)
    }
}

/// How well off the side to move looks. Moves that leave the opponent least are tried first.
fn freedom(position: &Position) -> i32 {
    let (mover, columns) =
        (position.mover(), |colour: Colour| position.owned_by(colour).len() as i32);
    let steps = if position.must_capture() { 3 } else { position.mobility(mover) as i32 };
    4 * (columns(mover) - columns(!mover)) + 2 * steps - position.mobility(!mover) as i32
}

impl Hash for Question {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(
            self.0.key() ^ (u64::from(self.0.quiet_plies()) << 1 | self.1.index() as u64),
        );
    }
}

/// A position's key is already well mixed.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_fills_many_times_gives_the_same_proof() {
        let (position, limits) = ("c3W e3w c5b e7b w 0".parse().unwrap(), Limits::nodes(2_000_000));
        let [small, large] = [500, MAX_POSITIONS].map(|capacity| {
            let solution = solve_within(capacity, Rules::default(), &position, &limits).unwrap();
            (solution.outcome, solution.line.len())
        });
        assert_eq!([small, large], [(Outcome::Win(Colour::White), 21); 2]);
    }
}
