//! An idle agent steps aside for a walker that cannot get past, and goes back afterwards.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::orders::Order;
use super::state::{Support, Walker, Yielding};

use crate::base::wrap_degrees;
use crate::components::Transform;
use crate::navigation::doorways::distance_to_segment;
use crate::navigation::nav_query::NavQuery;
use crate::navigation::neighbours::{NeighbourGrid, Neighbours};
use crate::navigation::path_follower::{PathFollower, WalkSettings};
use crate::navigation::standing::Goal;

/// The metres between the places along the walker's path that are tried, and the most places.
const SPACING: f32 = 0.3;
const MAX_PLACES: usize = 40;
/// The metres, beyond both bodies' radii, that the agent gets off the walker's path.
const MARGIN: f32 = 0.15;
/// The seconds for which nobody must have been passing before the agent goes back.
const QUIET_SECONDS: f32 = 1.0;

impl Walker {
    /// Returns the nearest free place, beside this walker's path, to which an agent in the way could step.
    pub(in crate::navigation) fn find_place_aside(
        &self,
        blocker: Vec3,
        blocker_radius: f32,
        nav: NavQuery<'_>,
        agents: &NeighbourGrid,
    ) -> Option<Vec3> {
        let (follower, here) = self.follower().zip(self.nav_point)?;
        let gap = self.body.radius + blocker_radius + MARGIN;
        let is_off_path = |point: Vec3| {
            let mut from = here.at.as_vec2();
            follower
                .corners()
                .all(|to| distance_to_segment(point.xz(), std::mem::replace(&mut from, to), to) > 0.85 * gap)
        };
        // Only places beyond the agent count, since the agent cannot pass the walker either.
        let reach = blocker.xz().distance(here.at.as_vec2()) - SPACING;
        let last = follower.end().and_then(|end| nav.mesh.point_at(end));
        let samples = follower.samples(nav.mesh, here, SPACING).take(MAX_PLACES);
        let beyond = samples.skip_while(|(point, _)| (point.at.distance(here.at) as f32) < reach);
        let sideways = beyond.flat_map(|(point, way)| [(point, way.perp()), (point, -way.perp())]);
        let round_the_end = last.into_iter().flat_map(|end| {
            (0..8).map(move |it| (end, glam::Vec2::from_angle(it as f32 * std::f32::consts::FRAC_PI_4)))
        });
        let places = sideways.chain(round_the_end).map(|(point, side)| {
            nav.position_of(nav.mesh.raycast(point, point.at + DVec2::from(side * gap)).0)
        });
        let free =
            places.filter(|&place| is_off_path(place) && !agents.is_taken(place, blocker_radius, blocker));
        free.min_by(|a, b| a.distance(blocker).total_cmp(&b.distance(blocker)))
    }

    /// Makes an idle agent that stands at `home` walk to a place, and back when nobody is passing any more.
    pub(in crate::navigation) fn step_aside(&mut self, place: Vec3, home: Transform) {
        if matches!(self.order, Order::None | Order::Failed(_))
            && self.yielding.is_none()
            && self.support != Support::Parent
        {
            self.give(walk_to(place));
            self.yielding = Some(Box::new(Yielding { home, quiet_for: Some(0.0) }));
        }
    }

    /// Makes this walker look for a way that does not lead past an agent.
    pub(in crate::navigation) fn avoid(&mut self, blocker: Vec3) {
        if let Order::Walk(follower) = &mut self.order {
            follower.avoid(blocker.xz().into());
        }
    }

    pub(super) fn update_yielding(
        &mut self,
        transform: Transform,
        neighbours: Option<&Neighbours>,
        seconds: f32,
    ) {
        let Some(yielding) = &mut self.yielding else { return };
        let is_still = matches!(self.order, Order::None | Order::Failed(_));
        match &mut yielding.quiet_for {
            Some(quiet_for) if neighbours.is_some_and(Neighbours::anyone_is_walking) => *quiet_for = 0.0,
            Some(quiet_for) if *quiet_for < QUIET_SECONDS || !is_still => *quiet_for += seconds,
            Some(_) => {
                yielding.quiet_for = None;
                self.order = walk_to(yielding.home.position);
            }
            None if is_still => {
                let degrees = wrap_degrees(yielding.home.yaw - transform.yaw);
                if degrees.abs() < 0.5 {
                    self.give(Order::None)
                } else {
                    self.order = Order::Turn(degrees, self.top_turn_speed)
                }
            }
            None => {}
        }
    }
}

fn walk_to(place: Vec3) -> Order {
    Order::Walk(PathFollower::new(Goal::Point(place), None, WalkSettings::default()))
}
