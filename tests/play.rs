use crate::scratch::{Scratch, assert_has};

fn play(flags: &str, input: &str) -> String {
    Scratch::new().succeed(&format!("play {flags}"), input).0
}

#[test]
fn the_engine_replies_and_undo_goes_back_to_the_persons_move() {
    let output = play("", "c3-d4\nundo\nposition\nredo\nposition\nhint\n");
    assert_has(&output, "classic rules. White: you. Black: builtin (medium)");
    assert_has(&output, "Black plays e5xc3");
    assert_has(&output, "g3w a5b c5b e5b g5b b6b d6b f6b a7b c7b e7b g7b w 0");
    assert_has(&output, "c3bw e3w");
    assert_has(&output, "Hint: ");
}

#[test]
fn the_engine_moves_first_for_someone_playing_black() {
    let output = play("--colour black --level easy --rules rejump", "undo\n");
    for expected in ["rejump rules", "White plays", "g   f   e", "no move to take back"] {
        assert_has(&output, expected);
    }
}

#[test]
fn a_wrong_move_is_explained_and_the_game_goes_on() {
    let output = play(
        "--colour both --position 'c1W b2b d2B b4b d4b g7B'",
        "c1xc1\nnonsense\nC1:E3:C5:A3:C1\n",
    );
    for expected in
        ["ambiguous; write one of: c1xa3xc5xe3xc1, c1xe3xc5xa3xc1", "or type help", "Black to move"]
    {
        assert_has(&output, expected);
    }
}

#[test]
fn every_ending_gives_its_reason_and_offers_a_review() {
    for (position, input, reason) in [
        ("c3w d4b", "c3xe5", "White wins: Black has no column left. Type review"),
        ("a1w b2b d4b b", "d4-c3", "Black wins: White is blocked."),
        ("a1W g7B w 58", "a1-b2\ng7-f6", "Draw in 1 ply"),
        ("a1W g7B w 59", "a1-b2", "Drawn: 60 plies"),
        ("startpos", "resign", "Black wins: White resigned."),
        ("c3w d4b", "c3xe5\nreview", "White's chances, from the start"),
    ] {
        assert_has(
            &play(&format!("--colour both --position '{position}'"), &format!("{input}\n")),
            reason,
        );
    }
}

#[test]
fn no_game_is_lost_by_quitting_or_starting_anew_and_no_file_is_replaced() {
    let scratch = Scratch::new();
    scratch.write("lasca-game-1.txt", "mine");
    let (output, said) =
        scratch.succeed("play --colour both", "c3-d4\nsave lasca-game-1.txt\nnew\na3-b4\nundo\n");
    assert_has(&output, "Not saved");
    assert_has(&said, "lasca play ./lasca-game-3.txt");
    assert_eq!(scratch.read("lasca-game-1.txt"), "mine");
    assert_has(&scratch.read("lasca-game-2.txt"), "1. c3-d4");
    assert_has(&scratch.read("lasca-game-3.txt"), "1. a3-b4");
}

#[test]
fn a_record_is_stepped_through_with_best_lines_or_played_on() {
    let scratch = Scratch::new();
    scratch.write("game.txt", "1. c3-d4 {the centre} e5xc3 2. b2xd4");
    let (output, said) = scratch.succeed("play game.txt --numbers", "next\nlast\nquit\n");
    for expected in ["{the centre}", "Last move: 2. 5-9-13", "White's chances", "%  17-13-9"] {
        assert_has(&output, expected);
    }
    assert_eq!(said, "", "looking at a record changes nothing, so nothing is saved");
    assert_has(&scratch.succeed("play game.txt --colour white", "").0, "Black plays");
}

#[test]
fn looking_back_keeps_a_resignation_and_playing_on_from_there_keeps_the_game() {
    let scratch = Scratch::new();
    scratch
        .succeed("play --colour both", "c3-d4\ne5xc3\nb2xd4\nresign\nfirst\nlast\nfirst\na3-b4\n");
    assert_has(&scratch.read("lasca-game-1.txt"), "1. c3-d4 (1. a3-b4) 1... e5xc3 2. b2xd4 1-0");
}

#[test]
fn save_writes_back_to_the_opened_game_and_quitting_does_not() {
    let (scratch, book) =
        (Scratch::new(), "Two games\n9-12 *\n[Event \"x\"] c3-d4! {a} (a3-b4 $14) *\n");
    scratch.write("book.txt", book);
    scratch.succeed("play book.txt --game 2", "next\ncomment b\n");
    assert_eq!(scratch.read("book.txt"), book);
    assert_has(&scratch.read("lasca-game-1.txt"), "c3-d4! {b} (1. a3-b4 $14)");

    let (output, said) = scratch.succeed("play book.txt --game 2", "g3-f4\nsave\n");
    assert_has(&output, "lasca play ./book.txt --game 2");
    let saved = scratch.read("book.txt");
    assert!(said.is_empty() && saved.starts_with("Two games\n9-12 *\n[Event \"x\"]"), "{saved}");
    assert_has(&saved, "1. c3-d4! {a} (1. a3-b4 $14) (1. g3-f4) *");
}

#[test]
fn a_review_in_play_is_the_one_that_analyse_gives() {
    let scratch = Scratch::new();
    scratch.write("game.txt", "c3-d4 e5xc3 d2xb4 d6-e5 b4xd6");
    let summary = scratch.output("analyse game.txt --nodes 5000 --annotate reviewed.txt");
    let output = scratch.succeed("play game.txt", "review 5000\nmistake\nsave again.txt\n").0;
    assert_has(&output, summary.trim_end());
    assert_has(&summary, "2. d2xb4??");
    let first_marked = summary.lines().find(|line| line.contains("; better ")).unwrap();
    let numbered_move = Vec::from_iter(first_marked.split_whitespace().take(2)).join(" ");
    assert_has(&output, &format!("Last move: {numbered_move}"));
    assert_eq!(scratch.read("again.txt"), scratch.read("reviewed.txt"));
}

#[test]
fn a_game_can_have_a_clock_and_any_of_ten_levels() {
    let output = play("--clock 2h+30 --level 7", "level 11\n");
    for expected in ["builtin (level 7)", ", Black 120:00", "The levels are 1 to 10"] {
        assert_has(&output, expected);
    }
    Scratch::new().run("play --clock soon", "", 2);
}

#[test]
fn a_game_that_is_played_on_keeps_its_level_and_its_clock() {
    let scratch = Scratch::new();
    scratch.succeed("play --level 3 --clock 2h+1", "c3-d4\n");
    let output = scratch.succeed("play lasca-game-1.txt --colour white", "").0;
    assert!(output.contains("builtin (level 3)") && output.contains("Clock: White 1"), "{output}");
}

#[test]
fn quitting_never_changes_an_opened_file_even_after_a_save() {
    let scratch = Scratch::new();
    scratch.write("game.txt", "c3-d4 e5xc3");
    scratch.succeed("play game.txt", "next\ncomment x\nsave\ndelete\n");
    assert_has(&scratch.read("game.txt"), "1. c3-d4 {x} e5xc3");
}
