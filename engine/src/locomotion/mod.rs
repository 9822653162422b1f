//! Walking, turning and routes. Does not know why anyone moves.

mod odometer;
mod route;
mod walker;

use hecs::World;

pub(crate) use route::{OnRoute, Route};
pub(crate) use walker::{AnyDriver, Driver, Order, Walker};

use crate::config::Number;
use crate::world::{Clock, Pace, Transform};

/// Metres a second.
pub(crate) const SPEED: Number = Number::between(0.01, 100.0);

pub(crate) fn move_everything(world: &mut World, clock: Clock) {
    for (walker, transform, pace) in world.query_mut::<(&mut Walker, &mut Transform, &mut Pace)>() {
        *pace = walker.step(transform, clock.seconds_per_tick());
    }
    for (route, transform) in world.query_mut::<(&mut OnRoute, &mut Transform)>() {
        route.step(transform, clock);
    }
}
