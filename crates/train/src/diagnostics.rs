//! Signs of whether a candidate is healthy. They are only shown, and never steer the run.

use lasca_net::{Inference, Network};
use lasca_rules::{PackedPosition, Position, Rules};
use lasca_run::Diagnostics;
use lasca_run::replay::Replay;
use lasca_search::{Evaluator, Limits, Value, solve};
use rayon::prelude::*;

/// The held-out positions that a candidate is asked about.
const MOST_POSITIONS: usize = 4096;
const CALIBRATION_BINS: usize = 10;
/// An ending is taken from at most this many plies before the end of its game.
const ENDING_PLIES: usize = 12;
const MOST_ENDINGS: usize = 64;
const SOLVER_NODES: u64 = 4096;

/// Quiet positions from held-out games.
#[derive(Debug, Default)]
pub(crate) struct Probes {
    /// Each with the points that its mover went on to win, and with no mistake after it.
    results: Vec<(PackedPosition, f32)>,
    /// One from each game that was played to its end.
    endings: Vec<PackedPosition>,
}

impl Probes {
    pub(crate) fn add_game(&mut self, game: &Replay<'_>) {
        let quiet_from = |ply: usize| {
            game.plies.iter().skip(ply).map(|ply| &ply.position).filter(|at| !at.must_capture())
        };
        let result = |at: &Position| (PackedPosition::new(at), game.outcome.score_for(at.mover()));
        self.results.extend(quiet_from(game.sound_from()).map(result));
        if game.is_played_out() {
            let ending = quiet_from(game.plies.len().saturating_sub(ENDING_PLIES)).next();
            self.endings.extend(ending.map(PackedPosition::new));
        }
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.results.extend(other.results);
        self.endings.extend(other.endings);
    }
}

/// `probes` has the newest generation's first.
pub(crate) fn diagnose(rules: Rules, network: &Network, probes: &[&Probes]) -> Diagnostics {
    let mut inference = Inference::new(network.clone(), rules);
    let (mut forecasts, mut entropies) = (Vec::new(), Vec::new());
    let mut is_alive = vec![false; network.shape().hidden()];
    for (packed, points) in probes.iter().flat_map(|one| &one.results).take(MOST_POSITIONS) {
        let position = packed.unpack();
        let moves = position.legal_moves(rules.variant);
        let mut logits = vec![0.0; moves.len()];
        forecasts.push((inference.evaluate(&position, &moves, &mut logits).chances(), *points));
        entropies.push(entropy(&logits));
        is_alive.iter_mut().zip(inference.active_units()).for_each(|(ever, now)| *ever |= now);
    }
    let dead_units = is_alive.iter().filter(|&&is_alive| !is_alive).count() as u32;

    let endings = probes.iter().take(1).flat_map(|newest| &newest.endings).take(MOST_ENDINGS);
    let prove = |packed: &PackedPosition| {
        let position = packed.unpack();
        let solution = solve(rules, &position, &Limits::nodes(SOLVER_NODES))?;
        Some((position, solution.outcome.score_for(position.mover())))
    };
    let proved: Vec<_> = Vec::from_iter(endings).into_par_iter().filter_map(prove).collect();
    let miss = |(position, points): &(Position, f32)| {
        (Value::from_log_odds(inference.forward(position, &[], &mut [])).chances() - points).abs()
    };
    Diagnostics {
        calibration_error: calibration_error(&forecasts),
        ending_error: mean(&Vec::from_iter(proved.iter().map(miss))),
        policy_entropy: mean(&entropies),
        dead_units: (!forecasts.is_empty()).then_some(dead_units),
    }
}

/// Each forecast is the chances that were given and the points that were won.
fn calibration_error(forecasts: &[(f32, f32)]) -> Option<f32> {
    let mut gaps = [0.0_f32; CALIBRATION_BINS];
    for (chances, points) in forecasts {
        let bin = (chances * CALIBRATION_BINS as f32) as usize;
        gaps[bin.min(CALIBRATION_BINS - 1)] += chances - points;
    }
    (!forecasts.is_empty()).then(|| gaps.map(f32::abs).iter().sum::<f32>() / forecasts.len() as f32)
}

/// The entropy of the softmax of some logits.
fn entropy(logits: &[f32]) -> f32 {
    let largest = logits.iter().copied().fold(f32::MIN, f32::max);
    let shifted = logits.iter().map(|logit| logit - largest);
    let total: f32 = shifted.clone().map(f32::exp).sum();
    total.ln() - shifted.map(|logit| logit * logit.exp()).sum::<f32>() / total
}

fn mean(values: &[f32]) -> Option<f32> {
    (!values.is_empty()).then(|| values.iter().sum::<f32>() / values.len() as f32)
}

#[cfg(test)]
mod tests {
    use lasca_net::{Family, Layer, Shape, Weights};

    use super::*;

    #[test]
    fn errors_cancel_within_a_band_of_chances_but_not_between_bands() {
        assert_eq!(calibration_error(&[(0.5, 1.0), (0.5, 0.0)]), Some(0.0));
        assert_eq!(calibration_error(&[(0.25, 0.0), (0.75, 1.0)]), Some(0.25));
        assert_eq!(calibration_error(&[]), None);
    }

    #[test]
    fn entropy_runs_from_one_sure_move_to_an_even_choice() {
        assert_eq!(entropy(&[500.0, -500.0]), 0.0);
        assert!((entropy(&[3.0; 4]) - 4.0_f32.ln()).abs() < 1e-6);
    }

    #[test]
    fn a_network_that_says_even_to_everything_is_diagnosed_as_such() {
        // Only the first three hidden units have a bias that lets them fire.
        let shape = Shape::new(Family::Sparse, 128, 16, 0).unwrap();
        let tensor = |layer: Layer| {
            let fires = |unit: usize| f32::from(layer == Layer::HiddenBias && unit < 3);
            (0..shape.dims(layer).iter().product()).map(fires).collect()
        };
        let network = Network::new(&Weights::new(shape, tensor).unwrap()).unwrap();
        let won = PackedPosition::new(&"c3w d4b".parse().unwrap());
        let probes = Probes {
            results: vec![(PackedPosition::new(&Position::start()), 1.0)],
            endings: vec![won],
        };
        let found = diagnose(Rules::default(), &network, &[&probes]);
        assert_eq!((found.calibration_error, found.ending_error), (Some(0.5), Some(0.5)));
        assert_eq!((found.policy_entropy, found.dead_units), (Some(6.0_f32.ln()), Some(13)));
    }
}
