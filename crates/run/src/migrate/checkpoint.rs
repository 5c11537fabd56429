//! Versions 1 and 2 of a checkpoint.

use lasca_rules::Rules;
use lasca_search::Seed;
use lasca_store::{Envelope, FormatError, encode};

/// The weights and the games that a run was started on.
pub(super) type Sources = (Option<String>, Option<String>);
/// The fields before the weights, which end with the sources.
type Head = (Rules, (String, String, Seed, u32, u64, Option<String>, Sources));

/// Version 2 added a pattern table at the end, and version 3 a teacher to the sources.
pub(super) fn upgrade(old: Envelope<'_>) -> Result<Vec<u8>, FormatError> {
    let head = encode(&old.decode::<Head>()?);
    let patterns = if old.version == 1 { encode(&Vec::<i16>::new()) } else { Vec::new() };
    Ok([&head, &encode(&None::<String>), &old.payload[head.len()..], &patterns].concat())
}
