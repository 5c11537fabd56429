//! When an estimate can be used in place of searching a move.

use lasca_rules::Position;

/// Whether the mover has so few columns that it may be in zugzwang, which an estimate cannot see.
#[inline]
pub(crate) fn risks_zugzwang(position: &Position) -> bool {
    position.owned_by(position.mover()).len() <= 2
}

/// Whether the move that led to `next` neither promoted nor forced a capture.
#[inline]
pub(crate) fn is_idle(next: &Position) -> bool {
    next.quiet_plies() > 0 && !next.must_capture()
}
