use std::path::Path;
use std::time::Instant;

use lasca_learn::Device;
use lasca_run::shard::{Claim, Stamp};
use lasca_run::{Config, Generation, Producer, Progress, Run};
use lasca_search::Stop;

use crate::driver::Candidate;
use crate::error::Halt;
use crate::{Error, selfplay};

/// Self-play for a run that another process trains.
#[derive(Debug)]
pub struct Worker {
    run: Run,
    device: Device,
    config: Config,
    progress: Progress,
    /// The run's newest candidate that could be read.
    candidate: Candidate,
    id: Producer,
    claim: Claim,
    games: u64,
}

impl Worker {
    /// Claims a fresh producer id in the run at `path`, so that no game of another is repeated.
    pub fn join(path: &Path, device: Device) -> Result<Self, Error> {
        let run = Run::open(path)?;
        let progress = run.progress()?;
        let (config, candidate) = (progress.settings()?, load_newest(&run, &progress, &device)?);
        let (id, claim) = run.claim_producer()?;
        Ok(Self { run, device, config, progress, candidate, id, claim, games: 0 })
    }

    /// The run's directory.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The id on its shards.
    pub fn id(&self) -> Producer {
        self.id
    }

    /// The games that it has handed in.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The generation of the network that it is playing with.
    pub fn generation(&self) -> Generation {
        self.candidate.generation
    }

    /// Plays a shard on the current `rayon` pool with the run's latest settings and candidate, and hands
    /// it in. Returns `false` if it is stopped, or if a generation's games are waiting already.
    pub fn work(&mut self, stop: &Stop) -> Result<bool, Error> {
        self.follow()?;
        let (settings, started) = (&self.config.selfplay, Instant::now());
        let waiting = self.run.inbox()?.len() as u64 * settings.shard_games;
        if waiting >= self.config.quota(self.progress.games) {
            return Ok(false);
        }
        let numbers = self.games..self.games + settings.shard_games;
        let played = selfplay::play(&self.config, &self.candidate, self.id, numbers, stop);
        let Some((mut shard, _)) = played.map(Some).or_else(Halt::into_result)? else {
            return Ok(false);
        };
        shard.stamp = Some(Stamp { claim: self.claim, seconds: started.elapsed().as_secs_f32() });
        self.run.post(&shard, self.claim)?;
        self.games += settings.shard_games;
        Ok(true)
    }

    fn follow(&mut self) -> Result<(), Error> {
        // On a shared disk, a listing can be so old that its progress files are gone.
        let Ok(progress) = self.run.progress() else { return Ok(()) };
        if progress.generation != self.candidate.generation {
            self.candidate = load_newest(&self.run, &progress, &self.device)?;
        }
        (self.config, self.progress) = (progress.settings()?, progress);
        Ok(())
    }
}

fn load_newest(run: &Run, progress: &Progress, device: &Device) -> Result<Candidate, Error> {
    // The trainer reports any damage, and a worker plays on with the last sound best.
    let newest = run.read_checkpoint(progress.generation);
    if let Some(checkpoint) = lasca_run::Error::tolerate(newest, &mut Vec::new())? {
        return Ok(Candidate::new(progress.generation, &checkpoint.weights, device)?);
    }
    let mut progress = progress.clone();
    let weights = run.read_best(&mut progress, &mut Vec::new())?;
    Ok(Candidate::new(progress.best(), &weights, device)?)
}
