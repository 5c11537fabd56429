//! The metrics as TensorBoard scalars: `Event` messages in TFRecord frames.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use prost::Message;

use super::files::{append, names_in};
use crate::error::at;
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
    #[prost(message, optional, tag = "7")]
    session_log: Option<SessionLog>,
}

#[derive(Message)]
struct SessionLog {
    #[prost(int32, tag = "1")]
    status: i32,
}

/// `SessionLog.START`. TensorBoard drops what it has read from that event's step on.
const START: i32 = 1;
const FIRST_FILE: &str = "events.out.tfevents.lasca";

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

/// The event file of one start of the trainer.
///
/// An open TensorBoard keeps its place in a file, and moves on only to one whose name sorts later
/// (`DirectoryWatcher`, in its `directory_watcher.py`). So no file is ever replaced.
#[derive(Debug)]
pub(super) struct EventFile {
    path: PathBuf,
    is_first: bool,
}

impl EventFile {
    pub(super) fn new(folder: &Path) -> Result<Self, Error> {
        let number = |name: &String| match name.strip_prefix(FIRST_FILE)? {
            "" => Some(0),
            suffix => suffix.strip_prefix('.')?.parse::<u64>().ok(),
        };
        let last = names_in(folder)?.iter().filter_map(number).max();
        let name =
            last.map_or(FIRST_FILE.to_owned(), |last| format!("{FIRST_FILE}.{:08}", last + 1));
        Ok(Self { path: folder.join(name), is_first: last.is_none() })
    }

    /// A folder's first file is given the history too, dated as if it had run without a break.
    pub(super) fn begin(&self, history: &[Metrics]) -> Result<(), Error> {
        let (past, unlogged) = history.split_at(if self.is_first { 0 } else { history.len() });
        let wall_time = now() - unlogged.last().map_or(0.0, |last| last.seconds);
        let version =
            Event { wall_time, file_version: Some("brain.Event:2".to_owned()), ..Event::default() };
        let step = past.last().map_or(0, |last| i64::from(last.generation.0) + 1);
        let restart = Event {
            wall_time,
            step,
            session_log: Some(SessionLog { status: START }),
            ..Event::default()
        };
        let events = unlogged.iter().map(|metrics| event(metrics, wall_time + metrics.seconds));
        let bytes: Vec<u8> =
            [version, restart].into_iter().chain(events).flat_map(|it| frame(&it)).collect();
        lasca_store::replace(&self.path, &bytes).map_err(at(&self.path))
    }

    pub(super) fn append(
        &self,
        metrics: &Metrics,
        check: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        append(&self.path, &frame(&event(metrics, now())), check)
    }

    /// Adds the gate and the rating of a generation that has been logged already.
    pub(super) fn append_strength(
        &self,
        metrics: &Metrics,
        check: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut event = event(metrics, now());
        event
            .summary
            .iter_mut()
            .for_each(|all| all.value.retain(|it| it.tag.starts_with("strength/")));
        append(&self.path, &frame(&event), check)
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
        ("selfplay/samples_per_game", selfplay.samples.and_then(share)),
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
        summary: Some(summary),
        ..Event::default()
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
