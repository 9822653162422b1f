//! Poses a character with its own clips, then the built-in motions, and then gaze on top.

use glam::{Quat, Vec3};

use super::anatomy::LimbChain;
use super::basis::Build;
use super::character::Character;
use super::face::MorphBind;
use super::foot_placement::{Footing, GaitWeights};
use super::humanoid::COLLAR_SHARE;
use super::look_at_chain::{JointRotations, LookAtChain, MAX_EYE_TURN};
use super::mixer::Mixer;
use super::pose_editor::PoseEditor;
use super::vrm::{LookAt, RangeMap};
use crate::base::{Angles, Name};
use crate::components::{Joints, TaskLayer};
use crate::gltf::LocalPose;
use crate::report::GazeWeights;

/// The height of the hips, as a fraction of eye height, that [`PoseTargets::lowered`] assumes for sitting.
const USUAL_HIPS: f32 = 0.49;
/// The angle, in degrees, that a lid joint turns from open to shut.
const LID_TURN: f32 = 113.0;
/// The range map for look morphs outside VRM, which reach full weight at 35 degrees.
pub(super) const DEFAULT_RANGE_MAP: RangeMap = RangeMap { input: 35.0, output: 1.0 };

/// The pose that the built-in motions give one limb, in the agent's space.
#[derive(Clone, Copy)]
pub(crate) struct LimbTarget {
    /// The rotation of the upper part from hanging straight down.
    pub(crate) upper: Quat,
    /// The rotation of the lower part from hanging straight down.
    pub(crate) lower: Quat,
    /// How much the limb does something other than hang or swing with the walk, from 0 to 1.
    pub(crate) override_weight: f32,
}

/// The pose that `body` has computed for this tick, in the agent's space.
pub(crate) struct PoseTargets<'a> {
    pub(crate) head: Quat,
    pub(crate) torso_yaw: f32,
    pub(crate) weights: GazeWeights,
    /// The direction of the eyes, relative to the head.
    pub(crate) eye: Angles,
    /// The point at which the two eyes' lines of sight meet.
    pub(crate) fixation: Vec3,
    pub(crate) lid: f32,
    pub(crate) mouth: f32,
    /// Each expression that shows, with its weight from 0 to 1.
    pub(crate) expressions: &'a [(Name, f32)],
    /// The left arm, then the right arm.
    pub(crate) arms: [LimbTarget; 2],
    /// The left leg, then the right leg.
    pub(crate) legs: [LimbTarget; 2],
    pub(crate) footing: Footing<'a>,
    pub(crate) sitting: f32,
    /// The distance, in metres, by which sitting lowers the hips.
    pub(crate) lowered: f32,
}

impl Mixer {
    pub(crate) fn pose(&self, targets: &PoseTargets<'_>) -> LocalPose {
        let mut editor = PoseEditor::new(&self.character, self.locomotion_pose(), self.fit);
        self.blend_clips(&mut editor.pose, true);
        self.move_limbs(&mut editor, targets);
        if targets.sitting < 1.0 {
            let weights = GaitWeights {
                standing: 1.0 - targets.sitting,
                built_in: self.built_in_weight(),
                clip: self.walk_weight * self.gait_clip_weight(),
            };
            editor.place_feet(&targets.footing, weights);
        }
        self.blend_clips(&mut editor.pose, false);
        editor.aim_head(targets);
        // The eyes may be in a second skeleton, and may have copies of their own.
        editor.follow_leaders();
        editor.aim_eyes(targets);
        editor.follow_leaders();
        editor.move_face(targets);
        editor.pose
    }

    /// Returns the direction of the face, and the positions of the head, hands and feet relative to the eyes, as
    /// the character's own clips alone pose them.
    pub(crate) fn sample_clips(&self, eye_height: f32) -> (Angles, Joints) {
        let mut editor = PoseEditor::new(&self.character, self.locomotion_pose(), self.fit);
        self.blend_clips(&mut editor.pose, true);
        self.blend_clips(&mut editor.pose, false);
        let anatomy = &self.character.anatomy;
        let tip = |limb: Option<&LimbChain>| limb.map_or(anatomy.head, LimbChain::tip);
        let joints =
            [None, anatomy.arms.first(), anatomy.arms.last(), anatomy.legs.first(), anatomy.legs.last()];
        let joints = joints.map(|limb| editor.position(tip(limb)) - Vec3::Y * eye_height);
        (Angles::of(editor.rotation_from_rest(anatomy.head) * Vec3::Z), Joints(joints))
    }

