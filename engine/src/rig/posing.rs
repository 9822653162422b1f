//! Poses a character: its own clips, then the built-in motions, then gaze on top.

use glam::{Quat, Vec3};

use super::anatomy::Limb as Bones;
use super::character::Character;
use super::column::{Column, Turnable};
use super::face::Bind;
use super::mixer::Mixer;
use super::puppet::Puppet;
use super::vrm::{LookAt, RangeMap};
use crate::base::Angles;
use crate::components::{Joints, TaskLayer};
use crate::gltf::Posing;

/// Degrees. An eye is never rolled inwards.
const MAX_EYE_TURN: f32 = 60.0;
/// Of an arm's swing. Without it, arms that are lowered from a T leave the shoulders square.
const COLLAR_SHARE: f32 = 0.15;
/// The height of the hips, in eye heights, for which sitting lowers an agent.
const USUAL_HIPS: f32 = 0.49;
/// Degrees that a lid joint turns from open to shut.
const LID_TURN: f32 = 113.0;
/// For look morphs outside VRM, which are full at this many degrees.
const PLAIN_LOOK: RangeMap = RangeMap { input: 35.0, output: 1.0 };

/// One of the built-in limbs, in the agent's space.
#[derive(Clone, Copy)]
pub(crate) struct LimbDirection {
    /// What turns its upper and its lower part from hanging straight down.
    pub(crate) upper: Quat,
    pub(crate) lower: Quat,
    /// From 0 to 1: how much it does something other than hang or swing with the walk.
    pub(crate) busy: f32,
}

/// What the body has worked out for this tick, in the agent's space.
pub(crate) struct Direction {
    pub(crate) head: Angles,
    pub(crate) torso_yaw: f32,
    /// From the head, and the point at which the eyes meet.
    pub(crate) eye: Angles,
    pub(crate) fixation: Vec3,
    pub(crate) lid: f32,
    pub(crate) mouth: f32,
    /// Left, then right.
    pub(crate) arms: [LimbDirection; 2],
    pub(crate) legs: [LimbDirection; 2],
    pub(crate) sitting: f32,
    pub(crate) lowered: f32,
}

impl Mixer {
    pub(crate) fn pose(&self, direction: &Direction) -> Posing {
        let mut puppet = Puppet::new(&self.character, self.whole_body(), self.fit);
        self.add_voices(&mut puppet.pose, true);
        self.move_limbs(&mut puppet, direction);
        self.add_voices(&mut puppet.pose, false);
        puppet.aim_head(direction);
        puppet.aim_eyes(direction);
        puppet.move_face(direction);
        puppet.pose
    }

    /// Where its own clips alone put the face, and head, hands and feet from the eyes.
    pub(crate) fn clips_alone(&self, eye_height: f32) -> (Angles, Joints) {
        let mut puppet = Puppet::new(&self.character, self.whole_body(), self.fit);
        [true, false].into_iter().for_each(|on_base| self.add_voices(&mut puppet.pose, on_base));
        let anatomy = &self.character.anatomy;
        let tip = |limb: Option<&Bones>| limb.map_or(anatomy.head, Bones::tip);
        let joints =
            [None, anatomy.arms.first(), anatomy.arms.last(), anatomy.legs.first(), anatomy.legs.last()];
        let joints = joints.map(|limb| puppet.position(tip(limb)) - Vec3::Y * eye_height);
        (Angles::of(puppet.turned(anatomy.head) * Vec3::Z), Joints(joints))
    }

    /// The built-in motions show wherever no clip of its own does.
    fn move_limbs(&self, puppet: &mut Puppet<'_>, direction: &Direction) {
        let (anatomy, frame) = (&self.character.anatomy, &self.character.frame);
        let unclipped = if self.character.gaits.idle.is_some() { self.walking } else { 1.0 };
        let plain =
            (unclipped - self.walking * self.own_gait()).max(0.0) * (1.0 - self.level(Some(TaskLayer::Base)));
        let standing_limbs = anatomy.legs.iter().zip(direction.legs);
        if frame.is_on_all_fours {
            // Each foreleg keeps step with the opposite hind leg.
            let forelegs = anatomy.arms.iter().zip(direction.legs.into_iter().rev());
            return standing_limbs
                .chain(forelegs)
                .for_each(|(bones, limb)| puppet.bend_leg(bones, limb, plain));
        }
        standing_limbs.for_each(|(bones, limb)| puppet.bend_leg(bones, limb, plain.max(limb.busy)));
        anatomy
            .arms
            .iter()
            .zip(direction.arms)
            .for_each(|(bones, limb)| puppet.point_arm(bones, limb, plain.max(limb.busy)));
        let longer_legs = (frame.hip_height - USUAL_HIPS * frame.eye_height) * self.fit.scale.x;
        if direction.sitting > 0.0 {
            puppet.shift(anatomy.hips, Vec3::NEG_Y * (direction.lowered + longer_legs * direction.sitting));
        }
    }
}

