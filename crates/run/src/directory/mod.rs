//! The run directory. `docs/formats.md` describes its files.

mod activity;
mod files;
mod inbox;
mod kept_game;
mod retention;
mod shards;
mod store;
mod teacher;
mod tensorboard;

use std::fs;
use std::path::{Path, PathBuf};

use lasca_net::{Checkpoint, Weights};
use lasca_store::{FormatError, SizeLimit};

use crate::error::{Error, at};
use crate::migrate::{self, Conclusion};
use crate::{Config, Generation, Metrics, Progress};
pub use activity::Activity;
pub use files::read_stored;
pub use inbox::{Arrival, worker_of};
pub use kept_game::KeptGame;
pub use store::{Saved, Store};
pub use teacher::Labeller;

const CONFIG: &str = "config.toml";
const METRICS: &str = "metrics.jsonl";
const CHECKPOINTS: &str = "checkpoints";
const SHARDS: &str = "shards";
const WORKERS: &str = "workers";
const INBOX: &str = "inbox";
const REJECTED: &str = "rejected";
const STATE: &str = "state";
const TENSORBOARD: &str = "tensorboard";
const LOCK: &str = "trainer.lock";

/// A run directory, for reading. That is safe while another process trains it.
#[derive(Clone, Debug)]
pub struct Run {
    root: PathBuf,
}

