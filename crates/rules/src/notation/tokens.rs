use std::iter;

use super::moves::{MARKS, SEPARATORS, square_names};
use super::record::RecordError;
use crate::{Colour, Glyph, Outcome};

/// A piece of a record that means something.
#[derive(Debug, PartialEq)]
pub(super) enum Token<'a> {
    Tag(&'a str, String),
    Comment(&'a str),
    /// A move, or a word where a move should be.
    Word(&'a str),
    Result(Outcome),
    /// An unfinished game's result, or the mark of a promotion.
    Star,
    /// Marks that stand apart from their move.
    Glyphs(Vec<Glyph>),
    Open,
    Close,
}

/// Splits a record into tokens, passing over move numbers and punctuation.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, rest: text.trim_start_matches('\u{feff}') }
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

    /// Whether a blank line comes before the next text.
    pub(super) fn is_at_blank_line(&self) -> bool {
        let gap = &self.text[self.offset()..self.next_offset()];
        ['\n', '\r'].into_iter().any(|end| gap.matches(end).count() > 1)
    }

    /// The names of the tags from here to the next blank line.
    pub(super) fn tags_in_block(mut self) -> impl Iterator<Item = &'a str> {
        self.rest = self.rest.trim_start();
        iter::from_fn(move || match (self.is_at_blank_line(), self.next()) {
            (false, Ok(Some(Token::Tag(name, _)))) => Some(name),
            _ => None,
        })
    }

    /// Passes over lines of prose. Call it only before a game's first move.
    pub(super) fn skip_titles(&mut self) {
        let mut ahead = *self;
        // Only a word that is not a move leads to a look at the whole line, which can be the whole file.
        while let Ok(Some(Token::Word(word))) = ahead.next()
            && square_names(word).is_none()
            && let (tail, after) =
                ahead.rest.split_at(ahead.rest.find(['\n', '\r']).unwrap_or(ahead.rest.len()))
            && ends_a_title(tail)
        {
            (self.rest, ahead.rest) = (after, after);
        }
    }

    /// The next token, or what is wrong with the text here.
    pub(super) fn next(&mut self) -> Result<Option<Token<'a>>, &'static str> {
        loop {
            self.rest = self.rest.trim_start_matches(|c| c != ';' && is_gap(c));
            let token = match self.rest.chars().next() {
                None => return Ok(None),
                Some('[') => Some(self.tag()?),
                Some('{') => Some(Token::Comment(self.comment()?)),
                Some(';') => self.line_comment().map(Token::Comment),
                Some('$') => Some(Token::Glyphs(vec![self.numbered_glyph()?])),
                Some('(' | ')') => self.parenthesis(),
                Some(_) => classify(self.word()),
            };
            if token.is_some() {
                return Ok(token);
            }
        }
    }

    fn tag(&mut self) -> Result<Token<'a>, &'static str> {
        const MALFORMED: &str = "a tag is written like [White \"name\"]";
        let (name, quoted) = self.rest[1..].split_once('"').ok_or(MALFORMED)?;
        let (name, mut letters, mut value) = (name.trim(), quoted.chars(), String::new());
        loop {
            match letters.next().ok_or(MALFORMED)? {
                '"' => break,
                '\\' if letters.as_str().starts_with(['"', '\\']) => value.extend(letters.next()),
                '\n' => return Err(MALFORMED),
                // As in writing, so that a tag means the same after it is saved.
                letter if letter.is_control() => value.push(' '),
                letter => value.push(letter),
            }
        }
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Err(MALFORMED);
        }
        self.rest = letters.as_str().trim_start().strip_prefix(']').ok_or(MALFORMED)?;
        Ok(Token::Tag(name, value))
    }

    fn comment(&mut self) -> Result<&'a str, &'static str> {
        let (text, rest) = self.rest[1..].split_once('}').ok_or("a `{` is never closed")?;
        self.rest = rest;
        Ok(text.trim())
    }

    /// A `;` begins a comment if prose follows it. Old books put one between moves.
    fn line_comment(&mut self) -> Option<&'a str> {
        self.rest = self.rest[1..].trim_start_matches([' ', '\t']);
        let mut ahead = *self;
        let mut word = ahead.word();
        // A number is prose too if a word follows it with no full stop between.
        if word.bytes().all(|byte| byte.is_ascii_digit()) {
            ahead.rest = ahead.rest.trim_start_matches(' ');
            word = ahead.word();
        }
        if !matches!(classify(word), Some(Token::Word(_))) || square_names(word).is_some() {
            return None;
        }
        let (text, rest) =
            self.rest.split_at(self.rest.find(['\n', '\r']).unwrap_or(self.rest.len()));
        self.rest = rest;
        Some(text)
    }

    fn numbered_glyph(&mut self) -> Result<Glyph, &'static str> {
        let after = self.rest[1..].trim_start_matches(|c: char| c.is_ascii_digit());
        let number = self.rest[1..self.rest.len() - after.len()].parse();
        let glyph = Glyph(number.map_err(|_| "a numbered mark is written from $0 to $255")?);
        self.rest = after;
        Ok(glyph)
    }

    /// `None` for a move number in the old style, such as `(1)`.
    fn parenthesis(&mut self) -> Option<Token<'a>> {
        let (bracket, rest) = self.rest.split_at(1);
        let number = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ' ');
        let (token, rest) = match (bracket, number.strip_prefix(')')) {
            (")", _) => (Some(Token::Close), rest),
            (_, Some(after)) => (None, after),
            (_, None) => (Some(Token::Open), rest),
        };
        self.rest = rest;
        token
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
    fn word(&mut self) -> &'a str {
        let mut end = 0;
        loop {
            let tail = &self.rest[end..];
            end += tail.find(|c| is_gap(c) || "[{()$".contains(c)).unwrap_or(tail.len());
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
    let result = read_result(word).filter(|_| !is_one_all(word));
    Some(result.map_or(Token::Word(word), Token::Result))
}

/// Whether a word is `1-1`, which only the position can tell from a move.
fn is_one_all(word: &str) -> bool {
    word.split(SEPARATORS).map(str::trim).eq(["1", "1"])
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
    c.is_whitespace() || matches!(c, ',' | '.' | ';' | '…')
}

pub(super) fn read_result(word: &str) -> Option<Outcome> {
    match word.split(SEPARATORS).map(str::trim).collect::<Vec<_>>()[..] {
        ["1" | "2", "0"] => Some(Outcome::Win(Colour::White)),
        ["0", "1" | "2"] => Some(Outcome::Win(Colour::Black)),
        ["1/2", "1/2"] | ["½", "½"] | ["1", "1"] => Some(Outcome::Draw),
        _ => None,
    }
}

/// Whether a line is a title, given what follows a first word that is not a move. A title has no
/// more moves than other words, so a line of moves with a slip in it is reported, not skipped.
fn ends_a_title(tail: &str) -> bool {
    let (mut tokens, mut moves, mut others) = (Tokens::new(tail), 0, 1);
    while let Ok(Some(token)) = tokens.next() {
        match token {
            Token::Word(word) if square_names(word).is_some() => moves += 1,
            Token::Word(_) => others += 1,
            Token::Open if tokens.rest_of_parenthesis().is_err() => break,
            _ => {}
        }
    }
    moves <= others
}
