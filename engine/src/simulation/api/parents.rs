//! The calls that make one thing ride on another.

use crate::base::{AgentId, ThingId};
use crate::components::{Joint, Transform};
use crate::hierarchy::{MAX_DEPTH, Refusal};
use crate::navigation::OnRoute;
use crate::physics::Dynamic;
use crate::simulation::{Error, ErrorKind, Simulation, refused, refused_as};

impl Simulation {
    /// Makes a thing ride on a parent, from where the thing is now. `None` ends the ride, and leaves the thing where
    /// it is.
    ///
    /// An agent that stands on a solid parent can walk about on it, and the ride ends when the agent walks off. Any
    /// other child is fixed to its parent. Positions stay in world space, so a game that moves both parent and child
    /// goes on doing so.
    pub fn set_parent(&mut self, child: impl Into<ThingId>, parent: Option<ThingId>) -> Result<(), Error> {
        let child = child.into();
        self.thing(child)?;
        match parent {
            _ if parent.is_some() && parent == self.hierarchy.parent_of(child) => {}
            Some(parent) => {
                self.frame_for(child, parent, None)?;
                self.ride(child, parent, None);
            }
            None => self.hierarchy.detach(&self.world, child, self.clock),
        }
        Ok(())
    }

    /// Puts a thing at one of an agent's joints, and makes the thing ride on that joint. Move the thing afterwards to
    /// give it an offset.
    pub fn set_parent_joint(
        &mut self,
        child: impl Into<ThingId>,
        agent: AgentId,
        joint: Joint,
    ) -> Result<(), Error> {
        let child = child.into();
        let frame = self.frame_for(child, agent.into(), Some(joint))?;
        *self.part_mut::<Transform>(child)? = frame;
        self.moves.cancel(child);
        self.note_moved(child);
        self.ride(child, agent.into(), Some(joint));
        Ok(())
    }

    fn ride(&mut self, child: ThingId, parent: ThingId, joint: Option<Joint>) {
        self.put::<OnRoute>(child, None);
        self.hierarchy.attach(&self.world, &self.space, child, parent, joint, self.clock);
    }

    /// Returns the transform of a parent or of its joint, or the reason why the child cannot ride there.
    fn frame_for(&self, child: ThingId, parent: ThingId, joint: Option<Joint>) -> Result<Transform, Error> {
        let name = self.thing(child)?.name;
        if self.world.satisfies::<&Dynamic>(child.0) {
            return Err(refused(format!("`{name}` is dynamic, so it cannot have a parent")));
        }
        self.hierarchy.frame_for(&self.world, child, parent, joint, self.clock).map_err(|refusal| {
            match refusal {
                Refusal::Cycle(ring) => {
                    let above = ring.into_iter().skip(1).filter_map(|thing| self.name_of(thing));
                    let above: Vec<String> = above.map(|name| format!("`{name}`")).collect();
                    refused(format!(
                        "the parents would form a ring: `{name}` rides on {}",
                        above.join(", which rides on ")
                    ))
                }
                Refusal::TooDeep => too_deep(),
                Refusal::NoFrame => Error::Removed,
            }
        })
    }
}

pub(super) fn too_deep() -> Error {
    refused_as(ErrorKind::LimitReached, format!("a thing can have at most {MAX_DEPTH} parents above it"))
}
