//! Easing curves.

/// Returns the smoothstep of `share`, which goes from 0 to 1 as `share` does, with zero slope at both ends.
pub(crate) fn smooth(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}

/// Returns the minimum-jerk curve of `share`, which is like [`smooth`] but also has zero acceleration at both ends.
#[inline(always)]
pub(crate) fn minimum_jerk(share: f32) -> f32 {
    share * share * share * (10.0 + share * (6.0 * share - 15.0))
}