impl Puppet<'_> {
    /// A leg keeps the stance that the artist gave it, and swings from there.
    fn bend_leg(&mut self, bones: &Bones, limb: LimbDirection, share: f32) {
        for (joint, wanted) in
            [(bones.upper, limb.upper), (bones.lower, limb.lower)].into_iter().filter(|_| share > 0.0)
        {
            self.turn(joint, Quat::IDENTITY.slerp(wanted * self.turned(joint).inverse(), share));
        }
    }

    /// An arm's rest pose may be a T, an A or anything else, so it is pointed outright.
    fn point_arm(&mut self, bones: &Bones, limb: LimbDirection, share: f32) {
        let upper = self.rest_position(bones.lower) - self.rest_position(bones.upper);
        let lower = bones.end.map_or(upper, |end| self.rest_position(end) - self.rest_position(bones.lower));
        let (tree, head) = (self.character.tree(), self.character.anatomy.head);
        if let Some(collar) =
            tree.nodes[bones.upper].parent.filter(|&it| share > 0.0 && !tree.is_under(head, it))
        {
            self.swing(
                collar,
                self.turned(bones.upper) * upper,
                limb.upper * Vec3::NEG_Y,
                COLLAR_SHARE * share,
            );
        }
        for (joint, along, wanted) in [(bones.upper, upper, limb.upper), (bones.lower, lower, limb.lower)] {
            if share > 0.0 {
                self.swing(joint, self.turned(joint) * along, wanted * Vec3::NEG_Y, share);
            }
        }
    }

    fn aim_head(&mut self, direction: &Direction) {
        let Character { anatomy, frame, .. } = self.character;
        let spine = if frame.is_on_all_fours { &[] } else { anatomy.spine.as_slice() };
        let free = 1.0 - direction.arms[0].busy.max(direction.arms[1].busy);
        let column = Column { spine, neck: &anatomy.neck, head: anatomy.head };
        column.aim(self, direction.head, direction.torso_yaw, free);
    }

    fn aim_eyes(&mut self, direction: &Direction) {
        let (character, Angles { yaw, pitch }) = (self.character, direction.eye);
        let (head, eyes) = (self.turned(character.anatomy.head), &character.anatomy.eyes);
        let plain = LookAt {
            uses_morphs: true,
            inner: PLAIN_LOOK,
            outer: PLAIN_LOOK,
            up: PLAIN_LOOK,
            down: PLAIN_LOOK,
        };
        match character.look_at {
            Some(look_at) if !look_at.uses_morphs && !eyes.is_empty() => {
                for (&eye, is_left) in eyes.iter().zip([true, false]) {
                    let sideways = if (yaw > 0.0) == is_left { look_at.outer } else { look_at.inner };
                    let upwards = if pitch > 0.0 { look_at.up } else { look_at.down };
                    let shown = Angles {
                        yaw: sideways.of(yaw) * yaw.signum(),
                        pitch: upwards.of(pitch) * pitch.signum(),
                    };
                    self.turn(eye, head * shown.rotation() * self.turned(eye).inverse());
                }
            }
            // Each eye sits a little off the point that the engine aims from, and finds its own way.
            None if !eyes.is_empty() => {
                for &eye in eyes {
                    let way =
                        (head.inverse() * (direction.fixation - self.position(eye))).normalize_or(Vec3::Z);
                    let in_head = Angles::of(Vec3::Z.rotate_towards(way, MAX_EYE_TURN.to_radians()));
                    self.turn(eye, head * in_head.rotation() * self.turned(eye).inverse());
                }
            }
            look_at => {
                let LookAt { outer, up, down, .. } = look_at.filter(|it| it.uses_morphs).unwrap_or(plain);
                let turns = [(outer, yaw), (outer, -yaw), (up, pitch), (down, -pitch)];
                for (binds, (map, degrees)) in character.face.look.iter().zip(turns) {
                    self.express(binds, map.of(degrees.max(0.0)).min(1.0));
                }
            }
        }
    }

    fn move_face(&mut self, direction: &Direction) {
        let character = self.character;
        self.express(&character.face.blink, direction.lid);
        self.express(&character.face.mouth, direction.mouth);
        let lifted = direction.eye.pitch.max(0.0) / 2.0 * (1.0 - direction.lid);
        for &lid in &character.lids {
            self.pose.locals[lid].rotation *=
                Quat::from_rotation_x((LID_TURN * direction.lid - lifted).to_radians());
        }
    }

    /// A clip that already shuts the eyes is not added to.
    fn express(&mut self, binds: &[Bind], amount: f32) {
        for &Bind { node, morph, weight } in binds {
            let own = &mut self.pose.weights[node][morph];
            *own += (weight - *own).max(0.0) * amount;
        }
    }
}
