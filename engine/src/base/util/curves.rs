//! Easing curves.

/// Returns the smoothstep of `share`, which goes from 0 to 1 as `share` does, with zero slope at both ends.
pub(crate) fn smooth(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}
