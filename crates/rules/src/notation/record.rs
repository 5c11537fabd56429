//! Reading the games in a text, one after another.

use std::iter;
use std::ops::Range;

use super::error::RecordError;
use super::header::Header;
use super::movetext::Movetext;
use super::titles::take_title;
use super::tokens::{Token, Tokens};
use crate::{GameTree, NodeId, Position, Rules};

/// A game, and the bytes of the text that it takes up.
type Placed = (GameTree, Range<usize>);

impl GameTree {
    /// Reads every game in `text`. A game without `Rules` or `DrawPlies` tags follows `rules`.
    /// Prose above a game becomes its title, and any other prose a comment.
    pub fn read_all(text: &str, rules: Rules) -> Result<Vec<Self>, RecordError> {
        Self::read_each(text, rules).map(|game| Ok(game?.0)).collect()
    }

    /// The same one game at a time, each with the bytes of `text` that it takes up. It ends after
    /// an error.
    pub fn read_each(
        text: &str,
        rules: Rules,
    ) -> impl Iterator<Item = Result<(Self, Range<usize>), RecordError>> {
        let mut tokens = Tokens::new(text);
        let mut ahead = next_game(&mut tokens, rules).transpose().or(Some(Err(RecordError::Empty)));
        // Reading stays a game ahead, so that the last game can keep any prose below it.
        iter::from_fn(move || {
            let mut game = ahead.take()?;
            if let Ok((tree, span)) = &mut game {
                ahead = next_game(&mut tokens, rules).transpose();
                if ahead.is_none() && has_words(&text[span.end..]) {
                    let end = tree.end();
                    tree.annotation_mut(end).add_comment(&text[span.end..]);
                    span.end = tokens.last_offset();
                }
            }
            Some(game)
        })
    }
}

fn next_game(tokens: &mut Tokens<'_>, rules: Rules) -> Result<Option<Placed>, RecordError> {
    let mut game = read_game(tokens, rules)?;
    if let Some((tree, _)) = &mut game
        && !reads_back_as_title(tree.title(), rules)
    {
        let comment = format!("{} {}", tree.title(), tree.annotation(NodeId::ROOT).comment());
        tree.annotation_mut(NodeId::ROOT).set_comment(&comment);
        tree.set_title("");
    }
    Ok(game)
}

/// A title is written on a line of its own, where prose that stood elsewhere can mean something else:
/// a line that begins with `%` is a comment, for one.
fn reads_back_as_title(title: &str, rules: Rules) -> bool {
    title.is_empty()
        || {
            let written = format!("{title}\n\n[Result \"*\"]");
            matches!(read_game(&mut Tokens::new(&written), rules), Ok(Some((tree, _))) if tree.title() == title)
        }
}

fn read_game(tokens: &mut Tokens<'_>, rules: Rules) -> Result<Option<Placed>, RecordError> {
    tokens.skip_byte_order_marks();
    let (first, mut title) = (*tokens, String::new());
    while !tokens.is_at_end() {
        let (before, header) = (*tokens, Header::read(tokens, rules)?);
        let (has_tags, has_movetext) = (header.has_tags(), !header.is_whole_game);
        let mut tree = header.into_tree();
        if has_movetext {
            Movetext::new(&mut tree).read(tokens)?;
        }
        if has_tags || !tree.children(NodeId::ROOT).is_empty() {
            tree.set_title(&(title + "\n" + tree.title()));
            let end = tree.end();
            tree.result = tree.result.or(tree.rules().outcome(tree.position(end)));
            while has_movetext && let Some(text) = take_afterword(tokens, rules) {
                tree.annotation_mut(end).add_comment(&text);
            }
            return Ok(Some((tree, first.next_offset()..tokens.last_offset())));
        }
        title.extend(Some(tokens.text_since(before)).filter(|text| has_words(text)));
    }
    Ok(None)
}

/// Takes text that follows a result and belongs to that game: prose on the same line, or a comment
/// that does not begin the next game's paragraph.
fn take_afterword(tokens: &mut Tokens<'_>, rules: Rules) -> Option<String> {
    let mut ahead = *tokens;
    let text = match take_title(&mut ahead, rules, &Position::start()).ok()? {
        Some(prose) if !tokens.is_at_line_end() => prose.to_owned(),
        Some(_) => return None,
        None => match ahead.next().ok()?? {
            Token::Comment(text) if !tokens.is_at_blank_line() => text,
            Token::Comment(text) if ahead.is_at_blank_line() || ahead.is_at_end() => text,
            _ => return None,
        },
    };
    *tokens = ahead;
    Some(text)
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}
