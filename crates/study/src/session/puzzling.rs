//! Solving puzzles, one after another. The solver's moves are the game, and a refutation or the
//! solution is a variation from its end.

use std::sync::Arc;

use lasca_rules::{GameTree, NodeId, Outcome, Rules};
use lasca_search::{Line, Score, Solution};

use super::view::{Judgement, PuzzleStage, PuzzleView};
use super::{Command, Effect, News, Purpose, Refusal, Session, Setup};
use crate::wording::{fit, forced_win, outlook, plies, sequence};
use crate::{Attempted, Credit, Defence, Progress, Puzzle, Task};

/// The most characters of a refutation's line that are given, and the most plies that are shown.
const LINE_WIDTH: usize = 40;
const REFUTATION_PLIES: usize = 5;

/// How the puzzle on the board is going.
#[derive(Clone, Debug)]
pub(super) struct Attempt {
    puzzles: Arc<[Puzzle]>,
    /// As it was before the first of them.
    progress: Arc<Progress>,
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
}

impl Session {
    /// A session on the first of some puzzles, of which there must be one. Its
    /// [sequel](Self::sequel) is the next. Help that was taken earlier still counts.
    pub fn on_puzzles(puzzles: Vec<Puzzle>, progress: Progress, setup: Setup) -> Self {
        Self::on_puzzle(puzzles.into(), Arc::new(progress), 0, setup)
    }

    fn on_puzzle(
        puzzles: Arc<[Puzzle]>,
        progress: Arc<Progress>,
        index: usize,
        setup: Setup,
    ) -> Self {
        let position = *puzzles[index].position();
        let setup =
            Setup { engine_side: Some(!position.mover()), clock: None, is_study: false, ..setup };
        let credit = if progress.was_helped(&position) { Credit::Aided } else { Credit::Unaided };
        let attempt = Attempt {
            puzzles,
            progress,
            index,
            stage: PuzzleStage::Open,
            credit,
            wants_hint: false,
        };
        let tree = GameTree::new(Rules::default(), position);
        let mut session = Self { attempt: Some(attempt), ..Self::new(tree, setup) };
        session.tree.set_tag(&(!position.mover()).to_string(), Some("the defence"));
        session
    }

    /// Whether the board is a puzzle's, and so is not worth saving unasked.
    pub fn is_on_puzzle(&self) -> bool {
        self.attempt.is_some()
    }

    /// Whether a refutation or the solution is there to be stepped through.
    pub(super) fn is_showing_answer(&self) -> bool {
        matches!(self.stage(), Some(PuzzleStage::Refuted | PuzzleStage::Shown))
    }

    fn stage(&self) -> Option<PuzzleStage> {
        self.attempt.as_ref().map(|attempt| attempt.stage)
    }

    pub(super) fn next_puzzle(&self) -> Option<Self> {
        let Attempt { puzzles, progress, index, .. } = self.attempt.clone()?;
        let index = (index + 1).min(puzzles.len() - 1);
        Some(Self::on_puzzle(puzzles, progress, index, self.setup.clone()))
    }

    /// Carries out what a command means in a puzzle, and returns any ordinary command that is left.
    pub(super) fn obey_in_puzzle(&mut self, command: Command) -> Result<Option<Command>, Refusal> {
        use Command::*;
        use PuzzleStage::*;
        let Some(attempt) = &self.attempt else { return Ok(Some(command)) };
        let wants_next = matches!(command, New | Rematch(_))
            || (matches!(command, Forward | Redo)
                && attempt.stage == Solved
                && self.at == self.tree.end());
        match (&command, attempt.stage) {
            _ if wants_next && attempt.has_next() => return Ok(Some(New)),
            _ if wants_next => return Err("This is the last puzzle.".into()),
            (Choose(_), Shown) => self.withdraw_answer(),
            (Type(text), Shown) if Command::parse(text).is_none() => self.withdraw_answer(),
            (_, Studied)
            | (Type(_) | Choose(_) | Unchoose | LetGo | Moves | Flip | Numbers, _)
            | (Back | Forward | Last | Position | Save(_) | Stop | Study | Help | Quit, _)
            | (Undo, Open)
            | (Redo, Refuted | Shown) => {}
            (Resign, _) => return Ok(Some(Study)),
            (_, Solved) => self.study(),
            (Undo | Retry, Refuted | Shown) => {
                self.withdraw_answer();
                return Ok(None);
            }
            (Retry | First, _) => {
                self.withdraw_answer();
                self.move_game_to(NodeId::ROOT);
                return Ok(None);
            }
            (Hint | Solve, _) => {
                self.withdraw_answer();
                self.check_turn()?;
                self.take_help();
                self.change_attempt(|it| it.wants_hint = command == Hint);
                self.ask_for_proof();
                return Ok(None);
            }
            _ => {
                return Err(
                    "That is not possible until the puzzle is solved or left for study.".into()
                );
            }
        }
        Ok(Some(command))
    }

