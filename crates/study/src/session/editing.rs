//! Changing the record: its main line, its variations, its marks and its comments.

use lasca_rules::{Game, GameTree, Glyph, Move, NodeId};

use super::ending::TERMINATION_TAG;
use super::{Refusal, Session};
use crate::review::annotation::verdict;
use crate::review::chances::Chances;

const MAX_COMMENT_BYTES: usize = 10_000;

impl Session {
    /// Plays a legal move in study.
    pub(super) fn try_move(&mut self, played: Move) {
        if !self.setup.is_study {
            self.study();
        }
        let (from, is_new) = (self.at, self.tree.child(self.at, played).is_none());
        let next = self.add_to_analysis(from, played);
        self.go_to(next);
        if is_new && self.tree.next(from) != Some(next) {
            self.say("This starts a variation.");
        }
    }

    /// Adds a line from the board, and goes `to` so many moves along it.
    pub(super) fn follow(&mut self, moves: &[String], to: usize) -> Result<(), Refusal> {
        let mut line = Game::new(self.tree.rules(), *self.position());
        for text in moves {
            line.play(line.read_move(text).map_err(|cause| cause.to_string())?);
        }
        if !self.setup.is_study {
            self.study();
        }
        let nodes = self.add_line(self.at, line.moves());
        self.go_to(nodes[to.min(moves.len())]);
        Ok(())
    }

    /// Returns `from`, and then the node of each move.
    pub(super) fn add_line(&mut self, from: NodeId, moves: &[Move]) -> Vec<NodeId> {
        let mut nodes = vec![from];
        for &played in moves {
            nodes.push(self.add_to_analysis(nodes[nodes.len() - 1], played));
        }
        nodes
    }

    /// The node that a move leads to. A new one lengthens the main line only if that is no game: it
    /// was not played here, and has no result unless it is a problem with no moves yet.
    fn add_to_analysis(&mut self, from: NodeId, played: Move) -> NodeId {
        self.tree.child(from, played).unwrap_or_else(|| {
            let end = self.tree.end();
            let is_game = self.is_own_game() || (self.tree.result.is_some() && end != NodeId::ROOT);
            self.change_main_line(|tree| {
                if is_game {
                    tree.end_at(end);
                }
                tree.add(from, played)
            })
        })
    }

    pub(super) fn promote(&mut self) -> Result<(), Refusal> {
        let at = self.at;
        self.tree.variation_start(at).ok_or("This is the main line already.")?;
        self.check_main_line_is_editable()?;
        self.change_main_line(|tree| tree.promote(at));
        self.say("This is now the main line.");
        Ok(())
    }

    pub(super) fn delete(&mut self) -> Result<(), Refusal> {
        let (at, name) = (self.at, self.numbered_move(self.at));
        let parent = self.tree.parent(at).ok_or("There is no move here to delete.")?;
        if self.tree.variation_start(at).is_none() {
            self.check_main_line_is_editable()?;
        }
        let before = Box::new((self.tree.clone(), at));
        self.change_main_line(|tree| tree.remove(at));
        self.go_to(parent);
        self.deleted = Some(before);
        self.say(format!("Deleted {name} and all that followed it. It can be restored."));
        Ok(())
    }

    fn check_main_line_is_editable(&self) -> Result<(), Refusal> {
        let refusal = "The main line is the game as it was played, so it stays.";
        if self.is_own_game() { Err(refusal.into()) } else { Ok(()) }
    }

    pub(super) fn restore(&mut self) -> Result<(), Refusal> {
        let (tree, at) = *self.deleted.take().ok_or("Nothing has just been deleted.")?;
        *self.edit() = tree;
        self.write_clocks();
        self.go_to(at);
        Ok(())
    }

    /// A review's verdict stays after the new text.
    pub(super) fn comment(&mut self, text: &str) -> Result<(), Refusal> {
        if text.len() > MAX_COMMENT_BYTES {
            return Err(format!("A comment takes at most {MAX_COMMENT_BYTES} bytes."));
        }
        let kept = verdict(&self.tree, self.at).map(|it| it.written());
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
        if let Some(mut found) = verdict(&self.tree, at) {
            found.is_mark_own = found.mark == text;
            let comment = format!("{} {}", found.own_comment, found.written());
            self.edit().annotation_mut(at).set_comment(comment.trim_start());
        }
        let glyphs = &mut self.edit().annotation_mut(at).glyphs;
        glyphs.retain(|old| old.text().is_none());
        glyphs.splice(..0, glyph);
        Ok(())
    }

    /// Makes a change that may move the end of the main line.
    pub(super) fn change_main_line<T>(&mut self, change: impl FnOnce(&mut GameTree) -> T) -> T {
        let old_end = self.tree.end();
        let changed = change(self.edit());
        self.settle_result(old_end);
        changed
    }

    /// Brings the result and the review's chart up to date, if the main line ended at `old_end` and
    /// no longer does. A result that only the record stated is kept as a comment there.
    fn settle_result(&mut self, old_end: NodeId) {
        let (end, rules) = (self.tree.end(), self.tree.rules());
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
