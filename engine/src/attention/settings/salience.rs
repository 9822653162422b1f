//! The settings for salience, which is how much a target stands out, and for inhibition of return.

use crate::config::{FieldVisitor, Number, Settings};

const WEIGHT: Number = Number::between(0.0, 10.0);
const TIME_CONSTANT: Number = Number::between(0.01, 3600.0);
/// The degrees of view that a target must cover for its size to count in full.
const FULL_SIZE: f32 = 20.0;
/// The salience that each point of importance, `likes`, `attend` and task relevance adds.
const PER_POINT: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Salience {
    importance: f32,
    size: f32,
    motion: f32,
}

impl Default for Salience {
    fn default() -> Self {
        Self { importance: 0.5, size: 0.2, motion: 0.8 }
    }
}

impl Salience {
    /// Returns the salience S, from 0 to 1, of a target that covers `degrees` of the view.
    pub(crate) fn of(self, importance: f32, degrees: f32, motion: f32, bonus: f32) -> f32 {
        let size = (degrees / FULL_SIZE).min(1.0);
        (PER_POINT * (self.importance * importance + bonus) + self.size * size + self.motion * motion)
            .clamp(0.0, 1.0)
    }
}

impl Settings for Salience {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        form.field("importance", &mut self.importance, WEIGHT, "The salience that an importance of 10 adds.");
        form.field("size", &mut self.size, WEIGHT, "The salience added if a target covers 20° or more.");
        let help = "The salience added if a target has just started to move.";
        form.field("motion", &mut self.motion, WEIGHT, help);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Inhibition {
    pub(crate) strength: f32,
    pub(crate) rise: f32,
    pub(crate) decay: f32,
}

impl Default for Inhibition {
    fn default() -> Self {
        Self { strength: 0.8, rise: 0.5, decay: 3.0 }
    }
}

impl Settings for Inhibition {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        let help = "The share of a target's salience that a long look takes away.";
        form.field("strength", &mut self.strength, Number::between(0.0, 1.0), help);
        let help = "The time constant, in seconds, with which a target loses salience during a look.";
        form.field("rise", &mut self.rise, TIME_CONSTANT, help);
        let help = "The time constant, in seconds, with which a target regains salience.";
        form.field("decay", &mut self.decay, TIME_CONSTANT, help);
    }
}
