//! The tags above a game, and telling where one game's end and the next one's begin.

use std::collections::HashSet;

use super::record::RecordError;
use super::tokens::{Tokens, read_result};
use super::writer::FORMAT;
use crate::{GameTree, Outcome, Position, Rules};

/// What a game's tags say.
pub(super) struct Header {
    rules: Rules,
    start: Position,
    result: Option<Outcome>,
    tags: Vec<(String, String)>,
    /// Every tag's name, in small letters.
    names: HashSet<String>,
}

impl Header {
    pub(super) fn new(rules: Rules) -> Self {
        Self {
            rules,
            start: Position::start(),
            result: None,
            tags: Vec::new(),
            names: HashSet::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// Whether a tag begins another game. A game with no moves has only a repeated tag to end it.
    /// One game can repeat a tag too, so it takes a position or a blank line as well.
    /// A game that came with another program's `Format` tag is written with two.
    pub(super) fn is_ended_by(&self, name: &str, follows_blank_line: bool) -> bool {
        let is_problem_over = self.has("position") && standard_name(name) != "format";
        self.has(name) && (follows_blank_line || is_problem_over)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names.contains(&standard_name(name))
    }

    pub(super) fn add(
        &mut self,
        name: &str,
        value: &str,
        at: &Tokens<'_>,
    ) -> Result<(), RecordError> {
        let wrong =
            |cause: &dyn std::fmt::Display| at.malformed(format!("the {name} tag: {cause}"));
        match standard_name(name).as_str() {
            "rules" => self.rules.variant = value.parse().map_err(|cause| wrong(&cause))?,
            "drawplies" => {
                self.rules.draw_plies =
                    value.trim().parse().map_err(|_| wrong(&"give a number up to 65535"))?;
            }
            "position" => self.start = value.parse().map_err(|cause| wrong(&cause))?,
            "result" => self.result = read_result(value),
            "format" if value.trim().parse().is_ok_and(|version: u32| version > FORMAT) => {
                return Err(at.malformed(format!(
                    "this record has format {value}, from a newer release of lasca"
                )));
            }
            "format" if value.trim() == FORMAT.to_string() => {}
            _ => self.tags.push((name.to_owned(), value.to_owned())),
        }
        self.names.insert(standard_name(name));
        Ok(())
    }

    pub(super) fn into_tree(self) -> GameTree {
        let mut tree = GameTree::new(self.rules, self.start);
        (tree.result, tree.tags) = (self.result, self.tags);
        tree
    }
}

fn standard_name(name: &str) -> String {
    if name.eq_ignore_ascii_case("fen") { "position".to_owned() } else { name.to_lowercase() }
}
