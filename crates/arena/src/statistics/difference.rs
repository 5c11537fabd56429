//! Whether two settings differ, given the ratings of their runs.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::Spread;
use super::tally::{elo, expected_score};

/// The score that one Elo adds between equals.
const SCORE_PER_ELO: f64 = std::f64::consts::LN_10 / 1600.0;

/// A setting's lead over the baseline, by a two-sample t-test. A run is one sample, so the interval
/// takes in both the luck of the seed and the luck of the games.
///
/// The test is on each run's expected score against the baseline's mean. Near a half that is
/// proportional to Elo, but far from it Elo is unbounded, and runs that all lose can differ by
/// enough to hide that they lose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Difference {
    score: f64,
    standard_error: f64,
    freedom: usize,
}

impl Difference {
    /// Each side needs a run. `noise` is the standard error that the games alone give a rating, so
    /// that runs which happen to agree do not pass for certainty.
    pub(super) fn between(ratings: &[f64], baseline: &[f64], noise: f64) -> Self {
        let zero = Spread::of(baseline.iter().copied()).mean;
        let [own, base] = [ratings, baseline].map(|elos| {
            let spread = Spread::of(elos.iter().map(|elo| expected_score(elo - zero)));
            (spread.mean, spread.deviation.max(noise * SCORE_PER_ELO).powi(2) / elos.len() as f64)
        });
        let freedom = 2 * (ratings.len().min(baseline.len()) - 1);
        Self { score: own.0 - base.0, standard_error: (own.1 + base.1).sqrt(), freedom }
    }

    pub(super) fn elo(self) -> f64 {
        to_elo(self.score)
    }

    /// The Elo interval that misses the truth with this chance. It takes two runs on each side.
    pub(super) fn interval(self, error: f64) -> Option<[f64; 2]> {
        let t = StudentsT::new(0.0, 1.0, self.freedom as f64).ok()?.inverse_cdf(1.0 - error / 2.0);
        Some([-t, t].map(|reach| to_elo(self.score + reach * self.standard_error)))
    }
}

fn to_elo(lead: f64) -> f64 {
    elo((0.5 + lead).clamp(0.001, 0.999))
}

#[cfg(test)]
mod tests {
    use lasca_search::Seed;
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_small_lead_has_the_interval_of_a_t_test_on_elo() {
        // The standard error is √(1/3 + 1/3), and t at 4 degrees of freedom is 2.776.
        let [low, high] =
            Difference::between(&[4.0, 5.0, 6.0], &[-1.0, 0.0, 1.0], 0.1).interval(0.05).unwrap();
        assert!((low - 2.733).abs() < 0.01 && (high - 7.267).abs() < 0.01);
        assert!(Difference::between(&[1.0], &[1.0, 2.0], 1.0).interval(0.05).is_none());
    }

    #[test]
    fn runs_that_all_lose_are_worse_however_much_they_differ() {
        let found = Difference::between(&[-200.0, -500.0, -1100.0], &[-20.0, 0.0, 20.0], 8.0);
        assert!(found.interval(0.05).unwrap()[1] < 0.0);
    }

    /// `docs/experiments.md` gives the rates that this prints.
    #[test]
    fn the_interval_holds_the_truth_about_95_times_in_100() {
        const NOISE: f64 = 8.0;
        let mut rng = Seed(1).rng();
        let mut normal = || (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
        for (seeds, spreads) in
            [(3, [25.0, 25.0]), (3, [15.0, 60.0]), (5, [25.0, 25.0]), (10, [15.0, 60.0])]
        {
            let holds = |_: &u32| {
                let [one, other] = [(30.0, spreads[0]), (0.0, spreads[1])].map(|(mean, spread)| {
                    Vec::from_iter((0..seeds).map(|_| mean + spread * normal() + NOISE * normal()))
                });
                let [low, high] = Difference::between(&one, &other, NOISE).interval(0.05).unwrap();
                (low..=high).contains(&30.0)
            };
            let rate = (0..4000).filter(holds).count() as f64 / 40.0;
            println!("{seeds} seeds, spreads {spreads:?}: {rate}%");
            assert!((91.0..97.0).contains(&rate), "{seeds} seeds: {rate}%");
        }
    }
}
