use nalgebra::{DMatrix, DVector};

use super::tally::{Rating, Tally, Z_95, expected_score};

/// The slope of the logistic curve's argument, per Elo point.
const PER_ELO: f64 = std::f64::consts::LN_10 / 400.0;

/// A match within a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meeting {
    /// The two players, by their index.
    pub players: [usize; 2],
    /// The first one's results.
    pub tally: Tally,
}

/// Maximum-likelihood Elo ratings under the Bradley-Terry model, one for each of `anchors`.
///
/// A player with an anchor keeps that rating, and the intervals of the others are relative to the
/// anchors. The intervals come from the spread of pair scores (a sandwich estimate). Each player
/// is given one drawn game, shared among its meetings, so that a clean sweep stays finite.
pub fn ratings(anchors: &[Option<f64>], meetings: &[Meeting]) -> Vec<Rating> {
    let fixed: Vec<f64> = anchors.iter().flatten().copied().collect();
    let centre = fixed.iter().sum::<f64>() / fixed.len().max(1) as f64;
    let mut elos = DVector::from_iterator(
        anchors.len(),
        anchors.iter().map(|anchor| anchor.unwrap_or(centre)),
    );
    let mut fit = Fit::at(&elos, anchors, meetings);
    for round in 0..200 {
        // Newton's method, with ever shorter steps allowed, because the likelihood is nearly flat far out.
        let step = &fit.inverse_information * &fit.gradient;
        elos += &step * (200.0 / (1.0 + f64::from(round) / 20.0) / step.amax()).min(1.0);
        fit = Fit::at(&elos, anchors, meetings);
    }
    let covariance = &fit.inverse_information * fit.noise * &fit.inverse_information;
    let rating = |(player, &elo): (usize, &f64)| {
        let is_linked = anchors[player].is_some()
            || meetings.iter().any(|m| m.players.contains(&player) && m.tally.pairs() > 0);
        let margin =
            if is_linked { Z_95 * covariance[(player, player)].max(0.0).sqrt() } else { 1200.0 };
        Rating { elo, elo_low: elo - margin, elo_high: elo + margin }
    };
    elos.iter().enumerate().map(rating).collect()
}

/// The derivatives of the log-likelihood at some ratings.
struct Fit {
    gradient: DVector<f64>,
    inverse_information: DMatrix<f64>,
    /// The covariance of the gradient.
    noise: DMatrix<f64>,
}

impl Fit {
    fn at(elos: &DVector<f64>, anchors: &[Option<f64>], meetings: &[Meeting]) -> Self {
        let size = elos.len();
        let (mut gradient, mut noise) = (DVector::zeros(size), DMatrix::zeros(size, size));
        // The ridge keeps the matrix invertible where a player is anchored or has no games.
        let mut information = DMatrix::identity(size, size) * 1e-12;
        let opponents = |player: usize| {
            meetings.iter().filter(|meeting| meeting.players.contains(&player)).count()
        };
        for &Meeting { players: [a, b], tally } in
            meetings.iter().filter(|meeting| meeting.tally.pairs() > 0)
        {
            let mut direction = DVector::zeros(size);
            direction[a] = f64::from(anchors[a].is_none()) * PER_ELO;
            direction[b] = f64::from(anchors[b].is_none()) * -PER_ELO;
            let (pairs, drawn) =
                (f64::from(tally.pairs()), 1.0 / opponents(a).max(opponents(b)) as f64);
            let (games, points) = (2.0 * pairs + drawn, 2.0 * pairs * tally.score() + drawn / 2.0);
            let expected = expected_score(elos[a] - elos[b]);
            let spread = expected * (1.0 - expected);
            let square = &direction * direction.transpose();
            gradient += direction * (points - games * expected);
            information += &square * games * spread;
            // The variance has a floor, which would overstate the noise of a foregone match.
            noise += square * 4.0 * pairs * tally.variance().min(spread);
        }
        let inverse_information =
            information.cholesky().expect("the ridge makes it positive definite").inverse();
        Self { gradient, inverse_information, noise }
    }
}
