//! Delivers a sound to the agents that hear it.

use glam::Vec3;
use hecs::World;

use super::perception::hearing::{Hearing, Sound};
use super::update::components::Attention;
use super::update::sleep::wake;
use crate::base::{Clock, Datum, Name};
use crate::components::{EngineSignal, EyeOffset, Signal, Transform};
use crate::spatial::Space;

/// Startles every agent within `radius` metres of a sound, and adds a `sound.heard` event for each agent to `signals`.
pub(crate) fn emit_sound(
    world: &mut World,
    space: &Space,
    sound: &Sound,
    radius: f32,
    clock: Clock,
    signals: &mut Vec<Signal>,
) {
    let mut hearers = Vec::new();
    for agent in
        space.agents_near(sound.from, radius).into_iter().filter(|&agent| Some(agent) != sound.source)
    {
        let Ok((name, mut attention, hearing, transform, eye_offset)) =
            world.query_one_mut::<(&Name, Attention<'_>, &mut Hearing, &Transform, &EyeOffset)>(agent.0)
        else {
            continue;
        };
        // The distance is measured to the nearest point between feet and eyes, so that a sound on the floor carries as
        // far as a sound at head height.
        let nearest = Vec3::clamp(sound.from, transform.position, transform.focal_point(*eye_offset));
        if nearest.distance(sound.from) <= radius {
            attention.hear(sound, clock);
            hearing.keep(sound.clone());
            hearers.push(name.clone());
            wake(world, agent);
        }
    }
    hearers.sort();
    let text = |text: &str| Datum::Text(text.to_owned());
    let source = sound.source.and_then(|thing| thing.name_in(world));
    signals.extend(hearers.iter().map(|agent| {
        let entries = [
            ("agent", text(agent)),
            ("tag", text(&sound.tag)),
            ("position", Datum::Vector(sound.from)),
            ("source", source.as_deref().map_or(Datum::Nothing, text)),
        ];
        Signal::of_engine(EngineSignal::Heard, agent, entries)
    }));
}
