use std::collections::HashSet;
use std::fs;

use crate::scratch::{Scratch, TINY, assert_has};

/// A run with no games yet, and a worker that has filled its inbox: four shards of five games.
fn run_with_full_inbox(scratch: &Scratch, run: &str) {
    scratch.train(run, 0, "--set selfplay.shard_games=5");
    fill_inbox(scratch, run);
}

fn fill_inbox(scratch: &Scratch, run: &str) {
    let said = scratch.output(&format!("worker --run {run} --quiet-after 1ms"));
    assert_has(&said, "found the run quiet");
    assert_eq!(scratch.list(&format!("{run}/inbox")).len(), 4);
}

/// The `Event` tag and the moves of each game that the run has taken in.
fn games(scratch: &Scratch) -> Vec<String> {
    scratch.output("export games run --all --output games.txt");
    scratch.read("games.txt").split("[Event ").skip(1).map(str::to_owned).collect()
}

#[test]
fn a_trainer_with_no_selfplay_learns_from_workers_that_started_first() {
    let scratch = Scratch::new();
    let workers = [(); 2].map(|()| scratch.start("worker --run run --threads 1", "waiting for"));
    let mut generation = 0;
    // Either worker could be slow to join.
    while generation == 0 || scratch.json("status run")["workers"][1].is_null() {
        generation += 4;
        assert!(generation < 200, "one worker has handed in nothing");
        scratch.train(
            "run",
            generation,
            "--workers-only --set selfplay.shard_games=5 --set retention.generations=0 --set selfplay.forks=0",
        );
    }
    #[cfg(unix)]
    workers.into_iter().for_each(|worker| worker.stop("TERM"));
    #[cfg(not(unix))]
    drop(workers);

    let (status, games) = (scratch.json("status run"), games(&scratch));
    assert_eq!(status["games"], games.len());
    assert!(games.iter().all(|game| !game.contains("producer 0")));
    let (tags, moves): (HashSet<_>, HashSet<_>) =
        games.iter().map(|game| game.split_once("\n\n").unwrap()).unzip();
    assert_eq!(tags.len(), games.len());
    // A few games repeat by chance. Two workers on one seed would repeat half.
    assert!(10 * moves.len() > 8 * games.len(), "{} of {}", moves.len(), games.len());
    assert!(status["workers"][1]["games_per_second"].as_f64().unwrap() > 0.0);
    assert_has(&scratch.output("status run"), "worker 2: ");
    assert_has(&scratch.read("run/report.html"), "worker 2: ");
}

#[test]
fn a_worker_rests_while_a_generations_games_are_waiting() {
    let scratch = Scratch::new();
    run_with_full_inbox(&scratch, "run");
    assert_has(&scratch.output("worker --run run --quiet-after 300ms"), "after 0 games");
    assert_eq!(scratch.list("run/inbox").len(), 4);
}

#[test]
fn a_slip_in_the_runs_config_stops_neither_a_worker_nor_a_trainer_that_is_going() {
    let scratch = Scratch::new();
    let command = format!("train --run run --workers-only --generations 1 {TINY}");
    let trainer = scratch.start(&format!("{command} --set selfplay.shard_games=5"), "new run");
    scratch.write("run/config.toml", "rules = 'rejump'\nsimulatons = 9");
    let _worker = scratch.start("worker --run run", "joined");
    trainer.wait();
    assert_eq!(scratch.logged_generations("run"), [1]);
    assert!(!scratch.path("run/rejected").exists());
}

#[test]
fn bad_foreign_and_repeated_shards_are_set_aside_with_a_warning() {
    let scratch = Scratch::new();
    // The two runs have the same seed and config, so their workers play the very same games.
    for run in ["run", "other"] {
        run_with_full_inbox(&scratch, run);
    }
    let first = |run: &str| {
        fs::read(scratch.path(&format!("{run}/inbox/000001-000000000000.shard"))).unwrap()
    };
    scratch.write("run/inbox/cut.shard", &first("run")[..100]);
    scratch.write("run/inbox/copy.shard", first("run"));
    scratch.write("run/inbox/0.shard", first("other"));
    scratch.write("run/inbox/notes.txt", "hello");
    let said = scratch.train("run", 1, "--set selfplay.shard_games=5");
    assert_has(&said, "cut.shard: truncated or altered");
    assert_has(&said, "copy.shard: the run is already past these games");
    assert_has(&said, "0.shard: it is not from a worker of this run");
    assert_has(&said, "notes.txt: not a lasca shard");
    assert_eq!([scratch.list("run/rejected").len(), scratch.list("run/inbox").len()], [4, 0]);
    assert_eq!(scratch.json("status run")["games"], 40);
}

#[test]
fn generations_that_are_redone_count_their_workers_games_once() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "--set selfplay.shard_games=5");
    let state = ["progress", "learner"].map(|kind| format!("run/state/000001.{kind}"));
    let saved = state.each_ref().map(|name| fs::read(scratch.path(name)).unwrap());
    let worker = scratch.start("worker --run run --threads 1", "joined");
    scratch.succeed("train --run run --generations 3 --workers-only", "");
    while scratch.list("run/inbox").is_empty() {
        std::thread::yield_now();
    }
    drop(worker);

    // Back at generation 1, the worker's shards lie in two later folders and in the inbox.
    fs::remove_dir_all(scratch.path("run/state"))
        .and(fs::create_dir(scratch.path("run/state")))
        .unwrap();
    state.iter().zip(saved).for_each(|(name, contents)| scratch.write(name, contents));
    let shards = ["shards/000002", "shards/000003", "inbox"]
        .map(|folder| scratch.list(&format!("run/{folder}")));
    let handed_in = 5 * shards.concat().iter().filter(|name| name.ends_with(".shard")).count();
    let (_, said) = scratch.succeed("train --run run --generations 3", "");
    assert!(!said.contains("warning"), "{said}");
    let status = scratch.json("status run");
    assert_eq!(status["workers"][0]["games"], handed_in);
    assert_eq!(
        [games(&scratch).len(), status["games"].as_u64().unwrap() as usize],
        [60 + handed_in; 2]
    );
}

#[test]
fn a_learner_that_fails_ends_the_wait_for_workers() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    fs::create_dir(scratch.path("run/checkpoints/000002.ckpt")).unwrap();
    scratch.refuses("train --run run --workers-only --generations 2", "000002.ckpt");
}

#[test]
fn waiting_ends_when_nobody_comes() {
    let scratch = Scratch::new();
    scratch.refuses("worker --run run --quiet-after 1ms", "run is not a training run");
    let output = scratch.output(&format!("train --run run --workers-only --for 100ms {TINY}"));
    assert_has(&output, "Saved at generation 0");
}
