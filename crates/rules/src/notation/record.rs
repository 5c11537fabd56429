use std::mem;

use super::tokens::{Token, Tokens, read_result};
use crate::{Game, MoveError, Outcome, Position, Record, Rules, record::FORMAT};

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
    /// Reads every game in `text`. A game without `Rules` or `DrawPlies` tags follows `rules`.
    pub fn read_all(text: &str, rules: Rules) -> Result<Vec<Self>, RecordError> {
        let mut tokens = Tokens::new(text);
        let mut reader = Reader { rules, finished: Vec::new(), draft: Draft::new(rules) };
        loop {
            if reader.draft.record.game.moves().is_empty() {
                tokens.skip_titles();
            }
            match tokens.next() {
                Ok(Some(token)) => reader.take(token, &tokens)?,
                Ok(None) => break,
                Err(cause) => return Err(malformed(&tokens, cause)),
            }
        }
        reader.finish_game(None);
        if reader.finished.is_empty() { Err(RecordError::Empty) } else { Ok(reader.finished) }
    }
}

fn malformed(tokens: &Tokens<'_>, cause: impl ToString) -> RecordError {
    RecordError::Malformed { line: tokens.line(), cause: cause.to_string() }
}

struct Reader {
    rules: Rules,
    finished: Vec<Record>,
    draft: Draft,
}

/// The game being read.
struct Draft {
    record: Record,
    has_tags: bool,
    /// The last token was a promoting move without its `*`.
    awaits_star: bool,
}

impl Reader {
    fn take(&mut self, token: Token<'_>, tokens: &Tokens<'_>) -> Result<(), RecordError> {
        let awaits_star = mem::take(&mut self.draft.awaits_star);
        let Record { game, comments, .. } = &mut self.draft.record;
        match token {
            Token::Tag(name, value) => {
                if !game.moves().is_empty() {
                    self.finish_game(None);
                }
                self.draft.set_tag(name, &value).map_err(|cause| malformed(tokens, cause))?;
            }
            Token::Comment(text) => {
                comments
                    .entry(game.moves().len())
                    .and_modify(|earlier| earlier.extend([" ", text]))
                    .or_insert_with(|| text.to_owned());
            }
            Token::Word(word) => {
                let played = game.read_move(word).map_err(|cause| RecordError::Move {
                    line: tokens.line(),
                    game: Box::new(game.clone()),
                    cause,
                })?;
                self.draft.awaits_star = game.position().promotes(played) && !word.contains('*');
                game.play(played);
            }
            Token::Star if awaits_star => {}
            Token::Star => self.finish_game(None),
            Token::Result(outcome) => self.finish_game(Some(outcome)),
        }
        Ok(())
    }

    fn finish_game(&mut self, result: Option<Outcome>) {
        let Draft { mut record, has_tags, .. } =
            mem::replace(&mut self.draft, Draft::new(self.rules));
        record.result = result.or(record.result).or(record.game.outcome());
        if has_tags || !record.game.moves().is_empty() {
            self.finished.push(record);
        }
    }
}

impl Draft {
    fn new(rules: Rules) -> Self {
        Self {
            record: Record::new(Game::new(rules, Position::start())),
            has_tags: false,
            awaits_star: false,
        }
    }

    fn set_tag(&mut self, name: &str, value: &str) -> Result<(), String> {
        let (mut rules, mut start) = (self.record.game.rules(), *self.record.game.start());
        let wrong = |cause: &dyn std::fmt::Display| format!("the {name} tag: {cause}");
        match name.to_ascii_lowercase().as_str() {
            "rules" => rules.variant = value.parse().map_err(|cause| wrong(&cause))?,
            "drawplies" => {
                rules.draw_plies =
                    value.trim().parse().map_err(|_| wrong(&"give a number up to 65535"))?;
            }
            "position" | "fen" => start = value.parse().map_err(|cause| wrong(&cause))?,
            "result" => self.record.result = read_result(value),
            "format" if value.trim().parse().is_ok_and(|version: u32| version > FORMAT) => {
                return Err(format!(
                    "this record has format {value}, from a newer release of lasca"
                ));
            }
            "format" if value.trim() == FORMAT.to_string() => {}
            _ => self.record.tags.push((name.to_owned(), value.to_owned())),
        }
        self.record.game = Game::new(rules, start);
        self.has_tags = true;
        Ok(())
    }
}
