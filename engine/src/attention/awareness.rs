//! What an agent sees now, and what it has seen and heard: the side of attention that decisions read.

use std::collections::VecDeque;

use glam::Vec3;
use hecs::World;

use super::perceive::Surroundings;
use super::sighting::Viewer;
use super::{Mind, Personality};
use crate::space::Outlook;
use crate::world::{AgentId, Clock, HeadAngles, Name, Place, Stature, ThingId, Tick, Transform};

const MOST_SOUNDS_KEPT: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Sound {
    pub(crate) from: Vec3,
    pub(crate) source: Option<ThingId>,
    pub(crate) tag: Name,
    pub(crate) at: Tick,
}

/// The sounds that an agent has heard, the latest first.
#[derive(Default)]
pub(crate) struct Hearing(VecDeque<Sound>);

impl Hearing {
    pub(crate) fn keep(&mut self, sound: Sound) {
        self.0.truncate(MOST_SOUNDS_KEPT - 1);
        self.0.push_front(sound);
    }

    pub(crate) fn within(&self, seconds: f32, clock: Clock) -> impl Iterator<Item = &Sound> {
        self.0.iter().take_while(move |sound| clock.seconds_since(sound.at) <= seconds)
    }
}

impl Mind {
    /// Each target that it has not forgotten, with where and when it last saw it.
    pub(crate) fn whereabouts(&self, clock: Clock) -> impl Iterator<Item = (ThingId, Vec3, Tick)> {
        self.memory.whereabouts(self.personality.forget_after, clock)
    }
}

/// How many of the places are in range, within the field of view and not hidden. It remembers those.
pub(crate) fn count_seen(
    (world, outlook): (&World, Outlook<'_>),
    (agent, personality): (AgentId, &Personality),
    places: impl IntoIterator<Item = Place>,
    clock: Clock,
) -> usize {
    let mut places = places.into_iter().peekable();
    if places.peek().is_none() {
        return 0;
    }
    let mut query = world.query_one::<(&mut Mind, &Transform, &Stature, &HeadAngles)>(agent.0);
    let Ok((mind, transform, stature, head)) = query.get() else { return 0 };
    let surroundings = Surroundings::new(world, outlook);
    let viewer = Viewer { agent, eyes: transform.focal_point(*stature), yaw: transform.yaw, walking: false };
    let face = head.0.turned(transform.yaw).direction();
    let least_cosine = (personality.field_of_view / 2.0).to_radians().cos() - 1e-6;
    let is_faced = |point: Vec3| face.dot((point - viewer.eyes).normalize_or(face)) >= least_cosine;
    let is_seen = |&place: &Place| {
        let Some((_, point)) = surroundings.place(place).filter(|&(_, point)| is_faced(point)) else {
            return false;
        };
        match place.thing() {
            Some(thing) if surroundings.is_target(thing) => {
                let seen = surroundings.in_plain_sight(viewer, personality, thing);
                seen.inspect(|seen| mind.memory.see(seen, personality, clock)).is_some()
            }
            owner => surroundings.is_point_in_plain_sight(viewer, personality, point, owner),
        }
    };
    places.filter(is_seen).count()
}
