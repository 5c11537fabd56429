use lasca_rules::{Game, Move, Record};

/// The game on the board, and the moves that lie ahead of it after stepping back.
#[derive(Clone, Debug)]
pub(super) struct History {
    /// The record that was opened. Trying other moves never loses its line.
    source: Record,
    game: Game,
    /// The next move is the last.
    ahead: Vec<Move>,
}

impl History {
    /// Stands at the start of a record.
    pub(super) fn new(source: Record) -> Self {
        let game = Game::new(source.game.rules(), *source.game.start());
        Self { ahead: source.game.moves().iter().rev().copied().collect(), source, game }
    }

    pub(super) fn game(&self) -> &Game {
        &self.game
    }

    pub(super) fn source(&self) -> &Record {
        &self.source
    }

    /// The game with the moves ahead played too.
    pub(super) fn whole_game(&self) -> Game {
        let mut whole = self.game.clone();
        self.ahead.iter().rev().for_each(|&played| whole.play(played));
        whole
    }

    pub(super) fn has_moves_ahead(&self) -> bool {
        !self.ahead.is_empty()
    }

    /// The record's comment on the last move, while the board follows the record.
    pub(super) fn comment(&self) -> Option<&str> {
        self.source
            .comments
            .get(&self.game.moves().len())
            .filter(|_| self.follows_source())
            .map(String::as_str)
    }

    pub(super) fn play(&mut self, played: Move) {
        if self.ahead.pop() != Some(played) {
            self.ahead.clear();
        }
        self.game.play(played);
        self.rejoin_source();
    }

    pub(super) fn undo(&mut self) -> bool {
        let undone = self.game.undo();
        self.ahead.extend(undone);
        self.rejoin_source();
        undone.is_some()
    }

    pub(super) fn redo(&mut self) -> bool {
        self.ahead.pop().map(|next| self.game.play(next)).is_some()
    }

    fn follows_source(&self) -> bool {
        self.source.game.moves().starts_with(self.game.moves())
    }

    /// Back on the record's line, the way ahead is the record's again.
    fn rejoin_source(&mut self) {
        if self.follows_source() && !self.whole_game().moves().starts_with(self.source.game.moves())
        {
            self.ahead =
                self.source.game.moves()[self.game.moves().len()..].iter().rev().copied().collect();
        }
    }
}

#[cfg(test)]
mod tests {
    use lasca_rules::Rules;

    use super::*;

    #[test]
    fn stepping_back_from_another_line_returns_to_the_record() {
        let record = Record::read_all("c3-d4 e5xc3 b2xd4", Rules::default()).unwrap().remove(0);
        let mut history = History::new(record.clone());
        history.play(history.game().read_move("a3-b4").unwrap());
        assert!(!history.has_moves_ahead());
        history.undo();
        assert_eq!(history.whole_game(), record.game);
    }
}
