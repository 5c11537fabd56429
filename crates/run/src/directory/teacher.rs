//! A run's copy of the network that teaches it.

use lasca_net::{Checkpoint, Inference, Network, Weights};
use lasca_search::Evaluator;

use super::{Run, Store, read_stored};
use crate::{Error, Progress, Sample};

const TEACHER: &str = "teacher.ckpt";

/// Gives samples the value targets that the run's learner has: a teacher's, if it has one.
#[derive(Debug)]
pub struct Labeller(Option<Inference>);

impl Run {
    /// The teacher's weights, if the run has one.
    pub fn read_teacher(&self, progress: &Progress) -> Result<Option<Weights>, Error> {
        let Some(name) = &progress.sources.teacher else { return Ok(None) };
        let path = self.root.join(TEACHER);
        let cause = match read_stored::<Checkpoint>(&path) {
            Ok(copy) if progress.teacher_checksum == Some(copy.weights.checksum()) => {
                return Ok(Some(copy.weights));
            }
            Ok(_) => format!("{} is not the network that this run began with", path.display()),
            Err(damage) if damage.is_damage() => damage.to_string(),
            Err(passing) => return Err(passing),
        };
        Err(Error::NoTeacher(cause, name.clone()))
    }

    /// A labeller for the samples of its [games](Self::games).
    pub fn labeller(&self) -> anyhow::Result<Labeller> {
        let network =
            self.read_teacher(&self.progress()?)?.map(|it| Network::new(&it)).transpose()?;
        let rules = self.config()?.rules();
        Ok(Labeller(network.map(|network| Inference::new(network, rules))))
    }
}

impl Labeller {
    /// Replaces the samples' value targets, if the run has a teacher.
    pub fn label(&mut self, samples: &mut [Sample]) {
        let Some(teacher) = &mut self.0 else { return };
        for sample in samples {
            sample.value = teacher.evaluate(&sample.position, &[], &mut []);
        }
    }
}

impl Store {
    /// Copies a teacher into the run, so that it resumes whatever becomes of the original. A run that
    /// has had a teacher takes only the same weights again, and otherwise keeps what it has.
    pub fn keep_teacher(&self, progress: &mut Progress, teacher: &Checkpoint) -> Result<(), Error> {
        let checksum = teacher.weights.clone().with_rounded_patterns().checksum();
        if *progress.teacher_checksum.get_or_insert(checksum) != checksum {
            return Ok(());
        }
        self.write_stored(&self.run().root.join(TEACHER), teacher)
    }
}
