//! One side of a generation: getting its games, from the workers and from the trainer's own pool.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use lasca_run::{Arrival, Generation, Producer, worker_of};
use lasca_search::Stop;

use super::{Halt, Notice, Trainer};
use crate::driver::Cost;
use crate::intake::{Digest, Intake};
use crate::selfplay;

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// How long a wait for the workers can be before it is worth a notice.
const PATIENCE: Duration = Duration::from_secs(30);

impl Trainer {
    /// Takes in all that the workers have played. What that leaves of the generation's quota is
    /// played with the last generation's candidate, or else waited for until `abandon`.
    pub(super) fn gather(
        &self,
        generation: Generation,
        stop: &Stop,
        abandon: &Stop,
        notify: &(dyn Fn(Notice) + Sync),
    ) -> Result<(Intake, Cost), Halt> {
        let quota = self.config.quota(self.progress.games);
        let mut intake = Intake::new(self.progress.ledger.clone());
        let arrived = [self.store.reopen_shards(generation)?, self.store.run().inbox()?].concat();
        self.admit(&arrived, generation, &mut intake, stop, notify)?;

        let mut quiet_since = Some(Instant::now());
        while self.setup.workers_only && intake.games() < quota {
            Halt::if_requested(stop).and(Halt::if_requested(abandon))?;
            thread::sleep(BETWEEN_LOOKS);
            let arrived = self.store.run().inbox()?;
            self.admit(&arrived, generation, &mut intake, stop, notify)?;
            self.store.check_in_place()?;
            if !arrived.is_empty() {
                quiet_since = Some(Instant::now());
            } else if quiet_since.take_if(|since| since.elapsed() > PATIENCE).is_some() {
                notify(Notice::WaitingForWorkers);
            }
        }
        let cost = match quota.saturating_sub(intake.games()) {
            0 => Cost::default(),
            count => self.play(generation, count, &mut intake, stop)?,
        };
        intake.digest.samples.shrink();
        if let Some(teacher) = &self.teacher {
            teacher.label(&mut intake.digest.samples, stop)?;
        }
        Ok((intake, cost))
    }

    fn admit(
        &self,
        paths: &[PathBuf],
        generation: Generation,
        intake: &mut Intake,
        stop: &Stop,
        notify: &dyn Fn(Notice),
    ) -> Result<(), Halt> {
        let mut held_up = Vec::new();
        for path in paths {
            Halt::if_requested(stop)?;
            // A worker's shards count only in order, so the rest wait for one that was postponed.
            if held_up.contains(&worker_of(path)) {
                self.store.put_back(path)?;
                continue;
            }
            match self.store.admit(path, generation, self.config.rules(), &intake.ledger, |it| {
                Digest::of(&self.config, it)
            })? {
                Arrival::Accepted(read) => intake.add(&read.0, read.1),
                Arrival::SetAside(cause, place) => notify(Notice::SetAside(cause, place)),
                Arrival::Postponed(cause) => {
                    held_up.push(worker_of(path));
                    notify(Notice::Postponed(cause));
                }
            }
        }
        Ok(())
    }

    fn play(
        &self,
        generation: Generation,
        count: u64,
        intake: &mut Intake,
        stop: &Stop,
    ) -> Result<Cost, Halt> {
        let first = intake.ledger.get(&Producer::TRAINER).copied().unwrap_or(0);
        let (shard, cost) = selfplay::play(
            &self.config,
            &self.latest,
            Producer::TRAINER,
            first..first + count,
            stop,
        )?;
        let (written, digest) = rayon::join(
            || self.store.write_shard(generation, &shard),
            || Digest::of(&self.config, &shard).expect("self-play follows the rules"),
        );
        intake.add(&shard, digest);
        Ok(written.map(|()| cost)?)
    }
}
