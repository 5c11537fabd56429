//! Building a tree from the moves, marks, comments and variations below a game's tags.

use std::{iter, mem};

use super::error::RecordError;
use super::titles::take_title;
use super::tokens::{Token, Tokens, read_result};
use super::writer::{DOUBLE_FORFEIT, RESULT_TAG};
use crate::tree::annotation::append;
use crate::{GameTree, Glyph, Move, MoveError, NodeId, Outcome};

pub(super) struct Movetext<'t> {
    tree: &'t mut GameTree,
    at: NodeId,
    /// For each variation that is open, the move that it is an alternative to, or the root before any move.
    interrupted: Vec<NodeId>,
    /// From a parenthesis until the next move, comments gather here to introduce that move.
    introduction: Option<String>,
    /// The last token was a promoting move without its `*`.
    awaits_star: bool,
    moves: usize,
}

impl<'t> Movetext<'t> {
    pub(super) fn new(tree: &'t mut GameTree) -> Self {
        let (at, interrupted) = (NodeId::ROOT, Vec::new());
        Self { tree, at, interrupted, introduction: None, awaits_star: false, moves: 0 }
    }

    /// Reads through the game's result, or up to the next game's tags.
    pub(super) fn read(mut self, tokens: &mut Tokens<'_>) -> Result<(), RecordError> {
        loop {
            while self.moves == 0
                && let Some(prose) =
                    take_title(tokens, self.tree.rules(), self.tree.position(self.at))?
            {
                self.comment(prose);
            }
            let (before, token) = (*tokens, tokens.next());
            let (awaits_star, is_in_variation) =
                (mem::take(&mut self.awaits_star), !self.interrupted.is_empty());
            match token {
                Ok(Some(Token::Comment(text))) => self.comment(&text),
                Ok(Some(Token::Glyphs(glyphs))) => {
                    // A mark straight after a `(`, as in `c3-d4(?)`, is on the move before it.
                    let marked = self.interrupted.last().filter(|_| self.is_variation_empty());
                    self.tree.annotation_mut(*marked.unwrap_or(&self.at)).glyphs.extend(glyphs);
                }
                Ok(Some(Token::Open)) => self.open(tokens)?,
                Ok(Some(Token::Close)) => self.close(),
                Ok(Some(Token::Star)) if awaits_star || is_in_variation => {}
                Ok(Some(Token::Word(word))) => match self.read_move(word) {
                    Ok(played) => self.play(played, word, tokens)?,
                    Err(_) if is_in_variation => *tokens = self.keep_as_comment(before)?,
                    // `1-1` is a move too, where Lasker's numbers and the rules allow it.
                    Err(_) if let Some(outcome) = read_result(word) => {
                        self.conclude(outcome);
                        break;
                    }
                    Err(cause) => {
                        let game = Box::new(self.tree.game(self.at));
                        return Err(RecordError::Move { line: tokens.line(), game, cause });
                    }
                },
                _ if is_in_variation => *tokens = self.keep_as_comment(before)?,
                Err(cause) => return Err(tokens.malformed(cause)),
                Ok(Some(Token::Tag(..) | Token::Joint)) => {
                    *tokens = before;
                    break;
                }
                Ok(Some(Token::Result(outcome))) => {
                    self.conclude(outcome);
                    break;
                }
                Ok(Some(Token::DoubleForfeit)) => {
                    self.forfeit_both();
                    break;
                }
                Ok(Some(Token::Star) | None) => break,
            }
        }
        self.end_introduction();
        self.tree.join_repeated_end();
        Ok(())
    }

    /// The result after the moves counts, and a tag that says otherwise is kept as it is.
    fn conclude(&mut self, outcome: Outcome) {
        if self.tree.result.is_some_and(|tagged| tagged != outcome) {
            self.tree.set_tag(RESULT_TAG, Some(self.tree.result_text()));
        }
        self.tree.result = Some(outcome);
    }

    fn forfeit_both(&mut self) {
        match (self.tree.result, self.tree.tag(RESULT_TAG)) {
            (None, None | Some(DOUBLE_FORFEIT)) => {
                self.tree.set_tag(RESULT_TAG, Some(DOUBLE_FORFEIT))
            }
            _ => self.comment(DOUBLE_FORFEIT),
        }
    }

