//! The file of progress with puzzles, which the terminal and the browser share.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};
use lasca_store::{Edit, NewFile, SizeLimit, decode, from_versioned_json, read_text};
use lasca_study::{Attempted, Progress};

const FILE_NAME: &str = "puzzles.json";

/// What a games' folder records, which is nothing if it has no such file.
pub fn read_progress(folder: &Path) -> Result<Progress> {
    let path = folder.join(FILE_NAME);
    if !path.is_file() {
        return Ok(Progress::default());
    }
    let text = read_text(&path, SizeLimit::SETTINGS);
    parse(&path, &text.with_context(|| path.display().to_string())?)
}

/// Reads the file afresh first, since another program may have added to it.
pub(crate) fn note(folder: &Path, attempted: &Attempted) -> Result<()> {
    let path = folder.join(FILE_NAME);
    let name = || path.display().to_string();
    fs::create_dir_all(folder).with_context(name)?;
    match NewFile::create(&path, &to_json(&Progress::default())?) {
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => Err(cause).with_context(name)?,
        _ => {}
    }
    let edit = Edit::begin(&path).with_context(name)?;
    let mut progress = parse(&path, &decode(edit.contents()).with_context(name)?)?;
    progress.note(attempted);
    edit.commit(&to_json(&progress)?).with_context(name)
}

fn parse(path: &Path, text: &str) -> Result<Progress> {
    from_versioned_json(text, Progress::FORMAT, |cause| format!("{cause}; mend or delete it"))
        .with_context(|| path.display().to_string())
}

fn to_json(progress: &Progress) -> Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(progress)? + "\n").into_bytes())
}
