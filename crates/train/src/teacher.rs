//! Value targets from another network, which is knowledge distillation.

use lasca_learn::{Device, Failure, Leaves};
use lasca_net::{Inference, Weights};
use lasca_rules::Rules;
use lasca_run::Generation;
use lasca_search::{Evaluator, Leaf, Stop};
use rayon::prelude::*;

use crate::driver::{Batched, Candidate};
use crate::error::Halt;
use crate::window::{PackedSample, Samples};

/// The positions of a batch, and of each of its parts.
const BATCH: usize = 4096;
const PART: usize = 128;

/// A network whose values a run learns.
#[derive(Debug)]
pub(crate) struct Teacher {
    rules: Rules,
    candidate: Candidate,
}

impl Teacher {
    /// `rules` are the run's.
    pub(crate) fn new(weights: &Weights, rules: Rules, device: &Device) -> Result<Self, Failure> {
        Ok(Self { rules, candidate: Candidate::new(Generation(0), weights, device)? })
    }

    /// Replaces every value target with its own value of the position. A tower on a GPU uses that
    /// GPU's feeders, so that one batch is encoded while the others are on the device. Any other
    /// teacher uses the current `rayon` pool.
    pub(crate) fn label(&self, samples: &mut Samples, stop: &Stop) -> Result<(), Halt> {
        let mut label_all = || {
            let batches =
                samples.lists_mut().into_par_iter().flat_map(|it| it.par_chunks_mut(BATCH));
            batches.try_for_each(|batch| {
                Halt::if_requested(stop)?;
                Ok(self.label_batch(batch)?)
            })
        };
        match self.candidate.batched.as_ref().and_then(|it| it.device.feeders()) {
            Some(feeders) => feeders.install(label_all),
            None => label_all(),
        }
    }

    fn label_batch(&self, batch: &mut [PackedSample]) -> Result<(), Failure> {
        let Candidate { network, batched, .. } = &self.candidate;
        // A sparse network is as fast in integers as a device can be fed.
        let Some(Batched { evaluator, .. }) = batched else {
            let mut inference = Inference::new(network.clone(), self.rules);
            for sample in batch {
                sample.value = inference.evaluate(&sample.position.unpack(), &[], &mut []);
            }
            return Ok(());
        };
        let encode = |part: &[PackedSample]| {
            let mut leaves = Leaves::new(self.rules, network.shape());
            for sample in part {
                leaves.push(Leaf { position: &sample.position.unpack(), moves: &[] });
            }
            leaves
        };
        let answers = evaluator.answer(&Vec::from_iter(batch.chunks(PART).map(encode)))?;
        for (part, mut answers) in batch.chunks_mut(PART).zip(answers) {
            for sample in part {
                let leaf = Leaf { position: &sample.position.unpack(), moves: &[] };
                sample.value = answers.take(leaf, &mut []);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use lasca_learn::Model;
    use lasca_net::{Family, Shape};
    use lasca_search::Seed;

    use super::*;
    use crate::window::tests::samples_under;

    #[test]
    fn every_target_becomes_the_teachers_value_whatever_its_family_and_device() {
        let (config, gpu) = (crate::test_config(&[]), Device::simulated_gpu().in_full_precision());
        let [sparse, tower] =
            [Shape::new(Family::Sparse, 128, 16, 0), Shape::new(Family::Tower, 16, 16, 1)]
                .map(|shape| Weights::random(shape.unwrap(), Seed(3)));
        for (weights, device) in [(&sparse, &gpu), (&tower, &gpu), (&tower, &Device::default())] {
            let mut samples = samples_under(&config, 40..50);
            let teacher = Teacher::new(weights, config.rules(), device).unwrap();
            teacher.label(&mut samples, &Stop::default()).unwrap();
            let model = Model::new(weights, &Device::default());
            for list in samples.lists_mut() {
                assert!(!list.is_empty());
                for PackedSample { position, value, .. } in list.iter().step_by(5) {
                    let (wanted, _) =
                        model.evaluate(config.rules(), &position.unpack(), &[]).unwrap();
                    assert!((wanted.get() - value.get()).abs() < 0.005, "{wanted:?}, {value:?}");
                }
            }
        }
    }
}
