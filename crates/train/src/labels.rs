//! Deeper values for finished self-play games.
//!
//! Tree search plays the games, but late in a run alpha-beta's values teach more for their time.

use std::time::Instant;

use lasca_net::{Inference, Network};
use lasca_rules::{Game, Move, Position};
use lasca_search::{AlphaBeta, AlphaBetaSettings, Engine, Limits, Stop};
use rayon::prelude::*;

use crate::driver::Cost;
use crate::error::Halt;
use crate::selfplay::DECIDED;
use crate::shard::{Label, Shard, StoredGame, StoredPly};

/// A decided position gets the nodes divided by this.
const DECIDED_DIVISOR: u64 = 4;
/// The table has room for so many searches.
const SEARCHES_REMEMBERED: u64 = 8;

/// Labels every searched ply of a shard at so many nodes, on the current `rayon` pool.
pub(crate) fn add_labels(
    shard: &mut Shard,
    network: &Network,
    nodes: u64,
    stop: &Stop,
) -> Result<Cost, Halt> {
    let (rules, games) = (shard.rules, shard.replay().expect("self-play follows the rules"));
    let settings = AlphaBetaSettings::for_limits(&Limits::nodes(nodes * SEARCHES_REMEMBERED));
    let engine = || AlphaBeta::new(rules, Inference::new(network.clone(), rules), settings);
    let label = |engine: &mut AlphaBeta<Inference>, (stored, game): (&mut StoredGame, &Game)| {
        let started = Instant::now();
        stored.labels = labels_of(engine, &stored.plies, game, nodes, stop)?;
        Ok(started.elapsed())
    };
    // Short runs of games let a thread that the learner frees take its share at once.
    let tasks = shard.games.par_iter_mut().zip(&games).with_max_len(16);
    let time = tasks.map_init(engine, label).sum::<Result<_, Halt>>()?;
    Ok(Cost { time, ..Cost::default() })
}

/// Goes from the last ply to the first, so that each search finds the later ones in its table.
fn labels_of(
    engine: &mut impl Engine,
    plies: &[StoredPly],
    game: &Game,
    nodes: u64,
    stop: &Stop,
) -> Result<Vec<Option<Label>>, Halt> {
    engine.forget();
    let steps: Vec<(Position, Move)> = game.plies().collect();
    let (mut labels, mut limits) = (vec![None; plies.len()], Limits::default());
    limits.stop = stop.clone();
    for ((ply, (position, played)), label) in plies.iter().zip(steps).zip(&mut labels).rev() {
        let Some(search) = &ply.search else { continue };
        let is_decided = search.value().get().abs() > DECIDED;
        limits.nodes = Some(if is_decided { nodes / DECIDED_DIVISOR } else { nodes });
        let line = engine.think(&position, &limits, &mut |_| {}).lines.swap_remove(0);
        Halt::if_requested(stop)?;
        *label = Some(Label::new(line.score.into(), line.moves[0] == played));
    }
    Ok(labels)
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use lasca_net::{Stored, Weights};
    use lasca_rules::Outcome;
    use lasca_search::{Seed, Value};

    use super::*;
    use crate::Config;
    use crate::selfplay::tests::shard;

    fn labelled(numbers: Range<u64>) -> Shard {
        let config = Config::for_tests(&["selfplay.resign=1"]);
        let network = Network::new(&Weights::random(config.shape(), Seed(1)));
        let mut shard = shard(&config, numbers);
        add_labels(&mut shard, &network, 300, &Stop::default()).unwrap();
        shard
    }

    #[test]
    fn a_games_labels_do_not_depend_on_the_games_before_it() {
        assert_eq!(labelled(0..6).games[4..], labelled(4..6).games);
    }

    #[test]
    fn the_searched_plies_are_labelled_and_only_some_labels_agree_with_the_play() {
        for game in labelled(0..3).games {
            let searched = game.plies.iter().map(|ply| ply.search.is_some());
            assert!(searched.eq(game.labels.iter().map(Option::is_some)));
            let agreements = Vec::from_iter(game.labels.iter().flatten().map(|label| label.agrees));
            assert!(agreements.contains(&true) && agreements.contains(&false));
        }
    }

    #[test]
    fn a_win_in_one_is_labelled_as_won_and_the_label_disagrees_with_a_move_that_misses_it() {
        let (shard, mut wins) = (labelled(0..100), 0);
        for (stored, game) in shard.games.iter().zip(shard.replay().unwrap()) {
            for ((position, played), label) in game.plies().zip(&stored.labels) {
                let won = Some(Outcome::Win(position.mover()));
                let wins_now = |legal: Move| shard.rules.outcome(&position.after(legal)) == won;
                let legal = position.legal_moves(shard.rules.variant);
                if let Some(label) = label.filter(|_| legal.iter().copied().any(wins_now)) {
                    assert_eq!(label.value(), Value::WIN, "{position}");
                    assert!(!label.agrees || wins_now(played), "{position}");
                    wins += 1;
                }
            }
        }
        assert!(wins >= 10, "{wins}");
    }

    #[test]
    fn a_stop_ends_a_search_that_would_not_end_by_itself() {
        let config = Config::for_tests(&["selfplay.opening_plies=0", "selfplay.max_plies=20"]);
        let (network, stop) =
            (Network::new(&Weights::random(config.shape(), Seed(1))), Stop::default());
        stop.request();
        assert!(add_labels(&mut shard(&config, 0..1), &network, 1 << 40, &stop).is_err());
    }

    #[test]
    fn a_stored_shard_keeps_its_labels() {
        let shard =
            Shard::from_bytes(include_bytes!("../../../tests/data/format-2/labelled.shard"));
        let labels = Vec::from_iter(shard.unwrap().games[0].labels.iter().flatten().copied());
        let agreements = labels.iter().filter(|label| label.agrees).count();
        assert_eq!(
            (labels.len(), agreements, labels[labels.len() - 1].value()),
            (47, 9, Value::LOSS)
        );
    }
}
