//! The settings for how a walking agent looks at its path.

use crate::config::{FieldVisitor, Flag, Number, Settings};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PathGaze {
    pub(crate) enabled: bool,
    pub(crate) bias: f32,
    pub(crate) urge: f32,
    pub(crate) max_slope: f32,
    pub(crate) nearest: f32,
    pub(crate) farthest: f32,
    pub(crate) hold: f32,
}

impl Default for PathGaze {
    fn default() -> Self {
        Self {
            enabled: false,
            bias: 0.0,
            urge: 12.0,
            max_slope: 25.0,
            nearest: 1.5,
            farthest: 6.0,
            hold: 0.4,
        }
    }
}

impl Settings for PathGaze {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        let metres = Number::between(0.5, 50.0);
        form.field("enabled", &mut self.enabled, Flag, "Whether the agent looks at its path while walking.");
        let help = "A bias above 0 favours the path, and below 0 the surroundings. Try 2 or -2.";
        form.field("bias", &mut self.bias, Number::between(-100.0, 100.0), help);
        let help = "How fast the need for another look at the path grows.";
        form.field("urge", &mut self.urge, Number::between(0.0, 100.0), help);
        let help = "The slope, in degrees, at which the agent watches its path most.";
        form.field("max_slope", &mut self.max_slope, Number::between(1.0, 90.0), help);
        let help = "Metres ahead that the agent looks on a slope of `max_slope`.";
        form.field("nearest", &mut self.nearest, metres, help);
        let help = "Metres ahead that the agent looks on flat ground.";
        form.field("farthest", &mut self.farthest, metres, help);
        let help = "The median seconds of a look at the path.";
        form.field("hold", &mut self.hold, Number::between(0.0, 3600.0), help);
    }
}
