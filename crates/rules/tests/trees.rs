use lasca_rules::{Colour, GameTree, Glyph, NodeId, Outcome, Position, Rules, Variant};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};

use crate::position;

fn read(text: &str) -> Vec<GameTree> {
    GameTree::read_all(text, Rules::default()).unwrap()
}

/// What follows the tags once the game is written again, on one line.
fn rewritten(text: &str) -> String {
    let [tree] = &read(text)[..] else { panic!("not one game: {text}") };
    tree.to_string().split_once("\n\n").unwrap().1.trim_end().replace('\n', " ")
}

fn random_tree(rng: &mut rand_pcg::Pcg64Mcg) -> GameTree {
    let comments = ["good", "a (b) {c} ; d", "1-0", "two\r\nlines", "é \u{1b}[2J", "[x \"y\"] $3"];
    let variant = *[Variant::Classic, Variant::Rejump].choose(rng).unwrap();
    let start = *[Position::start(), position("b6w c3W a3b g7B b 3")].choose(rng).unwrap();
    let mut tree = GameTree::new(Rules { variant, draw_plies: 20 }, start);
    let mut nodes = vec![NodeId::ROOT];
    for _ in 0..rng.random_range(0..150) {
        let id =
            if rng.random_bool(0.8) { nodes[nodes.len() - 1] } else { *nodes.choose(rng).unwrap() };
        match rng.random_range(0..12) {
            0 => tree.annotation_mut(id).add_comment(comments.choose(rng).unwrap()),
            1 => tree.annotation_mut(id).glyphs.push(Glyph(rng.random_range(0..16))),
            2 => tree.promote(id),
            3 if rng.random_bool(0.1) => tree.remove(id),
            4 if rng.random_bool(0.2) => tree.end_at(*nodes.choose(rng).unwrap()),
            _ => {
                let legal = tree.game(id).legal_moves().choose(rng).copied();
                nodes
                    .extend(legal.map(|it| tree.child(id, it).unwrap_or_else(|| tree.add(id, it))));
            }
        }
        nodes.retain(|&id| tree.contains(id));
    }
    let on_board = tree.game(tree.end()).outcome();
    tree.result = on_board.or(*[None, Some(Outcome::Draw)].choose(rng).unwrap());
    tree.set_tag("Format", Some("blitz").filter(|_| rng.random()));
    tree.set_tag("Event", Some("a \"quoted\" (name)").filter(|_| rng.random()));
    tree
}

#[test]
fn random_trees_are_written_and_read_unchanged() {
    let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let trees: Vec<GameTree> = (0..300).map(|_| random_tree(&mut rng)).collect();
    let text = trees.iter().map(GameTree::to_string).collect::<Vec<_>>().join("\n");
    assert!(text.matches("(1").count() > 100);
    assert_eq!(read(&text), trees);
}

#[test]
fn marks_comments_and_variations_survive_however_they_are_written() {
    for (text, expected) in [
        ("c3-d4 $1 e5xc3$14 b2xd4 ?! $2", "1. c3-d4! e5xc3 $14 2. b2xd4?! $2 *"),
        (
            "{a} c3-d4 {b} {c} ({d} a3-b4 {e}) {f} e5xc3",
            "{a} 1. c3-d4 {b c} ({d} 1. a3-b4 {e}) {f} 1... e5xc3 *",
        ),
        (
            "c3-d4 (c3-b4 a5xc3 b2xd4 (d2xb4)) (a3-b4)",
            "1. c3-d4 (1. c3-b4 a5xc3 2. b2xd4 (2. d2xb4)) (1. a3-b4) *",
        ),
        ("c3-d4 (a3-b4 {a} (c3-b4) {b} c5xa3)", "1. c3-d4 (1. a3-b4 {a b} c5xa3) (1. c3-b4) *"),
        ("c3-d4 ; 2 ways, e5xc3\r\ne5xc3 ;; forced", "1. c3-d4 {2 ways, e5xc3} e5xc3 {forced} *"),
        ("c3-d4; e5xc3; 2. b2xd4; {so} ; 2-0", "1. c3-d4 e5xc3 2. b2xd4 {so} 1-0"),
        ("c3-d4 (see [1], p. 2) e5xc3 1-1", "1. c3-d4 {(see [1], p. 2)} e5xc3 1/2-1/2"),
        ("1. c3-d4(?) e5xc3(!) ($14) 2. b2xd4 (1996)", "1. c3-d4? e5xc3! $14 2. b2xd4 {(1996)} *"),
        ("c3-d4\n% page two\ne5xc3 0-0 {both left}", "1. c3-d4 {page two} e5xc3 {both left} 0-0"),
        (
            "[Round \"2\"]\nA short game.\nc3-d4 1-0 on time",
            "{A short game.} 1. c3-d4 {on time} 1-0",
        ),
        ("c3-d4 (a3-b4 a1-a7 (or so)) 0-2", "1. c3-d4 (1. a3-b4 {a1-a7 (or so)}) 0-1"),
    ] {
        assert_eq!(rewritten(text), expected);
        assert_eq!(rewritten(expected), expected);
    }
}

#[test]
fn tags_keep_their_words() {
    for (text, name, value) in [
        ("[Event \"The \"Tower\" cup\"] c3-d4", "Event", "The \"Tower\" cup"),
        ("[Result \"White won on time\"] c3-d4", "Result", "White won on time"),
        ("[Result \"1-0\"] c3-d4 0-1", "Result", "1-0"),
        ("Club night [Round \"2\"] c3-d4", "Round", "2"),
    ] {
        let trees = read(text);
        assert_eq!(trees[0].tag(name), Some(value));
        assert_eq!(read(&trees[0].to_string()), trees);
    }
}

