//! Entering a move: typed whole, or square by square.

use lasca_rules::{Move, MoveError, MoveList, Position, Square};

use super::{Command, Refusal, Session};

impl Session {
    /// The moves that a person may play now.
    pub(super) fn playable(&self) -> MoveList {
        if self.ending().is_some()
            || self.is_engines_turn()
            || self.is_looking_back()
            || self.is_showing_answer()
        {
            return MoveList::default();
        }
        self.position().legal_moves(self.tree.rules().variant)
    }

    pub(super) fn enter(&mut self, text: &str) -> Result<(), Refusal> {
        if let Some(command) = Command::parse(text) {
            return self.obey(command?);
        }
        self.check_turn()?;
        let played =
            self.tree.rules().read_move(self.position(), text).map_err(|cause| match cause {
                MoveError::Unreadable(_) => format!("{cause}, or type help"),
                _ => cause.to_string(),
            })?;
        self.play_own_move(played);
        Ok(())
    }

    pub(super) fn choose(&mut self, square: Square) -> Result<(), Refusal> {
        self.check_turn()?;
        let playable = self.playable();
        if !self.route.is_empty() && self.targets().contains(&square) {
            self.route.push(square);
            if let Some(&whole) =
                playable.iter().find(|it| it.squares().eq(self.route.iter().copied()))
            {
                self.play_own_move(whole);
            }
        } else if self.route.last() == Some(&square) {
            self.route.pop();
        } else if self.route.len() > 1 {
            let landings: Vec<String> =
                self.targets().iter().map(|&it| self.naming().square(it)).collect();
            return Err(format!(
                "The capture must go on, to {}. Choosing the column again takes its jump back.",
                landings.join(" or ")
            ));
        } else if playable.iter().any(|legal| legal.from() == square) {
            self.route = vec![square];
        } else {
            return Err(self.why_not(square));
        }
        Ok(())
    }

    pub(super) fn list_moves(&mut self) -> Result<(), Refusal> {
        self.check_not_over()?;
        self.say(self.written(&self.position().legal_moves(self.tree.rules().variant)).join(", "));
        Ok(())
    }

    /// The squares that can be chosen next: columns that can move, or the chosen one's landings.
    pub(super) fn targets(&self) -> Vec<Square> {
        let begun = self.begun_moves().into_iter();
        let mut targets: Vec<Square> =
            begun.filter_map(|it| it.squares().nth(self.route.len())).collect();
        targets.sort();
        targets.dedup();
        targets
    }

    /// The board with the hops that have been chosen so far.
    pub(super) fn position_on_route(&self) -> Position {
        let hops = self.route.len().saturating_sub(1);
        self.begun_moves().first().map_or(*self.position(), |&it| self.position().during(it, hops))
    }

    /// Moves that are alternatives on the board, in the order of their squares.
    pub(super) fn written(&self, moves: &[Move]) -> Vec<String> {
        let mut sorted = moves.to_vec();
        sorted.sort_by_key(|legal| (legal.from(), legal.to()));
        sorted.iter().map(|&legal| self.naming().write(self.position(), legal)).collect()
    }

    pub(super) fn check_turn(&self) -> Result<(), Refusal> {
        match self.playable().is_empty() {
            true if self.is_looking_back() => {
                Err("You are looking back. Go to the last move to play on.".into())
            }
            true => Err(self.status()),
            false => Ok(()),
        }
    }

    fn begun_moves(&self) -> Vec<Move> {
        let is_begun =
            |legal: &Move| legal.squares().take(self.route.len()).eq(self.route.iter().copied());
        self.playable().iter().copied().filter(is_begun).collect()
    }

    fn why_not(&self, square: Square) -> Refusal {
        let (position, name) = (self.position(), self.naming().square(square));
        match (position.column(square), self.route.first()) {
            _ if position.must_capture() => {
                format!("A capture is compulsory: {}", self.written(&self.playable()).join(", "))
            }
            (Some(column), _) if column.owner() == position.mover() => {
                format!("The column on {name} is blocked.")
            }
            (_, None) => format!("Choose one of {}'s columns.", position.mover()),
            (_, Some(&from)) => {
                let attempt = format!("{}-{name}", self.naming().square(from));
                match position.read_move(self.tree.rules().variant, &attempt) {
                    Err(MoveError::Illegal(_, reason, _)) => format!("Not to {name}: {reason}."),
                    _ => format!("The column cannot go to {name}."),
                }
            }
        }
    }
}
