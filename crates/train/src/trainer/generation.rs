//! One generation: its games on one side, and the learner, the gate and the ladder on the other.

use std::mem;
use std::time::Instant;

use cpu_time::ProcessTime;
use lasca_search::Stop;

use super::improvement::{Improvement, Judgement};
use super::{Halt, Notice, Trainer};
use crate::intake::Intake;
use crate::{Error, Generation, Metrics, Progress, StageSeconds, metrics};

impl Trainer {
    /// Runs and saves one generation on the current `rayon` pool.
    ///
    /// If `stop` is requested meanwhile, it returns `None`. Then, as after an error, the run stays
    /// at the end of its last finished generation, and another call tries again.
    pub fn advance(
        &mut self,
        stop: &Stop,
        notify: impl Fn(Notice) + Sync,
    ) -> Result<Option<Metrics>, Error> {
        let advanced = self.try_advance(stop, &notify).map(Some).or_else(Halt::into_result);
        // A run that moves in the middle of a write shows up first as a missing file.
        advanced.map_err(|cause| self.store.check_in_place().err().unwrap_or(cause))
    }

    fn try_advance(
        &mut self,
        stop: &Stop,
        notify: &(dyn Fn(Notice) + Sync),
    ) -> Result<Metrics, Halt> {
        let (started, cpu_at_start) = (Instant::now(), ProcessTime::try_now().ok());
        if self.progress.games == 0 {
            self.gather_first_games(stop, notify)?;
        }
        let (generation, failed) = (self.progress.generation.next(), Stop::default());
        let (improvement, gathered) = rayon::join(
            || self.improve(generation, stop).inspect_err(|_| failed.request()),
            || self.gather(generation, stop, &failed, notify),
        );
        let Improvement { learner, learnt, diagnostics, judged } = improvement?;
        let Judgement { best, progress, verdict, rating, seconds } = judged;
        let (intake, cost) = gathered?;

        let (progress, wall) =
            (self.with_games(progress, &intake), started.elapsed().as_secs_f64());
        let cpu =
            cpu_at_start.and_then(|start| start.try_elapsed().ok()).map(|cpu| cpu.as_secs_f64());
        let metrics = Metrics {
            format: metrics::FORMAT,
            generation,
            seconds: self.seconds + wall,
            games: progress.games,
            steps: learner.steps(),
            window_games: self.window.games(),
            best: progress.best(),
            training_loss: learnt.training,
            held_out_loss: learnt.held_out,
            learning_rate: Some(learnt.learning_rate),
            gradient_norm: learnt.gradient_norm,
            diagnostics,
            gate: verdict,
            rating,
            selfplay: intake.summary(&self.config, self.progress.effort, cost.batch_fill()),
            workers: intake.workers(),
            stage_seconds: StageSeconds { selfplay: cost.time.as_secs_f64(), wall, cpu, ..seconds },
            config_changes: self.changes.clone(),
        };
        self.store.log(&metrics)?;
        self.store.commit(&progress)?;

        self.window.push(intake.samples, progress.window_start);
        let previous = mem::replace(&mut self.progress, progress);
        (self.learner, self.best) = (learner, best);
        self.changes.clear();
        self.store.prune(self.config.retention, &previous)?;
        self.seconds += started.elapsed().as_secs_f64();
        Ok(metrics)
    }

    /// The learner needs games to start on. They count as generation 0's, but are saved as counted
    /// only with generation 1.
    fn gather_first_games(
        &mut self,
        stop: &Stop,
        notify: &(dyn Fn(Notice) + Sync),
    ) -> Result<(), Halt> {
        let (first, _) = self.gather(Generation(0), stop, stop, notify)?;
        self.progress = self.with_games(self.progress.clone(), &first);
        self.window.push(first.samples, self.progress.window_start);
        Ok(())
    }

    /// Counts a generation's games, and what they earn for the gate and the ladder.
    fn with_games(&self, mut progress: Progress, intake: &Intake) -> Progress {
        let (config, fresh) = (&self.config, intake.games());
        let leaves = intake.samples.positions() * self.progress.effort.leaves_of_work(config);
        progress.gate.budget.earn(config.gate.budget, leaves);
        progress.ladder_budget.earn(config.ladder.budget, leaves);
        progress.games += fresh;
        progress.window_start = self.window.oldest_after(&config.window, fresh, progress.games);
        Progress { ledger: intake.ledger.clone(), ..progress }
    }
}
