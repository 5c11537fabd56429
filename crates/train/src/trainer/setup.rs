use lasca_learn::{Device, Learner};
use lasca_net::{Checkpoint, Sources};
use lasca_run::config::NetworkConfig;
use lasca_run::{Config, Overrides, Run};
use lasca_search::Stop;

use crate::Error;

/// What a [`crate::Trainer`] is told beyond the run's config. Only a new run uses the sources.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// Where the learner runs, and a tower's self-play and gate.
    pub device: Device,
    /// Leaves all self-play to workers.
    pub workers_only: bool,
    /// Weights for a new run to start from, and what its checkpoints are to call them.
    pub init: Option<(String, Checkpoint)>,
    /// An earlier run, whose newest games a new run starts on.
    pub games_from: Option<Run>,
    /// A network whose values a new run learns, and what its checkpoints are to call it.
    pub teacher: Option<(String, Checkpoint)>,
    /// The cores that a new run's steps and generations are sized for.
    pub cores: usize,
    /// The program that checkpoints name, if it has more to say than this crate's version.
    pub program: Option<&'static str>,
    /// Ends the reading of games that opening a run begins with.
    pub stop: Stop,
}

/// Weights that come with no history, as from a `.safetensors` file, count as having learnt from so
/// many games. Too high a guess only slows their learning, where too low a one would wreck them.
const GAMES_OF_UNKNOWN_WEIGHTS: u64 = 3_000_000;

/// The games that a checkpoint has learnt from, in its own run and in those that it grew from.
fn games_behind(Checkpoint { origin, .. }: &Checkpoint) -> u64 {
    if origin.config.is_empty() {
        return GAMES_OF_UNKNOWN_WEIGHTS;
    }
    let earlier =
        Config::from_toml("a checkpoint", &origin.config).map_or(0, |it| it.learner.prior_games);
    // Earlier releases did not record the age of the weights that a run started on.
    let is_unknown = earlier == 0 && origin.sources.init.is_some();
    let earlier = if is_unknown { GAMES_OF_UNKNOWN_WEIGHTS } else { earlier };
    origin.games.saturating_add(earlier).min(1_000_000_000_000)
}

impl Setup {
    pub(crate) fn sources(&self) -> Sources {
        let games_from = self.games_from.as_ref().map(|run| run.path().display().to_string());
        let [init, teacher] =
            [&self.init, &self.teacher].map(|given| given.as_ref().map(|(name, _)| name.clone()));
        Sources { init, games_from, teacher }
    }

    pub(super) fn has_sources(&self) -> bool {
        self.init.is_some() || self.games_from.is_some() || self.teacher.is_some()
    }

    /// The config of a new run. The rules and the shape default to those of what it starts on.
    pub(crate) fn new_config(&self, overrides: &Overrides) -> Result<Config, Error> {
        let mut config = Config::default();
        let mut rules = self.teacher.as_ref().map(|(_, teacher)| teacher.rules);
        if let Some((_, checkpoint)) = &self.init {
            config.network = NetworkConfig::of(checkpoint.weights.shape());
            rules = Some(checkpoint.rules);
        }
        let played_under = self.games_from.as_ref().map(|source| source.config()).transpose()?;
        if let Some(rules) = played_under.map(|it| it.rules()).or(rules) {
            (config.rules, config.draw_plies) = (rules.variant, rules.draw_plies);
        }
        let mut config = config.for_cores(self.cores, overrides)?;
        config.learner.prior_games = match &self.init {
            None => 0,
            Some(_) if config.learner.prior_games > 0 => config.learner.prior_games,
            // Under the other rules, a network has most of the game to learn again.
            Some((_, given)) if given.rules.variant != config.rules().variant => 1,
            Some((_, given)) => games_behind(given),
        };
        self.check(&config).map(|()| config)
    }

    /// Refuses a network whose training step cannot be given its memory, which would abort the
    /// program. A GPU reports that for itself.
    pub(super) fn check_memory(&self, config: &Config) -> Result<(), Error> {
        let (batch, is_on_host) = (config.learner.batch, self.device.gpu_name().is_none());
        match Learner::step_bytes(config.shape(), batch) {
            bytes if is_on_host && !lasca_store::fits_in_memory(bytes) => {
                Err(Error::Source(format!(
                    "this network needs about {} MiB for a batch of {batch}, which is more memory than there is; lower learner.batch",
                    bytes >> 20
                )))
            }
            _ => Ok(()),
        }
    }

    fn check(&self, config: &Config) -> Result<(), Error> {
        if let Some((name, checkpoint)) = &self.init
            && checkpoint.weights.shape().without_patterns() != config.shape().without_patterns()
        {
            return Err(Error::Source(format!(
                "{name} is not of the shape that [network] asks for; to change shape, use --games-from"
            )));
        }
        if let Some((name, teacher)) = &self.teacher
            && teacher.rules.variant != config.rules
        {
            return Err(Error::Source(format!(
                "--teacher: {name} was trained under the {} rules, and this run plays by the {}; give a teacher of those, such as builtin or builtin-rejump",
                teacher.rules.variant, config.rules
            )));
        }
        let Some(source) = &self.games_from else { return Ok(()) };
        let cause = match source.progress()?.games {
            0 => "has no games yet",
            _ if source.config()?.rules() != config.rules() => "was played under other rules",
            _ => return Ok(()),
        };
        Err(Error::Source(format!("--games-from: {} {cause}", source.path().display())))
    }
}
