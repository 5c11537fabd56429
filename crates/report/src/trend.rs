//! "Is it still learning?": what a run gained over the last doubling of its time.

use std::fmt;

use lasca_arena::Rating;
use lasca_run::{Generation, Metrics};

/// A run has levelled off if the upper bound of its gain for a doubling of the time is under this.
const FLAT_ELO: f64 = 20.0;
/// Ratings nearer in time than this ratio say too little about a doubling.
const LEAST_RATIO: f64 = 1.4;

/// The gain for a doubling, if the run has gone on long enough to tell.
#[derive(Clone, Copy, Debug)]
pub struct Trend(pub Option<Rating>);

impl Trend {
    /// From the ladder: the latest rating, and the one nearest to half of that one's time.
    pub fn on_ladder(history: &[Metrics]) -> Self {
        let mut rated =
            history.iter().filter_map(|metrics| Some((metrics.seconds, metrics.rating?)));
        let Some((now, latest)) = rated.next_back() else { return Self(None) };
        Self::between(rated.map(|(then, rating)| (now / then, rating)), latest)
    }

    /// `earlier` has each rating with the factor by which the time has grown since.
    fn between(earlier: impl Iterator<Item = (f64, Rating)>, now: Rating) -> Self {
        let distance = |(ratio, _): &(f64, Rating)| (ratio.log2() - 1.0).abs();
        let usable = earlier.filter(|(ratio, _)| (LEAST_RATIO..4.0).contains(ratio));
        let nearest = usable.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        Self(nearest.map(|(ratio, then)| {
            let margin = (now.elo_high - now.elo).hypot(then.elo_high - then.elo) / ratio.log2();
            let elo = (now.elo - then.elo) / ratio.log2();
            Rating { elo, elo_low: elo - margin, elo_high: elo + margin }
        }))
    }
}

/// The best generation when half of the run's time had passed, if one had been finished by then.
pub fn best_at_half_time(history: &[Metrics]) -> Option<Generation> {
    let half = history.last()?.seconds / 2.0;
    history.iter().take_while(|metrics| metrics.seconds <= half).last().map(|metrics| metrics.best)
}

impl fmt::Display for Trend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(gain) = self.0 else {
            return f.write_str("Too early to tell whether it is still learning: there is nothing to compare with at half its time.");
        };
        let verdict = match () {
            _ if gain.elo_low > 0.0 => "It is still learning",
            _ if gain.elo_high < FLAT_ELO => "Its learning has flattened",
            _ => "It is not clear whether it is still learning",
        };
        write!(f, "{verdict}: {gain} Elo over the last doubling of its time.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rated(elo: f64, margin: f64) -> Rating {
        Rating { elo, elo_low: elo - margin, elo_high: elo + margin }
    }

    #[test]
    fn the_gain_is_from_the_rating_nearest_half_time_and_has_both_margins() {
        let earlier = [(3.5, rated(0.0, 1.0)), (2.0, rated(900.0, 30.0)), (1.1, rated(990.0, 1.0))];
        assert_eq!(
            Trend::between(earlier.into_iter(), rated(1000.0, 40.0)).0,
            Some(rated(100.0, 50.0))
        );
        assert_eq!(Trend::between(earlier[2..].iter().copied(), rated(1000.0, 40.0)).0, None);
    }

    #[test]
    fn the_words_follow_the_interval() {
        for (elo, margin, words) in [
            (30.0, 20.0, "It is still"),
            (0.0, 15.0, "Its learning has flat"),
            (30.0, 50.0, "It is not clear"),
        ] {
            assert!(Trend(Some(rated(elo, margin))).to_string().starts_with(words));
        }
    }
}
