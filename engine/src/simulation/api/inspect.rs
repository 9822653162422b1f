//! The calls that read the state of things and agents.

use crate::body::with_body;
use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use hecs::{Component, Ref};

use crate::attention::{GazeControls, GazeSettings, Look, Scans};
use crate::base::{AgentId, Color, Data, Name, Place, ThingId};
use crate::body::Pose;
use crate::components::{Detail, Focus, MarkerArea, Target, TaskOutputs, ThingKind, Tilt, Transform};
use crate::config::composed;
use crate::navigation::{Door, DoorState, Seating, Walker};
use crate::planner::PlanState;
use crate::report::{Cue, Reason};
use crate::sensors::ActivePersonality;
use crate::simulation::{Error, Simulation};
use crate::spatial::{Collider, Ground, Shape, ViewBox, Zone};

/// The current state of a thing of any kind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ThingState {
    /// The thing's handle.
    pub id: ThingId,
    /// The thing's name, which is unique in the scene.
    pub name: Name,
    /// Which of a scene's lists the thing comes from.
    pub kind: ThingKind,
    /// The position of an agent's feet, or of any other thing's centre, in world space.
    pub position: Vec3,
    /// The thing's yaw, in degrees.
    pub yaw: f32,
    /// The degrees by which the thing's front is raised.
    pub pitch: f32,
    /// The degrees by which the thing's left side is raised.
    pub roll: f32,
    /// The thing that this thing has been [given to ride on](Simulation::set_parent).
    pub parent: Option<ThingId>,
    /// The state of a door, or `None` for any other thing.
    pub door: Option<DoorState>,
    /// The thing's shape, or `None` for a marker or a zone.
    pub shape: Option<Shape>,
    /// The space that a zone fills, or the flat box of a marker that is an area.
    pub region: Option<Shape>,
    /// A zone's light, from 0 to 1.
    pub light: Option<f32>,
    /// The thing's colour, if the scene gives it a colour.
    pub color: Option<Color>,
    /// The importance of an agent or a target, or `None` for any other thing.
    pub importance: Option<f32>,
    /// Whether agents notice the thing. A held item is not lookable.
    pub lookable: bool,
    /// The agent that carries the thing.
    pub holder: Option<ThingId>,
}

impl ThingState {
    /// Returns the thing's yaw, pitch and roll as one rotation.
    pub fn rotation(&self) -> Quat {
        Transform {
            position: self.position,
            yaw: self.yaw,
            tilt: Tilt { pitch: self.pitch, roll: self.roll },
        }
        .rotation()
    }
}

/// The current state of an agent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentState {
    /// The agent's handle.
    pub id: AgentId,
    /// The agent's name, which is unique in the scene.
    pub name: Name,
    /// The name of the agent's personality.
    pub personality: Name,
    /// The personality that a mood has put in place of the agent's own.
    pub mood: Option<Name>,
    /// The goal of the agent's plan that the agent works towards.
    pub goal: Option<Name>,
    /// The plan's action that the agent is walking to or performing, for its goal.
    pub action: Option<Name>,
    /// The pose of the agent's body, head, eyes and lids.
    pub pose: Pose,
    /// The name of the thing that the agent looks at.
    pub looking_at: Option<Name>,
    /// The reason for the agent's current look.
    pub why: Reason,
    /// What prompted a social look, a look in a pause of a conversation, or a look away.
    pub cue: Option<Cue>,
    /// Whether automatic gaze is switched on.
    pub gaze_active: bool,
    /// The place that the agent is made to look at.
    pub gaze_override: Option<Place>,
    /// The box in which the agent would find targets now.
    pub view_box: ViewBox,
    /// The width, in degrees, of the cone in front of the face within which the agent sees.
    pub field_of_view: f32,
    /// The words that the agent is saying.
    pub speech: Option<Name>,
    /// Whether the agent is saying anything, or has been [set speaking](Simulation::set_speaking).
    pub is_speaking: bool,
    /// The thing that the agent sits on, from the start of sitting down to the end of getting up.
    pub seat: Option<ThingId>,
    /// Whether the agent crouches.
    pub is_crouched: bool,
    /// Whether the agent has `driver: Player`.
    pub is_player: bool,
    /// The agent's level of detail (LOD).
    pub detail: Detail,
}

