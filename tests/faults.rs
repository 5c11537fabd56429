//! Whatever goes wrong, the message names it and the run can go on.

use std::fs;

use lasca_net::Checkpoint;
use lasca_run::read_stored;
use lasca_store::Stored;
use serde::{Deserialize, Serialize};

use crate::scratch::{Scratch, TINY, TOWER, assert_has};

#[track_caller]
fn assert_goes_on(scratch: &Scratch, flags: &str) {
    scratch.succeed(&format!("train --run run --generations 3 {flags}"), "");
    assert_eq!(scratch.logged_generations("run"), [1, 2, 3]);
}

/// A limit on the size of a file makes a write fail part of the way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_run_as_it_was() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    for blocks in [0, 1, 20, 2000] {
        assert_has(
            &scratch.limited(&format!("-f {blocks}"), "train --run run", "", 1).1,
            "File too large",
        );
        assert_eq!(scratch.json("status run")["generation"], 1);
    }
    assert_goes_on(&scratch, "");
}

#[cfg(unix)]
#[test]
fn a_read_only_run_can_be_read_but_not_trained() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    let set_mode = |name: &str, mode: u32| {
        fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(mode)).unwrap();
    };
    let run = |command: &str| {
        let mut program = std::process::Command::new(crate::scratch::PROGRAM);
        // Root may write anywhere, so it has another user run a copy that is within reach.
        if fs::metadata(scratch.path("run")).unwrap().uid() == 0 {
            let copy = std::process::Command::new("cp")
                .arg(program.get_program())
                .arg(scratch.path("lasca"))
                .status();
            assert!(copy.unwrap().success());
            program = std::process::Command::new(scratch.path("lasca"));
            program.uid(65534);
        }
        program.current_dir(scratch.path(".")).args(command.split(' ')).output().unwrap()
    };
    set_mode(".", 0o755);
    set_mode("run", 0o555);
    let (status, train) = (run("status run"), run("train --run run"));
    set_mode("run", 0o755);
    assert_eq!((status.status.code(), train.status.code()), (Some(0), Some(1)));
    assert_has(&String::from_utf8_lossy(&train.stderr), "Permission denied");
    assert_goes_on(&scratch, "");
}

#[test]
fn a_run_that_diverges_publishes_nothing_and_resumes_at_a_lower_rate() {
    let scratch = Scratch::new();
    let deep = "--set network.blocks=16 --set selfplay.simulations=2 --set learner.batch=32 \
        --set learner.reuse=0.4 --set gate.max_pairs=1 --set ladder.pairs=0";
    let flags = format!("{TINY} {TOWER} {deep} --set learner.learning_rate=1");
    scratch.refuses(&format!("train --run run --generations 3 {flags}"), "training diverged");
    assert_eq!(scratch.list("run/checkpoints"), ["000000.ckpt"]);
    assert_goes_on(&scratch, "--set learner.learning_rate=0.001");
}

#[test]
fn training_goes_on_quietly_when_nobody_reads_its_output() {
    let (scratch, (reader, writer)) = (Scratch::new(), std::io::pipe().unwrap());
    drop(reader);
    let mut command = scratch.command(&format!("train --run run --generations 2 {TINY}"));
    assert!(command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().success());
    assert_eq!(scratch.logged_generations("run"), [1, 2]);
}

#[derive(Serialize, Deserialize)]
struct FromTheFuture(Checkpoint);

impl Stored for FromTheFuture {
    const MAGIC: [u8; 8] = Checkpoint::MAGIC;
    const VERSION: u32 = Checkpoint::VERSION + 1;
    const NOUN: &'static str = Checkpoint::NOUN;
}

#[test]
fn a_bad_checkpoint_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.train("run", 0, TOWER);
    let path = scratch.path("run/checkpoints/000000.ckpt");
    let (whole, newer) = (fs::read(&path).unwrap(), FromTheFuture(read_stored(&path).unwrap()));
    let mut altered = whole.clone();
    altered[5000] ^= 1;
    for (bytes, message) in [
        (whole[..whole.len() - 1].to_vec(), "truncated or altered"),
        (altered, "truncated or altered"),
        (fs::read(scratch.path("run/state/000000.learner")).unwrap(), "not a lasca checkpoint"),
        (Vec::new(), "not a lasca checkpoint"),
        (newer.to_bytes(), "written in format 4 by a newer release"),
    ] {
        fs::write(&path, bytes).unwrap();
        for command in ["ugi --player run", "train --run run", "worker --run run"] {
            scratch.refuses(command, &format!("000000.ckpt: {message}"));
        }
    }
    fs::write(&path, whole).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_len(2 << 30).unwrap();
    scratch.refuses("ugi --player run", "over the limit of 1024 MiB");
}

#[test]
fn a_bad_line_of_metrics_is_refused_as_damaged_or_as_newer() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    let whole = scratch.read("run/metrics.jsonl");
    for (line, message) in [
        (r#"{"format":1}"#, "metrics.jsonl: malformed: line 2"),
        (r#"{"format":2}"#, "metrics.jsonl: written in format 2 by a newer release"),
    ] {
        scratch.write("run/metrics.jsonl", format!("{whole}{line}\n"));
        scratch.refuses("train --run run", message);
    }
    scratch.write("run/metrics.jsonl", whole);
    assert_goes_on(&scratch, "");
}

#[test]
fn a_damaged_shard_costs_only_its_own_games() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    scratch.write("run/shards/000001/trainer.shard", "");
    let (results, said) = scratch.succeed("export games run --output games.txt", "");
    assert_has(&results, "20 games");
    for said in [said, scratch.train("run", 2, "")] {
        assert_has(&said, "trainer.shard: not a lasca shard");
    }
    assert_goes_on(&scratch, "");
}
