//! The other side of a generation: the learner, the gate and the ladder.

use std::time::Instant;

use lasca_arena::Rating;
use lasca_learn::Learner;
use lasca_net::Weights;
use lasca_search::Stop;

use super::{Halt, Trainer, checkpoint};
use crate::learning::{Lesson, learn};
use crate::playout::Oracle;
use crate::{Generation, Progress, StageSeconds, Verdict, gate, ladder};

/// The trainer's next state, and how it came about.
pub(super) struct Improvement {
    pub learner: Learner,
    pub best: Oracle,
    pub progress: Progress,
    pub lesson: Lesson,
    pub verdict: Option<Verdict>,
    pub rating: Option<Rating>,
    pub seconds: StageSeconds,
}

impl Trainer {
    /// Trains a candidate on the earlier games, gates it if that is due, and rates the best.
    /// The learner goes on from its own weights whatever the verdict.
    pub(super) fn improve(&self, generation: Generation, stop: &Stop) -> Result<Improvement, Halt> {
        let (config, started) = (&self.config, Instant::now());
        let progress = Progress { generation, config: config.to_string(), ..self.progress.clone() };
        let mut learner = self.learner.clone();
        let lesson = learn(&mut learner, &self.window, config, generation, stop)?;
        self.store.write_learner(generation, &learner.state()?)?;
        let candidate = checkpoint(config, &progress, learner.candidate()?);
        self.store.write_checkpoint(&candidate)?;

        let seconds =
            StageSeconds { learner: started.elapsed().as_secs_f64(), ..StageSeconds::default() };
        let best = self.best.clone();
        let mut next =
            Improvement { learner, best, progress, lesson, verdict: None, rating: None, seconds };
        if next.progress.gate.is_due(generation) {
            self.gate(&candidate.weights, &mut next, stop)?;
        }
        let is_unrated = next.progress.rated.is_none_or(|(rated, _)| rated != next.progress.best());
        if is_unrated && config.ladder.pairs > 0 && !next.progress.ladder_budget.is_overdrawn() {
            self.rate(&mut next, stop)?;
        }
        Ok(next)
    }

    fn gate(&self, candidate: &Weights, next: &mut Improvement, stop: &Stop) -> Result<(), Halt> {
        let progress = &mut next.progress;
        let candidate = Oracle::new(progress.generation, candidate, &self.setup.device);
        let (verdict, effort) = gate::judge(&self.config, &candidate, &next.best, stop)?;
        progress.gate.record(&self.config.gate, progress.generation, &verdict);
        progress.gate.budget.spend(effort.leaves);
        if verdict.promoted {
            next.best = candidate;
            progress.promoted.push(progress.generation);
        }
        (next.verdict, next.seconds.gate) = (Some(verdict), effort.time.as_secs_f64());
        Ok(())
    }

    fn rate(&self, next: &mut Improvement, stop: &Stop) -> Result<(), Halt> {
        let (progress, network) = (&mut next.progress, &next.best.network);
        let guess = progress.rated.map(|(_, rating)| rating);
        let (rating, effort) =
            ladder::rate(&self.config, progress.generation, network, guess, stop);
        progress.rated = Some((progress.best(), rating));
        progress.ladder_budget.spend(effort.leaves);
        (next.rating, next.seconds.ladder) = (Some(rating), effort.time.as_secs_f64());
        // A match that was cut short has measured nothing.
        Halt::if_requested(stop)
    }
}
