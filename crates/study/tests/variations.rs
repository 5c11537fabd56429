use lasca_study::{Action, Command};

use crate::Table;

const GAME: &str = "[White \"A\"] 1. c3-d4! {one} e5xc3 2. b2xd4 0-1";

#[test]
fn another_move_starts_a_variation_that_can_be_walked_commented_promoted_and_deleted() {
    let mut table = Table::studying(GAME);
    assert!(table.enter("a3-b4,comment the Wing,mark !?,c5xa3").is_in_variation);
    assert_eq!(
        table.movetext(),
        "1. c3-d4! {one} (1. a3-b4!? {the Wing} c5xa3) 1... e5xc3 2. b2xd4 0-1"
    );
    assert_eq!(table.enter("main").comment, "one");
    assert_eq!(table.enter("variation").comment, "the Wing");
    assert_eq!(table.enter("first,variation 2,promote").players[0], "A");
    assert_eq!(
        table.movetext(),
        "1. a3-b4!? {the Wing} (1. c3-d4! {one} e5xc3 2. b2xd4 {0-1}) 1... c5xa3 *"
    );
    table.enter("delete");
    assert_eq!(table.movetext(), "1. c3-d4! {one} e5xc3 2. b2xd4 {0-1} *");
}

#[test]
fn moves_after_the_end_of_a_finished_game_do_not_change_it() {
    let mut table = Table::studying(GAME);
    table.enter("last,c5-b4");
    assert_eq!(table.movetext(), "1. c3-d4! {one} e5xc3 2. b2xd4 (2. b2xd4 c5-b4) 0-1");
}

#[test]
fn looking_through_a_record_changes_nothing() {
    let mut table = Table::studying(GAME);
    table.enter("next,e5xc3,last,undo,first,flip,numbers,hint,main,promote,delete");
    assert_eq!((table.settle().position.starts_with("1w 2w"), table.session.revision()), (true, 0));
}

#[test]
fn lines_are_long_and_a_proved_result_is_not_a_percentage() {
    assert!(Table::studying("[Event \"\"]").settle().lines.iter().all(|it| it.steps.len() >= 16));
    let view = Table::studying("[Position \"c3w d4b\"]").settle();
    assert_eq!(view.evaluation.unwrap().text, "White wins by force in 1 ply");
    assert_eq!(view.lines[0].line.prospects, "wins by force in 1 ply");
}

#[test]
fn a_deletion_can_be_taken_back_and_a_studied_game_cannot_be_resigned() {
    let mut table = Table::studying(GAME);
    table.enter("next,delete");
    assert_eq!(table.movetext(), "*");
    table.enter("restore,resign");
    assert_eq!(*table.session.tree(), crate::read(GAME));
}

#[test]
fn a_line_or_a_proof_goes_into_the_tree_and_the_proof_stays_with_its_position() {
    let mut table = Table::studying("[Position \"a1w b2w c3w e5b\"] [Event \"\"]");
    table.enter("solve");
    let proof = table.settle().proof.unwrap();
    assert_eq!([&proof.steps[0].label, &proof.steps[1].label], ["1.", "1..."]);
    let moves = Vec::from_iter(proof.steps.iter().map(|step| step.text.clone()));
    table.apply(Action::Command(Command::Follow { moves: moves.clone(), to: 1 }));
    assert_eq!(table.session.view().board, proof.steps[0].board);
    assert_eq!(table.session.tree().main_line().moves().len(), moves.len());
    assert_eq!(table.enter("first").proof, Some(proof));
}
