//! What a walker does about the doors, the narrow passages and the standing agents on its path.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::state::StepContext;
use crate::navigation::bottleneck::Bottleneck;
use crate::navigation::doorways::{Doorway, crossing};
use crate::navigation::navmesh::NavPoint;
use crate::navigation::neighbours::{Neighbours, Stance};
use crate::navigation::path_follower::PathFollower;
use crate::navigation::requests::Request;

/// The metres from a door, beyond the leaf's width, within which a walker minds the door.
pub(super) const DOOR_RANGE: f32 = 2.0;
/// The metres before its waiting place at which a walker opens a door.
const OPENING_LEAD: f32 = 0.7;
/// The seconds without progress after which a walker looks for the cause, and the seconds between looks.
const STUCK_SECONDS: f32 = 0.5;
/// The seconds without progress after which a walker looks for another way past an agent that stays put.
const REROUTE_SECONDS: f32 = 1.5;
/// The metres within which an agent that stands in a passage is asked to step aside before the walker gets there.
const ASKING_DISTANCE: f32 = 2.0;
/// The radians by which a walker prefers the side of a group that it has already chosen.
const SIDE_BIAS: f32 = 0.6;

impl StepContext<'_> {
    /// Opens the doors that the path leads through. Returns the metres that the walker may go before it must wait.
    pub(super) fn metres_to_closed_door(&mut self, follower: &PathFollower, feet: Vec3) -> Option<f32> {
        let metres_to = |doorway: &Doorway| {
            let (mut from, mut metres) = (feet.xz(), 0.0);
            for to in follower.corners().take(6) {
                if let Some(share) = crossing(from, to, doorway.ends) {
                    return Some(metres + share * from.distance(to));
                }
                metres += from.distance(to);
                from = to;
            }
            None
        };
        let ahead =
            self.doorways.near(feet, DOOR_RANGE).into_iter().filter_map(|it| Some((it, metres_to(it)?)));
        let (doorway, metres) = ahead.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let free = metres - doorway.waiting_distance(feet.xz(), self.nav.mesh.body.radius);
        if free < OPENING_LEAD {
            self.batch.ask(Request::OpenDoor(doorway.thing));
        }
        (!doorway.is_locked).then_some(free.max(0.0))
    }

    /// Returns whether a closed door bars a step. A walker that walks into a door opens it.
    pub(super) fn is_barred_by_door(&mut self, feet: Vec3, step: Vec2) -> bool {
        let radius = self.nav.mesh.body.radius;
        let near = self.doorways.near(feet, radius + step.length());
        let (from, to) = (feet.xz(), feet.xz() + step);
        if let Some(doorway) = near.iter().find(|doorway| doorway.blocks_step(from, to, radius)) {
            self.batch.ask(Request::OpenDoor(doorway.thing));
            return true;
        }
        near.iter().any(|doorway| doorway.sweep_blocks_step(from, to, radius))
    }

    /// Returns the direction in which a walker gets out of the way of a swinging leaf, if the walker is in the way.
    pub(super) fn way_out_of_sweep(&self, feet: Vec3) -> Option<Vec2> {
        let radius = self.nav.mesh.body.radius;
        self.doorways
            .near(feet, radius)
            .into_iter()
            .find_map(|it| it.way_out_of_sweep(feet.xz(), radius)?.try_normalize())
    }

    /// Claims a turn at a narrow passage. If the walker must wait, returns the offset by which it should move aside.
    pub(super) fn wait_for_turn(
        &mut self,
        follower: &PathFollower,
        here: NavPoint,
        feet: Vec3,
    ) -> Option<Vec2> {
        let (claim, aside) = self.bottlenecks.claim(self.nav.mesh, here, feet, || follower.corners())?;
        self.batch.ask(Request::Claim(claim));
        aside
    }

    /// Looks for what keeps a walker that has stalled from getting on, and asks for whatever would help.
    pub(super) fn resolve_stall(
        &mut self,
        follower: &mut PathFollower,
        neighbours: &Neighbours,
        here: NavPoint,
        feet: Vec3,
    ) {
        if follower.stalled < STUCK_SECONDS || !follower.is_diagnosis_due(STUCK_SECONDS) {
            return;
        }
        let heading =
            follower.next_corner().map_or(Vec2::ZERO, |corner| (corner - feet.xz()).normalize_or_zero());
        for blocker in neighbours.blockers(heading) {
            match blocker.stance {
                Stance::Idle => self.batch.ask(Request::StepAside(blocker.index)),
                Stance::Fixed if follower.stalled > REROUTE_SECONDS => {
                    follower.avoid(here.at + DVec2::from(blocker.offset))
                }
                Stance::Fixed | Stance::Walking | Stance::GivingWay => {}
            }
        }
        if neighbours.anyone_is_walking() && !self.nav.is_deck && !self.bottlenecks.is_near(feet) {
            let way = follower.samples(self.nav.mesh, here, 0.3).take(6).map(|(point, _)| point);
            if let Some(passage) = Bottleneck::find(self.nav.mesh, way, heading) {
                self.batch.ask(Request::NewBottleneck(passage));
            }
        }
    }

    /// Returns the turn, in radians, that takes a walker round the standing agents in its way. `before` is the turn
    /// that the walker chose last. Where there is no room on either side, the first agent is asked to step aside.
    pub(super) fn detour(
        &mut self,
        neighbours: &Neighbours,
        here: NavPoint,
        heading: Vec2,
        remaining: f32,
        before: f32,
    ) -> Option<f32> {
        let group = neighbours.group_ahead(heading, remaining)?;
        let has_room = |&turn: &f32| {
            let metres = group.distance + self.nav.mesh.body.radius;
            self.nav.mesh.clearance_towards(here, Vec2::from_angle(turn).rotate(heading), metres)
                > 0.95 * metres
        };
        let cost = |turn: f32| turn.abs() - if turn * before > 0.0 { SIDE_BIAS } else { 0.0 };
        let [first, second] = group.turns;
        let turn = if cost(first) <= cost(second) { [first, second] } else { [second, first] }
            .into_iter()
            .find(has_room);
        if let Some(idler) = group.idler.filter(|_| turn.is_none() && group.distance < ASKING_DISTANCE) {
            self.batch.ask(Request::StepAside(idler));
        }
        turn
    }
}
