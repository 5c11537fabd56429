use lasca_rules::{Colour, Game, Move, Outcome, Record};

/// Dropping up to this many plies is taking a move back. A longer line is kept.
const TAKE_BACK_PLIES: usize = 2;

/// The game on the board, the moves that lie ahead of it after stepping back, and how it ended.
#[derive(Clone, Debug)]
pub(super) struct History {
    /// The record that was opened. Trying other moves never loses its line.
    source: Record,
    game: Game,
    /// The next move is the last.
    ahead: Vec<Move>,
    /// Who resigned or forfeited after the last move ahead, and the reason to show.
    conceded: Option<(Colour, String)>,
    /// Lines that other moves have replaced.
    abandoned: Vec<Record>,
}

impl History {
    /// Stands at the start of a record.
    pub(super) fn new(source: Record) -> Self {
        let game = Game::new(source.game.rules(), *source.game.start());
        let ahead = source.game.moves().iter().rev().copied().collect();
        Self { source, game, ahead, conceded: None, abandoned: Vec::new() }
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

    /// The whole game with its result, and the opened record's comments as far as it follows that.
    pub(super) fn record(&self) -> Record {
        let (mut record, source) = (Record::new(self.whole_game()), &self.source);
        let shared = record
            .game
            .moves()
            .iter()
            .zip(source.game.moves())
            .take_while(|(own, theirs)| own == theirs)
            .count();
        record.comments =
            source.comments.range(..=shared).map(|(&plies, text)| (plies, text.clone())).collect();
        let conceded = self.conceded.as_ref().map(|&(loser, _)| Outcome::Win(!loser));
        record.result =
            record.result.or(conceded).or(source.result.filter(|_| record.game == source.game));
        record
    }

    pub(super) fn abandoned(&self) -> &[Record] {
        &self.abandoned
    }

    pub(super) fn has_moves_ahead(&self) -> bool {
        !self.ahead.is_empty()
    }

    /// Why the game ended, if it was conceded at the position on the board.
    pub(super) fn concession(&self) -> Option<&str> {
        self.conceded.as_ref().filter(|_| self.ahead.is_empty()).map(|(_, reason)| reason.as_str())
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
        if self.ahead.last() == Some(&played) {
            self.ahead.pop();
            self.conceded = None;
        } else {
            self.abandon_line();
        }
        self.game.play(played);
        self.rejoin_source();
    }

    pub(super) fn concede(&mut self, loser: Colour, reason: String) {
        self.abandon_line();
        self.conceded = Some((loser, reason));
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

    fn abandon_line(&mut self) {
        if self.ahead.len() > TAKE_BACK_PLIES {
            self.abandoned.push(self.record());
        }
        self.ahead.clear();
        self.conceded = None;
    }

    /// Back on the record's line, the way ahead is the record's again.
    fn rejoin_source(&mut self) {
        if self.follows_source() && !self.whole_game().moves().starts_with(self.source.game.moves())
        {
            self.abandon_line();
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
