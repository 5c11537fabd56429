//! The gate and the rating that end a sitting, and the player that a run stands for.

use std::fs;

use lasca_arena::Rating;
use serde::{Deserialize, Serialize};

use super::files::or_absent;
use super::{CONCLUSION, Run, Store};
use crate::error::{Error, at};
use crate::metrics::from_versioned_json;
use crate::{Generation, Progress, Verdict};

/// The version of `conclusion.json`.
const FORMAT: u32 = 1;

/// The end of a sitting. Training never reads it, so a run goes on as if it had not been made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conclusion {
    format: u32,
    /// The sitting's last generation.
    pub generation: Generation,
    /// That generation if it passed the closing gate, and otherwise the run's best.
    pub best: Generation,
    /// The closing gate, unless that generation had been gated already.
    pub gate: Option<Verdict>,
    /// The ladder rating of `best`, unless rating is off.
    pub rating: Option<Rating>,
}

impl Conclusion {
    pub(crate) fn new(progress: &Progress, gate: Option<Verdict>) -> Self {
        let (generation, is_promoted) =
            (progress.generation, gate.is_some_and(|gate| gate.promoted));
        let best = if is_promoted { generation } else { progress.best() };
        Self { format: FORMAT, generation, best, gate, rating: None }
    }
}

/// The player that a run's directory stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The newest generation to have passed a gate, whether in training or at the end of a sitting.
    pub best: Generation,
    /// The latest ladder rating, and the generation that earned it.
    pub rated: Option<(Generation, Rating)>,
}

impl Standing {
    fn new(progress: &Progress, conclusion: Option<Conclusion>) -> Self {
        let holds = |last: &Conclusion| {
            last.generation <= progress.generation && last.best >= progress.best()
        };
        let conclusion = conclusion.filter(holds);
        Self {
            best: conclusion.map_or(progress.best(), |last| last.best),
            rated: conclusion.and_then(|last| Some((last.best, last.rating?))).or(progress.rated),
        }
    }
}

impl Run {
    /// The player that the directory stands for, as of `progress`.
    pub fn standing(&self, progress: &Progress) -> Result<Standing, Error> {
        Ok(Standing::new(progress, self.conclusion()?))
    }

    /// How the last sitting that was not cut short ended.
    pub fn conclusion(&self) -> Result<Option<Conclusion>, Error> {
        let path = self.root.join(CONCLUSION);
        let text = or_absent(fs::read_to_string(&path).map(Some)).map_err(at(&path))?;
        let explain = |cause| format!("{cause}; delete the file, and `lasca train` makes it again");
        let parsed = text.map(|text| from_versioned_json(&text, FORMAT, explain));
        parsed.transpose().map_err(|cause| Error::Format(path, cause))
    }
}

impl Store {
    pub(crate) fn write_conclusion(&self, conclusion: &Conclusion) -> Result<(), Error> {
        let json = serde_json::to_vec_pretty(conclusion).expect("plain data always encodes");
        self.write(&self.run().root.join(CONCLUSION), &json)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The standing at a generation and a best, after a sitting that ended by choosing generation 5.
    fn standing(generation: u32, best: u32) -> (u32, f64) {
        let rating = |elo: f64| Rating { elo, ..Rating::default() };
        let (generation, best, chosen) = (Generation(generation), Generation(best), Generation(5));
        let rated = Some((best, rating(700.0)));
        let progress = Progress { generation, promoted: vec![best], rated, ..Progress::default() };
        let conclusion = Conclusion {
            format: FORMAT,
            generation: chosen,
            best: chosen,
            gate: None,
            rating: Some(rating(1500.0)),
        };
        let found = Standing::new(&progress, Some(conclusion));
        (found.best.0, found.rated.unwrap().1.elo)
    }

    #[test]
    fn a_conclusion_stands_until_training_promotes_a_later_generation() {
        assert_eq!(
            [standing(5, 3), standing(9, 3), standing(9, 7)],
            [(5, 1500.0), (5, 1500.0), (7, 700.0)]
        );
    }

    #[test]
    fn a_conclusion_does_not_count_once_the_run_has_fallen_back_to_before_it() {
        assert_eq!(standing(4, 3), (3, 700.0));
    }
}
