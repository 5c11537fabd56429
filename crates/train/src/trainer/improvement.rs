//! The other side of a generation: the learner, the gate and the ladder.

use std::time::Instant;

use lasca_learn::Learner;
use lasca_run::{Diagnostics, Generation, Progress};
use lasca_search::Stop;

use super::judging::Judgement;
use super::{Halt, Trainer, checkpoint};
use crate::diagnostics;
use crate::driver::Candidate;
use crate::learning::{LearnerMetrics, learn, measure};

/// The trainer's next state, and how it came about.
pub(super) struct Improvement {
    pub learner: Learner,
    pub candidate: Candidate,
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
        learn(&mut learner, &self.window, config, generation, stop)?;
        let make_candidate = || {
            let checkpoint = checkpoint(config, &self.setup, &progress, learner.candidate()?);
            let candidate = Candidate::new(generation, &checkpoint.weights, &self.setup.device)?;
            Ok::<_, Halt>((checkpoint, candidate))
        };
        let (made, learnt) =
            rayon::join(make_candidate, || measure(&learner, &self.window, config));
        let ((checkpoint, candidate), learnt) = (made?, learnt?);

        let learner_seconds = started.elapsed().as_secs_f64();
        let save = || {
            let save_state = || Ok(self.store.write_learner(generation, &learner.state()?)?);
            let (state_saved, checkpoint_saved): (Result<(), Halt>, _) = rayon::join(
                || if is_state_due { save_state() } else { Ok(()) },
                || self.store.write_checkpoint(&checkpoint),
            );
            state_saved.and_then(|()| Ok(checkpoint_saved?))
        };
        let diagnose =
            || diagnostics::diagnose(config.rules(), &candidate.network, &self.window.probes());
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
