//! The training loop.

mod games;
mod generation;
mod improvement;
mod judging;
mod serial_share;
mod setup;

use std::path::{Path, PathBuf};
use std::time::Instant;

use lasca_learn::{Learner, LearnerState};
use lasca_net::{Checkpoint, Origin, Weights};
use lasca_run::Error as RunError;
use lasca_run::{Change, Config, Generation, Overrides, Progress, Run, Saved, Store};
use lasca_search::Stop;
use rayon::prelude::*;

use crate::Error;
use crate::driver::Candidate;
use crate::error::Halt;
use crate::intake::Digest;
use crate::teacher::Teacher;
use crate::window::{Samples, Window};
pub use judging::Closing;
pub(crate) use serial_share::serial_share;
pub use setup::Setup;

/// A run in training. It holds the run's lock until it is dropped.
#[derive(Debug)]
pub struct Trainer {
    store: Store,
    config: Config,
    setup: Setup,
    progress: Progress,
    learner: Learner,
    /// The last generation's candidate, which plays the next one's games.
    latest: Candidate,
    best: Candidate,
    teacher: Option<Teacher>,
    window: Window,
    /// The run's wall time up to the end of its last generation.
    seconds: f64,
    /// The last generation whose learner state was saved, and when.
    state_saved: (Generation, Instant),
    is_new: bool,
    /// Changes to the config that no generation has logged yet.
    changes: Vec<Change>,
    upgrade_notes: Vec<String>,
    warnings: Vec<RunError>,
}

/// Something that happens in the middle of a generation.
#[derive(Debug)]
pub enum Notice {
    /// A file in the inbox was refused for this cause, and moved to this path.
    SetAside(RunError, PathBuf),
    /// A file in the inbox could not be read for this cause, and will be tried again.
    Postponed(RunError),
    /// The trainer plays no games itself, and none has come for a while.
    WaitingForWorkers,
}

impl Trainer {
    /// Starts a run at `path` from the defaults, or resumes the one there with its stored config.
    /// Either way `overrides` apply, and are checked before anything is written.
    pub fn open(path: &Path, overrides: &Overrides, setup: Setup) -> Result<Self, Error> {
        let config = match Run::open(path) {
            Ok(run) if run.progress().is_ok() || !setup.has_sources() => {
                let stored = run.config()?;
                let mut config = stored.with(overrides)?;
                // A preset, or another run's config, does not know what this run's weights grew from.
                if config.learner.prior_games == 0 || stored.learner.prior_games == 0 {
                    config.learner.prior_games = stored.learner.prior_games;
                }
                config
            }
            _ => setup.new_config(overrides)?,
        };
        setup.check_memory(&config)?;
        let store = Store::claim(path)?;
        let saved = store.saved::<LearnerState>()?;
        let changes = match &saved {
            Some(saved) => saved.progress.settings()?.changes_on_resuming(&config)?,
            None => Vec::new(),
        };
        let upgrade_notes = store.run().upgrade_notes();
        store.prepare(&config)?;
        let is_new = saved.is_none();
        let Saved { mut progress, learner, best, mut damage } = match saved {
            Some(saved) => saved,
            None => begin(&store, &config, &setup)?,
        };
        let teacher = match (store.run().read_teacher(&progress), &setup.teacher) {
            (Err(_), Some((_, given))) => {
                store.keep_teacher(&mut progress, given)?;
                store.run().read_teacher(&progress)?
            }
            (read, _) => read?,
        };
        let history = store.rewind(&progress)?;
        let learner = Learner::restore(&learner, &setup.device);
        let teacher =
            teacher.map(|it| Teacher::new(&it, config.rules(), &setup.device)).transpose()?;
        let window = refill_window(
            store.run(),
            &config,
            &progress,
            teacher.as_ref(),
            &mut damage,
            &setup.stop,
        )
        .or_else(|halt| halt.into_result()?.ok_or(Error::Run(RunError::Stopped)))?;
        Ok(Self {
            latest: Candidate::new(progress.generation, &learner.candidate()?, &setup.device)?,
            learner,
            upgrade_notes,
            best: Candidate::new(progress.best(), &best, &setup.device)?,
            teacher,
            window,
            seconds: history.last().map_or(0.0, |last| last.seconds),
            state_saved: (progress.generation, Instant::now()),
            is_new,
            warnings: damage,
            store,
            config,
            setup,
            progress,
            changes,
        })
    }

