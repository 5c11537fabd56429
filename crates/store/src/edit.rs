//! Changing a file that other programs may be changing too.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Seek};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use same_file::Handle;

use crate::{NewFile, Replacement, SizeLimit};

const PATIENCE: Duration = Duration::from_secs(5);
const BETWEEN_TRIES: Duration = Duration::from_millis(2);

/// A file as it is now, on its way to being replaced. Other processes of this program wait for its
/// lock. An editor does not, so the change is refused if the file has changed by then.
#[derive(Debug)]
pub struct Edit {
    path: PathBuf,
    locked: Handle,
    contents: Vec<u8>,
}

impl Edit {
    /// Locks and reads a file. A link is followed, so that it stays one.
    pub fn begin(path: &Path) -> io::Result<Self> {
        let (path, started) = (path.canonicalize()?, Instant::now());
        if path.metadata()?.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        while started.elapsed() < PATIENCE {
            // NFS gives an exclusive lock only on a file that is open for writing.
            let locked = Handle::from_file(File::options().read(true).write(true).open(&path)?)?;
            // A disk that has no locks still gets the checks of `commit`. And the lock's last holder
            // may have put another file in this one's place.
            if !matches!(locked.as_file().try_lock(), Err(TryLockError::WouldBlock))
                && Handle::from_path(&path)? == locked
            {
                let contents = SizeLimit::DATA.read_file(locked.as_file())?;
                return Ok(Self { path, locked, contents });
            }
            thread::sleep(BETWEEN_TRIES);
        }
        Err(io::Error::new(ErrorKind::WouldBlock, "another program has locked it"))
    }

    /// What the file holds.
    pub fn contents(&self) -> &[u8] {
        &self.contents
    }

    /// Replaces the file in one step, unless something else has changed it.
    pub fn commit(self, contents: &[u8]) -> io::Result<()> {
        SizeLimit::DATA.check(contents.len() as u64)?;
        let prepared = Replacement::prepare(&self.path, contents)?;
        if !self.is_unchanged_at(&self.path)? {
            return Err(changed());
        }
        // A rename would destroy an edit that came after that check. An exchange keeps it to look at.
        if exchange(prepared.scratch_path(), &self.path).is_err() {
            return prepared.commit();
        }
        self.settle_exchange(prepared.scratch_path(), contents)
    }

    /// Puts the `displaced` file back if it has an edit, and keeps any that ours got meanwhile.
    fn settle_exchange(&self, displaced: &Path, written: &[u8]) -> io::Result<()> {
        if self.is_unchanged_at(displaced).unwrap_or(false) {
            return Ok(());
        }
        let _ = exchange(displaced, &self.path);
        let left_over = fs::read(displaced)?;
        if left_over != written {
            let extension = self.path.extension().unwrap_or_default().display();
            let name =
                |number: u64| self.path.with_extension(format!("conflict-{number}.{extension}"));
            NewFile::create_numbered(name, &left_over)?;
        }
        Err(changed())
    }

    fn is_unchanged_at(&self, path: &Path) -> io::Result<bool> {
        let mut file = self.locked.as_file();
        file.rewind()?;
        Ok(SizeLimit::DATA.read_file(file)? == self.contents
            && Handle::from_path(path)? == self.locked)
    }
}

fn changed() -> io::Error {
    io::Error::other("it was changed by something else while it was being saved")
}

/// Swaps two files in one step, where the system and the disk can.
#[cfg(any(target_os = "linux", target_vendor = "apple"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_with(text: &str) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.txt");
        fs::write(&path, text).unwrap();
        (folder, path)
    }

    #[test]
    fn edits_that_are_made_at_once_all_land() {
        let (_folder, path) = file_with("");
        thread::scope(|scope| {
            for _ in 0..12 {
                scope.spawn(|| {
                    let edit = Edit::begin(&path).unwrap();
                    let longer = [edit.contents(), b"x"].concat();
                    edit.commit(&longer).unwrap();
                });
            }
        });
        assert_eq!(fs::read(&path).unwrap().len(), 12);
    }

    #[cfg(unix)]
    #[test]
    fn a_change_from_outside_stays_whether_it_is_made_in_place_or_by_a_rename() {
        for change in [crate::replace, |path: &Path, bytes: &[u8]| fs::write(path, bytes)] {
            let (folder, path) = file_with("old");
            let edit = Edit::begin(&path).unwrap();
            change(&path, b"theirs").unwrap();
            assert!(edit.commit(b"ours").is_err());
            assert_eq!(fs::read(&path).unwrap(), b"theirs");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn changes_on_both_sides_of_the_exchange_are_both_kept() {
        let ((folder, path), displaced) = (file_with("old"), "displaced");
        let (edit, displaced) = (Edit::begin(&path).unwrap(), folder.path().join(displaced));
        fs::write(&displaced, "just before").unwrap();
        fs::write(&path, "ours, and just after").unwrap();
        assert!(edit.settle_exchange(&displaced, b"ours").is_err());
        assert_eq!(fs::read(&path).unwrap(), b"just before");
        let kept = fs::read(folder.path().join("game.conflict-1.txt")).unwrap();
        assert_eq!(kept, b"ours, and just after");
    }
}
