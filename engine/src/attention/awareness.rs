//! What an agent sees now, and what it has seen and heard: the side of attention that decisions read.

use std::collections::VecDeque;

use glam::Vec3;
use hecs::World;

use super::Mind;
use super::perceive::{Surroundings, Viewer};
use crate::space::Space;
use crate::world::{AgentId, Clock, HeadAngles, Name, Place, Stature, ThingId, Tick, Transform};

const MOST_SOUNDS_KEPT: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Sound {
    pub(crate) from: Vec3,
    pub(crate) source: Option<ThingId>,
    pub(crate) tag: Name,
    pub(crate) at: Tick,
}

/// The latest first.
#[derive(Default)]
pub(super) struct Hearing(VecDeque<Sound>);

impl Hearing {
    pub(super) fn keep(&mut self, sound: Sound) {
        self.0.truncate(MOST_SOUNDS_KEPT - 1);
        self.0.push_front(sound);
    }
}

impl Mind {
    /// The latest first. With no `seconds`, all that it has not forgotten.
    pub(crate) fn sounds(&self, seconds: Option<f32>, clock: Clock) -> impl Iterator<Item = &Sound> {
        let seconds = seconds.unwrap_or(self.personality.forget_after);
        self.hearing.0.iter().take_while(move |sound| clock.seconds_since(sound.at) <= seconds)
    }

    /// Each target that it has not forgotten, with where and when it last saw it.
    pub(crate) fn whereabouts(&self, clock: Clock) -> impl Iterator<Item = (ThingId, Vec3, Tick)> {
        self.memory.whereabouts(self.personality.forget_after, clock)
    }
}

/// How many of the places are in range, within the field of view and not hidden. It remembers those.
pub(crate) fn count_seen(
    world: &World,
    space: &Space,
    agent: AgentId,
    places: impl IntoIterator<Item = Place>,
    clock: Clock,
) -> usize {
    let mut query = world.query_one::<(&mut Mind, &Transform, &Stature, &HeadAngles)>(agent.0);
    let Ok((mind, transform, stature, head)) = query.get() else { return 0 };
    let (surroundings, personality) = (Surroundings::new(world, space), &*mind.personality);
    let viewer = Viewer { agent, eyes: transform.focal_point(*stature), yaw: transform.yaw, walking: false };
    let face = head.0.turned(transform.yaw).direction();
    let is_faced = |point: Vec3| {
        let angle = face.angle_between((point - viewer.eyes).normalize_or(face)).to_degrees();
        2.0 * angle <= personality.field_of_view + 1e-3
    };
    let is_seen = |&place: &Place| {
        let Some((_, point)) = surroundings.place(place).filter(|&(_, point)| is_faced(point)) else {
            return false;
        };
        match place.thing() {
            Some(thing) if surroundings.is_target(thing) => {
                let seen = surroundings.in_plain_sight(viewer, personality, thing);
                seen.inspect(|seen| mind.memory.glimpse(seen, personality.novelty, clock)).is_some()
            }
            owner => surroundings.is_point_in_plain_sight(viewer, personality, point, owner),
        }
    };
    places.into_iter().filter(is_seen).count()
}
