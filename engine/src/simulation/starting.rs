//! Starts an agent seated, talking or holding things, as its description says.

use glam::Vec3;

use super::{Error, Simulation, refused, unknown};
use crate::attention::GazeControls;
use crate::base::{AgentId, Name, Reference, ThingId};
use crate::components::{ThingKind, Transform};
use crate::hierarchy::carry_children;
use crate::navigation::{Seat, Seating, seat_point};
use crate::scene::AgentSpec;
use crate::spatial::Collider;
use crate::tasks::{Uses, drop_everything, set_holder};

impl Simulation {
    /// Refuses an agent that is to be added during play, if a thing that the agent names is missing or does not suit.
    pub(super) fn check_start(&self, spec: &AgentSpec) -> Result<(), Error> {
        for (relation, Reference { name, .. }) in spec.relations() {
            let thing = self
                .find(name)
                .ok_or_else(|| unknown("thing", name, self.by_name.keys().map(Name::as_str)))?;
            let uses = self.world.get::<&Uses>(thing.0).map(|uses| *uses).unwrap_or_default();
            let kind = *self.part_of_target::<ThingKind>(thing)?;
            if let Some(reason) = relation.misfit(name, kind, uses) {
                return Err(refused(reason));
            }
        }
        Ok(())
    }

    /// Applies the fields that differ from `old`, which is `None` for a new agent.
    pub(super) fn start_as_written(&mut self, agent: AgentId, old: Option<&AgentSpec>, new: &AgentSpec) {
        let find = |this: &Self, named: &Reference| this.find(&named.name);
        if old.and_then(|old| old.sitting_on.as_ref()) != new.sitting_on.as_ref() {
            self.seat_at_once(agent, new.sitting_on.as_ref().and_then(|seat| find(self, seat)));
        }
        if old.map_or(&[][..], |old| &old.holding) != new.holding {
            drop_everything(&self.world, agent.into(), &self.space);
            for item in new.holding.iter().filter_map(|item| find(self, item)).collect::<Vec<_>>() {
                set_holder(&self.world, item, Some(agent.into()));
                self.space.put(item, &self.world);
            }
        }
        if old.and_then(|old| old.talking_with.as_ref()) != new.talking_with.as_ref() {
            if old.is_some() {
                self.end_talk(agent);
            }
            if let Some(partner) = new.talking_with.as_ref().and_then(|named| self.find_agent(&named.name)) {
                self.merge_conversations(agent, partner);
            }
        }
    }

    /// Moves the children and the sitters of edited things at once, so that a paused scene shows what its file says.
    pub(super) fn bring_along(&mut self, edited: &[ThingId]) {
        if edited.is_empty() {
            return;
        }

        for &thing in edited {
            carry_children(&mut self.carry_context(), thing);
        }
        let seated =
            self.world.query_mut::<(hecs::Entity, &Seating)>().into_iter().filter(|(_, it)| it.wants_to_sit);
        let mut sitters: Vec<_> =
            seated.filter_map(|(agent, it)| Some((AgentId(agent), it.seat?.thing))).collect();
        sitters.retain(|(_, seat)| edited.contains(seat));
        for (agent, seat) in sitters {
            self.seat_at_once(agent, Some(seat));
        }
    }

    /// Brings an agent into a partner's conversation, together with those who have already joined the agent.
    fn merge_conversations(&mut self, agent: AgentId, partner: AgentId) {
        let others = self.part_of_target::<GazeControls>(agent.into()).map(|it| it.partners.clone());
        for member in others.unwrap_or_default().into_iter().map(|it| AgentId(it.0)).chain([agent]) {
            // The only refusal is of the partner itself, which is already there.
            self.talk_with(member, partner).ok();
        }
    }

    /// Puts an agent on a seat, and makes whoever sat there get up. With no seat, the agent gets up.
    fn seat_at_once(&mut self, agent: AgentId, seat: Option<ThingId>) -> Option<()> {
        for (sitter, seating) in self.world.query_mut::<(hecs::Entity, &mut Seating)>() {
            seating.wants_to_sit &= sitter != agent.0 && seating.seat.map(|it| it.thing) != seat;
        }
        let thing = seat?;
        let shape =
            self.world.get::<&Collider>(thing.0).ok()?.placed(*self.world.get::<&Transform>(thing.0).ok()?);
        let nav = self.navigation.for_agent(&self.world, Some(agent.into()), &self.space);
        let (front, top) = (nav.place_to_sit_from(thing, shape), seat_point(&shape));
        *self.part_mut::<Transform>(agent.into()).ok()? =
            Transform::at(Vec3::new(top.x, front.y, top.z), shape.yaw);
        self.note_moved(agent.into());
        self.part_mut::<Seating>(agent.into()).ok()?.sit_at_once(Seat { thing, front, top });
        Some(())
    }
}
