//! The statistics that the eye tracking and the head tracking share.

/// Returns the middle value, or the upper of the two middle values.
pub fn median(mut values: Vec<f32>) -> Option<f32> {
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f32::total_cmp).1)
}
