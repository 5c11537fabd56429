//! Any records that are read come back the same once they are written.

#![no_main]

use lasca_rules::{GameTree, Rules};

fn tidy(text: &str) -> Result<String, String> {
    let trees = GameTree::read_all(text, Rules::default()).map_err(|cause| cause.to_string())?;
    Ok(trees.iter().map(GameTree::to_string).collect())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(written) = tidy(text) {
        assert_eq!(tidy(&written), Ok(written));
    }
});
