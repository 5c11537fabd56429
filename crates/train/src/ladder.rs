//! Rating on a fixed scale. Chained gate results inflate; baselines that never change cannot.
//! The rating is only shown: it has no effect on what the run learns or promotes.

use std::time::{Duration, Instant};

use lasca_arena::{Arena, MakePlayer, Meeting, Openings, RandomPlayer, Rating, ratings};
use lasca_net::{Inference, Network};
use lasca_rules::Rules;
use lasca_run::{Config, Progress};
use lasca_search::{Classical, Stop};

use crate::error::Halt;
use crate::schedule;
use crate::searchers::{searcher, time_of, until};

/// A network is rated with alpha-beta at this many nodes a move.
pub const RATED_NODES: u64 = 256;

/// The nodes that finding a balanced opening takes, spread over the moves of its pair of games.
const OPENING_NODES_A_MOVE: u64 = 60;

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
    fn maker(self, rules: Rules) -> MakePlayer<'static> {
        match self.nodes {
            Some(nodes) => searcher(rules, Classical, nodes),
            None => Box::new(|| Box::new(RandomPlayer::default())),
        }
    }
}

/// The place on the ladder of the rung that is nearest to a rating. A first rating starts low.
fn nearest_rung(rating: Option<Rating>) -> usize {
    let elo = rating.map_or(RUNGS[1].elo, |rating| rating.elo);
    (0..RUNGS.len())
        .min_by_key(|&rung| (RUNGS[rung].elo - elo).abs() as u64)
        .expect("the ladder has rungs")
}

/// The length of a rating during training.
pub(crate) fn affordable_pairs(config: &Config, progress: &Progress) -> usize {
    let rung = RUNGS[nearest_rung(progress.rated.map(|(_, rating)| rating))];
    // A node of the classical player takes about half as long as one of a network.
    let nodes = (RATED_NODES + rung.nodes.unwrap_or(0) / 2) / 2 + OPENING_NODES_A_MOVE;
    let pairs = schedule::affordable_pairs(
        config,
        progress.games - progress.games_at_rating,
        config.ladder.budget,
        nodes,
    );
    pairs.min(config.ladder.pairs)
}

/// Rates a network in rounds, each against the rung nearest to its rating so far, and gives the
/// thread time too. A `deadline` ends it early, with a wider interval.
pub(crate) fn rate(
    config: &Config,
    progress: &Progress,
    network: &Network,
    pairs: usize,
    deadline: Option<Instant>,
    stop: &Stop,
) -> Result<(Rating, Duration), Halt> {
    let rules = config.rules();
    let seed = config.seed.for_purpose("ladder").nth(progress.generation.0.into());
    let anchors: Vec<Option<f64>> = RUNGS.iter().map(|rung| Some(rung.elo)).chain([None]).collect();
    let rated = searcher(rules, Inference::new(network.clone(), rules), RATED_NODES);
    let mut rating = progress.rated.map(|(_, rating)| rating);
    let (mut meetings, mut time) = (Vec::new(), Duration::ZERO);
    let pairs_a_round = pairs.div_ceil(2).clamp(1, MOST_PAIRS_A_ROUND);
    for played in (0..pairs).step_by(pairs_a_round) {
        let (started, seed) = (Instant::now(), seed.nth(played as u64));
        let count = pairs_a_round.min(pairs - played);
        let openings = Openings::balanced(rules, seed, count);
        // They are all found now, so that their time is counted.
        openings.get(count - 1);
        time += started.elapsed();

        let rung = nearest_rung(rating);
        let tally = Arena::new(rules, &openings, seed).until(stop).play(
            [&rated, &RUNGS[rung].maker(rules)],
            |pair, _| {
                time += time_of(pair);
                until(deadline)
            },
        );
        Halt::if_requested(stop)?;
        meetings.push(Meeting { players: [RUNGS.len(), rung], tally });
        rating = Some(ratings(&anchors, &meetings)[RUNGS.len()]);
        if until(deadline).is_break() {
            break;
        }
    }
    Ok((rating.expect("a rating has at least one round"), time))
}
