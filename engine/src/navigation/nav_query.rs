//! Navmesh queries, which find where a point is on the navmesh and where an agent should stand to be beside a thing.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::navmesh::{BakeProgress, NavMesh, NavMeshInput, NavPoint};
use crate::base::{Rng, ThingId, in_disc};
use crate::spatial::{Ground, PlacedShape, Space};

/// The metres that a goal point may lie off the navmesh and still be reached, since the navmesh keeps clear of walls.
const POINT_TOLERANCE: f32 = 1.0;
/// The metres that the place beside a thing may lie off the navmesh. That place may be in the middle of a table.
const THING_TOLERANCE: f32 = 2.0;
/// The metres that an agent may stand off the navmesh, as when it has been put inside a solid.
const AGENT_TOLERANCE: f32 = 3.0;
/// A floor is on another storey if it is further above or below than these metres plus the horizontal distance.
const STOREY: f32 = 1.5;
/// The height in metres from which an agent must have a clear line to the thing that it walks up to.
const CHEST_HEIGHT: f32 = 1.4;
const SIDES_TRIED: u8 = 8;
const RANDOM_TRIES: usize = 30;
/// The metres that a place beside a thing must keep from every place that is taken.
const MIN_SPACING: f64 = 0.6;

/// The navmesh in use, and the input that it was baked from.
#[derive(Default)]
pub(crate) struct Navigation {
    pub(crate) input: Option<NavMeshInput>,
    mesh: Arc<NavMesh>,
    /// Counts the navmeshes installed so far. A `NavPoint` from an earlier navmesh is not valid on this one.
    version: u32,
}

impl Navigation {
    pub(crate) fn install(&mut self, input: NavMeshInput, mesh: Arc<NavMesh>) {
        *self = Self { input: Some(input), mesh, version: self.version + 1 };
    }

    /// Bakes the navmesh again if the solids or the ground differ from those that it was baked from.
    ///
    /// The bake happens within the tick, so that a script that moves a door gives the same result in every run.
    pub(crate) fn update(&mut self, ground: &Ground, solids: impl Iterator<Item = PlacedShape>) {
        if *ground == Ground::Host && self.input.as_ref().is_some_and(|it| it.ground == Ground::Host) {
            return;
        }
        let input = NavMeshInput { ground: ground.clone(), solids: solids.collect() };
        // The ground baked without error when the scene was loaded. If a moved thing makes the bake fail, the old
        // navmesh stays in use.
        if self.input.as_ref() != Some(&input)
            && let Ok(mesh) = input.bake(&BakeProgress::default())
        {
            self.install(input, Arc::new(mesh));
        }
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = ([Vec3; 2], bool)> {
        self.mesh.debug_edges()
    }

    pub(crate) fn over<'a>(&'a self, space: &'a Space) -> NavQuery<'a> {
        NavQuery { mesh: &self.mesh, version: self.version, space }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    Point(Vec3),
    /// A place `gap` metres from a thing's outline, on whichever side is best.
    Beside {
        thing: ThingId,
        shape: PlacedShape,
        gap: f32,
    },
    /// The place that is as far from `from` towards `to` as walls allow.
    Towards {
        from: Vec3,
        to: Vec3,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct NavQuery<'a> {
    pub(super) mesh: &'a NavMesh,
    pub(super) version: u32,
    pub(crate) space: &'a Space,
}

impl NavQuery<'_> {
    pub(super) fn nav_point_under(self, position: Vec3) -> Option<NavPoint> {
        self.locate(position, AGENT_TOLERANCE, None).map(|(nav_point, _)| nav_point)
    }

    pub(crate) fn can_reach(self, from: Vec3, goal: Goal) -> bool {
        self.nav_point_under(from).is_some_and(|start| self.resolve(goal, start, from).is_ok())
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
            let found = self.locate(centre + in_disc(radius, random), POINT_TOLERANCE, Some(start));
            found.filter(|(_, point)| point.xz().distance(centre.xz()) <= radius + 0.01)
        })
    }

    /// Returns the y of the floor under a point that is on the navmesh and roughly at the navmesh's height.
    pub(super) fn floor_on_mesh(self, point: Vec3) -> f32 {
        if self.mesh.is_level { 0.0 } else { self.space.floor_near(point).unwrap_or(point.y) }
    }

