//! Writing a game in the layout of PGN and PDN.

use std::fmt;

use crate::{Colour, GameTree, NodeId, Outcome, Position, Step};

/// The version of the written form. A record without a `Format` tag is read as this one.
pub(super) const FORMAT: u32 = 1;
pub(super) const RESULT_TAG: &str = "Result";
pub(super) const DOUBLE_FORFEIT: &str = "0-0";
const LINE_WIDTH: usize = 79;

impl GameTree {
    /// The result as a record has it: `1-0`, `0-1`, `1/2-1/2`, `0-0` or `*`.
    pub fn result_text(&self) -> &'static str {
        match self.result {
            Some(Outcome::Win(Colour::White)) => "1-0",
            Some(Outcome::Win(Colour::Black)) => "0-1",
            Some(Outcome::Draw) => "1/2-1/2",
            None if self.tag(RESULT_TAG) == Some(DOUBLE_FORFEIT) => DOUBLE_FORFEIT,
            None => "*",
        }
    }

    /// Clears the result, and returns what the record stated: its tag's own words, if it had any.
    pub fn take_result(&mut self) -> Option<String> {
        let usual = self.result.map(|_| self.result_text());
        let stated = Vec::from_iter(usual.into_iter().chain(self.tag(RESULT_TAG))).join(" ");
        self.set_tag(RESULT_TAG, None);
        self.result = None;
        Some(stated).filter(|text| !text.is_empty())
    }

    fn all_tags(&self) -> Vec<(&str, String)> {
        let (rules, start) = (self.rules(), self.position(NodeId::ROOT));
        let mut tags: Vec<_> = self.tags.iter().map(|(k, v)| (k.as_str(), v.clone())).collect();
        tags.push(("Rules", rules.variant.to_string()));
        tags.push(("DrawPlies", rules.draw_plies.to_string()));
        if *start != Position::start() {
            tags.push(("Position", start.to_string()));
        }
        if self.tag(RESULT_TAG).is_none() {
            tags.push((RESULT_TAG, self.result_text().to_owned()));
        }
        tags.push(("Format", FORMAT.to_string()));
        tags
    }

    /// The pieces of the movetext, none of which is split across lines.
    fn movetext(&self) -> Vec<String> {
        let (mut pieces, mut previous, end) = (self.pieces(NodeId::ROOT, false), None, self.end());
        for step in self.steps() {
            match step {
                Step::Move(id) => {
                    let first = pieces.len();
                    pieces.extend(comment(self.annotation(id).introduction()));
                    // A variation stands in place of a move, so one from the end repeats the last.
                    let repeated = self.last_move(end).filter(|_| self.parent(id) == Some(end));
                    pieces.extend(repeated.map(|(before, played)| {
                        format!("{} {}", self.move_label(end), before.write_move(played))
                    }));
                    let follows_move =
                        repeated.is_some() || matches!(previous, Some(Step::Move(_)));
                    pieces.extend(self.pieces(id, !follows_move));
                    if previous == Some(Step::Open) {
                        pieces[first].insert(0, '(');
                    }
                }
                Step::Open => {}
                Step::Close => pieces.last_mut().expect("a variation has a move").push(')'),
            }
            previous = Some(step);
        }
        pieces.push(self.result_text().to_owned());
        pieces
    }

    /// A node's move with its marks and comment. Black's is numbered only where a line begins or resumes.
    fn pieces(&self, id: NodeId, begins_line: bool) -> Vec<String> {
        let annotation = self.annotation(id);
        let mut pieces = Vec::new();
        let mut glyphs = annotation.glyphs.iter().peekable();
        if let Some((before, played)) = self.last_move(id) {
            let mark =
                glyphs.next_if(|glyph| glyph.text().is_some()).and_then(|glyph| glyph.text());
            let written = before.write_move(played) + mark.unwrap_or_default();
            let is_numbered = begins_line || before.mover() == Colour::White;
            pieces.push(if is_numbered {
                format!("{} {written}", self.move_label(id))
            } else {
                written
            });
        }
        pieces.extend(glyphs.map(|glyph| format!("${}", glyph.0)));
        pieces.extend(comment(annotation.comment()));
        pieces
    }
}

/// Braces cannot hold a `}`, so a comment with one goes on lines that start with `%`.
fn comment(text: &str) -> Option<String> {
    match text {
        "" => None,
        _ if text.contains('}') => Some(format!("\n% {}\n", text.replace('\n', "\n% "))),
        _ => Some(format!("{{{text}}}")),
    }
}

impl fmt::Display for GameTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.title().is_empty() {
            writeln!(f, "{}\n", self.title())?;
        }
        for (name, value) in self.all_tags() {
            let value = value.replace('\\', r"\\").replace('"', "\\\"");
            writeln!(f, "[{name} \"{}\"]", value.replace(char::is_control, " "))?;
        }
        let mut width = LINE_WIDTH;
        for piece in self.movetext() {
            let fits = width + 1 + piece.len() <= LINE_WIDTH;
            width = if fits { width + 1 } else { 0 } + piece.len();
            write!(f, "{}{piece}", if fits { ' ' } else { '\n' })?;
        }
        writeln!(f)
    }
}
