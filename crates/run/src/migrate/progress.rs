//! Versions 1 and 2 of a progress file.

use lasca_arena::Rating;
use lasca_store::{Envelope, FormatError, encode};

use super::checkpoint::Sources;
use crate::{Generation, Ledger};

/// The fields from `generation` to `sources`.
type Head = (Generation, u64, Vec<Generation>, Option<(Generation, Rating)>, Sources);
/// The gate's last generation, its interval and its budget, and then the ladder's budget.
type Throttles = (Generation, u32, i64, i64);

/// Version 2 ends with a search effort, which is left unread. A gate and a rating are due at once.
pub(super) fn upgrade(old: Envelope<'_>) -> Result<Vec<u8>, FormatError> {
    let (head, window_start, ledger, _, config): (Head, Generation, Ledger, Throttles, String) =
        old.decode()?;
    let teacher = None::<String>;
    Ok(encode(&(head, teacher, window_start, ledger, 0_u64, 0_u64, None::<u32>, config)))
}
