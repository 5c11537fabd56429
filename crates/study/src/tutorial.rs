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
    #[serde(skip)]
    success: &'static str,
    #[serde(skip)]
    position: &'static str,
    /// Each group of legal moves that fails the task, with the reason.
    #[serde(skip)]
    wrong: &'static [(&'static str, &'static str)],
}

/// What comes of a move in a lesson.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Feedback {
    /// Whether it does the task.
    pub is_right: bool,
    /// What it shows, or why it does not.
    pub text: &'static str,
}

/// The tutorial, in order.
pub static LESSONS: [Lesson; 8] = [
    Lesson {
        title: "Moving",
        text: "Lasca is played on the 25 dark squares, each named by its letter and number, such as c3. You are White, with the light counters. Each counter begins as a soldier, which steps one square diagonally forward, to an empty square.",
        task: "Choose a soldier in your front row, then the square that it should step to.",
        success: "That is a move. White begins, and then the two sides take turns. One side's move is also called a ply.",
        position: "startpos",
        wrong: &[],
    },
    Lesson {
        title: "Capturing",
        text: "To capture, jump diagonally over an enemy next to you, to the empty square behind it. If you can capture, you must: no other move is allowed. A jump is written with an x, as in c3xe5.",
        task: "Try the soldier on g1 first, and see why it may not move. Then jump from c3 over d4.",
        success: "Nothing leaves the board. The captured counter is now a prisoner under yours, and the two make a stack called a column.",
        position: "g1w c3w d4b a7b",
        wrong: &[],
    },
    Lesson {
        title: "Columns",
        text: "A column always moves whole, and even a single counter counts as one. Its top counter is the commander, which decides whose it is. If it can jump again after a capture, it must go on.",
        task: "Capture twice with the column on c1: choose each landing in turn.",
        success: "Each new prisoner goes to the bottom. Your column now holds three.",
        position: "c1wb d2b d4b g7b",
        wrong: &[],
    },
    Lesson {
        title: "Freeing prisoners",
        text: "A jump takes only the commander. The rest of the column stays, and belongs to whoever is now on top.",
        task: "You have two captures. Choose the one that frees your two prisoners.",
        success: "The column on d4 is yours again. Your own counter under its commander is a guard, so Black would need two captures to win it back.",
        position: "c3w b4b d4bww g7b",
        wrong: &[(
            "c3xa5",
            "That takes the lone soldier on b4, which held no prisoners. Yours are under the commander on d4.",
        )],
    },
    Lesson {
        title: "Becoming an officer",
        text: "A soldier that reaches the far row becomes an officer, and is marked with a star. That ends the move.",
        task: "Make an officer.",
        success: "An officer keeps its rank for good, even while it is a prisoner.",
        position: "a1w d6w g5b",
        wrong: &[(
            "a1-b2",
            "That soldier is still five rows short. The one on d6 is a single step from the far row.",
        )],
    },
    Lesson {
        title: "Officers",
        text: "An officer steps and jumps one square at a time, like a soldier, but backwards as well as forwards.",
        task: "Capture backwards with your officer.",
        success: "Officers can return to free prisoners that soldiers have passed.",
        position: "g1w d4bw e5W a7b",
        wrong: &[],
    },
    Lesson {
        title: "Winning",
        text: "You win when your opponent has no legal move. One way is to leave no column with an enemy on top.",
        task: "Win in one move. One route takes both of Black's counters.",
        success: "Black has no column left, so you have won.",
        position: "c1w e1w d2b f4b",
        wrong: &[(
            "e1xc3",
            "From c3 there is no second jump, so the soldier on f4 is still Black's. Try the other capture.",
        )],
    },
    Lesson {
        title: "Blocking",
        text: "A side whose columns cannot move has lost too. And if sixty plies, thirty moves each, pass with no capture and no new officer, the game is drawn.",
        task: "Win by leaving Black's soldier no move.",
        success: "Black can neither step nor jump. You know all the rules: try a game at level 1.",
        position: "c1w g1w c3W a3b",
        wrong: &[
            (
                "c1-b2",
                "That fills b2 but empties c1, so Black can now jump you. Fill b2 with another column.",
            ),
            (
                "c1-d2 g1-f2 c3-b4 c3-d4 c3-d2",
                "Black's soldier can still step to b2, its only way forward.",
            ),
        ],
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

    /// What comes of the move that led to a node of [`Self::tree`]. `None` at the start.
    pub fn feedback(&self, tree: &GameTree, id: NodeId) -> Option<Feedback> {
        let played = tree.last_move(id)?.1.to_string();
        let wrong = self.wrong.iter().find(|(moves, _)| moves.split(' ').any(|it| it == played));
        Some(Feedback { is_right: wrong.is_none(), text: wrong.map_or(self.success, |it| it.1) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_moves_that_do_a_lessons_task_are_right() {
        let right = [
            "a3-b4 c3-b4 c3-d4 e3-d4 e3-f4 g3-f4",
            "c3xe5",
            "c1xe3xc5",
            "c3xe5",
            "d6-c7 d6-e7",
            "e5xc3",
            "c1xe3xg5",
            "c3-b2",
        ];
        for (lesson, expected) in LESSONS.iter().zip(right) {
            let (mut tree, mut found) = (lesson.tree(), Vec::new());
            for &played in tree.game(NodeId::ROOT).legal_moves().iter() {
                let node = tree.add(NodeId::ROOT, played);
                if lesson.feedback(&tree, node).unwrap().is_right {
                    assert_eq!(tree.game(node).outcome().is_some(), lesson.task.starts_with("Win"));
                    found.push(played.to_string());
                }
            }
            found.sort();
            assert_eq!(found.join(" "), expected);
        }
    }
}