    /// Returns the point to walk to from `start`, or the reason why there is none. `feet` is the walker's position.
    pub(super) fn resolve(self, goal: Goal, start: NavPoint, feet: Vec3) -> Result<NavPoint, String> {
        let on_my_island = |point: Vec3| {
            let (nav_point, _) = self.locate(point, POINT_TOLERANCE, None).ok_or_else(|| {
                format!("there is no ground to stand on at ({:.1}, {:.1}, {:.1})", point.x, point.y, point.z)
            })?;
            Some(nav_point)
                .filter(|&nav_point| self.mesh.are_connected(start, nav_point))
                .ok_or_else(|| NO_WAY.to_owned())
        };
        match goal {
            Goal::Point(point) => on_my_island(point),
            Goal::Towards { from, to } => Ok(self.mesh.raycast(on_my_island(from)?, to.xz().into()).0),
            Goal::Beside { thing, shape, gap } => {
                self.beside(thing, shape, gap, start, feet, &[]).ok_or_else(|| NO_WAY.into())
            }
        }
    }

    /// Returns the best point at which to stand beside a thing, leaving out points near any of `taken`.
    pub(super) fn beside(
        self,
        thing: ThingId,
        shape: PlacedShape,
        gap: f32,
        start: NavPoint,
        feet: Vec3,
        taken: &[NavPoint],
    ) -> Option<NavPoint> {
        let size = shape.shape.size();
        let bottom = shape.centre.y - size.y / 2.0;
        let ignored = [Some(thing), self.space.solid_at(shape.centre.with_y(bottom - 0.05))];
        // For one direction of approach, this returns a point, its cost, and whether the point is exactly where it was
        // wanted.
        let coming_from = |from: Vec3| {
            let wanted = shape.nearest_level_point(from).move_towards(from, gap).with_y(bottom);
            let (nav_point, stand) = self.locate(wanted, THING_TOLERANCE, Some(start))?;
            let chest = stand + Vec3::Y * CHEST_HEIGHT;
            let edge = shape.nearest_level_point(stand);
            let touch = edge.with_y(chest.y.clamp(bottom, bottom + size.y)).move_towards(chest, 0.05);
            let cost = feet.distance(stand) + 4.0 * edge.distance(stand);
            let is_free = taken.iter().all(|other| other.at.distance(nav_point.at) > MIN_SPACING);
            (is_free && !self.space.is_walled(chest, touch, &ignored))
                .then(|| (nav_point, cost, stand.xz().distance(wanted.xz()) < 0.01))
        };
        let direct = coming_from(feet);
        if let Some((nav_point, _, true)) = direct {
            return Some(nav_point);
        }
        let sides = (0..SIDES_TRIED).filter_map(|side| {
            let (x, z) = (TAU * f32::from(side) / f32::from(SIDES_TRIED) + shape.yaw.to_radians()).sin_cos();
            coming_from(shape.centre + Vec3::new(x, 0.0, z) * (size.length() + gap))
        });
        direct.into_iter().chain(sides).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(nav_point, ..)| nav_point)
    }

    /// Returns the navmesh point that is nearest to the floor under `point`. Also returns that point's true position,
    /// because the navmesh's heights are rough.
    fn locate(self, point: Vec3, radius: f32, reachable_from: Option<NavPoint>) -> Option<(NavPoint, Vec3)> {
        let point = point.with_y(self.space.floor_below(point).unwrap_or(point.y));
        let mut near = self.mesh.nearest_points(point.xz().into(), radius.into());
        near.retain(|&(nav_point, _)| {
            reachable_from.is_none_or(|start| self.mesh.are_connected(start, nav_point))
        });
        let mut best: Option<(f32, NavPoint, Vec3)> = None;
        for &(nav_point, distance) in near.iter() {
            if best.is_some_and(|(cost, ..)| cost <= distance) {
                break;
            }
            let rough = self.mesh.rough_position(nav_point);
            let position = rough.with_y(self.floor_on_mesh(rough));
            let rise = (position.y - point.y).abs();
            let cost = distance + 2.0 * (rise - distance - 0.1).max(0.0);
            if rise <= STOREY + distance && best.is_none_or(|(least, ..)| cost < least) {
                best = Some((cost, nav_point, position));
            }
        }
        best.map(|(_, nav_point, position)| (nav_point, position))
    }
}

const NO_WAY: &str = "there is no way there: it is walled in, or the way is too steep, low or narrow";
