//! An agent as a viewer, and a target as that viewer sees it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::attention::settings::personality::Personality;
use crate::base::{AgentId, Angles, Heading, ThingId, pooled};
use crate::components::{EyeOffset, Limits, Speed, Tilt, Transform};
use crate::spatial::{SightProxy, ViewBox, exit_range};

#[derive(Clone, Copy)]
pub(crate) struct Viewer {
    pub(crate) agent: AgentId,
    pub(crate) eyes: Vec3,
    pub(crate) yaw: f32,
    pub(in crate::attention) tilt: Tilt,
    pub(crate) heading: Heading,
    pub(crate) speed: Speed,
    pub(crate) walking: bool,
}

impl Viewer {
    pub(crate) fn new(own: &SightProxy, transform: &Transform, speed: Speed) -> Self {
        Self {
            agent: AgentId(own.thing.0),
            eyes: own.focal,
            yaw: transform.yaw,
            tilt: transform.tilt,
            heading: own.heading,
            speed,
            walking: speed.is_walking(),
        }
    }

    /// Returns the viewer that an agent is by its components, which saves reading its proxy.
    pub(crate) fn at(agent: AgentId, transform: &Transform, eye_offset: EyeOffset, speed: Speed) -> Self {
        let Transform { yaw, tilt, .. } = *transform;
        Self {
            agent,
            eyes: transform.focal_point(eye_offset),
            yaw,
            tilt,
            heading: Heading::of(yaw),
            speed,
            walking: speed.is_walking(),
        }
    }

    /// Returns the direction of a point, relative to the body's heading.
    pub(crate) fn angles_to(self, point: Vec3) -> Angles {
        Angles::of(self.offset_to(point)).turned(-self.yaw)
    }

    fn eye_transform(self) -> Transform {
        Transform { position: self.eyes, yaw: self.yaw, tilt: self.tilt }
    }

    /// Returns the offset from the eyes to a point, as it would be if the body were upright.
    #[inline(always)]
    pub(crate) fn offset_to(self, point: Vec3) -> Vec3 {
        self.eye_transform().untilted(point - self.eyes)
    }

    /// Returns the unit vector, in world space, for a direction relative to the body.
    pub(crate) fn direction(self, angles: Angles) -> Vec3 {
        let upright = angles.turned(self.yaw).direction();
        if self.tilt.is_upright() { upright } else { self.eye_transform().tilt_in_world() * upright }
    }

    /// Returns the centre of a view box. The box stays upright, and lies in front of the chest.
    #[inline(always)]
    fn box_centre(self, half_size: f32) -> Vec3 {
        if self.tilt.is_upright() {
            self.eyes + self.heading.to_world(Vec3::Z * half_size)
        } else {
            self.eye_transform().point_to_world(Vec3::Z * half_size)
        }
    }

    pub(crate) fn view_box(self, personality: &Personality) -> ViewBox {
        let half_size = personality.detection_radius;
        ViewBox { centre: self.box_centre(half_size), half_size, yaw: self.yaw }
    }

    /// Returns whether a point is at most `degrees` to either side of the body's heading.
    pub(crate) fn has_ahead(self, point: Vec3, degrees: f32) -> bool {
        let offset = self.offset_to(point).xz();
        degrees >= 180.0 || offset.dot(self.heading.0) >= (Heading::of(degrees).0.y - 1e-6) * offset.length()
    }
}

/// [`Limits`] as sines and cosines, so that a point is tested without computing an angle.
#[derive(Clone, Copy)]
pub(crate) struct Cone {
    sideways_cosine: f32,
    up_sine: f32,
    down_sine: f32,
}

impl Cone {
    pub(crate) const fn of(limits: Limits) -> Self {
        let up_sine = cosine((90.0 - limits.up).max(0.0));
        let down_sine = cosine((90.0 - limits.down).max(0.0));
        Self { sideways_cosine: cosine(limits.sideways), up_sine, down_sine }
    }

    pub(crate) fn contains(self, point: Vec3, viewer: Viewer) -> bool {
        let offset = viewer.offset_to(point);
        let level = offset.xz().length();
        let length = offset.length();
        (offset.xz().dot(viewer.heading.0) >= self.sideways_cosine * level)
            & (offset.y <= self.up_sine * length)
            & (-offset.y <= self.down_sine * length)
    }
}

/// Returns a cosine by Taylor series, because `f32::cos` is not a `const fn`.
const fn cosine(degrees: f32) -> f32 {
    let squared = degrees.to_radians() * degrees.to_radians();
    let mut sum = 1.0;
    let mut term = 1.0;
    let mut power = 0.0;
    while power < 20.0 {
        power += 2.0;
        term *= -squared / (power * (power - 1.0));
        sum += term;
    }
    sum
}

/// A lookable target as one viewer sees it.
#[derive(Clone, Copy)]
pub(crate) struct VisibleTarget {
    pub(crate) proxy: SightProxy,
    pub(crate) distance: f32,
    /// The offset from the target's centre, or from an agent's eyes, to a part that is in plain view.
    pub(crate) offset: Vec3,
}

pooled!(VisibleTarget);

impl VisibleTarget {
    #[inline(always)]
    pub(crate) fn new(proxy: SightProxy, viewer: Viewer) -> Self {
        Self { proxy, distance: proxy.focal.distance(viewer.eyes), offset: Vec3::ZERO }
    }

    pub(crate) fn thing(&self) -> ThingId {
        self.proxy.thing
    }

    /// Returns the world position of the part that is in plain view.
    pub(crate) fn point(&self) -> Vec3 {
        self.proxy.focal + self.offset
    }

    /// Returns half of the target's greatest dimension, in metres.
    pub(crate) fn radius(&self) -> f32 {
        self.proxy.half.max_element()
    }

    pub(crate) fn is_in_box(&self, viewer: Viewer, personality: &Personality) -> bool {
        self.is_in_cube(viewer, personality, personality.detection_radius)
    }

    pub(crate) fn is_just_outside_box(&self, viewer: Viewer, personality: &Personality) -> bool {
        !self.is_in_box(viewer, personality)
            && self.is_in_cube(viewer, personality, exit_range(personality.detection_radius))
    }

    /// Returns whether the target overlaps a cube that has the same centre as the view box.
    fn is_in_cube(&self, viewer: Viewer, personality: &Personality, half_size: f32) -> bool {
        let centre = viewer.box_centre(personality.detection_radius);
        self.proxy.overlaps(&ViewBox { centre, half_size, yaw: viewer.yaw }, viewer.heading)
    }
}

/// Returns whether a thing at `offset` from the viewer may overlap the view box. The test is quick, horizontal and
/// conservative. `reach` is a margin plus the thing's own radius, in metres.
#[inline(always)]
pub(crate) fn is_near_box(offset: Vec2, Heading(ahead): Heading, half_size: f32, reach: f32) -> bool {
    (offset.perp_dot(ahead).abs() <= half_size + reach)
        & ((offset.dot(ahead) - half_size).abs() <= half_size + reach)
}

/// The cone in which a target may be picked. The cone lies well inside `REACHABLE`, or a look could end as soon as it
/// began.
const PICKABLE: Cone = Cone::of(Limits::of_gaze(8.0));
/// The cone in which the head and eyes can follow a target.
pub(crate) const REACHABLE: Cone = Cone::of(Limits::of_gaze(2.0));

/// Returns whether the agent can start a look at a point, if the agent turns its head all the way.
pub(crate) fn is_within_reach(point: Vec3, viewer: Viewer) -> bool {
    PICKABLE.contains(point, viewer)
}
