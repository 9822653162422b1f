//! An agent's legs: what they have been told to do, and where they are on the navmesh.

mod hosted;
mod stride;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::crowd::Neighbours;
use super::journey::Journey;
use super::navmesh::Spot;
use super::{Goal, Manner, Terrain};
use crate::config::{Kind, Value};
use crate::space::Space;
use crate::world::{Pace, Transform, wrap_degrees};
use hosted::Hosted;
use stride::{Stride, TURN_SPEED};

/// How far along its route, or how far into a turn that a host makes, a walker thinks ahead.
const FORESIGHT_METRES: f32 = 1.5;
const FORESIGHT_SECONDS: f32 = 0.2;

/// Who moves an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Driver {
    #[default]
    Engine,
    /// The engine, by tasks and otherwise by the player's steering.
    Player,
    Host,
}

pub(crate) struct AnyDriver;

impl Kind for AnyDriver {
    type Value = Driver;

    fn read(&self, value: Value<'_>) -> Option<Driver> {
        let (title, fields) = value.variant(&["Engine", "Player", "Host"])?;
        fields.finish();
        Some(match title {
            "Player" => Driver::Player,
            "Host" => Driver::Host,
            _ => Driver::Engine,
        })
    }
}

#[derive(Debug, Default)]
enum Order {
    #[default]
    None,
    Walk(Box<Journey>),
    /// Degrees to the left that are still to turn, and degrees a second.
    Turn(f32, f32),
    Failed(String),
}

#[derive(Debug, Default)]
pub(crate) struct Walker {
    pub(crate) driver: Driver,
    pub(crate) walk_speed: f32,
    /// The player's wish on the ground, at most 1 long.
    pub(crate) steering: Vec2,
    /// It steps aside for walkers even while it has nowhere to go.
    pub(crate) is_following: bool,
    pub(super) velocity: Vec2,
    order: Order,
    turn_speed: f32,
    pub(super) host: Option<Box<Hosted>>,
    /// In `f64`, or small steps far from the origin would be rounded away.
    spot: Option<Spot>,
    /// From the spot to an agent that was put off the navmesh. It shrinks as the agent walks.
    off_mesh: Vec2,
    /// The position and the navmesh that `spot` is good for.
    located: Option<(Vec3, u32)>,
}

impl Walker {
    pub(crate) fn set_driver(&mut self, driver: Driver) {
        if std::mem::replace(&mut self.driver, driver) != driver {
            (self.host, self.located) = ((driver == Driver::Host).then(Box::default), None);
            if !matches!(self.order, Order::None) {
                self.order = Order::Failed("the scene gave the agent another driver".into());
            }
        }
    }

    pub(crate) fn walk(
        &mut self,
        goal: Goal,
        manner: Manner,
        transform: &mut Transform,
        terrain: Terrain<'_>,
    ) -> Result<(), String> {
        let journey = Journey::new(
            goal,
            manner,
            self.footing(transform, terrain).ok_or(NO_FOOTING)?,
            transform.position,
            terrain,
        )?;
        self.order = Order::Walk(Box::new(match &self.order {
            Order::Walk(before) if !self.is_following => journey.continuing(before),
            _ => journey,
        }));
        Ok(())
    }

    pub(crate) fn turn(&mut self, degrees: f32, speed: Option<f32>) {
        self.order = Order::Turn(degrees, speed.unwrap_or(TURN_SPEED));
    }

    pub(crate) fn stop(&mut self) {
        (self.order, self.is_following) = (Order::None, false);
    }

    /// Whether the last order has been carried out, or why it never will be.
    pub(crate) fn has_finished(&self) -> Result<bool, String> {
        match &self.order {
            Order::Failed(reason) => Err(reason.clone()),
            order => Ok(matches!(order, Order::None)),
        }
    }

    pub(crate) fn left_to_turn(&self) -> f32 {
        if let Order::Turn(degrees, _) = self.order { degrees } else { 0.0 }
    }

    /// Metres along its route, if it has one.
    pub(crate) fn left_to_go(&self, feet: Vec3) -> Option<f32> {
        let (mut corners, mut from) = (self.corners().peekable(), feet.xz());
        corners.peek()?;
        Some(corners.map(|corner| std::mem::replace(&mut from, corner).distance(corner)).sum())
    }

    /// Those that are still to come, ending with the goal.
    fn corners(&self) -> impl Iterator<Item = Vec2> {
        let of_host = self.host_route().map(Vec3Swizzles::xz);
        self.journey().into_iter().flat_map(Journey::corners).chain(of_host)
    }

