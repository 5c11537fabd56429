use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use lasca_store::{NewFile, Replacement, SCRATCH_PREFIX, SizeLimit, Stored};

use crate::error::{Error, at};
use crate::migrate;

/// Writes a file in one step, unless it exists. Of several processes that try at once, one gets `true`.
pub(super) fn write_if_absent(path: &Path, contents: &[u8]) -> Result<bool, Error> {
    match NewFile::create(path, contents) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        made => made.map(|_| true).map_err(at(path)),
    }
}

/// Writes a file in one step, if its folder passes `check` once the contents are in it.
pub(super) fn write_checked(
    path: &Path,
    contents: &[u8],
    check: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    let prepared = Replacement::prepare(path, contents);
    check()?;
    prepared.and_then(Replacement::commit).map_err(at(path))
}

/// The contents of a binary file, unless it would be too large to read back.
pub(super) fn encode<T: Stored>(path: &Path, value: &T) -> Result<Vec<u8>, Error> {
    let bytes = value.to_bytes();
    SizeLimit::DATA.check(bytes.len() as u64).map_err(at(path))?;
    // The decoder counts a one-byte integer at its full width, so it can meet the limit in a file of an
    // eighth of that size.
    if SizeLimit::DATA.check(8 * bytes.len() as u64).is_err() {
        T::from_bytes(&bytes).map_err(|cause| Error::Format(path.to_owned(), cause))?;
    }
    Ok(bytes)
}

/// Reads and checks a binary file, which may be from an earlier release.
pub fn read_stored<T: Stored>(path: &Path) -> Result<T, Error> {
    let (file, mut bytes) = (File::open(path).map_err(at(path))?, Vec::new());
    (&file).take(T::MAGIC.len() as u64).read_to_end(&mut bytes).map_err(at(path))?;
    if bytes == T::MAGIC {
        bytes.extend(SizeLimit::DATA.read_file(&file).map_err(at(path))?);
    }
    migrate::decode(&bytes).map_err(|cause| Error::Format(path.to_owned(), cause))
}

/// Adds to a log in one write, and waits until it is on the disk. `check` is asked once the file is open.
pub(super) fn append(
    path: &Path,
    contents: &[u8],
    check: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    let open = |may_create: bool| File::options().create(may_create).append(true).open(path);
    let opened = open(false);
    check()?;
    let mut file = opened.or_else(|_| open(true)).map_err(at(path))?;
    file.write_all(contents).and_then(|()| lasca_store::sync(&file)).map_err(at(path))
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
