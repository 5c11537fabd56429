//! Rating on a fixed scale. Chained gate results inflate; baselines that never change cannot.
//! The rating is only shown: it has no effect on what the run learns or promotes.

use std::ops::ControlFlow;
use std::time::Instant;

use lasca_arena::{Arena, Entrant, Meeting, Rating, balanced_openings, ratings};
use lasca_net::{Inference, Network};
use lasca_rules::Rules;
use lasca_search::{AlphaBeta, AlphaBetaSettings, Classical, Limits, Scorer, Stop};

use crate::playout::Effort;
use crate::{Config, Generation};

/// A network is rated with alpha-beta at this many nodes a move.
pub const RATED_NODES: u64 = 256;

/// About how many alpha-beta nodes take as long as one leaf of self-play.
const NODES_PER_LEAF: u64 = 5;
/// About how many leaves take as long as finding a balanced opening.
const LEAVES_PER_OPENING: u64 = 1000;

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

impl Rung {
    fn entrant(self, rules: Rules) -> Entrant {
        self.nodes.map_or_else(Entrant::random, |nodes| searcher(rules, Classical, nodes))
    }
}

fn searcher(
    rules: Rules,
    scorer: impl Scorer + Clone + Send + Sync + 'static,
    nodes: u64,
) -> Entrant {
    let settings = AlphaBetaSettings::for_limits(&Limits::nodes(nodes));
    Entrant::engine(Limits::nodes(nodes), move || {
        Box::new(AlphaBeta::new(rules, scorer.clone(), settings))
    })
}

/// Rates a network in two halves, each against the rung nearest to its rating so far.
pub(crate) fn rate(
    config: &Config,
    generation: Generation,
    network: &Network,
    guess: Option<Rating>,
    stop: &Stop,
) -> (Rating, Effort) {
    let (rules, seed) =
        (config.rules(), config.seed.for_purpose("ladder").nth(generation.0.into()));
    let started = Instant::now();
    let openings = balanced_openings(rules, seed, config.ladder.pairs);
    let mut effort = Effort {
        leaves: openings.len() as u64 * LEAVES_PER_OPENING,
        time: started.elapsed(),
        batch_room: 0,
    };
    let rated = searcher(rules, Inference::new(network.clone(), rules), RATED_NODES);
    let anchors: Vec<Option<f64>> = RUNGS.iter().map(|rung| Some(rung.elo)).chain([None]).collect();
    let mut rating = guess.unwrap_or(Rating { elo: RUNGS[1].elo, ..Rating::default() });
    let mut meetings = Vec::new();
    for half in openings.chunks(openings.len().div_ceil(2).max(1)) {
        let distance = |&rung: &usize| (RUNGS[rung].elo - rating.elo).abs() as u64;
        let rung = (0..RUNGS.len()).min_by_key(distance).expect("the ladder has rungs");
        let nodes_a_choice = (RATED_NODES + RUNGS[rung].nodes.unwrap_or(0)) / 2;
        let tally = Arena::new(rules, half, seed).until(stop).play(
            [&rated, &RUNGS[rung].entrant(rules)],
            |pair, _| {
                effort.leaves +=
                    (pair[0].choices + pair[1].choices) * nodes_a_choice / NODES_PER_LEAF;
                effort.time += pair[0].duration + pair[1].duration;
                ControlFlow::Continue(())
            },
        );
        meetings.push(Meeting { players: [RUNGS.len(), rung], tally });
        rating = ratings(&anchors, &meetings)[RUNGS.len()];
    }
    (rating, effort)
}
