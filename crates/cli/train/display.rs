//! Progress on standard error: a bar on a terminal, and otherwise a line for each generation.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressState, ProgressStyle};
use lasca_run::{Metrics, Progress, Verdict};
use lasca_train::{Closing, Notice};

use super::goal::Goal;
use crate::output::{counted, note};

pub(super) struct Display {
    bar: ProgressBar,
    pace: Pace,
}

/// How much of this command's training is done.
#[derive(Clone)]
struct Pace {
    goal: Goal,
    /// The run's generations and games when the command began, and now.
    first: [u64; 2],
    reached: Arc<Mutex<[u64; 2]>>,
}

impl Pace {
    fn counts(progress: &Progress) -> [u64; 2] {
        [progress.generation.0.into(), progress.games]
    }

    fn share_done(&self) -> f64 {
        let (reached, last) = (
            *self.reached.lock().expect("no holder panics"),
            [self.goal.generation.map(|it| it.0.into()), self.goal.games],
        );
        let share = |kind: usize| {
            Some(
                (reached[kind] - self.first[kind]) as f64
                    / last[kind]?.saturating_sub(self.first[kind]) as f64,
            )
        };
        (0..2).filter_map(share).fold(self.goal.share_of_time(), f64::max).min(1.0)
    }

    fn time_left(&self) -> Option<Duration> {
        let (done, spent) = (self.share_done(), self.goal.started.elapsed());
        Duration::try_from_secs_f64((spent.as_secs_f64() * (1.0 - done) / done).round()).ok()
    }

    fn time_left_in_words(&self) -> String {
        let words = |left: Duration| format!("{} left", humantime::format_duration(left));
        self.time_left().map_or("starting".to_owned(), words)
    }
}

impl Display {
    pub(super) fn new(goal: Goal, progress: &Progress) -> Self {
        let first = Pace::counts(progress);
        let pace = Pace { goal, first, reached: Arc::new(Mutex::new(first)) };
        let drawn = pace.clone();
        let draw = move |_: &ProgressState, out: &mut dyn std::fmt::Write| {
            let filled = (drawn.share_done() * 30.0) as usize;
            let _ = write!(out, "[{:<30}] {}", "=".repeat(filled), drawn.time_left_in_words());
        };
        let style = ProgressStyle::with_template("{spinner} {pace}\n{wide_msg}")
            .expect("the template is valid");
        let bar = ProgressBar::no_length().with_style(style.with_key("pace", draw));
        bar.enable_steady_tick(Duration::from_millis(250));
        Self { bar, pace }
    }

    pub(super) fn time_left(&self) -> Option<Duration> {
        self.pace.time_left()
    }

    pub(super) fn tell(&self, notice: &Notice) {
        let text = match notice {
            Notice::SetAside(cause, place) => {
                format!("warning: {cause}; moved to {}", place.display())
            }
            Notice::Postponed(cause) => format!("warning: {cause}; it will be tried again"),
            Notice::WaitingForWorkers => "waiting for games from `lasca worker`".to_owned(),
        };
        self.say(&text);
    }

    pub(super) fn say(&self, text: &str) {
        self.bar.suspend(|| note!("{text}"));
    }

    pub(super) fn close(&self, Closing { generation, best, gate, rating, .. }: &Closing) {
        if let Some(verdict) = gate {
            self.say(&format!("closing gate: generation {generation} {}", describe(*verdict)));
        }
        if let Some(rating) = rating {
            self.say(&format!("closing rating: generation {best} rated {rating}"));
        }
    }

    pub(super) fn show(&self, metrics: &Metrics, progress: &Progress) {
        let generation = metrics.generation;
        *self.pace.reached.lock().expect("no holder panics") = Pace::counts(progress);
        let rate = metrics.selfplay.games as f64 / metrics.stage_seconds.wall;
        let losses = metrics
            .training_loss
            .map(|loss| format!(", loss {:.3} value {:.3} policy", loss.value, loss.policy));
        let status = format!(
            "{}, {rate:.0} games/s{}",
            counted(HumanCount(metrics.games), "game"),
            losses.unwrap_or_default()
        );
        let news: Vec<String> = [
            metrics.gate.map(describe),
            metrics.rating.map(|rating| format!("best rated {rating}")),
        ]
        .into_iter()
        .flatten()
        .collect();
        if self.bar.is_hidden() {
            let parts = [vec![status], news, vec![self.pace.time_left_in_words()]];
            note!("generation {generation}: {}", parts.concat().join("; "));
            return;
        }
        if !news.is_empty() {
            self.bar.println(format!("generation {generation}: {}", news.join("; ")));
        }
        let rating = progress.rated.map(|(_, rating)| format!(", Elo {:.0}", rating.elo));
        self.bar.set_message(format!("{status}{}", rating.unwrap_or_default()));
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn describe(verdict: Verdict) -> String {
    let word = if verdict.promoted { "promoted" } else { "rejected" };
    format!("{word}, {:.1}% in {}", 100.0 * verdict.score, counted(verdict.tally.pairs(), "pair"))
}
