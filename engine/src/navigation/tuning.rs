//! Constants that several parts of navigation share.

use crate::config::Number;

/// Metres a second.
pub(crate) const SPEED: Number = Number::between(0.01, 100.0);
/// Seconds between a walker's looks round at the others: with someone close, with room, and far off.
pub(super) const CLOSE_LOOKS: f32 = 0.03;
pub(super) const ROOMY_LOOKS: f32 = 0.1;
pub(super) const FAR_LOOKS: f32 = 0.3;
