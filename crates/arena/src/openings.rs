use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, Mutex, OnceLock};

use lasca_rules::{Position, Rules};
use lasca_search::{AlphaBeta, AlphaBetaSettings, Classical, Engine, Limits, Seed};
use rand::{RngExt, seq::IndexedRandom};

/// A match's openings, each of which is found only when a game first needs it.
///
/// Positions count in the order in which they were drawn, whichever thread judges them, so the
/// openings are the same on any number of threads.
pub struct Openings {
    count: usize,
    is_wanted: Box<dyn Fn(&Position) -> bool + Send + Sync>,
    queue: Mutex<Queue>,
}

struct Queue {
    found: Vec<Position>,
    pending: VecDeque<Arc<Pending>>,
    undrawn: Box<dyn Iterator<Item = Position> + Send>,
}

/// A position that is being judged, or that waits for the verdict on an earlier one.
struct Pending {
    position: Position,
    is_wanted: OnceLock<bool>,
}

impl Openings {
    /// Up to `count` quiet positions, 8 to 16 random plies from the start, that `is_wanted` accepts.
    /// No two are the same or mirror images. There are fewer only if such positions run out.
    /// Every thread that waits for an opening helps to judge positions.
    pub fn random(
        rules: Rules,
        seed: Seed,
        count: usize,
        is_wanted: impl Fn(&Position) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self::among(walks(rules, seed, count), count, is_wanted)
    }

    fn among(
        positions: impl Iterator<Item = Position> + Send + 'static,
        count: usize,
        is_wanted: impl Fn(&Position) -> bool + Send + Sync + 'static,
    ) -> Self {
        let queue =
            Queue { found: Vec::new(), pending: VecDeque::new(), undrawn: Box::new(positions) };
        Self { count, is_wanted: Box::new(is_wanted), queue: Mutex::new(queue) }
    }

    /// Those in which the classical baseline gives each side at least a third of the point.
    ///
    /// A saved match resumes only on the same openings, so a seed must always give the same ones.
    /// One search judges them in turn, because its table carries over from each to the next.
    pub fn balanced(rules: Rules, seed: Seed, count: usize) -> Self {
        let settings = AlphaBetaSettings { table_bytes: 1 << 20, threads: 1 };
        let mut judge = AlphaBeta::new(rules, Classical, settings);
        let is_balanced = move |position: &Position| {
            let analysis = judge.think(position, &Limits::nodes(3000), &mut |_| {});
            analysis.lines[0].score.hundredths().abs() < 70
        };
        Self::among(walks(rules, seed, count).filter(is_balanced), count, |_| true)
    }

    /// The opening with this index, unless there are not so many.
    pub fn get(&self, index: usize) -> Option<Position> {
        if index >= self.count {
            return None;
        }
        loop {
            let mut queue = self.queue.lock().expect("no holder panics");
            queue.accept_judged();
            if let Some(&opening) = queue.found.get(index) {
                return Some(opening);
            }
            let next = queue.next_to_judge()?;
            drop(queue);
            next.is_wanted.get_or_init(|| (self.is_wanted)(&next.position));
        }
    }
}

impl From<Vec<Position>> for Openings {
    fn from(all: Vec<Position>) -> Self {
        Self::among(all.into_iter(), usize::MAX, |_| true)
    }
}

impl Queue {
    fn accept_judged(&mut self) {
        while let Some(first) = self.pending.front()
            && let Some(&is_wanted) = first.is_wanted.get()
        {
            self.found.extend(is_wanted.then_some(first.position));
            self.pending.pop_front();
        }
    }

    /// A new position. Once they have run out, it is the first that another thread is judging.
    fn next_to_judge(&mut self) -> Option<Arc<Pending>> {
        let Some(position) = self.undrawn.next() else { return self.pending.front().cloned() };
        self.pending.push_back(Arc::new(Pending { position, is_wanted: OnceLock::new() }));
        self.pending.back().cloned()
    }
}

/// Distinct quiet positions from random play, enough to choose `count` from.
fn walks(rules: Rules, seed: Seed, count: usize) -> impl Iterator<Item = Position> + Send {
    let (mut rng, mut seen) = (seed.rng(), HashSet::new());
    let walk = move |_| {
        (0..rng.random_range(8..=16)).try_fold(Position::start(), |position, _| {
            Some(position.after(*position.legal_moves(rules.variant).choose(&mut rng)?))
        })
    };
    (0..count.saturating_mul(200))
        .filter_map(walk)
        .filter(move |position| rules.outcome(position).is_none() && !position.must_capture())
        .filter(move |position| seen.insert(position.key().min(position.mirrored().key())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_ask_at_once_get_the_openings_that_one_would() {
        // One position in 300 is too few to fill the count, so they also run out.
        for one_in in [3, 300] {
            let make = || {
                Openings::random(Rules::default(), Seed(1), 40, move |position| {
                    std::thread::yield_now();
                    position.key().is_multiple_of(one_in)
                })
            };
            let (alone, shared) = (make(), &make());
            let together = std::thread::scope(|scope| {
                let asking =
                    Vec::from_iter((0..41).map(|index| scope.spawn(move || shared.get(index))));
                Vec::from_iter(asking.into_iter().map(|thread| thread.join().unwrap()))
            });
            assert_eq!(together, Vec::from_iter((0..41).map(|index| alone.get(index))));
            assert!(together[0].is_some() && together[40].is_none());
            assert_eq!(together[39].is_some(), one_in == 3);
        }
    }

    #[test]
    fn openings_are_distinct_even_in_the_mirror() {
        let all = Openings::random(Rules::default(), Seed(1), 2000, |_| true);
        let openings = Vec::from_iter((0..).map_while(|index| all.get(index)));
        assert_eq!(openings.len(), 2000);
        let texts: HashSet<String> = openings.iter().map(Position::to_string).collect();
        assert_eq!(texts.len(), 2000);
        assert!(
            openings
                .iter()
                .all(|at| at.mirrored() == *at || !texts.contains(&at.mirrored().to_string()))
        );
    }
}
