//! Solving puzzles, one after another.

use std::sync::Arc;

use lasca_rules::{GameTree, Move, NodeId, Outcome, Rules};
use lasca_search::{Line, Score, Value};

use super::view::{PuzzleStage, PuzzleView};
use super::{Command, Credit, Effect, News, Opponent, Purpose, Refusal, Session, Setup};
use crate::wording::{fit, forced_win, percentage, plies, sequence};
use crate::{Defence, Puzzle, Task};

/// The most characters of a refutation's line that are given.
const LINE_WIDTH: usize = 40;

/// How the puzzle on the board is going.
#[derive(Clone, Debug)]
pub(super) struct Attempt {
    puzzles: Arc<[Puzzle]>,
    index: usize,
    stage: PuzzleStage,
    credit: Credit,
    /// The proof that is awaited is for a hint, and is not to be shown.
    wants_hint: bool,
}

impl Attempt {
    fn puzzle(&self) -> &Puzzle {
        &self.puzzles[self.index]
    }

    fn has_next(&self) -> bool {
        self.index + 1 < self.puzzles.len()
    }

    pub(super) fn view(&self) -> PuzzleView {
        let is_over = matches!(self.stage, PuzzleStage::Solved | PuzzleStage::Studied);
        PuzzleView {
            number: self.puzzle().number(),
            has_next: self.has_next(),
            difficulty: self.puzzle().difficulty(),
            themes: if is_over { self.puzzle().themes() } else { Vec::new() },
            stage: self.stage,
        }
    }
}

impl Session {
    /// A session on the first of some puzzles, of which there must be one. Its
    /// [rematch](Self::rematch) is the next.
    pub fn on_puzzles(puzzles: Vec<Puzzle>, setup: Setup) -> Self {
        Self::on_puzzle(puzzles.into(), 0, setup)
    }

    fn on_puzzle(puzzles: Arc<[Puzzle]>, index: usize, setup: Setup) -> Self {
        let position = *puzzles[index].position();
        let opponent = Opponent { name: "the defence".to_owned(), level: None, has_levels: true };
        let engine_side = Some(!position.mover());
        let setup = Setup { opponent, engine_side, clock: None, is_study: false, ..setup };
        let (stage, credit) = (PuzzleStage::Open, Credit::Unaided);
        let attempt = Some(Attempt { puzzles, index, stage, credit, wants_hint: false });
        Self { attempt, ..Self::new(GameTree::new(Rules::default(), position), setup) }
    }

    /// Whether the board is a puzzle's, and so is not worth saving unasked.
    pub fn is_on_puzzle(&self) -> bool {
        self.attempt.is_some()
    }

    pub(super) fn next_puzzle(&self) -> Option<Self> {
        let attempt = self.attempt.as_ref()?;
        let index = attempt.index + usize::from(attempt.has_next());
        Some(Self::on_puzzle(attempt.puzzles.clone(), index, self.setup.clone()))
    }

    /// Carries out what a command means in a puzzle, and returns any ordinary command that is left.
    pub(super) fn obey_in_puzzle(&mut self, command: Command) -> Result<Option<Command>, Refusal> {
        use Command::*;
        let Some(attempt) = &self.attempt else { return Ok(Some(command)) };
        match (&command, attempt.stage) {
            (New, _) | (Redo, PuzzleStage::Solved) if attempt.has_next() => return Ok(Some(New)),
            (New, _) | (Redo, PuzzleStage::Solved) => return Err("This is the last puzzle.".into()),
            (_, PuzzleStage::Studied)
            | (Type(_) | Choose(_) | Unchoose | LetGo | Moves | Flip | Numbers, _)
            | (Position | Save(_) | Stop | Help | Quit, _) => {}
            (Study | Resign, _) => {
                self.leave_puzzle();
                return Ok(None);
            }
            (_, PuzzleStage::Solved) => self.leave_puzzle(),
            (Undo | Retry, PuzzleStage::Refuted) => {
                self.take_back_wrong_move();
                return Ok(None);
            }
            (Retry, _) => return Ok(Some(First)),
            (Undo | First, _) => self.take_back_wrong_move(),
            (Hint | Solve, _) => {
                self.take_back_wrong_move();
                self.check_turn()?;
                self.change_attempt(|it| {
                    (it.credit, it.wants_hint) = (Credit::Aided, command == Hint)
                });
                self.ask_for_proof();
                return Ok(None);
            }
            _ => return Err("A puzzle takes a move, or hint, solve, undo, study or skip.".into()),
        }
        Ok(Some(command))
    }

