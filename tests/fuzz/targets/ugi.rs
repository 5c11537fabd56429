//! The arguments of `position` and `go`. A position that is read can be sent on to another engine.

#![no_main]

#[allow(dead_code)]
#[path = "../../../crates/cli/ugi/commands.rs"]
mod commands;

use commands::{read_go, read_position, write_position};
use lasca_rules::{Colour, Rules};

libfuzzer_sys::fuzz_target!(|line: &str| {
    let words: Vec<&str> = line.split_whitespace().collect();
    if let Ok(limits) = read_go(&words, Colour::White) {
        assert!(limits.enough_time.is_none() || limits.time.is_some());
    }
    if let Ok(game) = read_position(&words, Rules::default()) {
        let written = write_position(&game);
        let words: Vec<&str> = written.split(' ').skip(1).collect();
        assert_eq!(read_position(&words, Rules::default()).ok(), Some(game));
    }
});
