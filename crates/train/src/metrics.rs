use std::collections::BTreeMap;

use lasca_arena::Rating;
use lasca_learn::Losses;
use lasca_rules::{Colour, Game, Move, Outcome};
use serde::{Deserialize, Serialize};

use crate::shard::Shard;
use crate::{Change, Generation, Verdict};

/// The version of a line of `metrics.jsonl`.
pub(crate) const FORMAT: u32 = 1;

const OPENING_PLIES: usize = 6;
const OPENINGS_KEPT: usize = 5;

/// What happened in one generation: a line of `metrics.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Metrics {
    pub(crate) format: u32,
    /// The generation.
    pub generation: Generation,
    /// The run's wall time so far, over all resumes.
    pub seconds: f64,
    /// The run's self-play games so far.
    pub games: u64,
    /// The learner's steps so far.
    pub steps: u64,
    /// The games that the learner drew on.
    pub window_games: u64,
    /// The best generation, after this one's gate.
    pub best: Generation,
    /// The losses on games that the learner trains on.
    pub training_loss: Option<Losses>,
    /// The losses on games that it never sees.
    pub held_out_loss: Option<Losses>,
    /// The gate's verdict, if this candidate was gated.
    pub gate: Option<Verdict>,
    /// The best's ladder rating, if it was rated in this generation.
    pub rating: Option<Rating>,
    /// The games played in this generation.
    pub selfplay: SelfPlayMetrics,
    /// Where this generation's time went.
    pub stage_seconds: StageSeconds,
    /// The settings that were changed on resuming just before this generation.
    pub config_changes: Vec<Change>,
}

/// A summary of one generation's games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SelfPlayMetrics {
    /// The number of games.
    pub games: u64,
    /// Games that White won.
    pub white_wins: u64,
    /// Games that Black won.
    pub black_wins: u64,
    /// Games that were drawn.
    pub draws: u64,
    /// The mean length of a game.
    pub mean_plies: f64,
    /// The commonest first six plies, with their counts, of games in which search chose them all.
    /// Mirror images count as one.
    pub openings: Vec<(String, u64)>,
}

/// Thread-seconds spent in each stage, and the wall time of the whole generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StageSeconds {
    /// Playing games.
    pub selfplay: f64,
    /// Training the network.
    pub learner: f64,
    /// Gating the candidate.
    pub gate: f64,
    /// Rating the best.
    pub ladder: f64,
    /// From the start of the generation to its end.
    pub wall: f64,
}

impl SelfPlayMetrics {
    /// `games` are the shard's, replayed.
    pub(crate) fn new(shard: &Shard, games: &[Game]) -> Self {
        let count = |outcome: Outcome| {
            shard.games.iter().filter(|game| game.outcome == outcome).count() as u64
        };
        let mut counts = BTreeMap::<String, u64>::new();
        for (stored, game) in shard.games.iter().zip(games) {
            // Once the first ply is searched the random opening is over, and any other is forced.
            let is_chosen = stored.plies.first().is_some_and(|ply| ply.search.is_some())
                && stored.plies.iter().take(OPENING_PLIES).all(|ply| {
                    ply.search.as_ref().is_none_or(|search| search.chosen == ply.played)
                });
            if let Some(moves) = game.moves().get(..OPENING_PLIES).filter(|_| is_chosen) {
                let text = |side: fn(Move) -> Move| {
                    moves
                        .iter()
                        .map(|&played| side(played).to_string())
                        .collect::<Vec<_>>()
                        .join(" ")
                };
                *counts.entry(text(|played| played).min(text(Move::mirrored))).or_default() += 1;
            }
        }
        let mut openings = Vec::from_iter(counts);
        openings.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        openings.truncate(OPENINGS_KEPT);
        Self {
            games: games.len() as u64,
            white_wins: count(Outcome::Win(Colour::White)),
            black_wins: count(Outcome::Win(Colour::Black)),
            draws: count(Outcome::Draw),
            mean_plies: games.iter().map(|game| game.moves().len()).sum::<usize>() as f64
                / games.len().max(1) as f64,
            openings,
        }
    }
}
