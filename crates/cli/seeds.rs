//! Grouping runs that differ only by seed. Their spread shows how large a difference between two
//! configs has to be before it means anything.

use std::fmt;

use lasca_train::Config;
use serde::Serialize;

use crate::player::{Contender, PlayerOptions};
use crate::presets;

/// The mean of a figure over seeds, and how much it varies.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Spread {
    pub mean: f64,
    /// The sample standard deviation.
    pub deviation: f64,
    pub least: f64,
    pub most: f64,
}

impl Spread {
    pub(crate) fn of(figures: impl IntoIterator<Item = f64>) -> Self {
        let figures = Vec::from_iter(figures);
        let (count, mean) =
            (figures.len() as f64, figures.iter().sum::<f64>() / figures.len() as f64);
        Self {
            mean,
            deviation: (figures.iter().map(|figure| (figure - mean).powi(2)).sum::<f64>()
                / (count - 1.0).max(1.0))
            .sqrt(),
            least: figures.iter().copied().fold(mean, f64::min),
            most: figures.iter().copied().fold(mean, f64::max),
        }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mean, deviation, least, most] =
            [self.mean, self.deviation, self.least, self.most].map(|figure| figure.round() as i64);
        write!(f, "mean {mean}, standard deviation {deviation}, from {least} to {most}")
    }
}

pub(crate) fn differ_only_by_seed(a: &Config, b: &Config) -> bool {
    matches!(&a.changes_to(b)[..], [only] if only.key == "seed")
}

/// Sorts the indices below `count` into groups, in each of which every two are `alike`.
pub(crate) fn group(count: usize, alike: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for index in 0..count {
        match groups.iter_mut().find(|group| group.iter().all(|&member| alike(member, index))) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

/// Groups networks that play with the same options, whose configs differ only by seed, and of
/// which neither has trained on twice the games of the other.
pub(crate) fn group_players(contenders: &[Contender]) -> Vec<Vec<usize>> {
    let defaults = presets::defaults();
    let describe = |contender: &Contender| {
        let origin = &contender.checkpoint()?.origin;
        Some((
            defaults.with_file("a checkpoint", &origin.config).ok()?,
            origin.games,
            PlayerOptions { name: None, ..contender.options.clone() },
        ))
    };
    let described: Vec<_> = contenders.iter().map(describe).collect();
    group(contenders.len(), |a, b| match (&described[a], &described[b]) {
        (Some(a), Some(b)) => {
            differ_only_by_seed(&a.0, &b.0) && a.1.max(b.1) <= 2 * a.1.min(b.1) && a.2 == b.2
        }
        _ => false,
    })
}
