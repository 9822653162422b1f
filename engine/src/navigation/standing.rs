//! Finds where an agent should stand to be at a goal: on a point, beside a thing, or where it can sit down.

use std::f32::consts::TAU;

use glam::{DVec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::nav_query::NavQuery;
use super::navmesh::NavPoint;
use crate::base::{Heading, ThingId};
use crate::components::Transform;
use crate::spatial::{PlacedShape, STEP_UP};

/// The metres that the place beside a thing may lie off the navmesh. That place may be in the middle of a table.
const THING_TOLERANCE: f32 = 2.0;
/// The metres beyond the wanted gap at which a thing is out of an arm's reach.
const ARM_SLACK: f32 = 0.55;
/// The height of the chest, as a share of the body's height. The chest must have a clear line to a thing.
const CHEST: f32 = 0.82;
const SIDES_TRIED: u8 = 8;
/// The metres that a place must keep from every place that is taken.
const MIN_SPACING: f64 = 0.6;
/// The metres from a seat's outline at which an agent stands to sit down, and the metres by which it may miss that.
const SEAT_GAP: f32 = 0.35;
const SEAT_TOLERANCE: f32 = 0.6;
/// The metres behind a seat's front edge at which an agent sits.
const SEAT_DEPTH: f32 = 0.24;
/// The ways onto a seat, in degrees from its front, each with the metres of walking that avoiding it is worth.
const SEAT_ENTRIES: [(f32, f32); 6] =
    [(0.0, 0.0), (90.0, 5.0), (-90.0, 5.0), (135.0, 12.0), (-135.0, 12.0), (180.0, 20.0)];

pub(super) const NO_WAY: &str =
    "there is no way there: it is walled in, or the way is too steep, low or narrow";

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Goal {
    Point(Vec3),
    /// A place `gap` metres from a thing's outline, on whichever side is best.
    Beside {
        thing: ThingId,
        shape: PlacedShape,
        gap: f32,
    },
    /// A place from which a seat can be sat on.
    Seat {
        thing: ThingId,
        shape: PlacedShape,
    },
    /// The place that is as far from `from` towards `to` as walls allow.
    Towards {
        from: Vec3,
        to: Vec3,
    },
}

impl Goal {
    pub(super) fn position(&self) -> Vec3 {
        match *self {
            Self::Point(point) | Self::Towards { from: point, .. } => point,
            Self::Beside { shape, .. } | Self::Seat { shape, .. } => shape.centre,
        }
    }

    /// Moves the goal with a platform that has gone from one transform to another.
    pub(super) fn carry(&mut self, before: Transform, now: Transform) {
        let carried = |point: Vec3| now.point_to_world(before.point_to_local(point));
        match self {
            Self::Point(point) => *point = carried(*point),
            Self::Towards { from, to } => [*from, *to] = [carried(*from), carried(*to)],
            Self::Beside { shape, .. } | Self::Seat { shape, .. } => {
                *shape = shape.placed_at(now.to_world(before.to_local(shape.transform())));
            }
        }
    }
}

/// Returns the point of a seat's top that is sat on.
pub(crate) fn seat_point(seat: &PlacedShape) -> Vec3 {
    let half = seat.shape.size() / 2.0;
    seat.transform().point_to_world(Vec3::new(0.0, half.y, (half.z - SEAT_DEPTH).max(0.0)))
}

impl NavQuery<'_> {
    pub(crate) fn can_reach(self, from: Vec3, goal: Goal) -> bool {
        self.nav_point_under(from).is_some_and(|start| self.resolve(goal, start, from, &[]).is_ok())
    }

    /// Returns the point to walk to from `start`, or the reason why there is none. `feet` is the walker's position.
    /// A place at a thing or a seat is never near any of `taken`.
    pub(super) fn resolve(
        self,
        goal: Goal,
        start: NavPoint,
        feet: Vec3,
        taken: &[DVec2],
    ) -> Result<NavPoint, String> {
        let on_my_island = |point: Vec3| {
            let (nav_point, _) = self.locate(point, |_| true).ok_or_else(|| {
                format!("there is no ground to stand on at ({:.1}, {:.1}, {:.1})", point.x, point.y, point.z)
            })?;
            if self.mesh.are_connected(start, nav_point) { Ok(nav_point) } else { Err(NO_WAY.to_owned()) }
        };
        let is_free = |nav_point: NavPoint| {
            self.mesh.are_connected(start, nav_point)
                && taken.iter().all(|at| at.distance(nav_point.at) > MIN_SPACING)
        };
        let found = match goal {
            Goal::Point(point) => on_my_island(point),
            Goal::Towards { from, to } => {
                on_my_island(from).map(|from| self.mesh.raycast(from, to.xz().into()).0)
            }
            Goal::Beside { thing, shape, gap } => {
                self.beside(thing, shape, gap, feet, is_free).ok_or_else(|| NO_WAY.into())
            }
            Goal::Seat { thing, shape } => {
                self.seat_entry(thing, shape, feet, is_free).ok_or_else(|| NO_WAY.into())
            }
        };
        found.map_err(|reason| {
            if self.is_deck {
                "it rides on a platform that is moving, and cannot get there".into()
            } else {
                reason
            }
        })
    }

    /// Returns whether an agent that stands at `feet` has no wall or floor between its chest and a thing.
    pub(crate) fn has_clear_reach(self, feet: Vec3, thing: Option<ThingId>, shape: PlacedShape) -> bool {
        let chest = feet + Vec3::Y * CHEST * self.mesh.body.height;
        let (bottom, top) = shape.span();
        let touch =
            shape.nearest_level_point(feet).with_y(chest.y.clamp(bottom, top)).move_towards(chest, 0.05);
        // The table that a thing stands on is reached over, but the floor of the storey above is not.
        let support = self.space.solid_at(shape.centre.with_y(bottom - 0.05));
        let table = support.filter(|&it| self.space.solid_shape(it).is_some_and(|it| it.span().0 < chest.y));
        !self.space.is_walled(chest, touch, &[thing, table])
    }

    /// Returns whether the goal is a place beside a thing, and an agent that stands at `feet` can reach that thing.
    pub(super) fn is_in_arms_reach(self, goal: Goal, feet: Vec3) -> bool {
        let Goal::Beside { thing, shape, gap } = goal else { return false };
        shape.nearest_level_point(feet).distance(feet) <= gap + ARM_SLACK
            && self.has_clear_reach(feet, Some(thing), shape)
    }

    fn beside(
        self,
        thing: ThingId,
        shape: PlacedShape,
        gap: f32,
        feet: Vec3,
        is_free: impl Fn(NavPoint) -> bool,
    ) -> Option<NavPoint> {
        let size = shape.shape.size();
        let (bottom, top) = shape.span();
        // For one direction of approach, this returns a point, its cost, and whether the point is exactly where it was
        // wanted.
        let coming_from = |from: Vec3| {
            let wanted = shape.nearest_level_point(from).move_towards(from, gap).with_y(bottom);
            // The search starts inside the thing's own height, or a lamp would find the floor above its ceiling.
            let floor = self.space.floor_below_within(wanted, ((top - bottom) / 2.0).min(STEP_UP));
            let is_usable =
                |nav_point, stand| is_free(nav_point) && self.has_clear_reach(stand, Some(thing), shape);
            let wanted = wanted.with_y(floor.unwrap_or(bottom));
            let (nav_point, stand) = self.nearest(wanted, THING_TOLERANCE * self.scale(), is_usable)?;
            let apart = shape.nearest_level_point(stand).distance(stand);
            let cost = feet.distance(stand)
                + 4.0 * apart
                + if apart > gap + ARM_SLACK { 1000.0 * apart } else { 0.0 };
            Some((nav_point, cost, stand.xz().distance(wanted.xz()) < 0.01))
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

    /// Returns whether an agent can slide from where it stands onto a seat, without passing through a wall or a table.
    pub(crate) fn can_sit_from(self, feet: Vec3, thing: ThingId, seat: &PlacedShape) -> bool {
        let top = seat_point(seat);
        let height = self.mesh.body.height;
        let is_clear_at = |rise: f32| {
            let to = top + Vec3::Y * rise;
            // A chair may be pushed in under its table.
            !self.space.is_walled(feet.with_y(to.y), to, &[Some(thing), self.space.solid_at(to)])
        };
        (0.0..height.max(1.0)).contains(&(top.y - feet.y + 0.05))
            && seat.nearest_level_point(feet).distance(feet)
                <= (SEAT_GAP + SEAT_TOLERANCE + 0.2) * self.scale()
            && (1..=12).all(|step| is_clear_at(step as f32 * height / 34.0))
    }

    /// Returns where an agent that starts on a seat stands when it gets up.
    pub(crate) fn place_to_sit_from(self, thing: ThingId, seat: PlacedShape) -> Vec3 {
        let ahead =
            seat.centre + Heading::of(seat.yaw).to_world(Vec3::Z) * (seat.shape.size().z / 2.0 + SEAT_GAP);
        let on_floor = || ahead.with_y(self.space.floor_below_within(ahead, 0.0).unwrap_or(seat.span().0));
        self.seat_entry(thing, seat, ahead, |_| true).map_or_else(on_floor, |entry| self.position_of(entry))
    }

    fn seat_entry(
        self,
        thing: ThingId,
        seat: PlacedShape,
        feet: Vec3,
        is_free: impl Fn(NavPoint) -> bool,
    ) -> Option<NavPoint> {
        let top = seat_point(&seat);
        let entries = SEAT_ENTRIES.into_iter().filter_map(|(degrees, penalty)| {
            let far =
                top + Heading::of(seat.yaw + degrees).to_world(Vec3::Z) * (seat.shape.size().length() + 1.0);
            let wanted = seat.nearest_level_point(far).move_towards(far, SEAT_GAP * self.scale());
            let wanted = wanted.with_y(self.space.floor_below_within(wanted, 0.0).unwrap_or(seat.span().0));
            let is_usable = |nav_point, stand| is_free(nav_point) && self.can_sit_from(stand, thing, &seat);
            let (nav_point, stand) = self.nearest(wanted, SEAT_TOLERANCE * self.scale(), is_usable)?;
            Some((nav_point, penalty + 30.0 * stand.xz().distance(wanted.xz()) + feet.distance(stand)))
        });
        entries.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(nav_point, _)| nav_point)
    }
}
