//! Plans the next fixation: how far towards a place the eyes jump, how long they rest, and how far the head goes along.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::settings::EyeSettings;
use crate::base::{Rng, log_normal};
use crate::components::Pace;

/// The log standard deviation of a fixation's length.
pub(super) const FIXATION_LOG_DEVIATION: f32 = 0.55;
/// The delay, in seconds, before a saccade that catches up with a target or corrects an undershoot.
pub(super) const CATCH_UP_LATENCY: f32 = 0.17;
/// The degrees above which a single saccade lands short, and the share of the rest that it covers.
pub(super) const EXACT_SHIFT: f32 = 20.0;
const UNDERSHOOT_GAIN: f32 = 0.9;
/// The log standard deviation of the size of the jumps in a run.
const JUMP_LOG_DEVIATION: f32 = 0.65;
/// The most that a jump is stretched to end a run, since a short rest of the way is not worth a jump of its own.
const MAX_STRETCH: f32 = 1.4;
/// The median seconds of a fixation on the way to a place, and their log standard deviation.
const STOPOVER: f32 = 0.24;
const STOPOVER_LOG_DEVIATION: f32 = 0.3;
/// The power of restlessness by which a fixation on the place itself is shortened.
const FIXATION_EXPONENT: f32 = 0.2;
/// The seconds below which a fixation is too brief for the head to go all the way, and the most of such a shift that
/// the head leaves to the eyes.
const BRIEF: f32 = 0.4;
const MAX_HEAD_LAG: f32 = 0.6;

/// A place on which the eyes rest. Offsets are (yaw, pitch) in degrees.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Fixation {
    /// The offset, from the target's centre, of the place that the eyes are on their way to.
    pub(super) offset: Vec2,
    /// The offset from that place to where the eyes rest meanwhile. It is zero once the eyes have arrived.
    pub(super) shortfall: Vec2,
    /// The part of the jump that the head leaves to the eyes.
    pub(super) head_lag: Vec2,
    pub(super) seconds: f32,
}

/// Where the eyes are to go, and how.
pub(super) struct Way {
    /// The offset of the place from the target's centre.
    pub(super) offset: Vec2,
    /// The (yaw, pitch), in degrees, from the present fixation to the place.
    pub(super) degrees: Vec2,
    pub(super) pace: Pace,
    /// The median degrees of one jump in a run, or `None` if the eyes go the whole way at once.
    pub(super) usual_jump: Option<f32>,
}

impl Fixation {
    /// Plans the first fixation on a way. `restlessness` is a multiple of the usual.
    pub(super) fn on(way: Way, settings: EyeSettings, restlessness: f32, random: &mut Rng) -> Self {
        let (direction, degrees) = way.degrees.normalize_and_length();
        let undershoot = (1.0 - UNDERSHOOT_GAIN) * (degrees - EXACT_SHIFT).max(0.0);
        let jump =
            way.usual_jump.map(|usual| usual * restlessness.sqrt() * log_normal(JUMP_LOG_DEVIATION, random));
        let short = match jump {
            Some(jump) if degrees > MAX_STRETCH * jump => degrees - jump,
            _ if way.pace == Pace::Direct => 0.0,
            _ => undershoot,
        };
        let seconds = match way.pace {
            _ if short == 0.0 => {
                settings.fixation * log_normal(FIXATION_LOG_DEVIATION, random)
                    / restlessness.powf(FIXATION_EXPONENT)
            }
            Pace::Planned => STOPOVER * log_normal(STOPOVER_LOG_DEVIATION, random) / restlessness,
            Pace::Direct | Pace::Startled => CATCH_UP_LATENCY,
        };
        let is_free = way.pace == Pace::Planned && short == 0.0;
        let brevity = if is_free { (1.0 - seconds / BRIEF).max(0.0) } else { 0.0 };
        let head_lag = way.degrees * MAX_HEAD_LAG * brevity;
        Self { offset: way.offset, shortfall: -direction * short, head_lag, seconds }
    }

    pub(super) fn has_arrived(self) -> bool {
        self.shortfall == Vec2::ZERO
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    /// Returns the degrees of each jump with which the eyes get to a place 80 degrees to the left.
    fn jumps(pace: Pace, usual_jump: Option<f32>, random: &mut Rng) -> Vec<f32> {
        let mut left = Vec2::X * 80.0;
        let mut jumps = Vec::new();
        while left != Vec2::ZERO {
            let way = Way { offset: Vec2::ZERO, degrees: left, pace, usual_jump };
            let shortfall = Fixation::on(way, EyeSettings::default(), 1.0, random).shortfall;
            jumps.push((left + shortfall).x.round());
            left = -shortfall;
        }
        jumps
    }

    #[test]
    fn a_told_look_is_one_jump_a_startled_one_lands_short_and_a_chosen_one_is_a_run() {
        let random = &mut Rng::seed_from_u64(1);
        assert_eq!(jumps(Pace::Direct, None, random), [80.0]);
        assert_eq!(jumps(Pace::Startled, None, random), [74.0, 6.0]);
        let runs: Vec<_> = (0..200).map(|_| jumps(Pace::Planned, Some(20.0), random)).collect();
        assert!(runs.iter().flatten().all(|&jump| jump >= 0.0));
        assert!((650..850).contains(&runs.concat().len()), "{}", runs.concat().len());
    }
}
