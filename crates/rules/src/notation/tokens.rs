use super::moves::{MARKS, SEPARATORS, square_names};
use crate::{Colour, Outcome};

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
}

/// Splits a record into tokens, passing over move numbers, punctuation and variations.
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
        self.text[..self.text.len() - self.rest.len()].matches('\n').count() + 1
    }

    /// Passes over lines of prose. Call it only before a game's first move.
    pub(super) fn skip_titles(&mut self) {
        let mut ahead = *self;
        // Only a word that is not a move leads to a look at the whole line, which can be the whole file.
        while let Ok(Some(Token::Word(word))) = ahead.next()
            && square_names(word).is_none()
            && let (tail, after) = ahead.rest.split_once(['\n', '\r']).unwrap_or((ahead.rest, ""))
            && ends_a_title(tail)
        {
            (self.rest, ahead.rest) = (after, after);
        }
    }

    /// The next token, or what is wrong with the text here.
    pub(super) fn next(&mut self) -> Result<Option<Token<'a>>, &'static str> {
        loop {
            self.rest = self.rest.trim_start_matches(is_gap);
            match self.rest.chars().next() {
                None => return Ok(None),
                Some('[') => return self.tag().map(Some),
                Some('{') => return self.comment().map(|text| Some(Token::Comment(text))),
                Some('(') => self.skip_variation()?,
                Some(_) => match self.word() {
                    "*" => return Ok(Some(Token::Star)),
                    word if word
                        .chars()
                        .all(|c| c.is_ascii_digit() || c == ')' || MARKS.contains(&c)) => {}
                    word => {
                        return Ok(Some(
                            read_result(word).map_or(Token::Word(word), Token::Result),
                        ));
                    }
                },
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

    /// A move number in the old style, `(1)`, goes the same way.
    fn skip_variation(&mut self) -> Result<(), &'static str> {
        let (mut depth, mut in_comment) = (0, false);
        let end = self.rest.find(|c: char| {
            match c {
                '{' | '}' => in_comment = c == '{',
                '(' if !in_comment => depth += 1,
                ')' if !in_comment => depth -= 1,
                _ => {}
            }
            depth == 0
        });
        self.rest = &self.rest[end.ok_or("a `(` is never closed")? + 1..];
        Ok(())
    }

    /// Takes text up to the next gap. Spaces round a separator, as in `c3 - d4`, are no gap.
    fn word(&mut self) -> &'a str {
        let mut end = 0;
        loop {
            let tail = &self.rest[end..];
            end += tail.find(|c| is_gap(c) || "[{(".contains(c)).unwrap_or(tail.len());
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

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '.' | ';' | '…')
}

pub(super) fn read_result(word: &str) -> Option<Outcome> {
    match word.split(SEPARATORS).map(str::trim).collect::<Vec<_>>()[..] {
        ["1", "0"] => Some(Outcome::Win(Colour::White)),
        ["0", "1"] => Some(Outcome::Win(Colour::Black)),
        ["1/2", "1/2"] | ["½", "½"] => Some(Outcome::Draw),
        _ => None,
    }
}

/// Whether a line is a title, given what follows a first word that is not a move. A title has no
/// more moves than other words, so a line of moves with a slip in it is reported, not skipped.
fn ends_a_title(tail: &str) -> bool {
    let (mut tokens, mut moves, mut others) = (Tokens::new(tail), 0, 1);
    while let Ok(Some(token)) = tokens.next() {
        if let Token::Word(word) = token {
            *(if square_names(word).is_some() { &mut moves } else { &mut others }) += 1;
        }
    }
    moves <= others
}
