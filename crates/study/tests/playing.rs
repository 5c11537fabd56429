use std::time::Duration;

use lasca_players::Level;
use lasca_rules::{Colour, GameTree, Outcome, Position, Rules, Square};
use lasca_study::{Action, Command, Sequel, Setup, Task};

use crate::{Table, engine_setup, read};

fn on_clock(control: &str) -> Table {
    let mut setup = engine_setup(1, Colour::Black);
    setup.clock = Some(control.parse().unwrap());
    Table::new(GameTree::new(Rules::default(), Position::start()), setup)
}

#[test]
fn a_whole_game_ends_with_its_result_and_the_level_to_play_next() {
    let mut table = Table::against(7, Colour::White);
    let mut view = table.settle();
    while !view.is_over {
        table.enter(&view.legal[0]);
        view = table.settle();
    }
    assert_eq!(table.session.tree().result, Some(Outcome::Win(Colour::White)));
    assert_eq!(view.suggested_level.unwrap().number(), 6);
    assert_eq!(read(&table.session.tree().to_string()), *table.session.tree());
}

#[test]
fn a_win_suggests_the_next_level_up() {
    let mut table = Table::new(read("[Position \"c3w d4b\"]"), engine_setup(3, Colour::Black));
    assert_eq!(table.enter("c3xe5").suggested_level.unwrap().number(), 4);
}

#[test]
fn a_late_answer_is_never_shown_for_another_position() {
    let mut table = Table::against(4, Colour::Black);
    table.enter("c3-d4,undo");
    assert!(table.settle().last_move.is_none());

    let mut table = Table::studying("c3-d4 e5xc3");
    table.enter("next");
    table.run_task();
    assert!(table.session.view().lines.is_empty());
    assert_eq!(table.settle().lines[0].line.moves[0], "e5xc3");
}

#[test]
fn against_the_engine_a_move_taken_back_becomes_the_variation() {
    let mut table = Table::against(4, Colour::Black);
    for line in ["c3-d4", "undo,a3-b4"] {
        table.enter(line);
        table.settle();
    }
    assert_eq!(table.movetext(), "1. a3-b4 (1. c3-d4 e5xc3) 1... c5xa3 *");
}

#[test]
fn a_capture_is_entered_hop_by_hop_and_a_wrong_square_is_explained() {
    let mut table = Table::studying("[Position \"c1W b2b d2B b4b d4b g1w g7B\"]");
    let mut choose = |name: &str| {
        table.apply(Action::Command(Command::Choose(Square::from_name(name).unwrap())));
        table.session.view()
    };
    assert!(choose("g1").message.unwrap().starts_with("A capture is compulsory"));
    choose("c1");
    assert_eq!(choose("e3").board.0.to_string(), "g1w b2b e3WB b4b d4b g7B w 0");
    assert!(choose("a3").message.unwrap().contains("must go on, to c5"));
    let last = ["c5", "a3", "c1"].map(choose)[2].last_move.clone().unwrap();
    assert_eq!((last.text.as_str(), last.frames.len()), ("c1xe3xc5xa3xc1", 5));
}

#[test]
fn a_clock_gains_its_increment_and_loses_the_game_when_it_runs_out() {
    let mut table = on_clock("1m+2");
    table.apply(Action::Tick(Duration::from_secs(10)));
    assert_eq!(table.enter("c3-d4").clocks.unwrap().times, ["0:52", "1:00"]);
    assert!(matches!(table.tasks[0].1, Task::Reply { clock: Some(_), .. }));
    table.settle();
    table.apply(Action::Tick(Duration::from_secs(52)));
    assert_eq!(table.session.view().status, "Black wins: White ran out of time.");
    assert_eq!(table.session.tree().result, Some(Outcome::Win(Colour::Black)));
}

#[test]
fn a_saved_game_is_taken_up_with_its_opponent_and_its_clocks() {
    let mut table = on_clock("90+1");
    table.apply(Action::Tick(Duration::from_secs(30)));
    table.enter("level 5,c3-d4");
    let (before, tree) = (table.settle(), read(&table.session.tree().to_string()));
    let after = Table::new(tree.clone(), Setup::resuming(&tree)).settle();
    assert_eq!(after.players, ["you", "test (level 5)"]);
    assert_eq!((after.position, after.clocks), (before.position, before.clocks));
}

#[test]
fn a_game_goes_on_after_study_with_its_sides_and_its_clocks() {
    let mut table = on_clock("1m");
    table.enter("c3-d4");
    let before = table.settle();
    table.enter("study,first,a3-b4");
    table.apply(Action::Tick(Duration::from_secs(99)));
    table.enter("resume");
    let after = table.settle();
    assert_eq!((after.node, after.engine_side), (before.node, before.engine_side));
    assert_eq!((after.players, after.clocks), (before.players, before.clocks));
}

#[test]
fn resigning_ends_the_game_after_its_last_move_wherever_the_board_is() {
    for (commands, movetext) in
        [("undo,resign", "1. c3-d4 (1. c3-d4 e5xc3) 1-0"), ("first,resign", "1. c3-d4 e5xc3 0-1")]
    {
        let mut table = Table::new(read("c3-d4 e5xc3"), Setup::default());
        table.enter(commands);
        assert_eq!(table.movetext(), movetext);
    }
}

#[test]
fn a_finished_game_opens_at_its_end_with_its_reason() {
    let mut table = Table::new(read("c3-d4 e5xc3"), Setup::default());
    table.enter("draw");
    let tree = read(&table.session.tree().to_string());
    let view = Table::new(tree.clone(), Setup::resuming(&tree)).settle();
    assert_eq!((view.node, view.status.as_str()), (tree.end(), "Drawn by agreement."));
}

#[test]
fn playing_on_from_a_study_is_a_new_game_and_leaves_the_record_alone() {
    let record = "[White \"A\"] [Black \"B\"] [Rules \"rejump\"] c3-d4 e5xc3 b2xd4";
    let mut table = Table::new(read(record), engine_setup(1, Colour::Black));
    let studied = table.enter("next,resign,resume,go");
    assert_eq!(*table.session.tree(), read(record));
    let mut game = Table::on(table.session.sequel(Sequel::PlayOn));
    let view = game.session.view();
    assert_eq!(
        (view.position, view.rules, view.engine_side),
        (studied.position, studied.rules, Some(Colour::Black))
    );
    game.settle();
    assert_eq!(game.movetext(), "1... e5xc3 *");
}

#[test]
fn a_rematch_swaps_the_colours() {
    let rematch =
        Table::against(3, Colour::Black).session.sequel(Sequel::Rematch(Level::MAX.step(-1)));
    assert_eq!(rematch.view().players, ["test (level 9)", "you"]);
}

#[test]
fn a_change_of_players_in_the_middle_is_noted_in_the_record() {
    let mut table = Table::against(1, Colour::Black);
    table.enter("c3-d4,level 10");
    assert_eq!(table.movetext(), "1. c3-d4 {Until here, White: you; Black: test (level 1).} *");
}
