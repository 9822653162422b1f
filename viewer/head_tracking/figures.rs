//! Sums up the movements of a head and its eyes in a few figures.

use std::io::{self, Write};

use lookalive_engine::glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use lookalive_engine::{Angles, Pose, wrap_degrees};

use crate::statistics;

/// The rate to which every recording is resampled, so that trackers of different rates give the same figures.
pub(super) const HZ: f32 = 30.0;
/// The samples over which a spread, or the largest shift, is taken.
const WINDOW: usize = 8 * HZ as usize;
/// The most seconds between two samples that are not a gap in tracking.
const MAX_STEP: f64 = 0.25;
/// The degrees a second below which a head is still, and above which it makes a turn.
const STILL: f32 = 3.0;
const TURNING: f32 = 15.0;
/// The degrees a second above which gaze shifts, and the least degrees of a shift or a turn.
const SHIFTING: f32 = 45.0;
const MIN_DEGREES: f32 = 5.0;

/// Each figure's name, and the least value that still counts when two figures are compared by their ratio.
const ROWS: [(&str, f32); 19] = [
    ("head speed, °/s", 2.0),
    ("its 95th centile, °/s", 2.0),
    ("time under 3°/s, %", 8.0),
    ("peak of a 30° turn, °/s", 1.0),
    ("time to that peak, %", 1.0),
    ("pitch over yaw speed, %", 10.0),
    ("spread of roll, °", 0.5),
    ("spread of eye yaw, °", 1.0),
    ("spread of eye pitch, °", 1.0),
    ("spread of gaze yaw, °", 5.0),
    ("spread of gaze pitch, °", 1.0),
    ("shifts a minute", 10.0),
    ("median shift, °", 1.0),
    ("largest shift in 8 s, °", 1.0),
    ("shifts that go on, %", 10.0),
    ("head with 5-12° shift, %", 20.0),
    ("head with larger one, %", 2.0),
    ("head before larger, °/s", 20.0),
    ("eyes behind the head, %", 2.0),
];

/// The figures of 21 people who explore scanned places in a headset, from EyeNavGS (Ding, Lee, Zhu, Guan, Sun, Hsu and
/// Liu, 2025).
pub const PEOPLE: HeadFigures = HeadFigures([
    22.9, 87.6, 3.6, 70.9, 50.0, 48.5, 3.3, 7.0, 5.9, 36.7, 12.0, 113.9, 13.7, 40.5, 51.2, 86.5, 78.9, 21.1,
    17.1,
]);

#[derive(Clone, Copy)]
pub struct HeadSample {
    pub time: f64,
    /// The head's (yaw, pitch, roll) in world space, in degrees.
    pub head: Vec3,
    /// The eyes' (yaw, pitch) in the head, in degrees.
    pub eye: Vec2,
}

impl HeadSample {
    pub fn of(time: f64, Pose { head, head_roll, eye, .. }: &Pose) -> Self {
        Self { time, head: Vec3::new(head.yaw, head.pitch, *head_roll), eye: Vec2::new(eye.yaw, eye.pitch) }
    }
}

/// A stretch of tracking without a gap, at `HZ`. Yaws do not wrap.
#[derive(Default)]
struct Stretch {
    head: Vec<Vec3>,
    eye: Vec<Vec2>,
    gaze: Vec<Vec2>,
}

/// Smooths with the weights 1, 2, 1, which takes out most of a tracker's noise.
fn smoothed<T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>>(values: &[T]) -> Vec<T> {
    (0..values.len())
        .map(|at| {
            (values[at.saturating_sub(1)] + values[at] * 2.0 + values[(at + 1).min(values.len() - 1)]) * 0.25
        })
        .collect()
}

impl Stretch {
    fn resampled(samples: &[HeadSample]) -> Self {
        let mut raw = Self::default();
        let mut yaw = samples[0].head.x;
        for pair in samples.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let change = (to.head - from.head).map(wrap_degrees);
            while let time = samples[0].time + raw.head.len() as f64 / f64::from(HZ)
                && time < to.time
            {
                let share = ((time - from.time) / (to.time - from.time)) as f32;
                let (head, eye) = (from.head.with_x(yaw) + change * share, from.eye.lerp(to.eye, share));
                let in_head = Quat::from_rotation_z(-head.z.to_radians())
                    * Angles { yaw: eye.x, pitch: eye.y }.direction();
                let gaze = Angles::of(Angles { yaw: 0.0, pitch: head.y }.rotation() * in_head);
                raw.head.push(head);
                raw.eye.push(eye);
                raw.gaze.push(Vec2::new(head.x + gaze.yaw, gaze.pitch));
            }
            yaw += change.x;
        }
        Self { head: smoothed(&smoothed(&raw.head)), eye: smoothed(&raw.eye), gaze: smoothed(&raw.gaze) }
    }
}

/// Returns the degrees covered between two (yaw, pitch), with the yaw shortened as it is above and below the horizon.
fn offset(from: Vec2, to: Vec2) -> Vec2 {
    (to - from) * Vec2::new(from.y.midpoint(to.y).to_radians().cos(), 1.0)
}

