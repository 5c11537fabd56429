//! What a run deletes as it goes.

use super::{CHECKPOINTS, SHARDS, Store, read_stored};
use crate::config::RetentionConfig;
use crate::{Error, Generation, Progress};

/// The newest state, and one to fall back on.
const STATES_KEPT: usize = 2;

impl Store {
    /// Drops what is no longer needed once the run has reached `newest`. It may yet have to resume
    /// from an older state, so that one's window stays too.
    pub fn prune(&self, config: RetentionConfig, newest: &Progress) -> Result<(), Error> {
        let run = self.own_run()?;
        let states = Vec::from_iter(run.resumable_generations()?.into_iter().take(STATES_KEPT));
        for old in run.finished_generations()?.into_iter().skip(STATES_KEPT) {
            if !states.contains(&old) {
                self.remove(&run.learner_path(old))?;
                self.remove(&run.progress_path(old))?;
            }
        }
        self.sweep_inbox()?;
        if config.generations == 0 {
            return Ok(());
        }
        let first_kept = Generation(newest.generation.0.saturating_sub(config.generations - 1));
        for old in run.generations_in(CHECKPOINTS, ".ckpt")? {
            if Generation(0) < old && old < first_kept && !newest.promoted.contains(&old) {
                self.remove(&run.checkpoint_path(old))?;
            }
        }
        let mut first_needed = newest.window_start;
        for state in states {
            let progress = Error::tolerate(
                read_stored::<Progress>(&run.progress_path(state)),
                &mut Vec::new(),
            )?;
            first_needed = progress.map_or(first_needed, |it| first_needed.min(it.window_start));
        }
        for old in run.generations_in(SHARDS, "")? {
            if old < first_kept.min(first_needed) {
                self.remove(&run.shard_folder(old))?;
            }
        }
        Ok(())
    }
}
