use std::iter;

use super::{GameTree, NodeId};

/// One piece of a tree, in the order in which a record has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A move.
    Move(NodeId),
    /// A variation begins. It is an alternative to the last move of the line that it interrupts, or
    /// it goes on from the end of the main line.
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
                        let main = self.next(id);
                        stack.extend(main.map(Pending::After));
                        for &other in self.children(id).iter().rev().filter(|&&it| Some(it) != main)
                        {
                            stack.extend([Pending::Step(Step::Close), Pending::After(other)]);
                            stack.extend([Step::Move(other), Step::Open].map(Pending::Step));
                        }
                        stack.extend(main.map(Step::Move).map(Pending::Step));
                    }
                }
            }
        })
    }
}
