//! Any checkpoint that is read can evaluate a position.

#![no_main]

mod sealing;

use lasca_net::{Checkpoint, Inference, Network, Stored};
use lasca_rules::Position;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(Checkpoint { rules, weights, .. }) = Checkpoint::from_bytes(&sealing::sealed(bytes)) {
        let moves = Position::start().legal_moves(rules.variant);
        let mut inference = Inference::new(Network::new(&weights), rules);
        let log_odds = inference.forward(&Position::start(), &moves, &mut vec![0.0; moves.len()]);
        assert!(log_odds.is_finite());
    }
});
