//! Reading back the games that self-play stores.

use lasca_run::Sample;
use lasca_run::shard::{Regret, Shard};
use lasca_run::targets::value_targets;
use lasca_search::Seed;
use lasca_store::Stored;
use rand::RngExt;

use super::tests::{PUCT, shard};

#[test]
fn games_are_numbered_and_kept_in_order_across_tasks() {
    let numbers = 7..7 + 300;
    let shard = shard(&crate::test_config(&[]), numbers.clone());
    let seen = shard.replay(|seen: &mut Vec<u64>, game| seen.push(game.number)).unwrap();
    assert_eq!(seen.concat(), Vec::from_iter(numbers));
}

#[test]
fn a_mangled_game_is_refused_or_gives_sound_samples() {
    let (mut rng, mut outcomes) = (Seed(1).rng(), [0; 2]);
    for settings in [&[][..], PUCT] {
        let whole = shard(&crate::test_config(settings), 0..1);
        assert_eq!(Shard::from_bytes(&whole.to_bytes()).as_ref(), Ok(&whole));
        for _ in 0..1000 {
            let (mut shard, small) = (whole.clone(), rng.random_range(0..12));
            let game = &mut shard.games[0];
            let mut any = |count: usize| rng.random_range(0..count.max(1));
            let (ply, search) = (any(game.moves.len()), any(game.searches.len()));
            let place = any(game.branches.len());
            match (any(7), game.branches.get_mut(place)) {
                (0, _) => game.moves[ply] = small,
                (1, _) => game.opening_plies = any(300),
                (2, _) => game.searches[search].best = small,
                (3, Some(branch)) => branch.best = small,
                (4, Some(branch)) => branch.fork = 20 * small,
                (5, Some(branch)) => branch.length = small,
                _ => game.visits.truncate(small.into()),
            }
            let read = shard.replay(|(): &mut (), game| {
                for Sample { position, policy, .. } in
                    Sample::all_in(game, lasca_run::Producer(0), 0.8)
                {
                    assert_eq!(policy.len(), position.legal_moves(game.rules.variant).len());
                    assert!((policy.iter().sum::<f32>() - 1.0).abs() < 1e-5);
                }
            });
            outcomes[usize::from(read.is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn a_resigned_game_ends_on_its_last_search_value_and_any_other_on_its_result() {
    let shard = shard(&crate::test_config(&["selfplay.resign=0.5"]), 0..200);
    let kinds = shard.replay(|kinds: &mut Vec<bool>, game| {
        let (last, target) = (game.plies.last().unwrap(), value_targets(game, 1.0).pop().unwrap());
        let expected = match last.search {
            Some(search) if search.regret != Regret::NONE => return,
            Some(search) if !game.is_played_out() => search.value.get().chances(),
            _ => game.outcome.score_for(last.position.mover()),
        };
        assert!((target.chances() - expected).abs() < 1e-6);
        kinds.push(game.is_played_out());
    });
    let kinds = kinds.unwrap().concat();
    assert!(kinds.contains(&true) && kinds.contains(&false));
}
