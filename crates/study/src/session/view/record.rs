//! The parts of the view that change only with the record.

use lasca_rules::{Colour, GameTree, Naming, NodeId, Step};
use serde::Serialize;

use crate::Session;
use crate::review::annotation::verdict;
use crate::review::chances::evaluations;
use crate::review::shortfall;

/// The whole game. Making one takes time in its size, so screens keep it for a
/// [revision](Session::revision).
#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
#[ts(rename = "Tree")]
pub struct RecordView {
    /// The comment on the start.
    pub comment: String,
    /// The moves and variations, in the order of a record.
    pub entries: Vec<Entry>,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: &'static str,
    /// The review of the main line, if it has one.
    pub review: Option<ReviewView>,
}

/// One piece of the move tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Entry {
    /// A move.
    Move(Ply),
    /// A variation begins.
    Open,
    /// It ends.
    Close,
}

/// A move of the record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Ply {
    /// The node that it leads to.
    pub node: NodeId,
    /// Its number, such as `3.` or `3...`.
    pub label: String,
    /// Who plays it.
    pub mover: Colour,
    /// The move.
    pub text: String,
    /// Its marks.
    pub marks: String,
    /// The comment before it.
    pub introduction: String,
    /// The comment after it.
    pub comment: String,
    /// Whether the record has another move in its place.
    pub has_alternatives: bool,
}

impl Ply {
    /// `None` for the root.
    pub(super) fn new(tree: &GameTree, naming: Naming, node: NodeId) -> Option<Self> {
        let ((before, played), annotation) = (tree.last_move(node)?, tree.annotation(node));
        let marks: Vec<String> = annotation.glyphs.iter().map(ToString::to_string).collect();
        Some(Self {
            node,
            label: tree.move_label(node),
            mover: before.mover(),
            text: naming.write(before, played),
            marks: marks.join(" "),
            introduction: annotation.introduction().to_owned(),
            comment: match verdict(tree, node) {
                Some(found) => format!("{} {}", found.own_comment, found.text).trim().to_owned(),
                None => annotation.comment().to_owned(),
            },
            has_alternatives: tree.children(tree.parent(node)?).len() > 1,
        })
    }
}

/// A review, as a record holds it.
#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
#[ts(rename = "Review")]
pub struct ReviewView {
    /// The nodes of the line from its start, each with White's share of the point if that is known.
    pub chances: Vec<(NodeId, Option<f32>)>,
    /// In the order of the game.
    pub mistakes: Vec<MistakeView>,
    /// Says which plies were left out, if it was cut short.
    pub shortfall: Option<String>,
    /// White's and Black's.
    pub summaries: [ReviewSummary; 2],
}

/// How one side played.
#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct ReviewSummary {
    /// Its moves that are marked `?!`, `?` and `??`.
    pub marked: [usize; 3],
    /// The mean fall in its chances with each of its reviewed moves, as a share of the point.
    pub mean_loss: f32,
}

impl ReviewSummary {
    fn new(
        side: Colour,
        first: Colour,
        evaluations: &[Option<f32>],
        mistakes: &[MistakeView],
    ) -> Self {
        let count = |mark: &str| {
            mistakes.iter().filter(|it| (it.ply.mover, it.mark) == (side, mark)).count()
        };
        let sign = if side == Colour::White { 1.0 } else { -1.0 };
        let own = evaluations.array_windows().skip(usize::from(side != first)).step_by(2);
        let losses = Vec::from_iter(
            own.filter_map(|&[before, after]| Some((sign * (before? - after?)).max(0.0))),
        );
        Self {
            marked: ["?!", "?", "??"].map(count),
            mean_loss: losses.iter().sum::<f32>() / losses.len().max(1) as f32,
        }
    }
}

/// A move that a review has marked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct MistakeView {
    /// The move.
    pub ply: Ply,
    /// `?!`, `?` or `??`.
    pub mark: &'static str,
    /// What it cost, and what was better.
    pub verdict: String,
}

impl ReviewView {
    /// The review of a tree's main line, if it has one.
    pub fn of(tree: &GameTree, naming: Naming) -> Option<Self> {
        let evaluations = evaluations(tree)?;
        let mistake = |node: NodeId| {
            let found = verdict(tree, node)?;
            Some(MistakeView {
                ply: Ply::new(tree, naming, node)?,
                mark: found.mark,
                verdict: found.text.to_owned(),
            })
        };
        let mistakes = Vec::from_iter(tree.line_from(NodeId::ROOT).filter_map(mistake));
        let first = tree.position(NodeId::ROOT).mover();
        Some(Self {
            summaries: Colour::ALL
                .map(|side| ReviewSummary::new(side, first, &evaluations, &mistakes)),
            mistakes,
            shortfall: shortfall(&evaluations),
            chances: tree.line_from(NodeId::ROOT).zip(evaluations).collect(),
        })
    }
}

impl Session {
    /// The whole game, with its variations and its review.
    pub fn record_view(&self) -> RecordView {
        let entry = |step: Step| match step {
            Step::Move(node) => Ply::new(&self.tree, self.naming(), node).map(Entry::Move),
            Step::Open => Some(Entry::Open),
            Step::Close => Some(Entry::Close),
        };
        RecordView {
            comment: self.tree.annotation(NodeId::ROOT).comment().to_owned(),
            entries: self.tree.steps().filter_map(entry).collect(),
            result: self.tree.result_text(),
            review: ReviewView::of(&self.tree, self.naming()),
        }
    }
}