impl Simulation {
    /// Returns the handle of the thing with this name.
    pub fn find(&self, name: &str) -> Option<ThingId> {
        self.by_name.get(&*composed(name)).copied()
    }

    /// Returns the handle of the agent with this name.
    pub fn find_agent(&self, name: &str) -> Option<AgentId> {
        self.as_agent(self.find(name)?).ok()
    }

    /// Returns the state of every thing, agents included, in the order of their names.
    pub fn things(&self) -> impl Iterator<Item = ThingState> {
        self.by_name.values().filter_map(|&thing| self.thing(thing).ok())
    }

    /// Returns the state of every agent, in the order of their names.
    pub fn agents(&self) -> impl Iterator<Item = AgentState> {
        self.by_name.values().filter_map(|&thing| self.agent(AgentId(thing.0)).ok())
    }

    /// Returns the state of one thing.
    pub fn thing(&self, thing: impl Into<ThingId>) -> Result<ThingState, Error> {
        type Components<'a> = (
            &'a Name,
            &'a ThingKind,
            &'a Transform,
            &'a Option<Color>,
            Option<&'a Collider>,
            Option<&'a Target>,
            Option<&'a Door>,
            Option<&'a Zone>,
            Option<&'a MarkerArea>,
        );
        let id = thing.into();
        let mut query = self.world.query_one::<Components<'_>>(id.0);
        let (name, &kind, transform, &color, collider, target, door, zone, area) =
            query.get().map_err(|_| Error::Removed)?;
        let transform = self.shown_transform(id, *transform);
        Ok(ThingState {
            id,
            name: name.clone(),
            kind,
            position: transform.position,
            yaw: transform.yaw,
            pitch: transform.tilt.pitch,
            roll: transform.tilt.roll,
            parent: self.hierarchy.parent_of(id),
            door: door.map(Door::state),
            shape: collider.map(|collider| collider.shape),
            region: zone
                .map(|zone| zone.shape)
                .or(area.map(|MarkerArea(size)| Shape::Box { size: Vec3::new(size.x, 0.0, size.y) })),
            light: zone.map(|zone| zone.light),
            color,
            importance: target.map(|target| target.importance),
            lookable: target.is_some_and(Target::is_lookable),
            holder: target.and_then(|target| target.holder),
        })
    }

    /// Returns the state of one agent.
    pub fn agent(&self, id: AgentId) -> Result<AgentState, Error> {
        type GazeQuery<'a> =
            (&'a Name, &'a Look, &'a GazeSettings, &'a GazeControls, Option<&'a Focus>, &'a TaskOutputs);
        type BodyQuery<'a> = (&'a Seating, Option<&'a Walker>);
        type PlanQuery<'a> = (&'a ActivePersonality, Option<&'a PlanState>);
        let mut query = self.world.query_one::<(GazeQuery<'_>, BodyQuery<'_>, PlanQuery<'_>)>(id.0);
        let (
            (name, look, settings, controls, focus, task_outputs),
            (seating, walker),
            (active_personality, plan_state),
        ) = query.get().map_err(|_| Error::Removed)?;
        let pose = self
            .with_shown_body(id.into(), |body, snapshot| body.pose(snapshot, self.gaze_point(look, focus)));
        let pose = pose.ok_or(Error::Removed)?;
        Ok(AgentState {
            id,
            name: name.clone(),
            personality: active_personality.name.clone(),
            mood: active_personality.mood().cloned(),
            goal: plan_state.and_then(|plan_state| Some(plan_state.current.as_ref()?.goal.clone())),
            action: plan_state.and_then(PlanState::action_name).cloned(),
            pose,
            looking_at: look.name.clone().filter(|_| look.place.is_some_and(|place| self.exists(place))),
            why: look.why,
            cue: look.cue,
            speech: task_outputs.speech.clone(),
            is_speaking: controls.speaks(task_outputs),
            seat: seating.seat.map(|seat| seat.thing),
            is_crouched: seating.wants_to_crouch,
            is_player: walker.is_some_and(|walker| walker.is_player),
            detail: if focus.is_some() { Detail::Full } else { Detail::Far },
            gaze_active: !controls.is_off,
            gaze_override: controls.gaze_override.filter(|&place| self.exists(place)),
            view_box: ViewBox::ahead_of(pose.eyes, pose.body_yaw, settings.detection_radius),
            field_of_view: settings.field_of_view,
        })
    }

    /// Returns the expressions that an agent's face shows, each with its weight from 0 to 1, for a game's own character.
    pub fn expressions(&self, agent: AgentId) -> Result<Vec<(Name, f32)>, Error> {
        with_body(&self.world, agent.into(), self.interpolation.late(), self.clock, |body| {
            body.expressions().to_vec()
        })
        .ok_or(Error::Removed)
    }

    /// Returns an agent's or a target's tags.
    pub fn tags(&self, thing: impl Into<ThingId>) -> Result<Vec<Name>, Error> {
        Ok(self.part_of_target::<Target>(thing.into())?.tags.clone())
    }

    pub(crate) fn all_tags(&self) -> BTreeSet<Name> {
        self.world.query::<&Target>().iter().flat_map(|target| &target.tags).cloned().collect()
    }

    /// Returns a copy of an agent's or a target's data.
    pub fn data(&self, thing: impl Into<ThingId>) -> Result<Data, Error> {
        Ok(Data::clone(&*self.part_of_target::<Data>(thing.into())?))
    }

    /// Returns the items that an agent carries, in the order in which the agent took them.
    #[cfg(feature = "script")]
    pub(crate) fn held_by(&self, agent: AgentId) -> Vec<ThingState> {
        let hands = self.world.get::<&crate::tasks::Hands>(agent.0);
        hands.iter().flat_map(|hands| &hands.0).filter_map(|&item| self.thing(item).ok()).collect()
    }

    /// Returns the ground on which agents walk.
    pub fn ground(&self) -> &Ground {
        &self.space.ground
    }

    /// Returns the number of scans that all agents have made so far.
    pub fn scans(&self) -> u64 {
        self.past_scans + self.world.query::<&Scans>().iter().map(|scans| scans.count).sum::<u64>()
    }

    /// Returns the ECS world, for the systems that take it.
    pub(crate) fn world(&self) -> &hecs::World {
        &self.world
    }

    pub(crate) fn name_of(&self, thing: ThingId) -> Option<Name> {
        thing.name_in(&self.world)
    }

    pub(crate) fn exists(&self, place: Place) -> bool {
        place.thing().is_none_or(|thing| self.world.contains(thing.0))
    }

    /// Returns a thing's handle as an agent's, or an error if the thing is no agent.
    pub fn as_agent(&self, thing: ThingId) -> Result<AgentId, Error> {
        if self.world.satisfies::<&Look>(thing.0) {
            Ok(AgentId(thing.0))
        } else {
            Err(self.lacking(thing, ThingKind::Agent))
        }
    }

    pub(crate) fn part_of_target<C: Component>(&self, thing: ThingId) -> Result<Ref<'_, C>, Error> {
        self.world.get::<&C>(thing.0).map_err(|_| self.lacking(thing, ThingKind::Target))
    }

    pub(crate) fn lacking(&self, thing: ThingId, needed: ThingKind) -> Error {
        self.thing(thing).map_or(Error::Removed, |state| Error::WrongKind {
            name: state.name,
            is: state.kind,
            needed,
        })
    }
}
