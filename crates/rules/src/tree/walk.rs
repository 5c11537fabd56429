use std::iter;

use super::{GameTree, NodeId};

/// One piece of a tree, in the order in which a record has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A move.
    Move(NodeId),
    /// A variation begins. It is an alternative to the last move of the line that it interrupts.
    Open,
    /// The innermost variation ends.
    Close,
}

enum Pending {
    Step(Step),
    /// All that follows a node.
    After(NodeId),
}

impl GameTree {
    /// Every move, each followed by its alternatives and then by the rest of its line.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        // An explicit stack, because a line can be far longer than the call stack allows.
        let mut stack = vec![Pending::After(NodeId::ROOT)];
        iter::from_fn(move || {
            loop {
                match stack.pop()? {
                    Pending::Step(step) => return Some(step),
                    Pending::After(id) => {
                        let [main, others @ ..] = self.children(id) else { continue };
                        stack.push(Pending::After(*main));
                        for &other in others.iter().rev() {
                            stack.extend([Pending::Step(Step::Close), Pending::After(other)]);
                            stack.extend([Step::Move(other), Step::Open].map(Pending::Step));
                        }
                        return Some(Step::Move(*main));
                    }
                }
            }
        })
    }
}
