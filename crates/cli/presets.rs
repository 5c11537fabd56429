//! The files in `configs/`, built in.

use std::path::Path;

use anyhow::{Result, ensure};
use lasca_files::SizeLimit;
use lasca_train::{Config, Overrides};

use crate::user_files;

const PRESETS: [(&str, &str); 6] = [
    ("default", include_str!("../../configs/default.toml")),
    ("long", include_str!("../../configs/long.toml")),
    ("many-cores", include_str!("../../configs/many-cores.toml")),
    ("puct", include_str!("../../configs/puct.toml")),
    ("gpu", include_str!("../../configs/gpu.toml")),
    ("smoke", include_str!("../../configs/smoke.toml")),
];

pub(crate) fn defaults() -> Config {
    Config::from_toml("the default preset", PRESETS[0].1).expect("the default preset is valid")
}

/// Where a run's network comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Start {
    Random,
    Given,
    Resumed,
}

/// The settings of `--config`, and then those of `KEY=VALUE` assignments.
pub(crate) fn overrides(
    config: Option<&str>,
    start: Start,
    assignments: impl IntoIterator<Item = String>,
) -> Result<Overrides> {
    let mut overrides = Overrides::default();
    config.map_or(Ok(()), |name| add(&mut overrides, name, start))?;
    assignments.into_iter().try_for_each(|assignment| overrides.add_assignment(&assignment))?;
    Ok(overrides)
}

/// Adds the settings of a preset, or else of a file.
fn add(overrides: &mut Overrides, name: &str, start: Start) -> Result<()> {
    if let Some((_, text)) = PRESETS.iter().find(|(preset, _)| preset.eq_ignore_ascii_case(name)) {
        // A network that exists keeps its family, though a given one may gain a pattern table. So
        // the command that began a run still resumes it after its preset's family has changed.
        let yielding: &[&str] = match start {
            Start::Random => &[],
            Start::Given => &["family = \"sparse\""],
            Start::Resumed => &["family = \"sparse\"", "family = \"patterns\""],
        };
        let text = yielding.iter().fold(text.to_string(), |text, line| text.replace(line, ""));
        return Ok(overrides.add_file(name, &text)?);
    }
    let (path, names) = (Path::new(name), PRESETS.map(|(name, _)| name).join(", "));
    ensure!(
        path.exists() || user_files::is_stream(path),
        "--config {name}: no such file, and the presets are {names}"
    );
    Ok(overrides
        .add_file(&user_files::name(path), &user_files::read(path, SizeLimit::SETTINGS)?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_is_valid_and_only_the_default_changes_nothing() {
        for (name, _) in PRESETS {
            let mut overrides = Overrides::default();
            add(&mut overrides, name, Start::Random).unwrap();
            assert_eq!(defaults().with(&overrides).unwrap() == defaults(), name == "default");
        }
    }
}
