//! Scatters each crowd's members over the free ground in the crowd's area.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rand::RngExt;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::crowd::{Crowd, CrowdEntry};
use super::scene_desc::Scene;
use crate::base::{Purpose, Rng, stream};
use crate::components::ThingKind;
use crate::config::Diagnostic;
use crate::navigation::{BakedMeshes, Island, NavMesh};
use crate::spatial::Ground;

/// The metres between the centres of two agents, which is the gap that walkers keep where there is room.
const SPACING: f32 = 0.6;
/// The metres between two floors at which agents on those floors are out of each other's way.
const STOREY: f32 = 1.7;
/// The metres by which the navmesh may lie above or below the real floor.
const FLOOR_TOLERANCE: f32 = 0.8;
/// The number of random spots that a member tries before the area counts as full.
const TRIES: usize = 100;
/// The number of random spots that a member tries once the whole ground is full, and members may overlap.
const LAST_TRIES: usize = 20;
/// The number of random samples by which the sizes of the islands in an area are compared.
const ISLAND_SAMPLES: usize = 256;
/// An island with less than this fraction of the largest island's area is taken for a closed room or a roof.
const MIN_ISLAND_SHARE: f32 = 2.0 / 3.0;

/// A horizontal rectangle, in (x, z).
#[derive(Clone, Copy, PartialEq)]
struct Area {
    min: Vec2,
    max: Vec2,
}

impl Area {
    fn of(ground: &Ground) -> Self {
        let (min, max) = ground.bounds().unwrap_or((Vec3::MIN, Vec3::MAX));
        Self { min: min.xz(), max: max.xz() }
    }

    fn size(self) -> Vec2 {
        self.max - self.min
    }

    fn clamped_to(self, bounds: Self) -> Self {
        Self { min: self.min.clamp(bounds.min, bounds.max), max: self.max.clamp(bounds.min, bounds.max) }
    }

    fn grown(self) -> Self {
        let margin = (0.02 * self.size().min_element()).max(SPACING);
        Self { min: self.min - margin, max: self.max + margin }
    }

    fn random_point(self, random: &mut Rng) -> Vec2 {
        self.min + self.size() * Vec2::new(random.random(), random.random())
    }
}

impl CrowdEntry {
    fn area(&self) -> Area {
        Area { min: self.centre.xz() - self.crowd.size / 2.0, max: self.centre.xz() + self.crowd.size / 2.0 }
    }
}

/// A grid of the foot positions of the agents that have been placed.
#[derive(Default)]
struct Occupancy(FxHashMap<IVec2, SmallVec<[Vec3; 2]>>);

impl Occupancy {
    fn cell(point: Vec2) -> IVec2 {
        (point / (2.0 * SPACING)).floor().as_ivec2()
    }

    fn insert(&mut self, feet: Vec3) {
        self.0.entry(Self::cell(feet.xz())).or_default().push(feet);
    }

    fn is_free(&self, feet: Vec3) -> bool {
        let corner = Self::cell(feet.xz() - SPACING);
        // A damaged save can put a member in the last cell.
        let cells = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|step| self.0.get(&corner.saturating_add(step)));
        let mut near = cells.into_iter().flatten().flatten();
        near.all(|other| other.xz().distance(feet.xz()) >= SPACING || (other.y - feet.y).abs() >= STOREY)
    }
}

/// Finds the spots for one crowd.
struct Scatter<'a> {
    ground: &'a Ground,
    navmesh: &'a NavMesh,
    /// The y that the scene gives the crowd, which only selects the storey.
    height: f32,
    area: Area,
    /// The islands on which members may stand. An empty list allows every island.
    islands: Vec<Island>,
    /// Whether a member has found no free spot anywhere on the ground.
    is_full: bool,
}

impl<'a> Scatter<'a> {
    fn new(entry: &CrowdEntry, ground: &'a Ground, navmesh: &'a NavMesh) -> Self {
        let area = entry.area().clamped_to(Area::of(ground));
        let mut scatter =
            Self { ground, navmesh, height: entry.centre.y, area, islands: Vec::new(), is_full: false };
        let mut random = stream(0, "", Purpose::Scatter);
        let mut samples = BTreeMap::<Island, f32>::new();
        for island in (0..ISLAND_SAMPLES).filter_map(|_| scatter.island_at(area.random_point(&mut random))) {
            *samples.entry(island).or_default() += 1.0;
        }
        let largest = samples.values().copied().fold(0.0, f32::max);
        samples.retain(|_, count| *count >= MIN_ISLAND_SHARE * largest);
        scatter.islands = samples.into_keys().collect();
        scatter
    }

    fn at(&self, point: Vec2) -> Vec3 {
        Vec3::new(point.x, self.height, point.y)
    }

    /// Returns the island of the floor that an agent put at `point` would stand on, if that floor is walkable.
    fn island_at(&self, point: Vec2) -> Option<Island> {
        let ground = self.ground.floor_for(self.at(point))?;
        let heights = ground - FLOOR_TOLERANCE..=ground.max(self.height) + FLOOR_TOLERANCE;
        self.navmesh.highest_island_at(point, heights)
    }

    fn is_walkable(&self, point: Vec2) -> bool {
        let is_allowed = |island| self.islands.is_empty() || self.islands.contains(&island);
        self.navmesh.is_empty() || self.island_at(point).is_some_and(is_allowed)
    }

