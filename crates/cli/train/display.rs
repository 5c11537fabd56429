//! Progress on standard error: a bar on a terminal, and otherwise a line for each generation.

use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressState, ProgressStyle};
use lasca_train::{Conclusion, Metrics, Notice, Progress, Verdict};

use super::Goal;
use crate::output::{note, printable};

pub(super) struct Display {
    bar: ProgressBar,
    pace: Pace,
}

/// How much of this sitting is done.
#[derive(Clone, Copy)]
struct Pace {
    goal: Goal,
    first_generation: u32,
}

impl Pace {
    fn share_done(self, generation: u64) -> f64 {
        let by_time = self.goal.time.map(|time| self.goal.started.elapsed().div_duration_f64(time));
        let since_first = |generation: f64| generation - f64::from(self.first_generation);
        let by_count = self
            .goal
            .generation
            .map(|last| since_first(generation as f64) / since_first(last.0.into()));
        by_time.into_iter().chain(by_count).fold(0.0, f64::max).min(1.0)
    }

    fn time_left(self, generation: u64) -> String {
        let done = self.share_done(generation);
        match Duration::try_from_secs_f64(
            (self.goal.started.elapsed().as_secs_f64() * (1.0 - done) / done).round(),
        ) {
            Ok(left) => format!("{} left", humantime::format_duration(left)),
            Err(_) => "starting".to_owned(),
        }
    }
}

impl Display {
    pub(super) fn new(goal: Goal, progress: &Progress) -> Self {
        let pace = Pace { goal, first_generation: progress.generation.0 };
        let draw = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let filled = (pace.share_done(state.pos()) * 30.0) as usize;
            let _ = write!(out, "[{:<30}] {}", "=".repeat(filled), pace.time_left(state.pos()));
        };
        let style = ProgressStyle::with_template("{spinner} {pace}\n{wide_msg}")
            .expect("the template is valid");
        let bar = ProgressBar::no_length()
            .with_style(style.with_key("pace", draw))
            .with_position(progress.generation.0.into());
        bar.enable_steady_tick(Duration::from_millis(250));
        Self { bar, pace }
    }

    pub(super) fn tell(&self, notice: &Notice) {
        let text = match notice {
            Notice::SetAside(cause, place) => {
                format!("warning: {cause}; moved to {}", place.display())
            }
            Notice::WaitingForWorkers => "waiting for games from `lasca worker`".to_owned(),
            _ => return,
        };
        self.say(&text);
    }

    pub(super) fn say(&self, text: &str) {
        self.bar.suspend(|| note!("{}", printable(text)));
    }

    pub(super) fn conclude(&self, Conclusion { generation, best, gate, rating, .. }: &Conclusion) {
        if let Some(verdict) = gate {
            self.say(&format!("closing gate: generation {generation} {}", describe(*verdict)));
        }
        if let Some(rating) = rating {
            self.say(&format!("closing rating: generation {best} rated {rating}"));
        }
    }

    pub(super) fn show(&self, metrics: &Metrics, progress: &Progress) {
        let generation = metrics.generation;
        let rate = metrics.selfplay.games as f64 / metrics.stage_seconds.wall;
        let losses = metrics
            .training_loss
            .map(|loss| format!(", loss {:.3} value {:.3} policy", loss.value, loss.policy));
        let status = format!(
            "{} games, {rate:.0} games/s{}",
            HumanCount(metrics.games),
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
            let parts = [vec![status], news, vec![self.pace.time_left(generation.0.into())]];
            note!("generation {generation}: {}", parts.concat().join("; "));
            return;
        }
        if !news.is_empty() {
            self.bar.println(format!("generation {generation}: {}", news.join("; ")));
        }
        let rating = progress.rated.map(|(_, rating)| format!(", Elo {:.0}", rating.elo));
        self.bar.set_position(generation.0.into());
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
    format!("{word}, {:.1}% in {} pairs", 100.0 * verdict.score, verdict.tally.pairs())
}