    /// The same, on the floor.
    pub(crate) fn route(&self, feet: Vec3, space: &Space) -> Vec<Vec3> {
        let own = self.journey().into_iter().flat_map(Journey::corners).scan(feet.y, |height, corner| {
            *height = space.floor_near(corner.extend(*height).xzy()).unwrap_or(*height);
            Some(corner.extend(*height).xzy())
        });
        own.chain(self.host_route()).collect()
    }

    /// The level point that lies `metres` along its route. Without one, or past its end, it goes straight on.
    pub(crate) fn ahead(&self, feet: Vec2, metres: f32) -> Vec2 {
        let (mut from, mut left, mut direction) = (feet, metres, self.velocity.normalize_or_zero());
        for corner in self.corners() {
            direction = (corner - from).normalize_or(direction);
            if from.distance(corner) >= left {
                break;
            }
            (from, left) = (corner, left - from.distance(corner));
        }
        from + direction * left
    }

    /// The degrees to the left that it is about to turn, as far as can be told.
    pub(crate) fn turn_ahead(&self, feet: Vec3, yaw: f32) -> f32 {
        let towards = |way: Vec2| wrap_degrees(way.x.atan2(way.y).to_degrees() - yaw);
        match (&self.order, self.left_to_go(feet)) {
            (&Order::Turn(degrees, _), _) => degrees,
            (_, Some(left)) if left > FORESIGHT_METRES / 2.0 => {
                towards(self.ahead(feet.xz(), FORESIGHT_METRES.min(left)) - feet.xz())
            }
            _ if self.driver == Driver::Player && self.steering != Vec2::ZERO => towards(self.steering),
            (_, None) if self.driver == Driver::Host => self.turn_speed * FORESIGHT_SECONDS,
            _ => 0.0,
        }
    }

    fn journey(&self) -> Option<&Journey> {
        if let Order::Walk(journey) = &self.order { Some(journey) } else { None }
    }

    pub(super) fn is_active(&self) -> bool {
        matches!(self.order, Order::Walk(_)) || self.is_following || self.is_steered()
    }

    fn is_steered(&self) -> bool {
        self.driver == Driver::Player && (self.steering != Vec2::ZERO || self.velocity != Vec2::ZERO)
    }

    pub(super) fn rest(&mut self) -> Pace {
        (self.velocity, self.turn_speed) = (Vec2::ZERO, 0.0);
        Pace(0.0)
    }

    pub(super) fn step(
        &mut self,
        transform: &mut Transform,
        terrain: Terrain<'_>,
        others: &Neighbours,
        seconds: f32,
    ) -> Pace {
        if self.driver == Driver::Host {
            return self.follow_host(*transform, seconds);
        }
        let spot = self.footing(transform, terrain);
        let mut stride = Stride { walker: self, transform, terrain, others, seconds };
        stride.walker.order = match (std::mem::take(&mut stride.walker.order), spot) {
            (Order::Walk(journey), Some(spot)) => stride.travel(journey, spot).unwrap_or_else(Order::Failed),
            (Order::Walk(_), None) => Order::Failed(NO_FOOTING.into()),
            (Order::Turn(degrees, speed), _) => {
                stride.walker.velocity = Vec2::ZERO;
                let left = degrees - stride.turn(degrees, speed);
                if left == 0.0 { Order::None } else { Order::Turn(left, speed) }
            }
            (idle, Some(spot)) if stride.walker.is_active() => {
                let wish =
                    if stride.walker.driver == Driver::Player { stride.walker.steering } else { Vec2::ZERO };
                stride.go(spot, wish * stride.walker.walk_speed, stride.walker.walk_speed, f32::MAX, 0.0);
                idle
            }
            (idle, _) => {
                stride.walker.rest();
                idle
            }
        };
        // Measured as it is for an agent that a host moves.
        let moved = spot.zip(self.spot).map_or(0.0, |(from, to)| from.at.distance(to.at));
        Pace(moved as f32 / seconds)
    }

    /// Finds the navmesh and the floor again if the agent has been put elsewhere, or the level changed.
    fn footing(&mut self, transform: &mut Transform, terrain: Terrain<'_>) -> Option<Spot> {
        if self.located != Some((transform.position, terrain.version)) {
            let position = &mut transform.position;
            position.y = terrain.space.floor_below(*position).unwrap_or(position.y);
            self.spot = terrain.footing(*position);
            self.off_mesh =
                self.spot.map_or(Vec2::ZERO, |spot| (DVec2::from(position.xz()) - spot.at).as_vec2());
            self.located = Some((*position, terrain.version));
            if let Order::Walk(journey) = &mut self.order {
                journey.forget_path();
            }
        }
        self.spot
    }
}

const NO_FOOTING: &str = match cfg!(feature = "navmesh") {
    true => "the agent is not on any ground that can be walked on",
    false => "this build of the engine walks nobody; switch on its cargo feature `navmesh`",
};
