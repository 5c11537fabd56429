//! Release 2's `conclusion.json`, which held a run's closing gate and rating apart from its progress
//! and metrics. Readers lay it over those, and the next trainer saves them and removes the file.

use std::path::Path;
use std::{fs, io};

use lasca_arena::Rating;
use lasca_store::from_versioned_json;
use serde::Deserialize;

use crate::error::{Error, at};
use crate::{Generation, Metrics, Progress, Verdict};

pub(crate) const CONCLUSION: &str = "conclusion.json";

#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Conclusion {
    generation: Generation,
    best: Generation,
    gate: Option<Verdict>,
    rating: Option<Rating>,
}

impl Conclusion {
    /// That of the run in this folder, if it has one.
    pub(crate) fn read(run: &Path) -> Result<Option<Self>, Error> {
        let path = run.join(CONCLUSION);
        let text = match fs::read_to_string(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(at(&path))?,
        };
        let explain =
            |cause| format!("{cause}; delete the file, which loses only the last gate and rating");
        from_versioned_json(&text, 1, explain).map(Some).map_err(|cause| Error::Format(path, cause))
    }

    /// It does not count if the run has fallen back to before it, or has promoted a later generation.
    pub(crate) fn apply_to_progress(self, progress: &mut Progress) {
        if self.generation <= progress.generation && self.best >= progress.best() {
            if self.best > progress.best() {
                progress.promoted.push(self.best);
            }
            progress.rated = self.rating.map(|rating| (self.best, rating)).or(progress.rated);
        }
    }

    pub(crate) fn apply_to_metrics(self, metrics: &mut Metrics) {
        if metrics.generation >= self.generation {
            metrics.best = metrics.best.max(self.best);
        }
        if metrics.generation == self.generation {
            metrics.gate = self.gate.or(metrics.gate);
            metrics.rating = self.rating.or(metrics.rating);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The best and its rating at a generation and a best, after a closing gate promoted generation 5.
    fn concluded(generation: u32, best: u32) -> (u32, f64) {
        let rating = |elo: f64| Rating { elo, ..Rating::default() };
        let (generation, best, chosen) = (Generation(generation), Generation(best), Generation(5));
        let rated = Some((best, rating(700.0)));
        let mut progress =
            Progress { generation, promoted: vec![best], rated, ..Progress::default() };
        Conclusion { generation: chosen, best: chosen, gate: None, rating: Some(rating(1500.0)) }
            .apply_to_progress(&mut progress);
        (progress.best().0, progress.rated.unwrap().1.elo)
    }

    #[test]
    fn a_conclusion_counts_until_training_promotes_a_later_generation() {
        let found = [concluded(5, 3), concluded(9, 3), concluded(9, 7)];
        assert_eq!(found, [(5, 1500.0), (5, 1500.0), (7, 700.0)]);
    }

    #[test]
    fn a_conclusion_does_not_count_once_the_run_has_fallen_back_to_before_it() {
        assert_eq!(concluded(4, 3), (3, 700.0));
    }
}
