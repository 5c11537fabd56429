//! The rules, taught on the board one move at a time.

use lasca_rules::{GameTree, NodeId, Rules};
use serde::Serialize;

/// A position with one thing to learn from it.
#[derive(Clone, Copy, Debug, Serialize, ts_rs::TS)]
pub struct Lesson {
    /// Its name.
    pub title: &'static str,
    /// The rule that it teaches.
    pub text: &'static str,
    /// What to do on the board.
    pub task: &'static str,
    /// What to say when that is done.
    pub success: &'static str,
    #[serde(skip)]
    position: &'static str,
    /// The moves that do the task, or none if every move does.
    #[serde(skip)]
    answers: &'static [&'static str],
}

/// The tutorial, in order.
pub static LESSONS: [Lesson; 8] = [
    Lesson {
        title: "Moving",
        text: "Lasca is played on the 25 dark squares. You have the light counters, called soldiers. A soldier steps one square diagonally forward, to an empty square.",
        task: "Choose a soldier in your front row, then the square that it should step to.",
        success: "That is a move. The two sides take turns, and White begins.",
        position: "startpos",
        answers: &[],
    },
    Lesson {
        title: "Capturing",
        text: "To capture, jump diagonally over an enemy next to you, to the empty square behind it. If you can capture, you must: no other move is allowed.",
        task: "Try the soldier on g1 first, and see why it may not move. Then jump from c3 over d4.",
        success: "Nothing leaves the board. The captured counter is now a prisoner under yours.",
        position: "g1w c3w d4b a7b",
        answers: &[],
    },
    Lesson {
        title: "Columns",
        text: "A stack of counters is a column. Its top counter, the commander, decides whose it is, and it always moves whole. If it can jump again after a capture, it must go on.",
        task: "Capture twice with the column on c1: choose each landing in turn.",
        success: "Each new prisoner goes to the bottom. Your column now holds three.",
        position: "c1wb d2b d4b g7b",
        answers: &[],
    },
    Lesson {
        title: "Freeing prisoners",
        text: "A jump takes only the commander. The rest of the column stays, and belongs to whoever is now on top.",
        task: "You have two captures. Choose the one that frees your two prisoners.",
        success: "The column on d4 is yours again, and with two guards it takes two captures to lose it.",
        position: "c3w b4b d4bww g7b",
        answers: &["c3xe5"],
    },
    Lesson {
        title: "Becoming an officer",
        text: "A soldier that reaches the far row becomes an officer, and is marked with a star. That ends the move.",
        task: "Make an officer.",
        success: "An officer keeps its rank for good, even while it is a prisoner.",
        position: "a1w d6w g5b",
        answers: &["d6-c7", "d6-e7"],
    },
    Lesson {
        title: "Officers",
        text: "An officer steps and jumps one square at a time, like a soldier, but backwards as well as forwards.",
        task: "Capture backwards with your officer.",
        success: "Officers can return to free prisoners that soldiers have passed.",
        position: "g1w d4bw e5W a7b",
        answers: &[],
    },
    Lesson {
        title: "Winning",
        text: "You win when your opponent has no legal move. One way is to leave no column with an enemy on top.",
        task: "Win in one move. One route takes both of Black's counters.",
        success: "Black has no column left, so you have won.",
        position: "c1w e1w d2b f4b",
        answers: &["c1xe3xg5"],
    },
    Lesson {
        title: "Blocking",
        text: "A side whose columns cannot move has lost too. And sixty plies, thirty moves each, without a capture or a promotion are a draw.",
        task: "Win by leaving Black's soldier no move.",
        success: "Black can neither step nor jump. You know all the rules: try a game at level 1.",
        position: "c1w g1w c3W a3b",
        answers: &["c3-b2"],
    },
];

impl Lesson {
    /// The position to play from.
    pub fn tree(&self) -> GameTree {
        GameTree::new(
            Rules::default(),
            self.position.parse().expect("a lesson's position is sound"),
        )
    }

    /// Whether the move that led to a node of [`Self::tree`] does the task. `None` at the start.
    pub fn is_solved_at(&self, tree: &GameTree, id: NodeId) -> Option<bool> {
        let played = tree.last_move(id)?.1.to_string();
        Some(self.answers.is_empty() || self.answers.contains(&played.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lesson_can_be_solved_and_one_with_answers_can_be_failed() {
        for lesson in LESSONS {
            let mut tree = lesson.tree();
            let legal = tree.game(NodeId::ROOT).legal_moves();
            let nodes: Vec<NodeId> = legal.iter().map(|&it| tree.add(NodeId::ROOT, it)).collect();
            let solved: Vec<NodeId> = nodes
                .iter()
                .copied()
                .filter(|&id| lesson.is_solved_at(&tree, id) == Some(true))
                .collect();
            assert!(!solved.is_empty(), "{}: {legal:?}", lesson.title);
            assert_eq!(solved.len() == nodes.len(), lesson.answers.is_empty(), "{}", lesson.title);
            let wins = tree.game(solved[0]).outcome().is_some();
            assert_eq!(wins, lesson.task.starts_with("Win"), "{}", lesson.title);
        }
    }
}