    /// Returns how much of the stance and the walk, from 0 to 1, none of the character's own clips shows.
    fn built_in_weight(&self) -> f32 {
        let without_idle_clip = if self.character.gaits.idle.is_some() { self.walk_weight } else { 1.0 };
        (without_idle_clip - self.walk_weight * self.gait_clip_weight()).max(0.0)
            * (1.0 - self.weight(Some(TaskLayer::Base)))
    }

    /// Applies the built-in motions to the limbs, as far as the character's own clips do not move them.
    fn move_limbs(&self, editor: &mut PoseEditor<'_>, targets: &PoseTargets<'_>) {
        let Character { anatomy, basis, .. } = &*self.character;
        let built_in_weight = self.built_in_weight();
        let legs = anatomy.legs.iter().zip(targets.legs);
        if basis.build == Build::OnAllFours {
            // Each foreleg keeps step with the opposite hind leg.
            let forelegs = anatomy.arms.iter().zip(targets.legs.into_iter().rev());
            for (chain, limb) in legs.chain(forelegs) {
                editor.bend_leg(chain, limb, built_in_weight);
            }
            return;
        }
        for (chain, limb) in legs {
            editor.bend_leg(chain, limb, built_in_weight.max(limb.override_weight));
        }
        // Wings and a dinosaur's arms do not hang and swing as a person's arms do.
        let hanging = if basis.build == Build::Upright { built_in_weight } else { 0.0 };
        for (chain, limb) in anatomy.arms.iter().zip(targets.arms) {
            editor.point_arm(chain, limb, hanging.max(limb.override_weight));
        }
        let longer_legs = (basis.hip_height - USUAL_HIPS * basis.eye_height) * self.fit.scale.x;
        if targets.sitting > 0.0 {
            editor.translate(anatomy.hips, Vec3::NEG_Y * (targets.lowered + longer_legs * targets.sitting));
        }
    }
}

