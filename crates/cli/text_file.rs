//! A user's text, from a file or a stream, and new files for results.

use std::io::{self, BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use lasca_files::NewFile;

/// A game of 600 plies takes about 5 kB.
const MAX_LINE_BYTES: u64 = 1 << 20;

pub(crate) fn read(path: &Path) -> Result<String> {
    lasca_files::read_text(path).with_context(|| path.display().to_string())
}

/// Begins a new file for a user's results. It never replaces one.
pub(crate) fn begin(path: &Path) -> Result<NewFile> {
    NewFile::begin(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::AlreadyExists => anyhow!("{} {cause}", path.display()),
        _ => anyhow!("{}: {cause}", path.display()),
    })
}

/// The lines of a stream. One that is too long is an error.
pub(crate) fn lines(mut input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        match (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(0) => None,
            Ok(length) if length as u64 == MAX_LINE_BYTES => {
                Some(Err(io::Error::other("a line is over the limit of 1 MiB")))
            }
            read => Some(read.map(|_| encoding_rs::UTF_8.decode(&line).0.into_owned())),
        }
    })
}
