use std::io;
use std::path::{Path, PathBuf};

use lasca_store::FormatError;

use crate::{ConfigError, Generation};

/// Why a run cannot be read or go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file or folder cannot be read or written.
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    /// A stored file is not what it should be.
    #[error("{}: {}", .0.display(), .1)]
    Format(PathBuf, FormatError),
    /// The settings are wrong.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// There is no run to read.
    #[error("{} is not a training run; start one with `lasca train`", .0.display())]
    NotARun(PathBuf),
    /// A new run would be mixed in with other files.
    #[error("{} is not empty and is not a training run; choose another folder with --run", .0.display())]
    NotEmpty(PathBuf),
    /// Another trainer holds the run's lock.
    #[error("{} is already being trained by another process", .0.display())]
    Locked(PathBuf),
    /// The run's disk cannot lock a file, so two trainers could write to it at once.
    #[error(
        "{} is on a disk that cannot lock files ({}), and a lock is what keeps a second trainer out; mount it with locks (`flock` on Lustre), or choose another disk with --run",
        .0.display(), .1
    )]
    NoLocks(PathBuf, io::Error),
    /// The run has no checkpoint for the generation. It has one for each in the list.
    #[error("{} has no generation {}; it has {}", .0.display(), .1, spans(.2))]
    NoSuchGeneration(PathBuf, Generation, Vec<Generation>),
    /// The run's directory is no longer where it was, and its path may be another run's now.
    #[error("{} was moved or deleted while in use; its last finished generation is safe wherever it is now", .0.display())]
    Moved(PathBuf),
    /// The run's copy of its teacher is missing, damaged or another network. It has the cause and the teacher's name.
    #[error(
        "{0}; `lasca train` with `--teacher {1}` restores it, if that player has not changed since"
    )]
    NoTeacher(String, String),
    /// A stop was requested before the run had been opened.
    #[error("stopped before the run was opened")]
    Stopped,
}

impl Error {
    /// Whether a file itself is at fault. Any other failure to read it may pass, as on a network disk.
    pub(crate) fn is_damage(&self) -> bool {
        match self {
            Self::Io(_, cause) => {
                use io::ErrorKind::{FileTooLarge, IsADirectory, NotFound};
                matches!(cause.kind(), NotFound | IsADirectory | FileTooLarge)
            }
            _ => matches!(self, Self::Format(..)),
        }
    }

    /// Notes damage and goes on without the file, and passes any other error on.
    pub fn tolerate<T>(read: Result<T, Self>, damage: &mut Vec<Self>) -> Result<Option<T>, Self> {
        match read {
            Err(cause) if cause.is_damage() => {
                damage.push(cause);
                Ok(None)
            }
            other => other.map(Some),
        }
    }
}

/// Rising generations as text such as `0, 4, 9 to 12`.
fn spans(generations: &[Generation]) -> String {
    let text = |span: &[Generation]| match span {
        [first, .., last] => format!("{first} to {last}"),
        _ => span[0].to_string(),
    };
    generations.chunk_by(|a, b| a.next() == *b).map(text).collect::<Vec<_>>().join(", ")
}

/// Names the path in an I/O error.
pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Io(path.to_owned(), cause)
}
