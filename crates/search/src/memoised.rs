use lasca_rules::{Move, Position, Rules};

use crate::{Evaluator, Value, cache};

/// About the leaves of one self-play game, and few enough to stay in a core's fastest cache.
const SLOTS: usize = 2048;

/// An evaluator that remembers its latest values, because a tree reaches about one leaf in ten by
/// more than one order of moves. A request for a policy always goes to the evaluator.
#[derive(Clone, Debug)]
pub struct Memoised<E> {
    rules: Rules,
    evaluator: E,
    /// Each with the key of its position.
    values: Vec<(u64, Value)>,
}

impl<E> Memoised<E> {
    /// The rules say how near a position is to a draw, which its value may depend on.
    pub fn new(rules: Rules, evaluator: E) -> Self {
        Self { rules, evaluator, values: vec![(0, Value::DRAW); SLOTS] }
    }
}

impl<E: Evaluator> Evaluator for Memoised<E> {
    #[inline]
    fn evaluate(&mut self, position: &Position, moves: &[Move], logits: &mut [f32]) -> Value {
        let key = cache::key(self.rules, position);
        let slot = &mut self.values[key as usize % SLOTS];
        if slot.0 != key || !moves.is_empty() {
            *slot = (key, self.evaluator.evaluate(position, moves, logits));
        }
        slot.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives the number of calls so far.
    struct Counting(f32);

    impl Evaluator for Counting {
        fn evaluate(&mut self, _: &Position, _: &[Move], _: &mut [f32]) -> Value {
            self.0 += 1.0;
            Value::of_mover(self.0)
        }
    }

    #[test]
    fn it_asks_again_only_for_a_policy_or_another_position_or_a_nearer_draw() {
        let mut memoised = Memoised::new(Rules::default(), Counting(0.0));
        let moves = Position::start().legal_moves(Rules::default().variant);
        let requests = [
            ("a1W g7B w 20", 0),
            ("a1W g7B w 20", 0),
            ("a1W g7B w 20", 1),
            ("a1W g7B b 20", 0),
            ("a1W g7B w 40", 0),
        ];
        let calls = requests.map(|(text, count)| {
            memoised.evaluate(&text.parse().unwrap(), &moves[..count], &mut []).get()
        });
        assert_eq!(calls, [1.0, 1.0, 2.0, 3.0, 4.0]);
    }
}
