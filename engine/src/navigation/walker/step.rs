//! One tick of a walker: carries out whatever order the walker has.

use glam::{DVec2, Vec2, Vec3};

use super::orders::Order;
use super::state::{IS_CARRIED, NO_FOOTING, StepContext, Support, Walker};
use super::stride::Stride;
use crate::components::{Speed, Tilt, Transform};
use crate::navigation::nav_query::NavQuery;

/// The degrees a second at which a tilted agent gets upright before it walks.
const RISING_SPEED: f32 = 120.0;

impl Walker {
    #[inline(always)]
    pub(in crate::navigation) fn step(
        &mut self,
        transform: &mut Transform,
        context: StepContext<'_>,
    ) -> Speed {
        if context.neighbours.is_none() && self.cruise(transform, context.nav, context.seconds) {
            return Speed(self.velocity.length());
        }
        self.full_step(transform, context)
    }

    fn full_step(&mut self, transform: &mut Transform, context: StepContext<'_>) -> Speed {
        let StepContext { nav, seconds, neighbours, .. } = context;
        self.is_cruising = false;
        self.yaw_held_for = (self.yaw_held_for - seconds).max(0.0);
        let wants_to_walk = matches!(self.order, Order::Walk(_) | Order::Roam(_));
        if wants_to_walk && self.support == Support::Parent {
            self.give(Order::Failed(IS_CARRIED.into()));
        }
        let is_on_feet = self.support != Support::Parent && transform.tilt.is_upright();
        if !is_on_feet && matches!(self.order, Order::Walk(_) | Order::Roam(_)) {
            let Vec2 { x: pitch, y: roll } = Vec2::new(transform.tilt.pitch, transform.tilt.roll)
                .move_towards(Vec2::ZERO, RISING_SPEED * seconds);
            transform.tilt = Tilt { pitch, roll };
            return self.rest();
        }
        let here = if is_on_feet { self.footing(transform, nav) } else { None };
        if self.yielding.is_some() {
            self.update_yielding(*transform, neighbours, seconds);
        }
        let is_active = self.is_active();
        let mut order = std::mem::take(&mut self.order);
        if let (Order::Roam(roam), Some(here), false) = (&mut order, here, nav.is_new) {
            order = roam.follower(here, nav).map_or_else(Order::Failed, Order::Walk);
        }
        let mut stride = Stride { walker: self, transform, context };
        match (&mut order, here) {
            (Order::Walk(follower), Some(here)) => match stride.travel(follower, here) {
                Ok(false) => {}
                Ok(true) => order = Order::None,
                Err(reason) => order = Order::Failed(reason),
            },
            (Order::Walk(_) | Order::Roam(_), _) if nav.is_new && nav.mesh_id != 0 => {
                _ = stride.walker.rest()
            }
            (Order::Walk(_) | Order::Roam(_), _) => order = Order::Failed(NO_FOOTING.into()),
            (Order::Turn(degrees, speed), _) => {
                stride.walker.velocity = Vec2::ZERO;
                *degrees -= stride.turn(*degrees, *speed);
                if *degrees == 0.0 {
                    order = Order::None;
                }
            }
            (Order::None | Order::Failed(_), Some(here)) if is_active => stride.steer(here),
            (Order::None | Order::Failed(_), _) => _ = stride.walker.rest(),
        }
        self.order = order;
        // The speed is what the walker has really moved, as for an agent that the game moves.
        let moved = here.zip(self.nav_point).map_or(Vec2::ZERO, |(from, to)| (to.at - from.at).as_vec2());
        Speed(moved.length() / seconds)
    }

    /// Takes one more step like the last, if that is all there is to do. Returns whether the walker has taken the step.
    #[inline(always)]
    fn cruise(&mut self, transform: &mut Transform, nav: NavQuery<'_>, seconds: f32) -> bool {
        let (Order::Walk(follower), Some(here), Some(located), true) =
            (&mut self.order, &mut self.nav_point, &mut self.located, self.is_cruising)
        else {
            return false;
        };
        if located.position != transform.position
            || located.mesh_id != nav.mesh_id
            || !nav.mesh.is_current(*here, located.revision)
        {
            return false;
        }
        let step = self.velocity * seconds;
        self.clearance -= step.length();
        if self.clearance > 1e-3 {
            *here = here.moved_by(step.into());
        } else if let (to, None) = nav.mesh.raycast(*here, here.at + DVec2::from(step))
            && nav.mesh.is_level(to)
        {
            *here = to;
            self.clearance = nav.mesh.clearance_at(to);
        } else {
            return false;
        }
        follower.pass_time(seconds);
        transform.position = Vec3::new(here.at.x as f32, 0.0, here.at.y as f32);
        located.position = transform.position;
        located.revision = nav.mesh.revision;
        true
    }
}
