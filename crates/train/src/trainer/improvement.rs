//! The other side of a generation: the learner, the gate and the ladder.

use std::time::Instant;

use lasca_arena::Rating;
use lasca_learn::Learner;
use lasca_search::Stop;

use super::{Halt, Trainer, checkpoint};
use crate::driver::Agent;
use crate::learning::{LearnerMetrics, learn};
use crate::{Diagnostics, Generation, Progress, StageSeconds, Verdict, gate, ladder};

/// The trainer's next state, and how it came about.
pub(super) struct Improvement {
    pub learner: Learner,
    pub learnt: LearnerMetrics,
    pub diagnostics: Diagnostics,
    pub judged: Judgement,
}

/// The run after the gate and the ladder.
pub(super) struct Judgement {
    pub best: Agent,
    pub progress: Progress,
    pub verdict: Option<Verdict>,
    pub rating: Option<Rating>,
    pub seconds: StageSeconds,
}

impl Trainer {
    /// Trains a candidate on the earlier games, and then saves, diagnoses and judges it, all at once.
    /// The learner goes on from its own weights whatever the verdict.
    pub(super) fn improve(&self, generation: Generation, stop: &Stop) -> Result<Improvement, Halt> {
        let (config, started) = (&self.config, Instant::now());
        let progress = Progress { generation, config: config.to_string(), ..self.progress.clone() };
        let mut learner = self.learner.clone();
        let learnt = learn(&mut learner, &self.window, config, generation, stop)?;
        let checkpoint = checkpoint(config, &progress, learner.candidate()?);
        let candidate = Agent::new(generation, &checkpoint.weights, &self.setup.device);

        let seconds =
            StageSeconds { learner: started.elapsed().as_secs_f64(), ..StageSeconds::default() };
        let mut judged =
            Judgement { best: self.best.clone(), progress, verdict: None, rating: None, seconds };
        let save = || {
            let (state_saved, checkpoint_saved) = rayon::join(
                || self.store.write_learner(generation, &learner.state()?),
                || self.store.write_checkpoint(&checkpoint),
            );
            state_saved.and(checkpoint_saved)
        };
        let diagnose =
            || Diagnostics::measure(config.rules(), &candidate.network, &self.window.probes());
        let (saved, (diagnostics, finished)) = rayon::join(save, || {
            rayon::join(diagnose, || self.judge(&candidate, &mut judged, stop))
        });
        saved?;
        finished.map(|()| Improvement { learner, learnt, diagnostics, judged })
    }

    /// Gates the candidate if that is due, and rates the best if it is new and the budget allows.
    fn judge(&self, candidate: &Agent, next: &mut Judgement, stop: &Stop) -> Result<(), Halt> {
        if next.progress.gate.is_due(candidate.generation) {
            self.gate(candidate, next, stop)?;
        }
        let is_unrated = next.progress.rated.is_none_or(|(rated, _)| rated != next.progress.best());
        if is_unrated && self.config.ladder.pairs > 0 && !next.progress.ladder_budget.is_overdrawn()
        {
            self.rate(next, stop)?;
        }
        Ok(())
    }

    fn gate(&self, candidate: &Agent, next: &mut Judgement, stop: &Stop) -> Result<(), Halt> {
        let (config, progress) = (&self.config, &mut next.progress);
        let pairs = gate::most_pairs(&config.gate, progress);
        let (verdict, cost) = gate::judge(config, candidate, &next.best, pairs, None, stop)?;
        progress.effort.record_gate(&config.selfplay, progress.games, verdict.clear_gain());
        progress.gate.record(&config.gate, progress.generation, &verdict);
        progress.gate.budget.spend(cost.leaves);
        if verdict.promoted {
            next.best = candidate.clone();
            progress.promoted.push(progress.generation);
        }
        (next.verdict, next.seconds.gate) = (Some(verdict), cost.time.as_secs_f64());
        Ok(())
    }

    fn rate(&self, next: &mut Judgement, stop: &Stop) -> Result<(), Halt> {
        let (progress, network) = (&mut next.progress, &next.best.network);
        let guess = progress.rated.map(|(_, rating)| rating);
        let (rating, cost) =
            ladder::rate(&self.config, progress.generation, network, guess, None, stop)?;
        progress.rated = Some((progress.best(), rating));
        progress.ladder_budget.spend(cost.leaves);
        (next.rating, next.seconds.ladder) = (Some(rating), cost.time.as_secs_f64());
        Ok(())
    }
}
