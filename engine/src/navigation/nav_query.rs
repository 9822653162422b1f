//! Where on the navmesh a point or a thing is, and where to stand to be at it.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::navmesh::{BakeProgress, NavMesh, NavMeshInput, NavPoint};
use crate::base::{Rng, ThingId, in_disc};
use crate::spatial::{Ground, PlacedShape, Space};

/// Metres that a point may lie off the navmesh, which keeps clear of walls, and still be reached.
const POINT_TOLERANCE: f32 = 1.0;
/// The same for the place beside a thing, which may be in the middle of a table.
const THING_TOLERANCE: f32 = 2.0;
/// The same for an agent that has been put inside something.
const AGENT_TOLERANCE: f32 = 3.0;
/// A floor further above or below than this, plus the level distance, is another storey.
const STOREY: f32 = 1.5;
/// The height from which an agent must have a clear line to what it walks up to.
const CHEST: f32 = 1.4;
const SIDES_TRIED: u8 = 8;
const RANDOM_TRIES: usize = 30;
const ELBOW_ROOM: f64 = 0.6;

/// The navmesh in use, and what it was baked from.
#[derive(Default)]
pub(crate) struct Navigation {
    pub(crate) input: Option<NavMeshInput>,
    mesh: Arc<NavMesh>,
    /// Spots on an earlier mesh mean nothing on this one.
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
        // The ground was baked when the scene was loaded. If a moved thing spoils that, the old mesh serves.
        if self.input.as_ref() != Some(&input)
            && let Ok(mesh) = input.bake(&BakeProgress::default())
        {
            self.install(input, Arc::new(mesh));
        }
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = ([Vec3; 2], bool)> {
        self.mesh.drawing()
    }

    pub(crate) fn over<'a>(&'a self, space: &'a Space) -> NavQuery<'a> {
        NavQuery { mesh: &self.mesh, version: self.version, space }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    Point(Vec3),
    /// `gap` metres from the thing's outline, on whichever side is best.
    Beside {
        thing: ThingId,
        shape: PlacedShape,
        gap: f32,
    },
    /// As far from one point towards the other as walls allow.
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
    pub(super) fn footing(self, position: Vec3) -> Option<NavPoint> {
        self.locate(position, AGENT_TOLERANCE, None).map(|(spot, _)| spot)
    }

    pub(crate) fn can_reach(self, from: Vec3, goal: Goal) -> bool {
        self.footing(from).is_some_and(|start| self.resolve(goal, start, from).is_ok())
    }

    /// A point on the ground, level within `radius` of `centre`, that can be walked to from `from`.
    pub(crate) fn random_point(
        self,
        from: Vec3,
        centre: Vec3,
        radius: f32,
        random: &mut Rng,
    ) -> Option<Vec3> {
        self.random_spot(self.footing(from)?, centre, radius, random).map(|(_, point)| point)
    }

    pub(super) fn random_spot(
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

    /// The floor under a point that is on the navmesh, and roughly at its height.
    pub(super) fn floor_on_mesh(self, point: Vec3) -> f32 {
        if self.mesh.is_level { 0.0 } else { self.space.floor_near(point).unwrap_or(point.y) }
    }

    /// The spot to walk to from `start`, where the walker's feet are at `feet`, or why there is none.
    pub(super) fn resolve(self, goal: Goal, start: NavPoint, feet: Vec3) -> Result<NavPoint, String> {
        let on_my_island = |point: Vec3| {
            let (spot, _) = self.locate(point, POINT_TOLERANCE, None).ok_or_else(|| {
                format!("there is no ground to stand on at ({:.1}, {:.1}, {:.1})", point.x, point.y, point.z)
            })?;
            Some(spot).filter(|&spot| self.mesh.are_connected(start, spot)).ok_or_else(|| NO_WAY.to_owned())
        };
        match goal {
            Goal::Point(point) => on_my_island(point),
            Goal::Towards { from, to } => Ok(self.mesh.cast(on_my_island(from)?, to.xz().into()).0),
            Goal::Beside { thing, shape, gap } => {
                self.beside(thing, shape, gap, (start, feet), &[]).ok_or_else(|| NO_WAY.into())
            }
        }
    }

    /// The best spot to stand at a thing, other than those near any of `taken`.
    pub(super) fn beside(
        self,
        thing: ThingId,
        shape: PlacedShape,
        gap: f32,
        (start, feet): (NavPoint, Vec3),
        taken: &[NavPoint],
    ) -> Option<NavPoint> {
        let size = shape.shape.size();
        let bottom = shape.centre.y - size.y / 2.0;
        let ignored = [Some(thing), self.space.solid_at(shape.centre.with_y(bottom - 0.05))];
        // Each gives a spot, its cost, and whether it is just where it was wanted.
        let coming_from = |from: Vec3| {
            let wanted = shape.nearest_level_point(from).move_towards(from, gap).with_y(bottom);
            let (spot, stand) = self.locate(wanted, THING_TOLERANCE, Some(start))?;
            let (chest, edge) = (stand + Vec3::Y * CHEST, shape.nearest_level_point(stand));
            let touch = edge.with_y(chest.y.clamp(bottom, bottom + size.y)).move_towards(chest, 0.05);
            let cost = feet.distance(stand) + 4.0 * edge.distance(stand);
            let is_free = taken.iter().all(|other| other.at.distance(spot.at) > ELBOW_ROOM);
            (is_free && !self.space.is_walled(chest, touch, &ignored))
                .then(|| (spot, cost, stand.xz().distance(wanted.xz()) < 0.01))
        };
        let direct = coming_from(feet);
        if let Some((spot, _, true)) = direct {
            return Some(spot);
        }
        let sides = (0..SIDES_TRIED).filter_map(|side| {
            let (x, z) = (TAU * f32::from(side) / f32::from(SIDES_TRIED) + shape.yaw.to_radians()).sin_cos();
            coming_from(shape.centre + Vec3::new(x, 0.0, z) * (size.length() + gap))
        });
        direct.into_iter().chain(sides).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(spot, ..)| spot)
    }

    /// The nearest spot to the floor under `point`, and where it truly is: the navmesh's heights are rough.
    fn locate(self, point: Vec3, radius: f32, reachable_from: Option<NavPoint>) -> Option<(NavPoint, Vec3)> {
        let point = point.with_y(self.space.floor_below(point).unwrap_or(point.y));
        let mut near = self.mesh.nearest_spots(point.xz().into(), radius.into());
        near.retain(|&(spot, _)| reachable_from.is_none_or(|start| self.mesh.are_connected(start, spot)));
        let mut best: Option<(f32, NavPoint, Vec3)> = None;
        for &(spot, distance) in near.iter() {
            if best.is_some_and(|(cost, ..)| cost <= distance) {
                break;
            }
            let rough = self.mesh.rough_position(spot);
            let position = rough.with_y(self.floor_on_mesh(rough));
            let rise = (position.y - point.y).abs();
            let cost = distance + 2.0 * (rise - distance - 0.1).max(0.0);
            if rise <= STOREY + distance && best.is_none_or(|(least, ..)| cost < least) {
                best = Some((cost, spot, position));
            }
        }
        best.map(|(_, spot, position)| (spot, position))
    }
}

const NO_WAY: &str = "there is no way there: it is walled in, or the way is too steep, low or narrow";
