//! How an agent stands and looks at one moment.

use glam::{Quat, Vec3};

use super::bearing::{angles, vector};
use super::limbs::Gait;
use super::{Body, Limbs};
use crate::base::{Angles, ThingId};
use crate::components::{EyeOffset, Focus, Posture, Transform};
use crate::report::{Gaze, Reason};

/// Eye heights from the bridge of the nose to each pupil: 63 mm apart, at 1.6 m.
const EYE_OFFSET: f32 = 0.0197;

/// How an agent stands and looks, as angles, for measuring and drawing it. A game wants [`Gaze`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The feet, in world space.
    pub position: Vec3,
    /// Degrees, in world space.
    pub body_yaw: f32,
    /// Midway between the eyes, in world space.
    pub eyes: Vec3,
    /// Where the face points, in world space.
    pub head: Angles,
    /// Where the eyes point, from the head.
    pub eye: Angles,
    /// Where the eyes point, in world space.
    pub gaze: Angles,
    /// The middle of what it looks at, if anything. The eyes roam about it.
    pub point: Option<Vec3>,
    /// From 0, open, to 1, shut.
    pub lid: f32,
    /// Metres by which sitting or crouching has lowered the eyes.
    pub lowered: f32,
    /// Walking, sitting, waving, pointing and carrying.
    pub limbs: Limbs,
}

/// All of an agent that shows, in a form that can be blended with the last tick's.
#[derive(Clone, Copy)]
pub(crate) struct PoseSnapshot {
    pub(crate) transform: Transform,
    pub(super) eye_offset: EyeOffset,
    pub(super) posture: Posture,
    /// From the body, and from the head.
    pub(super) head: Angles,
    pub(super) eye: Angles,
    pub(super) torso_yaw: f32,
    /// One over the metres at which the eyes meet.
    pub(super) nearness: f32,
    pub(super) lid: f32,
    pub(super) mouth: f32,
    pub(super) gait: Gait,
}

impl PoseSnapshot {
    pub(crate) fn towards(self, next: Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        let turn = |from: Angles, to: Angles| angles(vector(from).lerp(vector(to), share));
        let (eye_offset, posture) = (self.eye_offset, self.posture);
        Self {
            transform: self.transform.towards(next.transform, share),
            eye_offset: EyeOffset {
                height: mix(eye_offset.height, next.eye_offset.height),
                lean: eye_offset.lean.lerp(next.eye_offset.lean, share),
            },
            posture: Posture {
                sitting: mix(posture.sitting, next.posture.sitting),
                lowered: mix(posture.lowered, next.posture.lowered),
            },
            head: turn(self.head, next.head),
            eye: turn(self.eye, next.eye),
            torso_yaw: mix(self.torso_yaw, next.torso_yaw),
            nearness: mix(self.nearness, next.nearness),
            lid: mix(self.lid, next.lid),
            mouth: mix(self.mouth, next.mouth),
            gait: self.gait.towards(next.gait, share),
        }
    }

    /// From between the eyes to where they meet, in the head's space.
    pub(super) fn to_fixation(self) -> Vec3 {
        self.eye.direction() / self.nearness
    }

    fn each_eye(self) -> [Angles; 2] {
        let (way, socket) =
            (self.to_fixation(), Vec3::X * EYE_OFFSET * (self.eye_offset.height + self.posture.lowered));
        [socket, -socket].map(|socket| Angles::of(way - socket))
    }

    pub(crate) fn gaze(self, target: Option<ThingId>, why: Reason, focus: Focus, weight: f32) -> Gaze {
        let (head, eyes) = (self.head.rotation(), self.transform.focal_point(self.eye_offset));
        Gaze {
            target,
            why,
            point: focus.point(),
            fixation: eyes + self.transform.rotation() * head * self.to_fixation(),
            torso: Quat::from_rotation_y(self.torso_yaw.to_radians()),
            head,
            eyes: self.each_eye().map(Angles::rotation),
            lid: self.lid,
            mouth: self.mouth,
            weight,
        }
    }
}

impl Body {
    pub(crate) fn snapshot(
        &self,
        transform: Transform,
        eye_offset: EyeOffset,
        posture: Posture,
    ) -> PoseSnapshot {
        PoseSnapshot {
            transform,
            eye_offset,
            posture,
            head: self.head.angles,
            eye: self.head.eye,
            torso_yaw: self.head.torso_yaw(),
            nearness: self.gaze.nearness,
            lid: self.blinker.lid(self.head.eye.pitch, self.body_settings.blink),
            mouth: self.gestures().mouth,
            gait: self.gait,
        }
    }

    pub(crate) fn pose(&self, snapshot: PoseSnapshot, focus: Focus) -> Pose {
        let PoseSnapshot { transform, eye_offset, posture, eye, lid, .. } = snapshot;
        let (head, eyes) = (snapshot.head.turned(transform.yaw), transform.focal_point(eye_offset));
        let to_fixation = head.rotation() * snapshot.to_fixation();
        Pose {
            position: transform.position,
            body_yaw: transform.yaw,
            eyes,
            head,
            eye,
            gaze: Angles::of(to_fixation),
            point: focus.point(),
            lid,
            lowered: posture.lowered,
            limbs: snapshot.gait.limbs(self.gestures().arms, posture.sitting),
        }
    }
}
