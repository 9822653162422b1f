//! Looks up a character's clips, and poses the character from the body's state.

use std::sync::Arc;

use glam::Vec3;

use super::gestures::ArmGesture;
use super::limbs::Limb;
use super::pose::PoseSnapshot;
use super::state::{Animator, Body};
use crate::components::Clip;
use crate::config::suggest;
use crate::report::GazeWeights;
use crate::rig::{BUILT_IN, Character, Figure, Footing, LimbTarget, Mixer, PoseTargets, unknown_expression};

/// Returns a clip's length in seconds. A character's own clip wins over a built-in clip of the same name.
pub(crate) fn clip_seconds(name: &str, character: Option<&Character>) -> Option<f32> {
    let own = character.and_then(|character| Some(character.clips[character.clip(name)?].seconds));
    own.or(Clip::named(name).map(Clip::seconds))
}

/// Returns the error message for a clip that none of these characters has.
pub(crate) fn unknown_clip(name: &str, characters: &[&Character]) -> String {
    let own = characters.iter().flat_map(|character| &character.clips).map(|clip| clip.name.as_str());
    let help = suggest(name, own.chain(Clip::ALL.map(Clip::name)))
        .unwrap_or("`lookalive rig FILE` lists the clips that a character has".into());
    format!("there is no clip named `{name}`; {help}")
}

impl Animator {
    /// Returns a clip's length in seconds, or an error message if the agent has no such clip.
    pub(crate) fn clip_seconds(&self, name: &str) -> Result<f32, String> {
        let character = self.mixer.as_ref().map(|mixer| &*mixer.character);
        clip_seconds(name, character).ok_or_else(|| match self.is_standing_in() {
            true => format!("its character cannot be used, and the built-in one has no clip named `{name}`"),
            false => unknown_clip(name, character.as_slice()),
        })
    }

    /// Returns an error message if the agent's character has no such expression.
    pub(crate) fn lacks_expression(&self, name: &str) -> Option<String> {
        let character = self.mixer.as_ref().map_or(&**BUILT_IN, |mixer| &mixer.character);
        unknown_expression(name, [character].into_iter()).filter(|_| !self.is_standing_in())
    }

    /// Returns whether the built-in character replaces a character that cannot be used.
    pub(crate) fn is_standing_in(&self) -> bool {
        self.is_cast && self.mixer.is_none()
    }
}

impl Body {
    /// `floor` gives the y of the floor near a point in world space, or `None` where the feet are not to be placed.
    pub(crate) fn figure(
        &self,
        snapshot: PoseSnapshot,
        weights: GazeWeights,
        floor: impl Fn(Vec3) -> Option<f32>,
    ) -> Figure {
        let PoseSnapshot { transform, eye_offset, posture, head, eye, torso_yaw, lid, mouth, gait, .. } =
            snapshot;
        let built_in;
        let mixer = match &self.animator.mixer {
            Some(mixer) => mixer,
            None => {
                built_in = Mixer::new(Arc::clone(&BUILT_IN), Some(eye_offset.height + posture.lowered), 0.0);
                &built_in
            }
        };
        let limbs = gait.limbs(self.gestures().arms, posture.sitting);
        let limb_target = |limb: Limb, side: usize, override_weight: f32| {
            let [upper, lower] = limb.rotations([1.0, -1.0][side]);
            LimbTarget { upper, lower, override_weight: override_weight.max(posture.sitting).min(1.0) }
        };
        let override_weight =
            |ArmGesture { waving, carrying, reach, .. }: ArmGesture| waving.max(carrying).max(reach.length());
        let head = head.rolled(snapshot.head_roll);
        let floor = |point: Vec3| Some(floor(transform.point_to_world(point))? - transform.position.y);
        let targets = PoseTargets {
            head,
            torso_yaw,
            weights,
            eye,
            fixation: Vec3::Y * eye_offset.height + head * snapshot.to_fixation(),
            lid,
            mouth,
            arms: [0, 1]
                .map(|side| limb_target(limbs.arms[side], side, override_weight(self.gestures().arms[side]))),
            legs: [0, 1].map(|side| limb_target(limbs.legs[side], side, 0.0)),
            footing: Footing {
                crouch: if posture.sitting == 0.0 { posture.lowered.max(0.0) } else { 0.0 },
                hip_yaw: snapshot.hip_yaw,
                stride: gait.stride,
                steps: gait.pivot_steps(),
                floor: &floor,
            },
            expressions: self.expressions(),
            sitting: posture.sitting,
            lowered: posture.lowered,
        };
        Figure::of_character(mixer, &targets, transform)
    }
}
