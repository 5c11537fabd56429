use std::process::Stdio;

use crate::scratch::{Scratch, assert_has};

#[test]
fn perft_prints_the_count_alone() {
    assert_eq!(
        Scratch::new()
            .output("perft --depth 1 --rules rejump --position 'e3W d2bb b4bb d4bbbb f4bb d6b'"),
        "79\n"
    );
}

#[test]
fn wrong_usage_exits_with_2() {
    for arguments in [
        "",
        "perft",
        "perft --depth 1 --position c4w",
        "train --for soon",
        "train --for 10M",
        "worker --quiet-after 1h5M",
        "bench random random --pairs 0",
    ] {
        Scratch::new().run(arguments, "", 2);
    }
}

#[test]
fn speed_measures_every_stage_on_the_network_that_it_is_given() {
    let scratch = Scratch::new();
    let speeds = scratch.json("speed --for 1ms");
    let stages = [
        "perft_sequences",
        "inference_positions",
        "burn_positions",
        "alphabeta_nodes",
        "mcts_leaves",
        "learner_positions",
        "selfplay_games",
        "device_feed_positions",
    ];
    let rates = stages.map(|stage| format!("{stage}_per_second"));
    for key in rates.iter().map(String::as_str).chain([
        "inference_speedup",
        "learner_scaling",
        "selfplay_scaling",
        "device_feed_scaling",
        "test_device_busy_share",
        "serial_share",
    ]) {
        // A stage that did no work would give 0, or a ratio that is no number.
        assert!(speeds[key].as_f64().is_some_and(|figure| figure > 0.0), "{key} in {speeds}");
    }
    scratch.refuses("speed --player alphabeta", "must be a network");

    let device = scratch.json("speed --device cpu --for 1ms");
    for key in ["device_evaluations_per_second", "device_training_positions_per_second"] {
        assert!(device[key].as_f64().is_some_and(|figure| figure > 0.0), "{key} in {device}");
    }
    assert!(device["logit_gap"] == 0.0 && device["precision"] == "full");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Scratch::new()
        .command("perft --depth 1")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let scratch = Scratch::new();
    let (help, completions) = (scratch.output("--help"), scratch.output("completions bash"));
    let listed = help
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<&str> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert!(commands.len() > 10, "{help}");
    for command in commands {
        let help = scratch.output(&format!("{command} --help"));
        assert_has(help.split_once("Example").unwrap_or_default().1, &format!("lasca {command}"));
        assert_has(&completions, &format!("lasca,{command})"));
    }
}

#[test]
fn config_explains_every_setting_in_a_file_that_train_takes() {
    let scratch = Scratch::new();
    let explained = scratch.output("config smoke");
    assert_has(&explained, "# Positions in a step.\nbatch = 256  # 1 to 65536\n");
    scratch.write("my.toml", explained);
    for (run, config) in [("a", "my.toml"), ("b", "smoke")] {
        scratch.succeed(&format!("train --run {run} --config {config} --generations 0"), "");
    }
    assert_eq!(scratch.read("a/config.toml"), scratch.read("b/config.toml"));
    scratch.refuses("config lung", "the presets are default, long");
}

#[test]
fn perft_can_be_divided_by_move() {
    let divided = Scratch::new().output("perft --depth 2 --divide --position 'a1w g1w d6b'");
    assert_eq!(divided, "a1-b2: 2\ng1-f2: 2\n4\n");
}

#[test]
fn a_checkpoint_names_the_same_build_as_the_program() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    let program = scratch.json("status run/checkpoints/000001.ckpt")["program"].take();
    assert_eq!(scratch.output("--version"), format!("lasca {}\n", program.as_str().unwrap()));
}
