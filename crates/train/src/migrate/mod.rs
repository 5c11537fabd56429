//! Reading what earlier releases stored in a run. `tests/data` has files of each.

mod conclusion;
mod config;
mod progress;
mod shard;

pub(crate) use conclusion::{CONCLUSION, Conclusion};
pub(crate) use config::{GONE, PUCT_SETTINGS, notes_on};
pub(crate) use progress::progress;
pub(crate) use shard::shard;
