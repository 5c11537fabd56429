//! Sizing a new run's steps and generations for its cores.

use super::{Config, ConfigError, Overrides};

/// The defaults keep so many cores at work: a step has four parts, and the learner is under half of
/// the work.
const CORES_OF_DEFAULTS: usize = 8;
/// A larger step would teach a young network too little for its cost.
const MOST_SCALE: usize = 4;

impl Config {
    /// Like [`Self::with`], but first scales up the steps and the generations to keep so many cores
    /// at work. Overrides that set `learner.batch` have chosen their own sizes, and get none of that.
    pub fn for_cores(mut self, cores: usize, overrides: &Overrides) -> Result<Self, ConfigError> {
        let scale = cores.div_ceil(CORES_OF_DEFAULTS).min(MOST_SCALE).next_power_of_two();
        if scale == 1 || overrides.sets("learner.batch") {
            return self.with(overrides);
        }
        let asked = self.with(overrides)?;
        let Self { learner, selfplay, window, .. } = &mut self;
        learner.batch *= scale;
        // Adam's square-root rule, with the same decay over positions.
        learner.learning_rate *= (scale as f64).sqrt();
        learner.decay_steps /= scale as u64;
        selfplay.max_games = (selfplay.max_games * scale as u64).min(100_000);
        selfplay.min_games = (selfplay.min_games * scale as u64).min(asked.selfplay.max_games);
        window.max_games = (window.max_games * scale as u64).min(1_000_000);
        self.with(overrides)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sized(cores: usize, sets: &[&str]) -> Config {
        let mut overrides = Overrides::default();
        sets.iter().for_each(|set| overrides.add_assignment(set).unwrap());
        Config::default().for_cores(cores, &overrides).unwrap()
    }

    #[test]
    fn steps_grow_with_the_cores_and_the_result_can_be_stored() {
        let batches = [0, 2, 8, 9, 16, 32, 1024].map(|cores| {
            let config = sized(cores, &[]);
            assert_eq!(Config::from_toml("stored", &config.to_string()), Ok(config));
            config.learner.batch
        });
        assert_eq!(batches, [4096, 4096, 4096, 8192, 8192, 16_384, 16_384]);
        assert_eq!(sized(8, &[]), Config::default());
    }

    #[test]
    fn what_the_user_sets_is_kept_and_never_conflicts_with_the_sizes() {
        assert_eq!(sized(32, &["learner.batch=4096"]), Config::default());
        let small = sized(32, &["selfplay.max_games=500", "learner.learning_rate=0.001"]);
        assert_eq!((small.selfplay.min_games, small.learner.learning_rate), (500, 0.001));
    }
}
