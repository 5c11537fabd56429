use std::array;

use lasca_rules::{Move, Position, Rules};
use lasca_search::{Evaluator, Score, Scorer, Value};

use crate::features::Features;
use crate::kernel::{Arithmetic, Block, Kernel, LANES, Task, Update};
use crate::network::{Dense, SUM_ONE, WEIGHT_BITS};
use crate::{Network, policy};

/// One thread's use of a [`Network`], for tree search or alpha-beta.
///
/// For each side it keeps the first layer's sums from the last position in which that side was to
/// move, and applies only the columns that differ. The answers do not depend on that history.
#[derive(Clone, Debug)]
pub struct Inference {
    network: Network,
    rules: Rules,
    kernel: Kernel,
    last: [(Option<Position>, Vec<Block>); 2],
    removed: Features,
    added: Features,
    context: Features,
    activations: Vec<Block>,
    hidden: Vec<Block>,
}

impl Inference {
    /// Uses the fastest kernel. The rules say how near a position is to a draw.
    pub fn new(network: Network, rules: Rules) -> Self {
        let shape = network.0.shape;
        let zeros = |lanes: usize| vec![Block::default(); lanes / LANES];
        Self {
            network,
            rules,
            kernel: Kernel::detect(),
            last: array::from_fn(|_| (None, zeros(shape.width()))),
            removed: Features::empty(),
            added: Features::empty(),
            context: Features::empty(),
            activations: zeros(shape.width() / 2),
            hidden: zeros(shape.hidden()),
        }
    }

    /// Uses another kernel.
    #[must_use]
    pub fn with_kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Makes the next evaluation start from an empty board.
    pub fn forget(&mut self) {
        self.last.iter_mut().for_each(|(position, _)| *position = None);
    }

    /// Returns the logits of a win, a draw and a loss, and writes one for each of `moves`.
    #[inline]
    pub fn forward(&mut self, position: &Position, moves: &[Move], logits: &mut [f32]) -> [f32; 3] {
        self.kernel.run(Forward { inference: self, position, moves, logits })
    }

    #[inline(always)]
    fn activate(&mut self, arithmetic: impl Arithmetic, position: &Position) {
        let mover = position.mover();
        let (last, sums) = &mut self.last[mover.index()];
        self.removed.clear();
        self.added.clear();
        self.context.clear();
        let mut is_fresh = true;
        if let Some(last) = last {
            let changed = last.differences(position);
            let (gone, come) = (changed & last.occupied(), changed & position.occupied());
            is_fresh = gone.len() + come.len() >= position.occupied().len();
            if !is_fresh {
                for (features, board, squares) in
                    [(&mut self.removed, &*last, gone), (&mut self.added, position, come)]
                {
                    for square in squares {
                        features.add_column(
                            mover,
                            square,
                            board.column(square).expect("it is occupied"),
                        );
                    }
                }
            }
        }
        if is_fresh {
            self.added.add_board(position);
        }
        *last = Some(*position);
        self.context.add_context(self.rules, position);
        let update =
            Update { is_fresh, removed: &self.removed, added: &self.added, passing: &self.context };
        arithmetic.transform(&self.network.0.input, &update, sums, &mut self.activations);
    }
}

struct Forward<'a> {
    inference: &'a mut Inference,
    position: &'a Position,
    moves: &'a [Move],
    logits: &'a mut [f32],
}