#[test]
fn text_between_two_games_goes_to_the_one_that_it_is_written_with() {
    for (between, first, second) in [
        ("1-0 {a}\n\n", "a", ""),
        ("1-0\n{a}\n\n{b}\n", "a", "b"),
        ("1-0 a word\n\n{a}\n\n", "a word a", ""),
        ("{a}\u{feff}{b}", "a", "b"),
    ] {
        let trees = read(&format!("c3-d4 {between}[Rules \"rejump\"] c3-b4"));
        let end = trees[0].end();
        assert_eq!(trees[0].annotation(end).comment(), first, "{between}");
        assert_eq!(trees[1].annotation(NodeId::ROOT).comment(), second, "{between}");
        assert_eq!(trees[1].rules().variant, Variant::Rejump);
    }
    assert_eq!(read("\u{feff}c3-d4 e5xc3 b2xd4 c5-b4 a3xc5 d6xb4\u{feff}g3-f4").len(), 2);
}

#[test]
fn one_all_is_a_move_where_it_is_legal() {
    let trees = read("[Rules \"rejump\"] [Position \"a1W b2bb g7b\"] 1-1");
    assert_eq!((trees[0].children(NodeId::ROOT).len(), trees[0].result), (1, None));
}

#[test]
fn games_that_are_only_a_position_stay_apart() {
    for text in [
        "[Event \"1\"]\n[Position \"a1W g7B\"]\n\n[Event \"2\"]\n[Position \"c3W g7B\"]",
        "[Event \"1\"]\n\n[Position \"a1W g7B\"]\n\n[Event \"2\"]\n\n[Position \"c3W g7B\"]",
        "[Event \"1\"][FEN \"a1W g7B\"] {wins} [Event \"2\"][Position \"c3W g7B\"]",
        "[Position \"a1W g7B\"]\r\n\r\n[Event \"2\"]\r\n[Position \"c3W g7B\"]",
    ] {
        let trees = read(text);
        let starts: Vec<Position> = trees.iter().map(|tree| *tree.position(NodeId::ROOT)).collect();
        assert_eq!(starts, ["a1W g7B", "c3W g7B"].map(position), "{text}");
        assert_eq!(trees[1].tag("event"), Some("2"), "{text}");
    }
    assert_eq!(read("[By \"a\"]\n[Round \"1\"]\n[By \"b\"]\nc3-d4").len(), 1);
}

#[test]
fn each_game_knows_its_bytes() {
    let text = "A title\n\n[Round \"1\"] c3-d4 1-0\n\nAnother\n(1) 9-12\n[Round \"3\"]\n";
    let spans = GameTree::read_each(text, Rules::default()).map(|game| &text[game.unwrap().1]);
    assert_eq!(
        Vec::from_iter(spans),
        ["A title\n\n[Round \"1\"] c3-d4 1-0", "Another\n(1) 9-12", "[Round \"3\"]"]
    );
}

#[test]
fn nesting_is_read_up_to_its_limit_and_refused_past_it() {
    let nested = |depth: usize| format!("c3-d4{}{}", " (a3-b4".repeat(depth), ")".repeat(depth));
    assert_eq!(read(&nested(GameTree::MAX_NESTING))[0].children(NodeId::ROOT).len(), 1001);
    let refusal = GameTree::read_all(&nested(GameTree::MAX_NESTING + 1), Rules::default());
    assert!(refusal.unwrap_err().to_string().contains("nested over 1000 deep"));
}

/// Anything quadratic would take hours over these, and recursion would overflow the stack.
#[test]
fn long_games_and_many_variations_are_read_and_written() {
    let header = "[DrawPlies \"0\"] [Position \"a1W g7B\"]";
    for unit in ["a1-b2 g7-f6 b2-a1 f6-g7 ", "a1-b2 (a1-b2) (no) g7-f6; b2-a1 {c} f6-g7 $3 "] {
        let tree = read(&format!("{header} {}", unit.repeat(30_000))).remove(0);
        assert_eq!(tree.position(tree.end()).mover(), Colour::White);
        assert!(read(&tree.to_string()) == [tree]);
    }
}

#[test]
fn laskers_numbers_are_read_in_positions_and_answered_in_errors() {
    assert_eq!(position("9W 10:w 16b 24b w 0"), position("c3W e3w c5b e7b"));
    assert_eq!("9w 9b".parse::<Position>().unwrap_err().to_string(), "square 9 is given twice");
    let refusal = position("9w 13b 1w").read_move(Variant::Classic, "1-5").unwrap_err();
    assert_eq!(refusal.to_string(), "1-5 is illegal: a capture is compulsory; legal: 9-13-17");
}

#[test]
fn moves_from_the_end_of_the_main_line_are_variations_and_stay_so_in_a_record() {
    for (plies, movetext) in [
        (0, "(1. c3-d4 e5xc3 2. b2xd4) (1. a3-b4) *"),
        (1, "1. c3-d4 (1. a3-b4) (1. c3-d4 e5xc3 2. b2xd4) *"),
        (2, "1. c3-d4 (1. a3-b4) 1... e5xc3 (1... e5xc3 2. b2xd4) *"),
    ] {
        let mut tree = read("c3-d4 (a3-b4) e5xc3 b2xd4").remove(0);
        let end = tree.line_from(NodeId::ROOT).nth(plies).unwrap();
        tree.end_at(end);
        let text = tree.to_string();
        assert!(text.ends_with(&format!("\n{movetext}\n")), "{text}");
        assert_eq!((read(&text)[0].main_line().moves().len(), &read(&text)[0]), (plies, &tree));
    }
}
