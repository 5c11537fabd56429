use burn::tensor::{Device, IndexingUpdateOp, Int, Tensor, TensorData};
use lasca_net::features::{Feature, Features, Patterns};
use lasca_net::{Shape, policy};
use lasca_rules::{Move, Position, Rules};

use crate::boards::Boards;
use crate::ragged::Ragged;

/// A logit so low that its move gets no probability and passes back no gradient.
pub(crate) const NO_MOVE: f32 = -1e4;

/// Positions and their legal moves, as the network reads them.
#[derive(Clone, Debug)]
pub struct Inputs {
    rules: Rules,
    has_patterns: bool,
    pub(crate) features: Ragged<Feature>,
    /// Empty unless the network has a pattern table.
    pub(crate) patterns: Vec<Patterns>,
    /// The places of the positions that came with moves. Each has a row in `terms` and in `moves`.
    pub(crate) choosers: Vec<usize>,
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
    pub(crate) fn new(rules: Rules, shape: Shape) -> Self {
        Self {
            rules,
            has_patterns: shape.has_patterns(),
            features: Ragged::default(),
            patterns: Vec::new(),
            choosers: Vec::new(),
            terms: Ragged::default(),
            moves: Ragged::default(),
        }
    }

    /// Adds a position with its legal moves, or with none if their logits are not wanted.
    pub(crate) fn push(&mut self, position: &Position, moves: &[Move]) {
        self.features.push(Features::of(self.rules, position).iter().copied());
        if self.has_patterns {
            self.patterns.push(Patterns::of(position));
        }
        if moves.is_empty() {
            return;
        }
        self.choosers.push(self.len() - 1);
        self.terms.push((0..).zip(moves).flat_map(|(legal_index, &legal)| {
            let term = move |(slot, weight)| Term { legal_index, slot: slot as i32, weight };
            policy::terms(position.mover(), legal).map(term)
        }));
        self.moves.push(moves.iter().map(|_| 0.0));
    }

    pub(crate) fn append(&mut self, other: &Self) {
        let before = self.len();
        self.choosers.extend(other.choosers.iter().map(|place| before + place));
        self.features.append(&other.features);
        self.patterns.extend(&other.patterns);
        self.terms.append(&other.terms);
        self.moves.append(&other.moves);
    }

    pub(crate) fn len(&self) -> usize {
        self.features.len()
    }

    pub(crate) fn boards(&self) -> Boards {
        let mut boards = Boards::default();
        for (at, features) in self.features.rows().enumerate() {
            boards.push(features, self.patterns.get(at));
        }
        boards
    }

    /// The rows of the positions that came with moves, unless none did.
    pub(crate) fn rows_with_moves(&self, rows: Tensor<2>) -> Option<Tensor<2>> {
        let places: Vec<i32> = self.choosers.iter().map(|&place| place as i32).collect();
        match places.len() {
            0 => None,
            all if all == self.len() => Some(rows),
            some => {
                let places =
                    Tensor::<1, Int>::from_data(TensorData::new(places, [some]), &rows.device());
                Some(rows.select(0, places))
            }
        }
    }

    /// Sums the slots' logits into a row of move logits for each of those, padded with [`NO_MOVE`].
    pub(crate) fn move_logits(&self, slot_logits: Tensor<2>) -> Tensor<2> {
        let device = slot_logits.device();
        let slots = indices(self.terms.padded(|term| term.slot, 0), &device);
        let weights = Tensor::from_data(self.terms.padded(|term| term.weight, 0.0), &device);
        let places = indices(self.terms.padded(|term| term.legal_index, 0), &device);
        let padding = Tensor::<2>::from_data(self.moves.padded(|&zero| zero, NO_MOVE), &device);
        padding.scatter(1, places, slot_logits.gather(1, slots) * weights, IndexingUpdateOp::Add)
    }
}

fn indices(data: TensorData, device: &Device) -> Tensor<2, Int> {
    Tensor::from_data(data, device)
}
