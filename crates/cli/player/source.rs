//! What a PLAYER's name, without its options, stands for.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap_lex::OsStrExt;
use lasca_net::Checkpoint;
use lasca_rules::Variant;
use lasca_train::{Generation, Run, read_stored};

use super::outside::OutsideCommand;
use super::tensors;
use super::trained::Trained;

#[derive(Clone, Debug)]
pub(super) enum Source {
    Random,
    Classical,
    Trained(Trained),
    /// A network for each variant of the rules.
    Builtin,
    Outside(OutsideCommand),
}

impl Source {
    /// `None` if there is nothing of that name.
    pub(super) fn load(name: &OsStr) -> Result<Option<Self>> {
        if let Some(command) = name.strip_prefix("ugi:") {
            let command = command.to_str().context("a command must be UTF-8")?;
            return Ok(Some(Self::Outside(OutsideCommand::parse(command)?)));
        }
        let path = Path::new(name);
        let checkpoint: Checkpoint = match (name.to_str(), numbered(name)) {
            (Some("random"), _) => return Ok(Some(Self::Random)),
            (Some("alphabeta"), _) => return Ok(Some(Self::Classical)),
            (Some("builtin"), _) => return Ok(Some(Self::Builtin)),
            _ if path.is_dir() => read_stored(&Run::open(path)?.checkpoint(None)?)?,
            _ if path.exists()
                && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("safetensors")) =>
            {
                tensors::read(path)?
            }
            _ if path.exists() => read_stored(path)?,
            (Some("builtin-rejump"), _) => {
                return Ok(Some(Self::Trained(Trained::builtin(Variant::Rejump).clone())));
            }
            (_, Some((run, generation))) => {
                read_stored(&Run::open(&run)?.checkpoint(Some(generation))?)?
            }
            _ => return Ok(None),
        };
        Ok(Some(Self::Trained(Trained::new(checkpoint)?)))
    }

    /// The network that it plays with under a variant of the rules, if it has one.
    pub(super) fn trained(&self, variant: Variant) -> Option<&Trained> {
        match self {
            Self::Trained(trained) => Some(trained),
            Self::Builtin => Some(Trained::builtin(variant)),
            _ => None,
        }
    }
}

/// Whether a name is of a file, a folder, or a generation of a folder, so that a comma in it is
/// its own.
pub(super) fn is_on_disk(name: &OsStr) -> bool {
    Path::new(name).exists() || numbered(name).is_some_and(|(run, _)| run.is_dir())
}

/// Splits `DIR@N`.
fn numbered(name: &OsStr) -> Option<(PathBuf, Generation)> {
    let (run, number) = split_last(name, "@")?;
    Some((run.into(), Generation(number.parse().ok()?)))
}

/// Splits a name, which need not be UTF-8, at its last `separator`. What follows must be UTF-8.
pub(super) fn split_last(name: &OsStr, separator: &str) -> Option<(OsString, String)> {
    let parts: Vec<&OsStr> = name.split(separator).collect();
    let (last, rest @ [_, ..]) = parts.split_last()? else { return None };
    Some((rest.join(OsStr::new(separator)), last.to_str()?.to_owned()))
}
