use lasca_players::{Atlas, EngineSpec};
use lasca_rules::{Game, Position, Rules};
use lasca_search::{Limits, Value};
use lasca_study::Review;

use crate::{Table, read};

/// It has few enough columns for the solver to take part.
const SLIP: &str = "[Position \"c1w g1w c3W a3b\"] c3-d4 {bold} a3-b2 c1xa3";
const BLUNDER: &str = "c3-d4 e5xc3 d2xb4 {bold}";

fn reviewed(record: &str) -> Table {
    let mut table = Table::studying(record);
    table.enter("review 20000");
    table.settle();
    table
}

#[test]
fn a_review_is_shown_at_each_mistake_and_survives_saving() {
    let saved = reviewed(BLUNDER).session.tree().to_string();
    let mut table = Table::studying(&saved);
    let view = table.enter("mistake");
    assert_eq!(
        (view.last_move.unwrap().text, view.better.unwrap().text),
        ("d2xb4".into(), "b2xd4".into())
    );
    assert!(view.comment == "bold" && view.verdict.unwrap().contains("; better b2xd4"));
    assert_eq!(table.session.record_view().review.unwrap().chances.len(), 4);
}

#[test]
fn a_second_review_replaces_the_first() {
    let once = reviewed(BLUNDER).session.tree().to_string();
    assert_eq!(reviewed(&once).session.tree().to_string(), once);
}

#[test]
fn a_review_that_withdraws_a_mark_leaves_it_if_a_person_gave_it_too() {
    let tree = read(BLUNDER);
    let (game, limits) = (tree.game(tree.end()), Limits::nodes(20_000));
    let mut lenient = Review::new(&game, &EngineSpec::default(), &limits, |_| {});
    let mark = lenient.mistakes.pop().unwrap().mark();
    let last_move_afterwards = |table: Table| {
        let mut tree = read(&table.session.tree().to_string());
        let end = tree.end();
        lenient.annotate(&mut tree, end, Default::default());
        let annotation = tree.annotation(end);
        assert_eq!(annotation.comment(), "bold");
        annotation.glyphs.first().and_then(|glyph| glyph.text())
    };
    assert_eq!(last_move_afterwards(reviewed(BLUNDER)), None);

    let marked_before = reviewed(&BLUNDER.replace("d2xb4", &format!("d2xb4{mark}")));
    assert_eq!(last_move_afterwards(marked_before), Some(mark));

    let mut marked_after = reviewed(BLUNDER);
    marked_after.enter(&format!("last,mark {mark},comment bold"));
    assert_eq!(last_move_afterwards(marked_after), Some(mark));
}

#[test]
fn a_review_in_a_session_is_the_one_that_the_same_nodes_give_outside_it() {
    let (mut tree, table) = (read(SLIP), reviewed(SLIP));
    let end = tree.end();
    let review =
        Review::new(&tree.game(end), &EngineSpec::default(), &Limits::nodes(20_000), |_| {});
    review.annotate(&mut tree, end, Default::default());
    assert_eq!(tree, *table.session.tree());
}

#[test]
fn a_review_that_is_stopped_says_so() {
    let mut table = Table::studying(BLUNDER);
    table.enter("review,stop");
    assert!(table.settle().message.unwrap().contains("cut short"));
    assert!(table.session.record_view().review.unwrap().shortfall.is_some());
}

#[test]
fn a_second_review_that_is_stopped_leaves_the_finished_one() {
    let mut table = reviewed(BLUNDER);
    let finished = table.session.tree().to_string();
    table.enter("review,stop");
    table.settle();
    assert_eq!(table.session.tree().to_string(), finished);
}

#[test]
fn a_review_stays_with_its_moves_when_another_line_is_promoted() {
    let mut table = reviewed(BLUNDER);
    let whole = table.session.tree().tag("Review").unwrap().to_owned();
    table.enter("mistake,variation,promote");
    let mut table = Table::studying(&table.session.tree().to_string());
    assert_eq!(table.session.tree().tag("Review"), whole.rsplit_once(' ').map(|it| it.0));
    table.enter("redo,redo,redo,variation,promote");
    assert_eq!(table.session.tree().tag("Review"), Some(whole.as_str()));
}

#[test]
fn a_second_try_hides_the_answer_and_judges_the_move() {
    let mut table = reviewed(BLUNDER);
    table.enter("retry");
    let view = table.settle();
    assert!(view.is_retrying && view.lines.is_empty() && view.alternatives.is_empty());
    let wrong = table.enter("d2xb4");
    assert!(
        wrong.is_retrying
            && wrong.node == view.node
            && wrong.message.unwrap().contains("Try again")
    );
    assert!(table.enter("b2xd4").message.unwrap().starts_with("Yes"));
}

#[test]
fn the_built_in_networks_review_agrees_with_the_atlas_on_every_first_move() {
    let (start, limits) = (Position::start(), Limits::nodes(100));
    let lines = Atlas::builtin().lines(&start);
    let chances = |index: usize| Value::from(lines[index].score).chances();
    for (index, line) in lines.iter().enumerate() {
        let mut game = Game::new(Rules::default(), start);
        line.moves[..3].iter().for_each(|&played| game.play(played));
        let review = Review::new(&game, &EngineSpec::builtin(), &limits, |_| {});
        assert_eq!(review.evaluations[0], Some(chances(0)));
        let marked = Vec::from_iter(review.mistakes.iter().map(|it| (it.ply, it.score)));
        let expected = (chances(0) - chances(index) >= 0.08).then_some((1, line.score));
        assert_eq!(marked, Vec::from_iter(expected));
    }
}

#[test]
fn the_atlas_is_not_taken_for_another_evaluation_or_near_a_draw() {
    let late: Position = Position::start().to_string().replace(" w 0", " w 50").parse().unwrap();
    assert!(Atlas::builtin().deep_lines(&late, None).is_none());
    assert!(EngineSpec::default().own_atlas(Rules::default()).is_none());
}

#[test]
fn a_mistake_that_only_the_atlas_sees_is_marked_even_as_the_last_move() {
    let berlin = read("c3-d4 e5xc3 b2xd4 c5-b4");
    let review = Review::new(
        &berlin.game(berlin.end()),
        &EngineSpec::builtin(),
        &Limits::nodes(1000),
        |_| {},
    );
    assert_eq!(Vec::from_iter(review.mistakes.iter().map(|it| it.ply)), [1, 4]);
}
