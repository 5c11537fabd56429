use std::collections::HashSet;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use lasca_learn::{Answers, Device, Failure, Leaves};
use lasca_net::Weights;
use lasca_rules::{Colour, Outcome};
use lasca_run::Generation;
use lasca_run::replay::Replay;
use lasca_search::Value;

use super::*;
use crate::driver::{BatchEvaluator, Batched, PausableGame};

/// The settings that turn the tests' config to PUCT.
pub(crate) const PUCT: &[&str] =
    &["search.kind=puct", "search.exploration=1.1", "selfplay.simulations=12"];

fn played(config: &Config, producer: Producer, numbers: Range<u64>) -> (Shard, Cost) {
    let weights = Weights::random(config.shape(), Seed(1));
    let candidate = Candidate::new(Generation(0), &weights, &Device::default()).unwrap();
    play(config, &candidate, producer, numbers, &Stop::default()).unwrap()
}

pub(crate) fn shard(config: &Config, numbers: Range<u64>) -> Shard {
    played(config, Producer::TRAINER, numbers).0
}

/// What `read` makes of each of so many games.
fn each_game<T: Send>(settings: &[&str], games: u64, read: fn(&Replay<'_>) -> T) -> Vec<T> {
    let shard = shard(&crate::test_config(settings), 0..games);
    let parts = shard.replay(|all: &mut Vec<T>, game| all.push(read(game))).unwrap();
    parts.into_iter().flatten().collect()
}

/// The size of each of a game's search values, in order.
fn search_values(game: &Replay<'_>) -> Vec<f32> {
    game.plies.iter().filter_map(|ply| Some(ply.search?.value.get().get().abs())).collect()
}

#[test]
fn a_series_depends_on_its_producer_and_numbers_and_not_on_its_shard() {
    let config = crate::test_config(&[]);
    let (own, other) = (shard(&config, 0..24).games, played(&config, Producer(1), 0..24).0.games);
    assert_eq!(own[16..], shard(&config, 16..24).games);
    assert!(other.iter().all(|game| !own.contains(game)));
}

#[test]
fn series_cover_every_game_once_and_are_never_long() {
    assert_eq!(split_into_series(14..40, 1.0, Seed(1)), [14..16, 16..32, 32..40]);
    let halves = split_into_series(5..1005, 0.5, Seed(1));
    assert!((480..590).contains(&halves.len()));
    assert!(halves.into_iter().flatten().eq(5..1005));
}

#[test]
fn a_fork_starts_at_a_level_position_of_the_last_games_tree_that_it_did_not_reach() {
    let settings = ["selfplay.forks=1", "selfplay.tree_samples=1", "selfplay.opening_balance=0.3"];
    let games = each_game(&settings, 8, |game| {
        let is_level = |(_, branch): &&(Position, lasca_run::shard::Branch)| {
            branch.value.get().get().abs() < 0.31
        };
        let level: Vec<Position> = game.branches.iter().filter(is_level).map(|it| it.0).collect();
        (game.plies[game.opening_plies].position, level)
    });
    assert!(games.array_windows().all(|[(_, level), (start, _)]| level.contains(start)));
}

#[test]
fn the_setting_gives_the_share_of_side_nodes_that_are_kept() {
    let [none, half, all] = ["0", "0.5", "1"].map(|share| {
        let setting = format!("selfplay.tree_samples={share}");
        each_game(&[&setting], 40, |game| game.branches.len()).into_iter().sum::<usize>() as f32
    });
    assert!(none == 0.0 && all > 400.0 && (0.4..0.6).contains(&(half / all)), "{half} of {all}");
}

#[test]
fn a_towers_batches_stay_full_while_there_are_games_to_start() {
    for kind in ["search.kind=puct", "search.kind=best-first"] {
        let config = crate::test_config(&[
            "network.family=tower",
            "network.width=16",
            "network.blocks=1",
            "selfplay.batch=8",
            "selfplay.simulations=1",
            "selfplay.forks=0",
            kind,
        ]);
        let (shard, cost) = played(&config, Producer::TRAINER, 0..160);
        assert!(shard.games.len() == 160 && shard.replay(|(): &mut (), _| ()).is_ok());
        assert!(cost.batch_fill().unwrap() > 0.9, "{cost:?}");
        assert!(played(&config, Producer::TRAINER, 0..4).1.batch_fill().unwrap() <= 0.5);
    }
}

#[test]
fn under_puct_noise_alone_makes_every_game_different() {
    let plain = [
        "selfplay.opening_plies=0",
        "selfplay.random_moves=0",
        "selfplay.temperature=0",
        "selfplay.forks=0",
    ];
    let games = each_game(&[PUCT, &plain].concat(), 20, |game| game.game().moves().to_vec());
    assert_eq!(HashSet::<_>::from_iter(games).len(), 20);
}

#[test]
fn lopsided_openings_are_drawn_again() {
    let lopsided = |balance: &str| {
        let settings = ["selfplay.opening_plies=100", "selfplay.simulations=1", balance];
        let games = each_game(&settings, 200, search_values);
        games.iter().filter(|values| values.first().is_some_and(|&first| first > 0.9)).count()
    };
    assert!(lopsided("selfplay.opening_balance=1") > 0);
    assert_eq!(lopsided("selfplay.opening_balance=0.5"), 0);
}

#[test]
fn most_games_end_at_the_first_value_beyond_the_threshold_and_the_rest_go_on() {
    let games = each_game(&["selfplay.resign=0.5"], 200, search_values);
    let beyond = |values: &Vec<f32>| values.iter().filter(|&&value| value > 0.5).count();
    let [resigned, played_out] = [1..2, 2..1000]
        .map(|range| games.iter().filter(|game| range.contains(&beyond(game))).count());
    assert!(resigned > 100 && (1..40).contains(&played_out), "{resigned}, {played_out}");
}

#[test]
fn it_is_the_side_that_is_behind_that_resigns() {
    let signs = each_game(&["selfplay.resign=0.5"], 200, |game| {
        let is_resigned = !game.is_played_out() && game.outcome != Outcome::Draw;
        let last = game.plies.last().filter(|_| is_resigned)?;
        let (mover, is_ahead) = (last.position.mover(), last.search?.value.get() > Value::DRAW);
        assert_eq!(game.outcome, Outcome::Win(if is_ahead { mover } else { !mover }));
        Some(is_ahead)
    });
    assert!(signs.contains(&Some(true)) && signs.contains(&Some(false)));
}

#[test]
fn a_game_is_played_even_if_no_opening_is_level_enough() {
    let config = crate::test_config(&["selfplay.opening_balance=0.01"]);
    let mut series = Series::new(&config, Generation(0), Seed(1), 0..1);
    while series.advance().is_some() {
        series.tree().expand(|leaf, _| {
            Value::of_mover(if leaf.position.mover() == Colour::White { 0.5 } else { -0.5 })
        });
    }
    assert!(series.finish()[0].searches.len() > 5);
}

#[test]
fn a_game_has_the_result_on_its_board_or_is_drawn_at_the_cap() {
    let ends = each_game(&["selfplay.max_plies=70", "selfplay.resign=1"], 40, |game| {
        let on_board = game.rules.outcome(&game.end);
        assert_eq!(game.outcome, on_board.unwrap_or(Outcome::Draw));
        (on_board.is_some(), game.plies.len())
    });
    assert!(ends.contains(&(false, 70)) && ends.iter().any(|&(is_over, _)| is_over));
}

/// Answers nothing until it holds two batches at once, unless that takes far too long.
#[derive(Debug, Default)]
struct Gatekeeper {
    /// The batches that it holds, and whether it has ever held two.
    held: Mutex<(usize, bool)>,
    changed: Condvar,
}

impl BatchEvaluator for Gatekeeper {
    fn answer(&self, parts: &[Leaves]) -> Result<Vec<Answers>, Failure> {
        let mut held = self.held.lock().unwrap();
        *held = (held.0 + 1, held.1 || held.0 > 0);
        self.changed.notify_all();
        let (mut held, waited) =
            self.changed.wait_timeout_while(held, Duration::from_secs(60), |it| !it.1).unwrap();
        held.0 -= 1;
        if waited.timed_out() {
            return Err(Failure::Device("no second batch came".to_owned()));
        }
        Ok(parts.iter().map(Answers::level).collect())
    }
}

const TINY_TOWER: [&str; 4] =
    ["network.family=tower", "network.width=16", "network.blocks=1", "selfplay.batch=3"];

#[test]
fn one_thread_sends_a_second_batch_before_the_first_is_answered() {
    let (config, device) = (crate::test_config(&TINY_TOWER), Device::simulated_gpu());
    let weights = Weights::random(config.shape(), Seed(1));
    let mut candidate = Candidate::new(Generation(0), &weights, &device).unwrap();
    candidate.batched = Some(Batched { evaluator: Arc::new(Gatekeeper::default()), device });
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let played = pool.install(|| play(&config, &candidate, Producer(1), 0..40, &Stop::default()));
    assert_eq!(played.unwrap().0.games.len(), 40);
}

#[test]
fn a_tower_plays_the_same_games_through_a_device_as_on_the_cpu() {
    for search in [&[][..], PUCT] {
        let short = ["selfplay.forks=0", "selfplay.max_plies=20", "selfplay.opening_plies=12"];
        let config = crate::test_config(&[&TINY_TOWER, search, &short].concat());
        let weights = Weights::random(config.shape(), Seed(1));
        let [cpu, gpu] =
            [Device::default(), Device::simulated_gpu().in_full_precision()].map(|on| {
                let candidate = Candidate::new(Generation(0), &weights, &on).unwrap();
                play(&config, &candidate, Producer(1), 0..11, &Stop::default()).unwrap().0.games
            });
        assert!(cpu.iter().map(|it| &it.moves).eq(gpu.iter().map(|it| &it.moves)));
    }
}