impl Task for Forward<'_> {
    type Output = [f32; 3];

    #[inline(always)]
    fn run(self, arithmetic: impl Arithmetic) -> [f32; 3] {
        self.inference.activate(arithmetic, self.position);
        let Inference { network: Network(layers), activations, hidden, .. } = self.inference;
        for (&played, logit) in self.moves.iter().zip(self.logits) {
            *logit = 0.0;
            if !played.is_capture() {
                *logit = output(
                    arithmetic,
                    &layers.policy,
                    policy::step_slot(self.position.mover(), played),
                    activations,
                );
                continue;
            }
            for (slot, weight) in policy::terms(self.position.mover(), played) {
                *logit += weight * output(arithmetic, &layers.policy, slot, activations);
            }
        }
        let (biases, _) = layers.hidden.biases.as_chunks::<LANES>();
        for (block, (units, biases)) in hidden.iter_mut().zip(biases).enumerate() {
            let sums = arithmetic
                .dots(&layers.hidden.rows[block * LANES * activations.len()..], activations);
            for lane in 0..LANES {
                let rounded =
                    sums[lane].wrapping_add(biases[lane]).wrapping_add(1 << (WEIGHT_BITS - 1));
                units.0[lane] = (rounded >> WEIGHT_BITS).clamp(0, i16::MAX.into()) as i16;
            }
        }
        let mut results = [0.0; 3];
        for (row, result) in results.iter_mut().enumerate() {
            *result = output(arithmetic, &layers.value, row, hidden);
        }
        results
    }
}

#[inline(always)]
fn output(arithmetic: impl Arithmetic, layer: &Dense, row: usize, input: &[Block]) -> f32 {
    arithmetic.dot(&layer.rows[row * input.len()..], input).wrapping_add(layer.biases[row]) as f32
        / SUM_ONE
}

impl Evaluator for Inference {
    #[inline]
    fn evaluate(&mut self, position: &Position, moves: &[Move], logits: &mut [f32]) -> Value {
        let results = self.forward(position, moves, logits);
        let largest = results[0].max(results[1]).max(results[2]);
        let [win, draw, loss] = results.map(|logit| (logit - largest).exp());
        Value::of_mover((win - loss) / (win + draw + loss))
    }
}

impl Scorer for Inference {
    /// The log-odds of the expected score, in which a draw counts half to each side.
    #[inline]
    fn score(&mut self, position: &Position, _ply: usize) -> Score {
        let [win, draw, loss] = self.forward(position, &[], &mut []);
        let half_draw = draw - std::f32::consts::LN_2;
        Score::estimate(
            (100.0 * (log_add_exp(win, half_draw) - log_add_exp(loss, half_draw))) as i32,
        )
    }
}

/// `ln(eᵃ + eᵇ)` to within 0.04, without the cost of either function.
#[inline]
fn log_add_exp(a: f32, b: f32) -> f32 {
    let closeness = (1.0 - (a - b).abs() / 4.3).max(0.0);
    a.max(b) + std::f32::consts::LN_2 * closeness * closeness * closeness
}

#[cfg(test)]
mod tests {
    use lasca_rules::Game;
    use lasca_search::Seed;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::{Shape, Weights};

    #[test]
    fn answers_depend_on_neither_the_kernel_nor_earlier_positions() {
        let network = Network::new(&Weights::random(Shape::new(384, 32).unwrap(), Seed(1)));
        let mut fast = Inference::new(network, Rules::default());
        let mut plain = fast.clone().with_kernel(Kernel::PORTABLE);
        let mut fresh = plain.clone();
        let mut rng = Seed(2).rng();
        for _ in 0..20 {
            let mut game = Game::new(Rules::default(), Position::start());
            while let Some(&played) = game.legal_moves().choose(&mut rng) {
                let moves = game.legal_moves();
                fresh.forget();
                let [fast, plain, fresh] = [&mut fast, &mut plain, &mut fresh].map(|inference| {
                    let mut logits = vec![0.0; moves.len()];
                    (inference.forward(game.position(), &moves, &mut logits), logits)
                });
                assert_eq!((&fast, &plain), (&fresh, &fresh), "{}", game.position());
                game.play(played);
            }
        }
    }

    #[test]
    fn the_quick_log_add_exp_is_within_its_bound() {
        for gap in (-100..100).map(|tenths| tenths as f32 / 10.0) {
            assert!((log_add_exp(1.0, gap) - (1.0_f32.exp() + gap.exp()).ln()).abs() < 0.04);
        }
    }
}
