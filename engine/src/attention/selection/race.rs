//! Decisions that accumulate noisy evidence until it reaches a threshold.
//!
//! Each decision is simulated to its end in one call, with its own time step, and returns its outcome and its duration.
//! The tick rate therefore changes neither, and waiting for the outcome costs nothing.

use rand::RngExt;
use rand_distr::StandardNormal;

use crate::attention::settings::race::Race;
use crate::base::Rng;
use crate::report::Evidence;

/// The time step of a decision, in seconds.
const STEP: f32 = 0.02;
/// The standard deviation of the diffusion's noise, per square root of a second.
const NOISE: f32 = 1.5;

/// Runs a drift-diffusion from 0 until it reaches 1 or -1. Returns whether the evidence reached 1, and the seconds
/// taken.
pub(crate) fn diffuse(
    drift_after: impl Fn(f32) -> f32,
    random: &mut Rng,
    mut trace: Option<&mut Evidence>,
) -> (bool, f32) {
    let mut evidence = 0.0_f32;
    let mut seconds = STEP / 2.0;
    loop {
        let noise: f32 = random.sample(StandardNormal);
        let next = evidence + drift_after(seconds) * STEP + NOISE * STEP.sqrt() * noise;
        // The evidence may have touched a bound inside the step and come back. Missing that would make decisions a
        // fifth slower.
        let bound = 1.0_f32.copysign(evidence + next);
        let chance = (-2.0 * (bound - evidence) * (bound - next) / (NOISE * NOISE * STEP)).exp();
        let has_ended = next.abs() >= 1.0 || random.random::<f32>() < chance;
        if let Some(trace) = &mut trace {
            trace.note(STEP, 1.0, [if has_ended { bound } else { next }]);
        }
        if has_ended {
            return (bound > 0.0, seconds);
        }
        evidence = next;
        seconds += STEP;
    }
}

impl Race {
    /// Runs the race. Returns the winner's index in `saliences`, or `None` if idling wins, and the seconds taken. The
    /// lower index wins a tie.
    pub(crate) fn run(
        &self,
        saliences: impl Iterator<Item = f32>,
        random: &mut Rng,
        mut traces: Option<&mut Evidence>,
    ) -> (Option<usize>, f32) {
        let mut racers: Vec<(f32, f32)> =
            saliences.chain([self.idle]).map(|salience| (salience, 0.0)).collect();
        let steps = (self.timeout / STEP).round().max(1.0);
        let step = self.timeout / steps;
        let mut leader = 0;
        let mut taken = 0.0;
        while taken < steps && racers[leader].1 < self.threshold {
            for (salience, evidence) in &mut racers {
                let noise: f32 = random.sample(StandardNormal);
                *evidence =
                    (*evidence + self.gain * *salience * step + self.noise * step.sqrt() * noise).max(0.0);
            }
            leader = (1..racers.len())
                .fold(0, |best, next| if racers[next].1 > racers[best].1 { next } else { best });
            if let Some(traces) = &mut traces {
                traces.note(step, self.threshold, racers.iter().map(|&(_, evidence)| evidence));
            }
            taken += 1.0;
        }
        ((leader + 1 < racers.len()).then_some(leader), taken * step)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    const TRIALS: u32 = 40_000;

    #[test]
    fn the_diffusion_matches_its_closed_forms() {
        let mut random = Rng::seed_from_u64(1);
        for drift in [-1.0_f32, 0.5, 3.0] {
            let trials: Vec<_> = (0..TRIALS).map(|_| diffuse(|_| drift, &mut random, None)).collect();
            let chance = trials.iter().filter(|trial| trial.0).count() as f32 / TRIALS as f32;
            let seconds = trials.iter().map(|trial| trial.1).sum::<f32>() / TRIALS as f32;
            // The variance of the noise is 2.25 a second.
            let ratios =
                [chance * (1.0 + (-2.0 * drift / 2.25).exp()), seconds * drift / (drift / 2.25).tanh()];
            assert!(ratios.iter().all(|ratio| (ratio - 1.0).abs() < 0.02), "{drift}: {ratios:?}");
        }
    }

    #[test]
    fn equal_racers_win_equally_often_and_a_more_salient_one_wins_more() {
        let mut random = Rng::seed_from_u64(2);
        let mut wins = [0.0_f32; 3];
        for _ in 0..TRIALS {
            if let (Some(winner), _) = Race::default().run([0.4, 0.6, 0.4].into_iter(), &mut random, None) {
                wins[winner] += 1.0;
            }
        }
        assert!((wins[0] / wins[2] - 1.0).abs() < 0.08 && wins[1] > 1.5 * wins[0], "{wins:?}");
    }
}
