//! Delivers a sound, or the start of speech, to the agents that hear it.

use glam::Vec3;
use hecs::World;
use parry3d::bounding_volume::Aabb;

use super::GazeControls;
use super::perception::hearing::{Hearing, Sound};
use super::update::components::Attention;
use super::update::sleep::wake;
use crate::base::{Clock, Datum, Name, ThingId};
use crate::components::{EngineSignal, EyeOffset, Muffle, Signal, Transform};
use crate::spatial::Space;

/// The metres within which the start of speech may turn heads.
const SPEECH_RADIUS: f32 = 8.0;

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
        let carried = share_carried(world, space, sound, agent);
        let Ok((name, attention, hearing, transform, eye_offset)) =
            world.query_one_mut::<(&Name, Option<Attention<'_>>, &mut Hearing, &Transform, &EyeOffset)>(
                agent.0,
            )
        else {
            continue;
        };
        // The distance is measured to the nearest point between feet and eyes, so that a sound on the floor carries as
        // far as a sound at head height.
        let nearest = Vec3::clamp(sound.from, transform.position, transform.focal_point(*eye_offset));
        if nearest.distance(sound.from) <= radius * carried {
            // A far agent reads its hearing at its next turn.
            if let Some(mut attention) = attention {
                attention.hear(sound, clock);
            }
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
        Signal::of_engine(EngineSignal::Heard, Some(agent), entries)
    }));
}

/// Returns the share of its range that a sound keeps on its way to an agent's ears.
fn share_carried(world: &World, space: &Space, sound: &Sound, agent: ThingId) -> f32 {
    let Some(ears) = space.fresh_proxy(agent, world).map(|proxy| proxy.focal) else { return 1.0 };
    let near = space.solids_in(Aabb::new(sound.from.min(ears), sound.from.max(ears)));
    let muffling = near.filter(|&(thing, _)| Some(thing) != sound.source).filter_map(|(thing, shape)| {
        let Muffle(share) = *world.get::<&Muffle>(thing.0).ok()?;
        shape.entered_at(sound.from, ears).map(|_| 1.0 - share)
    });
    muffling.product()
}

/// Gives the agents near a speaker who has just begun a chance to look round.
pub(crate) fn begin_speech(world: &mut World, space: &Space, speaker: ThingId, clock: Clock) {
    let Some(from) = space.proxy(speaker).map(|proxy| proxy.focal) else { return };
    for agent in space.agents_near(from, SPEECH_RADIUS).into_iter().filter(|&agent| agent != speaker) {
        // An agent in a conversation has its own partners to attend to.
        if let Ok((mut attention, controls)) = world.query_one_mut::<(Attention<'_>, &GazeControls)>(agent.0)
            && controls.partners.is_empty()
        {
            attention.overhear(speaker, clock);
            wake(world, agent);
        }
    }
}
