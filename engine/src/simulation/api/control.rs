//! Changing things during play: what scripts and hosts may set.

use glam::{Vec3, Vec3Swizzles};
use hecs::{Component, RefMut};

use crate::attention::{BONUS, GazeControls, Interests, Scans};
use crate::base::{AgentId, Data, Datum, Name, Place, SECONDS, ThingId};
use crate::components::{Audience, IMPORTANCE, Signal, Target, ThingKind, Transform};
use crate::config::Number;
use crate::navigation::{MoveState, OnRoute, Seating, Walker};
use crate::physics::Dynamic;
use crate::planner;
use crate::simulation::error::{checked, checked_point, checked_yaw, refused, unknown};
use crate::simulation::{Error, Simulation, ThingState};
use crate::tasks::{Outcome, Uses, drop_everything, set_holder};

/// Metres a second.
const LAUNCH_SPEED: Number = Number::between(0.0, 300.0);

impl Simulation {
    /// At once, and others may see it jump. A target leaves its route.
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
        self.note_turned(thing);
        Ok(())
    }

    /// Gives a `dynamic` target a velocity, in metres a second. Whoever holds it lets go, and its tasks end.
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

    /// Walks an agent with `driver: Player` along the ground while no task moves it.
    /// A length of 1 is its full speed, and zero stops it.
    pub fn steer(&mut self, agent: AgentId, direction: Vec3) -> Result<(), Error> {
        let direction = checked_point(direction)?.xz().clamp_length_max(1.0);
        self.as_agent(agent.into())?;
        if let Ok(walker) = self.world.query_one_mut::<&mut Walker>(agent.0) {
            walker.steering = direction;
        }
        Ok(())
    }

    /// From 1 to 10. A rise may capture the look of those who see it.
    pub fn set_importance(&mut self, thing: impl Into<ThingId>, importance: f32) -> Result<(), Error> {
        self.target_mut(thing.into())?.importance = checked("importance", IMPORTANCE, importance)?;
        Ok(())
    }

    /// Switching it off ends every automatic look at the thing; switching it on counts as appearing.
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

    /// Takes a thing out of the scene, if it is still there. An agent's tasks are cancelled.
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
        self.scans_of_removed_agents += self.part_mut::<Scans>(thing).map_or(0, |scans| scans.count);
        drop_everything(&self.world, thing, &self.space);
        if self.part_mut::<Uses>(thing).is_ok_and(|uses| uses.seat) {
            let sitters = self.world.query_mut::<&mut Seating>().into_iter();
            sitters
                .filter(|seating| seating.seat.is_some_and(|seat| seat.thing == thing))
                .for_each(|seating| seating.wants_to_sit = false);
        }
        self.by_name.remove(&state.name);
        self.space.remove(thing);
        drop(self.world.take(thing.0));
    }

    /// Gives an agent another of the project's personalities, with its moods. The agent keeps its memory and its look.
    pub fn set_personality(&mut self, agent: AgentId, name: &str) -> Result<(), Error> {
        let known = || self.personalities.keys().map(Name::as_str);
        let found = self.personalities.get_key_value(&Name::from(name));
        let (name, profile) = found.ok_or_else(|| unknown("working personality", name, known()))?;
        let (name, profile) = (name.clone(), profile.clone());
        self.as_agent(agent.into())?;
        self.change_personality(agent, |personality| personality.adopt(name, profile));
        Ok(())
    }

    /// Switches automatic gaze on or off.
    pub fn set_gaze_active(&mut self, agent: AgentId, active: bool) -> Result<(), Error> {
        self.part_mut::<GazeControls>(agent.into())?.active = active;
        Ok(())
    }

    /// Makes an agent look at a place, wherever it is and even with gaze off, until it is cleared.
    pub fn set_gaze_override(&mut self, agent: AgentId, place: Option<Place>) -> Result<(), Error> {
        place.map_or(Ok(()), |place| self.check_place(agent, place))?;
        self.part_mut::<GazeControls>(agent.into())?.gaze_override = place;
        Ok(())
    }

    /// Adds `bonus` to one agent's interest in a target for some seconds.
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

    /// Says whether the host's own animation has the head. Gaze yields as it does to a head clip.
    pub fn claim_head(&mut self, agent: AgentId, claimed: bool) -> Result<(), Error> {
        self.part_mut::<GazeControls>(agent.into())?.host_has_head = claimed;
        Ok(())
    }

    /// Sends an event to every script, as a script's `emit` does. They hear it in the next tick.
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

    /// Call after putting a thing elsewhere, so that tasks in this very tick find it there.
    pub(crate) fn note_moved(&mut self, thing: ThingId) {
        if let Ok(seating) = self.world.query_one_mut::<&mut Seating>(thing.0) {
            seating.leave();
        }
        self.note_turned(thing);
    }

    pub(crate) fn note_turned(&mut self, thing: ThingId) {
        self.space.put(thing, &self.world);
        if let Ok((walker, move_state)) = self.world.query_one_mut::<(&mut Walker, &mut MoveState)>(thing.0) {
            walker.take_bearings();
            move_state.forget_lag();
        }
    }

    /// Call before changing a target, so that the tick can tell whether the change is striking.
    pub(crate) fn note_target(&mut self, thing: ThingId) {
        if let Ok(target) = self.world.get::<&Target>(thing.0) {
            self.touched.entry(thing).or_insert((target.importance, target.is_lookable()));
        }
    }

    fn target_mut(&mut self, thing: ThingId) -> Result<RefMut<'_, Target>, Error> {
        self.note_target(thing);
        self.part_mut(thing)
    }

    /// An agent has every part and a target most, so what lacks one is not even a target.
    pub(crate) fn part_mut<C: Component>(&self, thing: ThingId) -> Result<RefMut<'_, C>, Error> {
        self.world.get::<&mut C>(thing.0).map_err(|_| self.lacking(thing, ThingKind::Target))
    }
}
