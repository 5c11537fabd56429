//! Rating on a fixed scale. Chained match results inflate; baselines that never change cannot.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use lasca_rules::Rules;
use lasca_search::{Classical, Seed, Stop};

use crate::{Arena, MakePlayer, Meeting, Openings, RandomPlayer, Rating, Tally, ratings, searcher};

/// The rung is chosen again after at most so many pairs.
const MOST_PAIRS_A_ROUND: usize = 20;

/// A baseline with a known rating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rung {
    /// The nodes a move of the classical alpha-beta player, or `None` for the random player.
    pub nodes: Option<u64>,
    /// Its rating, where the random player's is 0.
    pub elo: f64,
}

/// The ladder, weakest first. The ratings define its scale; `docs/benchmarking.md` has the
/// tournament that measures them, which must be played again whenever alpha-beta changes.
pub const RUNGS: [Rung; 8] = [
    Rung { nodes: None, elo: 0.0 },
    Rung { nodes: Some(1), elo: 900.0 },
    Rung { nodes: Some(128), elo: 1260.0 },
    Rung { nodes: Some(512), elo: 1575.0 },
    Rung { nodes: Some(2048), elo: 1875.0 },
    Rung { nodes: Some(8192), elo: 2110.0 },
    Rung { nodes: Some(32_768), elo: 2310.0 },
    Rung { nodes: Some(131_072), elo: 2480.0 },
];

impl Rung {
    /// The place on the ladder of the one that is nearest to a rating. A first rating starts low.
    pub fn nearest(rating: Option<Rating>) -> usize {
        let elo = rating.map_or(RUNGS[1].elo, |rating| rating.elo);
        (0..RUNGS.len())
            .min_by_key(|&rung| (RUNGS[rung].elo - elo).abs() as u64)
            .expect("the ladder has rungs")
    }

    fn maker(self, rules: Rules) -> MakePlayer<'static> {
        match self.nodes {
            Some(nodes) => searcher(rules, Classical, nodes),
            None => Box::new(|| Box::new(RandomPlayer::default())),
        }
    }
}

/// The games of a rating.
pub struct Climb {
    /// The rules.
    pub rules: Rules,
    /// The seed of the openings.
    pub seed: Seed,
    /// The most pairs to play, which is at least one.
    pub pairs: usize,
    /// Ends it early, with a wider interval.
    pub deadline: Option<Instant>,
    /// Abandons it.
    pub stop: Stop,
}

/// What came of a [`Climb`].
#[derive(Clone, Copy, Debug)]
pub struct Rated {
    /// The rating.
    pub rating: Rating,
    /// The results against every rung together.
    pub tally: Tally,
    /// The thread time that it took.
    pub time: Duration,
}

impl Climb {
    /// Rates a player in rounds, each against the rung nearest to its rating so far, which begins as
    /// the `guess`. `None` if it was stopped.
    pub fn rate(&self, player: &MakePlayer<'_>, guess: Option<Rating>) -> Option<Rated> {
        let anchors = Vec::from_iter(RUNGS.iter().map(|rung| Some(rung.elo)).chain([None]));
        let (mut rating, mut meetings, mut time) = (guess, Vec::new(), Duration::ZERO);
        let is_late = || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let pairs_a_round = self.pairs.div_ceil(2).clamp(1, MOST_PAIRS_A_ROUND);
        for played in (0..self.pairs).step_by(pairs_a_round) {
            let (started, seed) = (Instant::now(), self.seed.nth(played as u64));
            let count = pairs_a_round.min(self.pairs - played);
            let openings = Openings::balanced(self.rules, seed, count);
            // They are all found now, so that their time is counted.
            openings.get(count - 1);
            time += started.elapsed();

            let (rung, arena) =
                (Rung::nearest(rating), Arena::new(self.rules, &openings, seed).until(&self.stop));
            let tally = arena.play([player, &RUNGS[rung].maker(self.rules)], |pair, _| {
                time += pair[0].duration + pair[1].duration;
                if is_late() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            (!self.stop.is_requested()).then_some(())?;
            meetings.push(Meeting { players: [RUNGS.len(), rung], tally });
            rating = Some(ratings(&anchors, &meetings)[RUNGS.len()]);
            if is_late() {
                break;
            }
        }
        Some(Rated { rating: rating?, tally: meetings.iter().map(|it| it.tally).sum(), time })
    }
}
