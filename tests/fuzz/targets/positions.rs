//! Any position that is read can be written, packed and played from.

#![no_main]

use lasca_rules::{PackedPosition, Position, Variant};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(position) = text.parse::<Position>() else { return };
    assert_eq!(PackedPosition::new(&position).unpack(), position);
    for variant in [Variant::Classic, Variant::Rejump] {
        let children = position.legal_moves(variant);
        for at in children.iter().map(|&legal| position.after(legal)).chain([position]) {
            assert_eq!(at.to_string().parse(), Ok(at));
        }
    }
});
