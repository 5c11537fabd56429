//! Telling the prose before a game's first move from its moves and tags.

use super::error::RecordError;
use super::moves::{SEPARATORS, square_names};
use super::tokens::{LINE_ENDS, Token, Tokens};
use crate::{Position, Rules};

/// More than any move needs, even with every square passed and spaces round each separator.
const MOVE_BYTES: usize = 160;

/// Takes the prose at the start of `tokens`, if there is any: a whole line, or the name that stands
/// before a tag, a comment or a legal move from `start`. None of those is ever part of a title.
pub(super) fn take_title<'a>(
    tokens: &mut Tokens<'a>,
    rules: Rules,
    start: &Position,
) -> Result<Option<&'a str>, RecordError> {
    let (text, mut ahead) = (tokens.rest(), *tokens);
    if let Some(length) = line_of_numbers(text) {
        return Ok(Some(tokens.take(length)));
    }
    let Ok(Some(Token::Word(word))) = ahead.next() else { return Ok(None) };
    if is_like_a_move(word) {
        return Ok(None);
    }
    let first_word = text.len() - ahead.rest().len() - word.len();
    let end = end_of_prose(text, first_word, rules, start);
    let (prose, rest) = text.split_at(end);
    if end == first_word || !is_prose(prose) {
        return Ok(None);
    }
    let Some(played) = legal_move_at(rest, rules, start) else {
        return Ok(Some(tokens.take(end)));
    };
    let is_set_off = !prose.trim_end_matches(' ').ends_with(char::is_alphanumeric);
    let reply = Tokens::new(near(&rest[played.len()..])).take_line();
    let has_reply =
        matches!(Tokens::new(reply).next(), Ok(Some(Token::Word(it))) if is_like_a_move(it));
    if !is_set_off && !has_reply {
        return Err(ahead.malformed(format!(
            "this may be a title, but {played} is a legal move; put a title in braces, or a colon between a name and its moves"
        )));
    }
    let numbers = [" (1)", " 1.", " 1)", " 1..."].into_iter();
    let name = numbers.filter_map(|number| prose.trim_end().strip_suffix(number)).next();
    Ok(Some(tokens.take(name.map_or(end, str::len))))
}

/// The length of a first line such as a date, which would otherwise pass for move numbers.
fn line_of_numbers(text: &str) -> Option<usize> {
    let line = text.trim_start();
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit() || " .,/()".contains(c));
    let digits = line[..line.len() - rest.len()].matches(|c: char| c.is_ascii_digit()).count();
    (digits > 1 && rest.starts_with(LINE_ENDS)).then_some(text.len() - rest.len())
}

/// The offset of the first line end, tag, comment or legal move from `from` on.
fn end_of_prose(text: &str, from: usize, rules: Rules, start: &Position) -> usize {
    let mut previous = ' ';
    let mut letters = text[from..].char_indices().map(|(at, letter)| (from + at, letter));
    let found = letters.find(|&(at, letter)| {
        let before = std::mem::replace(&mut previous, letter);
        // The end of a date, such as 1996-9-12, is no move.
        let is_in_date = letter.is_ascii_digit() && before != ':' && SEPARATORS.contains(&before);
        match letter {
            '\n' | '\r' | '{' | '\u{feff}' => true,
            '[' => matches!(Tokens::new(&text[at..]).next(), Ok(Some(Token::Tag(..)))),
            _ if before.is_alphanumeric() || is_in_date => false,
            _ => legal_move_at(&text[at..], rules, start).is_some(),
        }
    });
    found.map_or(text.len(), |(at, _)| at)
}

/// The legal move that `text` begins with, as it is written there.
fn legal_move_at<'a>(text: &'a str, rules: Rules, start: &Position) -> Option<&'a str> {
    if !text.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    // A dash after a move, as in `c3-d4 - the usual start`, joins the next word to it.
    let words = [near(text), near(text).split(' ').next()?].map(|text| Tokens::new(text).word());
    words.into_iter().find(|word| is_like_a_move(word) && rules.read_move(start, word).is_ok())
}

/// Whether text has more other words than ones shaped like moves. So a line of moves with a slip in
/// its first one is reported, and not taken for a title.
fn is_prose(text: &str) -> bool {
    let (mut tokens, mut moves, mut others, mut slips) = (Tokens::new(text), 0, 0, 0);
    while let Ok(Some(token)) = tokens.next() {
        match token {
            Token::Word(word) if is_like_a_move(word) => moves += 1,
            Token::Word(word) if word.contains(|c: char| c.is_ascii_digit()) => slips += 1,
            Token::Word(_) => others += 1,
            _ => {}
        }
    }
    moves <= others || moves < others + slips
}

/// The start of `text`, so that a look at each word of a very long line takes linear time.
fn near(text: &str) -> &str {
    &text[..text.floor_char_boundary(MOVE_BYTES)]
}

fn is_like_a_move(word: &str) -> bool {
    square_names(word).is_some()
}
