use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use lasca_net::{FormatError, MAX_FILE_BYTES, Stored};
use tempfile::NamedTempFile;

use crate::error::{Error, at};

/// The start of the name of a file that is still being written.
pub(super) const SCRATCH_PREFIX: &str = ".lasca-partial-";

/// Writes a file so that a reader, or a crash, sees either the old contents or the new.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<(), Error> {
    // Rename last: a reader must never see half a file.
    let renamed = scratch_beside(path, contents).and_then(|scratch| Ok(scratch.persist(path)?));
    renamed.map(drop).map_err(at(path))
}

/// The same, unless the file exists. Of several processes that try at once, one gets `true`.
pub(super) fn write_if_absent(path: &Path, contents: &[u8]) -> Result<bool, Error> {
    match scratch_beside(path, contents).and_then(|scratch| Ok(scratch.persist_noclobber(path)?)) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        renamed => renamed.map(|_| true).map_err(at(path)),
    }
}

fn scratch_beside(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    // `File::create_new` gives the usual permissions; a temporary file's own would be private.
    let mut scratch = tempfile::Builder::new()
        .prefix(SCRATCH_PREFIX)
        .make_in(path.parent().unwrap_or(Path::new(".")), |name| File::create_new(name))?;
    scratch.as_file_mut().write_all(contents)?;
    scratch.as_file().sync_data().map(|()| scratch)
}

/// Reads and checks a binary file.
pub fn read_stored<T: Stored>(path: &Path) -> Result<T, Error> {
    let mut file = File::open(path).map_err(at(path))?;
    let mut bytes = Vec::new();
    (&mut file).take(T::MAGIC.len() as u64).read_to_end(&mut bytes).map_err(at(path))?;
    if bytes == T::MAGIC {
        check_size(&file, path, MAX_FILE_BYTES as u64)?;
        file.read_to_end(&mut bytes).map_err(at(path))?;
    }
    T::from_bytes(&bytes).map_err(|cause| Error::Format(path.to_owned(), cause))
}

/// Refuses a file of more than `most` bytes, before it is read. It asks the open file, because a
/// trainer may have pruned the path since.
pub(super) fn check_size(file: &File, path: &Path, most: u64) -> Result<(), Error> {
    if file.metadata().map_err(at(path))?.len() > most {
        return Err(Error::Format(path.to_owned(), FormatError::TooLarge(most)));
    }
    Ok(())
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

/// The names in a folder, in order. A folder that is not there counts as empty.
pub(super) fn names_in(folder: &Path) -> Result<Vec<String>, Error> {
    let name =
        |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into_owned());
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(name).collect());
    let mut names: Vec<String> = or_absent(listed).map_err(at(folder))?;
    names.sort();
    Ok(names)
}

/// The files in a folder, in order, without any that are hidden or still being written.
pub(super) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let finished = names_in(folder)?.into_iter().filter(|name| !name.starts_with('.'));
    Ok(finished.map(|name| folder.join(name)).collect())
}

/// The files in a folder that are still being written, or that a crash left half written.
pub(super) fn scratch_files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let unfinished = names_in(folder)?.into_iter().filter(|name| name.starts_with(SCRATCH_PREFIX));
    Ok(unfinished.map(|name| folder.join(name)).collect())
}

/// The numbers that, followed by `suffix`, are names in a folder, in rising order.
pub(super) fn numbers_in(folder: &Path, suffix: &str) -> Result<Vec<u32>, Error> {
    let number = |name: &String| name.strip_suffix(suffix)?.parse().ok();
    let mut numbers: Vec<u32> = names_in(folder)?.iter().filter_map(number).collect();
    numbers.sort();
    Ok(numbers)
}

pub(super) fn make_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).map_err(at(path))
}

/// Removes a file or a whole folder, if it is there.
pub(super) fn remove(path: &Path) -> Result<(), Error> {
    let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    or_absent(removed).map_err(at(path))
}

/// Takes a missing file or folder as an empty one.
pub(super) fn or_absent<T: Default>(result: io::Result<T>) -> io::Result<T> {
    match result {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(T::default()),
        other => other,
    }
}
