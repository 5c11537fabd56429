//! When the gate and the ladder play, and how many pairs.
//!
//! Strength follows the logarithm of a run's games, so both wait until those have grown by a fixed
//! factor. Each may then spend a share of the work of the games in between. Work is counted in
//! search nodes and not in seconds, so that a run is reproducible.

use lasca_search::TreeKind;
use serde::{Deserialize, Serialize};

use crate::Config;

/// A pair of match games has about this many times the choices of a self-play game, which starts
/// later and is resigned.
const GAMES_PER_PAIR: f64 = 4.0;
/// A young run can afford no more than this, and its gains are large enough to show in so few.
const LEAST_PAIRS: usize = 6;

/// A match that is played again and again as a run grows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Schedule {
    /// The run's games when it was last played.
    games_before: u64,
}

impl Schedule {
    /// The factor by which the games grow between gates.
    pub(crate) const GATE_GROWTH: f64 = 1.25;
    /// The same between ratings, which wait for a gate too. That gives at least one for each doubling.
    pub(crate) const LADDER_GROWTH: f64 = 1.5;

    /// That of a match that has just been played, after so many games.
    pub(crate) const fn at(games: u64) -> Self {
        Self { games_before: games }
    }

    pub(crate) fn is_due(self, growth: f64, games: u64) -> bool {
        games as f64 >= growth * self.games_before as f64
    }

    /// The pairs at `nodes` a move that cost a `share` of the self-play since the last match.
    pub(crate) fn affordable_pairs(
        self,
        config: &Config,
        games: u64,
        share: f64,
        nodes: u64,
    ) -> usize {
        let selfplay_nodes = nodes_of(config, config.selfplay.simulations);
        let work = games.saturating_sub(self.games_before) as f64 * selfplay_nodes as f64;
        ((share * work / (GAMES_PER_PAIR * nodes as f64)) as usize).max(LEAST_PAIRS)
    }
}

/// About how many alpha-beta nodes take as long as so many simulations of the run's tree search.
pub(crate) fn nodes_of(config: &Config, simulations: u64) -> u64 {
    simulations
        * match config.search.kind {
            TreeKind::BestFirst => 12,
            TreeKind::Puct => 4,
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_is_due_at_first_and_then_whenever_the_games_have_grown_by_its_factor() {
        assert!(Schedule::default().is_due(1.25, 1));
        assert_eq!([124, 125].map(|games| Schedule::at(100).is_due(1.25, games)), [false, true]);
    }

    #[test]
    fn a_match_spends_its_share_of_the_games_since_the_last() {
        let config = Config::for_tests(&["selfplay.simulations=4"]);
        let pairs = |games: u64| Schedule::at(8000).affordable_pairs(&config, games, 0.25, 96);
        assert_eq!([8001, 11_200, 14_400].map(pairs), [LEAST_PAIRS, 100, 200]);
    }
}
