//! The settings of a run. `configs/default.toml` explains each key and gives its default.

mod overrides;
mod ranges;

use std::fmt;

use lasca_net::{Family, Shape, WeightsError};
use lasca_rules::{Rules, Variant};
use lasca_search::{Seed, TreeKind, TreeSettings};
use serde::{Deserialize, Serialize};

pub use overrides::Overrides;

use crate::Generation;

/// The version of a run's `config.toml`.
const FORMAT: i64 = 2;

/// A setting that is refused. The message names the place, the key and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

/// Every setting of a run, checked. It displays as TOML.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Config {
    #[serde(default = "default_seed")]
    pub(crate) seed: Seed,
    #[serde(default)]
    rules: Variant,
    #[serde(default = "default_draw_plies")]
    draw_plies: u16,
    network: NetworkConfig,
    pub(crate) selfplay: SelfPlayConfig,
    pub(crate) search: SearchConfig,
    pub(crate) window: WindowConfig,
    pub(crate) learner: LearnerConfig,
    pub(crate) gate: GateConfig,
    pub(crate) ladder: LadderConfig,
    pub(crate) retention: RetentionConfig,
}

fn default_seed() -> Seed {
    Seed(1)
}

fn default_draw_plies() -> u16 {
    Rules::default().draw_plies
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct NetworkConfig {
    family: Family,
    width: usize,
    hidden: usize,
    /// Only a tower has any.
    blocks: usize,
}

impl NetworkConfig {
    fn shape(self) -> Result<Shape, WeightsError> {
        match self.family {
            Family::Tower => Shape::tower(self.width, self.hidden, self.blocks),
            Family::Patterns => Shape::patterns(self.width, self.hidden),
            _ => Shape::sparse(self.width, self.hidden),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SelfPlayConfig {
    /// A generation's games, as a share of those played before it.
    pub growth: f64,
    pub min_games: u64,
    pub max_games: u64,
    /// For each move that has a choice.
    pub simulations: u64,
    /// The most random plies at the start of a game.
    pub opening_plies: usize,
    /// A start is drawn again if a short search values it beyond this.
    pub opening_balance: f64,
    /// The share of games that start in the last game's tree.
    pub forks: f64,
    /// The share of the tree's expanded positions off the played line that become samples.
    pub tree_samples: f64,
    /// The loss of value that makes a move `e` times less likely to be chosen.
    pub temperature: f64,
    /// The chance that a searched move is replaced by a random one.
    pub random_moves: f64,
    /// The share of the root's policy that is noise.
    pub noise: f64,
    /// Most games end once a search value is beyond this.
    pub resign: f64,
    /// A game this long is drawn.
    pub max_plies: usize,
    /// The games that a tower keeps in flight.
    pub batch: usize,
    /// The games in a worker's shard.
    pub shard_games: u64,
}

/// See [`TreeSettings`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SearchConfig {
    pub kind: TreeKind,
    exploration: f64,
    minimax: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WindowConfig {
    /// The window's games, as a share of all that have been played.
    pub share: f64,
    pub min_games: u64,
    pub max_games: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LearnerConfig {
    /// Positions in a step.
    pub batch: usize,
    /// Positions learnt from, for each new one.
    pub reuse: f64,
    pub learning_rate: f64,
    /// The steps after which the learning rate has fallen by a factor of √2.
    pub decay_steps: u64,
    pub weight_decay: f64,
    pub policy_weight: f64,
    /// The share of games whose positions train the policy.
    pub policy_share: f64,
    /// TD(λ)'s λ: the share of the value target taken from later plies.
    pub td_lambda: f64,
    /// The generations over which λ falls from 1, and the tree's samples come in.
    pub ramp_generations: u32,
    /// The span of the weight average, as a share of the steps so far.
    pub averaging: f64,
    /// The games that the starting weights had learnt from. Every schedule goes on from there.
    pub prior_games: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GateConfig {
    pub max_pairs: usize,
    /// The sequential test is between minus and plus this.
    pub margin_elo: f64,
    /// The test's chance of error at either margin.
    pub error: f64,
    /// Alpha-beta's nodes for each move, or 0 to play by tree search, as a tower always does.
    pub nodes: u64,
    /// Tree search's simulations for each move.
    pub simulations: u64,
    /// The gate's work, as a share of self-play's.
    pub budget: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LadderConfig {
    pub pairs: usize,
    /// The ladder's work, as a share of self-play's.
    pub budget: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RetentionConfig {
    /// The newest generations that are kept whole, or 0 for all.
    pub generations: u32,
}

/// A setting that differs between two configs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// The key, such as `learner.batch`.
    pub key: String,
    /// The first config's value.
    pub from: String,
    /// The second config's value.
    pub to: String,
}

impl Config {
    /// The rules that the run plays by.
    pub fn rules(&self) -> Rules {
        Rules { variant: self.rules, draw_plies: self.draw_plies }
    }

    /// The family and size of the run's network.
    pub fn shape(&self) -> Shape {
        self.network.shape().expect("a config is checked when it is made")
    }

    pub(crate) fn set_rules(&mut self, rules: Rules) {
        (self.rules, self.draw_plies) = (rules.variant, rules.draw_plies);
    }

    pub(crate) fn set_shape(&mut self, shape: Shape) {
        let (family, width, hidden) = (shape.family(), shape.width(), shape.hidden());
        let blocks = if family == Family::Tower { shape.blocks() } else { self.network.blocks };
        self.network = NetworkConfig { family, width, hidden, blocks };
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
    pub(crate) fn quota(&self, before: u64) -> u64 {
        let SelfPlayConfig { growth, min_games, max_games, .. } = self.selfplay;
        ((self.age(before) * growth) as u64).clamp(min_games, max_games)
    }

    /// The games that the window should hold, once the run has played so many.
    pub(crate) fn window_games(&self, played: u64) -> u64 {
        let WindowConfig { share, min_games, max_games } = self.window;
        ((self.age(played) * share) as u64).clamp(min_games, max_games)
    }

    /// How far a generation's search values are trusted, from 0 to 1. A random network's say nothing,
    /// and learning from them would only hold the network where it is.
    pub(crate) fn trust_in(&self, network: Generation) -> f32 {
        let LearnerConfig { ramp_generations, prior_games, .. } = self.learner;
        let is_mature = prior_games > 0 || network.0 >= ramp_generations;
        if is_mature { 1.0 } else { network.0 as f32 / ramp_generations as f32 }
    }

    /// TD(λ)'s λ for the games that a generation's network played.
    pub(crate) fn td_lambda(&self, network: Generation) -> f32 {
        1.0 - self.trust_in(network) * (1.0 - self.learner.td_lambda as f32)
    }

    /// The games behind the network, once the run has played so many.
    fn age(&self, played: u64) -> f64 {
        (self.learner.prior_games + played) as f64
    }

    pub(crate) fn tree_settings(&self) -> TreeSettings {
        let mut settings = TreeSettings::new(self.search.kind);
        settings.exploration = self.search.exploration as f32;
        settings.minimax = self.search.minimax as f32;
        settings
    }

    /// The changes that resuming with `wanted` makes, unless one is to a setting that is fixed.
    pub(crate) fn changes_on_resuming(&self, wanted: &Self) -> Result<Vec<Change>, ConfigError> {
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
    /// The `smoke` preset without its ramp, and with some keys set.
    pub(crate) fn for_tests(sets: &[&str]) -> Self {
        let defaults =
            Self::from_toml("default", include_str!("../../../../configs/default.toml")).unwrap();
        let mut overrides = Overrides::default();
        overrides.add_file("smoke", include_str!("../../../../configs/smoke.toml")).unwrap();
        ["learner.ramp_generations=0"]
            .iter()
            .chain(sets)
            .for_each(|set| overrides.add_assignment(set).unwrap());
        defaults.with(&overrides).unwrap()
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
