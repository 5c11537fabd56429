//! Drop-out expansion (Lincke, 2000): the next positions to search are those that are reached in
//! the fewest moves with the least error. So good lines go deep, and poor ones drop out early.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use lasca_rules::{Move, Position};
use lasca_search::{Analysis, Line, Score};

use super::{Atlas, Edge, EdgeId, Entry, Finding, key, next_choice};

/// A further choice costs a line as much as an error of so many hundredths of log-odds.
const CHOICE_COST: i32 = 10;
/// The errors of a line's first choices count for at most `EARLY_ERROR`, so that every early move
/// is followed far enough to show what is wrong with it.
const EARLY_CHOICES: usize = 3;
const EARLY_ERROR: i32 = 25;
/// A line ends at a score beyond this, or after so many choices.
const DECIDED: i32 = 400;
const MAX_CHOICES: usize = 100;
/// A round adds this share of the atlas, up to `LARGEST_ROUND` positions.
const ROUND_SHARE: usize = 32;
const LARGEST_ROUND: usize = 256;
/// The choices of a search's line that are kept.
const KEPT_CHOICES: usize = 3;

impl Atlas {
    /// Adds a round of positions, and returns how many. `search` is to give a line for every legal
    /// move of each, in any order and on any threads, or `None` to drop the round.
    ///
    /// The rounds depend only on the atlas, so it grows the same however often it is saved and read.
    pub fn grow(&mut self, search: impl FnOnce(&[Position]) -> Option<Vec<Analysis>>) -> usize {
        let parents = self.frontier((self.positions() / ROUND_SHARE).clamp(1, LARGEST_ROUND));
        let positions = Vec::from_iter(parents.iter().map(|&parent| self.reached_by(parent)));
        let Some(analyses) = search(&positions) else { return 0 };
        for ((&parent, position), analysis) in parents.iter().zip(&positions).zip(&analyses) {
            let finding = |&played: &Move| {
                let line = analysis.lines.iter().find(|line| line.moves[0] == played);
                self.finding(position, line.expect("every move has a line"))
            };
            let findings = position.legal_moves(self.rules.variant).iter().map(finding).collect();
            self.add(parent, *position, findings);
        }
        self.back_up();
        analyses.len()
    }

    /// The cheapest edges that leave the atlas, by Dijkstra's algorithm.
    fn frontier(&self, count: usize) -> Vec<Option<EdgeId>> {
        if self.entries.is_empty() {
            return vec![None];
        }
        let onward = |entry: usize, cost: i32, choices: usize| {
            let best = self.entries[entry].best().score.hundredths();
            let most = if choices < EARLY_CHOICES { EARLY_ERROR } else { i32::MAX };
            self.entries[entry].edges.iter().enumerate().map(move |(edge, Edge { score, .. })| {
                let error = (best - score.hundredths()).min(most);
                Reverse((cost + error + CHOICE_COST, choices + 1, EdgeId { entry, edge }))
            })
        };
        let mut queue = BinaryHeap::from_iter(onward(0, 0, 0));
        let (mut seen, mut found) = (HashSet::from([key(&self.entries[0].position)]), Vec::new());
        while found.len() < count
            && let Some(Reverse((cost, choices, id))) = queue.pop()
        {
            let edge = &self.entries[id.entry].edges[id.edge];
            let is_open = edge.score.hundredths().abs() <= DECIDED || choices <= EARLY_CHOICES;
            if !is_open || choices > MAX_CHOICES || !seen.insert(edge.next) {
                continue;
            }
            match self.places.get(&edge.next) {
                Some(&entry) => queue.extend(onward(entry, cost, choices)),
                None if self.rules.outcome(&self.reached_by(Some(id))).is_none() => {
                    found.push(Some(id))
                }
                None => {}
            }
        }
        found
    }

    fn finding(&self, position: &Position, line: &Line) -> Finding {
        let (mut at, mut choices) = (position.after(line.moves[0]), Vec::new());
        for &played in &line.moves[1..] {
            let legal = at.legal_moves(self.rules.variant);
            if legal.len() > 1 && choices.len() < KEPT_CHOICES {
                choices.extend(legal.iter().position(|&it| it == played).map(|index| index as u8));
            }
            at.play(played);
        }
        // A forced result becomes an estimate: its distance would not survive being backed up.
        Finding {
            hundredths: Score::estimate(line.score.hundredths()).hundredths() as i16,
            choices,
        }
    }

    /// The position at the end of an edge, or without one the start.
    pub(super) fn reached_by(&self, id: Option<EdgeId>) -> Position {
        id.map_or(Position::start(), |EdgeId { entry, edge }| {
            self.after(&self.entries[entry], &self.entries[entry].edges[edge])
        })
    }

    /// Adds an entry with a finding for each legal move. [`Self::back_up`] must follow.
    pub(super) fn add(&mut self, parent: Option<EdgeId>, position: Position, found: Vec<Finding>) {
        let edge = |(&played, search): (&Move, Finding)| {
            let next = next_choice(self.rules, position.after(played), &mut Vec::new());
            let (keeps_mover, score) = (next.mover() == position.mover(), Score::DRAW);
            Edge { played, search, next: key(&next), keeps_mover, score }
        };
        let edges = position.legal_moves(self.rules.variant).iter().zip(found).map(edge).collect();
        self.places.insert(key(&position), self.entries.len());
        self.entries.push(Entry { position, parent, edges });
    }

    /// Gives every edge its negamax score.
    pub(super) fn back_up(&mut self) {
        let mut visits = vec![Visit::NotYet; self.entries.len()];
        for entry in (0..self.entries.len()).rev() {
            self.negamax(entry, &mut visits);
        }
    }

    /// An entry's score, or `None` on coming round to one that is still being scored.
    fn negamax(&mut self, entry: usize, visits: &mut [Visit]) -> Option<Score> {
        if visits[entry] == Visit::NotYet {
            visits[entry] = Visit::Begun;
            for index in 0..self.entries[entry].edges.len() {
                let next = self.places.get(&self.entries[entry].edges[index].next).copied();
                let backed_up = next.and_then(|next| self.negamax(next, visits));
                let edge = &mut self.entries[entry].edges[index];
                edge.score = match backed_up {
                    Some(score) if edge.keeps_mover => score,
                    Some(score) => -score,
                    None => Score::estimate(edge.search.hundredths.into()),
                };
            }
            visits[entry] = Visit::Done;
        }
        (visits[entry] == Visit::Done).then(|| self.entries[entry].best().score)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    Begun,
    Done,
}
