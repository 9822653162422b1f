//! The head's path as a sum of minimum-jerk turns, which is a function of time.
//!
//! Each turn speeds up and slows down smoothly. A turn that starts before the last has ended blends with it, as people's
//! corrections do (Flash and Henis, 1991).

use glam::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::base::minimum_jerk;

/// The most turns that are under way at once.
pub(super) const MAX_TURNS: usize = 7;
/// How much sooner a turn gets going than it comes to rest. A turn then peaks at about a third of its time.
const SKEW: f32 = 0.5;
/// The ratio of a turn's peak speed to its mean speed.
pub(super) const PEAK_RATIO: f32 = 2.14;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Turn {
    /// The change of (yaw, pitch), in degrees.
    by: Vec2,
    /// The share of the turn's time that has passed. It is negative before the turn starts.
    phase: f32,
    /// The reciprocal of the turn's seconds.
    rate: f32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Turns {
    /// The bearing at which the head comes to rest once every turn has ended.
    pub(super) end: Vec2,
    under_way: SmallVec<[Turn; MAX_TURNS]>,
}

/// Returns the share of a turn that is still to come.
#[inline(always)]
fn share_left(phase: f32) -> f32 {
    let phase = phase.max(0.0);
    1.0 - minimum_jerk(phase + SKEW * phase * (1.0 - phase))
}

impl Turns {
    pub(super) fn count(&self) -> usize {
        self.under_way.len()
    }

    /// Adds a turn of `seconds` that began `age` seconds ago. A negative age is a delay.
    pub(super) fn add(&mut self, by: Vec2, seconds: f32, age: f32) {
        if self.count() < MAX_TURNS {
            self.end += by;
            self.under_way.push(Turn { by, phase: (age / seconds).min(1.0), rate: 1.0 / seconds });
        }
    }

    /// Lets any length of time pass.
    #[inline(always)]
    pub(super) fn advance(&mut self, seconds: f32) {
        self.under_way.retain(|turn| {
            turn.phase += turn.rate * seconds;
            turn.phase < 1.0
        });
    }

    #[inline(always)]
    pub(super) fn position(&self) -> Vec2 {
        self.under_way.iter().fold(self.end, |position, turn| position - turn.by * share_left(turn.phase))
    }

    /// Puts the head at a bearing. The turns under way are shortened rather than made to overshoot their end.
    pub(super) fn displace_to(&mut self, position: Vec2) {
        let left = self.end - self.position();
        let wanted = self.end - position;
        let kept = Vec2::select(left.abs().cmpgt(Vec2::splat(1e-3)), wanted / left, Vec2::ONE)
            .clamp(Vec2::ZERO, Vec2::ONE);
        for turn in &mut self.under_way {
            turn.by *= kept;
        }
        self.end = position + left * kept;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_is_fastest_at_a_third_of_its_time_and_ends_on_its_mark() {
        let mut turns = Turns::default();
        turns.add(Vec2::X * 30.0, 1.0, 0.0);
        let speeds: Vec<f32> = (0..101)
            .map(|_| {
                let before = turns.position().x;
                turns.advance(0.01);
                (turns.position().x - before) / 0.01
            })
            .collect();
        let (peak_at, peak) = speeds.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).unwrap();
        assert!(
            (32..=36).contains(&peak_at) && (peak / 30.0 - PEAK_RATIO).abs() < 0.02,
            "{peak} at {peak_at}"
        );
        assert_eq!((turns.position(), turns.count()), (Vec2::X * 30.0, 0));
    }

    #[test]
    fn one_long_step_ends_where_many_short_steps_do() {
        let after = |steps: u16| {
            let mut turns = Turns::default();
            turns.add(Vec2::new(40.0, 5.0), 0.9, 0.1);
            turns.add(Vec2::new(-12.0, 3.0), 0.6, -0.2);
            (0..steps).for_each(|_| turns.advance(0.5 / f32::from(steps)));
            turns.position()
        };
        assert!(after(1).abs_diff_eq(after(250), 1e-3));
    }
}
