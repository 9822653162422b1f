//! Decides which solid things are floors, on which agents walk, and which are furniture, which agents walk round.

use glam::{Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::BoundingVolume;
use serde::{Deserialize, Serialize};

use super::body_size::BodySize;
use super::geometry::{Geometry, Solid};
use crate::spatial::{PlacedShape, Shape};

/// A thing that rises no more than this many metres is a rug.
pub(super) const FLUSH: f32 = 0.05;
/// The least metres across a platform.
const PLATFORM_WIDTH: f32 = 1.2;
/// The square metres from which a top is a platform at any height. A double bed is smaller.
const PLATFORM_AREA: f32 = 5.0;
/// The metres up to which a smaller top is a platform too. A bed or a low table is higher.
const KERB: f32 = 0.35;
/// The least metres across a stair.
const STAIR_WIDTH: f32 = 0.15;
/// The widest gap, in metres, between two stairs.
const STAIR_GAP: f32 = 0.3;
/// The number of heights from which solids in a row are stairs. A stool at a table makes two.
const FLIGHT: usize = 3;
/// The most solids that are judged together.
const MAX_GROUP: usize = 24;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Role {
    Furniture,
    /// A flat top to which no step leads, such as a roof.
    Roof,
    /// A top that can be stepped onto, or that slopes.
    Floor,
}

pub(super) fn role_of(solid: Solid, geometry: &Geometry, body: BodySize) -> Role {
    if !may_be_floor(&solid) {
        return Role::Furniture;
    }
    let group = group_of(solid, geometry, body);
    let mut tops: Vec<f32> = group.iter().map(|member| member.shape.span().1).collect();
    tops.sort_by(f32::total_cmp);
    tops.dedup_by(|higher, lower| *higher - *lower < FLUSH);
    let is_floor = tops.len() >= FLIGHT
        && group.iter().any(|member| is_step_from_ground(member, geometry, body))
        || group
            .iter()
            .any(|member| is_platform(member, geometry) || joins_two_levels(member, geometry, body))
        || group.len() == MAX_GROUP && tops.len() >= FLIGHT;
    let is_flat = solid.shape.tilt.is_upright()
        && matches!(solid.shape.shape, Shape::Box { .. } | Shape::Cylinder { .. });
    if !is_floor {
        Role::Furniture
    } else if is_flat && group.len() == 1 && !is_step_from_ground(&solid, geometry, body) {
        Role::Roof
    } else {
        Role::Floor
    }
}

/// Returns a solid and the solids that can be stepped onto from it, one after another.
pub(super) fn group_of(solid: Solid, geometry: &Geometry, body: BodySize) -> Vec<Solid> {
    let mut group = vec![solid];
    let mut next = 0;
    while let Some(&member) = group.get(next).filter(|member| may_be_floor(member)) {
        next += 1;
        let near = geometry.solids_in(member.shape.bounds().loosened(STAIR_GAP.max(body.climb)));
        let mut steps: Vec<Solid> = near
            .filter(|other| {
                !group.contains(other)
                    && may_be_floor(other)
                    && is_next_step(&member.shape, &other.shape, body)
            })
            .collect();
        steps.sort_by_cached_key(Solid::key);
        group.extend(steps.into_iter().take(MAX_GROUP - group.len()));
        if group.len() == MAX_GROUP {
            break;
        }
    }
    group
}

/// A thin wall is never a floor, so that the walls of a house do not make a flight of stairs.
fn may_be_floor(solid: &Solid) -> bool {
    let size = solid.shape.shape.size();
    let width = size.x.min(size.z);
    let is_wall = width <= STAIR_GAP + FLUSH && size.y > 1.5 && size.x.max(size.z) > 3.0;
    solid.walkable.unwrap_or(width >= STAIR_WIDTH && !is_wall)
}

fn is_next_step(one: &PlacedShape, other: &PlacedShape, body: BodySize) -> bool {
    let near = one.nearest_level_point(other.nearest_level_point(one.centre));
    let far = other.nearest_level_point(near);
    (top_at(one, near) - top_at(other, far)).abs() <= body.climb + 1e-3 && near.distance(far) < STAIR_GAP
}

/// Returns the y of a solid's top over a point of its outline.
fn top_at(shape: &PlacedShape, point: Vec3) -> f32 {
    let (bottom, top) = shape.span();
    if shape.tilt.is_upright() {
        return top;
    }
    let inside = point.move_towards(shape.centre.with_y(point.y), 0.1);
    shape
        .entered_at(inside.with_y(top), inside.with_y(bottom))
        .map_or(top, |share| top + (bottom - top) * share)
}

fn is_platform(solid: &Solid, geometry: &Geometry) -> bool {
    let size = solid.shape.shape.size();
    let is_round = matches!(solid.shape.shape, Shape::Ball { .. } | Shape::Capsule { .. });
    let is_ramp = !solid.shape.tilt.is_upright()
        && size.x.min(size.z) >= PLATFORM_WIDTH / 2.0
        && size.x * size.z >= 2.0;
    let is_low =
        || ground_near(geometry, solid.shape.centre, solid).is_some_and(|y| solid.shape.span().1 - y <= KERB);
    let is_wide = size.x.min(size.z) >= PLATFORM_WIDTH && (size.x * size.z >= PLATFORM_AREA || is_low());
    solid.walkable == Some(true) || (!is_round && (is_ramp || is_wide))
}

fn is_step_from_ground(solid: &Solid, geometry: &Geometry, body: BodySize) -> bool {
    ground_beside(solid, geometry)
        .into_iter()
        .flatten()
        .any(|y| solid.shape.span().1 - y <= body.climb + 1e-3)
}

/// Returns whether a solid is a step up to a ledge of the ground, or a plank across a gap in the ground.
fn joins_two_levels(solid: &Solid, geometry: &Geometry, body: BodySize) -> bool {
    let top = solid.shape.span().1;
    let sides = ground_beside(solid, geometry);
    let steps: Vec<f32> =
        sides.into_iter().flatten().filter(|y| (top - y).abs() <= body.climb + 1e-3).collect();
    let under = ground_near(geometry, solid.shape.centre, solid);
    let (low, high) = steps.iter().fold((f32::MAX, f32::MIN), |(low, high), &y| (low.min(y), high.max(y)));
    // On a hillside the ground under a solid lies midway between the two sides. At a ledge it does not.
    let is_ledge =
        high - low > body.climb && under.is_none_or(|y| (y - low.midpoint(high)).abs() > (high - low) / 4.0);
    is_ledge || (!steps.is_empty() && under.is_none_or(|y| high - y > body.climb))
}

/// Returns the y of the ground just outside each of a solid's four sides.
fn ground_beside(solid: &Solid, geometry: &Geometry) -> [Option<f32>; 4] {
    let ahead = Vec2::from_angle(-solid.shape.yaw.to_radians());
    [ahead, ahead.perp(), -ahead, -ahead.perp()].map(|side| {
        let point = solid.shape.centre.xz() + side * (solid.shape.extent_along(side) + STAIR_GAP / 2.0);
        ground_near(geometry, point.extend(0.0).xzy(), solid)
    })
}

/// Returns the y of the ground at a point's (x, z), on the storey of a solid.
fn ground_near(geometry: &Geometry, point: Vec3, solid: &Solid) -> Option<f32> {
    geometry.ground.floor_for(point.with_y(solid.shape.span().1))
}
