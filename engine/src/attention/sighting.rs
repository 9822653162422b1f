//! One viewer, and one target as it finds it.

use glam::{Quat, Vec3};

use super::personality::Personality;
use crate::motion::{Motion, View};
use crate::space::{Collider, ViewBox};
use crate::world::{AgentId, Angles, Clock, Joints, Name, Target, ThingId, Transform};

#[derive(Clone, Copy)]
pub(super) struct Viewer {
    pub(super) agent: AgentId,
    pub(super) eyes: Vec3,
    pub(super) yaw: f32,
    pub(super) walking: bool,
}

impl Viewer {
    /// The direction of a point, measured from the body's heading.
    pub(super) fn angles_to(self, point: Vec3) -> Angles {
        Angles::of(point - self.eyes).turned(-self.yaw)
    }

    pub(super) fn view_box(self, personality: &Personality) -> ViewBox {
        ViewBox::ahead_of(self.eyes, self.yaw, personality.detection_radius)
    }
}

/// A lookable target as one viewer finds it.
#[derive(Clone, Copy)]
pub(super) struct Sighting<'a> {
    pub(super) thing: ThingId,
    pub(super) name: &'a Name,
    pub(super) target: &'a Target,
    /// Its centre, or an agent's eyes.
    pub(super) centre: Vec3,
    pub(super) distance: f32,
    /// From the centre to a part that is in plain view.
    pub(super) offset: Vec3,
    pub(super) collider: &'a Collider,
    pub(super) transform: Transform,
    pub(super) motion: &'a Motion,
    pub(super) joints: Option<&'a Joints>,
}

impl<'a> Sighting<'a> {
    /// The degrees that its greatest measure covers.
    pub(super) fn angular_size(&self) -> f32 {
        2.0 * self.radius().atan2(self.distance).to_degrees()
    }

    pub(super) fn is_under_way(&self) -> bool {
        self.motion.is_under_way()
    }

    pub(super) fn view(&self, viewer: Viewer, clock: Clock) -> View<'a> {
        let Self { motion, joints, centre, transform: Transform { yaw, .. }, .. } = *self;
        View { motion, joints, eyes: viewer.eyes, centre, yaw, radius: self.radius(), clock }
    }

    pub(super) fn is_in_box(&self, viewer: Viewer, personality: &Personality) -> bool {
        self.is_near_box(viewer, personality, 0.0)
            && viewer.view_box(personality).placed().overlaps(&self.collider.placed(self.transform))
    }

    /// A quick test that errs towards yes.
    pub(super) fn is_near_box(&self, viewer: Viewer, personality: &Personality, margin: f32) -> bool {
        let (half, way) =
            (personality.detection_radius, self.collider.placed(self.transform).centre - viewer.eyes);
        let in_box = Quat::from_rotation_y(-viewer.yaw.to_radians()) * way - Vec3::Z * half;
        in_box.abs().max_element() <= half + margin + self.collider.shape.bounding_radius()
    }

    fn radius(&self) -> f32 {
        self.collider.shape.size().max_element() / 2.0
    }
}