    fn is_free(&self, spot: Vec2, taken: &Occupancy) -> bool {
        taken.is_free(feet(self.at(spot), self.ground)) && self.is_walkable(spot)
    }

    fn find_spot(&mut self, random: &mut Rng, taken: &Occupancy) -> Vec2 {
        while !self.is_full {
            let mut spots = (0..TRIES).map(|_| self.area.random_point(random));
            if let Some(spot) = spots.find(|&spot| self.is_free(spot, taken)) {
                return spot;
            }
            let grown = self.area.grown().clamped_to(Area::of(self.ground));
            self.is_full = std::mem::replace(&mut self.area, grown) == grown;
        }
        let mut spots = (0..LAST_TRIES).map(|_| self.area.random_point(random));
        spots.find(|&spot| self.is_walkable(spot)).unwrap_or(self.area.min.midpoint(self.area.max))
    }

    fn warning(&self, entry: &CrowdEntry) -> Option<Diagnostic> {
        let CrowdEntry { name, crowd: Crowd { count, size }, .. } = entry;
        let used = self.area.size();
        let on_ground = entry.area().clamped_to(Area::of(self.ground));
        let (message, help) = if self.is_full {
            (
                format!(
                    "the {count} members of `{name}` do not fit on the free ground, and some stand in each other"
                ),
                "lower its `count`, or make the ground larger".into(),
            )
        } else if (on_ground.size() + SPACING).element_product() < (size + SPACING).element_product() / 2.0
            || !entry
                .centre
                .xz()
                .abs_diff_eq(on_ground.min.midpoint(on_ground.max), size.max_element() / 2.0 + SPACING)
        {
            (
                format!(
                    "most of the area of `{name}` lies off the ground, so its members are put on the rest"
                ),
                "check its `at` and its `size`".into(),
            )
        } else if self.area != on_ground {
            (
                format!(
                    "the {count} members of `{name}` do not fit on the free ground in {} m by {} m",
                    size.x, size.y
                ),
                format!(
                    "they are spread further; write `size: ({}, {})`, or lower its `count`",
                    used.x.ceil(),
                    used.y.ceil()
                ),
            )
        } else {
            return None;
        };
        Some(entry.written_at.problem(message).with_help(help).into_warning())
    }
}

fn feet(at: Vec3, ground: &Ground) -> Vec3 {
    at.with_y(ground.floor_for(at).unwrap_or(at.y))
}

impl Scene {
    /// Places each crowd's members, and returns a warning for each crowd or agent that does not fit.
    ///
    /// `before` is the version of the scene that is in effect. A member keeps its spot from that version if the spot is
    /// still free.
    pub(crate) fn scatter_crowds(
        &mut self,
        meshes: &BakedMeshes,
        seed: u64,
        before: &Self,
    ) -> Vec<Diagnostic> {
        self.scattered_by = Some(seed);
        let ground = &self.built_ground;
        let mut taken = Occupancy::default();
        let mut warnings = Vec::new();
        let singles =
            self.things.values().filter(|spec| spec.kind == ThingKind::Agent && !spec.is_of_a_crowd);
        for agent in singles.filter(|_| !self.crowds.is_empty()) {
            taken.insert(feet(agent.at, ground));
        }
        let mut scatters: Vec<_> = self
            .crowds
            .iter()
            .map(|entry| Scatter::new(entry, ground, meshes.for_body(entry.body)))
            .collect();
        // Members that keep their spots are placed first, so that no member that has to move takes those spots.
        let mut kept = FxHashMap::default();
        for (entry, scatter) in
            self.crowds.iter().zip(&scatters).filter(|_| before.scattered_by == Some(seed))
        {
            let is_same = |old: &CrowdEntry| old.name == entry.name && old.area() == entry.area();
            if !before.crowds.iter().any(is_same) {
                continue;
            }
            for name in entry.member_names() {
                let former = before.things.get(&name).map(|old| old.at.xz());
                if let Some(spot) = former.filter(|&spot| scatter.is_free(spot, &taken)) {
                    taken.insert(feet(scatter.at(spot), ground));
                    kept.insert(name, spot);
                }
            }
        }
        for (entry, scatter) in self.crowds.iter().zip(&mut scatters) {
            for name in entry.member_names() {
                let Some(member) = self.things.get_mut(&name) else { break };
                let mut random = stream(seed, &name, Purpose::Scatter);
                let yaw = random.random_range(-180.0..180.0);
                let spot = kept.get(&name).copied().unwrap_or_else(|| scatter.find_spot(&mut random, &taken));
                member.at = scatter.at(spot);
                if !entry.has_yaw {
                    member.yaw = Some(yaw);
                }
                if !scatter.is_full && !kept.contains_key(&name) {
                    taken.insert(feet(member.at, ground));
                }
            }
            warnings.extend(scatter.warning(entry));
        }
        warnings.extend(self.find_oversized(meshes));
        warnings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spot_beyond_the_last_cell_is_free_until_it_is_taken() {
        for feet in [Vec3::splat(1e30), Vec3::splat(-1e30)] {
            let mut taken = Occupancy::default();
            assert!(taken.is_free(feet));
            taken.insert(feet);
            assert!(!taken.is_free(feet));
        }
    }
}
