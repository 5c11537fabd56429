use crate::{Move, MoveError, MoveList, Outcome, Position, Rules};

/// A starting position and the moves played from it.
///
/// ```
/// use lasca_rules::{Game, Position, Rules};
///
/// let mut game = Game::new(Rules::default(), Position::start());
/// game.play(game.read_move("9-13")?);
/// assert_eq!(game.legal_moves().len(), 1);
/// # Ok::<(), lasca_rules::MoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Game {
    rules: Rules,
    start: Position,
    moves: Vec<Move>,
    position: Position,
}

impl Game {
    /// A game with no move played yet.
    pub fn new(rules: Rules, start: Position) -> Self {
        Self { rules, start, moves: Vec::new(), position: start }
    }

    /// The rules it is played under.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The result on the board, if the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.rules.outcome(&self.position)
    }

    /// The moves that can be played now: none once the game is over.
    pub fn legal_moves(&self) -> MoveList {
        match self.outcome() {
            None => self.position.legal_moves(self.rules.variant),
            Some(_) => MoveList::default(),
        }
    }

    /// Reads a move as [`Position::read_move`] does, and refuses any in a drawn game.
    pub fn read_move(&self, text: &str) -> Result<Move, MoveError> {
        self.rules.read_move(&self.position, text)
    }

    /// Plays one of the [`Self::legal_moves`]. Any other may panic.
    pub fn play(&mut self, played: Move) {
        self.position.play(played);
        self.moves.push(played);
    }

    /// Takes the last move back and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let undone = self.moves.pop()?;
        self.position = self.moves.iter().fold(self.start, |at, &played| at.after(played));
        Some(undone)
    }

    /// Each move with the position in which it was played.
    pub fn plies(&self) -> impl Iterator<Item = (Position, Move)> {
        self.moves.iter().scan(self.start, |position, &played| {
            let before = *position;
            position.play(played);
            Some((before, played))
        })
    }

    /// The number that records give to the move of a ply, which counts from 0.
    pub fn move_number(&self, ply: usize) -> usize {
        (ply + self.start.mover().index()) / 2 + 1
    }
}
