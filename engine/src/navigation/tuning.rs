//! Constants that several parts of navigation share.

use crate::config::Number;

/// The range of a speed, in metres a second.
pub(crate) const SPEED: Number = Number::between(0.01, 100.0);
/// The seconds between a walker's checks of its neighbours while a neighbour is close.
pub(super) const CLOSE_CHECK_SECONDS: f32 = 0.03;
/// The seconds between a walker's checks of its neighbours while no neighbour is close.
pub(super) const ROOMY_CHECK_SECONDS: f32 = 0.1;
