//! What a run logs about each generation.

use std::collections::BTreeMap;
use std::fmt;

use lasca_arena::{Decision, Rating, Tally};
use lasca_store::{FormatError, from_versioned_json};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Change, Generation, Producer};

/// The version of a line of `metrics.jsonl`.
pub const FORMAT: u32 = 1;

/// What happened in one generation: a line of `metrics.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    /// [`FORMAT`], when it was written.
    pub format: u32,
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
    /// The learning rate at the end of the generation.
    pub learning_rate: Option<f64>,
    /// The Euclidean norm of the gradient on one batch.
    pub gradient_norm: Option<f32>,
    /// What the candidate makes of held-out games.
    #[serde(default)]
    pub diagnostics: Diagnostics,
    /// The gate's verdict, if this candidate was gated.
    pub gate: Option<Verdict>,
    /// The best's ladder rating, if it was rated in this generation.
    pub rating: Option<Rating>,
    /// The games played in this generation.
    pub selfplay: SelfPlayMetrics,
    /// The workers that played some of them.
    pub workers: Vec<WorkerMetrics>,
    /// Where this generation's time went.
    pub stage_seconds: StageSeconds,
    /// The settings that were changed on resuming just before this generation.
    pub config_changes: Vec<Change>,
}

impl Metrics {
    /// Reads the line with this number.
    pub(crate) fn from_line(number: usize, line: &str) -> Result<Self, FormatError> {
        from_versioned_json(line, FORMAT, |cause| {
            format!("line {number}: {cause}; mend or delete that line")
        })
    }
}

/// Mean cross-entropies, in nats. One that overflowed or was not measured is NaN, and `null` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Losses {
    /// Of the mover's chances.
    #[serde(deserialize_with = "null_as_nan")]
    pub value: f32,
    /// Of the policy.
    #[serde(deserialize_with = "null_as_nan")]
    pub policy: f32,
}

fn null_as_nan<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(f32::NAN))
}

/// What a candidate makes of games that it has not learnt from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnostics {
    /// The expected calibration error: the mean gap between the chances that the value head gives,
    /// in ten bands, and the share of the points that was then won.
    pub calibration_error: Option<f32>,
    /// The mean gap between its chances and the proved result, in endings that the solver proves.
    pub ending_error: Option<f32>,
    /// The mean entropy of the policy, in nats.
    pub policy_entropy: Option<f32>,
    /// The value head's hidden units that were zero in every position.
    pub dead_units: Option<u32>,
}

/// The result of a candidate's match against the best.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// Whether the candidate became the best.
    pub promoted: bool,
    /// The candidate's share of the points.
    pub score: f64,
    /// The generation that it played.
    pub against: Generation,
    /// What the sequential test decided, unless the match reached its cap.
    pub decision: Option<Decision>,
    /// The candidate's results.
    #[serde(flatten)]
    pub tally: Tally,
}

/// A summary of one generation's games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// For a tower, how full the trainer's own batches were, from 0 to 1.
    pub batch_fill: Option<f64>,
    /// The positions that the games and their trees gave to learn from.
    pub samples: Option<u64>,
    /// The simulations for each move.
    pub simulations: Option<u64>,
    /// The nodes with which release 2 labelled positions. Rewriting its history must not lose them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_nodes: Option<u64>,
    /// The share of searched positions whose value was beyond ±0.8.
    pub decided_share: Option<f64>,
    /// The different positions in which the games had their first search.
    pub distinct_starts: Option<u64>,
    /// Of the games that were played on past `selfplay.resign`, with no mistake after that, the
    /// share in which the side that would have resigned did not lose.
    pub false_resignations: Option<f64>,
}

/// Games that came from one worker.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkerMetrics {
    /// The worker's id.
    pub worker: Producer,
    /// The number of games.
    pub games: u64,
    /// The wall time that it spent playing them.
    pub seconds: f64,
}

impl WorkerMetrics {
    /// One total for each worker, in order of id.
    pub fn totals(parts: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut totals = BTreeMap::new();
        for part in parts {
            let total =
                totals.entry(part.worker).or_insert(Self { games: 0, seconds: 0.0, ..part });
            total.games += part.games;
            total.seconds += part.seconds;
        }
        totals.into_values().collect()
    }

    /// Its rate while it was playing.
    pub fn games_per_second(self) -> f64 {
        self.games as f64 / self.seconds.max(f64::EPSILON)
    }
}

impl fmt::Display for WorkerMetrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = if self.games == 1 { "game" } else { "games" };
        write!(
            f,
            "worker {}: {} {noun}, {:.1} games/s",
            self.worker,
            self.games,
            self.games_per_second()
        )
    }
}

/// Thread-seconds spent in each stage, and the wall time of the whole generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StageSeconds {
    /// Playing games.
    pub selfplay: f64,
    /// Training the network, from start to end, on however many threads were free to help.
    pub learner: f64,
    /// Gating the candidate.
    pub gate: f64,
    /// Rating the best.
    pub ladder: f64,
    /// From the start of the generation to its end.
    pub wall: f64,
    /// The processor time that the whole process used meanwhile.
    pub cpu: Option<f64>,
}

impl StageSeconds {
    /// The generation's core time. A run from release 1 has only its stages' times to add up.
    pub fn core_time(&self) -> f64 {
        self.cpu.unwrap_or(self.selfplay + self.learner + self.gate + self.ladder)
    }
}
