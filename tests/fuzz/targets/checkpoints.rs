//! Any checkpoint that is read can evaluate a position.

#![no_main]

use lasca_net::{Checkpoint, Inference, Network, Stored};
use lasca_rules::Position;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = bytes.to_vec();
    // Without a true checksum, no mutation would get as far as the decoder.
    if let Some((header, payload)) = file.split_at_mut_checked(16) {
        let sum = crc32c::crc32c_append(crc32c::crc32c(&header[8..12]), payload);
        header[12..].copy_from_slice(&sum.to_le_bytes());
    }
    if let Ok(Checkpoint { rules, weights, .. }) = Checkpoint::from_bytes(&file) {
        let moves = Position::start().legal_moves(rules.variant);
        let mut inference = Inference::new(Network::new(&weights), rules);
        let log_odds = inference.forward(&Position::start(), &moves, &mut vec![0.0; moves.len()]);
        assert!(log_odds.is_finite());
    }
});
