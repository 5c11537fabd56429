//! Users' text, versioned files, and writing any file so that a crash or a full disk loses nothing.

mod atomic;
mod edit;
mod envelope;
mod memory;
mod text;

pub use atomic::{NewFile, Replacement, SCRATCH_PREFIX, clear_abandoned, replace, sync};
pub use edit::Edit;
pub use envelope::{Envelope, FormatError, Stored, encode, from_versioned_json};
pub use memory::fits_in_memory;
pub use text::{SizeLimit, decode, lines, printable, read_text};