    /// The plies in which the puzzle must still be won, while it is being tried.
    fn plies_left(&self) -> Option<u8> {
        let attempt = self.attempt.as_ref().filter(|it| it.stage == PuzzleStage::Open)?;
        Some(attempt.puzzle().solution().len().saturating_sub(self.tree.ply(self.tree.end())) as u8)
    }

    pub(super) fn defence_task(&self) -> Option<Task> {
        Some(Task::Defend(*self.game_position(), self.plies_left()?))
    }

    pub(super) fn take_defence(&mut self, defence: Defence) {
        self.requests.close(Purpose::Reply);
        let tried = self.tree.end();
        match defence {
            Defence::Longest(reply) => {
                self.play_engines_move(reply);
                self.say(format!("{} is right.", self.numbered_move(tried)));
            }
            Defence::Refutation(line) => {
                self.take_help();
                self.change_attempt(|it| it.stage = PuzzleStage::Refuted);
                self.forget_other_tries();
                let nodes =
                    self.add_line(tried, &line.moves[..line.moves.len().min(REFUTATION_PLIES)]);
                self.go_to(nodes[1]);
                self.tell(News::EngineMoved);
                self.say(self.describe_refutation(&line));
            }
        }
    }

    fn describe_refutation(&self, line: &Line) -> String {
        let (position, solver) = (self.game_position(), !self.game_position().mover());
        let outlook = match forced_win(!solver, line.score) {
            Some(_) if line.score < Score::DRAW => format!("{solver} wins, but more slowly"),
            _ => outlook(position, line.score),
        };
        let moves = fit(&sequence(self.naming(), position, &line.moves), LINE_WIDTH);
        format!("That does not win in time: {moves}. {outlook}.")
    }

    /// Uses a proof as a puzzle's hint or solution, and returns whether it did. A hint is the first
    /// move's column, or once that is chosen, all of it.
    pub(super) fn help_with_puzzle(&mut self, solution: &Solution) -> bool {
        let attempt = self.attempt.as_ref().filter(|it| it.stage == PuzzleStage::Open);
        let (Some(attempt), Some(&best)) = (attempt, solution.line.first()) else { return false };
        if !attempt.wants_hint {
            self.change_attempt(|it| it.stage = PuzzleStage::Shown);
            self.forget_other_tries();
            self.add_line(self.at, &solution.line);
            self.route.clear();
            self.say(self.proof_in_words(solution));
        } else if self.route.first() == Some(&best.from()) {
            self.say(format!("Hint: {}", self.naming().write(self.position(), best)));
        } else {
            self.route = vec![best.from()];
            self.say(format!("Hint: move the column on {}.", self.naming().square(best.from())));
        }
        true
    }

