//! Rating on a fixed scale. Chained gate results inflate; baselines that never change cannot.
//! The rating is only shown: it has no effect on what the run learns or promotes.

use std::time::Instant;

use lasca_arena::{Arena, Entrant, Meeting, Rating, balanced_openings, ratings};
use lasca_net::{Inference, Network};
use lasca_rules::Rules;
use lasca_search::{Classical, Stop};

use crate::driver::Cost;
use crate::error::Halt;
use crate::searchers::{cost_of, searcher, until};
use crate::{Config, Generation};

/// A network is rated with alpha-beta at this many nodes a move.
pub const RATED_NODES: u64 = 256;

/// About how many leaves take as long as finding a balanced opening.
const LEAVES_PER_OPENING: u64 = 1000;

/// The rung is chosen again after at most so many pairs.
const MOST_PAIRS_A_ROUND: usize = 20;

/// A baseline with a known rating.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rung {
    /// The nodes a move of the classical alpha-beta player, or `None` for the random player.
    pub nodes: Option<u64>,
    /// Its rating, where the random player's is 0.
    pub elo: f64,
}

/// The ladder, weakest first. The ratings define its scale; `docs/benchmarking.md` has the
/// tournament that measures them, which must be played again whenever alpha-beta changes.
pub const RUNGS: [Rung; 6] = [
    Rung { nodes: None, elo: 0.0 },
    Rung { nodes: Some(1), elo: 900.0 },
    Rung { nodes: Some(128), elo: 1260.0 },
    Rung { nodes: Some(512), elo: 1575.0 },
    Rung { nodes: Some(2048), elo: 1875.0 },
    Rung { nodes: Some(8192), elo: 2110.0 },
];

/// The ladder goes on above [`RUNGS`] with these, which are slow to play.
pub const UPPER_RUNGS: &[Rung] =
    &[Rung { nodes: Some(32_768), elo: 2310.0 }, Rung { nodes: Some(131_072), elo: 2480.0 }];

impl Rung {
    fn entrant(self, rules: Rules) -> Entrant {
        self.nodes.map_or_else(Entrant::random, |nodes| searcher(rules, Classical, nodes))
    }
}

/// Rates a network in rounds, each against the rung nearest to its rating so far. A `deadline` ends
/// it early, with a wider interval.
pub(crate) fn rate(
    config: &Config,
    generation: Generation,
    network: &Network,
    guess: Option<Rating>,
    deadline: Option<Instant>,
    stop: &Stop,
) -> Result<(Rating, Cost), Halt> {
    let (rules, seed) =
        (config.rules(), config.seed.for_purpose("ladder").nth(generation.0.into()));
    let rungs = [&RUNGS[..], UPPER_RUNGS].concat();
    let anchors: Vec<Option<f64>> = rungs.iter().map(|rung| Some(rung.elo)).chain([None]).collect();
    let rated = searcher(rules, Inference::new(network.clone(), rules), RATED_NODES);
    let mut rating = guess.unwrap_or(Rating { elo: RUNGS[1].elo, ..Rating::default() });
    let (mut meetings, mut cost) = (Vec::new(), Cost::default());
    let pairs_a_round = config.ladder.pairs.div_ceil(2).clamp(1, MOST_PAIRS_A_ROUND);
    for played in (0..config.ladder.pairs).step_by(pairs_a_round) {
        let (started, seed) = (Instant::now(), seed.nth(played as u64));
        let openings =
            balanced_openings(rules, seed, pairs_a_round.min(config.ladder.pairs - played));
        let leaves = openings.len() as u64 * LEAVES_PER_OPENING;
        cost.add(Cost { leaves, time: started.elapsed(), batch_room: 0 });

        let distance = |&rung: &usize| (rungs[rung].elo - rating.elo).abs() as u64;
        let rung = (0..rungs.len()).min_by_key(distance).expect("the ladder has rungs");
        let nodes_a_choice = (RATED_NODES + rungs[rung].nodes.unwrap_or(0)) / 2;
        let tally = Arena::new(rules, &openings, seed).until(stop).play(
            [&rated, &rungs[rung].entrant(rules)],
            |pair, _| {
                cost.add(cost_of(pair, nodes_a_choice));
                until(deadline)
            },
        );
        Halt::if_requested(stop)?;
        meetings.push(Meeting { players: [rungs.len(), rung], tally });
        rating = ratings(&anchors, &meetings)[rungs.len()];
        if until(deadline).is_break() {
            break;
        }
    }
    Ok((rating, cost))
}
