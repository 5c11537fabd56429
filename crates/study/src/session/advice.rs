//! Hints, the best lines, and proofs, for the position on the board.

use lasca_rules::{Move, Outcome};
use lasca_search::{Analysis, Solution};

use super::{Purpose, Refusal, Session};
use crate::Task;
use crate::wording::{proved, sequence};

/// Far more than level 9 searches.
const USUAL_NODES: u64 = 600_000;
/// Each `deeper` multiplies the nodes by this, at most `MAX_DEEPENINGS` times.
const DEEPENING: u64 = 8;
const MAX_DEEPENINGS: u32 = 3;
const PROOF_NODES: u64 = 30_000_000;
pub(super) const LINES_SHOWN: usize = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Advice {
    pub shows_evaluation: bool,
    pub shows_lines: bool,
    pub analysis: Option<Analysis>,
    /// The analysis will go no deeper unless that is asked for.
    is_final: bool,
    wants_hint: bool,
    deepenings: u32,
}

impl Advice {
    pub(super) fn new(is_shown: bool) -> Self {
        Self { shows_evaluation: is_shown, shows_lines: is_shown, ..Self::default() }
    }

    pub(super) fn forget_position(&mut self) {
        *self = Self {
            shows_evaluation: self.shows_evaluation,
            shows_lines: self.shows_lines,
            ..Self::default()
        };
    }

    pub(super) fn hint(&self) -> Option<Move> {
        self.analysis.as_ref().filter(|_| self.wants_hint && self.is_final)?.best_move()
    }
}

impl Session {
    pub(super) fn ask_for_analysis(&mut self) {
        let Advice { shows_evaluation, shows_lines, wants_hint, is_final, deepenings, .. } =
            self.advice;
        let is_wanted = shows_evaluation || shows_lines || wants_hint || self.retrying.is_some();
        if !is_wanted
            || self.ending().is_some()
            || (self.is_engines_turn() && !self.is_looking_back())
        {
            self.abandon(Purpose::Analysis);
        } else if !is_final && self.requests.get(Purpose::Analysis).is_none() {
            // A second try can be any move, and each needs a score.
            let lines = if self.retrying.is_some() { usize::MAX } else { LINES_SHOWN };
            let usual = self.setup.analysis_nodes.filter(|_| shows_lines).unwrap_or(USUAL_NODES);
            let task = Task::Analyse(*self.position(), lines, usual * DEEPENING.pow(deepenings));
            self.request(Purpose::Analysis, task);
        }
    }

    pub(super) fn take_analysis(&mut self, analysis: Analysis) {
        self.requests.close(Purpose::Analysis);
        (self.advice.analysis, self.advice.is_final) = (Some(analysis), true);
        self.announce_hint();
    }

    pub(super) fn hint(&mut self) -> Result<(), Refusal> {
        self.check_not_over()?;
        self.check_turn().map_err(|_| "It is not your move.")?;
        self.advice.wants_hint = true;
        self.announce_hint();
        Ok(())
    }

    fn announce_hint(&mut self) {
        if let Some(hint) = self.advice.hint() {
            self.say(format!("Hint: {}", self.naming().write(self.position(), hint)));
        }
    }

    pub(super) fn deepen(&mut self) {
        self.abandon(Purpose::Analysis);
        self.advice.deepenings = MAX_DEEPENINGS.min(self.advice.deepenings + 1);
        (self.advice.is_final, self.advice.shows_lines) = (false, true);
    }

    pub(super) fn solve(&mut self) -> Result<(), Refusal> {
        self.check_not_over()?;
        self.ask_for_proof();
        self.say("Looking for a proof...");
        Ok(())
    }

    pub(super) fn ask_for_proof(&mut self) {
        self.request(Purpose::Proof, Task::Solve(*self.position(), PROOF_NODES));
    }

    pub(super) fn take_solution(&mut self, solution: Option<Solution>) {
        self.requests.close(Purpose::Proof);
        let Some(solution) = solution else {
            return self.say("No proof was found. The solver does best with few columns.");
        };
        if !self.help_with_puzzle(&solution) {
            self.say(self.proof_in_words(&solution));
            self.proofs.insert(self.at, solution);
        }
    }

    pub(super) fn proof_in_words(&self, solution: &Solution) -> String {
        match solution.outcome {
            Outcome::Draw => format!("{}.", proved(solution)),
            Outcome::Win(_) => {
                let moves = sequence(self.naming(), self.position(), &solution.line);
                format!("{}: {}", proved(solution), moves.join(" "))
            }
        }
    }
}
