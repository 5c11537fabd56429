use lasca_net::features::Patterns;
use lasca_net::{Layer, Weights};
use lasca_store::{Envelope, FormatError, Stored};
use serde::{Deserialize, Serialize};

/// All that a [`crate::Learner`] needs in order to go on exactly as it would have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LearnerState {
    pub(crate) model: Weights,
    pub(crate) average: Weights,
    /// AdamW's first and second moments, for every layer but the pattern table.
    pub(crate) moments: [Weights; 2],
    pub(crate) steps: u64,
    /// AdaGrad's sum of squared gradients for each row of the pattern table, if there is one.
    pub(crate) pattern_squares: Vec<f32>,
}

impl LearnerState {
    pub(crate) fn new(weights: &Weights) -> Self {
        let shape = weights.shape();
        let zeros = |layer: Layer| vec![0.0; weights[layer].len()];
        let moment = Weights::new(shape.without_patterns(), zeros).expect("zeros are finite");
        Self {
            model: weights.clone(),
            average: weights.clone(),
            moments: [moment.clone(), moment],
            steps: 0,
            pattern_squares: vec![0.0; if shape.has_patterns() { Patterns::ROWS } else { 0 }],
        }
    }

    /// The latest weights and their average.
    #[cfg(test)]
    pub(crate) fn weights(&self) -> [&Weights; 2] {
        [&self.model, &self.average]
    }

    fn is_consistent(&self) -> bool {
        let shape = self.model.shape();
        self.average.shape() == shape
            && self.moments.iter().all(|moment| moment.shape() == shape.without_patterns())
            && self.pattern_squares.len() == if shape.has_patterns() { Patterns::ROWS } else { 0 }
    }
}

impl Stored for LearnerState {
    const MAGIC: [u8; 8] = *b"LASCAlrn";
    const VERSION: u32 = 2;
    const NOUN: &'static str = "learner state";

    fn from_payload(envelope: Envelope<'_>) -> Result<Self, FormatError> {
        let state: Self = envelope.decode()?;
        let mismatch = || FormatError::Malformed("its parts differ in shape".to_owned());
        state.is_consistent().then_some(state).ok_or_else(mismatch)
    }
}