    /// The run's directory.
    pub fn run(&self) -> &Run {
        self.store.run()
    }

    /// Writes a file of one's own, such as a report, in the run's directory. Like all of the
    /// trainer's writes, it fails if the run has been moved.
    pub fn write_file(&self, name: &str, contents: &[u8]) -> Result<(), Error> {
        Ok(self.store.write(&self.run().path().join(name), contents)?)
    }

    /// How far the run has got.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Whether the learner runs on the processor.
    pub fn is_on_cpu(&self) -> bool {
        self.setup.device.gpu_name().is_none()
    }

    /// Whether the network is made for a GPU, and has none.
    pub fn lacks_a_gpu(&self) -> bool {
        self.is_on_cpu() && self.config.network.family.needs_batches()
    }

    /// Whether [`Self::open`] created the run.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// The settings that differ from the last generation's, until the next one logs them.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// What has changed for a run that an earlier release was the last to train.
    pub fn upgrade_notes(&self) -> &[String] {
        &self.upgrade_notes
    }

    /// The damaged files that resuming passed over.
    pub fn warnings(&self) -> &[RunError] {
        &self.warnings
    }
}

/// Saves generation 0: random weights and no games, unless the setup gives others.
fn begin(store: &Store, config: &Config, setup: &Setup) -> Result<Saved<LearnerState>, Error> {
    let random = || Weights::random(config.shape(), config.seed.for_purpose("weights"));
    let weights = setup.init.as_ref().map_or_else(random, |(_, given)| given.weights.clone());
    let has_patterns = config.shape().has_patterns();
    let weights = if has_patterns { weights.with_patterns() } else { weights.without_patterns() };
    let mut damage = Vec::new();
    let games = store.import_shards(
        setup.games_from.as_ref(),
        config.window.max_games,
        &mut damage,
        &setup.stop,
    )?;
    let mut progress = Progress {
        games,
        sources: setup.sources(),
        config: config.to_string(),
        ..Progress::default()
    };
    let learner = Learner::new(&weights, &setup.device).state()?;
    store.write_checkpoint(&checkpoint(config, setup, &progress, weights.clone()))?;
    store.write_learner(progress.generation, &learner)?;
    if let Some((_, teacher)) = &setup.teacher {
        store.keep_teacher(&mut progress, teacher)?;
    }
    store.commit(&progress)?;
    Ok(Saved { progress, learner, best: weights, damage })
}

/// Reads back the window that an unbroken run would have, less any shards that are damaged.
fn refill_window(
    run: &Run,
    config: &Config,
    progress: &Progress,
    teacher: Option<&Teacher>,
    damage: &mut Vec<RunError>,
    stop: &Stop,
) -> Result<Window, Halt> {
    let read = |generation: u32| {
        let (mut samples, mut damage) = (Samples::default(), Vec::new());
        for digest in run.digests(Generation(generation), |shard| Digest::of(config, shard))? {
            Halt::if_requested(stop)?;
            if let Some(digest) = RunError::tolerate(digest, &mut damage)? {
                samples.append(digest.samples);
            }
        }
        samples.shrink();
        if let Some(teacher) = teacher {
            teacher.label(&mut samples, stop)?;
        }
        Ok((samples, damage))
    };
    // A new run has no games until its first generation is finished, unless it was given some.
    let end = if progress.games == 0 { Generation(0) } else { progress.generation.next() };
    let generations = progress.window_start.0..end.0;
    let (samples, found): (Vec<Samples>, Vec<Vec<RunError>>) =
        generations.into_par_iter().map(read).collect::<Result<_, Halt>>()?;
    damage.extend(found.into_iter().flatten());
    Ok(Window::new(config, progress.window_start, samples))
}

/// The candidate of the generation that `progress` names.
fn checkpoint(config: &Config, setup: &Setup, progress: &Progress, weights: Weights) -> Checkpoint {
    let previous =
        progress.generation.0.checked_sub(1).map(|parent| format!("generation {parent}"));
    let mut origin = Origin::new(config.seed, progress.config.clone());
    (origin.generation, origin.games) = (progress.generation.0, progress.games);
    origin.parent = previous.or_else(|| progress.sources.init.clone());
    origin.program = setup.program.map_or(origin.program, str::to_owned);
    origin.sources = progress.sources.clone();
    Checkpoint { rules: config.rules(), origin, weights }
}
