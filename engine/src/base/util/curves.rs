//! Shapes that motions take over time.

/// From 0 to 1 as `share` goes from 0 to 1, starting and ending at rest.
pub(crate) fn smooth(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}
