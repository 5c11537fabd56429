use std::fs;
use std::time::Duration;

use lasca_search::Seed;
use rand::RngExt;

use crate::scratch::{PUCT, Running, Scratch, TINY, TOWER, assert_has};

/// A trainer that has said something, and is still going.
fn running_trainer(scratch: &Scratch, awaited: &str) -> Running {
    scratch.start(&format!("train --run run --for 2m {TINY}"), awaited)
}

#[track_caller]
fn assert_same_file(scratch: &Scratch, runs: [&str; 2], file: &str) {
    let [first, second] = runs.map(|run| fs::read(scratch.path(run).join(file)).unwrap());
    assert!(first == second, "{file} differs");
}

#[test]
fn a_short_run_learns_to_beat_random() {
    let scratch = Scratch::new();
    let (output, progress) = scratch.succeed("train --config smoke --generations 45 --seed 3", "");
    assert_has(&output, "lasca play --against runs/default");
    assert_has(progress.lines().next().unwrap(), "default: new run");
    // With so shallow a search, the strength has to come from the network.
    for (opponent, floor) in [("random", 0.95), ("runs/default@0,depth=1", 0.6)] {
        let results = scratch.json(&format!("bench runs/default,depth=1 {opponent} --pairs 200"));
        assert!(results["players"][0]["score"].as_f64().unwrap() > floor, "{results}");
    }
}

#[test]
fn a_run_with_the_default_settings_learns_to_beat_the_classical_baseline() {
    let scratch = Scratch::new();
    scratch.succeed("train --games 20000 --set ladder.pairs=0 --set gate.max_pairs=50", "");
    assert_eq!(scratch.json("status runs/default@1")["family"], "patterns");
    let low_end = |player: &str| {
        let results = scratch.json(&format!("bench {player} alphabeta --nodes 100 --pairs 100"));
        results["matches"][0]["elo_low"].as_f64().unwrap()
    };
    assert!(low_end("runs/default@0") < -200.0 && low_end("runs/default") > 50.0);
}

#[test]
fn a_run_with_a_pattern_table_that_is_killed_makes_its_unsaved_generations_again() {
    let (scratch, flags) = (Scratch::new(), "--set network.family=patterns");
    scratch.train("run", 1, flags);
    drop(scratch.start("train --run run --for 2m --set retention.generations=1", "generation 6:"));
    let last = scratch.json("status run")["generation"].as_u64().unwrap() as u32 + 1;
    assert!(!scratch.train("run", last, flags).contains("warning"));
    scratch.train("unbroken", last, flags);
    assert_same_file(&scratch, ["run", "unbroken"], &format!("state/{last:06}.learner"));
    assert_eq!(scratch.logged_generations("run"), Vec::from_iter(1..=last.into()));
}

#[test]
fn a_resumed_run_is_the_same_to_the_byte_on_any_number_of_threads() {
    for flags in [
        "--set retention.generations=1 --set learner.batch=600",
        "--set network.family=patterns --set learner.batch=600",
        &format!("{TOWER} --set selfplay.simulations=1"),
        &format!("{TOWER} {PUCT}"),
    ] {
        let scratch = Scratch::new();
        scratch.train("whole", 6, &format!("--threads 1 {flags}"));
        scratch.train("parts", 2, &format!("--threads 3 {flags}"));
        // No flags: the stored config must be the one in use.
        let (_, said) = scratch.succeed("train --run parts --generations 5", "");
        assert_has(&said, "resumed at generation 2");
        scratch.train("parts", 6, flags);
        for file in
            ["checkpoints/000006.ckpt", "state/000006.learner", "shards/000006/trainer.shard"]
        {
            assert_same_file(&scratch, ["whole", "parts"], file);
        }
        assert_eq!(scratch.logged_generations("parts"), [1, 2, 3, 4, 5, 6]);
    }
}

fn survives_kills(kills: usize) {
    let (scratch, mut rng, mut reached) = (Scratch::new(), Seed(1).rng(), 0);
    for _ in 0..kills {
        // Some kills fall while the run is being opened, or even created.
        let trainer = if rng.random_bool(0.25) {
            Running::spawn(scratch.command(&format!("train --run run --for 2m {TINY}")))
        } else {
            running_trainer(&scratch, "run: ")
        };
        std::thread::sleep(Duration::from_micros(rng.random_range(0..150_000)));
        drop(trainer);
        if scratch.path("run/metrics.jsonl").exists() {
            let logged = scratch.read("run/metrics.jsonl").matches('\n').count() as u64;
            let saved = scratch.json("status run")["generation"].as_u64().unwrap();
            assert!(
                saved >= reached && saved + 1 >= logged,
                "{saved} after {reached}, {logged} logged"
            );
            reached = saved;
        }
    }
    let last = reached + 2;
    for run in ["run", "unbroken"] {
        scratch.train(run, last as u32, "");
    }
    assert_same_file(&scratch, ["run", "unbroken"], &format!("checkpoints/{last:06}.ckpt"));
    assert_eq!(scratch.logged_generations("run"), Vec::from_iter(1..=last));
}

