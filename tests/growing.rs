//! Starting a run on the games or the weights of another.

use lasca_net::{Checkpoint, Family};
use lasca_run::read_stored;

use crate::scratch::{Scratch, TINY, TOWER, assert_has, files_below};

#[test]
fn a_run_of_another_shape_learns_from_an_earlier_runs_games() {
    let scratch = Scratch::new();
    // The score below depends on these, so they do not follow the defaults.
    let fixed =
        "--set window.share=0.25 --set learner.weight_decay=0.3 --set learner.averaging=0.12";
    let old = format!("train --run old --config smoke --generations 45 --rules rejump {fixed}");
    scratch.succeed(&old, "");
    let before = files_below(&scratch.path("old"));
    let flags = &format!("--games-from old --set network.width=256 {fixed}");
    scratch.train("new", 1, flags);
    scratch.train("alone", 1, &format!("--set network.width=256 --rules rejump {fixed}"));
    let results = scratch.json("bench new@1 alone@1 --nodes 1 --pairs 100");
    assert!(results["players"][0]["score"].as_f64().unwrap() > 0.7, "{results}");

    // The old run had kept 20 generations. The same command resumes, and imports nothing more.
    assert_has(&scratch.train("new", 2, flags), "resumed at generation 1");
    assert_eq!(scratch.json("status new")["games"], 2000 + 40);
    let origin = scratch.json("status new/checkpoints/000002.ckpt");
    assert!(origin["games_from"].as_str().unwrap().ends_with("old") && origin["rules"] == "rejump");
    assert!(before == files_below(&scratch.path("old")));
}

#[test]
fn a_run_starts_from_a_players_weights_and_takes_their_shape() {
    let scratch = Scratch::new();
    scratch.train("old", 1, TOWER);
    let before = files_below(&scratch.path("old"));
    scratch.train("new", 1, "--init old@1");
    let analysis = |player: &str| {
        scratch.json(&format!("analyse --player {player},nodes=200"))["lines"].clone()
    };
    assert!(analysis("new@0") == analysis("old@1") && analysis("new@0") != analysis("old@0"));
    assert_eq!(scratch.json("status new/checkpoints/000001.ckpt")["init"], "old@1");
    assert!(before == files_below(&scratch.path("old")));

    std::fs::remove_dir_all(scratch.path("old")).unwrap();
    assert_has(&scratch.train("new", 2, "--init old@1"), "resumed at generation 1");
}

#[test]
fn a_run_goes_on_from_the_age_of_its_starting_weights_unless_the_rules_differ() {
    let scratch = Scratch::new();
    scratch.train("old", 2, "");
    scratch.output("export weights old --output old.safetensors");
    for (run, flags, games) in [
        ("second", "--init old@2", 40),
        ("third", "--init second@1", 60),
        ("unknown", "--init old.safetensors", 3_000_000),
        ("rejump", "--init old@2 --rules rejump", 1),
        ("copied", "--init old@2 --config old/config.toml", 40),
        ("random", "--config second/config.toml", 0),
        ("told", "--init old@2 --set learner.prior_games=7", 7),
    ] {
        // The second command resumes the run.
        for generations in [1, 2] {
            let preset = if flags.contains("--config") { "" } else { TINY };
            scratch.succeed(
                &format!("train --run {run} --generations {generations} {preset} {flags}"),
                "",
            );
        }
        assert_has(
            &scratch.read(&format!("{run}/config.toml")),
            &format!("prior_games = {games}\n"),
        );
    }
}

#[test]
fn a_first_generation_does_not_wreck_a_trained_network() {
    let scratch = Scratch::new();
    let flags = "--set selfplay.max_games=2000 --set ladder.pairs=0 --set gate.max_pairs=1";
    scratch.succeed(&format!("train --run run --init builtin --generations 2 {flags}"), "");
    let results = scratch.json("bench run@2 builtin --nodes 50 --pairs 300");
    assert!(results["matches"][0]["elo"].as_f64().unwrap() > -40.0, "{results}");
}

#[test]
fn a_run_that_asks_for_sparse_starts_on_all_of_a_network_but_its_pattern_table() {
    let scratch = Scratch::new();
    scratch.train("old", 1, "--set network.family=patterns");
    let flags = "--init old@1 --set network.family=sparse";
    scratch.train("new", 1, flags);
    assert_has(&scratch.train("new", 2, flags), "resumed at generation 1");

    let [old, new] = ["old/checkpoints/000001.ckpt", "new/checkpoints/000000.ckpt"]
        .map(|file| read_stored::<Checkpoint>(&scratch.path(file)).unwrap().weights);
    assert_eq!([&old, &new].map(|it| it.shape().family()), [Family::Patterns, Family::Sparse]);
    assert!(new.shape().layers().all(|layer| new[layer] == old[layer]));
}

