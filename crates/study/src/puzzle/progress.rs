//! A person's record with puzzles.

use std::collections::{BTreeMap, BTreeSet};

use lasca_rules::Position;
use serde::{Deserialize, Serialize};

use super::Puzzle;

/// So many puzzles in a row without help lead to the next difficulty.
const STEPS_A_DIFFICULTY: u8 = 3;

/// How a puzzle was solved. The better way is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// After a hint, the solution or a wrong move.
    Aided,
    /// With none of those.
    Unaided,
}

/// Help with a puzzle, or its solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempted {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// How it was solved, or `None` if help was taken and it is still open.
    pub credit: Option<Credit>,
}

/// Puzzles are kept by position, so that this outlasts a change of the collection.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Progress {
    format: u32,
    #[serde(default)]
    solved: BTreeMap<String, Credit>,
    /// Those with which help has been taken since they were last solved.
    #[serde(default)]
    helped: BTreeSet<String>,
    /// Steps up through the difficulties.
    #[serde(default)]
    form: u8,
}

impl Progress {
    /// The version of its stored form.
    pub const FORMAT: u32 = 1;

    /// How the puzzle at a position was solved at best, if it has been.
    pub fn credit(&self, position: &Position) -> Option<Credit> {
        self.solved.get(&position.to_string()).copied()
    }

    /// Whether help has been taken with the puzzle at a position, and it has not been solved since.
    pub fn was_helped(&self, position: &Position) -> bool {
        self.helped.contains(&position.to_string())
    }

    /// The difficulty that suits the solver's recent results.
    pub fn difficulty(&self) -> u8 {
        (1 + self.form / STEPS_A_DIFFICULTY).min(Puzzle::MAX_DIFFICULTY)
    }

    /// Takes in what happened. The form moves a step, from within the puzzle's own difficulty.
    pub fn note(&mut self, Attempted { puzzle, credit }: &Attempted) {
        let (key, lowest) =
            (puzzle.position().to_string(), (puzzle.difficulty() - 1) * STEPS_A_DIFFICULTY);
        let step = self.form.clamp(lowest, lowest + STEPS_A_DIFFICULTY - 1);
        match credit {
            None => self.form = self.form.min(step.saturating_sub(1)),
            Some(Credit::Unaided) => self.form = self.form.max(step + 1),
            Some(Credit::Aided) => {}
        }
        if let Some(credit) = *credit {
            self.helped.remove(&key);
            let best = self.solved.entry(key).or_insert(credit);
            *best = credit.max(*best);
        } else {
            self.helped.insert(key);
        }
    }
}

impl Default for Progress {
    fn default() -> Self {
        Self { format: Self::FORMAT, solved: BTreeMap::new(), helped: BTreeSet::new(), form: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_clean_solutions_raise_the_difficulty_and_help_lowers_it() {
        let mut progress = Progress::default();
        let mut after = |difficulty: u8, credit: Option<Credit>| {
            let puzzle = Puzzle::builtin().iter().find(|it| it.difficulty() == difficulty);
            progress.note(&Attempted { puzzle: puzzle.unwrap().clone(), credit });
            progress.difficulty()
        };
        assert_eq!([(); 3].map(|()| after(1, Some(Credit::Unaided))), [1, 1, 2]);
        assert_eq!([after(2, None), after(4, Some(Credit::Unaided))], [1, 4]);
        assert_eq!([after(1, Some(Credit::Unaided)), after(5, None)], [4, 4]);
    }
}
