//! Walks and turns a character's body, along the path of its NavigationAgent3D if it has one.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::CharacterBody3D;
use godot::prelude::*;
use lookalive_engine::glam::{Vec3, Vec3Swizzles};
use lookalive_engine::{Action, AgentId, Assignment, Steer, Steering};

use super::Progress;
use crate::math::{rotation_of, to_affine, to_vec3, to_vector3, yaw_of};
use crate::{character, sight, stage, things};

/// The metres that a goal may move before its path is sought again.
const DRIFT: f32 = 0.3;
/// The metres from a corner at which a walker heads for the next. A NavigationAgent3D's own distance is a metre at first, which
/// would lead through walls.
const AT_CORNER: f32 = 0.2;
/// The seconds for which a walk waits for a path, since Godot builds its navigation maps in the background.
const PATH_PATIENCE: f32 = 2.0;
/// The metres a second above which the walk's clip plays.
const MOVING: f32 = 0.05;

pub struct Walk {
    body: Gd<Node3D>,
    navigator: Option<Navigator>,
    steering: Steering,
    agent: Option<AgentId>,
    /// Where the last step left the body.
    last_position: Option<Vector3>,
    is_moving: bool,
}

struct Navigator {
    node: Gd<Node>,
    goal: Option<Vec3>,
    path: PackedVector3Array,
    /// The number of the path's corners that have been passed.
    passed: usize,
    seconds_without_path: f32,
    /// The latest velocity that avoidance has allowed, and the callable that stores it.
    safe_velocity: (Rc<Cell<Vector3>>, Callable),
}

impl Walk {
    pub fn new(body: Gd<Node3D>) -> Self {
        let navigator = character::navigation_agent(&body).map(Navigator::new);
        Self {
            body,
            navigator,
            steering: Steering::default(),
            agent: None,
            last_position: None,
            is_moving: false,
        }
    }

    pub fn is_moving(&self) -> bool {
        self.is_moving
    }

    pub fn step(&mut self, assignment: &Assignment, seconds: f32) -> Progress {
        if !self.body.is_instance_valid() {
            return Some(Err("the agent's body has been freed".into()));
        }
        let agent = *self.agent.insert(assignment.agent);
        self.navigator.take_if(|navigator| !navigator.node.is_instance_valid());
        let frame = things::with_character(agent.into(), |character| character.rig.as_ref()?.body_frame());
        let world = to_affine(self.body.get_global_transform());
        let (feet, rotation) =
            frame.map_or((world.translation.into(), rotation_of(world)), |it| (it.position, it.rotation));
        let goal =
            assignment.goal.filter(|_| matches!(assignment.action, Action::WalkTo(_) | Action::Follow(..)));
        let corners = match (&mut self.navigator, goal) {
            (Some(navigator), Some(goal)) => match navigator.corners(feet, goal, seconds) {
                Some(corners) => corners,
                None if navigator.seconds_without_path < PATH_PATIENCE => return None,
                None => return Some(Err("the NavigationAgent3D has no navigation mesh to walk on".into())),
            },
            _ => Vec::from_iter(goal),
        };
        stage::write(|simulation| Ok(simulation.set_route(agent, &corners)?)).ok();
        match self.steering.step(assignment, feet, yaw_of(rotation), &corners, seconds) {
            Steer::Finish(result) => Some(result.map_err(String::from)),
            Steer::Move { velocity, yaw } => {
                self.body.global_rotate(Vector3::UP, (yaw - yaw_of(rotation)).to_radians());
                let wanted = to_vector3(velocity);
                let velocity = self.navigator.as_mut().map_or(wanted, |navigator| navigator.avoiding(wanted));
                self.is_moving = wanted.length() > MOVING;
                self.advance(agent, feet, velocity, seconds);
                None
            }
        }
    }