impl PoseEditor<'_> {
    /// Swings a leg from the stance that the artist gave it.
    fn bend_leg(&mut self, chain: &LimbChain, limb: LimbTarget, weight: f32) {
        for (joint, wanted) in
            [(chain.upper, limb.upper), (chain.lower, limb.lower)].into_iter().filter(|_| weight > 0.0)
        {
            self.rotate(
                joint,
                Quat::IDENTITY.slerp(wanted * self.rotation_from_rest(joint).inverse(), weight),
            );
        }
    }

    /// Points an arm in an absolute direction, because its rest pose may be a T-pose, an A-pose or anything else.
    fn point_arm(&mut self, chain: &LimbChain, limb: LimbTarget, weight: f32) {
        let upper = self.rest_position(chain.lower) - self.rest_position(chain.upper);
        let lower = chain.end.map_or(upper, |end| self.rest_position(end) - self.rest_position(chain.lower));
        let tree = self.character.tree();
        let head = self.character.anatomy.head;
        if let Some(collar) =
            tree.nodes[chain.upper].parent.filter(|&it| weight > 0.0 && !tree.is_under(head, it))
        {
            self.swing(
                collar,
                self.rotation_from_rest(chain.upper) * upper,
                limb.upper * Vec3::NEG_Y,
                COLLAR_SHARE * weight,
            );
        }
        for (joint, along, wanted) in [(chain.upper, upper, limb.upper), (chain.lower, lower, limb.lower)] {
            if weight > 0.0 {
                self.swing(joint, self.rotation_from_rest(joint) * along, wanted * Vec3::NEG_Y, weight);
            }
        }
    }

    fn aim_head(&mut self, targets: &PoseTargets<'_>) {
        let Character { anatomy, basis, .. } = self.character;
        let spine = if basis.build == Build::Upright { anatomy.spine.as_slice() } else { &[] };
        let free = 1.0 - targets.arms[0].override_weight.max(targets.arms[1].override_weight);
        let look_at_chain =
            LookAtChain { spine, neck: &anatomy.neck, head: anatomy.head, weights: targets.weights };
        let chest = anatomy.neck.first().and_then(|&neck| self.character.tree().nodes[neck].parent);
        let collars = self.character.collars_on_neck().filter_map(|collar| Some((collar, chest?)));
        let pinned = collars.map(|(collar, chest)| {
            let to_chest = self.rotation_from_rest(chest).inverse();
            (
                collar,
                chest,
                to_chest * (self.position(collar) - self.position(chest)),
                to_chest * self.rotation_from_rest(collar),
            )
        });
        let pinned: Vec<_> = pinned.collect();
        look_at_chain.aim(self, targets.head, targets.torso_yaw, free);
        for (collar, chest, offset, rotation) in pinned {
            let from_chest = self.rotation_from_rest(chest);
            self.place(collar, self.position(chest) + from_chest * offset, from_chest * rotation);
        }
    }

    fn aim_eyes(&mut self, targets: &PoseTargets<'_>) {
        let character = self.character;
        let [yaw, pitch] = [targets.eye.yaw, targets.eye.pitch].map(|degrees| degrees * targets.weights.eyes);
        let head = self.rotation_from_rest(character.anatomy.head);
        let eyes = &character.anatomy.eyes;
        let default_look_at = LookAt {
            uses_morphs: true,
            inner: DEFAULT_RANGE_MAP,
            outer: DEFAULT_RANGE_MAP,
            up: DEFAULT_RANGE_MAP,
            down: DEFAULT_RANGE_MAP,
        };
        match character.look_at {
            Some(look_at) if !look_at.uses_morphs && !eyes.is_empty() => {
                for (&eye, is_left) in eyes.iter().zip([true, false]) {
                    let sideways = if (yaw > 0.0) == is_left { look_at.outer } else { look_at.inner };
                    let upwards = if pitch > 0.0 { look_at.up } else { look_at.down };
                    let shown = Angles {
                        yaw: sideways.apply(yaw) * yaw.signum(),
                        pitch: upwards.apply(pitch) * pitch.signum(),
                    };
                    self.set_rotation_from_rest(eye, head * shown.rotation());
                }
            }
            // Each eye sits a little off the point that the engine aims from, so each eye is aimed separately.
            None if !eyes.is_empty() => {
                for &eye in eyes {
                    let direction =
                        (head.inverse() * (targets.fixation - self.position(eye))).normalize_or(Vec3::Z);
                    let in_head = Angles::of(Vec3::Z.rotate_towards(direction, MAX_EYE_TURN.to_radians()));
                    let shown =
                        self.rotation_from_rest(eye).slerp(head * in_head.rotation(), targets.weights.eyes);
                    self.set_rotation_from_rest(eye, shown);
                }
            }
            look_at => {
                let LookAt { outer, up, down, .. } =
                    look_at.filter(|it| it.uses_morphs).unwrap_or(default_look_at);
                let turns = [(outer, yaw), (outer, -yaw), (up, pitch), (down, -pitch)];
                for (binds, (map, degrees)) in character.face.look.iter().zip(turns) {
                    self.apply_expression(binds, map.apply(degrees.max(0.0)).min(1.0));
                }
            }
        }
    }

    fn move_face(&mut self, targets: &PoseTargets<'_>) {
        let character = self.character;
        self.apply_expression(&character.face.blink, targets.lid);
        self.apply_expression(&character.face.mouth, targets.mouth);
        for (name, weight) in targets.expressions {
            self.apply_expression(character.face.expression(name).unwrap_or_default(), *weight);
        }
        let lifted = targets.eye.pitch.max(0.0) / 2.0 * (1.0 - targets.lid);
        for &lid in &character.lids {
            self.pose.locals[lid].rotation *=
                Quat::from_rotation_x((LID_TURN * targets.lid - lifted).to_radians());
        }
    }

    /// Raises morphs towards their bound weights by `amount`, from 0 to 1. A morph that a clip has already raised
    /// that far, such as shut eyes, is not added to.
    fn apply_expression(&mut self, binds: &[MorphBind], amount: f32) {
        for &MorphBind { node, morph, weight, is_binary } in binds {
            let amount = if is_binary { f32::from(amount > 0.5) } else { amount };
            let own = &mut self.pose.weights[node][morph];
            *own += (weight - *own).max(0.0) * amount;
        }
    }
}