    /// The plies in which the puzzle must be won from the board, while it is being tried.
    pub(super) fn puzzle_plies(&self) -> Option<u8> {
        let attempt = self.attempt.as_ref().filter(|it| it.stage == PuzzleStage::Open)?;
        Some(attempt.puzzle().solution().len().saturating_sub(self.tree.ply(self.at)) as u8)
    }

    pub(super) fn defence_task(&self) -> Option<Task> {
        Some(Task::Defend(*self.position(), self.puzzle_plies()?))
    }

    pub(super) fn take_defence(&mut self, defence: Defence) {
        self.requests.close(Purpose::Reply);
        let (tried, defender) = (self.numbered_move(self.at), self.position().mover());
        let (reply, message) = match &defence {
            Defence::Longest(reply) => (*reply, format!("{tried} is right.")),
            Defence::Refutation(line) => (line.moves[0], self.describe_refutation(line)),
        };
        let answer = self.naming().write(self.position(), reply);
        self.play(reply);
        self.tell(News::EngineMoved);
        if let Defence::Refutation(_) = defence {
            self.conceded = Some((self.at, format!("Not {tried}: {defender} answers {answer}.")));
            self.change_attempt(|it| (it.stage, it.credit) = (PuzzleStage::Refuted, Credit::Aided));
        }
        self.say(message);
    }

    fn describe_refutation(&self, line: &Line) -> String {
        let (position, solver) = (self.position(), !self.position().mover());
        let outlook = match forced_win(!solver, line.score) {
            Some(_) if line.score < Score::DRAW => format!("{solver} wins, but more slowly"),
            Some(loss) => loss,
            None => {
                format!("{solver}'s chances: {}", percentage(Value::from(-line.score).chances()))
            }
        };
        let moves = fit(&sequence(self.naming(), position, &line.moves), LINE_WIDTH);
        format!("That does not win in time: {moves}. {outlook}.")
    }

    /// Gives a proof's first move as a hint if that was wanted: its column, or once that is chosen,
    /// all of it. Returns whether it did.
    pub(super) fn give_puzzle_hint(&mut self, best: Move) -> bool {
        let is_wanted = self.attempt.as_mut().is_some_and(|it| std::mem::take(&mut it.wants_hint));
        if is_wanted && self.route.first() == Some(&best.from()) {
            self.say(format!("Hint: {}", self.naming().write(self.position(), best)));
        } else if is_wanted {
            self.route = vec![best.from()];
            self.say(format!("Hint: move the column on {}.", self.naming().square(best.from())));
        }
        is_wanted
    }

    /// Notices a win. A line that is too slow is refuted before it gets that far.
    pub(super) fn check_solved(&mut self) {
        let outcome = self.tree.rules().outcome(self.position());
        let Some(attempt) = self.attempt.as_mut().filter(|it| it.stage == PuzzleStage::Open) else {
            return;
        };
        let start = *attempt.puzzle().position();
        if outcome == Some(Outcome::Win(start.mover())) {
            attempt.stage = PuzzleStage::Solved;
            let themes = Vec::from_iter(attempt.puzzle().themes().iter().map(ToString::to_string));
            let (credit, length) = (attempt.credit, plies(self.tree.ply(self.at) as u64));
            let how = if credit == Credit::Unaided { "without help" } else { "with help" };
            self.say(format!("Solved {how}, in {length}: {}.", themes.join(", ")));
            self.effects.push(Effect::Solved(start, credit));
        }
    }

    fn take_back_wrong_move(&mut self) {
        if self.attempt.as_ref().is_some_and(|it| it.stage == PuzzleStage::Refuted) {
            let line: Vec<NodeId> = self.tree.ancestors(self.at).take(3).collect();
            let (wrong, before) = (line[1], line[2]);
            self.edit().remove(wrong);
            (self.edit().result, self.conceded) = (None, None);
            self.change_attempt(|it| it.stage = PuzzleStage::Open);
            self.go_to(before);
        }
    }

    fn leave_puzzle(&mut self) {
        self.change_attempt(|it| (it.stage, it.wants_hint) = (PuzzleStage::Studied, false));
        self.study();
        self.suspended = None;
    }

    fn change_attempt(&mut self, change: impl FnOnce(&mut Attempt)) {
        self.attempt.as_mut().map(change);
    }
}
