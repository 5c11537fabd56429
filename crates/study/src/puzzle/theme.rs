use std::fmt;

use lasca_rules::{Game, Move, Position};
use serde::{Serialize, Serializer};

/// An idea in the winner's play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    /// A step that makes the opponent capture.
    Sacrifice,
    /// A capture that leaves one's own prisoners on top.
    FreeingPrisoners,
    /// The loser ends with columns, none of which can move.
    Blockade,
    /// The first move is a step that forces nothing at once.
    QuietMove,
    /// The first move is one of several captures.
    ChoiceOfCaptures,
    /// One move takes two counters or more.
    MultipleCapture,
    /// A soldier becomes an officer.
    Promotion,
}

impl Theme {
    /// Every theme.
    pub const ALL: [Self; 7] = [
        Self::Sacrifice,
        Self::FreeingPrisoners,
        Self::Blockade,
        Self::QuietMove,
        Self::ChoiceOfCaptures,
        Self::MultipleCapture,
        Self::Promotion,
    ];

    /// Whether it shows in a game that the first mover wins.
    pub(super) fn is_in(self, game: &Game) -> bool {
        let (start, winner) = (game.start(), game.start().mover());
        let mut own = game.plies().step_by(2);
        let is_offer = |(before, played): (Position, Move)| {
            !played.is_capture() && before.after(played).must_capture()
        };
        let frees = |(before, played): (Position, Move)| {
            let owned = before.after(played).owned_by(winner);
            played.is_capture() && played.hops().any(|hop| owned.contains(hop.over()))
        };
        match self {
            Self::Sacrifice => own.any(is_offer),
            Self::FreeingPrisoners => own.any(frees),
            Self::Blockade => !game.position().owned_by(!winner).is_empty(),
            Self::QuietMove => !start.must_capture() && !own.take(1).any(is_offer),
            Self::ChoiceOfCaptures => start.must_capture(),
            Self::MultipleCapture => own.any(|(_, played)| played.jumps() > 1),
            Self::Promotion => own.any(|(before, played)| before.promotes(played)),
        }
    }
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sacrifice => "sacrifice",
            Self::FreeingPrisoners => "freeing prisoners",
            Self::Blockade => "blockade",
            Self::QuietMove => "quiet move",
            Self::ChoiceOfCaptures => "choice of captures",
            Self::MultipleCapture => "multiple capture",
            Self::Promotion => "promotion",
        })
    }
}

impl Serialize for Theme {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use lasca_rules::Rules;

    use super::Theme::*;
    use super::*;

    #[test]
    fn themes_are_read_from_the_winners_moves_only() {
        let cases: [(&str, &str, &[Theme]); 4] = [
            ("c1w g1w c3W a3b", "c3-b2", &[Blockade, QuietMove]),
            ("c1w e1w d2b f4b", "c1xe3xg5", &[ChoiceOfCaptures, MultipleCapture]),
            ("c5w d6bw", "c5xe7", &[FreeingPrisoners, ChoiceOfCaptures, Promotion]),
            ("a1w b2w c3w e5b", "c3-d4 e5xc3 b2xd4", &[Sacrifice, FreeingPrisoners]),
        ];
        for (position, moves, expected) in cases {
            let mut game = Game::new(Rules::default(), position.parse().unwrap());
            moves.split(' ').for_each(|text| game.play(game.read_move(text).unwrap()));
            let found = Vec::from_iter(Theme::ALL.into_iter().filter(|theme| theme.is_in(&game)));
            assert_eq!(found, expected, "{position}");
        }
    }
}
