//! The input is a position and, on a second line, a move. Any move that is read is legal.

#![no_main]

use lasca_rules::{Naming, Position, Variant};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((position, written)) = text.split_once('\n') else { return };
    let Ok(position) = position.parse::<Position>() else { return };
    for variant in [Variant::Classic, Variant::Rejump] {
        match position.read_move(variant, written) {
            Ok(played) => {
                assert!(position.legal_moves(variant).contains(&played));
                for again in
                    [Naming::Algebraic, Naming::Lasker].map(|it| it.write(&position, played))
                {
                    assert_eq!(position.read_move(variant, &again), Ok(played));
                }
            }
            Err(refusal) => drop(refusal.to_string()),
        }
    }
});
