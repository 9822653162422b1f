//! How much a target stands out, and how having looked at it holds the eye off.

use crate::config::{FieldVisitor, Number, Settings};

const WEIGHT: Number = Number::between(0.0, 10.0);
const TIME_CONSTANT: Number = Number::between(0.01, 3600.0);
/// Degrees that a target must cover for its size to count in full.
const FULL_SIZE: f32 = 20.0;
/// Salience for each point of importance, and of `likes`, `attend` and task relevance.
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
    /// S, from 0 to 1, of a target that covers `degrees`.
    pub(crate) fn of(self, importance: f32, degrees: f32, motion: f32, bonus: f32) -> f32 {
        let size = (degrees / FULL_SIZE).min(1.0);
        (PER_POINT * (self.importance * importance + bonus) + self.size * size + self.motion * motion)
            .clamp(0.0, 1.0)
    }
}

impl Settings for Salience {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        form.field("importance", &mut self.importance, WEIGHT, "The salience of importance 10.");
        form.field("size", &mut self.size, WEIGHT, "The salience of covering 20° or more.");
        form.field("motion", &mut self.motion, WEIGHT, "The salience of having just started to move.");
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
        let help = "The share of its salience that a long look takes from a target.";
        form.field("strength", &mut self.strength, Number::between(0.0, 1.0), help);
        form.field("rise", &mut self.rise, TIME_CONSTANT, "The time constant, in seconds, of losing it.");
        form.field("decay", &mut self.decay, TIME_CONSTANT, "The time constant of getting it back.");
    }
}
