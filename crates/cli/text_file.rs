use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

const MAX_MEBIBYTES: u64 = 16;
/// A game of 600 plies takes about 5 kB.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// Reads a file that a user wrote: UTF-8, or whatever its byte order mark says.
pub(crate) fn read(path: &Path) -> Result<String> {
    let (mut bytes, limit) = (Vec::new(), MAX_MEBIBYTES << 20);
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .with_context(|| path.display().to_string())?;
    ensure!(
        bytes.len() as u64 <= limit,
        "{}: over the limit of {MAX_MEBIBYTES} MiB for a text file",
        path.display()
    );
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Makes a new file for a user's results. It never replaces one.
pub(crate) fn create(path: &Path) -> Result<File> {
    let name = path.display();
    ensure!(path.symlink_metadata().is_err(), "{name} already exists; choose another name");
    File::create_new(path).with_context(|| name.to_string())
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
