//! Reading users' text files, and writing any file so that a crash or a full disk loses nothing.

mod atomic;
mod text;

pub use atomic::{NewFile, Replacement, SCRATCH_PREFIX, replace, sync};
pub use text::{MAX_TEXT_BYTES, read_text};