    /// Notices a win. A line that is too slow is refuted before it gets that far.
    pub(super) fn check_solved(&mut self) {
        let Some(attempt) = self.attempt.as_mut().filter(|it| it.stage == PuzzleStage::Open) else {
            return;
        };
        let (puzzle, credit) = (attempt.puzzle().clone(), attempt.credit);
        if self.tree.result == Some(Outcome::Win(puzzle.position().mover())) {
            attempt.stage = PuzzleStage::Solved;
            let themes = Vec::from_iter(puzzle.themes().iter().map(ToString::to_string));
            let length = plies(self.tree.ply(self.at) as u64);
            let how = if credit == Credit::Unaided { "without help" } else { "with help" };
            self.say(format!("Solved {how}, in {length}: {}.", themes.join(", ")));
            self.effects
                .push(Effect::Attempted(Box::new(Attempted { puzzle, credit: Some(credit) })));
        }
    }

    fn take_help(&mut self) {
        if let Some(attempt) = self.attempt.as_mut().filter(|it| it.credit == Credit::Unaided) {
            attempt.credit = Credit::Aided;
            self.effects.push(Effect::Attempted(Box::new(Attempted {
                puzzle: attempt.puzzle().clone(),
                credit: None,
            })));
        }
    }

    /// Goes back to where the solver was before a wrong move, or before the solution was shown.
    fn withdraw_answer(&mut self) {
        if self.is_showing_answer() {
            let end = self.tree.end();
            let before =
                self.tree.parent(end).filter(|_| self.stage() == Some(PuzzleStage::Refuted));
            let before = before.unwrap_or(end);
            self.move_game_to(before);
            self.forget_other_tries();
            self.change_attempt(|it| it.stage = PuzzleStage::Open);
        }
    }

    /// Removes all moves from the end of the game, so that an answer is the only line from there.
    fn forget_other_tries(&mut self) {
        for child in self.tree.children(self.tree.end()).to_vec() {
            self.edit().remove(child);
        }
    }

    /// Study shows the answer, so it counts as help with a puzzle that is not yet solved.
    pub(super) fn leave_puzzle(&mut self) {
        if self.stage() == Some(PuzzleStage::Open) {
            self.take_help();
        }
        self.change_attempt(|it| it.stage = PuzzleStage::Studied);
    }

    fn change_attempt(&mut self, change: impl FnOnce(&mut Attempt)) {
        self.attempt.as_mut().map(change);
    }

    pub(super) fn puzzle_status(&self) -> Option<String> {
        let (end, mover) = (self.tree.end(), self.game_position().mover());
        match self.stage()? {
            PuzzleStage::Open if !self.is_engines_turn() && !self.is_looking_back() => {
                Some(format!("{mover} to move and win in {}.", plies(self.plies_left()?)))
            }
            PuzzleStage::Refuted => {
                let (before, reply) = self.tree.last_move(*self.tree.children(end).first()?)?;
                let reply = self.naming().write(before, reply);
                Some(format!("Not {}: {mover} answers {reply}.", self.numbered_move(end)))
            }
            PuzzleStage::Shown => Some(format!("This is how {mover} wins.")),
            _ => None,
        }
    }

    pub(super) fn puzzle_view(&self) -> Option<PuzzleView> {
        let attempt = self.attempt.as_ref()?;
        let is_over = matches!(attempt.stage, PuzzleStage::Solved | PuzzleStage::Studied);
        Some(PuzzleView {
            number: attempt.puzzle().number(),
            has_next: attempt.has_next(),
            difficulty: attempt.puzzle().difficulty(),
            themes: if is_over { attempt.puzzle().themes() } else { Vec::new() },
            stage: attempt.stage,
            credit: attempt.credit,
            judgement: self.judgement().filter(|_| attempt.stage != PuzzleStage::Studied),
        })
    }

    /// The verdict on the solver's last move, while that or its answer is on the board.
    fn judgement(&self) -> Option<Judgement> {
        let tried = self.tree.ancestors(self.at).take(2).find(|&id| self.tree.ply(id) % 2 == 1)?;
        let is_last = tried == self.tree.end();
        let is_judged =
            self.tree.variation_start(tried).is_none() && !(is_last && self.is_engines_turn());
        let is_right = !is_last || self.stage() != Some(PuzzleStage::Refuted);
        is_judged.then_some(Judgement { square: self.tree.last_move(tried)?.1.to(), is_right })
    }
}
