//! The end of a sitting.

use std::time::Instant;

use lasca_search::Stop;

use super::{Halt, Trainer};
use crate::driver::Agent;
use crate::{Conclusion, Error, gate, ladder};

impl Trainer {
    /// Ends a sitting: gates the newest candidate, rates the winner, and saves both results. They
    /// choose the player that the run's directory stands for, and change nothing in later training.
    ///
    /// The matches are cut to fit a `deadline`. If `stop` is requested, it returns `None` and saves
    /// nothing.
    pub fn conclude(
        &self,
        deadline: Option<Instant>,
        stop: &Stop,
    ) -> Result<Option<Conclusion>, Error> {
        self.try_conclude(deadline, stop).map(Some).or_else(Halt::into_result)
    }

    fn try_conclude(&self, deadline: Option<Instant>, stop: &Stop) -> Result<Conclusion, Halt> {
        Halt::if_requested(stop)?;
        let (config, progress, generation) =
            (&self.config, &self.progress, self.progress.generation);
        let candidate = Agent::new(generation, &self.learner.candidate()?, &self.setup.device);
        let verdict = if progress.gate.has_judged(generation) {
            None
        } else {
            let (pairs, deadline) = (config.gate.max_pairs, deadline.map(halfway_to));
            Some(gate::judge(config, &candidate, &self.best, pairs, deadline, stop)?.0)
        };
        let mut conclusion = Conclusion::new(progress, verdict);
        conclusion.rating = match progress.rated {
            _ if config.ladder.pairs == 0 => None,
            Some((rated, rating)) if rated == conclusion.best => Some(rating),
            earlier => {
                let winner = if conclusion.best == generation { &candidate } else { &self.best };
                let guess = earlier.map(|(_, rating)| rating);
                Some(ladder::rate(config, generation, &winner.network, guess, deadline, stop)?.0)
            }
        };
        self.store.write_conclusion(&conclusion)?;
        Ok(conclusion)
    }
}

fn halfway_to(deadline: Instant) -> Instant {
    let now = Instant::now();
    now + deadline.saturating_duration_since(now) / 2
}
