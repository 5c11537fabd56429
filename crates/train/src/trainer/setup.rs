use lasca_learn::Device;
use lasca_net::{Checkpoint, Family, Shape, Sources};
use lasca_rules::Square;
use lasca_search::Stop;

use crate::{Config, Error, Overrides, Run};

/// What a [`crate::Trainer`] is told beyond the run's config. Only a new run uses the sources.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Setup {
    /// Where the learner runs, and a tower's self-play and gate.
    pub device: Device,
    /// Leaves all self-play to workers.
    pub workers_only: bool,
    /// Weights for a new run to start from, and what its checkpoints are to call them.
    pub init: Option<(String, Checkpoint)>,
    /// An earlier run, whose newest games a new run starts on.
    pub games_from: Option<Run>,
    /// Ends the reading of games that opening a run begins with.
    pub stop: Stop,
}

/// Weights that come with no history, as from a `.safetensors` file, count as having learnt from so
/// many games. Too high a guess only slows their learning, where too low a one would wreck them.
const GAMES_OF_UNKNOWN_WEIGHTS: u64 = 3_000_000;

/// The games that a checkpoint has learnt from, in its own run and in those that it grew from.
fn games_behind(Checkpoint { origin, .. }: &Checkpoint, defaults: &Config) -> u64 {
    if origin.config.is_empty() {
        return GAMES_OF_UNKNOWN_WEIGHTS;
    }
    let earlier =
        defaults.with_file("a checkpoint", &origin.config).map_or(0, |it| it.learner.prior_games);
    // Earlier releases did not record the age of the weights that a run started on.
    let is_unknown = earlier == 0 && origin.sources.init.is_some();
    let earlier = if is_unknown { GAMES_OF_UNKNOWN_WEIGHTS } else { earlier };
    origin.games.saturating_add(earlier).min(1_000_000_000_000)
}

impl Setup {
    pub(super) fn sources(&self) -> Sources {
        let mut sources = Sources::default();
        sources.init = self.init.as_ref().map(|(name, _)| name.clone());
        sources.games_from = self.games_from.as_ref().map(|run| run.path().display().to_string());
        sources
    }

    pub(super) fn has_sources(&self) -> bool {
        self.init.is_some() || self.games_from.is_some()
    }

    /// The config of a new run. The rules and the shape default to those of what it starts on.
    pub(super) fn new_config(
        &self,
        defaults: &Config,
        overrides: &Overrides,
    ) -> Result<Config, Error> {
        let mut config = defaults.clone();
        if let Some((_, checkpoint)) = &self.init {
            config.set_rules(checkpoint.rules);
            config.set_shape(checkpoint.weights.shape());
        }
        if let Some(source) = &self.games_from {
            config.set_rules(source.config(defaults)?.rules());
        }
        let mut config = config.with(overrides)?;
        config.learner.prior_games = match &self.init {
            None => 0,
            Some(_) if config.learner.prior_games > 0 => config.learner.prior_games,
            // Under the other rules, a network has most of the game to learn again.
            Some((_, given)) if given.rules.variant != config.rules().variant => 1,
            Some((_, given)) => games_behind(given, defaults),
        };
        self.check(&config).map(|()| config)
    }

    /// Refuses a tower whose training step cannot be given its memory, which would abort the program.
    /// A GPU reports that for itself.
    pub(super) fn check_memory(&self, config: &Config) -> Result<(), Error> {
        let (shape, batch) = (config.shape(), config.learner.batch);
        // Backpropagation keeps each convolution's patches, and about five tensors of its output's size.
        let floats =
            batch * Square::COUNT * shape.width() * 2 * shape.blocks() * (Shape::REACH + 5);
        let is_on_host = shape.family() == Family::Tower && self.device.gpu_name().is_none();
        if is_on_host && !lasca_files::fits_in_memory(floats * size_of::<f32>()) {
            return Err(Error::Source(format!(
                "this tower needs about {} MiB for a batch of {batch}, which is more memory than there is; lower learner.batch",
                floats >> 18
            )));
        }
        Ok(())
    }

    fn check(&self, config: &Config) -> Result<(), Error> {
        if let Some((name, checkpoint)) = &self.init
            && checkpoint.weights.shape().without_patterns() != config.shape().without_patterns()
        {
            return Err(Error::Source(format!(
                "{name} is not of the shape that [network] asks for; to change shape, use --games-from"
            )));
        }
        let Some(source) = &self.games_from else { return Ok(()) };
        let cause = match source.progress()?.games {
            0 => "has no games yet",
            _ if source.config(config)?.rules() != config.rules() => "was played under other rules",
            _ => return Ok(()),
        };
        Err(Error::Source(format!("--games-from: {} {cause}", source.path().display())))
    }
}
