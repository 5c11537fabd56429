use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::scratch::{Scratch, TINY, assert_has};

/// A trainer that has finished at least one generation and is still going.
fn running_trainer(scratch: &Scratch) -> Child {
    let mut command = scratch.command(&format!("train --run run --for 2m {TINY}"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.take().unwrap())
        .lines()
        .find(|line| line.as_ref().unwrap().starts_with("generation"))
        .unwrap()
        .unwrap();
    child
}

#[track_caller]
fn assert_same_file(scratch: &Scratch, runs: [&str; 2], file: &str) {
    let [first, second] = runs.map(|run| fs::read(scratch.path(run).join(file)).unwrap());
    assert!(first == second, "{file} differs");
}

#[test]
fn a_short_run_learns_to_beat_random() {
    let scratch = Scratch::new();
    let (output, progress) = scratch.succeed("train --config smoke --generations 14 --seed 3", "");
    assert_has(&output, "lasca play --against runs/default");
    assert_has(progress.lines().next().unwrap(), "default: new run");
    // With so shallow a search, the strength has to come from the network.
    let score = |player: &str| {
        scratch.json(&format!("bench {player},depth=1 random --pairs 200"))["players"][0]["score"]
            .as_f64()
            .unwrap()
    };
    let (untrained, trained) = (score("runs/default@0"), score("runs/default"));
    assert!(untrained < 0.7 && trained > 0.9, "{untrained} before and {trained} after");
}

#[test]
fn a_resumed_run_is_the_same_to_the_byte_on_any_number_of_threads() {
    let scratch = Scratch::new();
    scratch.train("whole", 6, "--threads 1");
    scratch.train("parts", 2, "--threads 3");
    // No flags: the stored config must be the one in use.
    assert_has(
        &scratch.succeed("train --run parts --generations 5", "").1,
        "resumed at generation 2",
    );
    scratch.train("parts", 6, "");
    for file in [
        "checkpoints/000006.ckpt",
        "state/000006.learner",
        "state/000006.progress",
        "shards/000006.shard",
    ] {
        assert_same_file(&scratch, ["whole", "parts"], file);
    }
    assert_eq!(scratch.logged_generations("parts"), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_killed_run_resumes_as_if_nothing_had_happened() {
    let scratch = Scratch::new();
    for milliseconds in [0, 7, 19, 31, 53] {
        let mut trainer = running_trainer(&scratch);
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        trainer.kill().unwrap();
        trainer.wait().unwrap();
    }
    let last = scratch.json("status run")["generation"].as_u64().unwrap() + 2;
    for run in ["run", "unbroken"] {
        scratch.train(run, last as u32, "");
    }
    assert_same_file(&scratch, ["run", "unbroken"], &format!("checkpoints/{last:06}.ckpt"));
    assert_eq!(scratch.logged_generations("run"), Vec::from_iter(1..=last));
}

#[cfg(unix)]
#[test]
fn a_signal_ends_training_cleanly_and_a_second_trainer_is_refused() {
    let scratch = Scratch::new();
    for signal in ["INT", "TERM"] {
        let mut trainer = running_trainer(&scratch);
        scratch.refuses("train --run run", "already being trained");
        let kill = format!("kill -{signal} {}", trainer.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert!(trainer.wait().unwrap().success());
        assert_eq!(
            scratch.logged_generations("run").last().copied(),
            scratch.json("status run")["generation"].as_u64()
        );
    }
}

#[test]
fn a_damaged_state_is_reported_and_the_one_before_is_used() {
    let scratch = Scratch::new();
    scratch.train("run", 3, "");
    scratch.write(
        "run/state/000003.learner",
        &fs::read(scratch.path("run/state/000003.learner")).unwrap()[..1000],
    );
    let said = scratch.train("run", 4, "");
    assert_has(&said, "000003.learner: truncated or altered");
    assert_has(&said, "resumed at generation 2");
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
fn nothing_is_written_for_bad_settings_or_into_someone_elses_folder() {
    let scratch = Scratch::new();
    scratch.write("my.toml", "[selfplay]\nsimulatons = 9\n");
    scratch.refuses("train --config my.toml", "my.toml, line 2: unknown key `selfplay.simulatons`");
    scratch.refuses("train --set learner.batch=0", "`learner.batch` must be a whole number from 1");
    scratch.refuses("train --config nothing", "the presets are default");
    scratch.refuses("train --device cuda", "no cuda backend");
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
    scratch.refuses("status run/config.toml", "config.toml: not a lasca checkpoint");
    scratch.refuses("ugi --player run@3", "has no generation 3; it has 0 to 2");
}
