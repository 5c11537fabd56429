//! White's chances at each reviewed position, as a record's tags hold them.

use std::collections::{HashMap, HashSet};

use lasca_rules::{GameTree, NodeId, Step};

/// White's chances in percent before each ply of the main line, with `-` for one not reviewed.
const MAIN_TAG: &str = "Review";
/// Each reviewed variation as its moves from the start, with a percentage after those that have one.
/// A `;` parts two variations.
const VARIATIONS_TAG: &str = "ReviewOfVariations";

/// The percentages by node, so that they stay with their positions when the main line changes.
pub(crate) struct Chances(HashMap<NodeId, u8>);

impl Chances {
    /// What the tags say, given that they were written for a main line that ends at `main_end`.
    pub(crate) fn read(tree: &GameTree, main_end: NodeId) -> Self {
        let main =
            line_to(tree, main_end).into_iter().zip(main_percentages(tree).unwrap_or_default());
        let mut all: HashMap<_, _> =
            main.filter_map(|(id, percent)| Some((id, percent?))).collect();
        for line in tree.tag(VARIATIONS_TAG).unwrap_or_default().split(';') {
            line.split_whitespace().try_fold(NodeId::ROOT, |id, word| match percentage(word) {
                Some(percent) => {
                    all.insert(id, percent);
                    Some(id)
                }
                None => tree.child(id, tree.rules().read_move(tree.position(id), word).ok()?),
            });
        }
        Self(all)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn set(&mut self, id: NodeId, chances: f32) {
        self.0.insert(id, (100.0 * chances).round() as u8);
    }

    /// Writes both tags for the tree as it is now. The main line's goes at least as far as `through`.
    pub(crate) fn write(&self, tree: &mut GameTree, through: Option<NodeId>) {
        // A person's own tag of that name is no list of numbers.
        if let Some(own) = tree.tag(MAIN_TAG).filter(|_| main_percentages(tree).is_none()) {
            let text = format!("{MAIN_TAG}: {own}");
            tree.annotation_mut(NodeId::ROOT).add_comment(&text);
        }
        let main = Vec::from_iter(tree.line_from(NodeId::ROOT));
        let last = main.iter().rposition(|id| self.0.contains_key(id) || Some(*id) == through);
        let text = |id: &NodeId| self.0.get(id).map_or("-".to_owned(), u8::to_string);
        let main_text = last.map(|last| Vec::from_iter(main[..=last].iter().map(text)).join(" "));
        let variations = self.variations(tree, main.into_iter().collect());
        tree.set_tag(MAIN_TAG, main_text.as_deref());
        tree.set_tag(VARIATIONS_TAG, Some(variations.as_str()).filter(|text| !text.is_empty()));
    }

    /// A line for each reviewed node that is not `written` as part of another.
    fn variations(&self, tree: &GameTree, mut written: HashSet<NodeId>) -> String {
        let nodes =
            tree.steps().filter_map(|step| if let Step::Move(id) = step { Some(id) } else { None });
        let mut lines = Vec::new();
        for end in Vec::from_iter(nodes).into_iter().rev().filter(|id| self.0.contains_key(id)) {
            if !written.contains(&end) {
                let words = line_to(tree, end).into_iter().flat_map(|id| {
                    let percent = self.0.get(&id).filter(|_| written.insert(id));
                    [
                        tree.last_move(id).map(|(_, played)| played.to_string()),
                        percent.map(u8::to_string),
                    ]
                });
                lines.push(Vec::from_iter(words.flatten()).join(" "));
            }
        }
        lines.join("; ")
    }
}

/// The evaluations of a review of the main line, if the tree holds one.
pub(crate) fn evaluations(tree: &GameTree) -> Option<Vec<Option<f32>>> {
    let share = |percent: Option<u8>| percent.map(|it| f32::from(it) / 100.0);
    Some(main_percentages(tree)?.into_iter().map(share).collect())
}

/// The nodes from the start to `end`.
pub(super) fn line_to(tree: &GameTree, end: NodeId) -> Vec<NodeId> {
    let mut line = Vec::from_iter(tree.ancestors(end));
    line.reverse();
    line
}

fn main_percentages(tree: &GameTree) -> Option<Vec<Option<u8>>> {
    let read = |word: &str| if word == "-" { Some(None) } else { percentage(word).map(Some) };
    let all: Option<Vec<_>> = tree.tag(MAIN_TAG)?.split_whitespace().map(read).collect();
    all.filter(|all| !all.is_empty())
}

fn percentage(word: &str) -> Option<u8> {
    word.parse().ok().filter(|&percent| percent <= 100)
}
