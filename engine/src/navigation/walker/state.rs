//! The `Walker` component, and the orders that tasks give it.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::orders::{Order, Roam};
use crate::base::ThingId;
use crate::components::{Speed, Transform};
use crate::navigation::NavMesh;
use crate::navigation::bottleneck::Bottlenecks;
use crate::navigation::doorways::Doorways;
use crate::navigation::nav_query::NavQuery;
use crate::navigation::navmesh::{BodySize, NavPoint, Search};
use crate::navigation::neighbours::{Closeness, MoveState, Neighbours, Stance};
use crate::navigation::path_follower::{PathFollower, PlanStatus, WalkSettings};
use crate::navigation::requests::BatchContext;
use crate::navigation::standing::Goal;

/// The seconds for which a walker leaves its yaw alone after a script or the game has set the yaw.
const YAW_HOLD_SECONDS: f32 = 0.25;
/// The share of its walking speed that a crouched agent has.
const CROUCHED_SPEED: f32 = 0.55;
/// The degrees a second at which an idle agent steps round after a look.
const STEP_ROUND_SPEED: f32 = 90.0;

pub(super) const NO_FOOTING: &str = match cfg!(feature = "navmesh") {
    true => "the agent is not on any ground that can be walked on",
    false => "this build of the engine walks nobody; switch on its cargo feature `navmesh`",
};
pub(super) const IS_CARRIED: &str = "it is fixed to its parent; set its `parent` to `()` first";

/// What an agent's feet are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Support {
    #[default]
    Ground,
    /// The top of a solid thing that carries the agent. The agent can walk on it, and off it.
    Platform(ThingId),
    /// Nothing: the agent is fixed to a parent.
    Parent,
}

/// How a walker decided to avoid its neighbours when it last checked them. The decision holds until the next check.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(in crate::navigation) struct Avoidance {
    pub(in crate::navigation) closeness: Closeness,
    /// The rotation by which the walker turns aside, as a cosine and a sine.
    pub(super) sidestep: Option<Vec2>,
    /// The velocity that replaces the wanted velocity, if the wanted velocity would cause a collision.
    pub(super) velocity: Option<Vec2>,
    /// The velocity with which the walker gets out of the way, while it waits for its turn at a narrow passage.
    pub(super) waiting: Option<Vec2>,
    pub(super) is_among_movers: bool,
    pub(super) is_near_door: bool,
    /// Whether the walker has been stuck for so long that it slips past other walkers.
    pub(super) is_slipping: bool,
}

/// The state of an idle agent that has stepped aside, and will go back.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Yielding {
    pub(super) home: Transform,
    /// The seconds for which nobody has been passing. `None` once the agent is on its way back.
    pub(super) quiet_for: Option<f32>,
}

/// All that one walker reads in one step.
pub(in crate::navigation) struct StepContext<'a> {
    pub(in crate::navigation) nav: NavQuery<'a>,
    /// The walker's neighbours, if the walker checks them in this tick.
    pub(in crate::navigation) neighbours: Option<&'a Neighbours>,
    pub(in crate::navigation) doorways: &'a Doorways,
    pub(in crate::navigation) bottlenecks: &'a Bottlenecks,
    pub(in crate::navigation) batch: &'a mut BatchContext,
    pub(in crate::navigation) seconds: f32,
}

