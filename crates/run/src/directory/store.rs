use std::fs::{File, TryLockError};
use std::path::Path;

use lasca_net::{Checkpoint, Weights};
use lasca_store::{FormatError, SCRATCH_PREFIX, Stored};
use same_file::Handle;

use super::files::{
    append, encode, make_folder, names_in, or_absent, remove, scratch_files_in, write_checked,
};
use super::tensorboard::EventFile;
use super::{CHECKPOINTS, CONFIG, LOCK, METRICS, Run, SHARDS, STATE, TENSORBOARD, read_stored};
use crate::error::{Error, at};
use crate::migrate::CONCLUSION;
use crate::{Config, Generation, Metrics, Progress};

/// A run directory, for the one process that trains it.
///
/// A generation is finished when its progress file appears. A run resumes from the newest that also
/// has a learner state, and writes whatever came after that again, with the same contents.
#[derive(Debug)]
pub struct Store {
    run: Run,
    events: EventFile,
    /// The system releases the lock when the process ends, however it ends.
    lock: Handle,
}

/// What a run needs in order to go on from a finished generation.
pub struct Saved<L> {
    /// How far it had got.
    pub progress: Progress,
    /// The learner's state.
    pub learner: L,
    /// The best's weights.
    pub best: Weights,
    /// Why newer states were passed over.
    pub damage: Vec<Error>,
}

impl Store {
    /// Takes the lock of a run, making its directory if need be.
    pub fn claim(path: &Path) -> Result<Self, Error> {
        let run = Run::at(path)?;
        let is_ours = |name: &String| name == LOCK || name.starts_with(SCRATCH_PREFIX);
        if !run.exists() && !names_in(&run.root)?.iter().all(is_ours) {
            return Err(Error::NotEmpty(run.root));
        }
        make_folder(&run.root)?;
        let lock_path = run.root.join(LOCK);
        let lock = File::options()
            .create(true)
            .truncate(false)
            .write(true)
            .open(&lock_path)
            .map_err(at(&lock_path))?;
        // `Run::activity` holds the lock for a moment when it looks at it.
        let locked = lock.try_lock().or_else(|_| {
            std::thread::sleep(std::time::Duration::from_millis(200));
            lock.try_lock()
        });
        match locked {
            Ok(()) => {
                let lock = Handle::from_file(lock).map_err(at(&lock_path))?;
                Ok(Self { events: EventFile::new(&run.root.join(TENSORBOARD))?, run, lock })
            }
            Err(TryLockError::WouldBlock) => Err(Error::Locked(run.root)),
            Err(TryLockError::Error(cause)) => Err(Error::NoLocks(run.root, cause)),
        }
    }

    /// The run, to read.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Fails unless the run's path still leads to the directory that was locked.
    pub fn check_in_place(&self) -> Result<(), Error> {
        let path = self.run.root.join(LOCK);
        let is_same = or_absent(Handle::from_path(&path).map(|found| found == self.lock))
            .map_err(at(&path))?;
        if is_same { Ok(()) } else { Err(Error::Moved(self.run.root.clone())) }
    }

    /// The run, to change at once.
    pub(super) fn own_run(&self) -> Result<&Run, Error> {
        self.check_in_place().map(|()| &self.run)
    }

    /// Writes a file of the run in one step, and never into another run that has taken its place.
    pub fn write(&self, path: &Path, contents: &[u8]) -> Result<(), Error> {
        write_checked(path, contents, || self.check_in_place())
    }

    pub(super) fn write_stored(&self, path: &Path, value: &impl Stored) -> Result<(), Error> {
        self.write(path, &encode(path, value)?)
    }

    pub(super) fn remove(&self, path: &Path) -> Result<(), Error> {
        self.check_in_place().and_then(|()| remove(path))
    }

    /// Writes the config, makes the folders, and clears away files that a crash left half written.
    pub fn prepare(&self, config: &Config) -> Result<(), Error> {
        self.write(&self.run.root.join(CONFIG), config.to_string().as_bytes())?;
        for folder in
            ["", CHECKPOINTS, SHARDS, STATE, TENSORBOARD].map(|name| self.run.root.join(name))
        {
            make_folder(&folder)?;
            for scratch in scratch_files_in(&folder)? {
                remove(&scratch)?;
            }
        }
        Ok(())
    }

