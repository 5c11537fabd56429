//! The training loop.

mod generation;

use std::path::Path;

use lasca_learn::Learner;
use lasca_net::{Checkpoint, Network, Origin, Weights};

use crate::run::{Saved, Store};
use crate::window::{Samples, Window};
use crate::{Change, Config, Error, Generation, Overrides, Progress, Run};

/// A run in training. It holds the run's lock until it is dropped.
#[derive(Debug)]
pub struct Trainer {
    store: Store,
    config: Config,
    progress: Progress,
    learner: Learner,
    best: Network,
    window: Window,
    /// The run's wall time up to the end of its last generation.
    seconds: f64,
    is_new: bool,
    /// Changes to the config that no generation has logged yet.
    changes: Vec<Change>,
    warnings: Vec<Error>,
}

impl Trainer {
    /// Starts a run at `path` from `defaults`, or resumes the one there with its stored config.
    /// Either way `overrides` apply, and are checked before anything is written.
    pub fn open(path: &Path, defaults: &Config, overrides: &Overrides) -> Result<Self, Error> {
        let stored = Run::open(path).ok().map(|run| run.config(defaults)).transpose()?;
        let config = stored.as_ref().unwrap_or(defaults).with(overrides)?;
        let changes =
            stored.as_ref().map_or(Ok(Vec::new()), |stored| stored.changes_on_resuming(&config))?;
        let store = Store::claim(path)?;
        let saved = store.saved()?;
        store.prepare(&config)?;
        let Saved { progress, learner, damage } =
            saved.map_or_else(|| begin(&store, &config), Ok)?;
        let history = store.rewind_logs(progress.generation)?;
        let mut trainer = Self {
            learner: Learner::restore(&learner),
            best: Network::new(&store.read_checkpoint(progress.best)?.weights),
            window: Window::new(config.rules()),
            seconds: history.last().map_or(0.0, |last| last.seconds),
            is_new: stored.is_none(),
            warnings: damage,
            store,
            config,
            progress,
            changes,
        };
        trainer.refill_window();
        Ok(trainer)
    }

    /// The run's directory.
    pub fn run(&self) -> &Run {
        &self.store.run
    }

    /// How far the run has got.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Whether [`Self::open`] created the run.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// The settings that resuming has changed, until the next generation logs them.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The damaged files that resuming passed over.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// Reads back the newest shards, to give the window that an unbroken run would have.
    fn refill_window(&mut self) {
        let wanted = Window::wanted_games(&self.config.window, self.progress.games);
        let (mut newest_first, mut games) = (Vec::new(), 0);
        for generation in (0..=self.progress.generation.0).rev().map(Generation) {
            if games >= wanted.min(self.progress.games) {
                break;
            }
            match self.store.read_shard(generation) {
                Ok((shard, replayed)) => {
                    games += replayed.len() as u64;
                    newest_first.push(Samples::new(
                        &shard,
                        &replayed,
                        self.config.learner.lookahead as f32,
                    ));
                }
                Err(damage) => self.warnings.push(damage),
            }
        }
        newest_first.into_iter().rev().for_each(|samples| self.window.push(samples, wanted));
    }
}

/// Saves generation 0: random weights and no games.
fn begin(store: &Store, config: &Config) -> Result<Saved, Error> {
    let weights = Weights::random(config.shape(), config.seed.for_purpose("weights"));
    let (progress, learner) =
        (Progress::default(), Learner::new(&weights).state().map_err(Error::Diverged)?);
    store.write_checkpoint(&checkpoint(config, progress.generation, 0, weights))?;
    store.write_learner(progress.generation, &learner)?;
    store.commit(&progress)?;
    Ok(Saved { progress, learner, damage: Vec::new() })
}

fn checkpoint(config: &Config, generation: Generation, games: u64, weights: Weights) -> Checkpoint {
    let origin = Origin {
        program: env!("CARGO_PKG_VERSION").to_owned(),
        config: config.to_string(),
        seed: config.seed,
        generation: generation.0,
        games,
        parent: generation.0.checked_sub(1).map(|parent| format!("generation {parent}")),
    };
    Checkpoint { rules: config.rules(), origin, weights }
}
