//! One generation: its games on one side, and the learner, the gate and the ladder on the other.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use lasca_run::{Generation, Metrics, Progress, StageSeconds, metrics};
use lasca_search::Stop;

use super::improvement::Improvement;
use super::judging::Judgement;
use super::{Halt, Notice, Trainer};
use crate::Error;
use crate::intake::Intake;

/// A pattern table makes the learner's state tens of megabytes, so it is saved only this often.
/// A crash then costs the time to make the later generations again, and changes none of them.
const BETWEEN_LARGE_STATES: Duration = Duration::from_secs(60);

/// How the two sides of a generation run.
#[derive(Clone, Copy)]
pub(super) enum Sides {
    Together,
    /// So that neither hides the other's serial work from a measurement.
    InTurn,
}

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
        let advanced =
            self.try_advance(Sides::Together, stop, &notify).map(Some).or_else(Halt::into_result);
        // A run that moves in the middle of a write shows up first as a missing file.
        advanced.map_err(|cause| self.store.check_in_place().err().map_or(cause, Error::Run))
    }

    /// Saves the learner's state if the last generation did not, so that the run resumes from there.
    pub fn save(&mut self) -> Result<(), Error> {
        let generation = self.progress.generation;
        if self.state_saved.0 != generation {
            self.store.write_learner(generation, &self.learner.state()?)?;
            self.state_saved = (generation, Instant::now());
            self.store.prune(self.config.retention, &self.progress)?;
        }
        Ok(())
    }

    pub(super) fn try_advance(
        &mut self,
        sides: Sides,
        stop: &Stop,
        notify: &(dyn Fn(Notice) + Sync),
    ) -> Result<Metrics, Halt> {
        let (started, cpu_at_start) = (Instant::now(), ProcessTime::try_now().ok());
        if self.progress.games == 0 {
            self.gather_first_games(stop, notify)?;
        }
        let (generation, failed) = (self.progress.generation.next(), Stop::default());
        let is_state_due = !self.config.shape().has_patterns()
            || self.state_saved.1.elapsed() >= BETWEEN_LARGE_STATES;
        let improve =
            || self.improve(generation, is_state_due, stop).inspect_err(|_| failed.request());
        let gather = || self.gather(generation, stop, &failed, notify);
        let (improvement, gathered) = match sides {
            Sides::Together => rayon::join(improve, gather),
            Sides::InTurn => (improve(), gather()),
        };
        let Improvement { learner, candidate, learnt, learner_seconds, diagnostics, judged } =
            improvement?;
        let Judgement { best, progress, verdict, rating, gate_seconds, ladder_seconds } = judged;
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
            selfplay: intake.summary(&self.config, cost.batch_fill()),
            workers: intake.workers(),
            stage_seconds: StageSeconds {
                selfplay: cost.time.as_secs_f64(),
                learner: learner_seconds,
                gate: gate_seconds,
                ladder: ladder_seconds,
                wall,
                cpu,
            },
            config_changes: self.changes.clone(),
        };
        self.store.log(&metrics)?;
        self.store.commit(&progress)?;

        self.window.push(intake.digest.samples, progress.window_start);
        self.progress = progress;
        if is_state_due {
            self.state_saved = (generation, Instant::now());
        }
        (self.learner, self.latest, self.best) = (learner, candidate, best);
        self.changes.clear();
        self.store.prune(self.config.retention, &self.progress)?;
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
        self.window.push(first.digest.samples, self.progress.window_start);
        Ok(())
    }

    /// Counts a generation's games, and moves the window's start to suit.
    fn with_games(&self, mut progress: Progress, intake: &Intake) -> Progress {
        progress.games += intake.games();
        progress.window_start =
            self.window.oldest_after(intake.games(), self.config.window_games(progress.games));
        Progress { ledger: intake.ledger.clone(), ..progress }
    }
}
