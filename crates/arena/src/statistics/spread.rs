//! The spread between runs that differ only by seed. It shows how large a difference between two
//! configs has to be before it means anything.

use std::fmt;

use serde::Serialize;
use statrs::statistics::Statistics;

/// The mean of a figure over seeds, and how much it varies.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation, or 0 for one figure.
    pub deviation: f64,
    /// The minimum.
    pub least: f64,
    /// The maximum.
    pub most: f64,
}

impl Spread {
    /// That of some figures.
    pub fn of(figures: impl IntoIterator<Item = f64>) -> Self {
        let all = &Vec::from_iter(figures);
        Self {
            mean: all.mean(),
            deviation: all.std_dev().max(0.0),
            least: Statistics::min(all),
            most: Statistics::max(all),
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

/// Sorts the indices below `count` into groups, in each of which every two are `alike`.
pub fn group(count: usize, alike: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for index in 0..count {
        match groups.iter_mut().find(|group| group.iter().all(|&member| alike(member, index))) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}