#[test]
fn a_source_that_does_not_fit_is_refused_before_anything_is_written() {
    let scratch = Scratch::new();
    scratch.train("old", 1, "");
    scratch.train("empty", 0, "");
    for (flags, message) in [
        ("--run new --init old --set network.width=256", "to change shape, use --games-from"),
        ("--run new --init alphabeta", "--init must be a network"),
        ("--run new --games-from old --rules rejump", "played under other rules"),
        ("--run new --games-from empty", "has no games yet"),
        ("--run new --games-from nowhere", "nowhere is not a training run"),
        ("--run old --games-from old", "--games-from starts a new run"),
        ("--run old --init builtin", "--init starts a new run"),
    ] {
        scratch.refuses(&format!("train {flags}"), message);
    }
    assert_eq!(scratch.list("."), ["empty", "old"]);
}

#[test]
fn a_taught_run_learns_faster_names_its_teacher_and_resumes_without_it() {
    let scratch = Scratch::new();
    scratch.output("export weights builtin --output teacher.safetensors");
    let train = |run: &str, generations: u32, flags: &str| {
        let command = format!("train --run {run} --config smoke --generations {generations}");
        scratch.succeed(&format!("{command} --set ladder.pairs=0 {flags}"), "");
    };
    let taught = "--teacher teacher.safetensors";
    train("alone", 12, "");
    train("whole", 12, taught);
    train("broken", 5, taught);
    std::fs::remove_file(scratch.path("teacher.safetensors")).unwrap();
    train("broken", 8, taught);
    train("broken", 12, "");
    let last =
        |run: &str| std::fs::read(scratch.path(run).join("checkpoints/000012.ckpt")).unwrap();
    assert!(last("whole") == last("broken"));
    for path in ["whole", "whole/checkpoints/000012.ckpt"] {
        assert_eq!(scratch.json(&format!("status {path}"))["teacher"], "teacher.safetensors");
    }
    let results = scratch.json("bench whole@12 alone@12 --nodes 30 --pairs 200");
    assert!(results["players"][0]["score"].as_f64().unwrap() > 0.55, "{results}");
}

#[test]
fn a_teacher_must_be_a_network_of_the_runs_rules_and_is_for_a_new_run() {
    let scratch = Scratch::new();
    scratch.train("plain", 1, "");
    scratch.refuses("train --run plain --teacher builtin", "--teacher starts a new run");
    scratch.refuses("train --run new --teacher alphabeta", "--teacher must be a network");
    scratch.refuses("train --run new --teacher plain --rules rejump", "under the classic rules");
    scratch.train("new", 1, "--teacher builtin-rejump");
    assert_eq!(scratch.json("status new")["rules"], "rejump");
}

#[test]
fn a_lost_or_swapped_copy_of_the_teacher_is_refused_and_the_same_command_restores_it() {
    let scratch = Scratch::new();
    let flags = "--teacher builtin --rules rejump";
    scratch.train("run", 1, flags);
    let copy = scratch.path("run/teacher.ckpt");
    std::fs::copy(scratch.path("run/checkpoints/000001.ckpt"), &copy).unwrap();
    scratch.refuses("train --run run", "is not the network that this run began with");
    std::fs::remove_file(&copy).unwrap();
    scratch.refuses("train --run run", "`--teacher builtin` restores it");
    assert_has(&scratch.train("run", 2, flags), "resumed at generation 1");
}

#[test]
fn a_taught_run_exports_its_teachers_values_and_resumes_however_that_is_spelt() {
    let scratch = Scratch::new();
    scratch.train("old", 1, "");
    // The first generation's games are the same with a teacher as without.
    for (run, flags) in [("plain", ""), ("taught", "--teacher old")] {
        scratch.train(run, 1, flags);
        scratch.output(&format!("export samples {run} --output {run}.safetensors"));
    }
    let [plain, taught] = ["plain", "taught"]
        .map(|run| std::fs::read(scratch.path(&format!("{run}.safetensors"))).unwrap());
    let tensor = |file: &[u8], name: &str| {
        safetensors::SafeTensors::deserialize(file).unwrap().tensor(name).unwrap().data().to_vec()
    };
    let is_near_even = |bytes: &[u8; 4]| (f32::from_le_bytes(*bytes) - 0.5).abs() < 0.45;
    assert!(tensor(&plain, "ply") == tensor(&taught, "ply"));
    // An untrained run's own targets are results, and its young teacher is sure of nothing.
    let near_even =
        [&plain, &taught].map(|it| tensor(it, "value").as_chunks().0.iter().all(is_near_even));
    assert_eq!(near_even, [false, true]);
    assert_has(&scratch.train("taught", 2, "--teacher ./old/"), "resumed at generation 1");
}
