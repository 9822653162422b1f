//! The momentum of a scan path: people look next at what is near their last look, and tend to go on the same way.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::ThingId;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ScanPath {
    /// The thing that was last looked at, with its unit direction from the eyes in world space.
    last: Option<(ThingId, Vec3)>,
    /// The unit direction in which the gaze moved to get there, or zero if the look was the first.
    onward: Vec3,
}

impl ScanPath {
    /// Records a look at a thing that lies at `offset` from the eyes.
    pub(crate) fn note_look(&mut self, thing: ThingId, offset: Vec3) {
        let direction = offset.normalize_or_zero();
        if let Some((before, from)) = self.last.replace((thing, direction))
            && before != thing
        {
            self.onward = (direction - from).normalize_or_zero();
        }
    }

    /// Returns a value from -1, for a far shift back, to 1, for a small shift onwards. The thing that was last looked
    /// at gets 0, so that momentum does not make a look longer.
    #[inline]
    pub(crate) fn momentum(&self, thing: ThingId, offset: Vec3) -> f32 {
        let Some((_, from)) = self.last.filter(|&(last, _)| last != thing) else { return 0.0 };
        let shift = offset.normalize_or_zero() - from;
        let chord = shift.length();
        f32::midpoint(1.0 - chord, shift.dot(self.onward) / chord.max(1e-6))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Angles;

    #[test]
    fn near_beats_far_and_onwards_beats_back() {
        let mut world = hecs::World::new();
        let [first, second, next] = [(); 3].map(|()| ThingId(world.spawn(())));
        let at = |yaw| Angles { yaw, pitch: 0.0 }.direction();
        let mut path = ScanPath::default();
        assert_eq!(path.momentum(next, at(20.0)), 0.0);
        path.note_look(first, at(-20.0));
        path.note_look(second, at(0.0));
        let values = [15.0, 60.0, -15.0, -90.0].map(|yaw| path.momentum(next, at(yaw)));
        assert!(values.is_sorted_by(|a, b| a > b) && values[0] < 1.0 && values[3] > -1.0, "{values:?}");
        assert_eq!(path.momentum(second, at(0.0)), 0.0);
    }
}
