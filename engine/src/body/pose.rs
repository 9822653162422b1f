//! An agent's posture and gaze at one moment.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::bearing::{angles, vector};
use super::gait::Gait;
use super::limbs::Limbs;
use super::state::Body;
use crate::base::{Angles, Heading, ThingId};
use crate::components::{EyeOffset, Posture, Transform};
use crate::report::{Gaze, GazeWeights, Reason};

/// The distance from the bridge of the nose to each pupil, in eye heights. At an eye height of 1.6 m the pupils are
/// 63 mm apart.
const PUPIL_OFFSET: f32 = 0.0197;

/// An agent's posture and gaze as angles, for measuring and drawing the agent. A game should use [`Gaze`] instead.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The position of the feet, in world space.
    pub position: Vec3,
    /// The body's yaw in world space, in degrees.
    pub body_yaw: f32,
    /// The degrees by which the hips are twisted to the left of the feet.
    pub hip_yaw: f32,
    /// The point midway between the eyes, in world space.
    pub eyes: Vec3,
    /// The direction of the face, in world space.
    pub head: Angles,
    /// The degrees by which the head leans towards the left shoulder.
    pub head_roll: f32,
    /// The direction of the eyes, relative to the head.
    pub eye: Angles,
    /// The direction of the eyes, in world space.
    pub gaze: Angles,
    /// The centre of what the agent looks at, if it looks at anything. The eyes wander around this point.
    pub point: Option<Vec3>,
    /// The lids' position, from 0 for open to 1 for shut.
    pub lid: f32,
    /// The distance, in metres, by which sitting or crouching has lowered the eyes.
    pub lowered: f32,
    /// The angles of the limbs, from walking, sitting, waving, pointing and carrying.
    pub limbs: Limbs,
}

/// An agent's visible state, in a form that can be interpolated with the last tick's snapshot.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct PoseSnapshot {
    pub(crate) transform: Transform,
    pub(super) eye_offset: EyeOffset,
    pub(super) posture: Posture,
    /// The direction of the face, relative to the body.
    pub(super) head: Angles,
    pub(super) head_roll: f32,
    /// The direction of the eyes, relative to the head.
    pub(super) eye: Angles,
    /// The twists of the shoulders on the hips, and of the hips on the feet, in degrees to the left.
    pub(super) torso_yaw: f32,
    pub(super) hip_yaw: f32,
    /// The reciprocal of the distance, in metres, at which the eyes converge.
    pub(super) inverse_depth: f32,
    pub(super) lid: f32,
    pub(super) mouth: f32,
    pub(super) gait: Gait,
}

impl PoseSnapshot {
    /// Interpolates all but the transform, which is that of `next`.
    pub(crate) fn towards(self, next: Self, fraction: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * fraction;
        let turn = |from: Angles, to: Angles| angles(vector(from).lerp(vector(to), fraction));
        let eye_offset = self.eye_offset;
        let posture = self.posture;
        Self {
            transform: next.transform,
            eye_offset: EyeOffset {
                height: mix(eye_offset.height, next.eye_offset.height),
                lean: eye_offset.lean.lerp(next.eye_offset.lean, fraction),
            },
            posture: Posture {
                sitting: mix(posture.sitting, next.posture.sitting),
                lowered: mix(posture.lowered, next.posture.lowered),
            },
            head: turn(self.head, next.head),
            head_roll: mix(self.head_roll, next.head_roll),
            eye: turn(self.eye, next.eye),
            torso_yaw: mix(self.torso_yaw, next.torso_yaw),
            hip_yaw: mix(self.hip_yaw, next.hip_yaw),
            inverse_depth: mix(self.inverse_depth, next.inverse_depth),
            lid: mix(self.lid, next.lid),
            mouth: mix(self.mouth, next.mouth),
            gait: self.gait.lerp(next.gait, fraction),
        }
    }

    /// Returns the vector from between the eyes to the point where they converge, in the head's space.
    pub(super) fn to_fixation(self) -> Vec3 {
        self.eye.direction() / self.inverse_depth
    }

    pub(crate) fn gaze(self, target: Option<ThingId>, why: Reason, point: Option<Vec3>, weight: f32) -> Gaze {
        let head = self.head.rolled(self.head_roll);
        let eyes = self.transform.focal_point(self.eye_offset);
        let to_fixation = self.to_fixation();
        let socket = Vec3::X * PUPIL_OFFSET * (self.eye_offset.height + self.posture.lowered);
        let Heading(half_twist) = Heading::of((self.torso_yaw + self.hip_yaw) / 2.0);
        Gaze {
            target,
            why,
            point,
            fixation: eyes + self.transform.direction_to_world(head * to_fixation),
            torso: Quat::from_xyzw(0.0, half_twist.x, 0.0, half_twist.y),
            head,
            eyes: Angles::rotations_to([to_fixation - socket, to_fixation + socket]),
            lid: self.lid,
            mouth: self.mouth,
            weight,
            weights: GazeWeights::FULL,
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
            head_roll: self.head.roll,
            eye: self.head.eye,
            torso_yaw: self.head.torso_yaw(),
            hip_yaw: self.stance.hip_yaw(),
            inverse_depth: self.gaze.inverse_depth,
            lid: self.blinker.lid(self.head.eye.pitch, self.animator.settings.blink),
            mouth: self.gestures().mouth,
            gait: self.gait,
        }
    }

    pub(crate) fn pose(&self, snapshot: PoseSnapshot, point: Option<Vec3>) -> Pose {
        let PoseSnapshot { transform, eye_offset, posture, eye, lid, .. } = snapshot;
        let upright_head = snapshot.head.turned(transform.yaw);
        let eyes = transform.focal_point(eye_offset);
        let mut head = upright_head;
        let mut to_fixation = upright_head.rolled(snapshot.head_roll) * snapshot.to_fixation();
        if !transform.tilt.is_upright() {
            head = Angles::of(transform.tilt_in_world() * upright_head.direction());
            to_fixation = transform.tilt_in_world() * to_fixation;
        }
        Pose {
            position: transform.position,
            body_yaw: transform.yaw,
            hip_yaw: snapshot.hip_yaw,
            eyes,
            head,
            head_roll: snapshot.head_roll,
            eye,
            gaze: Angles::of(to_fixation),
            point,
            lid,
            lowered: posture.lowered,
            limbs: snapshot.gait.limbs(self.gestures().arms, posture.sitting),
        }
    }
}
