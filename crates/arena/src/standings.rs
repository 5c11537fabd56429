//! A tournament's results.

use serde::Serialize;

use crate::{Decision, Meeting, MoveTimes, Rating, Sprt, Tally, ratings};

/// The results of a tournament, by player and by match.
#[derive(Debug, Serialize)]
pub struct Standings {
    /// In the order of the participants.
    pub players: Vec<PlayerResult>,
    /// In the order in which they were played.
    pub matches: Vec<MatchResult>,
    /// Why saving the games failed, which ended the tournament early.
    #[serde(skip)]
    pub failure: Option<anyhow::Error>,
}

/// One player's results over all of its matches.
#[derive(Debug, Serialize)]
pub struct PlayerResult {
    /// Its name.
    pub name: String,
    /// Its share of the points.
    pub score: f64,
    /// Its rating, relative to the anchors.
    #[serde(flatten)]
    pub rating: Rating,
    /// Whether the rating was given, not measured.
    pub anchor: bool,
    /// Its real time for a move.
    pub ms_per_move: MoveTimes,
    /// Its games.
    #[serde(flatten)]
    pub tally: Tally,
}

/// A match, from the first player's side.
#[derive(Debug, Serialize)]
pub struct MatchResult {
    /// Indices into the list of players.
    pub players: [usize; 2],
    pairs: u32,
    score: f64,
    #[serde(flatten)]
    rating: Rating,
    superiority: f64,
    /// Its games.
    #[serde(flatten)]
    pub tally: Tally,
    /// Each side's real time for a move, leaving out any games that were resumed from a file.
    pub ms_per_move: [MoveTimes; 2],
    /// Those of them that were not played out.
    pub forfeits: Vec<ForfeitResult>,
    /// Its sequential test, if it had one.
    pub sprt: Option<SprtResult>,
}

/// A game that was forfeited.
#[derive(Debug, Serialize)]
pub struct ForfeitResult {
    /// The loser's name.
    pub player: String,
    /// What it did.
    pub reason: String,
}

/// Where a sequential test stood when its match ended.
#[derive(Debug, Serialize)]
pub struct SprtResult {
    /// The test.
    #[serde(flatten)]
    pub test: Sprt,
    llr: f64,
    bound: f64,
    decision: Option<Decision>,
}

impl MatchResult {
    pub(crate) fn new(
        players: [usize; 2],
        tally: Tally,
        forfeits: Vec<ForfeitResult>,
        ms_per_move: [MoveTimes; 2],
        sprt: Option<Sprt>,
    ) -> Self {
        let sprt = sprt.map(|test| SprtResult {
            test,
            llr: test.llr(&tally),
            bound: test.bound(),
            decision: test.decide(&tally),
        });
        let (pairs, score, rating, superiority) =
            (tally.pairs(), tally.score(), tally.rating(), tally.superiority());
        Self { players, pairs, score, rating, superiority, tally, ms_per_move, forfeits, sprt }
    }

    /// A player's opponent and results, if it took part.
    fn seen_by(&self, player: usize) -> Option<(usize, Tally)> {
        let side = self.players.iter().position(|&other| other == player)?;
        Some((self.players[1 - side], [self.tally, self.tally.reversed()][side]))
    }
}

impl Standings {
    /// `rows` has each player's name and anchor.
    pub(crate) fn new(rows: Vec<(String, Option<f64>)>, matches: Vec<MatchResult>) -> Self {
        let meetings = Vec::from_iter(
            matches.iter().map(|it| Meeting { players: it.players, tally: it.tally }),
        );
        let mut ratings = ratings(&Vec::from_iter(rows.iter().map(|row| row.1)), &meetings);
        if let ([only], [first, _], Some((_, Some(0.0)))) =
            (&matches[..], &mut ratings[..], rows.last())
        {
            *first = only.rating;
        }
        let player = |(index, (name, anchor)): (usize, (String, Option<f64>))| {
            let tally: Tally =
                matches.iter().filter_map(|played| Some(played.seen_by(index)?.1)).sum();
            PlayerResult {
                name,
                score: tally.score(),
                rating: ratings[index],
                anchor: anchor.is_some(),
                ms_per_move: matches
                    .iter()
                    .flat_map(|it| it.players.into_iter().zip(it.ms_per_move))
                    .filter(|&(own, _)| own == index)
                    .map(|(_, times)| times)
                    .sum(),
                tally,
            }
        };
        Self { players: rows.into_iter().enumerate().map(player).collect(), matches, failure: None }
    }

    /// One player's results against another, if they met.
    pub fn between(&self, player: usize, opponent: usize) -> Option<Tally> {
        let mut own = self.matches.iter().filter_map(|played| played.seen_by(player));
        own.find(|&(other, _)| other == opponent).map(|(_, tally)| tally)
    }
}
