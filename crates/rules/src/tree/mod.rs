//! A game with its variations, marks and comments.

pub(crate) mod annotation;
mod walk;

use std::iter;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Game, Move, Outcome, Position, Rules};
pub use annotation::Annotation;
pub use walk::Step;

/// A position in a [`GameTree`], and the move that led to it. It means nothing in another tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ts-rs", derive(ts_rs::TS))]
pub struct NodeId(u32);

impl NodeId {
    /// The start, before any move.
    pub const ROOT: Self = Self(0);
}

/// A whole record: tags, a result, and a tree of moves. Each first child goes on with its line, except
/// where [`Self::end_at`] has ended the main line.
///
/// ```
/// use lasca_rules::{GameTree, NodeId, Rules};
///
/// let mut tree = GameTree::read_all("1. c3-d4! (1. a3-b4 {the Wing}) e5xc3", Rules::default())?.remove(0);
/// tree.promote(tree.children(NodeId::ROOT)[1]);
/// assert!(tree.to_string().ends_with("1. a3-b4 {the Wing} (1. c3-d4! e5xc3) *\n"));
/// # Ok::<(), lasca_rules::RecordError>(())
/// ```
#[derive(Clone, Debug)]
pub struct GameTree {
    rules: Rules,
    /// A removed node keeps its place here, so that no id is ever used twice.
    nodes: Vec<Node>,
    /// Where the main line has been ended, so that any move from there is a variation.
    end: Option<NodeId>,
    title: String,
    /// The stated result of the main line.
    pub result: Option<Outcome>,
    /// Tags such as `White` and `Black`, but not those for the rules and the start. It has the tag
    /// `Result` only if that says something else than [`Self::result`], such as a result in words.
    pub tags: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
struct Node {
    /// The parent, and the move from it.
    origin: Option<(NodeId, Move)>,
    position: Position,
    ply: u32,
    children: SmallVec<[NodeId; 2]>,
    annotation: Annotation,
}

impl Node {
    fn new(origin: Option<(NodeId, Move)>, position: Position, ply: u32) -> Self {
        Self { origin, position, ply, children: SmallVec::new(), annotation: Annotation::default() }
    }
}

impl GameTree {
    /// The deepest that variations may be nested in a record that is read.
    pub const MAX_NESTING: usize = 1000;
    /// The most moves, over all its variations, in a game that is read.
    pub const MAX_MOVES: usize = 500_000;

    /// A tree with no moves and no tags.
    pub fn new(rules: Rules, start: Position) -> Self {
        let nodes = vec![Node::new(None, start, 0)];
        Self { rules, nodes, end: None, title: String::new(), result: None, tags: Vec::new() }
    }

    /// The rules it is played under.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The prose above its tags, or nothing.
    pub fn title(&self) -> &str {
        &self.title
    }

    pub(crate) fn set_title(&mut self, text: &str) {
        self.title = annotation::writable(text);
    }

    /// The value of the first tag with a name, in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// Adds a tag, or changes it.
    #[must_use]
    pub fn with_tag(mut self, name: &str, value: &str) -> Self {
        self.set_tag(name, Some(value));
        self
    }

    /// Gives a tag a value, or with `None` takes it away.
    pub fn set_tag(&mut self, name: &str, value: Option<&str>) {
        match (self.tags.iter().position(|(own, _)| own.eq_ignore_ascii_case(name)), value) {
            (Some(place), Some(value)) => self.tags[place].1 = value.to_owned(),
            (Some(place), None) => drop(self.tags.remove(place)),
            (None, Some(value)) => self.tags.push((name.to_owned(), value.to_owned())),
            (None, None) => {}
        }
    }

    /// Whether an id is of a node that is in the tree now. Every other method expects one that is.
    pub fn contains(&self, id: NodeId) -> bool {
        let is_attached =
            |id: NodeId| self.parent(id).is_none_or(|parent| self.children(parent).contains(&id));
        (id.0 as usize) < self.nodes.len() && self.ancestors(id).all(is_attached)
    }

    /// The position at a node.
    pub fn position(&self, id: NodeId) -> &Position {
        &self.node(id).position
    }

    /// The plies from the start to a node.
    pub fn ply(&self, id: NodeId) -> usize {
        self.node(id).ply as usize
    }

