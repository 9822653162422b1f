//! Makes two streams of walkers take turns where a passage is too narrow for two.
//!
//! A passage is found when a walker gets stuck in it. From then on the passage works like a traffic light.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::doorways::{crossing, distance_to_segment};
use super::navmesh::{NavMesh, NavPoint};
use crate::base::{Clock, Tick};
use crate::components::FAR_UPDATE_SECONDS;
use crate::spatial::CellGrid;

/// The width of the navmesh, in radii of a body, below which two walkers cannot pass in comfort.
const NARROW: f32 = 2.1;
/// The metres between the samples that measure a passage's length, and the most samples in each direction.
const SAMPLE_STEP: f32 = 0.25;
const MAX_SAMPLES: usize = 60;
/// The metres before a passage from which a walker minds its turn.
const APPROACH: f32 = 3.0;
/// The most metres between the points by which a passage is found in the grid.
const GRID_SPACING: f32 = 2.0;
/// The metres from a passage's middle line within which a walker is inside.
const INSIDE: f32 = 0.6;
/// The metres that a waiting walker keeps back from the entrance, and to the side of the way out.
const WAIT_BACK: f32 = 1.0;
const WAIT_ASIDE: f32 = 0.9;
/// The most seconds of one turn while others wait, and the most seconds for the last walkers to get out.
const TURN_SECONDS: f32 = 5.0;
const CLEARING_SECONDS: f32 = 15.0;
/// The seconds for which a claim counts. A far walker claims less often than others.
const CLAIM_SECONDS: f32 = FAR_UPDATE_SECONDS + 0.05;
/// The seconds after which a passage that nobody uses is forgotten.
const FORGET_SECONDS: f32 = 60.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Bottleneck {
    /// The middles of the two ends, as (x, z). Direction 0 leads from the first end to the second.
    ends: [Vec2; 2],
    height: f32,
    /// The direction whose turn it is.
    green: usize,
    /// Whether the turn is over, and only the walkers that are inside may go on.
    is_clearing: bool,
    /// The tick in which the turn, or its clearing, began.
    since: Tick,
    /// For each direction, the last tick in which a walker was near, and the last in which one was inside.
    approached: [Option<Tick>; 2],
    occupied: [Option<Tick>; 2],
}

/// One walker's report that it wants to pass.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    index: usize,
    direction: usize,
    is_inside: bool,
}

/// Returns the width of the navmesh through a point along a unit vector, and the middle of that width.
fn width_at(mesh: &NavMesh, point: NavPoint, across: Vec2) -> (f32, NavPoint) {
    let most = 1.1 * NARROW * mesh.body.radius;
    let [one, other] = [across, -across].map(|way| mesh.clearance_towards(point, way, most));
    (one + other, mesh.raycast(point, point.at + DVec2::from(across * (one - other) / 2.0)).0)
}

impl Bottleneck {
    /// Looks for a narrow passage at some points along a walker's way. The walker goes along `heading`, and gets
    /// the first turn.
    pub(super) fn find(mesh: &NavMesh, way: impl Iterator<Item = NavPoint>, heading: Vec2) -> Option<Self> {
        let narrow = NARROW * mesh.body.radius;
        let directions = (0..12).map(|step| Vec2::from_angle(step as f32 * std::f32::consts::PI / 12.0));
        let widths = way
            .flat_map(|point| directions.clone().map(move |across| (width_at(mesh, point, across), across)));
        // The corner of a room is narrow too, but leads nowhere.
        let is_passage = |&((width, middle), across): &((f32, NavPoint), Vec2)| {
            width < narrow
                && [across.perp(), -across.perp()]
                    .iter()
                    .all(|&way| mesh.clearance_towards(middle, way, narrow) > 0.9 * narrow)
        };
        let ((_, middle), across) = widths.filter(is_passage).min_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
        let along = across.perp() * across.perp().dot(heading).signum();
        let ends = [-along, along].map(|way| {
            let mut end = middle;
            for _ in 0..MAX_SAMPLES {
                let (next, wall) = mesh.raycast(end, end.at + DVec2::from(way * SAMPLE_STEP));
                let (width, centred) = width_at(mesh, next, across);
                if wall.is_some() || width >= narrow {
                    break;
                }
                end = centred;
            }
            end.at.as_vec2() + way * SAMPLE_STEP / 2.0
        });
        let height = mesh.rough_height(middle);
        Some(Self {
            ends,
            height,
            green: 0,
            is_clearing: false,
            since: Tick::default(),
            approached: [None; 2],
            occupied: [None; 2],
        })
    }

    fn axis(&self) -> Vec2 {
        (self.ends[1] - self.ends[0]).normalize_or(Vec2::X)
    }

    fn distance_to(&self, feet: Vec3) -> f32 {
        let is_on_storey = (feet.y - self.height).abs() < 1.5 + self.ends[0].distance(self.ends[1]) / 2.0;
        if is_on_storey { distance_to_segment(feet.xz(), self.ends[0], self.ends[1]) } else { f32::MAX }
    }

    /// Returns the direction in which a walker's way leads through the passage.
    fn direction_of(&self, feet: Vec3, corners: impl Iterator<Item = Vec2>) -> Option<usize> {
        let axis = self.axis();
        let mut from = feet.xz();
        for to in corners.take(8) {
            let direction = usize::from((to - from).dot(axis) < 0.0);
            let exit = self.ends[1 - direction] + axis * if direction == 0 { 0.3 } else { -0.3 };
            let line = |middle: Vec2| [middle - axis.perp() * 0.8, middle + axis.perp() * 0.8];
            let is_inside = distance_to_segment(from, self.ends[0], self.ends[1]) < INSIDE;
            let leaves = is_inside && crossing(from, to, line(exit)).is_some();
            if leaves || crossing(from, to, line(self.ends[0].midpoint(self.ends[1]))).is_some() {
                return Some(direction);
            }
            from = to;
        }
        None
    }

