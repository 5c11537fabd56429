//! A run's one best and its ratings, through training and the matches that end it.

use serde_json::Value;

use crate::scratch::{Scratch, TINY, assert_has};

/// The games first grow by less than a quarter in generation 6, so training does not gate it.
const UNGATED: &str = "train --run run --config smoke --generations 6 --set selfplay.min_games=200 \
    --set selfplay.max_games=200 --set gate.max_pairs=400";

#[test]
fn training_ends_with_a_gate_and_a_rating_that_stay_in_the_runs_history() {
    let scratch = Scratch::new();
    let (results, said) = scratch.succeed(UNGATED, "");
    assert_has(&said, "closing gate: generation 6 promoted");
    assert_has(&said, "closing rating: generation 6 rated");
    assert_has(&results, "The best is generation 6.");
    let status = scratch.json("status run");
    assert_eq!((&status["best_generation"], &status["rated_generation"]), (&6.into(), &6.into()));

    scratch.succeed("train --run run --generations 8", "");
    let closed = &scratch.metrics("run")[5];
    assert_eq!((&closed["best"], &closed["gate"]["promoted"]), (&6.into(), &true.into()));
    assert_eq!(closed["rating"]["elo"].as_f64().unwrap().round(), status["elo"].as_f64().unwrap());
    scratch.output("report run --charts charts");
    assert_has(&scratch.read("charts/rating.csv"), "\nrun,6,");
}

#[test]
fn a_best_is_replaced_only_by_a_candidate_that_beat_it_and_is_never_deleted() {
    let scratch = Scratch::new();
    for last in [6, 7, 9, 10, 11, 13, 14] {
        scratch.train("run", last, "--set retention.generations=1");
    }
    let mut best = Value::from(0);
    for line in scratch.metrics("run") {
        assert!(line["gate"].is_null() || line["gate"]["against"] == best, "{line}");
        if line["gate"]["promoted"] == true {
            best = line["generation"].clone();
            scratch.json(&format!("status run@{best}"));
        }
        assert_eq!(line["best"], best);
    }
    assert!(best != 0 && scratch.json("status run")["best_generation"] == best);
}

#[test]
fn a_damaged_best_is_noticed_when_the_closing_gate_chose_it() {
    let scratch = Scratch::new();
    assert_has(&scratch.succeed(UNGATED, "").1, "closing gate: generation 6 promoted");
    scratch.write("run/checkpoints/000006.ckpt", "");
    assert_has(&scratch.succeed(UNGATED, "").1, "000006.ckpt: not a lasca checkpoint");
    assert!(scratch.json("status run")["best_generation"].as_u64().unwrap() < 6);
    scratch.output("analyse --player run,nodes=10");
}

#[test]
fn a_run_is_rated_at_least_once_for_each_doubling_of_its_games_whatever_the_budget() {
    let scratch = Scratch::new();
    scratch.train("run", 40, "--set ladder.budget=0.001 --set gate.budget=0.001");
    let history = scratch.metrics("run");
    let rated = history.iter().filter(|line| !line["rating"].is_null());
    let games: Vec<u64> = rated.map(|line| line["games"].as_u64().unwrap()).collect();
    assert!(games[0] == 40 && games.array_windows().all(|[a, b]| *b <= 2 * a), "{games:?}");
}

#[cfg(unix)]
#[test]
fn a_signal_skips_the_closing_matches() {
    let scratch = Scratch::new();
    let flags = format!("--for 2m {TINY} --set ladder.pairs=10000 --set ladder.budget=0.001");
    // A closing rating of so many pairs would hold the command up, and narrow the interval.
    scratch.start(&format!("train --run run {flags}"), "games/s").stop("TERM");
    let status = scratch.json("status run");
    assert!(status["elo_high"].as_i64().unwrap() - status["elo_low"].as_i64().unwrap() > 100);
}
