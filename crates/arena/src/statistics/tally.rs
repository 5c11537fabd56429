use std::fmt;

use lasca_rules::{Colour, Outcome};
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal};

/// The standard deviations either side of a mean that hold 95% of a normal distribution.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// An Elo rating or difference, with its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    /// The estimate.
    pub elo: f64,
    /// The bottom of the interval.
    pub elo_low: f64,
    /// The top of the interval.
    pub elo_high: f64,
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Whole numbers, so that a small negative is not written as -0.
        let [elo, low, high] =
            [self.elo, self.elo_low, self.elo_high].map(|elo| elo.round() as i64);
        f.pad(&format!("{elo:+} [{low:+}, {high:+}]"))
    }
}

/// One side's results in a match. Its statistics take a pair of games as one sample, because the
/// two games share an opening.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Games won.
    pub wins: u32,
    /// Games drawn.
    pub draws: u32,
    /// Games lost.
    pub losses: u32,
    /// The pairs that scored 0, ½, 1, 1½ and 2.
    pub pair_counts: [u32; 5],
}

impl Tally {
    /// Counts a pair of games.
    pub fn add(&mut self, as_white: Outcome, as_black: Outcome) {
        let halves = [as_white.score_for(Colour::White), as_black.score_for(Colour::Black)]
            .map(|score| (2.0 * score) as usize);
        for half_points in halves {
            *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
        }
        self.pair_counts[halves[0] + halves[1]] += 1;
    }

    /// The same match from the other side.
    #[must_use]
    pub fn reversed(mut self) -> Self {
        self.pair_counts.reverse();
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    /// The number of pairs.
    pub fn pairs(&self) -> u32 {
        self.pair_counts.iter().sum()
    }

    /// The share of the points, from 0 to 1. It is a half before any game.
    pub fn score(&self) -> f64 {
        if self.pairs() == 0 { 0.5 } else { self.mean(|score| score) }
    }

    /// The Elo difference. A clean sweep counts as half a point short of one, to keep it finite.
    pub fn rating(&self) -> Rating {
        let least = 0.5 / (2.0 * f64::from(self.pairs()) + 1.0);
        let score = self.score().clamp(least, 1.0 - least);
        let margin = Z_95 * self.standard_error();
        let bound = |score: f64| elo(score.clamp(least.min(0.001), 1.0 - least.min(0.001)));
        Rating { elo: elo(score), elo_low: bound(score - margin), elo_high: bound(score + margin) }
    }

    /// The likelihood of superiority: the chance that this side is the stronger.
    pub fn superiority(&self) -> f64 {
        Normal::standard().cdf((self.score() - 0.5) / self.standard_error())
    }

    /// The variance of a pair's score. It has a floor that falls as pairs are added, so that a few
    /// like results do not pass for certainty.
    pub(crate) fn variance(&self) -> f64 {
        let mean = self.score();
        self.mean(|score| (score - mean).powi(2)).max(1.0 / (f64::from(self.pairs()) + 4.0))
    }

    fn standard_error(&self) -> f64 {
        (self.variance() / f64::from(self.pairs()).max(0.25)).sqrt()
    }

    fn mean(&self, of_score: impl Fn(f64) -> f64) -> f64 {
        let terms = (0..5)
            .zip(self.pair_counts)
            .map(|(halves, count)| f64::from(count) * of_score(f64::from(halves) / 4.0));
        terms.sum::<f64>() / f64::from(self.pairs().max(1))
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |a, b| Self {
            wins: a.wins + b.wins,
            draws: a.draws + b.draws,
            losses: a.losses + b.losses,
            pair_counts: std::array::from_fn(|halves| {
                a.pair_counts[halves] + b.pair_counts[halves]
            }),
        })
    }
}

/// The logistic Elo difference that predicts a score.
pub(crate) fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// The score that a logistic Elo difference predicts.
pub(crate) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}
