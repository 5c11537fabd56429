//! The files in `configs/`, built in.

use std::path::Path;

use anyhow::{Result, ensure};
use lasca_train::{Config, Overrides};

use crate::text_file;

const PRESETS: [(&str, &str); 4] = [
    ("default", include_str!("../../configs/default.toml")),
    ("long", include_str!("../../configs/long.toml")),
    ("gpu", include_str!("../../configs/gpu.toml")),
    ("smoke", include_str!("../../configs/smoke.toml")),
];

pub(crate) fn defaults() -> Config {
    Config::from_toml("the default preset", PRESETS[0].1).expect("the default preset is valid")
}

/// Adds the settings of a preset, or else of a file.
pub(crate) fn add(overrides: &mut Overrides, name: &str) -> Result<()> {
    if let Some((_, text)) = PRESETS.iter().find(|(preset, _)| preset.eq_ignore_ascii_case(name)) {
        return Ok(overrides.add_file(name, text)?);
    }
    let (path, names) = (Path::new(name), PRESETS.map(|(name, _)| name).join(", "));
    ensure!(path.exists(), "--config {name}: no such file, and the presets are {names}");
    Ok(overrides.add_file(name, &text_file::read(path)?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_is_valid_and_only_the_default_changes_nothing() {
        for (name, _) in PRESETS {
            let mut overrides = Overrides::default();
            add(&mut overrides, name).unwrap();
            assert_eq!(defaults().with(&overrides).unwrap() == defaults(), name == "default");
        }
    }
}
