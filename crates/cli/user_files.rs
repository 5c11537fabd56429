//! The files that a user names. `-` is standard input or standard output.

use std::fs::File;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use lasca_store::{NewFile, SizeLimit, clear_abandoned, decode};

use crate::output::{note, printable, say};

pub(crate) fn is_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call a file that is read.
pub(crate) fn name(path: &Path) -> String {
    if is_stream(path) { "standard input".to_owned() } else { path.display().to_string() }
}

pub(crate) fn read_bytes(path: &Path, limit: SizeLimit) -> Result<Vec<u8>> {
    let bytes = if is_stream(path) {
        limit.read_stream(io::stdin())
    } else {
        File::open(path).and_then(|file| limit.read_file(&file))
    };
    bytes.with_context(|| name(path))
}

pub(crate) fn read(path: &Path, limit: SizeLimit) -> Result<String> {
    decode(&read_bytes(path, limit)?).with_context(|| name(path))
}

/// Refuses `-` for a file that is read back, or that is written while results are printed.
pub(crate) fn check_not_stream(flag: &str, path: &Path) -> Result<()> {
    ensure!(!is_stream(path), "{flag} needs a file on the disk, so it cannot be `-`");
    Ok(())
}

/// Where a user's results go. A file appears only when it is whole, and never replaces another.
pub(crate) enum Output {
    File(NewFile, String),
    Stream(BufWriter<Stdout>),
}

impl Output {
    pub(crate) fn begin(path: &Path) -> Result<Self> {
        if is_stream(path) {
            return Ok(Self::Stream(BufWriter::new(io::stdout())));
        }
        path.parent().into_iter().for_each(clear_abandoned);
        let name = printable(&path.to_string_lossy());
        match NewFile::begin(path) {
            Ok(file) => Ok(Self::File(file, name)),
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
                Err(anyhow!("{name} {cause}"))
            }
            Err(cause) => Err(anyhow!("{name}: {cause}")),
        }
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        match self {
            Self::File(file, _) => file.finish().map(drop),
            Self::Stream(mut stream) => stream.flush(),
        }
    }

    /// Lets `write` fill it, and prints what that says it holds.
    pub(crate) fn fill(
        mut self,
        write: impl FnOnce(&mut dyn Write) -> Result<String>,
    ) -> Result<()> {
        let name = if let Self::File(_, name) = &self { Some(name.clone()) } else { None };
        let written = write(&mut self).and_then(|contents| Ok(self.finish().map(|()| contents)?));
        match name {
            Some(name) => {
                let contents = written.with_context(|| format!("{name} was not written"))?;
                Ok(say!("{name}: {contents}")?)
            }
            None => written.map(|contents| note!("{contents}")),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::File(file, _) => file,
            Self::Stream(stream) => stream,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Writes a file of results that the same command may write again.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    lasca_store::replace(path, contents).with_context(|| path.display().to_string())
}
