use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

const MAX_MEBIBYTES: u64 = 16;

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
