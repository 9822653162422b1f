//! Which thing rides on which.

use std::collections::{BTreeMap, BTreeSet};

use hecs::World;
use serde::{Deserialize, Serialize};

use crate::base::{Clock, ThingId};
use crate::body::with_body;
use crate::components::{EyeOffset, Joint, Posture, Segment, Transform};
use crate::motion::Riders;
use crate::navigation::{Support, Walker};
use crate::spatial::Space;

/// The most parents above one thing.
pub(crate) const MAX_DEPTH: usize = 32;
/// The metres above or below a top within which an agent's feet are on that top.
pub(super) const ON_TOP: f32 = 0.3;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Mount {
    /// The child turns and tilts with its parent, or with one of the parent's joints.
    Fixed(Option<Joint>),
    /// The child stands or lies on the parent's top, and stays upright. The ride ends when the child leaves the top.
    OnTop,
    /// The child sits on the parent. The ride ends when the child gets up.
    Seated,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Attachment {
    pub(super) parent: ThingId,
    pub(super) mount: Mount,
    /// Whether a scene, a script or the game has named the parent. Otherwise the engine has found the child riding.
    pub(super) is_named: bool,
    /// The parent's transform, or its joint's, when the child was last carried.
    pub(super) frame: Transform,
    /// The child's transform in the parent's space, and the world transform that came of it. While nothing else moves
    /// the child, the first is used again, so that rounding does not add up.
    pub(super) placed: Option<(Transform, Transform)>,
}

/// Why a thing cannot have a parent.
pub(crate) enum Refusal {
    /// Holds the things that would be each other's parents, starting and ending with the child.
    Cycle(Vec<ThingId>),
    TooDeep,
    /// The parent has been removed, or has no joints.
    NoFrame,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Hierarchy {
    pub(super) attachments: BTreeMap<ThingId, Attachment>,
    pub(super) children: BTreeMap<ThingId, BTreeSet<ThingId>>,
    /// The children that the game has put in their places for this tick, and that must not be carried there again.
    pub(super) placed_by_game: BTreeSet<ThingId>,
    pub(crate) riders: Riders,
}

/// Returns the transform of a parent, or of one of its joints.
pub(crate) fn frame_of(
    world: &World,
    parent: ThingId,
    joint: Option<Joint>,
    clock: Clock,
) -> Option<Transform> {
    let mut query = world.query_one::<(&Transform, Option<(&Segment, &EyeOffset, &Posture)>)>(parent.0);
    let (&transform, agent) = query.get().ok()?;
    let transform =
        agent.map_or(transform, |(segment, ..)| segment.transform_at(transform, clock.now(), 0.0));
    let Some(joint) = joint else { return Some(transform) };
    let (_, &eye_offset, &posture) = agent?;
    with_body(world, parent, 0.0, clock, |body| body.joint_transform(joint, transform, eye_offset, posture))
}

impl Hierarchy {
    /// Returns the things that ride on others.
    pub(crate) fn riders(&self) -> impl Iterator<Item = ThingId> {
        self.attachments.keys().copied()
    }

    /// Returns the parent that a scene, a script or the game has given a thing.
    pub(crate) fn parent_of(&self, child: ThingId) -> Option<ThingId> {
        self.attachments.get(&child).filter(|it| it.is_named).map(|it| it.parent)
    }

    /// Returns a thing, its parent, and so on up to the thing that has no parent.
    pub(crate) fn chain(&self, thing: ThingId) -> impl Iterator<Item = ThingId> {
        std::iter::successors(Some(thing), |thing| self.attachments.get(thing).map(|it| it.parent))
    }

    pub(super) fn root_of(&self, thing: ThingId) -> ThingId {
        self.chain(thing).last().unwrap_or(thing)
    }

    /// Returns the things that ride on a thing, their own riders, and so on.
    pub(crate) fn descendants(&self, parent: ThingId) -> Vec<ThingId> {
        let mut all = vec![parent];
        let mut next = 0;
        while let Some(thing) = all.get(next) {
            all.extend(self.children.get(thing).into_iter().flatten());
            next += 1;
        }
        all.split_off(1)
    }

    /// Returns the transform that a child of this parent would be placed in, or the reason why it cannot be a child.
    pub(crate) fn frame_for(
        &self,
        world: &World,
        child: ThingId,
        parent: ThingId,
        joint: Option<Joint>,
        clock: Clock,
    ) -> Result<Transform, Refusal> {
        if let Some(steps) = self.chain(parent).position(|above| above == child) {
            return Err(Refusal::Cycle(
                [child].into_iter().chain(self.chain(parent).take(steps + 1)).collect(),
            ));
        }
        let below = self
            .descendants(child)
            .last()
            .map_or(0, |&deepest| self.chain(deepest).take_while(|&it| it != child).count());
        if self.chain(parent).count() + below > MAX_DEPTH {
            return Err(Refusal::TooDeep);
        }
        frame_of(world, parent, joint, clock).ok_or(Refusal::NoFrame)
    }

    /// Makes a thing ride on a parent from where it is now. `frame_for` must have allowed that.
    pub(crate) fn attach(
        &mut self,
        world: &World,
        space: &Space,
        child: ThingId,
        parent: ThingId,
        joint: Option<Joint>,
        clock: Clock,
    ) {
        let Some(frame) = frame_of(world, parent, joint, clock) else { return };
        let is_on_top = |(transform, _): (&Transform, &Posture)| {
            transform.tilt.is_upright()
                && space.solid_shape(parent).is_some_and(|it| it.has_on_top(transform.position, ON_TOP))
        };
        let is_standing = world.query_one::<(&Transform, &Posture)>(child.0).get().is_ok_and(is_on_top);
        let mount = if is_standing { Mount::OnTop } else { Mount::Fixed(joint) };
        self.set(
            world,
            child,
            Some(Attachment { parent, mount, is_named: true, frame, placed: None }),
            clock,
        );
    }

    /// Ends a thing's ride, and leaves the thing where it is.
    pub(crate) fn detach(&mut self, world: &World, child: ThingId, clock: Clock) {
        if self.attachments.contains_key(&child) {
            self.set(world, child, None, clock);
        }
    }

    /// Forgets a thing that is about to be removed. Its children stay where they are.
    pub(crate) fn remove(&mut self, world: &World, thing: ThingId, clock: Clock) {
        self.detach(world, thing, clock);
        for child in self.children.get(&thing).cloned().unwrap_or_default() {
            self.detach(world, child, clock);
        }
    }

    /// Says that the game has put a thing in its place for this tick, with the motion of its parent already counted.
    pub(crate) fn note_placed_by_game(&mut self, thing: ThingId) {
        if self.attachments.contains_key(&thing) {
            self.placed_by_game.insert(thing);
        }
    }

    /// Tells an agent's walker what its feet are on.
    pub(crate) fn update_support(&self, world: &World, agent: ThingId) {
        let Ok(mut walker) = world.get::<&mut Walker>(agent.0) else { return };
        let support = match self.attachments.get(&agent) {
            Some(Attachment { mount: Mount::Fixed(_), .. }) => Support::Parent,
            Some(Attachment { mount: Mount::OnTop, parent, .. }) => Support::Platform(*parent),
            Some(Attachment { mount: Mount::Seated, .. }) | None => Support::Ground,
        };
        if std::mem::replace(&mut walker.support, support) == Support::Parent {
            walker.forget_footing();
        }
    }

    pub(super) fn set(
        &mut self,
        world: &World,
        child: ThingId,
        attachment: Option<Attachment>,
        clock: Clock,
    ) {
        if let Some(old) = self.attachments.remove(&child)
            && let Some(siblings) = self.children.get_mut(&old.parent)
        {
            siblings.remove(&child);
            if siblings.is_empty() {
                self.children.remove(&old.parent);
            }
        }
        if let Some(attachment) = attachment {
            self.children.entry(attachment.parent).or_default().insert(child);
            self.attachments.insert(child, attachment);
        }
        self.update_support(world, child);
        let root = self.root_of(child);
        for thing in self.descendants(child).into_iter().chain([child]) {
            self.riders.set(thing, (thing != root).then_some(root), world, clock);
        }
    }
}
