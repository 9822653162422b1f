//! One viewer, and one target as it finds it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::attention::settings::personality::Personality;
use crate::base::{AgentId, Angles, Heading, ThingId, pooled};
use crate::components::{Limits, Speed};
use crate::spatial::{SightProxy, ViewBox, exit_range};

#[derive(Clone, Copy)]
pub(crate) struct Viewer {
    pub(crate) agent: AgentId,
    pub(crate) eyes: Vec3,
    pub(crate) yaw: f32,
    pub(crate) heading: Heading,
    pub(crate) pace: Speed,
    pub(crate) walking: bool,
}

impl Viewer {
    pub(crate) fn new(own: &SightProxy, yaw: f32, pace: Speed) -> Self {
        Self {
            agent: AgentId(own.thing.0),
            eyes: own.focal,
            yaw,
            heading: own.heading,
            pace,
            walking: pace.is_walking(),
        }
    }

    /// The direction of a point, measured from the body's heading.
    pub(crate) fn angles_to(self, point: Vec3) -> Angles {
        Angles::of(point - self.eyes).turned(-self.yaw)
    }

    pub(crate) fn view_box(self, personality: &Personality) -> ViewBox {
        ViewBox::ahead_of(self.eyes, self.yaw, personality.detection_radius)
    }

    /// Whether a point is at most these degrees to one side.
    pub(crate) fn has_ahead(self, point: Vec3, degrees: f32) -> bool {
        let way = (point - self.eyes).xz();
        degrees >= 180.0 || way.dot(self.heading.0) >= (Heading::of(degrees).0.y - 1e-6) * way.length()
    }
}

/// [`Limits`] in a form that is tested without working out any angle.
#[derive(Clone, Copy)]
pub(crate) struct Cone {
    sideways_cosine: f32,
    up_sine: f32,
    down_sine: f32,
}

impl Cone {
    pub(crate) const fn of(limits: Limits) -> Self {
        let (up_sine, down_sine) =
            (cosine((90.0 - limits.up).max(0.0)), cosine((90.0 - limits.down).max(0.0)));
        Self { sideways_cosine: cosine(limits.sideways), up_sine, down_sine }
    }

    pub(crate) fn contains(self, point: Vec3, viewer: Viewer) -> bool {
        let way = point - viewer.eyes;
        let (level, length) = (way.xz().length(), way.length());
        (way.xz().dot(viewer.heading.0) >= self.sideways_cosine * level)
            & (way.y <= self.up_sine * length)
            & (-way.y <= self.down_sine * length)
    }
}

/// By its series, since `cos` cannot make a constant.
const fn cosine(degrees: f32) -> f32 {
    let (squared, mut sum, mut term, mut power) =
        (degrees.to_radians() * degrees.to_radians(), 1.0, 1.0, 0.0);
    while power < 20.0 {
        power += 2.0;
        term *= -squared / (power * (power - 1.0));
        sum += term;
    }
    sum
}

/// A lookable target as one viewer finds it.
#[derive(Clone, Copy)]
pub(crate) struct VisibleTarget {
    pub(crate) proxy: SightProxy,
    pub(crate) distance: f32,
    /// From its centre, or an agent's eyes, to a part that is in plain view.
    pub(crate) offset: Vec3,
}

pooled!(VisibleTarget);

impl VisibleTarget {
    pub(crate) fn thing(&self) -> ThingId {
        self.proxy.thing
    }

    /// The part that is in plain view.
    pub(crate) fn point(&self) -> Vec3 {
        self.proxy.focal + self.offset
    }

    /// Half its greatest measure.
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

    /// For a cube that has the same centre as the box.
    fn is_in_cube(&self, viewer: Viewer, personality: &Personality, half_size: f32) -> bool {
        let centre = viewer.eyes + viewer.heading.to_world(Vec3::Z * personality.detection_radius);
        self.proxy.overlaps(&ViewBox { centre, half_size, yaw: viewer.yaw }, viewer.heading)
    }
}

/// A quick test on the level that errs towards yes. `reach` is a margin plus the thing's own radius.
#[inline(always)]
pub(crate) fn is_near_box(way: Vec2, Heading(ahead): Heading, half_size: f32, reach: f32) -> bool {
    (way.perp_dot(ahead).abs() <= half_size + reach)
        & ((way.dot(ahead) - half_size).abs() <= half_size + reach)
}

/// A target is picked well inside what the agent can follow, or the look would end as it began.
const PICKABLE: Cone = Cone::of(Limits::of_gaze(8.0));
pub(crate) const REACHABLE: Cone = Cone::of(Limits::of_gaze(2.0));

/// Whether it can be looked at by an agent that is willing to turn its head all the way.
pub(crate) fn is_within_reach(point: Vec3, viewer: Viewer) -> bool {
    PICKABLE.contains(point, viewer)
}
