//! What a network says of a position, with no search.

use lasca_rules::{Move, Position, Rules};
use lasca_search::Value;

/// Captures can recur without end, so a line of them is followed only this far.
const MAX_CAPTURES: usize = 40;

/// A network: it gives a position's value, and a logit for each of some moves.
type Forward<'a, E> = dyn FnMut(&Position, &[Move]) -> Result<(Value, Vec<f32>), E> + 'a;

/// Values are the mover's chances, and a finished game has its result.
#[derive(Clone, Debug, PartialEq)]
pub struct Opinion {
    /// The network's own output.
    pub value: f32,
    /// Whether that is trained here, which it is not where there is a capture to make.
    pub is_valued: bool,
    /// The value after the best captures by both sides.
    pub quiet_value: f32,
    /// Each legal move's probability.
    pub policy: Vec<f64>,
}

impl Opinion {
    /// Asks a network.
    pub fn new<E>(
        rules: Rules,
        position: &Position,
        network: &mut Forward<'_, E>,
    ) -> Result<Self, E> {
        let (value, logits) = network(position, &position.legal_moves(rules.variant))?;
        let outcome = rules.outcome(position);
        let value = outcome.map_or(value.chances(), |it| it.score_for(position.mover()));
        let is_valued = outcome.is_some() || !position.must_capture();
        let quiet_value =
            if is_valued { value } else { quiescence(network, rules, position, [0.0, 1.0], 0)? };
        Ok(Self { value, is_valued, quiet_value, policy: softmax(&logits).collect() })
    }
}

/// The mover's chances once both sides have made their best captures, within an alpha-beta window.
fn quiescence<E>(
    network: &mut Forward<'_, E>,
    rules: Rules,
    position: &Position,
    [mut alpha, beta]: [f32; 2],
    ply: usize,
) -> Result<f32, E> {
    if let Some(outcome) = rules.outcome(position) {
        return Ok(outcome.score_for(position.mover()));
    }
    let moves = position.legal_moves(rules.variant);
    if !position.must_capture() || ply == MAX_CAPTURES {
        return Ok(network(position, &moves)?.0.chances());
    }
    for &capture in moves.iter() {
        let window = [1.0 - beta, 1.0 - alpha];
        alpha =
            alpha.max(1.0 - quiescence(network, rules, &position.after(capture), window, ply + 1)?);
        if alpha >= beta {
            break;
        }
    }
    Ok(alpha)
}

fn softmax(logits: &[f32]) -> impl Iterator<Item = f64> {
    let largest = logits.iter().copied().fold(f32::MIN, f32::max);
    let weights = logits.iter().map(move |logit| f64::from(logit - largest).exp());
    let total: f64 = weights.clone().sum();
    weights.map(move |weight| weight / total)
}
