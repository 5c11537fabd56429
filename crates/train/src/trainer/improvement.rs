//! The other side of a generation: the learner, the gate and the ladder.

use std::time::Instant;

use lasca_learn::Learner;
use lasca_search::Stop;

use super::judging::Judgement;
use super::{Halt, Trainer, checkpoint};
use crate::driver::Agent;
use crate::learning::{LearnerMetrics, learn};
use crate::{Diagnostics, Generation, Progress};

/// The trainer's next state, and how it came about.
pub(super) struct Improvement {
    pub learner: Learner,
    pub candidate: Agent,
    pub learnt: LearnerMetrics,
    pub learner_seconds: f64,
    pub diagnostics: Diagnostics,
    pub judged: Judgement,
}

impl Trainer {
    /// Trains a candidate on the earlier games, and then saves, diagnoses and judges it, all at once.
    /// The learner and self-play go on from it whatever the verdict.
    pub(super) fn improve(
        &self,
        generation: Generation,
        is_state_due: bool,
        stop: &Stop,
    ) -> Result<Improvement, Halt> {
        let (config, started) = (&self.config, Instant::now());
        let progress = Progress { generation, config: config.to_string(), ..self.progress.clone() };
        let mut learner = self.learner.clone();
        let learnt = learn(&mut learner, &self.window, config, generation, stop)?;
        let checkpoint = checkpoint(config, &progress, learner.candidate()?);
        let candidate = Agent::new(generation, &checkpoint.weights, &self.setup.device)?;

        let learner_seconds = started.elapsed().as_secs_f64();
        let save = || {
            let (state_saved, checkpoint_saved) = rayon::join(
                || {
                    if is_state_due {
                        self.store.write_learner(generation, &learner.state()?)
                    } else {
                        Ok(())
                    }
                },
                || self.store.write_checkpoint(&checkpoint),
            );
            state_saved.and(checkpoint_saved)
        };
        let diagnose =
            || Diagnostics::measure(config.rules(), &candidate.network, &self.window.probes());
        let (saved, (diagnostics, judged)) =
            rayon::join(save, || rayon::join(diagnose, || self.judge(&candidate, progress, stop)));
        saved?;
        Ok(Improvement {
            learner,
            candidate,
            learnt,
            learner_seconds,
            diagnostics,
            judged: judged?,
        })
    }
}
