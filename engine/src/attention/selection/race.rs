//! Decisions that gather noisy evidence until it is enough.
//!
//! Each is played out in one go, in steps of its own, and gives its outcome and how long it took. The
//! tick rate therefore changes neither, and waiting for the outcome costs nothing.

use rand::RngExt;
use rand_distr::StandardNormal;

use crate::base::Rng;
use crate::config::{FieldVisitor, Number, Settings};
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Race {
    gain: f32,
    noise: f32,
    threshold: f32,
    timeout: f32,
    idle: f32,
    pub(crate) hold: f32,
}

impl Default for Race {
    fn default() -> Self {
        Self { gain: 8.0, noise: 1.0, threshold: 1.0, timeout: 0.4, idle: 0.1, hold: 0.5 }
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

impl Settings for Race {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        let up_to = |most| Number::between(0.0, most);
        form.field("gain", &mut self.gain, up_to(1000.0), "Evidence a second for a salience of 1.");
        form.field("noise", &mut self.noise, up_to(100.0), "More lets weaker targets win more often.");
        form.field("threshold", &mut self.threshold, Number::between(0.01, 100.0), "The evidence that wins.");
        let help = "Seconds after which the leader wins.";
        form.field("timeout", &mut self.timeout, Number::between(0.01, 10.0), help);
        form.field("idle", &mut self.idle, up_to(1.0), "The salience of looking at nothing.");
        form.field("hold", &mut self.hold, up_to(3600.0), "The median seconds before the next race.");
    }
}
