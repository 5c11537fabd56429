//! Rating the best on the ladder. The rating is only shown: it has no effect on what the run learns
//! or promotes.

use std::time::{Duration, Instant};

use lasca_arena::ladder::{Climb, RUNGS, Rung};
use lasca_arena::{Rating, searcher};
use lasca_net::{Inference, Network};
use lasca_run::{Config, Progress};
use lasca_search::Stop;

use crate::error::Halt;
use crate::schedule;

/// A network is rated with alpha-beta at this many nodes a move.
pub const RATED_NODES: u64 = 256;

/// The nodes that finding a balanced opening takes, spread over the moves of its pair of games.
const OPENING_NODES_A_MOVE: u64 = 60;

/// The length of a rating during training.
pub(crate) fn affordable_pairs(config: &Config, progress: &Progress) -> usize {
    let rung = RUNGS[Rung::nearest(progress.rated.map(|(_, rating)| rating))];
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

/// Rates a network, and gives the thread time too. A `deadline` ends it early, with a wider interval.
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
    let player = searcher(rules, Inference::new(network.clone(), rules), RATED_NODES);
    let climb = Climb { rules, seed, pairs, deadline, stop: stop.clone() };
    let rated = climb.rate(&player, progress.rated.map(|(_, rating)| rating));
    Halt::if_requested(stop)?;
    Ok(rated.map(|it| (it.rating, it.time)).expect("only a stop leaves it unrated"))
}
