//! Versions 1 and 2 of a progress file.

use lasca_net::{FormatError, Payload};

use crate::schedule::Schedule;
use crate::{Generation, Progress};

/// The gate's last generation, its interval and its budget, and then the ladder's budget.
type Throttles = (Generation, u32, i64, i64);

/// Version 2 ends with a search effort, which is left unread. A gate and a rating are due at once.
pub(crate) fn progress(payload: Payload<'_>) -> Result<Progress, FormatError> {
    let (generation, games, promoted, rated, sources, window_start, ledger, _, config): (
        _,
        _,
        _,
        _,
        _,
        _,
        _,
        Throttles,
        _,
    ) = payload.read()?;
    let (gate, ladder) = (Schedule::default(), Schedule::default());
    Ok(Progress {
        generation,
        games,
        promoted,
        rated,
        sources,
        window_start,
        ledger,
        gate,
        ladder,
        config,
    })
}