fn spread(values: impl Iterator<Item = f32> + Clone) -> f32 {
    let count = values.clone().count() as f32;
    let mean = values.clone().sum::<f32>() / count;
    (values.map(|value| (value - mean).powi(2)).sum::<f32>() / count).sqrt()
}

/// All the values from which the figures are taken.
#[derive(Default)]
struct Observations {
    speeds: Vec<f32>,
    turn_peaks: Vec<f32>,
    times_to_peak: Vec<f32>,
    pitch_shares: Vec<f32>,
    /// The spreads of roll, of the eyes' yaw and pitch, and of the gaze's yaw and pitch.
    spreads: [Vec<f32>; 5],
    shifts: Vec<f32>,
    largest_shifts: Vec<f32>,
    onward_shifts: usize,
    /// How far the head goes in half a second, as a share of a small shift and of a larger one.
    head_shares: [Vec<f32>; 2],
    /// The head's speed in the direction of a larger shift, just before that shift.
    speeds_before: Vec<f32>,
    /// The share of the head's turning in which the eyes are on the side that the head turns from.
    trailing_shares: Vec<f32>,
}

impl Observations {
    fn add(&mut self, stretch: &Stretch) {
        let velocities: Vec<Vec2> =
            stretch.head.windows(3).map(|it| offset(it[0].xy(), it[2].xy()) * HZ / 2.0).collect();
        let speeds: Vec<f32> = velocities.iter().map(|velocity| velocity.length()).collect();
        self.add_turns(&speeds);
        self.add_shifts(stretch, &velocities);
        self.speeds.extend(speeds);
        for window in velocities.chunks_exact(WINDOW) {
            let power: Vec2 = window.iter().map(|&velocity| velocity * velocity).sum();
            self.pitch_shares.push((power.y / power.x.max(1e-6)).sqrt());
        }
        for (index, velocities) in velocities.chunks_exact(WINDOW).enumerate() {
            let window = index * WINDOW + 1..(index + 1) * WINDOW + 1;
            let (eye, gaze) = (&stretch.eye[window.clone()], &stretch.gaze[window.clone()]);
            self.spreads[0].push(spread(stretch.head[window].iter().map(|head| head.z)));
            for axis in 0..2 {
                self.spreads[1 + axis].push(spread(eye.iter().map(|eye| eye[axis])));
                self.spreads[3 + axis].push(spread(gaze.iter().map(|gaze| gaze[axis])));
            }
            // A tracker's straight ahead is seldom the head's, so the eyes are measured from their mean.
            let mean = eye.iter().sum::<Vec2>().x / WINDOW as f32;
            let leads = eye.iter().zip(velocities).map(|(eye, velocity)| (eye.x - mean) * velocity.x);
            let (ahead, all) =
                leads.fold((0.0, 1e-6), |(ahead, all), lead| (ahead + lead.max(0.0), all + lead.abs()));
            self.trailing_shares.push(1.0 - ahead / all);
        }
    }

    /// Finds the turns. A turn is a run of speeds above `TURNING`, which a dip to half its peak also ends.
    fn add_turns(&mut self, speeds: &[f32]) {
        let mut peak = 0.0_f32;
        let goes_on = |&before: &f32, &after: &f32| {
            peak = peak.max(before);
            let goes_on = before.min(after) > TURNING && (before > peak / 2.0 || after < before);
            peak *= f32::from(goes_on);
            goes_on
        };
        for turn in speeds.chunk_by(goes_on) {
            let degrees = turn.iter().sum::<f32>() / HZ;
            let top = turn.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1));
            if let Some((index, peak)) = top.filter(|_| turn.len() > 4 && degrees > MIN_DEGREES) {
                // Peak speed grows with about this power of a turn's size.
                self.turn_peaks.push(peak * (30.0 / degrees).powf(0.7));
                self.times_to_peak.push(index as f32 / (turn.len() - 1) as f32);
            }
        }
    }

    fn add_shifts(&mut self, Stretch { head, gaze, .. }: &Stretch, velocities: &[Vec2]) {
        let is_fast: Vec<bool> =
            gaze.windows(2).map(|pair| offset(pair[0], pair[1]).length() * HZ > SHIFTING).collect();
        let mut largest = vec![0.0_f32; gaze.len() / WINDOW];
        let (mut end, mut last_way) = (0, Vec2::ZERO);
        for run in is_fast.chunk_by(|a, b| a == b) {
            let start = end;
            end += run.len();
            let (way, degrees) = offset(gaze[start], gaze[end]).normalize_and_length();
            if !run[0] || degrees < MIN_DEGREES {
                continue;
            }
            self.shifts.push(degrees);
            self.onward_shifts += usize::from(way.dot(std::mem::replace(&mut last_way, way)) > 0.5);
            if let Some(largest) = largest.get_mut(start / WINDOW) {
                *largest = largest.max(degrees);
            }
            if let Some(before) = start.checked_sub(4).filter(|_| degrees >= 12.0) {
                self.speeds_before.push(velocities[before].dot(way));
            }
            if let Some(later) = head.get(start + HZ as usize / 2) {
                self.head_shares[usize::from(degrees >= 12.0)]
                    .push(offset(head[start].xy(), later.xy()).dot(way) / degrees);
            }
        }
        self.largest_shifts.extend(largest);
    }
}