/// The position and the navmesh for which a walker's `nav_point` was found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Located {
    pub(super) position: Vec3,
    pub(super) mesh_id: u32,
    pub(super) revision: u32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Walker {
    /// Whether the player steers the agent while no task moves it.
    pub(crate) is_player: bool,
    /// The agent's own speed, in metres a second.
    pub(crate) walk_speed: f32,
    pub(crate) body: BodySize,
    pub(crate) support: Support,
    /// The direction in which the player steers, as (x, z). Its length is at most 1.
    pub(crate) steering: Vec2,
    /// Whether the agent follows another, and so steps aside for walkers even while it has nowhere to go.
    pub(crate) is_following: bool,
    /// Whether a task sleeps until the walker has carried out its order.
    pub(crate) is_awaited: bool,
    pub(in crate::navigation) is_crouched: bool,
    pub(in crate::navigation) velocity: Vec2,
    pub(in crate::navigation) avoidance: Avoidance,
    pub(super) order: Order,
    pub(super) yielding: Option<Box<Yielding>>,
    /// The degrees a second at which the body turns now.
    pub(super) turn_speed: f32,
    /// The most degrees a second at which the body turns, unless a task sets a speed.
    pub(crate) top_turn_speed: f32,
    /// The seconds for which the walker still leaves its yaw alone.
    pub(super) yaw_held_for: f32,
    /// The agent's place on the navmesh. It is in `f64`, or small steps far from the origin would be rounded away.
    pub(super) nav_point: Option<NavPoint>,
    /// The metres that the walker can go from `nav_point` without asking the navmesh.
    pub(super) clearance: f32,
    /// Whether the walker goes straight on at full speed, with nothing to mind before it next checks its neighbours.
    pub(super) is_cruising: bool,
    /// Whether the last step slid along a wall.
    pub(super) has_met_wall: bool,
    /// The offset from `nav_point` to an agent that was put off the navmesh. The offset shrinks as the agent walks.
    pub(super) off_mesh: Vec2,
    pub(super) located: Option<Located>,
}

impl Walker {
    pub(crate) fn new(walk_speed: f32, top_turn_speed: f32, is_player: bool) -> Self {
        Self { walk_speed, is_player, top_turn_speed, ..Self::default() }
    }

    /// Returns the metres a second at which the agent walks, unless a task sets a speed.
    pub(super) fn own_speed(&self) -> f32 {
        if self.is_crouched { CROUCHED_SPEED * self.walk_speed } else { self.walk_speed }
    }

    pub(crate) fn set_is_player(&mut self, is_player: bool) {
        if std::mem::replace(&mut self.is_player, is_player) != is_player {
            self.located = None;
            if !matches!(self.order, Order::None) {
                self.give(Order::Failed("the scene gave the agent another driver".into()));
            }
        }
    }

    /// Starts a walk, or heads for where the goal of the present walk has moved to. The error is the reason why the
    /// walk cannot be done.
    pub(crate) fn walk(
        &mut self,
        goal: Goal,
        settings: WalkSettings,
        transform: &mut Transform,
        nav: NavQuery<'_>,
    ) -> Result<(), String> {
        if self.support == Support::Parent {
            return Err(IS_CARRIED.into());
        }
        let start = transform.tilt.is_upright().then(|| self.footing(transform, nav).ok_or(NO_FOOTING));
        let end = start.map(|start| nav.resolve(goal, start?, transform.position, &[])).transpose();
        // A navmesh that is being rebuilt may have a way a moment later.
        let end = end.or_else(|reason| if nav.is_settled { Err(reason) } else { Ok(None) })?;
        let end = end.map(|end| nav.mesh.waypoint(end));
        match &mut self.order {
            Order::Walk(follower) if self.yielding.is_none() => {
                follower.retarget(goal, end, settings);
                if self.is_following {
                    follower.reset_progress();
                }
                self.is_cruising = false;
            }
            _ => self.give(Order::Walk(PathFollower::new(goal, end, settings))),
        }
        Ok(())
    }

    /// Changes the speed of the present walk, in metres a second.
    pub(crate) fn set_speed(&mut self, speed: f32) {
        if let Order::Walk(follower) = &mut self.order {
            follower.settings.speed = Some(speed);
            self.is_cruising = false;
        }
    }

    pub(crate) fn roam(&mut self, roam: Roam) {
        self.give(Order::Roam(roam));
    }

