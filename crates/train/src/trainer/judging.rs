//! Gating a candidate and rating the best: when they are due in training, and when `train` ends.

use std::time::Instant;

use lasca_arena::Rating;
use lasca_run::{Config, Generation, Progress, Verdict};
use lasca_search::Stop;

use super::{Halt, Trainer};
use crate::driver::Candidate;
use crate::schedule::{GATE_GROWTH, LADDER_GROWTH, is_due};
use crate::{Error, gate, ladder};

/// The run after a gate and a rating, either of which may not have been due.
pub(super) struct Judgement {
    pub best: Candidate,
    pub progress: Progress,
    pub verdict: Option<Verdict>,
    pub rating: Option<Rating>,
    /// The thread time of the gate.
    pub gate_seconds: f64,
    /// The thread time of the rating.
    pub ladder_seconds: f64,
}

/// The gate and the rating that are played when training stops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Closing {
    /// The last generation.
    pub generation: Generation,
    /// Its gate, unless it had been gated already.
    pub gate: Option<Verdict>,
    /// The best after that gate.
    pub best: Generation,
    /// The best's rating, unless rating is off.
    pub rating: Option<Rating>,
}

impl Trainer {
    /// Gates the candidate if that is due, and then rates the best if that is due too.
    pub(super) fn judge(
        &self,
        candidate: &Candidate,
        progress: Progress,
        stop: &Stop,
    ) -> Result<Judgement, Halt> {
        let (config, games) = (&self.config, progress.games);
        let mut next = Judgement::new(self.best.clone(), progress);
        if !is_due(GATE_GROWTH, next.progress.games_at_gate, games) {
            return Ok(next);
        }
        next.gate(config, candidate, gate::affordable_pairs(config, &next.progress), None, stop)?;
        next.progress.games_at_gate = games;
        if config.ladder.pairs > 0 && is_due(LADDER_GROWTH, next.progress.games_at_rating, games) {
            next.rate(config, ladder::affordable_pairs(config, &next.progress), None, stop)?;
            next.progress.games_at_rating = games;
        }
        Ok(next)
    }

    /// Gates the newest candidate and rates the best, and adds both to the last generation's
    /// progress and metrics. Self-play does not depend on the best, so later candidates are the same.
    ///
    /// The matches are cut to fit a `deadline`. If `stop` is requested or the run has no generation
    /// yet, it returns `None` and saves nothing.
    pub fn close(
        &mut self,
        deadline: Option<Instant>,
        stop: &Stop,
    ) -> Result<Option<Closing>, Error> {
        self.try_close(deadline, stop).or_else(Halt::into_result)
    }

    fn try_close(
        &mut self,
        deadline: Option<Instant>,
        stop: &Stop,
    ) -> Result<Option<Closing>, Halt> {
        Halt::if_requested(stop)?;
        let (config, generation) = (&self.config, self.progress.generation);
        let mut history = self.store.run().metrics()?;
        history.retain(|metrics| metrics.generation <= generation);
        let Some(last) = history.last_mut().filter(|last| last.generation == generation) else {
            return Ok(None);
        };
        let mut next = Judgement::new(self.best.clone(), self.progress.clone());
        if last.gate.is_none() && self.best.generation != generation {
            next.gate(config, &self.latest, config.gate.max_pairs, deadline.map(halfway_to), stop)?;
        }
        if config.ladder.pairs > 0 {
            next.rate(config, config.ladder.pairs, deadline, stop)?;
        }
        let Judgement { best, progress, verdict, rating, gate_seconds, ladder_seconds } = next;
        (last.best, last.gate, last.rating) =
            (best.generation, verdict.or(last.gate), rating.or(last.rating));
        last.stage_seconds.gate += gate_seconds;
        last.stage_seconds.ladder += ladder_seconds;
        // Progress first: a history that showed a promotion too early would stop it being gated again.
        self.store.commit(&progress)?;
        self.store.amend_history(&history)?;
        (self.best, self.progress) = (best, progress);
        Ok(Some(Closing { generation, gate: verdict, best: self.best.generation, rating }))
    }
}

impl Judgement {
    fn new(best: Candidate, progress: Progress) -> Self {
        Self { best, progress, verdict: None, rating: None, gate_seconds: 0.0, ladder_seconds: 0.0 }
    }

    fn gate(
        &mut self,
        config: &Config,
        candidate: &Candidate,
        pairs: usize,
        deadline: Option<Instant>,
        stop: &Stop,
    ) -> Result<(), Halt> {
        let (verdict, time) = gate::judge(config, candidate, &self.best, pairs, deadline, stop)?;
        if verdict.promoted {
            self.best = candidate.clone();
            self.progress.promoted.push(candidate.generation);
        }
        (self.verdict, self.gate_seconds) = (Some(verdict), time.as_secs_f64());
        Ok(())
    }

    fn rate(
        &mut self,
        config: &Config,
        pairs: usize,
        deadline: Option<Instant>,
        stop: &Stop,
    ) -> Result<(), Halt> {
        let (rating, time) =
            ladder::rate(config, &self.progress, &self.best.network, pairs, deadline, stop)?;
        self.progress.rated = Some((self.best.generation, rating));
        (self.rating, self.ladder_seconds) = (Some(rating), time.as_secs_f64());
        Ok(())
    }
}

fn halfway_to(deadline: Instant) -> Instant {
    let now = Instant::now();
    now + deadline.saturating_duration_since(now) / 2
}
