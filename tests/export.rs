use std::fs;

use lasca_net::Checkpoint;
use lasca_train::read_stored;
use safetensors::SafeTensors;

use crate::scratch::{Scratch, TOWER, assert_has};

#[test]
fn exported_weights_are_the_checkpoints() {
    for flags in ["", TOWER] {
        let scratch = Scratch::new();
        scratch.train("run", 0, flags);
        scratch.output("export weights run --output net.safetensors");
        let bytes = fs::read(scratch.path("net.safetensors")).unwrap();
        let exported = SafeTensors::deserialize(&bytes).unwrap();
        let Checkpoint { weights, .. } =
            read_stored(&scratch.path("run/checkpoints/000000.ckpt")).unwrap();
        assert_eq!(exported.len(), weights.shape().layers().count());
        for layer in weights.shape().layers() {
            let tensor = exported.tensor(&layer.name()).unwrap();
            let values = tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes);
            assert_eq!(tensor.shape(), weights.shape().dims(layer));
            assert!(values.eq(weights[layer].iter().copied()), "{layer:?}");
        }
    }
}

#[test]
fn exported_games_are_the_newest_and_replay() {
    let scratch = Scratch::new();
    scratch.train("run", 2, "--rules rejump");
    assert_has(&scratch.output("export games run --last 25 --output games.txt"), "25 games");
    assert_has(scratch.read("games.txt").lines().next().unwrap(), "game 59");
    assert_eq!(scratch.output("replay games.txt --json").matches("\"plies\"").count(), 25);
}

#[test]
fn an_export_replaces_no_file_and_leaves_none_half_written() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    scratch.write("mine.txt", "mine");
    scratch.refuses("export games run --output mine.txt", "already exists");
    scratch.refuses("export weights random --output new.txt", "only a network has weights");
    scratch.write("run/state/000000.progress", "");
    scratch.write("run/state/000001.progress", "");
    scratch.refuses("export games run --output new.txt", "new.txt was not written");
    assert_eq!(
        (scratch.list("."), scratch.read("mine.txt")),
        (vec!["mine.txt".to_owned(), "run".to_owned()], "mine".to_owned())
    );
}

#[test]
fn weights_that_go_out_and_come_back_play_the_same_games_and_start_a_run() {
    for flags in ["--set network.family=patterns --rules rejump", TOWER] {
        let scratch = Scratch::new();
        scratch.train("run", 1, flags);
        scratch.output("export weights run@1 --output net.safetensors");
        for (player, games) in [("run@1", "a.txt"), ("net.safetensors", "b.txt")] {
            scratch.output(&format!(
                "bench {player},name=it random --nodes 20 --pairs 3 --save {games}"
            ));
        }
        assert_eq!(scratch.read("a.txt"), scratch.read("b.txt"));
        scratch.succeed(
            "train --run next --init net.safetensors --generations 0 --set ladder.pairs=0",
            "",
        );
        assert_eq!(scratch.output("eval --player next"), scratch.output("eval --player run@1"));
    }
}

#[test]
fn eval_gives_a_line_for_each_position_even_a_finished_one() {
    let scratch = Scratch::new();
    scratch.write("positions.txt", "c3-d4\na1Ww c1W e1W g7b w\na1w b2b c3b w\n");
    let lines: Vec<serde_json::Value> =
        scratch.output("eval positions.txt").lines().map(|it| it.parse().unwrap()).collect();
    assert_eq!(
        (lines[0]["policy"].to_string(), lines[2]["policy"].to_string()),
        (r#"{"e5xc3":1.0}"#.to_owned(), "{}".to_owned())
    );
    assert!(lines[1]["value"].as_f64() > Some(0.9), "{}", lines[1]);
}
