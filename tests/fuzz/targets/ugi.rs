//! The arguments of `position` and `go`. Every move of a game that is read is legal.

#![no_main]

use lasca_players::ugi::{read_go, read_position};
use lasca_rules::{Colour, Rules};

libfuzzer_sys::fuzz_target!(|line: &str| {
    let words: Vec<&str> = line.split_whitespace().collect();
    if let Ok(limits) = read_go(&words, Colour::White) {
        assert!(limits.enough_time.is_none() || limits.time.is_some());
    }
    if let Ok(game) = read_position(&words, Rules::default()) {
        let variant = game.rules().variant;
        assert!(game.plies().all(|(at, played)| at.legal_moves(variant).contains(&played)));
    }
});
