use std::iter;

use smallvec::SmallVec;

use super::error::RecordError;
use super::moves::{MARKS, SEPARATORS, square_names};
use crate::{Colour, Glyph, Outcome};

pub(super) const LINE_ENDS: [char; 2] = ['\n', '\r'];
/// A spreadsheet puts these round a cell.
const QUOTES: [char; 3] = ['"', '“', '”'];
const BYTE_ORDER_MARK: char = '\u{feff}';

/// A piece of a record that means something.
#[derive(Debug, PartialEq)]
pub(super) enum Token<'a> {
    Tag(&'a str, String),
    Comment(String),
    /// A move, or a word where a move should be.
    Word(&'a str),
    Result(Outcome),
    /// The result `0-0`: both sides forfeited.
    DoubleForfeit,
    /// An unfinished game's result, or the mark of a promotion.
    Star,
    /// Marks that stand apart from their move.
    Glyphs(Vec<Glyph>),
    Open,
    Close,
    /// A byte order mark, where two files were joined.
    Joint,
}

/// Splits a record into tokens, passing over move numbers and punctuation.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    /// The line that reading has reached, from 1.
    pub(super) fn line(&self) -> usize {
        self.text[..self.offset()].matches('\n').count() + 1
    }

    pub(super) fn malformed(&self, cause: impl ToString) -> RecordError {
        RecordError::Malformed { line: self.line(), cause: cause.to_string() }
    }

    /// The bytes read so far.
    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// The text that has not been read.
    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    /// The text that has been read since an earlier copy was made.
    pub(super) fn text_since(&self, earlier: Self) -> &'a str {
        &self.text[earlier.offset()..self.offset()]
    }

    /// Takes so many bytes as they are.
    pub(super) fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Takes the rest of the line, without its end.
    pub(super) fn take_line(&mut self) -> &'a str {
        self.take(self.rest.find(LINE_ENDS).unwrap_or(self.rest.len()))
    }

    pub(super) fn skip_byte_order_marks(&mut self) {
        while let Some(rest) = self.rest.trim_start().strip_prefix(BYTE_ORDER_MARK) {
            self.rest = rest;
        }
    }

    /// Where the last text that is not white space ends.
    pub(super) fn last_offset(&self) -> usize {
        self.text[..self.offset()].trim_end().len()
    }

    /// Where the next text that is not white space begins.
    pub(super) fn next_offset(&self) -> usize {
        self.text.len() - self.rest.trim_start().len()
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.next_offset() == self.text.len()
    }

    /// Whether the next text is on a later line.
    pub(super) fn is_at_line_end(&self) -> bool {
        self.text[self.offset()..self.next_offset()].contains(LINE_ENDS)
    }

    fn is_at_line_start(&self) -> bool {
        let before = self.text[..self.offset()].trim_end_matches([' ', '\t', BYTE_ORDER_MARK]);
        before.is_empty() || before.ends_with(LINE_ENDS)
    }

    /// Whether a blank line comes before the next text.
    pub(super) fn is_at_blank_line(&self) -> bool {
        let gap = &self.text[self.offset()..self.next_offset()];
        LINE_ENDS.into_iter().any(|end| gap.matches(end).count() > 1)
    }

    /// The names of the tags from here to the next blank line.
    pub(super) fn tags_in_block(mut self) -> impl Iterator<Item = &'a str> {
        self.rest = self.rest.trim_start();
        iter::from_fn(move || match (self.is_at_blank_line(), self.next()) {
            (false, Ok(Some(Token::Tag(name, _)))) => Some(name),
            _ => None,
        })
    }

    /// The next token, or what is wrong with the text here.
    pub(super) fn next(&mut self) -> Result<Option<Token<'a>>, &'static str> {
        loop {
            self.rest = self.rest.trim_start_matches(|c| c != ';' && is_gap(c));
            let token = match self.rest.chars().next() {
                None => return Ok(None),
                Some('[') => Some(self.tag().ok_or("a tag is written like [White \"name\"]")?),
                Some('{') => Some(Token::Comment(self.comment()?.to_owned())),
                Some(';') => self.line_comment().map(|text| Token::Comment(text.to_owned())),
                Some('%') if self.is_at_line_start() => Some(Token::Comment(self.percent_lines())),
                Some('$') => Some(Token::Glyphs(vec![self.numbered_glyph()?])),
                Some('(' | ')') => self.parenthesis(),
                Some(BYTE_ORDER_MARK) => {
                    self.take(BYTE_ORDER_MARK.len_utf8());
                    Some(Token::Joint)
                }
                Some(_) => classify(self.word()),
            };
            if token.is_some() {
                return Ok(token);
            }
        }
    }

    /// The value ends at a quote that a `]` follows, since many programs do not escape inner ones.
    fn tag(&mut self) -> Option<Token<'a>> {
        let named = self.rest[1..].trim_start();
        let quoted = named.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let name = Some(&named[..named.len() - quoted.len()]).filter(|name| !name.is_empty())?;
        let mut letters = quoted.trim_start().strip_prefix('"')?.chars();
        let (mut value, mut has_bare_quote) = (String::new(), false);
        loop {
            match letters.next()? {
                '"' => match letters.as_str().trim_start().strip_prefix(']') {
                    Some(rest) => {
                        self.rest = rest;
                        return Some(Token::Tag(name, value));
                    }
                    None => {
                        has_bare_quote = true;
                        value.push('"');
                    }
                },
                '\\' if letters.as_str().starts_with(['"', '\\']) => value.extend(letters.next()),
                // A tag that lacks its `]` must not swallow the next one.
                '[' if has_bare_quote => return None,
                '\n' | '\r' => return None,
                // As in writing, so that a tag means the same after it is saved.
                letter if letter.is_control() => value.push(' '),
                letter => value.push(letter),
            }
        }
    }

    fn comment(&mut self) -> Result<&'a str, &'static str> {
        let (text, rest) = self.rest[1..].split_once('}').ok_or("a `{` is never closed")?;
        self.rest = rest;
        Ok(text.trim())
    }

    /// A `;` begins a comment if prose follows it. Old books put one between moves.
    fn line_comment(&mut self) -> Option<&'a str> {
        self.rest = self.rest[1..].trim_start_matches([' ', '\t']);
        let mut ahead = Self { rest: self.rest.trim_start_matches(QUOTES), ..*self };
        let mut word = ahead.word();
        // A number is prose too if a word follows it with no full stop between.
        if word.bytes().all(|byte| byte.is_ascii_digit()) {
            ahead.rest = ahead.rest.trim_start_matches(' ');
            word = ahead.word();
        }
        let is_prose =
            matches!(classify(word), Some(Token::Word(_))) && square_names(word).is_none();
        is_prose.then(|| self.take_line())
    }

    /// Lines that each start with `%` are one comment.
    fn percent_lines(&mut self) -> String {
        let mut lines = Vec::new();
        loop {
            let line = &self.take_line()[1..];
            lines.push(line.strip_prefix(' ').unwrap_or(line));
            if self.is_at_blank_line() || !self.rest.trim_start().starts_with('%') {
                return lines.join("\n");
            }
            self.rest = self.rest.trim_start();
        }
    }

    fn numbered_glyph(&mut self) -> Result<Glyph, &'static str> {
        let after = self.rest[1..].trim_start_matches(|c: char| c.is_ascii_digit());
        let number = self.rest[1..self.rest.len() - after.len()].parse();
        let glyph = Glyph(number.map_err(|_| "a numbered mark is written from $0 to $255")?);
        self.rest = after;
        Ok(glyph)
    }

    /// `None` for a move number in the old style, such as `(1)`. A year is a remark.
    fn parenthesis(&mut self) -> Option<Token<'a>> {
        let inner =
            self.rest[1..].trim_start_matches(|c: char| c.is_ascii_digit() || ". ".contains(c));
        if self.rest.starts_with('(') && inner.starts_with(')') {
            let whole = self.take(self.rest.len() - inner.len() + 1);
            let digits = whole.matches(|c: char| c.is_ascii_digit()).count();
            return (digits > 3).then(|| Token::Comment(whole.to_owned()));
        }
        Some(if self.take(1) == "(" { Token::Open } else { Token::Close })
    }

    /// Takes the text up to the `)` that matches a `(` already read.
    pub(super) fn rest_of_parenthesis(&mut self) -> Result<&'a str, RecordError> {
        let end = closing_parenthesis(self.rest)
            .ok_or_else(|| self.malformed("a `(` is never closed"))?;
        let text = &self.rest[..end];
        self.rest = &self.rest[end + 1..];
        Ok(text.trim())
    }

    /// Takes text up to the next gap. Spaces round a separator, as in `c3 - d4`, are no gap.
    pub(super) fn word(&mut self) -> &'a str {
        let mut end = 0;
        loop {
            let tail = &self.rest[end..];
            end += tail.find(|c| is_gap(c) || "[{()$\u{feff}".contains(c)).unwrap_or(tail.len());
            let (word, after) = self.rest.split_at(end);
            let next = after.trim_start_matches([' ', '\u{a0}']);
            if next.len() == after.len()
                || !(word.ends_with(SEPARATORS) || next.starts_with(SEPARATORS))
            {
                self.rest = after;
                return word;
            }
            end += after.len() - next.len();
        }
    }
}

