//! Who moves an agent, and what a walker can be told to do.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::Rng;
use crate::config::{Control, Value, ValueParser};
use crate::navigation::nav_query::NavQuery;
use crate::navigation::navmesh::NavPoint;
use crate::navigation::path_follower::{PathFollower, WalkSettings};
use crate::navigation::standing::Goal;

/// Who moves an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Driver {
    #[default]
    Engine,
    /// The engine moves the agent, by its tasks and otherwise by the player's steering.
    Player,
    Host,
}

pub(crate) struct AnyDriver;

const DRIVERS: [&str; 3] = ["Engine", "Player", "Host"];

impl ValueParser for AnyDriver {
    type Value = Driver;

    fn read(&self, value: Value<'_>) -> Option<Driver> {
        let (title, fields) = value.variant(&DRIVERS)?;
        fields.finish();
        Some(match title {
            "Player" => Driver::Player,
            "Host" => Driver::Host,
            _ => Driver::Engine,
        })
    }

    fn control(&self) -> Control {
        Control::Choice(&DRIVERS)
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) enum Order {
    #[default]
    None,
    Walk(PathFollower),
    /// A walk whose goal is drawn in its first step, and so on any thread.
    Roam(Roam),
    /// The degrees to the left that are still to turn, and the degrees a second.
    Turn(f32, f32),
    Failed(String),
}

/// A walk to anywhere within `radius` metres of `home`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Roam {
    pub(crate) home: Vec3,
    pub(crate) radius: f32,
    pub(crate) random: Rng,
    pub(crate) settings: WalkSettings,
}

impl Roam {
    pub(super) fn follower(&mut self, start: NavPoint, nav: NavQuery<'_>) -> Result<PathFollower, String> {
        let found = nav.random_nav_point(start, self.home, self.radius, &mut self.random);
        let (end, point) = found
            .ok_or_else(|| format!("it found nowhere to go within {} m of where it began", self.radius))?;
        Ok(PathFollower::new(Goal::Point(point), Some(nav.mesh.waypoint(end)), self.settings))
    }
}