impl Run {
    /// Opens an existing run.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let run = Self::at(path)?;
        if run.exists() { Ok(run) } else { Err(Error::NotARun(path.to_owned())) }
    }

    fn at(path: &Path) -> Result<Self, Error> {
        Ok(Self { root: std::path::absolute(path).map_err(at(path))? })
    }

    /// Many folders have a `config.toml`, so that alone does not make a run.
    fn exists(&self) -> bool {
        self.root.join(CONFIG).is_file()
            && (self.root.join(LOCK).is_file() || self.root.join(METRICS).is_file())
    }

    /// The full path of the directory.
    pub fn path(&self) -> &Path {
        &self.root
    }

    /// The stored config. A key that is newer than the run has its default.
    pub fn config(&self) -> Result<Config, Error> {
        let path = self.root.join(CONFIG);
        let text = lasca_store::read_text(&path, SizeLimit::SETTINGS).map_err(at(&path))?;
        Ok(Config::from_toml(&path.to_string_lossy(), &text)?)
    }

    /// How far the run has got, by its newest progress file that can be read.
    pub fn progress(&self) -> Result<Progress, Error> {
        let mut failure = Error::NotARun(self.root.clone());
        for generation in self.finished_generations()? {
            match read_stored(&self.progress_path(generation)) {
                Ok(progress) => return self.with_conclusion(progress),
                Err(cause) => failure = cause,
            }
        }
        Err(failure)
    }

    fn with_conclusion(&self, mut progress: Progress) -> Result<Progress, Error> {
        if let Some(conclusion) = Conclusion::read(&self.root)? {
            conclusion.apply_to_progress(&mut progress);
        }
        Ok(progress)
    }

    /// What has changed for the run, if an earlier release was the last to train it.
    pub fn upgrade_notes(&self) -> Vec<String> {
        migrate::notes_on(
            &lasca_store::read_text(&self.root.join(CONFIG), SizeLimit::SETTINGS)
                .unwrap_or_default(),
        )
    }

    /// The file of a generation's candidate, or if none is named, of the best.
    pub fn checkpoint(&self, generation: Option<Generation>) -> Result<PathBuf, Error> {
        let progress = self.progress()?;
        match generation.unwrap_or(progress.best()) {
            wanted if wanted <= progress.generation && self.checkpoint_path(wanted).exists() => {
                Ok(self.checkpoint_path(wanted))
            }
            wanted => {
                Err(Error::NoSuchGeneration(self.root.clone(), wanted, self.kept_generations()?))
            }
        }
    }

    /// The generations whose checkpoints the run still keeps, oldest first.
    pub fn kept_generations(&self) -> Result<Vec<Generation>, Error> {
        let (last, mut kept) =
            (self.progress()?.generation, self.generations_in(CHECKPOINTS, ".ckpt")?);
        kept.retain(|&generation| generation <= last);
        Ok(kept)
    }

    /// The best's weights. If its checkpoint is damaged, that is noted, and `progress` falls back to
    /// the last sound one: a promoted one if there is any.
    pub fn read_best(
        &self,
        progress: &mut Progress,
        damage: &mut Vec<Error>,
    ) -> Result<Weights, Error> {
        let (mut found, promoted) = (Vec::new(), progress.promoted.clone());
        let others = self.generations_in(CHECKPOINTS, ".ckpt")?.into_iter().rev();
        let others =
            others.filter(|other| *other <= progress.generation && !promoted.contains(other));
        for generation in [progress.best()]
            .into_iter()
            .chain(promoted.iter().copied().rev().skip(1))
            .chain(others)
        {
            match Error::tolerate(self.read_checkpoint(generation), &mut found)? {
                Some(checkpoint) => {
                    if generation != progress.best() {
                        let is_gone = |old: &Generation| {
                            *old >= generation || !promoted.contains(&generation)
                        };
                        progress.promoted.retain(|old| !is_gone(old));
                        progress.promoted.push(generation);
                    }
                    damage.append(&mut found);
                    return Ok(checkpoint.weights);
                }
                None if matches!(found[0], Error::Format(_, FormatError::Newer(_))) => break,
                None => {}
            }
        }
        Err(found.swap_remove(0))
    }

    /// The metrics of every generation, oldest first.
    pub fn metrics(&self) -> Result<Vec<Metrics>, Error> {
        let path = self.root.join(METRICS);
        let text = files::or_absent(fs::read_to_string(&path)).map_err(at(&path))?;
        let parse = |(index, line): (usize, &str)| Metrics::from_line(index + 1, line);
        // A line without its end is still being written, or was cut off by a crash.
        let lines = text
            .split_inclusive('\n')
            .enumerate()
            .filter(|(_, line)| line.ends_with('\n') && !line.trim().is_empty());
        let parsed = lines.map(parse).collect::<Result<Vec<_>, _>>();
        let mut history = parsed.map_err(|cause| Error::Format(path, cause))?;
        if let Some(conclusion) = Conclusion::read(&self.root)? {
            history.iter_mut().for_each(|metrics| conclusion.apply_to_metrics(metrics));
        }
        Ok(history)
    }

    /// The generations that have a progress file, newest first.
    fn finished_generations(&self) -> Result<Vec<Generation>, Error> {
        Ok(self.generations_in(STATE, ".progress")?.into_iter().rev().collect())
    }

    /// Those of them that have a learner state too.
    fn resumable_generations(&self) -> Result<Vec<Generation>, Error> {
        let (mut finished, states) =
            (self.finished_generations()?, self.generations_in(STATE, ".learner")?);
        finished.retain(|generation| states.contains(generation));
        Ok(finished)
    }

    fn generations_in(&self, folder: &str, suffix: &str) -> Result<Vec<Generation>, Error> {
        let numbers = files::numbers_in(&self.root.join(folder), suffix)?;
        Ok(numbers.into_iter().map(Generation).collect())
    }

    /// A generation's candidate.
    pub fn read_checkpoint(&self, generation: Generation) -> Result<Checkpoint, Error> {
        read_stored(&self.checkpoint_path(generation))
    }

    fn checkpoint_path(&self, generation: Generation) -> PathBuf {
        self.root.join(CHECKPOINTS).join(format!("{generation:06}.ckpt"))
    }

    fn shard_folder(&self, generation: Generation) -> PathBuf {
        self.root.join(SHARDS).join(format!("{generation:06}"))
    }

    fn progress_path(&self, generation: Generation) -> PathBuf {
        self.root.join(STATE).join(format!("{generation:06}.progress"))
    }

    fn learner_path(&self, generation: Generation) -> PathBuf {
        self.root.join(STATE).join(format!("{generation:06}.learner"))
    }
}
