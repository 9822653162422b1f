//! Changes in the world that may capture an agent's look between scans.

use crate::base::ThingId;

/// A change to one thing. The change is detected once, in world space, and sent to the agents nearby in the same tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Change {
    pub(crate) thing: ThingId,
    pub(crate) kind: ChangeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
