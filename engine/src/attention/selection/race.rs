//! Decisions that gather noisy evidence until it is enough.
//!
//! Each is played out in one go, in steps of its own, and gives its outcome and how long it took. The
//! tick rate therefore changes neither, and waiting for the outcome costs nothing.

use rand::RngExt;
use rand_distr::StandardNormal;

use crate::attention::settings::race::Race;
use crate::base::Rng;
use crate::report::Evidence;

/// Seconds.
const STEP: f32 = 0.02;
/// Of the diffusion, for each square root of a second.
const NOISE: f32 = 1.5;

/// A drift-diffusion from 0 to 1 or -1. Gives whether it ended at 1, and after how many seconds.
pub(crate) fn diffuse(
    drift_after: impl Fn(f32) -> f32,
    random: &mut Rng,
    mut trace: Option<&mut Evidence>,
) -> (bool, f32) {
    let (mut evidence, mut seconds) = (0.0_f32, STEP / 2.0);
    loop {
        let noise: f32 = random.sample(StandardNormal);
        let next = evidence + drift_after(seconds) * STEP + NOISE * STEP.sqrt() * noise;
        // It may have touched a bound inside the step and come back. Missing that makes it a fifth slower.
        let bound = 1.0_f32.copysign(evidence + next);
        let chance = (-2.0 * (bound - evidence) * (bound - next) / (NOISE * NOISE * STEP)).exp();
        let has_ended = next.abs() >= 1.0 || random.random::<f32>() < chance;
        trace.iter_mut().for_each(|trace| trace.note(STEP, 1.0, [if has_ended { bound } else { next }]));
        if has_ended {
            return (bound > 0.0, seconds);
        }
        (evidence, seconds) = (next, seconds + STEP);
    }
}

impl Race {
    /// Gives the place of the winner among `saliences`, or `None` for idling, and the seconds taken.
    /// The earlier wins a tie.
    pub(crate) fn run(
        &self,
        saliences: impl Iterator<Item = f32>,
        random: &mut Rng,
        mut traces: Option<&mut Evidence>,
    ) -> (Option<usize>, f32) {
        let mut racers: Vec<(f32, f32)> = saliences.chain([self.idle]).map(|pull| (pull, 0.0)).collect();
        let steps = (self.timeout / STEP).round().max(1.0);
        let step = self.timeout / steps;
        let (mut leader, mut taken) = (0, 0.0);
        while taken < steps && racers[leader].1 < self.threshold {
            for (pull, evidence) in &mut racers {
                let noise: f32 = random.sample(StandardNormal);
                *evidence =
                    (*evidence + self.gain * *pull * step + self.noise * step.sqrt() * noise).max(0.0);
            }
            leader = (1..racers.len())
                .fold(0, |best, next| if racers[next].1 > racers[best].1 { next } else { best });
            traces
                .iter_mut()
                .for_each(|it| it.note(step, self.threshold, racers.iter().map(|racer| racer.1)));
            taken += 1.0;
        }
        ((leader + 1 < racers.len()).then_some(leader), taken * step)
    }
}