    /// Returns the offset by which a waiting walker should move to leave the way out free.
    fn way_aside(&self, direction: usize, mesh: &NavMesh, here: NavPoint) -> Vec2 {
        let back = self.axis() * if direction == 0 { -1.0 } else { 1.0 };
        let offset = here.at.as_vec2() - self.ends[direction];
        let scale = (mesh.body.radius / 0.3).max(1.0);
        let lacking_back = (WAIT_BACK * scale - offset.dot(back)).max(0.0);
        let sides = [back.perp(), -back.perp()].map(|side| {
            let lacking = (WAIT_ASIDE * scale - offset.dot(side)).max(0.0);
            let room = mesh.clearance_towards(here, side, lacking);
            (side * room, lacking + 4.0 * (lacking - room))
        });
        back * lacking_back + if sides[0].1 <= sides[1].1 { sides[0].0 } else { sides[1].0 }
    }

    fn update(&mut self, clock: Clock) {
        let is_fresh = |tick: Option<Tick>| tick.is_some_and(|tick| !clock.has_passed(CLAIM_SECONDS, tick));
        let is_turn_over =
            !is_fresh(self.approached[self.green]) || clock.has_passed(TURN_SECONDS, self.since);
        if !self.is_clearing && is_fresh(self.approached[1 - self.green]) && is_turn_over {
            self.is_clearing = true;
            self.since = clock.now();
        }
        if self.is_clearing
            && (!is_fresh(self.occupied[self.green]) || clock.has_passed(CLEARING_SECONDS, self.since))
        {
            self.is_clearing = false;
            self.green = 1 - self.green;
            self.since = clock.now();
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Bottlenecks {
    all: Vec<Bottleneck>,
    /// Points along each passage, at most `GRID_SPACING` apart, each with the passage's index.
    grid: CellGrid<(Vec2, usize)>,
}

impl Bottlenecks {
    /// Returns the passages within `metres` of a walker, each with its index and its distance.
    #[inline]
    fn near(&self, feet: Vec3, metres: f32) -> SmallVec<[(usize, &Bottleneck, f32); 2]> {
        let mut near = SmallVec::new();
        if !self.all.is_empty() {
            let reach = metres + GRID_SPACING / 2.0;
            let is_near = |&(point, _): &(Vec2, usize)| point.distance_squared(feet.xz()) < reach * reach;
            self.grid.query((feet.xz() - reach, feet.xz() + reach), is_near, |&(_, index)| {
                let passage = &self.all[index];
                near.extend(
                    Some((index, passage, passage.distance_to(feet)))
                        .filter(|&(.., distance)| distance < metres),
                );
            });
        }
        near
    }

    fn reindex(&mut self) {
        let points =
            self.all.iter().enumerate().flat_map(|(index, &Bottleneck { ends: [start, end], .. })| {
                let count = (start.distance(end) / GRID_SPACING).ceil().max(1.0);
                (0..count as u32).map(move |step| (start.lerp(end, (step as f32 + 0.5) / count), index))
            });
        self.grid.fill(2.0 * APPROACH, &points.collect::<Vec<_>>(), |&(point, _)| point);
    }
    pub(super) fn is_near(&self, feet: Vec3) -> bool {
        !self.near(feet, 2.0 * INSIDE).is_empty()
    }

    /// Returns a walker's claim on the nearest passage that its way leads through. If the walker must wait, this also
    /// returns the offset by which it should get out of the way.
    #[inline]
    pub(super) fn claim<I: Iterator<Item = Vec2>>(
        &self,
        mesh: &NavMesh,
        here: NavPoint,
        feet: Vec3,
        corners: impl Fn() -> I,
    ) -> Option<(Claim, Option<Vec2>)> {
        let ahead = self.near(feet, APPROACH).into_iter().filter_map(|(index, it, distance)| {
            Some((index, it, distance, it.direction_of(feet, corners())?))
        });
        let (index, passage, distance, direction) = ahead.min_by(|a, b| a.2.total_cmp(&b.2))?;
        let is_inside = distance < INSIDE;
        let may_go = direction == passage.green && (is_inside || !passage.is_clearing);
        Some((
            Claim { index, direction, is_inside },
            (!may_go).then(|| passage.way_aside(direction, mesh, here)),
        ))
    }

    pub(super) fn add(&mut self, passage: Bottleneck, clock: Clock) {
        if !self.is_near(passage.ends[0].midpoint(passage.ends[1]).extend(passage.height).xzy()) {
            self.all.push(Bottleneck {
                since: clock.now(),
                approached: [Some(clock.now()), None],
                ..passage
            });
            self.reindex();
        }
    }

    pub(super) fn note(&mut self, Claim { index, direction, is_inside }: Claim, clock: Clock) {
        let passage = &mut self.all[index];
        passage.approached[direction] = Some(clock.now());
        if is_inside {
            passage.occupied[direction] = Some(clock.now());
        }
    }

    /// Switches turns. Call it once in a tick, after all the claims.
    pub(super) fn update(&mut self, clock: Clock) {
        let count = self.all.len();
        self.all.retain_mut(|passage| {
            passage.update(clock);
            passage.approached.iter().flatten().any(|&tick| !clock.has_passed(FORGET_SECONDS, tick))
        });
        if self.all.len() < count {
            self.reindex();
        }
    }
}
