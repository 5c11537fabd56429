use std::collections::HashSet;

use lasca_players::EngineSpec;
use lasca_rules::{Move, Outcome, Position, Rules, Variant};
use lasca_search::{Engine, Limits, Seed, can_force_win, solve};
use lasca_study::view::{PuzzleStage, View};
use lasca_study::{
    Action, Command, Credit, Effect, Progress, Puzzle, Sequel, Session, Setup, Theme,
};

use crate::Table;

/// The moves that win within so many plies.
fn winning_moves(position: &Position, plies: usize) -> Vec<Move> {
    let wins = |&played: &Move| {
        let (next, left) = (position.after(played), plies as u8 - 1);
        can_force_win(Rules::default(), &next, position.mover(), left, &Limits::default()).unwrap()
    };
    position.legal_moves(Variant::Classic).iter().copied().filter(wins).collect()
}

fn prove(puzzle: &Puzzle) {
    let (rules, position, solution) = (Rules::default(), puzzle.position(), puzzle.solution());
    let proof = solve(rules, position, &Limits::nodes(1_000_000)).unwrap();
    assert_eq!((proof.outcome, proof.line.len()), (Outcome::Win(position.mover()), solution.len()));
    assert_eq!(puzzle.record().result, Some(proof.outcome), "{position}");
    assert_eq!(winning_moves(position, solution.len()), solution[..1], "{position}");
    assert!(position.legal_moves(rules.variant).len() > 1 && !puzzle.themes().is_empty());
    let (mut engine_spec, mut shallow) = (EngineSpec::default(), Limits::default());
    (engine_spec.hash_bytes, shallow.depth) = (Some(1 << 16), Some(3));
    let analysis =
        Engine::think(&mut *engine_spec.engine(rules, &shallow), position, &shallow, &mut |_| {});
    assert_ne!(analysis.best_move(), Some(solution[0]), "{position}");
}

fn table(puzzles: &[&Puzzle]) -> Table {
    Table::on(Session::on_puzzles(
        puzzles.iter().copied().cloned().collect(),
        Progress::default(),
        Setup::default(),
    ))
}

fn stage(view: &View) -> PuzzleStage {
    view.puzzle.as_ref().unwrap().stage
}

/// Plays a fastest win to the end, the last of any equals each time, and returns the credit.
fn finish(table: &mut Table, puzzle: &Puzzle) -> Credit {
    loop {
        let view = table.settle();
        assert_eq!(stage(&view), PuzzleStage::Open, "{}", view.status);
        let left = puzzle.solution().len() - table.session.tree().ply(view.node);
        let played = winning_moves(&view.board.0, left).pop().unwrap().to_string();
        if left > 1 {
            table.enter(&played);
            continue;
        }
        let effects = table.session.apply(Action::Command(Command::Type(played)));
        assert_eq!(stage(&table.session.view()), PuzzleStage::Solved);
        let credit = |effect| if let Effect::Attempted(it) = effect { it.credit } else { None };
        return effects.into_iter().find_map(credit).unwrap();
    }
}

#[test]
fn every_built_in_puzzle_is_proved_again() {
    let all = Puzzle::builtin();
    all.iter().for_each(prove);
    assert!(HashSet::<u64>::from_iter(all.iter().map(|it| it.position().key())).len() >= 300);
    assert!(all.iter().filter(|puzzle| puzzle.solution().len() >= 9).count() >= 50);
    assert!(all.is_sorted_by_key(Puzzle::difficulty));
    for difficulty in 1..=Puzzle::MAX_DIFFICULTY {
        assert!(all.iter().filter(|puzzle| puzzle.difficulty() == difficulty).count() >= 20);
    }
    assert!(Theme::ALL.iter().all(|theme| all.iter().any(|it| it.themes().contains(theme))));
}

#[test]
fn mining_finds_sound_puzzles() {
    let mined = (0..400).filter_map(|game| Puzzle::mine(&EngineSpec::default(), Seed(game)));
    assert_eq!(mined.take(3).inspect(prove).count(), 3);
}