    fn read_move(&self, word: &str) -> Result<Move, MoveError> {
        self.tree.rules().read_move(self.tree.position(self.at), word)
    }

    fn play(&mut self, played: Move, word: &str, tokens: &Tokens<'_>) -> Result<(), RecordError> {
        self.moves += 1;
        if self.moves > GameTree::MAX_MOVES {
            let limit = GameTree::MAX_MOVES;
            return Err(tokens.malformed(format!("a game is over the limit of {limit} moves")));
        }
        self.awaits_star = self.tree.position(self.at).promotes(played) && !word.contains('*');
        self.at = self.tree.add(self.at, played);
        if self.interrupted.is_empty() && self.tree.ply(self.at) == 1 {
            self.tree.promote(self.at);
        }
        let annotation = self.tree.annotation_mut(self.at);
        annotation.glyphs = Glyph::all_in(word);
        annotation.introduction = self.introduction.take().unwrap_or_default();
        Ok(())
    }

    fn comment(&mut self, text: &str) {
        match &mut self.introduction {
            Some(introduction) => append(introduction, text),
            None => self.tree.annotation_mut(self.at).add_comment(text),
        }
    }

    fn open(&mut self, tokens: &mut Tokens<'_>) -> Result<(), RecordError> {
        if self.at == NodeId::ROOT && self.interrupted.is_empty() && self.is_move_next(*tokens) {
            self.tree.end_at(NodeId::ROOT);
            self.interrupted.push(NodeId::ROOT);
            self.introduction = Some(String::new());
            return Ok(());
        }
        match self.tree.parent(self.at).filter(|_| !self.is_variation_empty()) {
            None => self.comment(&format!("({})", tokens.rest_of_parenthesis()?)),
            Some(_) if self.interrupted.len() == GameTree::MAX_NESTING => {
                let limit = GameTree::MAX_NESTING;
                return Err(tokens.malformed(format!("variations are nested over {limit} deep")));
            }
            Some(parent) => {
                self.end_introduction();
                self.interrupted.push(mem::replace(&mut self.at, parent));
                self.introduction = Some(String::new());
            }
        }
        Ok(())
    }

    fn is_move_next(&self, mut tokens: Tokens<'_>) -> bool {
        let next =
            iter::from_fn(|| tokens.next().ok()?).find(|it| !matches!(it, Token::Comment(_)));
        matches!(next, Some(Token::Word(word)) if self.read_move(word).is_ok())
    }

    /// Outside a variation, a `)` belongs to a move number such as `1)`.
    fn close(&mut self) {
        let was_empty = self.is_variation_empty();
        let Some(resumed) = self.interrupted.pop() else { return };
        if was_empty {
            self.at = resumed;
        }
        self.end_introduction();
        // An alternative to a variation's first move is written beside that variation, not within it.
        let is_followed = !was_empty
            && self.tree.parent(resumed).is_some_and(|it| self.tree.children(it)[0] == resumed);
        (self.at, self.introduction) = (resumed, is_followed.then(String::new));
    }

    /// Keeps the rest of a parenthesis that is not legal moves, such as a remark in prose.
    /// Returns the tokens after it.
    fn keep_as_comment<'a>(&mut self, mut tokens: Tokens<'a>) -> Result<Tokens<'a>, RecordError> {
        let text = tokens.rest_of_parenthesis()?;
        self.comment(&if self.is_variation_empty() {
            format!("({text})")
        } else {
            text.to_owned()
        });
        self.close();
        Ok(tokens)
    }

    fn is_variation_empty(&self) -> bool {
        self.interrupted
            .last()
            .is_some_and(|&main| self.tree.parent(main).unwrap_or(main) == self.at)
    }

    /// With no move to introduce, the comments go to the last move.
    fn end_introduction(&mut self) {
        let text = self.introduction.take().unwrap_or_default();
        self.tree.annotation_mut(self.at).add_comment(&text);
    }
}
