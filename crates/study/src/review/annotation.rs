//! A review as part of a record: a mark, a comment and a variation at each mistake, and a tag with
//! White's chances. Screens read it back from there, so a saved review is shown like a fresh one.

use lasca_rules::{GameTree, Glyph, Move, Naming, NodeId};

use super::chances::{Chances, line_to};
use super::{MARKS, Review};

/// The most plies of a better line that become a variation.
const VARIATION_PLIES: usize = 8;

impl Review {
    /// Writes itself into the line that ends at `end`, in place of what an earlier review said of
    /// the same positions. A person's own marks and comments stay.
    pub fn annotate(&self, tree: &mut GameTree, end: NodeId, naming: Naming) {
        let line = line_to(tree, end);
        for (&id, before) in line[1..].iter().zip(&self.evaluations) {
            if before.is_some() {
                erase_verdict(tree, id);
            }
        }
        for mistake in &self.mistakes {
            let annotation = tree.annotation_mut(line[mistake.ply]);
            let is_own = annotation.glyphs.iter().any(|glyph| glyph.text() == Some(mistake.mark()));
            annotation.add_comment(&(lead(mistake.mark(), is_own) + &mistake.verdict(naming)));
            if annotation.glyphs.iter().all(|glyph| glyph.text().is_none()) {
                annotation.glyphs.splice(..0, Glyph::from_text(mistake.mark()));
            }
            let (before, moves) = (line[mistake.ply - 1], &mistake.better.moves);
            if tree.child(before, moves[0]).is_none() {
                moves.iter().take(VARIATION_PLIES).fold(before, |id, &played| tree.add(id, played));
            }
        }
        let mut chances = Chances::read(tree, tree.end());
        for (&id, evaluation) in line.iter().zip(&self.evaluations) {
            evaluation.iter().for_each(|&share| chances.set(id, share));
        }
        chances.write(tree, Some(end));
    }
}

/// A review's comment on a move.
pub(crate) struct Verdict<'a> {
    /// What a person wrote before it.
    pub own_comment: &'a str,
    pub mark: &'static str,
    /// Whether a person gave the move that same mark, which must then outlast the review.
    pub is_mark_own: bool,
    pub text: &'a str,
    pub better: Move,
}

impl Verdict<'_> {
    /// As it is written in a comment.
    pub(crate) fn written(&self) -> String {
        lead(self.mark, self.is_mark_own) + self.text
    }
}

/// How a verdict begins. Brackets record that the mark on the move is a person's.
fn lead(mark: &str, is_own: bool) -> String {
    if is_own { format!("({mark}) ") } else { format!("{mark} ") }
}

pub(crate) fn verdict(tree: &GameTree, id: NodeId) -> Option<Verdict<'_>> {
    let (comment, (before, _)) = (tree.annotation(id).comment(), tree.last_move(id)?);
    let (start, better) = comment.rsplit_once("; better ")?;
    let leads =
        MARKS.iter().flat_map(|&(_, mark, kind)| [false, true].map(|own| (mark, kind, own)));
    let found = leads.filter_map(|(mark, kind, is_own)| {
        Some((start.rfind(&format!("{}{kind}, ", lead(mark, is_own)))?, mark, is_own))
    });
    let ((at, mark, is_mark_own), mut moves) = (found.max()?, better.split(' '));
    let better = tree.rules().read_move(before, moves.next()?).ok()?;
    // With words after it, the comment is a person's own.
    let mut after = before.after(better);
    moves
        .try_for_each(|text| tree.rules().read_move(&after, text).map(|played| after.play(played)))
        .ok()?;
    Some(Verdict {
        own_comment: comment[..at].trim_end(),
        mark,
        is_mark_own,
        text: &comment[at + lead(mark, is_mark_own).len()..],
        better,
    })
}

fn erase_verdict(tree: &mut GameTree, id: NodeId) {
    if let Some(Verdict { own_comment, mark, is_mark_own, .. }) = verdict(tree, id) {
        let (own_comment, annotation) = (own_comment.to_owned(), tree.annotation_mut(id));
        annotation.set_comment(&own_comment);
        annotation.glyphs.retain(|glyph| is_mark_own || glyph.text() != Some(mark));
    }
}
