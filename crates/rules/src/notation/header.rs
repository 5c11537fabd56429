//! All that stands above a game's moves, and telling where one game's tags end and the next one's begin.

use std::collections::HashMap;

use super::error::RecordError;
use super::titles::take_title;
use super::tokens::{Token, Tokens, read_result};
use super::writer::FORMAT;
use crate::{GameTree, NodeId, Outcome, Position, Rules};

/// A game's title, its tags, and the comments among them.
pub(super) struct Header {
    rules: Rules,
    start: Position,
    result: Option<Outcome>,
    title: String,
    comments: Vec<String>,
    tags: Vec<(String, String)>,
    /// Every tag's value, by its standard name.
    values: HashMap<String, String>,
    /// Whether the next game follows at once, as in a file of problems.
    pub is_whole_game: bool,
}

impl Header {
    pub(super) fn read(tokens: &mut Tokens<'_>, rules: Rules) -> Result<Self, RecordError> {
        let mut header = Self {
            rules,
            start: Position::start(),
            result: None,
            title: String::new(),
            comments: Vec::new(),
            tags: Vec::new(),
            values: HashMap::new(),
            is_whole_game: false,
        };
        let mut is_spaced = false;
        loop {
            let mut block = *tokens;
            while take_title(&mut block, header.rules, &header.start)?.is_some()
                && !block.is_at_blank_line()
            {}
            let prose = block.text_since(*tokens);
            let follows_blank_line =
                header.has_tags() && (tokens.is_at_blank_line() || block.is_at_blank_line());
            let mut ahead = block;
            let token = ahead.next().ok().flatten();
            header.is_whole_game = match &token {
                Some(Token::Tag(name, _)) => {
                    // A problem's tags may come in any order, unless blank lines part them all.
                    let is_next_problem = follows_blank_line
                        && !is_spaced
                        && header.has("position")
                        && block.tags_in_block().any(|name| header.has(name));
                    is_next_problem || header.is_ended_by(name, follows_blank_line)
                }
                Some(Token::Joint) => header.has_tags(),
                _ => false,
            };
            // A paragraph of its own is the next game's title.
            if !(header.is_whole_game && tokens.is_at_blank_line()) {
                header.add_prose(prose);
                *tokens = block;
            }
            match token {
                _ if header.is_whole_game => return Ok(header),
                Some(Token::Tag(name, value)) => {
                    is_spaced |= follows_blank_line;
                    header.add_tag(name, value).map_err(|cause| ahead.malformed(cause))?;
                }
                Some(Token::Comment(text)) => header.comments.push(text),
                Some(Token::Joint) => {}
                _ if prose.is_empty() => return Ok(header),
                _ => continue,
            }
            *tokens = ahead;
        }
    }

    pub(super) fn has_tags(&self) -> bool {
        !self.values.is_empty()
    }

    /// Whether a tag begins another game. A game with no moves has only a repeated tag to end it.
    /// One game can repeat a tag too, so it takes a position or a blank line as well.
    /// A game that came with another program's `Format` tag is written with two.
    fn is_ended_by(&self, name: &str, follows_blank_line: bool) -> bool {
        let is_problem_over = self.has("position") && standard_name(name) != "format";
        self.has(name) && (follows_blank_line || is_problem_over)
    }

    fn has(&self, name: &str) -> bool {
        self.values.contains_key(&standard_name(name))
    }

    fn add_prose(&mut self, text: &str) {
        if self.has_tags() { self.comments.push(text.to_owned()) } else { self.title += text }
    }

    fn add_tag(&mut self, name: &str, value: String) -> Result<(), String> {
        let wrong = |cause: &dyn std::fmt::Display| format!("the {name} tag: {cause}");
        let (standard, bare) = (standard_name(name), value.trim());
        let earlier = self.values.insert(standard.clone(), bare.to_lowercase());
        match standard.as_str() {
            "rules" | "drawplies" | "result"
                if earlier.as_ref().is_some_and(|earlier| *earlier != bare.to_lowercase()) =>
            {
                return Err(wrong(&"this game has it twice, with different values"));
            }
            "rules" => self.rules.variant = bare.parse().map_err(|cause| wrong(&cause))?,
            "drawplies" => {
                self.rules.draw_plies =
                    bare.parse().map_err(|_| wrong(&"give a number up to 65535"))?;
            }
            "position" => self.start = bare.parse().map_err(|cause| wrong(&cause))?,
            "result" if matches!(bare, "" | "*") || read_result(bare).is_some() => {
                self.result = read_result(bare);
            }
            "format" if bare.parse().is_ok_and(|version: u32| version > FORMAT) => {
                return Err(format!(
                    "this record has format {bare}, from a newer release of lasca"
                ));
            }
            "format" if bare == FORMAT.to_string() => {}
            _ => self.tags.push((name.to_owned(), value)),
        }
        Ok(())
    }

    pub(super) fn into_tree(self) -> GameTree {
        let mut tree = GameTree::new(self.rules, self.start);
        (tree.result, tree.tags) = (self.result, self.tags);
        tree.set_title(&self.title);
        self.comments.iter().for_each(|text| tree.annotation_mut(NodeId::ROOT).add_comment(text));
        tree
    }
}

fn standard_name(name: &str) -> String {
    if name.eq_ignore_ascii_case("fen") { "position".to_owned() } else { name.to_lowercase() }
}