#[test]
fn any_equally_fast_win_is_accepted() {
    let mut other_lines = 0;
    for puzzle in Puzzle::builtin().iter().step_by(10) {
        let mut table = table(&[puzzle]);
        assert_eq!(finish(&mut table, puzzle), Credit::Unaided);
        let game = table.session.tree().game(table.session.view().node);
        other_lines += usize::from(game.moves() != puzzle.solution());
    }
    assert!(other_lines > 0);
}

#[test]
fn a_wrong_move_is_refuted_on_the_board_and_can_be_taken_back() {
    for puzzle in Puzzle::builtin().iter().step_by(60) {
        let (mut table, start) = (table(&[puzzle]), puzzle.position());
        let legal = start.legal_moves(Variant::Classic);
        let wrong = legal.iter().find(|&&it| it != puzzle.solution()[0]).unwrap();
        table.enter(&wrong.to_string());
        let view = table.settle();
        assert_eq!((stage(&view), view.legal.len()), (PuzzleStage::Refuted, 0));
        let judgement = view.puzzle.as_ref().unwrap().judgement.unwrap();
        assert_eq!((judgement.square, judgement.is_right), (wrong.to(), false));
        assert!(view.status.contains(&wrong.to_string()), "{}", view.status);
        assert_eq!(winning_moves(&view.board.0, puzzle.solution().len() - 2), []);
        assert_eq!(table.enter("undo").board.0, *start);
        assert_eq!(finish(&mut table, puzzle), Credit::Aided);
    }
}

#[test]
fn nothing_gives_the_answer_away_but_a_hint_which_costs_the_credit() {
    let puzzle = &Puzzle::builtin()[0];
    let (mut table, first) = (table(&[puzzle]), puzzle.solution()[0]);
    table.enter("lines,eval,deeper,go,review");
    let view = table.settle();
    assert!(view.lines.is_empty() && view.evaluation.is_none() && view.last_move.is_none());
    assert_eq!(view.puzzle.unwrap().themes, []);
    table.enter("hint");
    assert_eq!(table.settle().route, [first.from()]);
    table.enter("hint");
    assert!(table.settle().message.unwrap().starts_with(&format!("Hint: {first}")));
    assert_eq!(finish(&mut table, puzzle), Credit::Aided);
}

#[test]
fn a_puzzle_can_be_left_for_study_and_the_rematch_is_the_next_one() {
    let puzzles = [&Puzzle::builtin()[0], &Puzzle::builtin()[1]];
    let mut first = table(&puzzles);
    first.enter("study");
    assert!(!first.settle().lines.is_empty());
    let mut second = Table::on(first.session.sequel(Sequel::Again));
    let view = second.enter("skip");
    assert_eq!((&view.board.0, stage(&view)), (puzzles[1].position(), PuzzleStage::Open));
    assert_eq!((view.lines.len(), view.message.as_deref()), (0, Some("This is the last puzzle.")));
}

#[test]
fn the_solution_is_stepped_through_and_help_outlasts_the_session() {
    let (puzzle, mut progress) = (&Puzzle::builtin()[0], Progress::default());
    let mut first = table(&[puzzle]);
    for effect in first.session.apply(Action::Command(Command::Solve)) {
        match effect {
            Effect::Attempted(attempted) => progress.note(&attempted),
            Effect::Start(id, task) => first.tasks.push_back((id, *task)),
            _ => {}
        }
    }
    assert_eq!(stage(&first.settle()), PuzzleStage::Shown);
    let last = puzzle.solution().iter().map(|_| first.enter("next")).last().unwrap();
    assert!(last.is_over && stage(&last) == PuzzleStage::Shown);
    assert_eq!(first.enter("undo").board.0, *puzzle.position());

    let mut second =
        Table::on(Session::on_puzzles(vec![puzzle.clone()], progress, Setup::default()));
    assert_eq!(finish(&mut second, puzzle), Credit::Aided);
}
