use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use lasca_net::{FormatError, MAX_FILE_BYTES, Stored};

use crate::error::{Error, at};

/// The start of the name of a file that is still being written.
pub(super) const SCRATCH_PREFIX: &str = ".lasca-partial-";

/// Writes a file so that a reader, or a crash, sees either the old contents or the new.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<(), Error> {
    let write = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        // `File::create_new` gives the usual permissions; a temporary file's own would be private.
        let mut scratch = tempfile::Builder::new()
            .prefix(SCRATCH_PREFIX)
            .make_in(folder, |name| File::create_new(name))?;
        scratch.as_file_mut().write_all(contents)?;
        scratch.as_file().sync_data()?;
        // Rename last: a reader must never see half a file.
        scratch.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(at(path))
}

/// Reads and checks a binary file.
pub fn read_stored<T: Stored>(path: &Path) -> Result<T, Error> {
    let mut file = File::open(path).map_err(at(path))?;
    let mut bytes = Vec::new();
    (&mut file).take(T::MAGIC.len() as u64).read_to_end(&mut bytes).map_err(at(path))?;
    if bytes == T::MAGIC {
        if file.metadata().map_err(at(path))?.len() > MAX_FILE_BYTES as u64 {
            return Err(Error::Format(
                path.to_owned(),
                FormatError::Malformed("it is over the limit of 1 GiB".to_owned()),
            ));
        }
        file.read_to_end(&mut bytes).map_err(at(path))?;
    }
    T::from_bytes(&bytes).map_err(|cause| Error::Format(path.to_owned(), cause))
}

/// Adds to a log in one write, and waits until it is on the disk.
pub(super) fn append(path: &Path, contents: &[u8]) -> Result<(), Error> {
    let write = || {
        let mut file = File::options().create(true).append(true).open(path)?;
        file.write_all(contents)?;
        file.sync_data()
    };
    write().map_err(at(path))
}

/// The names in a folder, which counts as empty if it is not there.
pub(super) fn names_in(folder: &Path) -> Result<Vec<String>, Error> {
    let name =
        |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into_owned());
    match fs::read_dir(folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        entries => entries.and_then(|entries| entries.map(name).collect()).map_err(at(folder)),
    }
}
