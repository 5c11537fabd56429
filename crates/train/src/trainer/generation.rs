//! One generation: its games on one side, and the learner, the gate and the ladder on the other.

use std::mem;
use std::time::Instant;

use lasca_search::Stop;

use super::improvement::Improvement;
use super::{Halt, Notice, Trainer};
use crate::harvest::Harvest;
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
        self.try_advance(stop, &notify).map(Some).or_else(Halt::into_result)
    }

    fn try_advance(
        &mut self,
        stop: &Stop,
        notify: &(dyn Fn(Notice) + Sync),
    ) -> Result<Metrics, Halt> {
        let started = Instant::now();
        if self.progress.games == 0 {
            self.gather_first_games(stop, notify)?;
        }
        let (generation, failed) = (self.progress.generation.next(), Stop::default());
        let (improvement, gathered) = rayon::join(
            || self.improve(generation, stop).inspect_err(|_| failed.request()),
            || self.gather(generation, stop, &failed, notify),
        );
        let Improvement { learner, best, progress, lesson, verdict, rating, seconds } =
            improvement?;
        let (harvest, effort) = gathered?;

        let (progress, wall) =
            (self.with_games(progress, &harvest), started.elapsed().as_secs_f64());
        let metrics = Metrics {
            format: metrics::FORMAT,
            generation,
            seconds: self.seconds + wall,
            games: progress.games,
            steps: learner.steps(),
            window_games: self.window.games(),
            best: progress.best(),
            training_loss: lesson.training,
            held_out_loss: lesson.held_out,
            gate: verdict,
            rating,
            selfplay: harvest.summary(effort.batch_fill()),
            workers: harvest.workers(),
            stage_seconds: StageSeconds { selfplay: effort.time.as_secs_f64(), wall, ..seconds },
            config_changes: self.changes.clone(),
        };
        self.store.log(&metrics)?;
        self.store.commit(&progress)?;

        self.window.push(harvest.samples, progress.window_start);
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
    fn with_games(&self, mut progress: Progress, harvest: &Harvest) -> Progress {
        let (config, fresh) = (&self.config, harvest.games());
        let leaves = harvest.samples.positions() * config.selfplay.simulations;
        progress.gate.budget.earn(config.gate.budget, leaves);
        progress.ladder_budget.earn(config.ladder.budget, leaves);
        progress.games += fresh;
        progress.window_start = self.window.oldest_after(&config.window, fresh, progress.games);
        Progress { ledger: harvest.ledger.clone(), ..progress }
    }
}
