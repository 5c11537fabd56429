//! Versions 1 and 2 of a progress file.

use lasca_arena::Rating;
use lasca_net::Sources;
use lasca_store::{Envelope, FormatError, encode};

use crate::{Generation, Ledger};

/// The fields from `generation` to `ledger`, which have not changed.
type Kept =
    (Generation, u64, Vec<Generation>, Option<(Generation, Rating)>, Sources, Generation, Ledger);
/// The gate's last generation, its interval and its budget, and then the ladder's budget.
type Throttles = (Generation, u32, i64, i64);

/// Version 2 ends with a search effort, which is left unread. A gate and a rating are due at once.
pub(super) fn upgrade(old: Envelope<'_>) -> Result<Vec<u8>, FormatError> {
    let (kept, _, config): (Kept, Throttles, String) = old.decode()?;
    Ok(encode(&(kept, 0_u64, 0_u64, config)))
}
