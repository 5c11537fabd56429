//! The gate and the rating that end a sitting.

use crate::scratch::{Scratch, TINY, assert_has};

/// After the first generation, these leave nothing for the gate or the ladder to spend.
const NO_BUDGET: &str =
    "--set gate.budget=0.001 --set ladder.budget=0.001 --set gate.max_pairs=100";

#[test]
fn a_sitting_ends_with_a_gate_and_a_rating_that_choose_the_runs_player() {
    let scratch = Scratch::new();
    let command = format!("train --run run --config smoke --generations 12 {NO_BUDGET}");
    let (results, said) = scratch.succeed(&command, "");
    assert_has(&said, "closing gate: generation 12 promoted");
    assert_has(&said, "closing rating: generation 12 rated");
    assert_has(&results, "The best is generation 12.");

    let status = scratch.json("status run");
    assert_eq!(status["best_generation"], 12);
    assert!(status["selfplay_generation"].as_u64().unwrap() < 12, "{status}");
    let lines = |player: &str| scratch.json(&format!("analyse --player {player},nodes=200"));
    assert_eq!(lines("run"), lines("run@12"));
}

#[cfg(unix)]
#[test]
fn a_signal_skips_them() {
    let scratch = Scratch::new();
    scratch.start(&format!("train --run run --for 2m {TINY}"), "games/s").stop("TERM");
    assert!(!scratch.path("run/conclusion.json").exists());
    scratch.train("run", 1, "");
    assert!(scratch.path("run/conclusion.json").exists());
}

#[test]
fn a_damaged_conclusion_is_named_and_the_next_sitting_replaces_it() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    scratch.write("run/conclusion.json", "{");
    scratch.refuses("status run", "conclusion.json");
    scratch.train("run", 2, "");
    assert_eq!(scratch.json("status run")["generation"], 2);
}
