use lasca_rules::{Colour, Game, GameTree, Outcome, Rules, Variant};

use crate::{position, random_games};

fn read(text: &str) -> Vec<GameTree> {
    GameTree::read_all(text, Rules::default()).unwrap()
}

fn refusal(text: &str) -> String {
    GameTree::read_all(text, Rules::default()).unwrap_err().to_string()
}

#[test]
fn written_records_read_back_whole() {
    let mut records: Vec<GameTree> = random_games(20).map(|game| GameTree::from(&game)).collect();
    let rules = Rules { draw_plies: 0, ..Rules::default() };
    let mut problem = Game::new(rules, position("b2b g5w b 3"));
    problem.play(problem.read_move("b2-a1").unwrap());
    let problem = GameTree::from(&problem).with_tag("White", r#"a "quoted" \ name]"#);
    records.insert(3, problem);
    let text: Vec<String> = records.iter().map(GameTree::to_string).collect();
    // A record brings all of its rules, whatever the reader's are.
    let other = Rules { variant: Variant::Rejump, draw_plies: 5 };
    assert_eq!(GameTree::read_all(&text.join("\n"), other), Ok(records));
}

#[test]
fn untidy_records_read_like_tidy_ones() {
    let tidy = read("1. c3-d4 e5xc3 2. b2xd4");
    for text in [
        "\u{feff}C3-D4\r\nE5XC3\r\n\r\nB2XD4\r\n",
        "Berlin 1911-12, game 1 (unfinished\n\n(1) 9-13, 17-13-9. (2) 5-9-13.",
        "[Format \"\0 1\"] c3-d4 e5xc3 b2xd4",
        "1911\nBerlin\n1. c3-d4 e5xc3 2. b2xd4",
        "The Berlin opening\n1.c3-d4 (1.c3-b4 {no)} (or so)) 1...e5xc3 2.b2xd4!? *",
        "Berlin: 1. c3-d4 e5xc3 2. b2xd4",
        "Berlin - c3-d4 e5xc3 b2xd4",
        "\"Berlin\",\"c3-d4 e5xc3 b2xd4\"",
        "Played on 1996-9-12\nBerlin 9-13 17-13-9 5-9-13",
        "1) c3 - d4; e5 x c3\t2) b2 : d4 !",
    ] {
        assert_eq!(
            Vec::from_iter(read(text).iter().map(GameTree::main_line)),
            [tidy[0].main_line()],
            "{text:?}"
        );
    }
}

/// A reader that looked along the line for each game or tag would take hours over this.
#[test]
fn a_large_file_can_be_all_on_one_line() {
    let text = "[Round \"1\"] {a note} c3-d4 * * ".repeat(100_000);
    assert_eq!(read(&text).len(), 100_000);
}

#[test]
fn a_detached_star_after_a_promotion_does_not_end_the_game() {
    let records = read("[position \"b6w a3b\"]\nb6-a7 * a3-b2 ½-½");
    assert_eq!((records.len(), records[0].main_line().moves().len()), (1, 2));
    assert_eq!(records[0].result, Some(Outcome::Draw));
}

#[test]
fn a_stated_result_is_kept_for_a_resigned_game() {
    assert_eq!(read("c3-d4 0-1")[0].result, Some(Outcome::Win(Colour::Black)));
}

#[test]
fn a_refused_record_names_the_place_and_the_cause() {
    for (text, message) in [
        (
            "c3-b4 a5xc3 d2xb4 e5-d4 c3xe5 f6xd4 b4-a5 e5-f4\ng3xe5 d6xf4",
            "line 2, move 5 (Black): d6xf4 is unfinished; the capture must go on: d6xf4xd2",
        ),
        ("c3-dd4 e5xc3 b2xd4", "line 1, move 1 (White): cannot read"),
        ("\n[Rules \"turkish\"]", "line 2: the Rules tag: unknown rules"),
        ("[Format \"2\"]", "newer release"),
        ("c3-d4 {oops", "never closed"),
        ("The c3-d4 opening\n1. c3-d4", "line 1: this may be a title, but c3-d4 is a legal move"),
        ("3c-d4 e5xc3\nb2xd4", "line 1, move 1 (White): cannot read"),
        ("[Event \"a\" [Rules \"rejump\"] c3-d4", "a tag is written like"),
        ("[Rules \"rejump\"]\n[Rules \"classic\"] c3-d4", "twice, with different values"),
        ("just a title", "no game found"),
    ] {
        assert!(refusal(text).contains(message), "{}", refusal(text));
    }
}

#[test]
fn a_name_that_could_not_stand_as_a_title_is_kept_as_a_comment() {
    for name in ["+++", "%sharp:"] {
        let records = read(&format!("{{a}} {name}c3-d4 e5xc3"));
        let written = records[0].to_string();
        assert!(written.contains(&format!("{{{name} a}}")), "{written}");
        assert_eq!(read(&written), records);
    }
}
