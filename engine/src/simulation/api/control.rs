//! The calls by which scripts and games change things during play.

use glam::{Vec3, Vec3Swizzles};
use hecs::{Component, RefMut, Without};

use crate::attention::{BONUS, GazeControls, Interests, Scans};
use crate::base::{AgentId, Data, Datum, Name, Place, SECONDS, ThingId};
use crate::components::{Audience, IMPORTANCE, Movable, Segment, Signal, Target, ThingKind, Transform};
use crate::config::Number;
use crate::navigation::{Door, OnRoute, Seating, Walker};
use crate::physics::Dynamic;
use crate::simulation::error::{checked, checked_point, checked_yaw, refused, unknown};
use crate::simulation::{Error, Simulation, ThingState};
use crate::spatial::IndexedTransform;
use crate::tasks::{Outcome, Uses, drop_everything, set_holder};
use crate::{hierarchy, planner};

/// The range of a launch speed, in metres a second.
const LAUNCH_SPEED: Number = Number::between(0.0, 300.0);

impl Simulation {
    /// Moves a thing at once, and agents may notice the jump. A target leaves its route.
    pub(crate) fn put_at(&mut self, thing: ThingId, position: Vec3) -> Result<(), Error> {
        let position = checked_point(position)?;
        let before = std::mem::replace(&mut self.part_mut::<Transform>(thing)?.position, position);
        if before != position {
            self.put::<OnRoute>(thing, None);
            self.note_moved(thing);
        }
        Ok(())
    }

    pub(crate) fn turn_at_once(&mut self, thing: ThingId, yaw: f32) -> Result<(), Error> {
        self.part_mut::<Transform>(thing)?.yaw = checked_yaw(yaw)?;
        if let Ok(walker) = self.world.query_one_mut::<&mut Walker>(thing.0) {
            walker.hold_yaw();
        }
        self.note_turned(thing);
        Ok(())
    }

    /// Gives a `dynamic` target a velocity, in metres a second. An agent that holds the target lets go, and the
    /// target's tasks are cancelled.
    pub fn launch(&mut self, target: impl Into<ThingId>, velocity: Vec3) -> Result<(), Error> {
        let target = target.into();
        let ThingState { name, kind, .. } = self.thing(target)?;
        if kind != ThingKind::Target {
            return Err(self.lacking(target, ThingKind::Target));
        }
        checked("a speed", LAUNCH_SPEED, velocity.length())?;
        let is_fixed = |_| refused(format!("`{name}` cannot be launched; give it `dynamic: true`"));
        self.part_mut::<Dynamic>(target).map_err(is_fixed)?.launch = Some(velocity);
        set_holder(&self.world, target, None);
        self.space.put(target, &self.world);
        self.cancel_all(target, "it was launched");
        Ok(())
    }

    /// Locks or unlocks a door. Nobody opens a locked door, and no path leads through one. A door that is open when it is
    /// locked stays open until it is closed.
    pub fn set_locked(&mut self, door: impl Into<ThingId>, is_locked: bool) -> Result<(), Error> {
        let door = door.into();
        self.door_mut(door)?.is_locked = is_locked;
        self.space.changed_solids.insert(door);
        Ok(())
    }

