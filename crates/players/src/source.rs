//! Finding the player that a PLAYER's name, without its options, refers to.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap_lex::OsStrExt;
use lasca_rules::Variant;
use lasca_run::{Generation, Run, read_stored};

use crate::ugi::OutsideCommand;
use crate::{Evaluation, Trained, tensors};

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Random,
    Search(Evaluation),
    Outside(OutsideCommand),
}

impl Source {
    /// `None` if there is nothing of that name.
    pub(crate) fn load(name: &OsStr) -> Result<Option<Self>> {
        if let Some(command) = name.strip_prefix("ugi:") {
            let command = command.to_str().context("a command must be UTF-8")?;
            return Ok(Some(Self::Outside(OutsideCommand::parse(command)?)));
        }
        let path = Path::new(name);
        let is_tensors = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("safetensors"));
        let trained = |trained: Trained| Self::Search(Evaluation::Trained(trained));
        Ok(Some(match (name.to_str(), numbered(name)) {
            (Some("random"), _) => Self::Random,
            (Some("alphabeta"), _) => Self::Search(Evaluation::Classical),
            (Some("builtin"), _) => Self::Search(Evaluation::Builtin),
            _ if path.is_dir() => Self::of_run(path, None)?,
            _ if path.exists() && is_tensors => trained(Trained::new(tensors::read(path)?)?),
            _ if path.exists() => trained(Trained::new(read_stored(path)?)?),
            (Some("builtin-rejump"), _) => trained(Trained::builtin(Variant::Rejump).clone()),
            (_, Some((run, generation))) => Self::of_run(&run, Some(generation))?,
            _ => return Ok(None),
        }))
    }

    pub(crate) fn of_run(path: &Path, generation: Option<Generation>) -> Result<Self> {
        let checkpoint = read_stored(&Run::open(path)?.checkpoint(generation)?)?;
        Ok(Self::Search(Evaluation::Trained(Trained::new(checkpoint)?)))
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