    fn advance(&mut self, agent: AgentId, feet: Vec3, velocity: Vector3, seconds: f32) {
        if let Ok(mut body) = self.body.clone().try_cast::<CharacterBody3D>() {
            // A body whose own script calls `move_and_slide` needs only the velocity, and would otherwise go twice as fast.
            let moves_itself =
                body.is_physics_processing() && self.last_position != Some(body.get_position());
            let falls = !moves_itself && !body.is_on_floor() && sight::has_ground_below(agent, feet);
            let fall = if falls { body.get_gravity().y * seconds } else { 0.0 };
            let upward = body.get_velocity().y + fall;
            body.set_velocity(Vector3::new(velocity.x, upward, velocity.z));
            if !moves_itself {
                body.move_and_slide();
            }
            self.last_position = Some(body.get_position());
        } else {
            let step = to_vec3(velocity * seconds).with_y(0.0);
            let floors = sight::floor_near(agent, feet).zip(sight::floor_near(agent, feet + step));
            self.body.global_translate(to_vector3(step.with_y(floors.map_or(0.0, |(from, to)| to - from))));
        }
    }

    pub fn stop(self) {
        if let Some(agent) = self.agent {
            stage::write(|simulation| Ok(simulation.set_route(agent, &[])?)).ok();
        }
        if let Some(mut navigator) = self.navigator.filter(|navigator| navigator.node.is_instance_valid()) {
            navigator.avoiding(Vector3::ZERO);
            navigator.node.disconnect("velocity_computed", &navigator.safe_velocity.1);
        }
        if let Some(mut body) =
            self.body.is_instance_valid().then(|| self.body.try_cast::<CharacterBody3D>().ok()).flatten()
        {
            let upward = body.get_velocity().y;
            body.set_velocity(Vector3::UP * upward);
        }
    }
}

impl Navigator {
    fn new(mut node: Gd<Node>) -> Self {
        let velocity = Rc::new(Cell::new(Vector3::ZERO));
        let stored = Rc::clone(&velocity);
        let store = Callable::from_fn("lookalive_avoid", move |arguments| {
            stored.set(arguments.first().and_then(|it| it.try_to().ok()).unwrap_or_default());
        });
        node.connect("velocity_computed", &store);
        let path = PackedVector3Array::new();
        Self {
            node,
            goal: None,
            path,
            passed: 0,
            seconds_without_path: 0.0,
            safe_velocity: (velocity, store),
        }
    }

    /// Returns the corners that lie ahead, or `None` while there is no path.
    fn corners(&mut self, feet: Vec3, goal: Vec3, seconds: f32) -> Option<Vec<Vec3>> {
        if self.path.is_empty() || self.goal.is_none_or(|sought| sought.distance(goal) > DRIFT) {
            self.goal = Some(goal);
            self.node.set("target_position", &to_vector3(goal).to_variant());
        }
        // This call is what has the node seek its path, and emit its signals.
        self.node.call("get_next_path_position", &[]);
        let path: PackedVector3Array = self.node.call("get_current_navigation_path", &[]).try_to().ok()?;
        if path != self.path {
            (self.path, self.passed) = (path, 0);
        }
        let corners = self.path.as_slice().iter().copied().map(to_vec3);
        let last = self.path.len().checked_sub(1);
        self.seconds_without_path = if last.is_none() { self.seconds_without_path + seconds } else { 0.0 };
        let reached =
            corners.clone().skip(self.passed).take_while(|&it| (it - feet).xz().length() < AT_CORNER);
        self.passed = last?.min(self.passed + reached.count());
        Some(corners.skip(self.passed).collect())
    }

    fn avoiding(&mut self, wanted: Vector3) -> Vector3 {
        // Near its goal the node counts itself as finished, and avoids nothing any more.
        if !self.node.get("avoidance_enabled").booleanize()
            || self.node.call("is_navigation_finished", &[]).booleanize()
        {
            return wanted;
        }
        self.node.set("velocity", &wanted.to_variant());
        self.safe_velocity.0.get()
    }
}
