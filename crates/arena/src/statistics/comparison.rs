//! Comparing configs that each have several runs, as a sweep does.

use serde::{Deserialize, Serialize};

use super::Spread;
use super::difference::Difference;

const ERROR: f64 = 0.05;
/// The standard error of a rating, in Elo, from one pair of games between equals is at least this.
const NOISE_OF_A_PAIR: f64 = 180.0;

/// Each config's lead over the baseline.
#[derive(Debug, Serialize, Deserialize)]
pub struct Comparison {
    configs: Vec<ConfigResult>,
    /// Which leads are real, in words.
    pub verdict: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct ConfigResult {
    name: String,
    /// The runs that were finished.
    seeds: usize,
    /// Its lead over the baseline. With fewer than two runs on a side there is no interval.
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    /// Each run's lead over the baseline's mean.
    run_elos: Vec<f64>,
}

impl Comparison {
    /// `rated` has each setting's name and its runs' ratings. The first with any is the baseline.
    /// Each rating comes from so many `pairs` of games.
    pub fn new(rated: &[(&str, Vec<f64>)], pairs: usize) -> Self {
        let noise = NOISE_OF_A_PAIR / (pairs as f64).sqrt();
        let first = rated.iter().position(|(_, elos)| !elos.is_empty()).unwrap_or(0);
        let ((baseline, base), zero) =
            (&rated[first], Spread::of(rated[first].1.iter().copied()).mean);
        let difference =
            |elos: &[f64]| (!elos.is_empty()).then(|| Difference::between(elos, base, noise));
        let config = |(index, (name, elos)): (usize, &(&str, Vec<f64>))| {
            let interval = if index == first {
                Some([0.0; 2])
            } else {
                difference(elos).and_then(|it| it.interval(ERROR))
            };
            ConfigResult {
                name: (*name).to_owned(),
                seeds: elos.len(),
                elo: difference(elos).map(Difference::elo),
                elo_low: interval.map(|[low, _]| low),
                elo_high: interval.map(|[_, high]| high),
                run_elos: elos.iter().map(|elo| elo - zero).collect(),
            }
        };
        let compared = Vec::from_iter(
            rated[first + 1..].iter().filter_map(|(name, elos)| Some((*name, difference(elos)?))),
        );
        let (configs, verdict) =
            (rated.iter().enumerate().map(config).collect(), verdict(baseline, &compared));
        Self { configs, verdict }
    }

    /// The heading, and a row for each config.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let whole = |elo: f64| format!("{:+}", elo.round() as i64);
        let row = |ConfigResult { name, seeds, elo, elo_low, elo_high, .. }: &ConfigResult| {
            let interval = match elo_low.zip(*elo_high) {
                Some((low, high)) if low < high => format!("[{}, {}]", whole(low), whole(high)),
                Some(_) => "baseline".to_owned(),
                None => "-".to_owned(),
            };
            vec![name.clone(), seeds.to_string(), elo.map_or("-".to_owned(), whole), interval]
        };
        let heading = ["config", "seeds", "Elo", "95%"].map(str::to_owned).to_vec();
        [heading].into_iter().chain(self.configs.iter().map(row)).collect()
    }
}

/// The chance of error is shared among the comparisons (Bonferroni), so that trying many settings
/// does not turn up a winner by luck.
fn verdict(baseline: &str, compared: &[(&str, Difference)]) -> String {
    let error = ERROR / compared.len() as f64;
    let is_shown = |(_, it): &&(&str, Difference)| {
        it.interval(error).is_some_and(|[low, high]| low > 0.0 || high < 0.0)
    };
    let shown = compared.iter().filter(is_shown).map(|(name, it)| {
        let word = if it.elo() > 0.0 { "better" } else { "worse" };
        format!("{name} is {word} than {baseline}, by about {:.0} Elo.", it.elo().abs())
    });
    let widest = compared
        .iter()
        .filter_map(|(_, it)| it.interval(ERROR))
        .flatten()
        .map(f64::abs)
        .reduce(f64::max);
    match (shown.collect::<Vec<_>>().join(" "), widest) {
        (_, None) => {
            "no difference shown: that takes two finished seeds of each config.".to_owned()
        }
        (text, Some(widest)) if text.is_empty() => {
            format!(
                "no difference shown. One of up to {widest:.0} Elo could be hidden; more --seeds would narrow that."
            )
        }
        (text, _) => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lead_that_would_count_alone_does_not_among_many_tries() {
        let (baseline, ahead) = (("a", vec![-10.0, 0.0, 10.0]), ("b", vec![15.0, 25.0, 35.0]));
        let alone = Comparison::new(&[baseline.clone(), ahead.clone()], 30_000);
        assert_eq!(alone.verdict, "b is better than a, by about 25 Elo.");
        let among_many =
            Comparison::new(&[baseline.clone(), ahead, baseline.clone(), baseline], 30_000);
        assert!(among_many.verdict.starts_with("no difference shown"));
    }
}
