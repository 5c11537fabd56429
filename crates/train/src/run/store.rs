use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use lasca_learn::LearnerState;
use lasca_net::{Checkpoint, FormatError, Stored};
use lasca_rules::Game;

use super::files::{SCRATCH_PREFIX, append, names_in};
use super::tensorboard::EventFile;
use super::{
    CHECKPOINTS, CONFIG, LOCK, METRICS, Run, SHARDS, STATE, TENSORBOARD, read_stored,
    write_atomically,
};
use crate::error::{Error, at};
use crate::shard::Shard;
use crate::{Config, Generation, Metrics, Progress};

/// The newest state, and one to fall back on.
const STATES_KEPT: usize = 2;

/// A run directory, for the one process that trains it.
///
/// A generation is finished when its progress file appears. Whatever else an unfinished one left
/// behind is written again, with the same contents, when the run resumes.
#[derive(Debug)]
pub(crate) struct Store {
    pub run: Run,
    events: EventFile,
    /// The system releases the lock when the process ends, however it ends.
    _lock: File,
}

/// What a run needs in order to go on from a finished generation.
pub(crate) struct Saved {
    pub progress: Progress,
    pub learner: LearnerState,
    /// Why newer states were passed over.
    pub damage: Vec<Error>,
}

impl Store {
    /// Takes the lock of a run, making its directory if need be.
    pub(crate) fn claim(path: &Path) -> Result<Self, Error> {
        let run = Run::at(path)?;
        let is_ours = |name: &String| name == LOCK || name.starts_with(SCRATCH_PREFIX);
        if !run.exists() && !names_in(&run.root)?.iter().all(is_ours) {
            return Err(Error::NotEmpty(run.root));
        }
        fs::create_dir_all(&run.root).map_err(at(&run.root))?;
        let lock_path = run.root.join(LOCK);
        let lock = File::create(&lock_path).map_err(at(&lock_path))?;
        match lock.try_lock() {
            Ok(()) => {
                Ok(Self { events: EventFile::new(&run.root.join(TENSORBOARD)), run, _lock: lock })
            }
            Err(TryLockError::WouldBlock) => Err(Error::Locked(run.root)),
            Err(TryLockError::Error(cause)) => Err(Error::Io(lock_path, cause)),
        }
    }

    /// Writes the config, makes the folders, and clears away files that a crash left half written.
    pub(crate) fn prepare(&self, config: &Config) -> Result<(), Error> {
        write_atomically(&self.run.root.join(CONFIG), config.to_string().as_bytes())?;
        for folder in
            ["", CHECKPOINTS, SHARDS, STATE, TENSORBOARD].map(|name| self.run.root.join(name))
        {
            fs::create_dir_all(&folder).map_err(at(&folder))?;
            for name in names_in(&folder)?.iter().filter(|name| name.starts_with(SCRATCH_PREFIX)) {
                remove(folder.join(name))?;
            }
        }
        Ok(())
    }

    /// The newest state that is whole, or `None` if the run has not finished generation 0.
    pub(crate) fn saved(&self) -> Result<Option<Saved>, Error> {
        let mut damage = Vec::new();
        for generation in self.run.saved_generations()? {
            let progress = read_stored(&self.run.progress_path(generation));
            match progress.and_then(|progress| {
                Ok((progress, read_stored(&self.run.learner_path(generation))?))
            }) {
                Ok((progress, learner)) => return Ok(Some(Saved { progress, learner, damage })),
                Err(newer @ Error::Format(_, FormatError::Newer(_))) => return Err(newer),
                Err(cause) => damage.push(cause),
            }
        }
        if damage.is_empty() && self.run.checkpoint_path(Generation(1)).exists() {
            // Starting afresh would write over the checkpoints.
            damage.push(Error::Io(
                self.run.root.join(STATE),
                std::io::Error::other("the saved state is missing, so the run cannot resume"),
            ));
        }
        damage.into_iter().next().map_or(Ok(None), Err)
    }

    /// Drops the logged generations after `last`, and returns the others.
    pub(crate) fn rewind_logs(&self, last: Generation) -> Result<Vec<Metrics>, Error> {
        let mut history = self.run.metrics()?;
        history.retain(|metrics| metrics.generation <= last);
        write_atomically(
            &self.run.root.join(METRICS),
            &history.iter().flat_map(json_line).collect::<Vec<u8>>(),
        )?;
        self.events.replace(&history)?;
        Ok(history)
    }

    pub(crate) fn read_checkpoint(&self, generation: Generation) -> Result<Checkpoint, Error> {
        read_stored(&self.run.checkpoint_path(generation))
    }

    pub(crate) fn write_checkpoint(&self, checkpoint: &Checkpoint) -> Result<(), Error> {
        write_atomically(
            &self.run.checkpoint_path(Generation(checkpoint.origin.generation)),
            &checkpoint.to_bytes(),
        )
    }

    /// A generation's shard, with its games replayed.
    pub(crate) fn read_shard(&self, generation: Generation) -> Result<(Shard, Vec<Game>), Error> {
        let path = self.run.shard_path(generation);
        let shard: Shard = read_stored(&path)?;
        shard.replay().map(|games| (shard, games)).map_err(|cause| Error::Format(path, cause))
    }

    pub(crate) fn write_shard(&self, generation: Generation, shard: &Shard) -> Result<(), Error> {
        write_atomically(&self.run.shard_path(generation), &shard.to_bytes())
    }

    pub(crate) fn write_learner(
        &self,
        generation: Generation,
        state: &LearnerState,
    ) -> Result<(), Error> {
        write_atomically(&self.run.learner_path(generation), &state.to_bytes())
    }

    pub(crate) fn log(&self, metrics: &Metrics) -> Result<(), Error> {
        append(&self.run.root.join(METRICS), &json_line(metrics))?;
        self.events.append(metrics)
    }

    /// Marks a generation as finished, and drops the states that are no longer needed.
    pub(crate) fn commit(&self, progress: &Progress) -> Result<(), Error> {
        write_atomically(&self.run.progress_path(progress.generation), &progress.to_bytes())?;
        for old in self.run.saved_generations()?.into_iter().skip(STATES_KEPT) {
            remove(self.run.learner_path(old))?;
            remove(self.run.progress_path(old))?;
        }
        Ok(())
    }
}

fn json_line(metrics: &Metrics) -> Vec<u8> {
    let mut line = serde_json::to_vec(metrics).expect("plain data always encodes");
    line.push(b'\n');
    line
}

fn remove(path: PathBuf) -> Result<(), Error> {
    match fs::remove_file(&path) {
        Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => Err(Error::Io(path, cause)),
        _ => Ok(()),
    }
}
