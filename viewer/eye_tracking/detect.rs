//! Finds saccades by their speed, the fixations between them, and blinks.

use lookalive_engine::glam::Vec3;

use super::Sample;

/// The speed, in degrees a second, above which gaze is in a saccade.
const THRESHOLD: f32 = 30.0;
/// The seconds to each side over which speed is smoothed. That is seven samples at 500 Hz, as in the recordings of
/// people.
const SMOOTHING: f64 = 0.006;
/// A blink begins as the lid closes past this value.
const SHUT: f32 = 0.9;

pub struct Saccade {
    pub degrees: f32,
    pub milliseconds: f32,
    pub peak_speed: f32,
}

#[derive(Default)]
pub struct Findings {
    pub saccades: Vec<Saccade>,
    /// The duration of each fixation, in milliseconds.
    pub fixations: Vec<f32>,
    pub blinks: usize,
    pub seconds: f64,
    /// The longest of the recordings' mean times between two samples, in seconds.
    pub coarsest_step: f64,
}

impl Findings {
    /// Adds one agent's recording.
    pub fn add(&mut self, samples: &[Sample]) {
        let [first, .., last] = samples else { return };
        let step = (last.time - first.time) / (samples.len() - 1) as f64;
        self.seconds += step * samples.len() as f64;
        self.coarsest_step = self.coarsest_step.max(step);
        self.blinks += samples.windows(2).filter(|pair| pair[0].lid < SHUT && pair[1].lid >= SHUT).count();

        let directions: Vec<Vec3> = samples.iter().map(|sample| sample.gaze.direction()).collect();
        let reach = ((SMOOTHING / step).round() as usize).clamp(1, samples.len());
        let speeds: Vec<f32> =
            directions.windows(2 * reach + 1).map(|window| speed(window, step as f32)).collect();
        let milliseconds = |count: usize| (count as f64 * step * 1000.0) as f32;
        let mut start = reach;
        for run in speeds.chunk_by(|a, b| (*a > THRESHOLD) == (*b > THRESHOLD)) {
            let end = start + run.len();
            // The first and the last run are cut off by the recording's ends.
            if start > reach && end < reach + speeds.len() {
                if run[0] > THRESHOLD {
                    self.saccades.push(Saccade {
                        degrees: directions[start - 1].angle_between(directions[end]).to_degrees(),
                        milliseconds: milliseconds(run.len()),
                        peak_speed: run.iter().copied().fold(0.0, f32::max),
                    });
                } else {
                    self.fixations.push(milliseconds(run.len()));
                }
            }
            start = end;
        }
    }
}

/// Returns the speed at the window's middle, in degrees a second, as the Savitzky-Golay derivative of second order.
fn speed(window: &[Vec3], step: f32) -> f32 {
    let offsets = || (0..window.len()).map(|index| index as f32 - (window.len() / 2) as f32);
    let slope: Vec3 = offsets().zip(window).map(|(offset, &direction)| offset * direction).sum();
    (slope.length() / offsets().map(|offset| offset * offset).sum::<f32>() / step).to_degrees()
}