    pub(super) fn door_mut(&self, door: ThingId) -> Result<RefMut<'_, Door>, Error> {
        let name = self.thing(door)?.name;
        self.world
            .get::<&mut Door>(door.0)
            .map_err(|_| refused(format!("`{name}` is not a door; give it `door: ()` in the scene")))
    }

    /// Walks an agent with `driver: Player` along the ground while no task moves the agent. A `direction` of length 1
    /// gives the agent's full speed, and zero stops the agent.
    pub fn steer(&mut self, agent: AgentId, direction: Vec3) -> Result<(), Error> {
        let direction = checked_point(direction)?.xz().clamp_length_max(1.0);
        self.as_agent(agent.into())?;
        if let Ok(walker) = self.world.query_one_mut::<&mut Walker>(agent.0) {
            walker.steering = direction;
        }
        Ok(())
    }

    /// Sets an agent's or a target's importance, from 1 to 10. A rise may capture the gaze of agents that see the
    /// thing.
    pub fn set_importance(&mut self, thing: impl Into<ThingId>, importance: f32) -> Result<(), Error> {
        self.target_mut(thing.into())?.importance = checked("importance", IMPORTANCE, importance)?;
        Ok(())
    }

    /// Sets whether agents notice a thing. Switching this off ends every automatic look at the thing, and switching it
    /// on counts as the thing appearing.
    pub fn set_lookable(&mut self, thing: impl Into<ThingId>, lookable: bool) -> Result<(), Error> {
        self.target_mut(thing.into())?.lookable = lookable;
        Ok(())
    }

    /// Replaces an agent's or a target's tags.
    pub fn set_tags(&mut self, thing: impl Into<ThingId>, tags: Vec<Name>) -> Result<(), Error> {
        let thing = thing.into();
        self.part_mut::<Target>(thing)?.tags = tags;
        self.index_tags(thing);
        Ok(())
    }

    /// Replaces an agent's or a target's data.
    pub fn set_data(&mut self, thing: impl Into<ThingId>, data: Data) -> Result<(), Error> {
        *self.part_mut::<Data>(thing.into())? = data;
        Ok(())
    }

    /// Removes a thing from the scene, if the thing is still there. An agent's tasks are cancelled.
    pub fn remove(&mut self, thing: impl Into<ThingId>) {
        let thing = thing.into();
        let Ok(state) = self.thing(thing) else { return };
        planner::end_action(
            &mut self.plan_context(),
            AgentId(thing.0),
            Outcome::Cancelled("the agent was removed".into()),
        );
        self.cancel_all(
            thing,
            if state.kind == ThingKind::Agent { "the agent was removed" } else { "the target was removed" },
        );
        self.end_talk(AgentId(thing.0));
        self.past_scans += self.world.get::<&Scans>(thing.0).map_or(0, |scans| scans.count);
        self.speakers.remove(&thing);
        drop_everything(&self.world, thing, &self.space);
        if self.part_mut::<Uses>(thing).is_ok_and(|uses| uses.seat) {
            for seating in self.world.query_mut::<&mut Seating>() {
                if seating.seat.is_some_and(|seat| seat.thing == thing) {
                    seating.wants_to_sit = false;
                }
            }
        }
        self.hierarchy.remove(&self.world, thing, self.clock);
        self.by_name.remove(&state.name);
        self.attached.forget(thing);
        self.space.remove(thing);
        drop(self.world.take(thing.0));
    }

    /// Gives an agent another of the project's personalities, with its moods. The agent keeps its memory and its look.
    pub fn set_personality(&mut self, agent: AgentId, name: &str) -> Result<(), Error> {
        let known = || self.personalities.keys().map(Name::as_str);
        let found = self.personalities.get_key_value(&Name::from(name));
        let (name, profile) = found.ok_or_else(|| unknown("working personality", name, known()))?;
        let name = name.clone();
        let profile = profile.clone();
        self.as_agent(agent.into())?;
        self.change_personality(agent, |personality| personality.adopt(name, profile));
        Ok(())
    }

    /// Switches an agent's automatic gaze on or off.
    pub fn set_gaze_active(&mut self, agent: AgentId, active: bool) -> Result<(), Error> {
        self.part_mut::<GazeControls>(agent.into())?.set_active(active);
        Ok(())
    }

    /// Makes an agent look at a place, wherever the place is and even with automatic gaze off. `None` clears the
    /// override.
    pub fn set_gaze_override(&mut self, agent: AgentId, place: Option<Place>) -> Result<(), Error> {
        if let Some(place) = place {
            self.check_place(agent, place)?;
        }
        self.part_mut::<GazeControls>(agent.into())?.set_override(place);
        Ok(())
    }

    /// Adds `bonus` to one agent's interest in a target for `seconds`.
    pub fn attend(
        &mut self,
        agent: AgentId,
        target: impl Into<ThingId>,
        bonus: f32,
        seconds: f32,
    ) -> Result<(), Error> {
        let target = target.into();
        self.part_of_target::<Target>(target)?;
        let until = self.clock.after(checked("seconds", SECONDS, seconds)?);
        self.part_mut::<Interests>(agent.into())?.attend(target, checked("the bonus", BONUS, bonus)?, until);
        Ok(())
    }

    /// Sets whether the game's own animation controls an agent's head. Gaze then yields the head, as it does to a head
    /// clip.
    pub fn claim_head(&mut self, agent: AgentId, claimed: bool) -> Result<(), Error> {
        self.part_mut::<GazeControls>(agent.into())?.host_has_head = claimed;
        Ok(())
    }

    /// Sends an event to every script, as a script's `emit` does. The scripts receive the event in the next tick.
    pub fn emit(&mut self, event: &str, data: Datum) {
        self.signals.push(Signal { to: Audience::Everyone, name: event.into(), data });
    }

    pub(crate) fn check_place(&self, agent: AgentId, place: Place) -> Result<(), Error> {
        match place {
            Place::Point(point) => checked_point(point).map(drop),
            Place::Thing(thing) if thing == agent.into() => Err(Error::AboutItself),
            Place::Thing(thing) => self.thing(thing).map(drop),
        }
    }

    /// Updates the spatial index and the movement state after a thing is put elsewhere, so that tasks in this very tick
    /// find the thing there.
    pub(crate) fn note_moved(&mut self, thing: ThingId) {
        if let Ok(seating) = self.world.query_one_mut::<&mut Seating>(thing.0) {
            seating.leave();
        }
        self.note_turned(thing);
    }

    pub(crate) fn note_turned(&mut self, thing: ThingId) {
        self.space.put(thing, &self.world);
        if let Ok((walker, segment)) = self.world.query_one_mut::<(&mut Walker, &mut Segment)>(thing.0) {
            walker.reset_avoidance();
            *segment = Segment::default();
            self.tasks.wake(&self.world, thing);
        }
        if self.is_ticking {
            self.mark_movable(thing);
        }
        hierarchy::carry_children(&mut self.carry_context(), thing);
    }

    /// Has a thing other than an agent checked for moves in each tick from now on.
    pub(crate) fn mark_movable(&mut self, thing: ThingId) {
        if self.world.satisfies::<Without<&IndexedTransform, &Movable>>(thing.0) {
            self.put(thing, Some(Movable));
        }
    }

    /// Records a target's importance and `lookable`. Call it before changing the target, so that the tick can tell
    /// whether the change may capture attention.
    pub(crate) fn note_target(&mut self, thing: ThingId) {
        if let Ok(target) = self.world.get::<&Target>(thing.0) {
            self.changed_targets.entry(thing).or_insert((target.importance, target.is_lookable()));
        }
    }

    fn target_mut(&mut self, thing: ThingId) -> Result<RefMut<'_, Target>, Error> {
        self.note_target(thing);
        self.part_mut(thing)
    }

    /// Returns a thing's component for changing. An agent has every component and a target has most, so the error says
    /// that a thing without the component is not even a target.
    pub(crate) fn part_mut<C: Component>(&self, thing: ThingId) -> Result<RefMut<'_, C>, Error> {
        self.world.get::<&mut C>(thing.0).map_err(|_| self.lacking(thing, ThingKind::Target))
    }
}
