use std::collections::HashSet;
use std::iter;
use std::sync::Mutex;

use lasca_rules::{Position, Rules};
use lasca_search::{AlphaBeta, AlphaBetaSettings, Classical, Engine, Limits, Seed};
use rand::{RngExt, seq::IndexedRandom};

/// A match's openings, each of which is found only when a game first needs it.
pub struct Openings(Mutex<(Vec<Position>, Box<dyn Iterator<Item = Position> + Send>)>);

impl Openings {
    /// Up to `count` quiet positions, 8 to 16 random plies from the start, that `is_wanted` accepts.
    /// No two are the same or mirror images. There are fewer only if such positions run out.
    pub fn random(
        rules: Rules,
        seed: Seed,
        count: usize,
        is_wanted: impl FnMut(&Position) -> bool + Send + 'static,
    ) -> Self {
        let (mut rng, mut seen) = (seed.rng(), HashSet::new());
        let walk = move |_| {
            (0..rng.random_range(8..=16)).try_fold(Position::start(), |position, _| {
                Some(position.after(*position.legal_moves(rules.variant).choose(&mut rng)?))
            })
        };
        let walks = (0..count.saturating_mul(200))
            .filter_map(walk)
            .filter(move |position| rules.outcome(position).is_none() && !position.must_capture())
            .filter(move |position| seen.insert(position.key().min(position.mirrored().key())));
        Self(Mutex::new((Vec::new(), Box::new(walks.filter(is_wanted).take(count)))))
    }

    /// Those in which the classical baseline gives each side at least a third of the point.
    pub fn balanced(rules: Rules, seed: Seed, count: usize) -> Self {
        let settings = AlphaBetaSettings { table_bytes: 1 << 20, threads: 1 };
        let mut judge = AlphaBeta::new(rules, Classical, settings);
        Self::random(rules, seed, count, move |position| {
            judge.think(position, &Limits::nodes(3000), &mut |_| {}).lines[0]
                .score
                .hundredths()
                .abs()
                < 70
        })
    }

    /// The opening with this index, unless there are not so many.
    pub fn get(&self, index: usize) -> Option<Position> {
        let (found, rest) = &mut *self.0.lock().expect("no holder panics");
        found.extend(rest.take((index + 1).saturating_sub(found.len())));
        found.get(index).copied()
    }
}

impl From<Vec<Position>> for Openings {
    fn from(all: Vec<Position>) -> Self {
        Self(Mutex::new((all, Box::new(iter::empty()))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
