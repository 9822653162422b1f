//! What a game or a viewer reads back.

use glam::Vec3;

use super::{Body, Limbs};
use crate::world::{Angles, Focus, Posture, Stature, Transform, wrap_degrees};

/// Eye heights from the bridge of the nose to each pupil: 63 mm apart, at 1.6 m.
const EYE_OFFSET: f32 = 0.0197;

/// How an agent stands and looks after the latest tick. It needs no rig.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The feet, in world space.
    pub position: Vec3,
    /// Degrees, in world space.
    pub body_yaw: f32,
    /// Where chest and shoulders face, in world space. It differs from `body_yaw` in a look far to the side.
    pub torso_yaw: f32,
    /// Midway between the eyes, in world space.
    pub eyes: Vec3,
    /// Where the face points, in world space.
    pub head: Angles,
    /// Where the eyes point, from the head.
    pub eye: Angles,
    /// The same for the left and the right eye alone, which turn in to meet.
    pub each_eye: [Angles; 2],
    /// Where they meet, in world space.
    pub fixation: Vec3,
    /// Where the eyes point, in world space.
    pub gaze: Angles,
    /// The middle of what it looks at, if anything. The eyes roam about it.
    pub point: Option<Vec3>,
    /// From 0, open, to 1, shut.
    pub lid: f32,
    /// From 0, shut, to 1. It moves while the agent speaks.
    pub mouth: f32,
    /// Metres by which sitting has lowered the hips and the eyes.
    pub lowered: f32,
    /// Walking, sitting, waving, pointing and carrying.
    pub limbs: Limbs,
}

impl Body {
    pub(crate) fn pose(
        &self,
        transform: Transform,
        stature: Stature,
        posture: Posture,
        focus: Focus,
    ) -> Pose {
        let (head, eye) = (self.head.angles.turned(transform.yaw), self.head.eye);
        let (eyes, to_fixation) = (transform.focal_point(stature), eye.direction() / self.gaze.nearness);
        let socket = Vec3::X * EYE_OFFSET * (stature.0 + posture.lowered);
        Pose {
            position: transform.position,
            body_yaw: transform.yaw,
            torso_yaw: wrap_degrees(transform.yaw + self.head.torso_yaw()),
            eyes,
            head,
            eye,
            each_eye: [socket, -socket].map(|socket| Angles::of(to_fixation - socket)),
            fixation: eyes + head.rotation() * to_fixation,
            gaze: Angles::of(head.rotation() * to_fixation),
            point: if let Focus::On(mark) = focus { Some(mark.point) } else { None },
            lid: self.blinker.lid(eye.pitch, self.demeanour.blink),
            mouth: self.gestures.mouth,
            lowered: posture.lowered,
            limbs: self.gait.limbs(self.gestures.arms, posture.sitting),
        }
    }
}
