//! The settings of a run. `keys.rs` declares each one.

mod declaration;
mod keys;
mod overrides;
mod sizing;

use std::fmt::{self, Write};

use lasca_net::{Shape, WeightsError};
use lasca_rules::Rules;
use lasca_search::TreeSettings;
use serde::{Deserialize, Serialize};

use crate::Generation;
pub use keys::*;
pub use overrides::Overrides;

/// The version of a run's `config.toml`.
const FORMAT: i64 = 2;

/// A setting that is refused. The message names the place, the key and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

/// A setting that differs between two configs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// The key, such as `learner.batch`.
    pub key: String,
    /// The first config's value.
    pub from: String,
    /// The second config's value.
    pub to: String,
}

impl NetworkConfig {
    /// The settings that give a network of this shape.
    pub fn of(shape: Shape) -> Self {
        let blocks = if shape.blocks() > 0 { shape.blocks() } else { Self::default().blocks };
        Self { family: shape.family(), width: shape.width(), hidden: shape.hidden(), blocks }
    }
}

impl Config {
    /// The rules that the run plays by.
    pub fn rules(&self) -> Rules {
        Rules { variant: self.rules, draw_plies: self.draw_plies }
    }

    /// The family and size of the run's network.
    pub fn shape(&self) -> Shape {
        self.try_shape().expect("a config is checked when it is made")
    }

    fn try_shape(&self) -> Result<Shape, WeightsError> {
        let NetworkConfig { family, width, hidden, blocks } = self.network;
        Shape::new(family, width, hidden, blocks)
    }

    /// It as TOML, with each key's meaning and range. The keys that are fixed when a run is created
    /// and stand at the top are left as comments, unless they have been changed.
    pub fn explained(&self) -> String {
        let (values, usual, mut section) = (self.settings(), Self::default().settings(), "");
        let mut text = "# A run's settings. Any config lists only what it changes: `lasca train --config my.toml`.\n\
            # The first three, and [network], are fixed when a run is created.\n\n".to_owned();
        for key in Self::keys() {
            if std::mem::replace(&mut section, key.section) != key.section {
                let _ = writeln!(text, "\n[{section}]");
            }
            text.extend(key.meaning.iter().map(|line| format!("#{line}\n")));
            let value = &values[&key.path()];
            let mark = if section.is_empty() && *value == usual[key.name] { "# " } else { "" };
            let range = key
                .range
                .filter(|(_, most)| *most < 1e9)
                .map(|(least, most)| format!("  # {least} to {most}"));
            let _ = writeln!(text, "{mark}{} = {value}{}", key.name, range.unwrap_or_default());
        }
        text
    }

    /// Whether two runs are repeats of one experiment.
    pub fn differs_only_by_seed(&self, other: &Self) -> bool {
        self.seed != other.seed && *self == Self { seed: self.seed, ..*other }
    }

    /// Every setting in which `other` differs, in order of key.
    pub fn changes_to(&self, other: &Self) -> Vec<Change> {
        let pairs = self.settings().into_iter().zip(other.settings().into_values());
        let change = |((key, from), to): ((String, toml::Value), toml::Value)| Change {
            key,
            from: from.to_string(),
            to: to.to_string(),
        };
        pairs.filter(|((_, from), to)| from != to).map(change).collect()
    }

    /// The games that a generation needs, after the run's first `before`.
    pub fn quota(&self, before: u64) -> u64 {
        let SelfPlayConfig { growth, min_games, max_games, .. } = self.selfplay;
        ((self.age(before) * growth) as u64).clamp(min_games, max_games)
    }

    /// The games that the window should hold, once the run has played so many.
    pub fn window_games(&self, played: u64) -> u64 {
        let WindowConfig { share, min_games, max_games } = self.window;
        ((self.age(played) * share) as u64).clamp(min_games, max_games)
    }

    /// How far a generation's search values are trusted, from 0 to 1. A random network's say nothing,
    /// and learning from them would only hold the network where it is.
    pub fn trust_in(&self, network: Generation) -> f32 {
        let LearnerConfig { ramp_generations, prior_games, .. } = self.learner;
        let is_mature = prior_games > 0 || network.0 >= ramp_generations;
        if is_mature { 1.0 } else { network.0 as f32 / ramp_generations as f32 }
    }

    /// TD(λ)'s λ for the games that a generation's network played.
    pub fn td_lambda(&self, network: Generation) -> f32 {
        1.0 - self.trust_in(network) * (1.0 - self.learner.td_lambda as f32)
    }

    /// The games behind the network, once the run has played so many.
    fn age(&self, played: u64) -> f64 {
        (self.learner.prior_games + played) as f64
    }

    /// The settings of the run's tree search.
    pub fn tree_settings(&self) -> TreeSettings {
        let (exploration, minimax) = (self.search.exploration as f32, self.search.minimax as f32);
        TreeSettings { exploration, minimax, ..TreeSettings::new(self.search.kind) }
    }

    /// The changes that resuming with `wanted` makes, unless one is to a setting that is fixed.
    pub fn changes_on_resuming(&self, wanted: &Self) -> Result<Vec<Change>, ConfigError> {
        let changes = self.changes_to(wanted);
        match changes
            .iter()
            .find(|change| !change.key.contains('.') || change.key.starts_with("network."))
        {
            Some(Change { key, from, to }) => Err(ConfigError(format!(
                "`{key}` is {from} in this run and cannot become {to}; keep it, or start another run with --run"
            ))),
            None => Ok(changes),
        }
    }
}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "format = {FORMAT}\n{}", toml::to_string(self).map_err(|_| fmt::Error)?)
    }
}

#[cfg(test)]
impl Config {
    /// The defaults, with some keys set.
    fn for_tests(sets: &[&str]) -> Self {
        let mut overrides = Overrides::default();
        sets.iter().for_each(|set| overrides.add_assignment(set).unwrap());
        Self::default().with(&overrides).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lambda_falls_from_1_over_the_ramp_unless_the_weights_were_trained_before() {
        let lambdas = |prior: &str| {
            let config =
                Config::for_tests(&["learner.td_lambda=0.5", "learner.ramp_generations=4", prior]);
            [0, 1, 4, 9].map(|generation| config.td_lambda(Generation(generation)))
        };
        assert_eq!(lambdas("learner.prior_games=0"), [1.0, 0.875, 0.5, 0.5]);
        assert_eq!(lambdas("learner.prior_games=1"), [0.5; 4]);
    }
}
