//! Whatever is done, the saved game is the one that was played.

use std::time::Duration;

use lasca_rules::{Colour, Game, GameTree, Outcome, Position, Rules};
use lasca_search::{Rng, Seed};
use lasca_study::{Action, Answer, Setup, Task};
use rand::{RngExt, seq::IndexedRandom};

use crate::{Table, engine_setup, read};

const INITIAL: Duration = Duration::from_secs(60);
const INCREMENT: Duration = Duration::from_secs(1);
/// None of these may touch the game.
const HARMLESS: [&str; 13] = [
    "back",
    "next",
    "first",
    "last",
    "variation",
    "main",
    "promote",
    "delete",
    "restore",
    "comment a",
    "mark !",
    "flip",
    "hint",
];

/// A game as a plain list of moves, with nothing of the session's in it.
struct Truth {
    game: Game,
    engine_side: Option<Colour>,
    clocks: [Duration; 2],
    result: Option<Outcome>,
    is_paused: bool,
}

impl Truth {
    fn is_running(&self) -> bool {
        self.result.is_none() && !self.is_paused
    }

    fn mover(&self) -> Colour {
        self.game.position().mover()
    }

    fn play_any(&mut self, rng: &mut Rng) -> lasca_rules::Move {
        let played = *self.game.legal_moves().choose(rng).unwrap();
        self.clocks[self.mover().index()] += INCREMENT;
        self.game.play(played);
        self.result = self.game.outcome();
        played
    }

    fn take_back(&mut self) {
        let plies = if self.engine_side == Some(!self.mover()) { 2 } else { 1 };
        if self.game.moves().len() >= plies {
            (0..plies).for_each(|_| _ = self.game.undo());
        }
    }

    fn pass(&mut self, time: Duration) {
        let mover = self.mover();
        self.clocks[mover.index()] = self.clocks[mover.index()].saturating_sub(time);
        if self.clocks[mover.index()].is_zero() {
            self.result = Some(Outcome::Win(!mover));
        }
    }
}

fn act(table: &mut Table, truth: &mut Truth, rng: &mut Rng) {
    let view = table.session.view();
    match rng.random_range(0..100) {
        0..45 if truth.is_running() && truth.engine_side == Some(truth.mover()) => {
            let mut newest_first = table.tasks.iter().rev();
            let (id, _) =
                newest_first.find(|(_, task)| matches!(task, Task::Reply { .. })).unwrap();
            table.apply(Action::Answer(*id, Answer::Reply(Ok(truth.play_any(rng)))));
        }
        0..35 if truth.is_running() => drop(table.enter(&format!("last,{}", truth.play_any(rng)))),
        // While looking back, a move is refused. In study, or after the game, it is analysis.
        0..45 if view.is_looking_back || !truth.is_running() => {
            let legal = view.board.0.legal_moves(view.rules.variant);
            legal.choose(rng).map(|played| table.enter(&played.to_string()));
        }
        45..53 => {
            table.enter("undo");
            truth.is_running().then(|| truth.take_back());
        }
        53..63 => {
            let time = Duration::from_millis(100) * rng.random_range(0..60);
            table.apply(Action::Tick(time));
            truth.is_running().then(|| truth.pass(time));
        }
        63..71 => {
            truth.is_paused = rng.random_bool(0.4);
            table.enter(if truth.is_paused { "study" } else { "resume" });
        }
        71..75 => {
            let tree = read(&table.session.tree().to_string());
            (*table, truth.is_paused) = (Table::new(tree.clone(), Setup::resuming(&tree)), false);
        }
        75 if rng.random_bool(0.3) => {
            table.enter("resign");
            let winner = truth.engine_side.unwrap_or(!truth.mover());
            truth.result = truth.result.or(truth.is_running().then_some(Outcome::Win(winner)));
        }
        76 if rng.random_bool(0.3) => {
            table.enter("draw");
            let is_agreed = truth.is_running() && truth.engine_side.is_none();
            truth.result = truth.result.or(is_agreed.then_some(Outcome::Draw));
        }
        _ => drop(table.enter(HARMLESS.choose(rng).unwrap())),
    }
}

#[test]
fn the_saved_game_its_clocks_and_its_result_are_those_that_were_played() {
    let mut endings = 0;
    for seed in 0..150 {
        let mut rng = Seed(seed).rng();
        let engine_side =
            *[None, Some(Colour::White), Some(Colour::Black)].choose(&mut rng).unwrap();
        let start: Position = ["startpos", "a1w c1w e3W c5b e7b g7b", "c3W e7b"]
            .choose(&mut rng)
            .unwrap()
            .parse()
            .unwrap();
        let setup =
            Setup { engine_side, clock: "60+1".parse().ok(), ..engine_setup(1, Colour::White) };
        let mut table = Table::new(GameTree::new(Rules::default(), start), setup);
        let game = Game::new(Rules::default(), start);
        let mut truth =
            Truth { game, engine_side, clocks: [INITIAL; 2], result: None, is_paused: false };
        for _ in 0..150 {
            act(&mut table, &mut truth, &mut rng);
            let text = table.session.tree().to_string();
            let saved = read(&text);
            let clocks =
                lasca_study::Session::new(saved.clone(), Setup::resuming(&saved)).time_left();
            assert_eq!(
                (saved.main_line(), saved.result, clocks),
                (truth.game.clone(), truth.result, Some(truth.clocks)),
                "seed {seed}:\n{text}"
            );
        }
        endings += usize::from(truth.result.is_some());
    }
    assert!((40..140).contains(&endings), "{endings}");
}
