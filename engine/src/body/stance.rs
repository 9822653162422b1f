//! The whole body follows a long or far look: first the hips turn, and then the feet step round.

use serde::{Deserialize, Serialize};

use super::spring::Spring;

/// The degrees to the side that a look can stay at for ever, without moving the body.
const COMFORTABLE: f32 = 25.0;
/// The strain, in degrees beyond `COMFORTABLE` times seconds, at which the hips turn, and at which the feet step.
const HIPS_STRAIN: f32 = 20.0;
const STEP_STRAIN: f32 = 70.0;
/// The strain that is lost in each second of a comfortable look.
const RECOVERY: f32 = 60.0;
/// The share of a look's yaw that the hips take, and the most degrees that they turn.
const HIP_SHARE: f32 = 0.3;
const MAX_HIPS: f32 = 22.0;
/// The natural frequency of the hips' spring, in radians a second, and their top speed in degrees a second.
const HIP_FREQUENCY: f32 = 5.0;
const HIP_SPEED: f32 = 90.0;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Stance {
    /// How far and how long the agent has looked aside, positive to the left, in degrees times seconds.
    strain: f32,
    hips: Spring<f32>,
}

impl Stance {
    /// Returns the hips' twist, in degrees to the left of the feet.
    pub(super) fn hip_yaw(&self) -> f32 {
        self.hips.position
    }

    /// Follows a look that is `yaw` degrees to the left, or `None` while the body is not free to follow. `eagerness`
    /// is the personality's `body.follow`. Returns the degrees by which the feet should now step round.
    #[inline(always)]
    pub(super) fn step(&mut self, yaw: Option<f32>, eagerness: f32, seconds: f32) -> Option<f32> {
        let yaw = yaw.filter(|yaw| yaw.abs() > COMFORTABLE && eagerness > 0.0);
        if yaw.is_none() && self.strain == 0.0 && self.hips.settle() {
            return None;
        }
        self.strain = match yaw {
            Some(yaw) if yaw * self.strain < 0.0 => 0.0,
            Some(yaw) => self.strain + (yaw - COMFORTABLE.copysign(yaw)) * eagerness * seconds,
            None => (self.strain.abs() - RECOVERY * seconds).max(0.0).copysign(self.strain),
        };
        let twist = yaw.filter(|_| self.strain.abs() > HIPS_STRAIN).map_or(0.0, |yaw| HIP_SHARE * yaw);
        self.hips.step(twist.clamp(-MAX_HIPS, MAX_HIPS), HIP_FREQUENCY, HIP_SPEED, seconds);
        // The strain stays at its limit, so that an agent that cannot step now asks again.
        self.strain = self.strain.clamp(-STEP_STRAIN, STEP_STRAIN);
        yaw.filter(|_| self.strain.abs() == STEP_STRAIN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the seconds until the hips have turned by 5 degrees, and until the feet are asked to step.
    fn times(yaw: f32, eagerness: f32) -> [Option<f32>; 2] {
        let mut stance = Stance::default();
        let steps: Vec<_> =
            (0..2000).map(|_| (stance.step(Some(yaw), eagerness, 0.01), stance.hip_yaw().abs())).collect();
        [steps.iter().position(|it| it.1 > 5.0), steps.iter().position(|it| it.0 == Some(yaw))]
            .map(|index| index.map(|index| (index as f32 / 10.0).round() / 10.0))
    }

    #[test]
    fn the_hips_turn_before_the_feet_and_both_come_sooner_for_a_farther_look() {
        assert_eq!(times(45.0, 1.0), [Some(1.2), Some(3.5)]);
        assert_eq!(times(-95.0, 1.0), [Some(0.5), Some(1.0)]);
        assert_eq!([times(20.0, 1.0), times(95.0, 0.0)], [[None; 2]; 2]);
    }
}
