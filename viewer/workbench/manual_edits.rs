//! What the designer does to a scene in play, as opposed to its file. An edit names its things, so that a replay can
//! repeat the edit.

use lookalive_engine::glam::Vec3;
use lookalive_engine::{Error, Name, Place, Shape, Spec, Stage};

const BALL: &str = "thrown_ball";
const BALL_RADIUS: f32 = 0.12;
/// The most metres from its aim at which a throw begins.
const LONGEST_THROW: f32 = 9.0;
/// The speed, in metres a second, at which a ball covers the distance to its aim.
const THROWING_SPEED: f32 = 8.0;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
const FULL_DETAIL_RADIUS: f32 = 30.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Aim {
    Thing(Name),
    Point(Vec3),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ManualEdit {
    /// Moves a thing so that agents see the motion.
    Drag(Name, Vec3),
    /// Teleports a thing, for when play is paused and no tick would move the thing.
    Put(Name, Vec3),
    Override(Name, Option<Aim>),
    Throw {
        from: Vec3,
        at: Vec3,
    },
    /// Sets the walking direction of the agents that have `driver: Player`.
    Steer(Vec3),
    /// Sets the points near which a crowd has full detail.
    Viewpoints(Vec<Vec3>),
}

impl ManualEdit {
    pub(super) fn apply(&self, stage: &mut Stage) -> Result<(), Error> {
        let simulation = stage.simulation_mut();
        let find = |name: &Name| simulation.find(name).ok_or(Error::Removed);
        match self {
            Self::Drag(name, to) => simulation.set_position(find(name)?, *to),
            Self::Put(name, to) => {
                let thing = simulation.thing(find(name)?)?;
                simulation.teleport(thing.id, *to, thing.yaw)
            }
            Self::Override(agent, aim) => {
                let place = match aim {
                    Some(Aim::Thing(name)) => Some(Place::Thing(find(name)?)),
                    Some(Aim::Point(point)) => Some(Place::Point(*point)),
                    None => None,
                };
                simulation.set_gaze_override(simulation.find_agent(agent).ok_or(Error::Removed)?, place)
            }
            Self::Throw { from, at } => throw(stage, at.move_towards(*from, LONGEST_THROW), *at),
            Self::Steer(direction) => {
                let players: Vec<_> = simulation.agents().filter(|it| it.is_player).map(|it| it.id).collect();
                for player in players {
                    simulation.steer(player, *direction)?;
                }
                Ok(())
            }
            Self::Viewpoints(points) => simulation.set_viewpoints(points, FULL_DETAIL_RADIUS),
        }
    }
}

/// Throws a ball. The last ball is removed first, so that the floor does not fill with balls.
fn throw(stage: &mut Stage, from: Vec3, at: Vec3) -> Result<(), Error> {
    if let Some(last) = stage.simulation().find(BALL) {
        stage.simulation_mut().remove(last);
    }
    let ball = Spec::named(BALL).at(from).shape(Shape::Ball { radius: BALL_RADIUS }).importance(3.0);
    let ball = stage.add_target(ball.dynamic())?;
    let seconds = (from.distance(at) / THROWING_SPEED).max(0.3);
    stage.simulation_mut().launch(ball, (at - from) / seconds - GRAVITY * seconds / 2.0)
}
