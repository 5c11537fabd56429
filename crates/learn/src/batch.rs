use burn::tensor::{Device, Int, Tensor, TensorData};
use lasca_net::features::{self, Features};
use lasca_net::policy;
use lasca_rules::{Move, Position, Rules};
use lasca_search::Value;

/// A logit so low that its move gets no probability and passes back no gradient.
const NO_MOVE: f32 = -1e4;

/// What the network should say about a position.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// The expected result.
    pub value: Value,
    /// The probability of a draw, at most `1 - |value|`.
    pub draw: f32,
    /// A probability for each legal move.
    pub policy: &'a [f32],
}

/// Positions and their targets, laid end to end.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    features: Vec<u16>,
    /// For each position, where its features end and how many moves it has.
    sizes: Vec<(usize, usize)>,
    terms: Vec<Term>,
    results: Vec<f32>,
    policies: Vec<f32>,
}

/// One hop's part in a move's logit.
#[derive(Clone, Copy, Debug)]
struct Term {
    position: usize,
    legal_index: usize,
    slot: usize,
    weight: f32,
}

impl Batch {
    /// Adds a position with its legal moves, in the order of the target's policy.
    pub fn push(&mut self, rules: Rules, position: &Position, moves: &[Move], target: Target<'_>) {
        assert_eq!(moves.len(), target.policy.len(), "a policy has a probability for each move");
        for (legal_index, &legal) in moves.iter().enumerate() {
            let term =
                |(slot, weight)| Term { position: self.sizes.len(), legal_index, slot, weight };
            self.terms.extend(policy::terms(position.mover(), legal).map(term));
        }
        self.features.extend_from_slice(&Features::of(rules, position));
        self.sizes.push((self.features.len(), moves.len()));
        self.policies.extend_from_slice(target.policy);
        // Both searches play captures out, so the value head spends nothing on those positions.
        let weight = f32::from(!position.must_capture());
        let (value, decisive) = (target.value.get(), 1.0 - target.draw);
        self.results.extend(
            [(decisive + value) / 2.0, target.draw, (decisive - value) / 2.0].map(|p| p * weight),
        );
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.sizes.len()
    }

    /// Whether it has no positions.
    pub fn is_empty(&self) -> bool {
        self.sizes.is_empty()
    }

    /// Each position's active input rows.
    pub(crate) fn features(&self) -> impl Iterator<Item = &[u16]> {
        self.sizes
            .iter()
            .scan(0, |start, &(end, _)| Some(&self.features[std::mem::replace(start, end)..end]))
    }

    pub(crate) fn dense_input(&self, device: &Device) -> Tensor<2> {
        let mut input = vec![0.0_f32; self.len() * features::COUNT];
        for (row, active) in input.chunks_mut(features::COUNT).zip(self.features()) {
            active.iter().for_each(|&feature| row[usize::from(feature)] = 1.0);
        }
        self.matrix(input, device)
    }

    /// Sums the slots' logits into a row of move logits for each position, padded with [`NO_MOVE`].
    pub(crate) fn move_logits(&self, slot_logits: Tensor<2>) -> Tensor<2> {
        let (device, widest) = (slot_logits.device(), self.widest());
        let indices = |index: &dyn Fn(&Term) -> usize| {
            let indices: Vec<i32> = self.terms.iter().map(|term| index(term) as i32).collect();
            Tensor::<1, Int>::from_data(TensorData::new(indices, [self.terms.len()]), &device)
        };
        let weights: Vec<f32> = self.terms.iter().map(|term| term.weight).collect();
        let terms = slot_logits
            .reshape([-1])
            .select(0, indices(&|term| term.position * policy::SLOTS + term.slot))
            * Tensor::from_data(TensorData::new(weights, [self.terms.len()]), &device);
        let places = indices(&|term| term.position * widest + term.legal_index);
        let padding =
            self.matrix(self.padded(std::iter::repeat(0.0), NO_MOVE), &device).reshape([-1]);
        padding
            .select_assign(0, places, terms, burn::tensor::IndexingUpdateOp::Add)
            .reshape([self.len(), widest])
    }

    /// A win, draw and loss for each position, or zeros where the value is not trained.
    pub(crate) fn result_targets(&self, device: &Device) -> Tensor<2> {
        self.matrix(self.results.clone(), device)
    }

    /// The number of positions whose value is trained.
    pub(crate) fn valued_positions(&self) -> f32 {
        self.results.iter().sum()
    }

    pub(crate) fn policy_targets(&self, device: &Device) -> Tensor<2> {
        self.matrix(self.padded(self.policies.iter().copied(), 0.0), device)
    }

    fn widest(&self) -> usize {
        self.sizes.iter().map(|&(_, moves)| moves).max().unwrap_or(0)
    }

    /// Deals one number a move into rows of equal length.
    fn padded(&self, mut per_move: impl Iterator<Item = f32>, padding: f32) -> Vec<f32> {
        let widest = self.widest();
        let mut rows = vec![padding; self.len() * widest];
        for (row, &(_, moves)) in rows.chunks_mut(widest).zip(&self.sizes) {
            row[..moves].iter_mut().zip(&mut per_move).for_each(|(cell, number)| *cell = number);
        }
        rows
    }

    /// A tensor with a row for each position.
    pub(crate) fn matrix(&self, values: Vec<f32>, device: &Device) -> Tensor<2> {
        let dims = [self.len(), values.len() / self.len()];
        Tensor::from_data(TensorData::new(values, dims), device)
    }
}
