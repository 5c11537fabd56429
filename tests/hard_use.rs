//! Moved runs, flaky disks, little memory, and odd names and files.

use std::fs;

use crate::scratch::{Scratch, TINY, assert_has, files_below};

#[cfg(unix)]
#[test]
fn a_trainer_whose_run_is_renamed_leaves_a_new_run_in_its_place_alone() {
    let scratch = Scratch::new();
    let trainer = scratch.start(
        &format!("train --run a --for 2m {TINY} --set retention.generations=1"),
        "generation 3",
    );
    let worker = scratch.start("worker --run a --threads 1", "joined");
    scratch.train("new", 2, "");
    // The swap must fall between two writes, where a real one would leave them time to notice.
    [&trainer, &worker].iter().for_each(|process| process.send("STOP"));
    fs::rename(scratch.path("a"), scratch.path("b")).unwrap();
    fs::rename(scratch.path("new"), scratch.path("a")).unwrap();
    let before = files_below(&scratch.path("a"));
    [&trainer, &worker].iter().for_each(|process| process.send("CONT"));
    assert_eq!((trainer.code(), worker.code()), (Some(1), Some(1)));
    assert!(files_below(&scratch.path("a")) == before);
    let next = scratch.json("status b")["generation"].as_u64().unwrap() + 1;
    scratch.succeed(&format!("train --run b --generations {next}"), "");
}

#[test]
fn a_run_with_a_loss_that_was_not_a_number_opens() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    let mut line: serde_json::Value = scratch.read("run/metrics.jsonl").parse().unwrap();
    line["training_loss"] = serde_json::json!({ "value": null, "policy": null });
    scratch.write("run/metrics.jsonl", format!("{line}\n"));
    assert_eq!(scratch.json("status run")["generation"], 1);
    scratch.train("run", 2, "");
    assert!(!scratch.read("run/report.html").contains("NaN"));
}

/// Puts a link to itself in a file's place, so that reading fails though nothing is damaged.
#[cfg(unix)]
fn while_unreadable(scratch: &Scratch, name: &str, work: impl FnOnce()) {
    let (path, aside) = (scratch.path(name), scratch.path("aside"));
    fs::rename(&path, &aside).and_then(|()| std::os::unix::fs::symlink(&path, &path)).unwrap();
    work();
    fs::rename(&aside, &path).unwrap();
}

#[cfg(unix)]
#[test]
fn a_passing_read_error_costs_no_shard_and_no_generation() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "--set selfplay.shard_games=10");
    scratch.succeed("worker --run run --quiet-after 0s", "");
    let waiting = scratch.list("run/inbox");
    for file in ["state/000001.learner", "shards/000001/trainer.shard"] {
        while_unreadable(&scratch, &format!("run/{file}"), || {
            scratch.refuses("train --run run --generations 2", file)
        });
    }
    while_unreadable(&scratch, &format!("run/inbox/{}", waiting[0]), || {
        assert_has(&scratch.train("run", 2, ""), "it will be tried again");
    });
    assert_eq!((scratch.list("run/inbox"), waiting.len()), (waiting, 2));
    scratch.train("run", 3, "");
    assert_eq!(scratch.json("status run")["workers"][0]["games"], 20);
}

