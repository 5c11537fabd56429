//! The atlas and the puzzles.

use std::fs;

use serde_json::Value;

use crate::scratch::{Scratch, assert_has};

fn puzzles(scratch: &Scratch, flags: &str) -> Vec<Value> {
    let text = scratch.output(&format!("puzzles --json {flags}"));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The solver's own moves, one on each line.
fn typed(puzzle: &Value) -> String {
    let own = puzzle["solution"].as_array().unwrap().iter().step_by(2);
    own.map(|played| format!("{}\n", played.as_str().unwrap())).collect()
}

#[test]
fn openings_gives_each_move_with_its_name_and_says_where_the_atlas_ends() {
    let scratch = Scratch::new();
    let found = scratch.json("openings --moves c3-d4 e5xc3 b2xd4");
    let moves = found["moves"].as_array().unwrap();
    let berlin = moves.iter().find(|it| it["name"] == "Berlin").unwrap();
    assert_eq!((&found["name"], &berlin["move"]), (&Value::Null, &berlin["line"][0]));
    assert!(
        berlin["move"] == "c5-b4" && berlin["chances"].as_f64() <= moves[0]["chances"].as_f64()
    );
    assert_has(&scratch.output("openings --moves a3-b4 c5xa3 e3-d4"), "The Wing opening");
    assert_has(&scratch.output("openings --position 'c3W e7b'"), "The atlas ends before");
    scratch.refuses("openings --moves c3-d4 c5-b4", "a capture is compulsory");
    let played = scratch.succeed("play --colour both", "a3-b4\nc5xa3\ne3-d4\n").0;
    assert_has(&played, "Wing opening");
}

#[test]
fn an_atlas_is_the_same_on_any_threads_and_when_resumed_and_replaces_nothing_else() {
    let scratch = Scratch::new();
    let make = |flags: &str| scratch.output(&format!("make atlas --nodes 200 {flags}"));
    make("-o whole --positions 120 --threads 1");
    make("-o parts --positions 70 --threads 3");
    make("-o parts --positions 120 --threads 2");
    assert_eq!(fs::read(scratch.path("whole")).unwrap(), fs::read(scratch.path("parts")).unwrap());
    assert!(
        (120..130).contains(&scratch.json("openings --atlas parts")["positions"].as_u64().unwrap())
    );
    scratch.refuses("make atlas --nodes 300 -o parts", "builtin at 200 nodes");
    scratch.write("notes", "mine");
    scratch.refuses("make atlas -o notes", "not a lasca atlas");
    assert_eq!(scratch.read("notes"), "mine");
}

#[test]
fn the_engine_protocol_uses_the_book_only_when_told_to() {
    let nodes = |player: &str, setting: &str| {
        let input = format!("{setting}\nposition startpos\ngo nodes 500\n");
        Scratch::new().succeed(&format!("ugi --player {player}"), &input).0
    };
    assert_has(&nodes("builtin", ""), "nodes 5");
    assert_has(&nodes("builtin,book=on", ""), "nodes 0");
    assert_has(&nodes("builtin", "setoption name Book value true"), "nodes 0");
}

#[test]
fn a_seed_chooses_the_same_puzzles_and_filters_narrow_them() {
    let scratch = Scratch::new();
    let [first, again, other] =
        [1, 1, 2].map(|seed| puzzles(&scratch, &format!("--count 5 --seed {seed}")));
    assert!(first.len() == 5 && first == again && first != other);
    for puzzle in puzzles(&scratch, "--difficulty 3 --theme Blockade") {
        assert!(puzzle["difficulty"] == 3 && puzzle["themes"].to_string().contains("blockade"));
    }
    assert_has(&scratch.run("puzzles --theme fork", "", 2).1, "the themes are sacrifice,");
}

#[test]
fn solved_puzzles_are_remembered_and_no_game_is_left_behind() {
    let scratch = Scratch::new();
    let all = puzzles(&scratch, "--count 2");
    let (output, said) = scratch.succeed("puzzles --games g", &typed(&all[0]));
    assert_has(&output, "Solved without help");
    assert_has(&said, "solved 1 of");
    let (output, said) =
        scratch.succeed("puzzles --games g", &format!("hint\n{}next\n", typed(&all[1])));
    assert_has(&output, "Solved with help");
    assert_has(&output, "Puzzle 3, difficulty 1");
    assert_has(&said, "solved 2 of");
    assert_eq!(
        (scratch.list("."), scratch.list("g")),
        (vec!["g".into()], vec!["puzzles.json".into()])
    );

    for (text, message) in [("{", "mend or delete it"), (r#"{"format": 2}"#, "newer release")] {
        scratch.write("g/puzzles.json", text);
        scratch.refuses("puzzles --games g", message);
        assert_eq!(scratch.read("g/puzzles.json"), text);
    }
}

#[test]
fn mined_puzzles_are_records_and_the_same_on_any_threads() {
    let scratch = Scratch::new();
    scratch.output("make puzzles -o one.txt --count 2 --threads 1");
    scratch.output("make puzzles -o two.txt --count 2 --threads 2");
    assert_eq!(scratch.read("one.txt"), scratch.read("two.txt"));
    let replayed = scratch.output("replay one.txt");
    assert_eq!(
        replayed.matches("result white").count() + replayed.matches("result black").count(),
        2
    );
}
