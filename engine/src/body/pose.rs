//! What a game or a viewer reads back.

use glam::Vec3;

use super::{Body, Limbs};
use crate::world::{Angles, Focus, Posture, Stature, Transform};

/// How an agent stands and looks after the latest tick. It needs no rig.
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
    /// The point that the eyes are on or are moving to, if there is one.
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
        let (head, eye) = (self.aim.head.turned(transform.yaw), self.aim.eye);
        Pose {
            position: transform.position,
            body_yaw: transform.yaw,
            eyes: transform.focal_point(stature),
            head,
            eye,
            gaze: Angles::of(head.rotation() * eye.direction()),
            point: if let Focus::Point(point) = focus { Some(point) } else { None },
            lid: self.blinker.lid(eye.pitch),
            mouth: self.gestures.mouth,
            lowered: posture.lowered,
            limbs: self.gait.limbs(self.gestures.arms, posture.sitting),
        }
    }
}