/// `None` for a move number, or a mark that says nothing.
fn classify(word: &str) -> Option<Token<'_>> {
    if word == "*" {
        return Some(Token::Star);
    }
    if word.chars().all(|c| c.is_ascii_digit() || MARKS.contains(&c)) {
        return Some(Glyph::all_in(word)).filter(|glyphs| !glyphs.is_empty()).map(Token::Glyphs);
    }
    if sides(word)[..] == ["0", "0"] {
        return Some(Token::DoubleForfeit);
    }
    // Only the position can tell the result `1-1` from a move.
    let result = read_result(word).filter(|_| sides(word)[..] != ["1", "1"]);
    Some(result.map_or(Token::Word(word), Token::Result))
}

/// The first three parts of a word between separators. A result has two.
fn sides(word: &str) -> SmallVec<[&str; 3]> {
    word.split(SEPARATORS).map(str::trim).take(3).collect()
}

fn closing_parenthesis(text: &str) -> Option<usize> {
    let (mut depth, mut in_comment) = (1, false);
    text.find(|c: char| {
        match c {
            '{' | '}' => in_comment = c == '{',
            '(' if !in_comment => depth += 1,
            ')' if !in_comment => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '.' | ';' | '…') || QUOTES.contains(&c)
}

pub(super) fn read_result(word: &str) -> Option<Outcome> {
    match sides(word)[..] {
        ["1" | "2", "0"] => Some(Outcome::Win(Colour::White)),
        ["0", "1" | "2"] => Some(Outcome::Win(Colour::Black)),
        ["1/2", "1/2"] | ["½", "½"] | ["1", "1"] => Some(Outcome::Draw),
        _ => None,
    }
}
