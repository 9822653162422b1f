//! Changes in the world that may capture an agent's look between scans.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::ThingId;

/// A change to one thing. The change is detected once, in world space, and sent to the agents nearby in the same tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Change {
    pub(crate) thing: ThingId,
    pub(crate) kind: ChangeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum ChangeKind {
    ImportanceRise,
    /// The thing has been added, or made lookable.
    Appearance,
    /// The thing, or one of its limbs, has started to move or has changed course.
    MotionOnset,
    /// The thing is travelling, and so may come out from behind an occluder. This change repeats while the thing
    /// travels.
    Moving,
    /// The thing has been moved or removed, and may have occluded a target until now.
    Uncovering,
}

/// The cosine of 25 degrees, which is the least turn that counts as a change.
const TURN_COSINE: f32 = 0.906_307_8;
/// The least factor by which the speed must grow to count as a change.
pub(crate) const SPEED_UP: f32 = 1.5;

/// Returns whether a thing has turned or sped up enough, from one velocity to another, to be noticed.
#[inline]
pub(crate) fn is_change_of_course(before: Vec3, now: Vec3) -> bool {
    let (was, is, along) = (before.length_squared(), now.length_squared(), now.dot(before));
    is > SPEED_UP * SPEED_UP * was || along * along.abs() < TURN_COSINE * TURN_COSINE * is * was
}
