//! The settings of the pick in which targets race by salience.

use crate::config::{FieldVisitor, Number, Settings};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Race {
    pub(crate) gain: f32,
    pub(crate) noise: f32,
    pub(crate) threshold: f32,
    pub(crate) timeout: f32,
    pub(crate) idle: f32,
    pub(crate) hold: f32,
}

impl Default for Race {
    fn default() -> Self {
        Self { gain: 8.0, noise: 1.0, threshold: 1.0, timeout: 0.4, idle: 0.1, hold: 0.5 }
    }
}

impl Settings for Race {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        let up_to = |most| Number::between(0.0, most);
        let help = "The evidence that a target with a salience of 1 gains per second.";
        form.field("gain", &mut self.gain, up_to(1000.0), help);
        let help = "The noise in the evidence. More noise lets weaker targets win more often.";
        form.field("noise", &mut self.noise, up_to(100.0), help);
        let help = "The evidence that a target needs to win.";
        form.field("threshold", &mut self.threshold, Number::between(0.01, 100.0), help);
        let help = "Seconds after which the leading target wins.";
        form.field("timeout", &mut self.timeout, Number::between(0.01, 10.0), help);
        form.field("idle", &mut self.idle, up_to(1.0), "The salience of looking at nothing.");
        form.field("hold", &mut self.hold, up_to(3600.0), "The median seconds before the next race.");
    }
}