    /// Turns by `degrees` to the left, at `speed` degrees a second or else at the agent's own speed.
    pub(crate) fn turn(&mut self, degrees: f32, speed: Option<f32>) {
        self.give(Order::Turn(degrees, speed.unwrap_or(self.top_turn_speed)));
    }

    /// Turns an agent that has nothing else to do with its feet, at the easy pace of a body that follows its eyes.
    pub(crate) fn step_round(&mut self, degrees: f32) {
        let is_free =
            matches!(self.order, Order::None | Order::Failed(_)) && !self.is_active() && !self.is_player;
        if is_free && self.support != Support::Parent && self.yaw_held_for == 0.0 {
            self.turn(degrees, Some(self.top_turn_speed.min(STEP_ROUND_SPEED)));
        }
    }

    pub(crate) fn stop(&mut self) {
        self.give(Order::None);
        self.is_following = false;
    }

    pub(super) fn give(&mut self, order: Order) {
        self.order = order;
        self.yielding = None;
        self.reset_avoidance();
    }

    /// Makes the walker check its neighbours again. Call it when the agent has been moved from outside.
    pub(crate) fn reset_avoidance(&mut self) {
        self.avoidance = Avoidance::default();
        self.is_cruising = false;
    }

    /// Makes the walker leave its yaw alone for a moment, because something else has set the yaw.
    pub(crate) fn hold_yaw(&mut self) {
        self.yaw_held_for = YAW_HOLD_SECONDS;
    }

    /// Returns whether the last order has been carried out, or the reason why it never will be.
    pub(crate) fn has_finished(&self) -> Result<bool, String> {
        match &self.order {
            _ if self.yielding.is_some() => Ok(true),
            Order::Failed(reason) => Err(reason.clone()),
            order => Ok(matches!(order, Order::None)),
        }
    }

    pub(crate) fn left_to_turn(&self) -> f32 {
        self.turn_order().unwrap_or(0.0)
    }

    /// Returns the degrees to the left that are still to turn, if the walker has been told to turn.
    pub(in crate::navigation) fn turn_order(&self) -> Option<f32> {
        if let Order::Turn(degrees, _) = self.order { Some(degrees) } else { None }
    }

    pub(in crate::navigation) fn follower(&self) -> Option<&PathFollower> {
        if let Order::Walk(follower) = &self.order { Some(follower) } else { None }
    }

    pub(in crate::navigation) fn is_active(&self) -> bool {
        matches!(self.order, Order::Walk(_) | Order::Roam(_))
            || self.is_following
            || self.yielding.is_some()
            || (self.is_player && (self.steering != Vec2::ZERO || self.velocity != Vec2::ZERO))
    }

    pub(in crate::navigation) fn rest(&mut self) -> Speed {
        self.velocity = Vec2::ZERO;
        self.turn_speed = 0.0;
        self.avoidance = Avoidance::default();
        Speed(0.0)
    }

    /// Returns whether the walker has yet to carry out its last order.
    pub(in crate::navigation) fn is_busy(&self) -> bool {
        !matches!(self.order, Order::None | Order::Failed(_)) && self.yielding.is_none()
    }

    pub(in crate::navigation) fn move_state(&self, is_seated: bool) -> MoveState {
        let is_busy = self.is_busy();
        let stance = if is_seated || self.support == Support::Parent {
            Stance::Fixed
        } else if self.is_active() {
            if is_busy { Stance::Walking } else { Stance::GivingWay }
        } else if is_busy || self.is_player {
            Stance::Fixed
        } else {
            Stance::Idle
        };
        MoveState { velocity: self.velocity, radius: self.body.radius, stance, is_cruising: self.is_cruising }
    }

