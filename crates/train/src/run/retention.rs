//! What a run deletes as it goes.

use super::{CHECKPOINTS, SHARDS, Store};
use crate::config::RetentionConfig;
use crate::{Error, Generation, Progress};

/// The newest state, and one to fall back on.
const STATES_KEPT: usize = 2;

impl Store {
    /// Drops what is no longer needed once the generation after `previous` has been finished.
    /// The run may yet have to resume from `previous`, so its window stays too.
    pub(crate) fn prune(&self, config: RetentionConfig, previous: &Progress) -> Result<(), Error> {
        let run = self.own_run()?;
        for old in run.saved_generations()?.into_iter().skip(STATES_KEPT) {
            self.remove(&run.learner_path(old))?;
            self.remove(&run.progress_path(old))?;
        }
        self.sweep_inbox()?;
        if config.generations == 0 {
            return Ok(());
        }
        let newest = previous.generation.next();
        let first_kept = Generation(newest.0.saturating_sub(config.generations - 1));
        // A conclusion that cannot be read must not stop training, which makes another.
        let chosen = run.conclusion().ok().flatten().map(|conclusion| conclusion.best);
        for old in run.generations_in(CHECKPOINTS, ".ckpt")? {
            if Generation(0) < old
                && old < first_kept
                && Some(old) != chosen
                && previous.promoted.binary_search(&old).is_err()
            {
                self.remove(&run.checkpoint_path(old))?;
            }
        }
        for old in run.generations_in(SHARDS, "")? {
            if old < first_kept.min(previous.window_start) {
                self.remove(&run.shard_folder(old))?;
            }
        }
        Ok(())
    }
}
