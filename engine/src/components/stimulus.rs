//! What may draw a look without being looked for.

use crate::base::ThingId;

/// Found once, in world space, and sent to the agents nearby in the same tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Change {
    pub(crate) thing: ThingId,
    pub(crate) kind: ChangeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ChangeKind {
    ImportanceRise,
    /// Added, or made lookable.
    Appearance,
    /// It, or one of its limbs, has started to move or has changed course.
    MotionOnset,
    /// It is travelling, and so may come out from cover. Repeated while that lasts.
    Moving,
    /// It has been moved or removed, and may have hidden something until now.
    Uncovering,
}
