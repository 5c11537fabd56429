//! Every line of an atlas that is read can be played.

#![no_main]

mod sealing;

use lasca_players::Atlas;
use lasca_rules::Position;
use lasca_store::Stored;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(atlas) = Atlas::from_bytes(&sealing::sealed(bytes)) else { return };
    for line in atlas.lines(&Position::start()) {
        let mut position = Position::start();
        for played in line.moves {
            assert!(position.legal_moves(atlas.rules().variant).contains(&played));
            position.play(played);
            atlas.lines(&position);
        }
    }
});
