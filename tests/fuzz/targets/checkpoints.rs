//! Any checkpoint that is read can evaluate a position.

#![no_main]

mod sealing;

use lasca_net::{Checkpoint, Inference, Network};
use lasca_rules::Position;
use lasca_store::Stored;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(Checkpoint { rules, weights, .. }) = Checkpoint::from_bytes(&sealing::sealed(bytes)) {
        let moves = Position::start().legal_moves(rules.variant);
        let Ok(network) = Network::new(&weights) else { return };
        let mut inference = Inference::new(network, rules);
        let log_odds = inference.forward(&Position::start(), &moves, &mut vec![0.0; moves.len()]);
        assert!(log_odds.is_finite());
    }
});
