//! The settings that make one agent's eyes, head and lids move differently from another's.

use crate::base::{NameOfOther, Reference};
use crate::config::{FieldVisitor, Number, Optional, Settings};
use crate::navigation::TURN_SPEED;

const SHARE: Number = Number::between(0.0, 1.0);
const BLINKS: Number = Number::between(0.0, 120.0);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BodySettings {
    pub(super) eyes: EyeSettings,
    pub(super) head: HeadSettings,
    pub(crate) stance: StanceSettings,
    pub(super) blink: BlinkSettings,
    pub(crate) idle_clip: Option<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct EyeSettings {
    pub(super) speed: f32,
    pub(super) fixation: f32,
    pub(super) wander: f32,
    pub(super) idle_range: f32,
    pub(super) jump: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct HeadSettings {
    pub(super) share: f32,
    pub(super) speed: f32,
    pub(super) lead: f32,
    pub(super) joins_above: f32,
    pub(super) torso_above: f32,
    pub(super) sway: f32,
    pub(super) roll: f32,
    pub(super) talk: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StanceSettings {
    pub(crate) turn_speed: f32,
    pub(super) follow: f32,
    pub(super) careful_stride: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct BlinkSettings {
    pub(super) rate: f32,
    pub(super) talking: f32,
    pub(super) with_shifts: f32,
    pub(super) droop: f32,
}

impl Default for EyeSettings {
    fn default() -> Self {
        Self { speed: 1.0, fixation: 0.24, wander: 1.0, idle_range: 12.0, jump: 22.0 }
    }
}

impl Default for HeadSettings {
    fn default() -> Self {
        Self {
            share: 0.8,
            speed: 1.0,
            lead: 0.15,
            joins_above: 8.0,
            torso_above: 50.0,
            sway: 1.0,
            roll: 1.0,
            talk: 1.0,
        }
    }
}

impl Default for StanceSettings {
    fn default() -> Self {
        Self { turn_speed: TURN_SPEED, follow: 0.0, careful_stride: 0.65 }
    }
}

impl Default for BlinkSettings {
    fn default() -> Self {
        Self { rate: 17.0, talking: 26.0, with_shifts: 0.85, droop: 0.0 }
    }
}

impl Settings for BodySettings {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        visitor.group("eyes", &mut self.eyes);
        visitor.group("head", &mut self.head);
        visitor.group("body", &mut self.stance);
        visitor.group("blink", &mut self.blink);
        let help = "A clip that loops while it looks at nothing, such as `\"look_around\"`.";
        visitor.field("idle_clip", &mut self.idle_clip, Optional(NameOfOther), help);
    }
}

impl Settings for EyeSettings {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        let help = "How quickly the eyes jump, as a multiple of a person's. Drowsy eyes are slower.";
        visitor.field("speed", &mut self.speed, Number::between(0.1, 1.5), help);
        let help = "The median seconds that they rest between jumps.";
        visitor.field("fixation", &mut self.fixation, Number::between(0.1, 60.0), help);
        let help = "How widely they roam over what they look at. 0 stares at its centre.";
        visitor.field("wander", &mut self.wander, Number::between(0.0, 3.0), help);
        let help = "Degrees to each side that it looks about when it looks at nothing.";
        visitor.field("idle_range", &mut self.idle_range, Number::between(0.0, 60.0), help);
        let help = "The median degrees of one jump on the way to a look that the agent has chosen. A longer way takes a run of jumps.";
        visitor.field("jump", &mut self.jump, Number::between(5.0, 180.0), help);
    }
}

impl Settings for HeadSettings {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        let degrees = Number::between(0.0, 180.0);
        let help = "How much of a turn the head makes. Near 0 it looks from the corners of its eyes.";
        visitor.field("share", &mut self.share, SHARE, help);
        let help = "How quickly the head turns, as a multiple of the usual. 0 holds the head perfectly still, except in clips.";
        visitor.field("speed", &mut self.speed, Number::between(0.0, 2.0), help);
        let help =
            "The seconds by which the head sets off before the eyes, for a look that the agent has chosen.";
        visitor.field("lead", &mut self.lead, Number::between(0.0, 0.5), help);
        let help = "The degrees of a shift below which the head only drifts after the eyes.";
        visitor.field("joins_above", &mut self.joins_above, degrees, help);
        let help = "Degrees to the side beyond which the shoulders turn too.";
        visitor.field("torso_above", &mut self.torso_above, degrees, help);
        let multiple = Number::between(0.0, 3.0);
        visitor.field(
            "sway",
            &mut self.sway,
            multiple,
            "How much the head sways and moves with the breath, as a multiple of the usual.",
        );
        visitor.field(
            "roll",
            &mut self.roll,
            multiple,
            "How much the head leans towards a shoulder as it turns and sways, as a multiple of the usual.",
        );
        visitor.field(
            "talk",
            &mut self.talk,
            multiple,
            "How much the head keeps time with speech, and nods while listening, as a multiple of the usual.",
        );
    }
}

impl Settings for StanceSettings {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        let help = "The most degrees a second at which the body turns, unless a task sets a speed.";
        visitor.field("turn_speed", &mut self.turn_speed, Number::between(30.0, 720.0), help);
        let help = "How soon a long or far look turns the hips, and then the feet. At 0 the agent keeps facing its way. Try 1.";
        visitor.field("follow", &mut self.follow, Number::between(0.0, 5.0), help);
        let help =
            "The length of the stride while the agent watches its path, as a share of the usual length.";
        visitor.field("careful_stride", &mut self.careful_stride, Number::between(0.3, 1.0), help);
    }
}

impl Settings for BlinkSettings {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        visitor.field("rate", &mut self.rate, BLINKS, "Blinks a minute. 0 never blinks in silence.");
        visitor.field("talking", &mut self.talking, BLINKS, "Blinks a minute while it speaks.");
        let help = "The chance that a large shift of gaze brings the next blink forward.";
        visitor.field("with_shifts", &mut self.with_shifts, SHARE, help);
        visitor.field("droop", &mut self.droop, SHARE, "How far the lids hang at rest. 0.3 looks sleepy.");
    }
}
