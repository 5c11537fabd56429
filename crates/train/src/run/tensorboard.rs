//! The metrics as TensorBoard scalars: `Event` messages in TFRecord frames.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use prost::Message;

use super::files::{append, write_atomically};
use crate::{Error, Metrics};

#[derive(Message)]
struct Event {
    #[prost(double, tag = "1")]
    wall_time: f64,
    #[prost(int64, tag = "2")]
    step: i64,
    #[prost(string, optional, tag = "3")]
    file_version: Option<String>,
    #[prost(message, optional, tag = "5")]
    summary: Option<Summary>,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = "1")]
    value: Vec<Scalar>,
}

#[derive(Message)]
struct Scalar {
    #[prost(string, tag = "1")]
    tag: String,
    #[prost(float, optional, tag = "2")]
    simple_value: Option<f32>,
}

/// A run's one event file. It is made again from `metrics.jsonl` at each start.
#[derive(Debug)]
pub(super) struct EventFile(PathBuf);

impl EventFile {
    pub(super) fn new(folder: &Path) -> Self {
        Self(folder.join("events.out.tfevents.lasca"))
    }

    /// Dates the history as if it had run without a break until now, so that TensorBoard's
    /// relative time is training time.
    pub(super) fn replace(&self, history: &[Metrics]) -> Result<(), Error> {
        let start = now() - history.last().map_or(0.0, |last| last.seconds);
        let mut bytes = frame(&Event {
            wall_time: start,
            file_version: Some("brain.Event:2".to_owned()),
            ..Event::default()
        });
        bytes.extend(
            history.iter().flat_map(|metrics| frame(&event(metrics, start + metrics.seconds))),
        );
        write_atomically(&self.0, &bytes)
    }

    pub(super) fn append(&self, metrics: &Metrics) -> Result<(), Error> {
        append(&self.0, &frame(&event(metrics, now())))
    }
}

fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

fn event(metrics: &Metrics, wall_time: f64) -> Event {
    let Metrics { selfplay, training_loss, held_out_loss, diagnostics, .. } = metrics;
    let share = |count: u64| Some(count as f64 / selfplay.games as f64);
    let scalars = [
        ("strength/rating", metrics.rating.map(|rating| rating.elo)),
        ("strength/gate_score", metrics.gate.map(|verdict| verdict.score)),
        ("value_loss/training", training_loss.map(|loss| loss.value.into())),
        ("value_loss/held_out", held_out_loss.map(|loss| loss.value.into())),
        ("policy_loss/training", training_loss.map(|loss| loss.policy.into())),
        ("policy_loss/held_out", held_out_loss.map(|loss| loss.policy.into())),
        ("selfplay/games_per_second", Some(selfplay.games as f64 / metrics.stage_seconds.wall)),
        ("selfplay/mean_plies", Some(selfplay.mean_plies)),
        ("selfplay/white_wins", share(selfplay.white_wins)),
        ("selfplay/black_wins", share(selfplay.black_wins)),
        ("selfplay/draws", share(selfplay.draws)),
        ("selfplay/simulations", selfplay.simulations.map(|leaves| leaves as f64)),
        ("selfplay/decided_share", selfplay.decided_share),
        ("selfplay/distinct_starts", selfplay.distinct_starts.and_then(share)),
        ("selfplay/false_resignations", selfplay.false_resignations),
        ("learner/learning_rate", metrics.learning_rate),
        ("learner/gradient_norm", metrics.gradient_norm.map(f64::from)),
        ("network/calibration_error", diagnostics.calibration_error.map(f64::from)),
        ("network/ending_error", diagnostics.ending_error.map(f64::from)),
        ("network/policy_entropy", diagnostics.policy_entropy.map(f64::from)),
        ("network/dead_units", diagnostics.dead_units.map(f64::from)),
    ];
    let scalar = |(tag, value): (&str, Option<f64>)| {
        Some(Scalar { tag: tag.to_owned(), simple_value: Some(value? as f32) })
    };
    let summary = Summary { value: scalars.into_iter().filter_map(scalar).collect() };
    Event {
        wall_time,
        step: metrics.generation.0.into(),
        file_version: None,
        summary: Some(summary),
    }
}

/// The length and then the message, each followed by its masked CRC-32C.
fn frame(event: &Event) -> Vec<u8> {
    let masked = |bytes: &[u8]| {
        crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes()
    };
    let message = event.encode_to_vec();
    let length = (message.len() as u64).to_le_bytes();
    [&length[..], &masked(&length), &message, &masked(&message)].concat()
}