#[test]
fn a_killed_run_resumes_as_if_nothing_had_happened() {
    survives_kills(10);
}

#[test]
#[ignore = "it is the long form of the test above"]
fn a_run_survives_a_hundred_kills() {
    survives_kills(100);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_training_cleanly_and_a_second_trainer_is_refused() {
    let scratch = Scratch::new();
    for signal in ["INT", "TERM"] {
        let trainer = running_trainer(&scratch, "games/s");
        scratch.refuses("train --run run", "already being trained");
        trainer.stop(signal);
        assert_eq!(
            scratch.logged_generations("run").last().copied(),
            scratch.json("status run")["generation"].as_u64()
        );
    }
}

#[cfg(unix)]
#[test]
fn under_nohup_training_outlives_its_terminal() {
    let scratch = Scratch::new();
    // With no worker yet, the trainer cannot have finished before the signal comes.
    let arguments = format!("train --run run --workers-only --generations 1 {TINY}");
    let mut nohup = std::process::Command::new("nohup");
    nohup.current_dir(scratch.path(".")).arg(crate::scratch::PROGRAM);
    nohup.args(arguments.split_whitespace());
    let trainer = Running::start(nohup, "new run");
    trainer.send("HUP");
    let _worker = scratch.start("worker --run run", "joined");
    trainer.wait();
    assert_eq!(scratch.logged_generations("run"), [1]);
}

#[test]
fn retention_keeps_the_promoted_the_newest_and_the_window() {
    let scratch = Scratch::new();
    let flags = "--set gate.budget=10 --set window.share=0 --set retention.generations";
    scratch.train("all", 14, &format!("{flags}=0"));
    scratch.train("run", 14, &format!("{flags}=2"));
    assert_eq!([scratch.list("all/checkpoints").len(), scratch.list("all/shards").len()], [15, 15]);

    let metrics = scratch.read("run/metrics.jsonl");
    let promoted =
        (1..).zip(metrics.lines()).filter(|(_, line)| line.contains(r#""promoted":true"#));
    let kept: std::collections::BTreeSet<u32> =
        promoted.map(|(generation, _)| generation).chain([0, 13, 14]).collect();
    assert!((4..12).contains(&kept.len()), "{kept:?}");
    assert_eq!(
        scratch.list("run/checkpoints"),
        Vec::from_iter(kept.iter().map(|kept| format!("{kept:06}.ckpt")))
    );
    // The window is three generations, and the state before the newest has its own.
    assert_eq!(scratch.list("run/shards"), ["000011", "000012", "000013", "000014"]);

    let pruned = (1..).find(|generation| !kept.contains(generation)).unwrap();
    scratch.refuses(
        &format!("ugi --player run@{pruned}"),
        &format!("no generation {pruned}; it has 0"),
    );
    scratch.refuses(&format!("ugi --player run@{pruned}"), " to 14");
    scratch.succeed("bench run --pairs 1", "");
}

#[test]
fn a_tower_trains_in_batches_and_plays_with_either_search() {
    let scratch = Scratch::new();
    assert_has(&scratch.train("run", 2, TOWER), "made for a GPU");
    assert_has(&scratch.read("run/metrics.jsonl"), r#""batch_fill":0."#);
    assert_eq!(scratch.json("status run/checkpoints/000002.ckpt")["family"], "tower");
    let results = scratch.json("bench run run,search=mcts builtin --nodes 30 --pairs 5");
    assert!(results["players"][2]["score"].as_f64().unwrap() > 0.7, "{results}");
}

#[test]
fn a_tower_learns_to_beat_its_own_random_start() {
    let scratch = Scratch::new();
    let flags = "--set selfplay.min_games=150 --set selfplay.max_games=150 \
        --set learner.batch=64 --set learner.reuse=2 --set ladder.pairs=0 --set gate.max_pairs=1";
    scratch.succeed(
        &format!("train --run run --config smoke --generations 5 {TOWER} {PUCT} {flags}"),
        "",
    );
    let results = scratch.json("bench run@5,depth=1 run@0,depth=1 --pairs 100");
    assert!(results["matches"][0]["elo_low"].as_f64().unwrap() > 30.0, "{results}");
}

#[test]
fn a_budget_of_games_or_of_core_time_ends_a_run() {
    let scratch = Scratch::new();
    for _ in 0..2 {
        scratch.succeed(&format!("train --run run --games 90 {TINY}"), "");
        assert_eq!(scratch.json("status run")["games"], 100);
    }
    scratch.succeed("train --run run --cpu 1ms", "");
    assert_eq!(scratch.json("status run")["generation"], 5);
}

#[test]
fn a_time_that_fits_no_generation_gets_a_warning_and_no_offer_to_play() {
    let scratch = Scratch::new();
    let endless = "--set selfplay.min_games=60000 --set selfplay.simulations=1000";
    let (said, warned) = scratch.succeed(&format!("train --config long {endless} --for 10ms"), "");
    assert_has(&warned, "no generation fitted");
    assert!(!said.contains("lasca play"), "{said}");
    let warned = [1, 1].map(|generations| scratch.train("run", generations, "")).concat();
    assert!(!warned.contains("no generation") && !warned.contains("GPU"), "{warned}");
}

#[test]
fn a_damaged_state_is_reported_and_the_one_before_is_used() {
    let scratch = Scratch::new();
    scratch.train("run", 3, "");
    scratch.write(
        "run/state/000003.learner",
        &fs::read(scratch.path("run/state/000003.learner")).unwrap()[..1000],
    );
    let said = scratch.train("run", 2, "");
    assert_has(&said, "000003.learner: truncated or altered");
    assert_has(&said, "resumed at generation 2");
    // Writing that file again must not bring back a generation whose metrics have gone.
    assert_eq!(scratch.json("status run")["generation"], 2);
    scratch.train("run", 4, "");
    assert_eq!(scratch.logged_generations("run"), [1, 2, 3, 4]);

    fs::remove_dir_all(scratch.path("run/state")).unwrap();
    scratch.refuses("train --run run", "the saved state is missing");
}

#[test]
fn settings_can_change_on_resuming_unless_they_are_fixed() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    for flag in ["--seed 9", "--rules rejump", "--draw-plies 0", "--set network.width=256"] {
        scratch.refuses(&format!("train --run run {flag}"), "in this run and cannot become");
    }
    assert_has(
        &scratch.train("run", 2, "--set learner.batch=100"),
        "learner.batch changes from 256 to 100",
    );
    assert_has(
        scratch.read("run/metrics.jsonl").lines().nth(1).unwrap(),
        r#"{"key":"learner.batch","from":"256","to":"100"}"#,
    );
    assert_has(&scratch.read("run/config.toml"), "batch = 100");
}

#[test]
fn an_edit_of_the_runs_own_config_counts_as_a_change() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    let stored = scratch.read("run/config.toml");
    let edit = |from: &str, to: &str| scratch.write("run/config.toml", stored.replace(from, to));
    for (from, to) in [("classic", "rejump"), ("seed = 1", "seed = 2"), ("= 128", "= 256")] {
        edit(from, to);
        scratch.refuses("train --run run", "in this run and cannot become");
    }
    edit("[search]", &" ".repeat(17 << 20));
    scratch.refuses("train --run run", "config.toml: over the limit of 16 MiB");

    // The change is logged by the first generation that it affects, however many starts that takes.
    edit("reuse = ", "reuse = 1");
    for generations in [1, 2] {
        let command = format!("train --run run --generations {generations}");
        assert_has(&scratch.succeed(&command, "").1, "learner.reuse changes from");
    }
    assert_has(scratch.read("run/metrics.jsonl").lines().nth(1).unwrap(), "learner.reuse");
}

#[test]
fn nothing_is_written_for_bad_settings_or_into_someone_elses_folder() {
    let scratch = Scratch::new();
    scratch.write("my.toml", "[selfplay]\nsimulatons = 9\n");
    scratch.refuses("train --config my.toml", "my.toml, line 2: unknown key `selfplay.simulatons`");
    scratch.refuses("train --set learner.batch=0", "`learner.batch` must be a whole number from 1");
    scratch.refuses("train --config nothing", "the presets are default");
    #[cfg(not(feature = "cuda"))]
    scratch.refuses("train --device cuda", "no cuda backend; build it with `--features cuda`");
    scratch.write("config.toml", "mine");
    scratch.refuses("train --run .", "not empty and is not a training run");
    assert_eq!(fs::read_dir(scratch.path(".")).unwrap().count(), 2);
}

#[test]
fn status_gives_a_runs_progress_and_a_checkpoints_origin() {
    let scratch = Scratch::new();
    scratch.train("run", 2, "--seed 5 --rules rejump");
    let status = scratch.json("status run");
    assert_eq!((&status["generation"], &status["games"]), (&2.into(), &60.into()));
    assert_eq!(
        status["promotions"],
        scratch.read("run/metrics.jsonl").matches(r#""promoted":true"#).count()
    );
    let origin = scratch
        .json(&format!("status {}", shlex::try_quote(status["best"].as_str().unwrap()).unwrap()));
    assert_eq!(
        (&origin["seed"], &origin["rules"], &origin["generation"]),
        (&5.into(), &"rejump".into(), &status["best_generation"])
    );
    assert_eq!(scratch.json("status run@1")["generation"], 1);
    scratch.refuses("status run/config.toml", "config.toml: not a lasca checkpoint");
    scratch.refuses("ugi --player run@3", "has no generation 3; it has 0 to 2");
}
