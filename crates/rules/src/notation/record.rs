//! Reading the games in a text, one after another.

use std::iter;
use std::ops::Range;

use super::header::Header;
use super::movetext::{Movetext, Variations};
use super::tokens::{Token, Tokens};
use crate::{Game, GameTree, MoveError, NodeId, Record, Rules};

/// Why text is not a game record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// The text has neither moves nor tags.
    #[error("no game found; moves are written like `1. c3-d4 e5xc3`")]
    Empty,
    /// A tag, comment or variation is malformed.
    #[error("line {line}: {cause}")]
    Malformed {
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A move cannot be played.
    #[error("line {line}, move {} ({}): {cause}", game.move_number(game.moves().len()), game.position().mover())]
    Move {
        /// The line, from 1.
        line: usize,
        /// The game up to that move.
        game: Box<Game>,
        /// Why the move was refused.
        cause: MoveError,
    },
}

impl Record {
    /// Reads the main line of every game in `text`. A game without `Rules` or `DrawPlies` tags
    /// follows `rules`.
    pub fn read_all(text: &str, rules: Rules) -> Result<Vec<Self>, RecordError> {
        games(text, rules, Variations::Skip).map(|game| Ok(Self::from(&game?.0))).collect()
    }
}

impl GameTree {
    /// Reads every game in `text`. A game without `Rules` or `DrawPlies` tags follows `rules`.
    /// Text in parentheses that is not legal moves is kept as a comment.
    pub fn read_all(text: &str, rules: Rules) -> Result<Vec<Self>, RecordError> {
        Self::read_each(text, rules).map(|game| Ok(game?.0)).collect()
    }

    /// The same one game at a time, each with the bytes of `text` that it takes up. It ends after
    /// an error.
    pub fn read_each(
        text: &str,
        rules: Rules,
    ) -> impl Iterator<Item = Result<(Self, Range<usize>), RecordError>> {
        games(text, rules, Variations::Keep)
    }
}

fn games(
    text: &str,
    rules: Rules,
    variations: Variations,
) -> impl Iterator<Item = Result<(GameTree, Range<usize>), RecordError>> {
    let (mut tokens, mut if_none) = (Tokens::new(text), Some(Err(RecordError::Empty)));
    iter::from_fn(move || {
        let next = next_game(&mut tokens, rules, variations).transpose();
        if let Some(Err(_)) = next {
            tokens = Tokens::new("");
        }
        next.or(if_none.take())
    })
}

fn next_game(
    tokens: &mut Tokens<'_>,
    rules: Rules,
    variations: Variations,
) -> Result<Option<(GameTree, Range<usize>)>, RecordError> {
    while !tokens.is_at_end() {
        tokens.skip_titles();
        let start = tokens.next_offset();
        let (header, comments) = read_header(tokens, rules)?;
        let has_tags = !header.is_empty();
        let mut tree = header.into_tree();
        comments.iter().for_each(|text| tree.annotation_mut(NodeId::ROOT).add_comment(text));
        Movetext::new(&mut tree, variations).read(tokens)?;
        if has_tags || !tree.children(NodeId::ROOT).is_empty() {
            return Ok(Some((tree, start..tokens.last_offset().max(start))));
        }
    }
    Ok(None)
}

/// A game's tags, and the comments among them.
fn read_header<'a>(
    tokens: &mut Tokens<'a>,
    rules: Rules,
) -> Result<(Header, Vec<&'a str>), RecordError> {
    let (mut header, mut comments, mut is_spaced) = (Header::new(rules), Vec::new(), false);
    loop {
        let mut ahead = *tokens;
        ahead.skip_titles();
        let follows_blank_line = !header.is_empty() && ahead.is_at_blank_line();
        let block = ahead;
        match ahead.next() {
            Ok(Some(Token::Tag(name, value))) => {
                let is_problem_over = follows_blank_line
                    && !is_spaced
                    && header.has("position")
                    && block.tags_in_block().any(|name| header.has(name));
                if is_problem_over || header.is_ended_by(name, follows_blank_line) {
                    return Ok((header, comments));
                }
                is_spaced |= follows_blank_line;
                header.add(name, &value, &ahead)?;
            }
            Ok(Some(Token::Comment(text))) => comments.push(text),
            _ => return Ok((header, comments)),
        }
        *tokens = ahead;
    }
}
