//! `replay`, `analyse` and `solve`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::scratch::{Scratch, assert_has};

/// The ways in which people save a record.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let texts = [
        text.to_owned(),
        text.replace('\n', "\r\n"),
        text.to_uppercase(),
        format!("Game 1, Berlin 1911\n\n{text}"),
        text.replace(' ', "\n"),
    ];
    texts.into_iter().map(String::into_bytes).chain([utf16]).collect()
}

fn assert_replays(text: &str, plies: &str, result: &str, position: &str) {
    let scratch = Scratch::new();
    for saved in savings(text) {
        scratch.write("game.txt", saved);
        assert_eq!(
            scratch.output("replay game.txt"),
            format!("plies {plies}, result {result}, position {position}\n")
        );
    }
}

#[test]
fn a_record_replays_alike_however_it_was_saved() {
    let position =
        "a1w c1w e1w g1w d2w f2w a3w c3w e3w g3w d4wb a5b c5b g5b b6b d6b f6b a7b c7b e7b g7b b 0";
    assert_replays("(1) 9-13, 17-13-9.\n(2) b2xd4\n", "3", "unfinished", position);
}

/// The games are not the project's to copy, so `.ci/run` runs this only where it finds them.
#[test]
#[ignore = "needs LASCA_GAMES, a folder of records with an expected.tsv"]
fn published_games_replay_to_their_known_ends() {
    let folder = std::env::var("LASCA_GAMES").unwrap();
    let read = |name: &str| fs::read_to_string(Path::new(&folder).join(name)).unwrap();
    let table = read("expected.tsv");
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let [file, plies, result, position] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("malformed row {row:?}")
        };
        assert_replays(&read(file), plies, result, position);
    }
}

#[test]
fn an_illegal_move_is_explained_with_the_board() {
    let scratch = Scratch::new();
    scratch.write("game.txt", "c3-b4 a5xc3 d2xb4 e5-d4 c3xe5 f6xd4 b4-a5 e5-f4 g3xe5 d6xf4");
    for expected in
        ["game.txt, line 1, move 5 (Black): d6xf4 is unfinished", "d6xf4xd2", "a   b   c"]
    {
        scratch.refuses("replay game.txt", expected);
    }
    scratch.write("game.txt", "[Rules \"rejump\"] c3-d4");
    scratch.refuses("replay game.txt --rules classic", "other rules than the flags");
}

#[test]
fn games_from_a_benchmark_replay_to_its_results() {
    let scratch = Scratch::new();
    scratch.output("bench random random --pairs 5 --rules rejump --save games.txt");
    let games: Vec<Value> = scratch
        .output("replay games.txt --json")
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    assert!(
        games.len() == 10
            && games
                .iter()
                .all(|game| game["result"] == game["stated_result"]
                    && game["result"] != "unfinished")
    );
}

#[test]
fn analysis_gives_as_many_lines_as_asked_for_with_the_best_first() {
    let found = Scratch::new()
        .json("analyse --position 'c3w g1w c5b' --moves g1-f2 c5-b4 --player builtin,nodes=500");
    assert_eq!(
        (&found["lines"][0]["move"], &found["lines"][0]["plies"]),
        (&"c3xa5".into(), &1.into())
    );
    Scratch::new().refuses("analyse --moves c3-dd4", "cannot read");
    let lines = Scratch::new().json("analyse --lines 4 --player builtin,nodes=5000")["lines"]
        .as_array()
        .unwrap()
        .clone();
    assert!(
        lines.len() == 4
            && lines.is_sorted_by(|a, b| a["chances"].as_f64() >= b["chances"].as_f64())
    );
}

#[test]
fn a_review_marks_a_blunder_and_writes_a_record_that_reads_back() {
    let scratch = Scratch::new();
    scratch.write("loss.txt", "c3-d4 e5xc3 d2xb4 {bold}");
    let review = scratch.json("analyse loss.txt --player builtin,nodes=20000 --annotate out.txt");
    let worst = review["mistakes"].as_array().unwrap().last().unwrap();
    assert_eq!((&worst["played"], &worst["mark"]), (&"d2xb4".into(), &"??".into()));
    assert_eq!(worst["line"][0], "b2xd4");
    assert_has(&scratch.read("out.txt"), "{bold ?? blunder");
    assert_eq!(scratch.output("replay out.txt"), scratch.output("replay loss.txt"));
    scratch.refuses("analyse loss.txt --annotate out.txt", "out.txt already exists");
}

#[test]
fn solve_proves_what_it_can_and_says_unknown_otherwise() {
    for (position, movetime, expected) in [
        ("c3w d4b", 60_000, r#"{"line":["c3xe5"],"plies":1,"result":"win"}"#),
        ("a1w b2b c3b", 60_000, r#"{"line":[],"plies":0,"result":"loss"}"#),
        ("a1W g7B w 57", 60_000, r#"{"line":[],"plies":null,"result":"draw"}"#),
        ("startpos", 5, r#"{"line":[],"plies":null,"result":"unknown"}"#),
    ] {
        assert_eq!(
            Scratch::new().json(&format!("solve --position '{position}' --movetime {movetime}")),
            expected.parse::<Value>().unwrap()
        );
    }
}

#[test]
fn analysis_shows_a_win_that_begins_with_a_sacrifice() {
    let command = "analyse --position 'c3W e3w c5b e7b w 0' --player builtin,nodes=300000";
    assert_eq!(Scratch::new().json(command)["lines"][0]["plies"], 21);
}

#[test]
fn the_standard_form_keeps_variations_and_marks_but_no_escape_codes() {
    let scratch = Scratch::new();
    scratch.write("game.txt", "9-13 $1 {\u{1b}[2J} (9-12 ; or so\n) 2-0");
    assert_has(
        &scratch.output("replay game.txt --standard"),
        "1. c3-d4! {\u{fffd}[2J} (1. c3-b4 {or so}) 1-0",
    );
}

#[test]
fn solve_takes_moves_and_laskers_numbers() {
    let output =
        Scratch::new().output("solve --position '9w 4w 16b w' --moves 4-7 16-12 --numbers");
    assert_eq!(output, "win for White in 1 ply: 9-12-15\n");
}
