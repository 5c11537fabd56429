//! Reading all that earlier releases stored. `tests/data` has files of each.

mod checkpoint;
mod conclusion;
mod config;
mod progress;
mod shard;

use lasca_store::{Envelope, FormatError, Stored, encode};

pub(crate) use conclusion::{CONCLUSION, Conclusion};
pub(crate) use config::{GONE, PUCT_SETTINGS, key_in_format_2, notes_on};

/// Checks and decodes a binary file of any release.
pub fn decode<T: Stored>(bytes: &[u8]) -> Result<T, FormatError> {
    let old = Envelope::open::<T>(bytes)?;
    let payload = match (&old.magic, old.version) {
        (_, version) if version == T::VERSION => return T::from_payload(old),
        (b"LASCAnet", 1 | 2) => checkpoint::upgrade(old)?,
        // A learner state gained a pattern table's AdaGrad sums at its end.
        (b"LASCAlrn", 1) => [old.payload, &encode(&Vec::<u8>::new())].concat(),
        (b"LASCAshd", 1 | 2) => encode(&shard::upgrade(old)?),
        (b"LASCAprg", 1 | 2) => progress::upgrade(old)?,
        _ => return T::from_bytes(bytes),
    };
    T::from_payload(Envelope { payload: &payload, ..old })
}
