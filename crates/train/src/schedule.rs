//! When the gate and the ladder play, and how many pairs.
//!
//! Strength follows the logarithm of a run's games, so both wait until those have grown by a fixed
//! factor. Each may then spend a share of the work of the games in between. Work is counted in
//! search nodes and not in seconds, so that a run is reproducible.

use lasca_run::Config;
use lasca_search::TreeKind;

/// A pair of match games has about this many times the choices of a self-play game, which starts
/// later and is resigned.
const GAMES_PER_PAIR: f64 = 4.0;
/// A young run can afford no more than this, and its gains are large enough to show in so few.
const LEAST_PAIRS: usize = 6;

/// The factor by which the games grow between gates.
pub(crate) const GATE_GROWTH: f64 = 1.25;
/// The same between ratings, which wait for a gate too. That gives at least one for each doubling.
pub(crate) const LADDER_GROWTH: f64 = 1.5;

/// Whether a match that was last played after `games_before` is due again.
pub(crate) fn is_due(growth: f64, games_before: u64, games: u64) -> bool {
    games as f64 >= growth * games_before as f64
}

/// The pairs at `nodes` a move that cost a `share` of so many self-play games.
pub(crate) fn affordable_pairs(config: &Config, games: u64, share: f64, nodes: u64) -> usize {
    let work = games as f64 * nodes_of(config, config.selfplay.simulations) as f64;
    ((share * work / (GAMES_PER_PAIR * nodes as f64)) as usize).max(LEAST_PAIRS)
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
        assert!(is_due(1.25, 0, 1));
        assert_eq!([124, 125].map(|games| is_due(1.25, 100, games)), [false, true]);
    }

    #[test]
    fn a_match_spends_its_share_of_the_games_since_the_last() {
        let config = crate::test_config(&["selfplay.simulations=4"]);
        let pairs = |games: u64| affordable_pairs(&config, games, 0.25, 96);
        assert_eq!([1, 3200, 6400].map(pairs), [LEAST_PAIRS, 100, 200]);
    }
}
