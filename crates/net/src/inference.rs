//! A network's forward pass in integers: its family's trunk, then the two heads.

use lasca_rules::{Move, Position, Rules};
use lasca_search::{Evaluator, Score, Scorer, Value};

use crate::family::Trunk;
use crate::kernel::{Aligned, Arithmetic, Block, Kernel, Task};
use crate::{Network, policy};

/// One thread's use of a [`Network`], for tree search or alpha-beta.
///
/// It is quickest on a position like the last ones, but its answers do not depend on them.
#[derive(Clone, Debug)]
pub struct Inference {
    network: Network,
    rules: Rules,
    kernel: Kernel,
    trunk: Trunk,
    activations: Aligned,
    hidden: Aligned,
}

impl Inference {
    /// Uses the fastest kernel. The rules say how near a position is to a draw.
    pub fn new(network: Network, rules: Rules) -> Self {
        let shape = network.shape();
        Self {
            rules,
            kernel: Kernel::detect(),
            trunk: network.0.trunk.clone(),
            activations: Aligned::zeros(shape.activations()),
            hidden: Aligned::zeros(shape.hidden()),
            network,
        }
    }

    /// Makes the next evaluation start from an empty board.
    pub fn forget(&mut self) {
        self.trunk.forget();
    }

    /// For each of the value head's hidden units, whether the last evaluation left it above zero.
    pub fn active_units(&self) -> impl Iterator<Item = bool> {
        self.hidden.iter().flat_map(|block| block.0).map(|unit| unit > 0)
    }

    /// Returns the log-odds of the mover's chances, and writes a logit for each of `moves`.
    #[inline]
    pub fn forward(&mut self, position: &Position, moves: &[Move], logits: &mut [f32]) -> f32 {
        self.kernel.run(Forward { inference: self, position, moves, logits })
    }
}

struct Forward<'a> {
    inference: &'a mut Inference,
    position: &'a Position,
    moves: &'a [Move],
    logits: &'a mut [f32],
}

impl Task for Forward<'_> {
    type Output = f32;

    #[inline(always)]
    fn run(self, arithmetic: impl Arithmetic) -> f32 {
        let Inference { network: Network(layers), rules, trunk, activations, hidden, .. } =
            self.inference;
        let (position, mover) = (self.position, self.position.mover());
        let (activations, hidden) = (&mut **activations, &mut **hidden);
        trunk.activate(arithmetic, *rules, position, activations);
        for (&played, logit) in self.moves.iter().zip(self.logits) {
            if played.is_capture() {
                *logit = 0.0;
                for (slot, weight) in policy::terms(mover, played) {
                    *logit += weight * layers.policy.output(arithmetic, slot, activations);
                }
            } else {
                let slot = policy::step_slot(mover, played);
                *logit = layers.policy.output(arithmetic, slot, activations);
            }
        }
        hidden.fill(Block::default());
        layers.hidden.add_to(arithmetic, activations, hidden);
        layers.value.output(arithmetic, 0, hidden)
    }
}

impl Evaluator for Inference {
    #[inline]
    fn evaluate(&mut self, position: &Position, moves: &[Move], logits: &mut [f32]) -> Value {
        Value::from_log_odds(self.forward(position, moves, logits))
    }
}

impl Scorer for Inference {
    #[inline]
    fn score(&mut self, position: &Position) -> Score {
        Score::estimate((100.0 * self.forward(position, &[], &mut [])) as i32)
    }
}

#[cfg(test)]
mod tests {
    use lasca_rules::Game;
    use lasca_search::Seed;
    use rand::{RngExt, seq::IndexedRandom};

    use super::*;
    use crate::{Family, Layer, Shape, Weights};

    #[test]
    fn answers_depend_on_neither_the_kernel_nor_earlier_positions() {
        let sparse = [128, 384].map(|width| Shape::new(Family::Patterns, width, 16, 0));
        for shape in [Shape::new(Family::Sparse, 384, 32, 0), Shape::new(Family::Tower, 48, 32, 1)]
            .into_iter()
            .chain(sparse)
        {
            let (shape, mut rng) = (shape.unwrap(), Seed(1).rng());
            let start = Weights::random(shape, Seed(1));
            let tensor = |layer: Layer| match layer {
                Layer::Patterns => {
                    start[layer].iter().map(|_| rng.random_range(-0.05..0.05)).collect()
                }
                _ => start[layer].to_vec(),
            };
            let network = Network::new(&Weights::new(shape, tensor).unwrap()).unwrap();
            for kernel in Kernel::available() {
                check(&network, kernel);
            }
        }
    }

    fn check(network: &Network, kernel: Kernel) {
        let mut tested = Inference { kernel, ..Inference::new(network.clone(), Rules::default()) };
        let mut plain = Inference { kernel: Kernel::PORTABLE, ..tested.clone() };
        let mut rng = Seed(2).rng();
        for _ in 0..10 {
            let mut game = Game::new(Rules::default(), Position::start());
            while let Some(&played) = game.legal_moves().choose(&mut rng) {
                let moves = game.legal_moves();
                plain.forget();
                let [tested, plain] = [&mut tested, &mut plain].map(|inference| {
                    let mut logits = vec![0.0; moves.len()];
                    (inference.forward(game.position(), &moves, &mut logits), logits)
                });
                assert_eq!(tested, plain, "{kernel:?}, {}", game.position());
                game.play(played);
            }
        }
    }
}