    /// Goes on with the walker's long path search. Returns whether the search needs more of a later tick's budget.
    pub(in crate::navigation) fn continue_search(
        &mut self,
        search: &mut Search,
        nav: NavQuery<'_>,
        budget: &mut u32,
    ) -> bool {
        let is_current = |it: Located| {
            it.mesh_id == nav.mesh_id && self.nav_point.is_some_and(|at| nav.mesh.is_current(at, it.revision))
        };
        let here = self.nav_point.filter(|_| self.located.is_some_and(is_current));
        let Order::Walk(follower) = &mut self.order else { return false };
        match here {
            Some(here) => follower.continue_search(search, here, nav.mesh, budget),
            None => follower.forget_path(),
        }
        follower.status == PlanStatus::Searching
    }

    /// Moves all that the walker knows of the ground with the platform that carries it. `feet` is where the agent is
    /// now, and `is_aboard` says whether a point was on the platform before the move.
    pub(crate) fn carry(
        &mut self,
        before: Transform,
        now: Transform,
        feet: Vec3,
        is_aboard: impl Fn(Vec3) -> bool,
    ) {
        if let Some((nav_point, located)) = self.nav_point.as_mut().zip(self.located.as_mut()) {
            nav_point.at = now.level_to_world(before.level_to_local(nav_point.at));
            located.position = feet;
        }
        self.velocity = Vec2::from_angle((before.yaw - now.yaw).to_radians()).rotate(self.velocity);
        if let Order::Walk(follower) = &mut self.order {
            follower.carry(before, now, is_aboard);
        }
        if let Some(yielding) = &mut self.yielding {
            yielding.home = now.to_world(before.to_local(yielding.home));
        }
    }

    /// Prefetches what a far agent's step reads. Each of the `PREFETCH_STAGES` follows the pointers that the last has fetched.
    #[inline]
    pub(in crate::navigation) fn prefetch_way(&self, mesh: &NavMesh, stage: usize) {
        let Some((here, follower)) = self.nav_point.zip(self.follower()) else { return };
        mesh.prefetch(here, stage);
        if stage == 0 { follower.prefetch() } else { follower.prefetch_corners() }
    }

    pub(in crate::navigation) fn thin_path(&mut self) {
        if let Order::Walk(follower) = &mut self.order {
            follower.thin();
        }
    }

    /// Makes the walker find its place on the navmesh again.
    pub(crate) fn forget_footing(&mut self) {
        self.located = None;
    }

    /// Returns the agent's place on the navmesh. The place is found again if the agent has been put elsewhere, or if
    /// its tile has been rebuilt.
    #[inline(always)]
    pub(super) fn footing(&mut self, transform: &mut Transform, nav: NavQuery<'_>) -> Option<NavPoint> {
        let here =
            Located { position: transform.position, mesh_id: nav.mesh_id, revision: nav.mesh.revision };
        if self.located != Some(here) {
            self.locate(here, transform, nav);
        }
        self.nav_point
    }

    fn locate(&mut self, here: Located, transform: &mut Transform, nav: NavQuery<'_>) {
        let unmoved = self.located.filter(|it| it.position == here.position && it.mesh_id == here.mesh_id);
        if unmoved
            .zip(self.nav_point)
            .is_some_and(|(it, nav_point)| nav.mesh.is_current(nav_point, it.revision))
        {
            self.located = Some(here);
            self.is_cruising = false;
            return;
        }
        let position = &mut transform.position;
        // A walker's feet are on their way up or down a stair, and must not jump.
        if unmoved.is_none() || self.velocity == Vec2::ZERO {
            position.y = nav.floor_below(*position).unwrap_or(position.y);
        }
        self.nav_point = nav.nav_point_under(*position);
        self.clearance = 0.0;
        self.is_cruising = false;
        let off_mesh = self.nav_point.map_or(Vec2::ZERO, |it| (DVec2::from(position.xz()) - it.at).as_vec2());
        self.off_mesh = off_mesh;
        self.located = Some(Located { position: *position, ..here });
        if unmoved.is_none() {
            self.reset_avoidance();
            if let Order::Walk(follower) = &mut self.order {
                follower.forget_path();
            }
        }
    }
}