    /// The node before, unless this is the root.
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).origin.map(|(parent, _)| parent)
    }

    /// The move that led to a node, with the position in which it was played.
    pub fn last_move(&self, id: NodeId) -> Option<(&Position, Move)> {
        self.node(id).origin.map(|(parent, played)| (self.position(parent), played))
    }

    /// The number that stands before a node's move: `3.` for White's and `3...` for Black's.
    pub fn move_label(&self, id: NodeId) -> String {
        self.ply_label(self.ply(id))
    }

    /// The same for any move that brings the plies to this number.
    pub fn ply_label(&self, ply: usize) -> String {
        let half_moves = ply + self.position(NodeId::ROOT).mover().index();
        format!("{}{}", half_moves.div_ceil(2), if half_moves % 2 == 1 { "." } else { "..." })
    }

    /// The nodes one move on: the line's own next move, and then its variations.
    pub fn children(&self, id: NodeId) -> &[NodeId] {
        &self.node(id).children
    }

    /// The child that a move leads to, if the tree has it.
    pub fn child(&self, id: NodeId, played: Move) -> Option<NodeId> {
        let mut children = self.children(id).iter().copied();
        children.find(|&child| self.node(child).origin == Some((id, played)))
    }

    /// A node, its parent, and so on back to the root.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(id), |&id| self.parent(id))
    }

    /// The child that goes on with a node's line, if that does not end there.
    pub fn next(&self, id: NodeId) -> Option<NodeId> {
        self.children(id).first().copied().filter(|_| self.end != Some(id))
    }

    /// A node and all that follow it in its line.
    pub fn line_from(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(id), |&id| self.next(id))
    }

    /// The end of the main line.
    pub fn end(&self) -> NodeId {
        self.end.unwrap_or_else(|| self.end_of_line(NodeId::ROOT))
    }

    /// The end of a node's line.
    pub fn end_of_line(&self, id: NodeId) -> NodeId {
        self.line_from(id).last().unwrap_or(id)
    }

    /// The first move of the innermost variation that a node is in, or `None` on the main line.
    pub fn variation_start(&self, id: NodeId) -> Option<NodeId> {
        self.ancestors(id).find(|&id| self.parent(id).is_some_and(|up| self.next(up) != Some(id)))
    }

    /// The game from the start to a node.
    pub fn game(&self, id: NodeId) -> Game {
        let moves: Vec<Move> =
            self.ancestors(id).filter_map(|id| Some(self.node(id).origin?.1)).collect();
        let mut game = Game::new(self.rules, *self.position(NodeId::ROOT));
        moves.into_iter().rev().for_each(|played| game.play(played));
        game
    }

    /// The game along the main line.
    pub fn main_line(&self) -> Game {
        self.game(self.end())
    }

    /// A node's marks and comments.
    pub fn annotation(&self, id: NodeId) -> &Annotation {
        &self.node(id).annotation
    }

    /// The same, to change.
    pub fn annotation_mut(&mut self, id: NodeId) -> &mut Annotation {
        &mut self.node_mut(id).annotation
    }

    /// Adds a legal move as a node's last child, even if it has that move already.
    pub fn add(&mut self, id: NodeId, played: Move) -> NodeId {
        let (child, parent) = (NodeId(self.nodes.len() as u32), self.node(id));
        self.nodes.push(Node::new(
            Some((id, played)),
            parent.position.after(played),
            parent.ply + 1,
        ));
        self.node_mut(id).children.push(child);
        child
    }

    /// Makes the line through a node the main line.
    pub fn promote(&mut self, mut id: NodeId) {
        if self.variation_start(id).is_some() {
            self.end = None;
        }
        while let Some(parent) = self.parent(id) {
            self.node_mut(parent).children.sort_by_key(|&child| child != id);
            id = parent;
        }
    }

    /// Makes the main line go to a node and no further. Moves from there are variations, also those
    /// that are added later.
    pub fn end_at(&mut self, id: NodeId) {
        self.promote(id);
        self.end = Some(id);
    }

    /// A record gives a variation from the end of its main line by repeating the last move, as in
    /// `2. b2xd4 (2. b2xd4 c5-b4)`. This hangs such variations from the end itself.
    pub(crate) fn join_repeated_end(&mut self) {
        let end = self.end();
        let Some((parent, _)) = self.node(end).origin else { return };
        for repeat in self.node(parent).children.clone().into_iter().skip(1) {
            let Node { origin, children, annotation, .. } = self.node(repeat).clone();
            let is_bare = annotation.glyphs.is_empty() && annotation.comment().is_empty();
            if let Some(&first) = children.first()
                && origin == self.node(end).origin
                && is_bare
            {
                annotation::append(
                    &mut self.annotation_mut(first).introduction,
                    &annotation.introduction,
                );
                for &child in &children {
                    self.node_mut(child).origin.iter_mut().for_each(|(parent, _)| *parent = end);
                }
                self.node_mut(end).children.extend(children);
                self.remove(repeat);
                self.end = Some(end);
            }
        }
    }

    /// Removes a move and all that follows it. The root stays.
    pub fn remove(&mut self, id: NodeId) {
        if let Some(parent) = self.parent(id) {
            self.node_mut(parent).children.retain(|child| *child != id);
        }
        self.end = self.end.filter(|&end| self.contains(end));
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0 as usize]
    }
}

impl From<&Game> for GameTree {
    /// A record with the game's result on the board, and no tags.
    fn from(game: &Game) -> Self {
        let mut tree = Self { result: game.outcome(), ..Self::new(game.rules(), *game.start()) };
        game.moves().iter().fold(NodeId::ROOT, |id, &played| tree.add(id, played));
        tree
    }
}

impl PartialEq for GameTree {
    /// Compares what a record would hold, whatever order the moves were added in.
    fn eq(&self, other: &Self) -> bool {
        let mut waiting = vec![(NodeId::ROOT, NodeId::ROOT)];
        while let Some((own, theirs)) = waiting.pop() {
            let (own, theirs) = (self.node(own), other.node(theirs));
            let played = |node: &Node| node.origin.map(|(_, played)| played);
            if (own.position, played(own), &own.annotation, own.children.len())
                != (theirs.position, played(theirs), &theirs.annotation, theirs.children.len())
            {
                return false;
            }
            waiting.extend(iter::zip(own.children.clone(), theirs.children.clone()));
        }
        (self.rules, &self.title, self.result, &self.tags, self.ply(self.end()))
            == (other.rules, &other.title, other.result, &other.tags, other.ply(other.end()))
    }
}

impl Eq for GameTree {}
