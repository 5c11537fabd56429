//! Records and positions as people save them and pipe them.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::Value;

use crate::scratch::{Running, Scratch, assert_has};

const TWO_GAMES: &str = "[Round \"1\"]\nc3-d4 e5xc3 d2xb4 *\n\n[Rules \"rejump\"]\nc3-b4 a5xc3 *\n";

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn saving_over_a_windows_1252_record_keeps_its_letters_and_its_prose() {
    let scratch = Scratch::new();
    let first =
        b"Club night\r\n[Site \"K\xf6ln\"]\r\n[Result \"won on time\"]\r\nA short game.\r\n";
    scratch
        .write("game.txt", [first, &b"c3-d4 {sch\xf6n} *\r\n[By \"Ren\xe9\"] c3-b4"[..]].concat());
    assert_has(&scratch.succeed("play game.txt", "comment mine\nsave\n").0, "Saved");
    for text in ["Club night", "Köln", "won on time", "schön", "René", "mine"] {
        assert_has(&scratch.read("game.txt"), text);
    }
    scratch.write("prose.txt", "[Round \"2\"]\nA short game.\nc3-d4");
    scratch.succeed("play prose.txt", "redo\nmark !\nsave\n");
    assert_has(&scratch.read("prose.txt"), "{A short game.} 1. c3-d4!");
}

#[test]
fn a_dash_is_standard_input_wherever_a_file_is_read() {
    let scratch = Scratch::new();
    scratch.write("games.txt", TWO_GAMES);
    for command in [
        "replay FILE",
        "eval FILE",
        "analyse FILE --nodes 50",
        "bench random random --openings FILE",
    ] {
        let piped = scratch.succeed(&command.replace("FILE", "-"), TWO_GAMES).0;
        assert_eq!(piped, scratch.output(&command.replace("FILE", "games.txt")));
    }
    assert_has(&scratch.succeed("play - --game 2", TWO_GAMES).0, "rejump rules");
    scratch.succeed("train --config - --generations 0", "network.family = 'sparse'");
    assert_has(&scratch.read("runs/default/config.toml"), "sparse");
    assert_has(
        &scratch.run("openings --atlas -", "text", 1).1,
        "standard input: not a lasca atlas",
    );
}

#[test]
fn a_dash_is_standard_output_or_is_refused_and_never_names_a_file() {
    let scratch = Scratch::new();
    scratch.train("run", 1, "");
    let games = scratch.output("export games run --last 3 --output -");
    let annotated = scratch.succeed("analyse - --nodes 9 --annotate -", &games).0;
    assert_eq!(scratch.succeed("replay -", &annotated).0.lines().count(), 3);
    assert_has(&scratch.output("report run --output -"), "<html");
    scratch.refuses("bench random random --save -", "cannot be `-`");
    scratch.refuses("make atlas --output -", "cannot be `-`");
    assert_eq!(scratch.list("."), ["run"]);
}

#[test]
fn eval_answers_each_piped_line_before_the_next_is_sent() {
    let scratch = Scratch::new();
    let mut child =
        scratch.command("eval").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).unwrap();
    let (running, mut answers) = (Running::adopt(child), BufReader::new(output).lines());
    for position in ["c3W e7b w 0", "a1W g7B b 4"] {
        writeln!(input, "{position}").unwrap();
        assert_eq!(json_lines(&answers.next().unwrap().unwrap())[0]["position"], position);
    }
    drop(input);
    running.wait();
}

#[test]
fn eval_follows_a_records_rules() {
    let scratch = Scratch::new();
    let records = "[Rules \"rejump\"] [Position \"c3W d4bb g7b\"] *\n[DrawPlies \"4\"] [Position \"a1W c1W g7b w 4\"]";
    let lines = json_lines(&scratch.succeed("eval", records).0);
    assert!(lines[0]["policy"].get("c3xe5xc3").is_some(), "{}", lines[0]);
    assert_eq!(lines[1]["value"], 0.5);
    assert_has(&scratch.run("eval --rules classic", records, 1).1, "other rules than the flags");
}

#[test]
fn eval_says_when_a_capture_is_due_and_gives_the_value_after_it() {
    let lines = json_lines(
        &Scratch::new().succeed("eval", "c3-d4\nc3-d4 e5xc3 b2xd4\nc3-d4 e5xc3 d2xb4\nc3w d4b").0,
    );
    let quiet_value = |line: usize| lines[line]["quiet_value"].as_f64().unwrap();
    assert_eq!([0, 1].map(|line| lines[line]["is_valued"].as_bool()), [Some(false), Some(true)]);
    assert!((quiet_value(0) - quiet_value(1).min(quiet_value(2))).abs() < 1e-6);
    assert_eq!((quiet_value(1), quiet_value(3)), (lines[1]["value"].as_f64().unwrap(), 1.0));
}

#[test]
fn analyse_reviews_and_annotates_every_game_unless_one_is_chosen() {
    let scratch = Scratch::new();
    scratch.write("games.txt", TWO_GAMES);
    let (output, said) =
        scratch.succeed("analyse games.txt --nodes 50 --annotate all.txt --json", "");
    let lengths =
        json_lines(&output).into_iter().map(|it| it["evaluations"].as_array().unwrap().len());
    assert_eq!(Vec::from_iter(lengths), [4, 3]);
    assert_eq!(scratch.read("all.txt").matches("[Review ").count(), 2);
    assert_has(&said, "reviewed 5 of 5 plies");
    assert_has(&scratch.output("analyse games.txt --nodes 50"), "Game 2 of 2");
    assert_eq!(scratch.json("analyse games.txt --nodes 50 --game 2"), json_lines(&output)[1]);
    scratch.refuses("analyse games.txt --game 3", "has no game 3; it has 2");
}

#[test]
fn a_file_of_games_may_be_larger_than_one_of_settings() {
    let scratch = Scratch::new();
    let game = format!("c3-d4 {{{}}} *\n", "x".repeat(1 << 20));
    scratch.write("games.txt", game.repeat(17));
    assert_eq!(scratch.output("replay games.txt").lines().count(), 17);
    scratch.refuses("train --config games.txt", "over the limit of 16 MiB");
    std::fs::File::create(scratch.path("huge.txt")).unwrap().set_len(2 << 30).unwrap();
    scratch.refuses("replay huge.txt", "over the limit of 1024 MiB");
}
