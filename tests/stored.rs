//! Files that a release wrote. They are never made again: a change of format must still read them.

use std::fs;
use std::path::Path;

use lasca_net::{Checkpoint, Inference, Network};
use lasca_rules::{Position, Variant};
use lasca_run::read_stored;

use crate::scratch::{Scratch, assert_has, files_below};

const POSITION: &str = "a1w c1WwBb b2w f2wb c3ww e5bW g5b d6Bw f6b g7bb b 20";

/// A copy of a folder of `tests/data`.
fn stored(folder: &str) -> Scratch {
    let scratch = Scratch::new();
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(folder);
    for (name, contents) in files_below(&data) {
        let path = scratch.path(".").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    scratch
}

#[test]
fn a_stored_run_opens_whole_and_resumes() {
    let scratch = stored("format-1");
    let status = scratch.json("status run");
    assert_eq!((&status["generation"], &status["games"]), (&2.into(), &60.into()));
    assert_eq!(status["workers"][0]["games"], 10);
    scratch.output("report run");
    scratch.output("export games run --output again.txt");
    assert_eq!(
        scratch.output("replay again.txt --json"),
        scratch.output("replay games.txt --json")
    );

    let (_, said) = scratch.succeed("train --run run --generations 3", "");
    assert_has(&said, "resumed at generation 2");
    assert!(!said.contains("warning") && !said.contains("changes from"), "{said}");
    assert_eq!(scratch.logged_generations("run"), [1, 2, 3]);
    // The shard that was waiting in the inbox has been taken in.
    assert_eq!(scratch.json("status run")["workers"][1]["games"], 10);
}

/// This fails if a feature, a policy slot or the order of a tensor changes its meaning.
#[test]
fn stored_checkpoints_say_what_they_said() {
    let scratch = stored("format-1");
    let position: Position = POSITION.parse().unwrap();
    let moves = position.legal_moves(Variant::Classic);
    for (file, expected) in [
        ("sparse.ckpt", [-0.2000, 0.3014, 0.0596]),
        ("run/checkpoints/000002.ckpt", [-0.3058, 0.0812, -0.0135]),
    ] {
        let Checkpoint { rules, weights, .. } = read_stored(&scratch.path(file)).unwrap();
        let mut logits = vec![0.0; moves.len()];
        let log_odds = Inference::new(Network::new(&weights).unwrap(), rules).forward(
            &position,
            &moves,
            &mut logits,
        );
        let found = [log_odds, logits[0], logits[moves.len() - 1]];
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.005),
            "{file}: {found:?}"
        );
    }
}

#[test]
fn stored_records_replay() {
    let replayed = stored("format-1").output("replay games.txt --json");
    assert_eq!(replayed.lines().count(), 60);
    assert_has(
        replayed.lines().next().unwrap(),
        r#""plies":137,"position":"a1B c3WbbB f4WwwW a5Wbb g5WB d6w f6wb e7Wb g7Wbb b 42""#,
    );
}

#[test]
fn a_sparse_run_resumes_under_the_long_preset_and_a_new_one_gets_patterns() {
    let scratch = Scratch::new();
    for (run, first, family) in
        [("old", "--set network.family=sparse", "sparse"), ("new", "", "patterns")]
    {
        for flags in [first, ""] {
            scratch.succeed(
                &format!(
                    "train --run {run} --config long --generations 0 --set ladder.pairs=0 {flags}"
                ),
                "",
            );
        }
        assert_eq!(scratch.json(&format!("status {run}@0"))["family"], family);
    }
}

#[test]
fn a_run_of_version_2_keeps_its_conclusion_and_resumes() {
    let scratch = stored("format-2");
    let status = scratch.json("status run");
    assert_eq!((&status["games"], &status["elo"]), (&40.into(), &659.into()));
    let (_, said) = scratch.succeed("train --run run --generations 2", "");
    assert_has(&said, "resumed at generation 1");
    assert!(!said.contains("warning") && !said.contains("changes from"), "{said}");
    assert_eq!(scratch.logged_generations("run"), [1, 2]);
    assert_eq!(scratch.metrics("run")[0]["rating"]["elo"].as_f64().unwrap().round(), 659.0);
    assert!(!scratch.path("run/conclusion.json").exists());
}

#[test]
fn a_stored_run_keeps_puct_and_is_told_once_what_has_gone() {
    for (folder, gone) in [("format-1", "gate.max_interval"), ("format-2", "selfplay.max_effort")] {
        let scratch = stored(folder);
        let [first, second] =
            [(); 2].map(|()| scratch.succeed("train --run run --generations 1", "").1);
        assert_has(&first, &format!("`{gone}` has gone"));
        assert!(!second.contains("earlier release") && !second.contains("has gone"), "{second}");
        let config = scratch.read("run/config.toml");
        for line in ["format = 2", "kind = \"puct\"", "td_lambda = 0.9"] {
            assert_has(&config, line);
        }
    }
}

/// This fails if a row of the pattern table changes its meaning.
#[test]
fn a_stored_pattern_table_says_what_it_said() {
    let command = format!("eval --player patterns.ckpt --position '{POSITION}'");
    let said = stored("format-2").json(&command);
    let found = [&said["value"], &said["policy"]["d6-c5"]].map(|it| it.as_f64().unwrap());
    assert!(found.iter().zip([0.1797, 0.1705]).all(|(a, b)| (a - b).abs() < 0.001), "{found:?}");
}

#[test]
fn a_stored_atlas_and_solved_puzzles_are_read() {
    let scratch = stored("format-2");
    let atlas = scratch.json("openings --atlas small.atlas");
    let best = &atlas["moves"][0];
    assert_eq!((&atlas["positions"], &best["chances"]), (&30.into(), &0.4477.into()));
    assert_eq!((&best["move"], &best["line"][20]), (&"c3-b4".into(), &"g5-f6".into()));
    assert_has(&scratch.succeed("puzzles --games games", "").1, "You have solved 1 of");
}

/// This fails if a seed no longer gives the openings that it gave.
#[test]
fn a_stored_match_resumes() {
    let command = "bench alphabeta random --nodes 200 --pairs 12 --resume match.txt";
    let (shown, said) = stored("format-2").succeed(command, "");
    assert_has(&said, "going on from 10 pairs");
    assert_has(&shown, "12 pairs");
}