    /// The newest state that is whole, or `None` if the run has not finished generation 0.
    pub fn saved<L: Stored>(&self) -> Result<Option<Saved<L>>, Error> {
        let mut damage = Vec::new();
        for generation in self.run.resumable_generations()? {
            match self.read_state(generation) {
                Ok(mut saved) => {
                    saved.damage.splice(..0, damage);
                    return Ok(Some(saved));
                }
                Err(newer @ Error::Format(_, FormatError::Newer(_))) => return Err(newer),
                Err(cause) if cause.is_damage() => damage.push(cause),
                // Falling back would throw a sound generation away.
                Err(passing) => return Err(passing),
            }
        }
        if damage.is_empty() && self.run.generations_in(CHECKPOINTS, ".ckpt")?.len() > 1 {
            // Starting afresh would write over the checkpoints.
            damage.push(Error::Io(
                self.run.root.join(STATE),
                std::io::Error::other("the saved state is missing, so the run cannot resume"),
            ));
        }
        damage.into_iter().next().map_or(Ok(None), Err)
    }

    fn read_state<L: Stored>(&self, generation: Generation) -> Result<Saved<L>, Error> {
        let mut progress =
            self.run.with_conclusion(read_stored(&self.run.progress_path(generation))?)?;
        let (learner, mut damage) = (read_stored(&self.run.learner_path(generation))?, Vec::new());
        let best = self.run.read_best(&mut progress, &mut damage)?;
        Ok(Saved { progress, learner, best, damage })
    }

    /// Makes `progress` the run's newest, and returns the metrics of the generations up to it.
    pub fn rewind(&self, progress: &Progress) -> Result<Vec<Metrics>, Error> {
        let last = progress.generation;
        for later in self.run.finished_generations()?.into_iter().filter(|&it| it > last) {
            remove(&self.run.progress_path(later))?;
        }
        for later in self.run.generations_in(STATE, ".learner")?.into_iter().filter(|&it| it > last)
        {
            remove(&self.run.learner_path(later))?;
        }
        let mut history = self.run.metrics()?;
        history.retain(|metrics| metrics.generation <= last);
        self.write_history(&history)?;
        // Its best may have fallen back or come from a conclusion, and readers must see that.
        self.commit(progress)?;
        self.remove(&self.run.root.join(CONCLUSION))?;
        self.events.begin(&history)?;
        Ok(history)
    }

    /// Saves a history whose last generation has been given a gate or a rating.
    pub fn amend_history(&self, history: &[Metrics]) -> Result<(), Error> {
        self.write_history(history)?;
        history
            .last()
            .map_or(Ok(()), |last| self.events.append_strength(last, || self.check_in_place()))
    }

    fn write_history(&self, history: &[Metrics]) -> Result<(), Error> {
        let lines = Vec::from_iter(history.iter().flat_map(json_line));
        self.write(&self.run.root.join(METRICS), &lines)
    }

    /// Saves a generation's candidate.
    pub fn write_checkpoint(&self, checkpoint: &Checkpoint) -> Result<(), Error> {
        let generation = Generation(checkpoint.origin.generation);
        self.write_stored(&self.run.checkpoint_path(generation), checkpoint)
    }

    /// Saves the learner's state after a generation.
    pub fn write_learner(&self, generation: Generation, state: &impl Stored) -> Result<(), Error> {
        self.write_stored(&self.run.learner_path(generation), state)
    }

    /// Adds a generation's metrics to both logs.
    pub fn log(&self, metrics: &Metrics) -> Result<(), Error> {
        append(&self.run.root.join(METRICS), &json_line(metrics), || self.check_in_place())?;
        self.events.append(metrics, || self.check_in_place())
    }

    /// Marks a generation as finished.
    pub fn commit(&self, progress: &Progress) -> Result<(), Error> {
        self.write_stored(&self.run.progress_path(progress.generation), progress)
    }
}

fn json_line(metrics: &Metrics) -> Vec<u8> {
    let mut line = serde_json::to_vec(metrics).expect("plain data always encodes");
    line.push(b'\n');
    line
}
