//! One side of a generation: getting its games, from the workers and from the trainer's own pool.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use lasca_search::Stop;

use super::{Halt, Notice, Trainer};
use crate::harvest::Harvest;
use crate::playout::Effort;
use crate::run::Arrival;
use crate::{Error, Generation, Producer, selfplay};

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// How long a wait for the workers can be before it is worth a notice.
const PATIENCE: Duration = Duration::from_secs(30);

impl Trainer {
    /// Takes in all that the workers have played. What that leaves of the generation's quota is
    /// played with the best that was decided before it began, or else waited for until `abandon`.
    pub(super) fn gather(
        &self,
        generation: Generation,
        stop: &Stop,
        abandon: &Stop,
        notify: &(dyn Fn(Notice) + Sync),
    ) -> Result<(Harvest, Effort), Halt> {
        let quota = self.config.selfplay.quota(self.progress.games);
        let mut harvest = Harvest::new(self.progress.ledger.clone());
        let arrived = [self.store.reopen_shards(generation)?, self.store.run.inbox()?].concat();
        self.admit(&arrived, generation, &mut harvest, notify)?;

        let mut quiet_since = Some(Instant::now());
        while self.setup.workers_only && harvest.games() < quota {
            Halt::if_requested(stop).and(Halt::if_requested(abandon))?;
            thread::sleep(BETWEEN_LOOKS);
            let arrived = self.store.run.inbox()?;
            self.admit(&arrived, generation, &mut harvest, notify)?;
            if !arrived.is_empty() {
                quiet_since = Some(Instant::now());
            } else if quiet_since.take_if(|since| since.elapsed() > PATIENCE).is_some() {
                notify(Notice::WaitingForWorkers);
            }
        }
        let effort = match quota.saturating_sub(harvest.games()) {
            0 => Effort::default(),
            count => self.play(generation, count, &mut harvest, stop)?,
        };
        harvest.samples.shrink();
        Ok((harvest, effort))
    }

    fn admit(
        &self,
        paths: &[PathBuf],
        generation: Generation,
        harvest: &mut Harvest,
        notify: &dyn Fn(Notice),
    ) -> Result<(), Error> {
        for path in paths {
            match self.store.admit(path, generation, self.config.rules(), &harvest.ledger)? {
                Arrival::Accepted((shard, games)) => harvest.add(&self.config, &shard, &games),
                Arrival::SetAside(cause, place) => notify(Notice::SetAside(cause, place)),
            }
        }
        Ok(())
    }

    fn play(
        &self,
        generation: Generation,
        count: u64,
        harvest: &mut Harvest,
        stop: &Stop,
    ) -> Result<Effort, Halt> {
        let first = harvest.ledger.get(&Producer::TRAINER).copied().unwrap_or(0);
        let (shard, effort) = selfplay::play(
            &self.config,
            &self.best,
            Producer::TRAINER,
            first..first + count,
            stop,
        )?;
        let (written, ()) = rayon::join(
            || self.store.write_shard(generation, &shard),
            || {
                harvest.add(
                    &self.config,
                    &shard,
                    &shard.replay().expect("self-play follows the rules"),
                )
            },
        );
        Ok(written.map(|()| effort)?)
    }
}
