//! How hard self-play searches, which the run decides for itself.
//!
//! Many cheap games teach a young network most. Once it has learnt what they can teach, it needs
//! better ones. The gate measures when that is.

use lasca_net::Family;
use serde::{Deserialize, Serialize};

use crate::Config;
use crate::config::SelfPlayConfig;
use crate::searchers::NODES_PER_LEAF;

/// Learning has flattened when a doubling of the games gains less than this many Elo.
const FLAT_ELO_PER_DOUBLING: f64 = 100.0;
/// Gains are judged each time the run's games have grown by this factor...
const GROWTH_PER_REVIEW: f64 = 1.4;
/// ...from this many on. Before that, more games teach more than better ones do.
const FIRST_GAMES: u64 = 200_000;
/// Labels take over the extra effort from this multiple on. A young run gains nothing by them.
const FIRST_LABELLED_FACTOR: f64 = 3.0;

/// A multiple of `selfplay.label_nodes`, or else of `selfplay.simulations`, with what is needed to know when to raise it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Effort {
    factor: f64,
    /// The run's games when its gains were last judged, or 0 if they never were.
    games_at_review: u64,
    /// What promotions have gained since then.
    gained_elo: f64,
}

impl Default for Effort {
    fn default() -> Self {
        Self { factor: 1.0, games_at_review: 0, gained_elo: 0.0 }
    }
}

impl Effort {
    /// The leaves to search for a move in a position that is not yet decided.
    pub(crate) fn simulations(self, config: &Config) -> u64 {
        let factor = if self.label_nodes(config).is_some() { 1.0 } else { self.capped(config) };
        (config.selfplay.simulations as f64 * factor).round() as u64
    }

    /// The nodes with which to label such a position, if it is to have a label. A tower is too slow
    /// for alpha-beta.
    pub(crate) fn label_nodes(self, config: &Config) -> Option<u64> {
        let (nodes, factor) = (config.selfplay.label_nodes, self.capped(config));
        (nodes > 0 && factor >= FIRST_LABELLED_FACTOR && config.shape().family() != Family::Tower)
            .then(|| (nodes as f64 * factor).round() as u64)
    }

    /// The work of both searches, counted in leaves.
    pub(crate) fn leaves_of_work(self, config: &Config) -> u64 {
        self.simulations(config) + self.label_nodes(config).unwrap_or(0) / NODES_PER_LEAF
    }

    fn capped(self, config: &Config) -> f64 {
        self.factor.min(config.selfplay.max_effort)
    }

    /// Takes in a gate after so many `games`, by which the best gained `elo`.
    ///
    /// While learning is flat, effort grows with the square root of the games. So a run that has
    /// eight times the time plays four times the games, and searches twice as hard in them.
    pub(crate) fn record_gate(&mut self, config: &SelfPlayConfig, games: u64, elo: f64) {
        if games < FIRST_GAMES {
            return;
        }
        if self.games_at_review == 0 {
            self.games_at_review = games;
            return;
        }
        self.gained_elo += elo;
        let growth = games as f64 / self.games_at_review as f64;
        if growth >= GROWTH_PER_REVIEW {
            if self.gained_elo < FLAT_ELO_PER_DOUBLING * growth.log2() {
                self.factor = (self.factor * growth.sqrt()).min(config.max_effort);
            }
            (self.games_at_review, self.gained_elo) = (games, 0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The simulations after each gate, which is given as tens of thousands of games and the Elo gained.
    fn simulations<const N: usize>(max_effort: u32, gates: [(u64, f64); N]) -> [u64; N] {
        let settings = ["selfplay.simulations=10", &format!("selfplay.max_effort={max_effort}")];
        let (config, mut effort) = (Config::for_tests(&settings), Effort::default());
        gates.map(|(games, elo)| {
            effort.record_gate(&config.selfplay, 10_000 * games, elo);
            effort.simulations(&config)
        })
    }

    #[test]
    fn effort_rises_with_the_root_of_the_games_only_while_the_gains_are_flat() {
        let gates = [(20, 0.0), (80, 400.0), (320, 100.0), (1280, 400.0)];
        assert_eq!(simulations(100, gates), [10, 10, 20, 20]);
    }

    #[test]
    fn two_doublings_of_the_games_must_gain_twice_as_much() {
        let after = |elo: f64| simulations(100, [(20, 0.0), (80, elo)])[1];
        assert_eq!([199.0, 200.0].map(after), [20, 10]);
    }

    #[test]
    fn small_gains_between_reviews_add_up() {
        assert_eq!(simulations(100, [(20, 0.0), (22, 60.0), (25, 60.0), (40, 60.0)]), [10; 4]);
    }

    #[test]
    fn the_gates_of_a_young_run_raise_nothing() {
        assert_eq!(simulations(100, [(1, 0.0), (4, 0.0), (16, 0.0)]), [10; 3]);
    }

    #[test]
    fn labels_take_over_a_tripled_effort_unless_it_is_capped_or_they_are_off() {
        let searches = |factor: f64, setting: &str| {
            let settings = ["selfplay.simulations=10", "selfplay.label_nodes=100", setting];
            let (config, effort) =
                (Config::for_tests(&settings), Effort { factor, ..Effort::default() });
            (effort.simulations(&config), effort.label_nodes(&config))
        };
        assert_eq!(searches(2.9, "network.family=patterns"), (29, None));
        assert_eq!(searches(3.0, "network.family=patterns"), (10, Some(300)));
        assert_eq!(searches(3.0, "selfplay.max_effort=2"), (20, None));
        assert_eq!(searches(3.0, "selfplay.label_nodes=0"), (30, None));
        assert_eq!(searches(3.0, "network.family=tower"), (30, None));
    }

    #[test]
    fn effort_stops_at_its_limit() {
        let flat = [(20, 0.0), (80, 0.0), (320, 0.0)];
        assert_eq!([3, 1].map(|limit| simulations(limit, flat)), [[10, 20, 30], [10; 3]]);
    }
}
