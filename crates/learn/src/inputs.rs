use burn::tensor::{Device, IndexingUpdateOp, Int, Tensor, TensorData};
use lasca_net::features::{self, Feature, Features, Patterns};
use lasca_net::policy;
use lasca_rules::{Move, Position, Rules, Square};

use crate::ragged::Ragged;

/// A logit so low that its move gets no probability and passes back no gradient.
pub(crate) const NO_MOVE: f32 = -1e4;

/// Positions and their legal moves, as the network reads them.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub(crate) features: Ragged<Feature>,
    pub(crate) patterns: Vec<Patterns>,
    pub(crate) terms: Ragged<Term>,
    /// A zero for each legal move, to add its terms to.
    pub(crate) moves: Ragged<f32>,
}

/// One hop's part in a move's logit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub legal_index: i32,
    pub slot: i32,
    pub weight: f32,
}

impl Inputs {
    /// Adds a position with its legal moves.
    pub(crate) fn push(&mut self, rules: Rules, position: &Position, moves: &[Move]) {
        self.features.push(Features::of(rules, position).iter().copied());
        self.patterns.push(Patterns::of(position));
        self.terms.push((0..).zip(moves).flat_map(|(legal_index, &legal)| {
            let term = move |(slot, weight)| Term { legal_index, slot: slot as i32, weight };
            policy::terms(position.mover(), legal).map(term)
        }));
        self.moves.push(moves.iter().map(|_| 0.0));
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.features.append(&other.features);
        self.patterns.extend(&other.patterns);
        self.terms.append(&other.terms);
        self.moves.append(&other.moves);
    }

    pub(crate) fn len(&self) -> usize {
        self.features.len()
    }

    /// A sparse network's input: a row for each position, and then one for its mirror image.
    pub(crate) fn views(&self, device: &Device) -> Tensor<2> {
        let mut active = Ragged::default();
        for features in self.features.rows() {
            (0..2).for_each(|view| active.push(features.iter().map(|one| one.rows()[view])));
        }
        indicators(&active, features::COUNT, device)
    }

    /// The active rows of the pattern table, for each position and then for its mirror image.
    pub(crate) fn pattern_rows(&self, device: &Device) -> Tensor<1, Int> {
        let mut active = Vec::new();
        for patterns in &self.patterns {
            (0..2).for_each(|view| active.extend(patterns.rows().map(|rows| rows[view] as i32)));
        }
        Tensor::from_data(TensorData::new(active, [2 * self.len() * Patterns::ACTIVE]), device)
    }

    /// A tower's input: a row of planes for each square of each position.
    pub(crate) fn planes(&self, device: &Device) -> Tensor<2> {
        let (mut active, mut cells) = (Ragged::default(), Vec::new());
        for features in self.features.rows() {
            for feature in features {
                feature
                    .for_each_plane(|square, plane| cells.push(square * features::PLANES + plane));
            }
            active.push(cells.drain(..));
        }
        indicators(&active, Square::COUNT * features::PLANES, device)
            .reshape([self.len() * Square::COUNT, features::PLANES])
    }

    /// Sums the slots' logits into a row of move logits for each position, padded with [`NO_MOVE`].
    pub(crate) fn move_logits(&self, slot_logits: Tensor<2>) -> Tensor<2> {
        let device = slot_logits.device();
        let slots = indices(self.terms.padded(|term| term.slot, 0), &device);
        let weights = Tensor::from_data(self.terms.padded(|term| term.weight, 0.0), &device);
        let places = indices(self.terms.padded(|term| term.legal_index, 0), &device);
        let padding = Tensor::<2>::from_data(self.moves.padded(|&zero| zero, NO_MOVE), &device);
        padding.scatter(1, places, slot_logits.gather(1, slots) * weights, IndexingUpdateOp::Add)
    }
}

/// Rows of zeros with a 1 at each active place. They are made on the device, which is sent only
/// the places.
fn indicators(active: &Ragged<usize>, width: usize, device: &Device) -> Tensor<2> {
    let places = indices(active.padded(|&place| place as i32, 0), device);
    let ones = Tensor::from_data(active.padded(|_| 1.0_f32, 0.0), device);
    Tensor::<2>::zeros([active.len(), width], device).scatter(
        1,
        places,
        ones,
        IndexingUpdateOp::Add,
    )
}

fn indices(data: TensorData, device: &Device) -> Tensor<2, Int> {
    Tensor::from_data(data, device)
}
