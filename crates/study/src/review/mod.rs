//! Going over a game: where each side's chances fell, and what was better.

pub(crate) mod annotation;
pub(crate) mod chances;

use lasca_players::EngineSpec;
use lasca_rules::{Colour, Game, Move, Naming, Position};
use lasca_search::{Limits, Line, Score, Value};

use crate::Analyser;
use crate::wording::{fit, forced_win, percentage, sequence, whites_chances};

/// The nodes for each position of a review, unless another budget is given.
pub const REVIEW_NODES: u64 = 100_000;

/// The least fall in the mover's chances for each mark, worst first.
const MARKS: [(f32, &str, &str); 3] =
    [(0.3, "??", "blunder"), (0.16, "?", "mistake"), (0.08, "?!", "inaccuracy")];
/// This keeps most verdicts on one line of an 80-column screen.
const WIDTH_OF_A_BETTER_LINE: usize = 22;

/// What a search made of each move of a game.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Review {
    /// White's share of the point before each ply, and after the last. A review goes backwards, so
    /// one that was cut short lacks the first ones.
    pub evaluations: Vec<Option<f32>>,
    /// In the order of the game.
    pub mistakes: Vec<Mistake>,
}

/// A move that lowered its side's chances.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Mistake {
    /// The plies played, this one included.
    pub ply: usize,
    /// The position before it.
    pub position: Position,
    /// The move.
    pub played: Move,
    /// The mover's prospects with it.
    pub score: Score,
    /// The best move, and the play expected after that.
    pub better: Line,
    /// Its place in `MARKS`.
    grade: usize,
}

impl Review {
    /// Searches every position that had a choice, with an engine of its own, so that the same node
    /// limit always gives the same review. In the opening it takes the engine's [own atlas](EngineSpec::own_atlas),
    /// which sees further. `on_ply` is told how many plies are done.
    pub fn new(
        game: &Game,
        engine_spec: &EngineSpec,
        limits: &Limits,
        mut on_ply: impl FnMut(usize),
    ) -> Self {
        let mut analyser = Analyser::new(engine_spec, game.rules(), limits);
        let atlas = engine_spec.own_atlas(game.rules());
        // It gives the best line, or a line for every move if there is one to `judge`.
        let mut search = |position: &Position, judge: Option<Move>| {
            let lines = if judge.is_some() { usize::MAX } else { 1 };
            let known = atlas.and_then(|atlas| atlas.deep_lines(position, judge));
            known.unwrap_or_else(|| analyser.search(position, &Limits { lines, ..limits.clone() }))
        };
        let mut later = match game.outcome() {
            Some(outcome) => outcome.score_for(Colour::White),
            None => whites_chances(game.position(), search(game.position(), None)[0].score),
        };
        let plies: Vec<(Position, Move)> = game.plies().collect();
        let mut review = Self { evaluations: vec![None; plies.len() + 1], mistakes: Vec::new() };
        review.evaluations[plies.len()] = Some(later).filter(|_| !limits.stop.is_requested());
        // From the end backwards, so that each search starts out knowing what came of the position.
        for (ply, &(position, played)) in plies.iter().enumerate().rev() {
            let has_choice = position.legal_moves(game.rules().variant).len() > 1;
            let best = has_choice.then(|| search(&position, None).swap_remove(0));
            let now = best.as_ref().map_or(later, |best| whites_chances(&position, best.score));
            let fall = if position.mover() == Colour::White { now - later } else { later - now };
            // Two searches can differ by chance, so a fall is confirmed by one that scores every move.
            // The atlas has every move's score already, even if the search of the next position is blind to it.
            let is_known =
                || atlas.is_some_and(|it| it.deep_lines(&position, Some(played)).is_some());
            let is_suspect = best.is_some_and(|best| best.moves[0] != played)
                && (fall >= MARKS[2].0 || is_known());
            let lines = if is_suspect { search(&position, Some(played)) } else { Vec::new() };
            if limits.stop.is_requested() {
                break;
            }
            review.mistakes.extend(Mistake::find(ply + 1, position, played, &lines));
            (review.evaluations[ply], later) = (Some(now), now);
            on_ply(plies.len() - ply);
        }
        review.mistakes.reverse();
        review
    }

    /// Says which plies were left out, if it was cut short.
    pub fn shortfall(&self) -> Option<String> {
        shortfall(&self.evaluations)
    }
}

pub(crate) fn shortfall(evaluations: &[Option<f32>]) -> Option<String> {
    let (plies, missing) =
        (evaluations.len() - 1, evaluations.iter().filter(|it| it.is_none()).count());
    let done = plies.saturating_sub(missing);
    let is_the_end = evaluations[..missing].iter().all(Option::is_none);
    let which = if is_the_end { "the last " } else { "" };
    (missing > 0).then(|| {
        format!("The review was cut short: it covers only {which}{done} of {plies} plies.")
    })
}

impl Mistake {
    fn find(ply: usize, position: Position, played: Move, lines: &[Line]) -> Option<Self> {
        let (better, score) =
            (lines.first()?, lines.iter().find(|line| line.moves[0] == played)?.score);
        let fall = Value::from(better.score).chances() - Value::from(score).chances();
        let grade = MARKS.iter().position(|&(least, ..)| fall >= least)?;
        Some(Self { ply, position, played, score, better: better.clone(), grade })
    }

    /// `?!`, `?` or `??`.
    pub fn mark(&self) -> &'static str {
        MARKS[self.grade].1
    }

    /// The word for that mark.
    pub fn kind(&self) -> &'static str {
        MARKS[self.grade].2
    }

    /// What the move cost and what was better, such as `mistake, White 54% to 31%; better c3-d4 e5xc3`.
    pub fn verdict(&self, naming: Naming) -> String {
        let mover = self.position.mover();
        let chances = |score: Score| percentage(whites_chances(&self.position, score));
        let (before, after) = (self.better.score, self.score);
        let fall = match [before, after].map(|score| forced_win(mover, score)) {
            [None, None] => format!("White {} to {}", chances(before), chances(after)),
            [None, Some(loss)] => format!("White {} before, and now {loss}", chances(before)),
            [Some(win), loss] => {
                format!(
                    "{win} before, and now {}",
                    loss.unwrap_or(format!("White {}", chances(after)))
                )
            }
        };
        let line = sequence(naming, &self.position, &self.better.moves);
        format!("{}, {fall}; better {}", self.kind(), fit(&line, WIDTH_OF_A_BETTER_LINE))
    }
}
