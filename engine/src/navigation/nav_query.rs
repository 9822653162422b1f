//! Navmesh queries, which find where on the navmesh a point is.

use glam::{Vec3, Vec3Swizzles};

use super::navmesh::{NavMesh, NavPoint};
use crate::base::{Rng, in_disc};
use crate::spatial::Space;

/// The metres that a goal point may lie off the navmesh and still be reached, since the navmesh keeps clear of walls.
const POINT_TOLERANCE: f32 = 1.0;
/// The metres that an agent may stand off the navmesh, as when it has been put inside a solid.
const AGENT_TOLERANCE: f32 = 3.0;
/// A floor is on another storey if it is further above or below than these metres plus the horizontal distance.
const STOREY: f32 = 1.5;
const RANDOM_TRIES: usize = 30;

/// One navmesh, with the space that it was made from.
#[derive(Clone, Copy)]
pub(crate) struct NavQuery<'a> {
    pub(super) mesh: &'a NavMesh,
    /// A `NavPoint` from a navmesh with another id is not valid on this navmesh.
    pub(super) mesh_id: u32,
    /// Whether the navmesh is the top of a moving platform.
    pub(super) is_deck: bool,
    /// Whether the navmesh is still being built for the first time.
    pub(super) is_new: bool,
    /// Whether the navmesh shows the solids as they are, so that a path that is not found does not exist.
    pub(super) is_settled: bool,
    pub(crate) space: &'a Space,
}

impl NavQuery<'_> {
    /// Returns the factor by which distances that suit a human grow for this navmesh's body.
    pub(super) fn scale(self) -> f32 {
        (self.mesh.body.radius / 0.3).max(1.0)
    }

    pub(super) fn nav_point_under(self, feet: Vec3) -> Option<NavPoint> {
        let feet = feet.with_y(self.floor_below(feet).unwrap_or(feet.y));
        let radius = AGENT_TOLERANCE * self.scale();
        // Most agents stand on the navmesh, and a small search finds that quickly.
        let found = self.nearest(feet, 1e-3, |_, _| true).filter(|(_, floor)| (floor.y - feet.y).abs() < 0.1);
        let found = found.or_else(|| self.nearest(feet, radius, |_, floor| self.is_in_reach(feet, floor)));
        found.or_else(|| self.nearest(feet, radius, |_, _| true)).map(|(nav_point, _)| nav_point)
    }

    /// Returns the navmesh point for a goal point, with its true position. No wall lies between the two points.
    pub(super) fn locate(
        self,
        point: Vec3,
        is_wanted: impl Fn(NavPoint) -> bool,
    ) -> Option<(NavPoint, Vec3)> {
        let point = point.with_y(self.floor_below(point).unwrap_or(point.y));
        let radius = POINT_TOLERANCE * self.scale();
        self.nearest(point, radius, |nav_point, floor| is_wanted(nav_point) && self.is_in_reach(point, floor))
    }

    /// Returns a random point on the ground that can be walked to from `from`, and is horizontally within `radius`
    /// metres of `centre`.
    pub(crate) fn random_point(
        self,
        from: Vec3,
        centre: Vec3,
        radius: f32,
        random: &mut Rng,
    ) -> Option<Vec3> {
        self.random_nav_point(self.nav_point_under(from)?, centre, radius, random).map(|(_, point)| point)
    }

    pub(super) fn random_nav_point(
        self,
        start: NavPoint,
        centre: Vec3,
        radius: f32,
        random: &mut Rng,
    ) -> Option<(NavPoint, Vec3)> {
        (0..RANDOM_TRIES).find_map(|_| {
            let point = centre + in_disc(radius, random);
            let point = point.with_y(self.floor_below(point).unwrap_or(point.y));
            let is_reachable = |nav_point, _| self.mesh.are_connected(start, nav_point);
            let found = self.nearest(point, POINT_TOLERANCE * self.scale(), is_reachable);
            found.filter(|(_, point)| point.xz().distance(centre.xz()) <= radius + 0.01)
        })
    }

    /// Returns the y of the surface that this navmesh's body would stand on if it were put at a point.
    pub(super) fn floor_below(self, point: Vec3) -> Option<f32> {
        self.space.floor_below_within(point, self.mesh.body.step_up())
    }

    /// Returns the y of the floor at a point that is roughly on the floor.
    pub(super) fn floor_near(self, point: Vec3) -> Option<f32> {
        self.space.floor_near_within(point, self.mesh.body.step_up())
    }

    /// Returns the true position of a navmesh point. The navmesh's own heights are rough.
    pub(super) fn position_of(self, nav_point: NavPoint) -> Vec3 {
        let rough = nav_point.at.as_vec2().extend(self.mesh.rough_height(nav_point)).xzy();
        if self.mesh.is_level(nav_point) {
            rough
        } else {
            rough.with_y(self.floor_near(rough).unwrap_or(rough.y))
        }
    }

    /// Returns the wanted navmesh point that is nearest to a point on the floor, with its true position.
    pub(super) fn nearest(
        self,
        point: Vec3,
        radius: f32,
        is_wanted: impl Fn(NavPoint, Vec3) -> bool,
    ) -> Option<(NavPoint, Vec3)> {
        let mut best: Option<(f32, NavPoint, Vec3)> = None;
        for &(nav_point, distance) in self.mesh.nearest_points(point.xz().into(), radius.into()).iter() {
            if best.is_some_and(|(cost, ..)| cost <= distance) {
                break;
            }
            let position = self.position_of(nav_point);
            let rise = (position.y - point.y).abs();
            let cost = distance + 2.0 * (rise - distance - 0.1).max(0.0);
            if rise <= STOREY * self.scale() + distance
                && best.is_none_or(|(least, ..)| cost < least)
                && is_wanted(nav_point, position)
            {
                best = Some((cost, nav_point, position));
            }
        }
        best.map(|(_, nav_point, position)| (nav_point, position))
    }

    /// Returns whether no wall or floor lies between two points on floors. A solid that holds `point` does not count.
    fn is_in_reach(self, point: Vec3, floor: Vec3) -> bool {
        let lift = Vec3::Y * 0.6 * self.mesh.body.height;
        let [from, to] = [point + lift, floor + lift];
        from.distance(to) < 0.01 || !self.space.is_walled(to, from, &[self.space.solid_at(from)])
    }
}
