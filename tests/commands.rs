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
        "bench random random --pairs 0",
    ] {
        Scratch::new().run(arguments, "", 2);
    }
}

#[test]
fn speed_reports_ratios_of_the_rates_that_it_measured() {
    let speeds = Scratch::new().json("speed --for 1ms");
    let figure = |key: &str| speeds[key].as_f64().unwrap();
    assert_eq!(
        figure("inference_speedup"),
        figure("inference_positions_per_second") / figure("burn_positions_per_second")
    );
    assert_eq!(
        figure("selfplay_scaling"),
        figure("selfplay_games_per_second_two_threads") / figure("selfplay_games_per_second")
    );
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