pub(super) type Errors = [f64; ROWS.len()];

/// One value for each row. A figure with nothing to take it from is 0.
#[derive(Clone, Copy)]
pub struct HeadFigures([f32; ROWS.len()]);

impl HeadFigures {
    /// Measures some recordings, each of one person. Also returns the seconds of tracking that were long enough to use.
    pub fn of<'a>(recordings: impl IntoIterator<Item = &'a Vec<HeadSample>>) -> (Self, f32) {
        let mut all = Observations::default();
        let is_unbroken = |a: &HeadSample, b: &HeadSample| b.time > a.time && b.time - a.time <= MAX_STEP;
        for samples in recordings.into_iter().flat_map(|samples| samples.chunk_by(is_unbroken)) {
            if samples[samples.len() - 1].time - samples[0].time >= 1.0 {
                all.add(&Stretch::resampled(samples));
            }
        }
        let median = |values| statistics::median(values).unwrap_or(0.0);
        let seconds = all.speeds.len() as f32 / HZ;
        let share = |part: usize, whole: usize| 100.0 * part as f32 / whole.max(1) as f32;
        let still = share(all.speeds.iter().filter(|&&speed| speed < STILL).count(), all.speeds.len());
        let (onward, rate) =
            (share(all.onward_shifts, all.shifts.len()), 60.0 * all.shifts.len() as f32 / seconds.max(1.0));
        all.speeds.sort_by(f32::total_cmp);
        let fast = all.speeds.get(all.speeds.len() * 19 / 20).copied().unwrap_or(0.0);
        let ([roll, eye_yaw, eye_pitch, gaze_yaw, gaze_pitch], [small, large]) =
            (all.spreads.map(median), all.head_shares.map(median));
        let figures = [
            median(all.speeds),
            fast,
            still,
            median(all.turn_peaks),
            100.0 * median(all.times_to_peak),
            100.0 * median(all.pitch_shares),
            roll,
            eye_yaw,
            eye_pitch,
            gaze_yaw,
            gaze_pitch,
            rate,
            median(all.shifts),
            median(all.largest_shifts),
            onward,
            100.0 * small,
            100.0 * large,
            median(all.speeds_before),
            100.0 * median(all.trailing_shares),
        ];
        (Self(figures), seconds)
    }

    /// Returns the logarithm of each figure's ratio to the figure that is wanted.
    pub(super) fn errors(&self, wanted: &Self) -> Errors {
        std::array::from_fn(|row| {
            let [own, wanted] =
                [self, wanted].map(|figures| f64::from(figures.0[row].max(0.0) + ROWS[row].1));
            (own / wanted).ln()
        })
    }

    /// Writes a row for each figure, with a column for each of `columns`.
    pub fn write_table(columns: &[(&str, Self)], out: &mut impl Write) -> io::Result<()> {
        let titles: String = columns.iter().map(|(title, _)| format!("{title:>11}")).collect();
        writeln!(out, "{:<25}{titles}", "head and eyes")?;
        for (row, (name, _)) in ROWS.into_iter().enumerate() {
            let values: String =
                columns.iter().map(|(_, figures)| format!("{:>11.1}", figures.0[row])).collect();
            writeln!(out, "{name:<25}{values}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A head that turns 30 degrees left in 1 s and rests for 1 s, over and over, gives the same figures at any rate,
    /// across the wrap of its yaw and across a gap.
    #[test]
    fn known_turns_are_measured() {
        for hz in [36, 500] {
            let sample = |index: u32| {
                let time = f64::from(index) / f64::from(hz);
                let phase = (time % 2.0).min(1.0) as f32;
                let yaw =
                    30.0 * ((time / 2.0).floor() as f32 + (1.0 - (std::f32::consts::PI * phase).cos()) / 2.0);
                HeadSample {
                    time,
                    head: Vec3::new(
                        wrap_degrees(yaw),
                        0.0,
                        4.0 * (time as f32 * std::f32::consts::FRAC_PI_2).sin(),
                    ),
                    eye: Vec2::ZERO,
                }
            };
            let samples =
                (0..60 * hz).filter(|index| !(30 * hz..32 * hz).contains(index)).map(sample).collect();
            let (HeadFigures([_, _, still, peak, to_peak, _, roll, ..]), seconds) =
                HeadFigures::of([&samples]);
            let is_near = [(seconds, 58.0), (still, 52.0), (peak, 48.0), (to_peak, 50.0), (roll, 2.83)];
            assert!(
                is_near.iter().all(|(value, expected)| (value / expected - 1.0).abs() < 0.07),
                "{hz}: {is_near:?}"
            );
        }
    }
}
