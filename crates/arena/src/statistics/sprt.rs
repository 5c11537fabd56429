use serde::{Deserialize, Serialize};

use super::tally::{Tally, expected_score};

/// A sequential probability ratio test between two Elo differences, on pairs of games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    /// The difference under the null hypothesis.
    pub elo0: f64,
    /// The difference under the alternative, which is the higher.
    pub elo1: f64,
    /// The chance of deciding for one hypothesis when the other is true.
    pub error: f64,
}

/// The hypothesis that a test has decided for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// The difference is [`Sprt::elo0`] or less.
    H0,
    /// The difference is [`Sprt::elo1`] or more.
    H1,
}

impl Sprt {
    /// The log-likelihood ratio, in the normal approximation of the generalised test.
    pub fn llr(&self, tally: &Tally) -> f64 {
        let (low, high) = (expected_score(self.elo0), expected_score(self.elo1));
        f64::from(tally.pairs()) * (high - low) * (2.0 * tally.score() - low - high)
            / (2.0 * tally.variance())
    }

    /// Wald's bound: the test ends when the ratio is this far from zero.
    pub fn bound(&self) -> f64 {
        ((1.0 - self.error) / self.error).ln()
    }

    /// The decision, if there is evidence enough.
    pub fn decide(&self, tally: &Tally) -> Option<Decision> {
        let llr = self.llr(tally);
        (llr.abs() >= self.bound()).then_some(if llr > 0.0 { Decision::H1 } else { Decision::H0 })
    }
}