#[test]
fn a_damaged_best_is_reported_and_the_run_goes_on_from_the_last_sound_one() {
    let scratch = Scratch::new();
    scratch.succeed("train --run run --config smoke --generations 4 --set ladder.pairs=0", "");
    let best = scratch.json("status run")["best_generation"].as_u64().unwrap();
    scratch.write(&format!("run/checkpoints/{best:06}.ckpt"), "");
    let said = scratch.succeed("train --run run --generations 4", "").1;
    assert_has(&said, &format!("{best:06}.ckpt: not a lasca checkpoint"));
    assert!(scratch.json("status run")["best_generation"].as_u64().unwrap() < best);
    scratch.succeed("train --run run --generations 5", "");
    scratch.output("eval --player run");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_empty_file_and_keeps_finished_games() {
    let scratch = Scratch::new();
    scratch.write("game.txt", "c3-d4 e5xc3");
    scratch.limited("-f 0", "analyse game.txt --nodes 9 --annotate new.txt", "", 1);
    scratch.limited("-f 0", "bench random random --save new.txt", "", 1);
    let (output, said) = scratch.limited("-f 0", "play game.txt", "a3-b4\nsave\nsave new.txt\n", 1);
    assert_eq!(output.matches("Not saved").count(), 2);
    assert_has(&said, "(1. a3-b4)");
    assert_eq!(
        (scratch.list("."), scratch.read("game.txt")),
        (vec!["game.txt".to_owned()], "c3-d4 e5xc3".to_owned())
    );

    let results = scratch.limited("-f 20", "bench random random --save games.txt --json", "", 1).0;
    let played =
        results.parse::<serde_json::Value>().unwrap()["matches"][0]["pairs"].as_u64().unwrap();
    assert_eq!(scratch.output("replay games.txt").lines().count() as u64, 2 * (played - 1));
}

#[cfg(unix)]
#[test]
fn games_that_were_finished_before_a_kill_are_in_the_file() {
    let scratch = Scratch::new();
    let bench = scratch
        .start("bench alphabeta random --nodes 300 --pairs 20000 --save games.txt", "match 1");
    while !scratch.path("games.txt").exists() {
        std::thread::yield_now();
    }
    drop(bench);
    assert!(scratch.output("replay games.txt").lines().count() >= 2);
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_memory_cap_a_command_fits_or_is_refused() {
    const CAP: &str = "-v 1200000";
    let scratch = Scratch::new();
    let options = "setoption name Hash value 700\nsetoption name MultiPV value 2\nsetoption name Hash value 4096\ngo nodes 9\n";
    let output = scratch.limited(CAP, "ugi", options, 0).0;
    assert_eq!(output.matches("not enough memory").count(), 1);
    assert_has(&output, "bestmove");

    let tower = "--set network.family=tower --set network.width=256 --set learner.batch=65536";
    assert_has(
        &scratch.limited(CAP, &format!("train --threads 1 {tower}"), "", 1).1,
        "lower learner.batch",
    );
    scratch.write("empty.txt", "[a\"\"]*".repeat(2_700_000));
    assert_has(&scratch.limited(CAP, "play empty.txt --game 2700001", "", 1).1, "it has 2700000");
    assert_has(
        &scratch.limited(CAP, "bench random random --openings empty.txt", "", 1).1,
        "over the limit",
    );
}

#[cfg(unix)]
#[test]
fn no_escape_code_from_a_name_or_a_file_reaches_the_terminal() {
    let (scratch, name) = (Scratch::new(), "a\u{1b}[2Jb");
    scratch.write("my.toml", "\"k\\u001b[2J\" = 1");
    let (suggested, progress) =
        scratch.succeed(&format!("train --run {name} --generations 1 {TINY}"), "");
    let refusals = [
        scratch.run("train --config my.toml", "", 1).1,
        scratch.run(&format!("replay {name}"), "", 1).1,
    ];
    assert!(refusals.iter().chain([&suggested, &progress]).all(|text| !text.contains('\u{1b}')));
    assert_has(&suggested, r"lasca bench $'./a\x1b[2Jb'");
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_can_have_any_name() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let scratch = Scratch::new();
    scratch.train("lr=0.1,bs=2", 1, "");
    scratch.output("bench ./lr=0.1,bs=2@1 ./lr=0.1,bs=2@0,nodes=5 --nodes 9 --pairs 1");
    fs::rename(scratch.path("lr=0.1,bs=2"), scratch.path(".").join(OsStr::from_bytes(b"caf\xe9")))
        .unwrap();
    for players in [&[&b"caf\xe9"[..]][..], &[b"caf\xe9@1,nodes=5", b"random"]] {
        let mut command = scratch.command("bench --nodes 9 --pairs 1");
        crate::scratch::finish(command.args(players.iter().map(|name| OsStr::from_bytes(name))), 0);
    }
}

#[test]
fn a_config_saved_as_utf16_is_read_and_a_compressed_file_is_named_as_such() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    let text = format!("\u{feff}{}", scratch.read("run/config.toml"));
    scratch
        .write("run/config.toml", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    scratch.succeed("train --run run --generations 2", "");
    scratch.write("openings.gz", b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b\x36\xd6");
    scratch.refuses("bench random random --openings openings.gz", "compressed (gzip");
}
