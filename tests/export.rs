use std::fs;

use half::{bf16, f16};
use lasca_net::Checkpoint;
use lasca_run::read_stored;
use safetensors::SafeTensors;
use safetensors::tensor::{Dtype, TensorView};

use crate::scratch::{Scratch, TOWER, assert_has, without_times};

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
        assert_eq!(without_times(&scratch.read("a.txt")), without_times(&scratch.read("b.txt")));
        scratch.succeed(
            "train --run next --init net.safetensors --generations 0 --set ladder.pairs=0",
            "",
        );
        assert_eq!(scratch.output("eval --player next"), scratch.output("eval --player run@1"));
    }
}

/// A tensor as it is to be saved.
struct Saved {
    name: String,
    shape: Vec<usize>,
    values: Vec<f32>,
}

/// Writes `builtin` as `net.safetensors`, with a change to each tensor.
fn save_changed(scratch: &Scratch, dtype: Dtype, change: impl Fn(&mut Saved)) {
    let bytes = scratch.command("export weights builtin --output -").output().unwrap().stdout;
    let encode = |value: f32| match dtype {
        Dtype::F16 => f16::from_f32(value).to_le_bytes().to_vec(),
        Dtype::BF16 => bf16::from_f32(value).to_le_bytes().to_vec(),
        _ => value.to_le_bytes().to_vec(),
    };
    let changed =
        SafeTensors::deserialize(&bytes).unwrap().tensors().into_iter().map(|(name, view)| {
            let values =
                view.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
            let mut tensor = Saved { name, shape: view.shape().to_vec(), values };
            change(&mut tensor);
            (tensor.name, tensor.shape, Vec::from_iter(tensor.values.into_iter().flat_map(encode)))
        });
    let changed = Vec::from_iter(changed);
    let views = changed
        .iter()
        .map(|(name, shape, bytes)| (name, TensorView::new(dtype, shape.clone(), bytes).unwrap()));
    scratch.write("net.safetensors", safetensors::serialize(views, None).unwrap());
}

#[test]
fn weights_are_read_as_pytorch_saves_them_or_refused_with_the_cause() {
    let scratch = Scratch::new();
    let value =
        |player: &str| scratch.json(&format!("eval --player {player}"))["value"].as_f64().unwrap();
    for dtype in [Dtype::F16, Dtype::BF16] {
        save_changed(&scratch, dtype, |tensor| {
            if tensor.name.ends_with("bias") {
                tensor.shape.remove(0);
            }
        });
        assert!((value("net.safetensors") - value("builtin")).abs() < 0.02);
    }
    save_changed(&scratch, Dtype::F32, |tensor| tensor.shape.reverse());
    scratch.refuses("eval --player net.safetensors", "input.weight is transposed");
    save_changed(&scratch, Dtype::F32, |tensor| tensor.name.insert_str(0, "module."));
    scratch.refuses("eval --player net.safetensors", "the prefix `module.`");
}

#[test]
fn weights_past_the_integers_range_play_as_well_as_ever_or_are_refused_by_name() {
    let scratch = Scratch::new();
    let scale = |factor_of: fn(&str) -> f32| {
        save_changed(&scratch, Dtype::F32, |tensor| {
            tensor.values.iter_mut().for_each(|value| *value *= factor_of(&tensor.name));
        });
    };
    scale(|name| match name {
        "hidden.weight" | "hidden.bias" => 512.0,
        "value.weight" => 1.0 / 512.0,
        _ => 1.0,
    });
    let results = scratch.json("bench net.safetensors builtin --nodes 200 --pairs 100");
    assert!(results["matches"][0]["score"].as_f64() > Some(0.4), "{results}");
    scale(|name| if name == "input.weight" { 512.0 } else { 1.0 });
    scratch.refuses("bench net.safetensors builtin", "input.weight is too large");
}

#[cfg(target_os = "linux")]
#[test]
fn samples_are_exported_in_far_less_memory_than_they_take() {
    let scratch = Scratch::new();
    scratch.train(
        "run",
        1,
        "--set selfplay.min_games=2500 --set selfplay.max_games=2500 --set learner.reuse=0.01",
    );
    scratch.limited(
        "-d 150000",
        "export samples run --last 5000 --output samples.safetensors",
        "",
        0,
    );
    assert!(scratch.path("samples.safetensors").metadata().unwrap().len() > 150_000_000);
}

#[test]
fn an_export_of_no_games_is_refused_and_one_clears_what_a_kill_left() {
    let scratch = Scratch::new();
    scratch.train("run", 0, "");
    scratch.write(".lasca-partial-a1b2c3", "half");
    scratch.run("export games run --last 0 --output new.txt", "", 2);
    scratch.refuses("export games run --output new.txt", "no games yet");
    assert_eq!(scratch.list("."), ["run"]);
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
