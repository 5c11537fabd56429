//! `lasca config`, and the presets in `configs/`, built in.

use std::ffi::OsStr;
use std::num::NonZero;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use lasca_net::Checkpoint;
use lasca_players::PlayerSpec;
use lasca_rules::Variant;
use lasca_run::{Config, Overrides};
use lasca_store::SizeLimit;
use lasca_train::Setup;

use crate::options::VERSION;
use crate::output::say;
use crate::user_files;

const PRESETS: [(&str, &str); 6] = [
    ("default", include_str!("../../configs/default.toml")),
    ("long", include_str!("../../configs/long.toml")),
    ("many-cores", include_str!("../../configs/many-cores.toml")),
    ("puct", include_str!("../../configs/puct.toml")),
    ("gpu", include_str!("../../configs/gpu.toml")),
    ("smoke", include_str!("../../configs/smoke.toml")),
];

/// Print every setting of a run as TOML, with its meaning and range
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  lasca config\n  lasca config long > my.toml")]
pub(crate) struct Args {
    /// A preset (default, long, many-cores, puct, gpu, smoke) or a TOML file of settings
    #[arg(value_name = "PRESET|FILE")]
    config: Option<String>,
    /// Give the sizes that a new run takes on so many cores
    #[arg(long, value_name = "N", default_value = "2")]
    cores: NonZero<usize>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let config = Config::default().for_cores(args.cores.get(), &read(args.config.as_deref())?)?;
    Ok(say!("{}", config.explained().trim_end())?)
}

/// The settings of `--config`: a preset, or else a file.
fn read(name: Option<&str>) -> Result<Overrides> {
    let (mut overrides, Some(name)) = (Overrides::default(), name) else {
        return Ok(Overrides::default());
    };
    let (path, names) = (Path::new(name), PRESETS.map(|(name, _)| name).join(", "));
    if let Some(text) = preset(name) {
        overrides.add_file(name, text)?;
    } else {
        ensure!(
            path.exists() || user_files::is_stream(path),
            "{name}: no such file, and the presets are {names}"
        );
        overrides
            .add_file(&user_files::name(path), &user_files::read(path, SizeLimit::SETTINGS)?)?;
    }
    Ok(overrides)
}

/// The same for a run, which may start on given weights.
pub(crate) fn read_for_run(name: Option<&str>, has_init: bool) -> Result<Overrides> {
    let mut overrides = read(name)?;
    // Dropping the pattern table of given weights undoes much of their training, so no preset does it.
    if has_init && name.and_then(preset).is_some() {
        overrides.remove("network.family", "sparse");
    }
    Ok(overrides)
}

/// A trainer's setup, with the weights of `--init`.
pub(crate) fn setup(init: Option<&OsStr>) -> Result<Setup> {
    Ok(Setup { init: network("--init", init, None)?, program: Some(VERSION), ..Setup::default() })
}

/// The network that a flag names, if it is given, with that name. `builtin` is the one for the `rules`,
/// or else the classic one.
pub(crate) fn network(
    flag: &str,
    name: Option<&OsStr>,
    rules: Option<Variant>,
) -> Result<Option<(String, Checkpoint)>> {
    let Some(name) = name else { return Ok(None) };
    let spec = PlayerSpec::load(name)?;
    let checkpoint = spec.checkpoint_for(rules.unwrap_or(Variant::Classic)).cloned();
    let checkpoint = checkpoint.with_context(|| format!("{flag} must be a network"))?;
    Ok(Some((name.to_string_lossy().into_owned(), checkpoint)))
}

fn preset(name: &str) -> Option<&'static str> {
    PRESETS.iter().find(|(preset, _)| preset.eq_ignore_ascii_case(name)).map(|&(_, text)| text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_is_valid_and_only_the_default_changes_nothing() {
        for (name, _) in PRESETS {
            let config = Config::default().with(&read(Some(name)).unwrap()).unwrap();
            assert_eq!(config == Config::default(), name == "default");
        }
    }

    #[test]
    fn the_default_preset_is_what_the_command_prints() {
        assert!(
            PRESETS[0].1 == Config::default().explained(),
            "run `lasca config > configs/default.toml`"
        );
    }
}
