use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

/// The start of the name of a file that is still being written.
pub const SCRATCH_PREFIX: &str = ".lasca-partial-";

/// Windows refuses to replace a file that another program has open without `FILE_SHARE_DELETE`
/// (see `dwShareMode` in Microsoft's page on `CreateFileW`). Readers soon close it, so wait for them.
const RENAME_RETRIES: usize = if cfg!(windows) { 40 } else { 0 };
const BETWEEN_TRIES: Duration = Duration::from_millis(50);

/// Writes a file so that a reader, or a crash, sees either the old contents or the new.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    Replacement::prepare(path, contents)?.commit()
}

/// [`replace`] in two steps. If the folder is swapped for another between them, the second fails,
/// so whatever is checked there holds for the folder that is written to.
#[derive(Debug)]
pub struct Replacement<'a> {
    path: &'a Path,
    scratch: NamedTempFile,
}

impl<'a> Replacement<'a> {
    /// Writes the contents under a scratch name, which is removed if this is dropped.
    pub fn prepare(path: &'a Path, contents: &[u8]) -> io::Result<Self> {
        let mut scratch = scratch_beside(path)?;
        scratch.as_file_mut().write_all(contents)?;
        if let Ok(old) = fs::metadata(path) {
            // Some file systems have no permissions to keep.
            let _ = scratch.as_file().set_permissions(old.permissions());
        }
        sync(scratch.as_file()).map(|()| Self { path, scratch })
    }

    pub(crate) fn scratch_path(&self) -> &Path {
        self.scratch.path()
    }

    /// Renames them into place.
    pub fn commit(mut self) -> io::Result<()> {
        release(self.scratch.as_file());
        for _ in std::iter::repeat_n((), RENAME_RETRIES) {
            match self.scratch.persist(self.path) {
                Ok(_) => return Ok(()),
                Err(refused) => self.scratch = refused.file,
            }
            thread::sleep(BETWEEN_TRIES);
        }
        Ok(self.scratch.persist(self.path).map(drop)?)
    }
}

/// Waits until a file's data is on the disk, where the file system can promise that.
///
/// On macOS `sync_data` is `fcntl(F_FULLFSYNC)`, which Apple's fcntl(2) lists only for its local
/// file systems. A network share answers `ENOTSUP`, `ENOTTY` or `EINVAL`, though the data is written.
pub fn sync(file: &File) -> io::Result<()> {
    const MACOS_ENOTSUP_AND_ENOTTY: [Option<i32>; 2] = [Some(45), Some(25)];
    let is_unsupported = |cause: &io::Error| {
        matches!(cause.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
            || (cfg!(target_os = "macos")
                && MACOS_ENOTSUP_AND_ENOTTY.contains(&cause.raw_os_error()))
    };
    file.sync_data().or_else(|cause| if is_unsupported(&cause) { Ok(()) } else { Err(cause) })
}

/// A file that takes its name only when it is whole, and never replaces another.
#[derive(Debug)]
pub struct NewFile {
    path: PathBuf,
    scratch: BufWriter<NamedTempFile>,
}

impl NewFile {
    /// Checks that the name is free and the folder can be written, so that a wrong path is found
    /// before any work is done.
    pub fn begin(path: &Path) -> io::Result<Self> {
        if path.symlink_metadata().is_ok() {
            return Err(io::Error::new(
                ErrorKind::AlreadyExists,
                "already exists; choose another name",
            ));
        }
        Ok(Self { path: path.to_owned(), scratch: BufWriter::new(scratch_beside(path)?) })
    }

    /// Makes a file with these contents. Of several processes that try at once, one succeeds.
    pub fn create(path: &Path, contents: &[u8]) -> io::Result<File> {
        let mut file = Self::begin(path)?;
        file.write_all(contents)?;
        file.finish()
    }

    /// Makes a file under the first free name of `name(1)`, `name(2)` and so on, and returns that.
    pub fn create_numbered(name: impl Fn(u64) -> PathBuf, contents: &[u8]) -> io::Result<PathBuf> {
        let mut names = (1..).map(name).filter(|path| path.symlink_metadata().is_err());
        loop {
            let path = names.next().expect("numbers go on");
            match Self::create(&path, contents) {
                // Another thread or program has taken the name in the meantime.
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
                made => return made.map(|_| path),
            }
        }
    }

    /// Gives the file its name, and returns it open at its end.
    pub fn finish(self) -> io::Result<File> {
        let scratch = self.scratch.into_inner().map_err(io::IntoInnerError::into_error)?;
        sync(scratch.as_file())?;
        release(scratch.as_file());
        Ok(scratch.persist_noclobber(&self.path)?)
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.scratch.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.scratch.flush()
    }
}

/// A scratch file is locked while it is written, which tells it from one that a kill left behind.
fn scratch_beside(path: &Path) -> io::Result<NamedTempFile> {
    let create = |name: &Path| {
        // `File::create_new` gives the usual permissions; a temporary file's own would be private.
        let file = File::create_new(name)?;
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !name.exists();
        // If it was cleared away before it could be locked, this error makes `tempfile` try again.
        if is_taken { Err(ErrorKind::AlreadyExists.into()) } else { Ok(file) }
    };
    tempfile::Builder::new()
        .prefix(SCRATCH_PREFIX)
        .make_in(path.parent().unwrap_or(Path::new(".")), create)
}

/// A lock on Windows keeps readers out too, so it must go before the file gets its name.
fn release(scratch: &File) {
    if cfg!(windows) {
        let _ = scratch.unlock();
    }
}

/// Removes the half-written files that killed processes have left in a folder.
pub fn clear_abandoned(folder: &Path) {
    let is_scratch = |entry: &fs::DirEntry| {
        entry.file_name().as_encoded_bytes().starts_with(SCRATCH_PREFIX.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    for entry in
        fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten().filter(is_scratch)
    {
        if let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_file_leaves_nothing_unless_it_is_finished_and_never_replaces_another() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.txt");
        NewFile::begin(&path).unwrap().write_all(b"half").unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

        let slower = NewFile::begin(&path).unwrap();
        NewFile::create(&path, b"first").unwrap();
        assert_eq!(slower.finish().unwrap_err().kind(), ErrorKind::AlreadyExists);
        assert_eq!(fs::read(&path).unwrap(), b"first");
    }

    #[test]
    fn only_scratch_files_that_nobody_is_writing_are_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let (path, left) = (folder.path().join("a.txt"), folder.path().join(SCRATCH_PREFIX));
        let live = NewFile::begin(&path).unwrap();
        fs::write(&left, "half").unwrap();
        clear_abandoned(folder.path());
        assert!(!left.exists() && live.finish().is_ok());
    }
}
