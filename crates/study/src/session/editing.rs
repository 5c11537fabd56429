//! Changing the record: its main line, its variations, its marks and its comments.

use lasca_rules::{Glyph, NodeId};

use super::setup::TERMINATION_TAG;
use super::{Refusal, Session};
use crate::review::annotation::verdict;
use crate::review::chances::Chances;

const MAX_COMMENT_BYTES: usize = 10_000;

impl Session {
    pub(super) fn promote(&mut self) -> Result<(), Refusal> {
        self.tree.variation_start(self.at).ok_or("This is the main line already.")?;
        self.make_main_line(self.at);
        self.say("This is now the main line.");
        Ok(())
    }

    pub(super) fn make_main_line(&mut self, id: NodeId) {
        let end = self.tree.end_of_line(NodeId::ROOT);
        self.edit().promote(id);
        self.settle_result(end);
    }

    pub(super) fn delete(&mut self) -> Result<(), Refusal> {
        let parent = self.tree.parent(self.at).ok_or("There is no move here to delete.")?;
        let (at, end, name) =
            (self.at, self.tree.end_of_line(NodeId::ROOT), self.numbered_move(self.at));
        let before = Box::new((self.tree.clone(), at));
        self.edit().remove(at);
        self.settle_result(end);
        self.go_to(parent);
        self.deleted = Some(before);
        self.say(format!("Deleted {name} and all that followed it; restore brings it back."));
        Ok(())
    }

    pub(super) fn restore(&mut self) -> Result<(), Refusal> {
        let (tree, at) = *self.deleted.take().ok_or("Nothing has just been deleted.")?;
        *self.edit() = tree;
        self.go_to(at);
        Ok(())
    }

    /// A review's verdict stays after the new text.
    pub(super) fn comment(&mut self, text: &str) -> Result<(), Refusal> {
        if text.len() > MAX_COMMENT_BYTES {
            return Err(format!("A comment takes at most {MAX_COMMENT_BYTES} bytes."));
        }
        let kept = verdict(&self.tree, self.at).map(|it| format!("{} {}", it.mark, it.text));
        let at = self.at;
        let annotation = self.edit().annotation_mut(at);
        annotation.set_comment(text);
        annotation.add_comment(&kept.unwrap_or_default());
        Ok(())
    }

    pub(super) fn mark(&mut self, text: &str) -> Result<(), Refusal> {
        let (at, glyph) = (self.at, Glyph::from_text(text));
        self.tree.parent(at).ok_or("There is no move here to mark.")?;
        if glyph.is_none() && !text.is_empty() {
            return Err(
                "The marks are !, ?, !!, ??, !? and ?!. With none, the mark is taken off.".into()
            );
        }
        let glyphs = &mut self.edit().annotation_mut(at).glyphs;
        glyphs.retain(|old| old.text().is_none());
        glyphs.splice(..0, glyph);
        Ok(())
    }

    /// Brings the result and the review's chart up to date, if the main line ended at `old_end` and
    /// no longer does. A result that only the record stated is kept as a comment there.
    pub(super) fn settle_result(&mut self, old_end: NodeId) {
        let (end, rules) = (self.tree.end_of_line(NodeId::ROOT), self.tree.rules());
        let is_problem = old_end == NodeId::ROOT && self.tree.result.is_some();
        if end == old_end || is_problem {
            return;
        }
        let on_board = rules.outcome(self.tree.position(old_end));
        let is_plain = self.tree.result == on_board && self.tree.tag("Result").is_none();
        if let Some(stated) = self.edit().take_result().filter(|_| !is_plain) {
            let text = format!("{stated} {}", self.tree.tag(TERMINATION_TAG).unwrap_or_default());
            self.edit().annotation_mut(old_end).add_comment(&text);
            self.edit().set_tag(TERMINATION_TAG, None);
        }
        self.edit().result = rules.outcome(self.tree.position(end));
        let chances = Chances::read(&self.tree, old_end);
        if !chances.is_empty() {
            chances.write(self.edit(), None);
        }
    }

    /// A node's move with its number, such as `3... c5-b4`.
    pub(super) fn numbered_move(&self, id: NodeId) -> String {
        let written =
            self.tree.last_move(id).map(|(before, played)| self.naming().write(before, played));
        format!("{} {}", self.tree.move_label(id), written.unwrap_or_default())
    }
}
