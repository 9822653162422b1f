//! Has the game's physics say what blocks a line of sight.

use std::marker::PhantomData;

use bevy::ecs::system::{ReadOnlySystemParam, StaticSystemParam, SystemParamItem};
use bevy::prelude::*;
use lookalive_engine::{Sight, SightLine};

use crate::LookaliveSystems;
use crate::frame::Frame;
use crate::math::to_bevy;
use crate::resource::Things;

/// A raycast in the game's physics. Implement this for a `SystemParam`, and add a [`SightPlugin`] for that type.
pub trait LineOfSight: Sync {
    /// Returns whether anything other than the viewer and the target blocks the ray.
    fn is_blocked(&self, ray: &SightRay<'_>) -> bool;
}

/// A line from an agent's eyes to the surface of a target, in world space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SightRay<'a> {
    /// The position of the viewer's eyes.
    pub from: Vec3,
    /// The point at which the line meets the target.
    pub to: Vec3,
    /// The agent that is looking, unless a script has added it.
    pub viewer: Option<Entity>,
    /// The entity that the viewer tries to see, if there is one.
    pub target: Option<Entity>,
    /// The `occlusion_layers` of the viewer's personality. With none, nothing is asked.
    pub layers: &'a [lookalive_engine::Name],
}

/// Has the system parameter `S` answer the agents' rays. Without this plugin, agents see through everything.
pub struct SightPlugin<S>(PhantomData<fn() -> S>);

impl<S> Default for SightPlugin<S> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

#[derive(Resource)]
pub struct HasSight;

impl<S: ReadOnlySystemParam + 'static> Plugin for SightPlugin<S>
where
    for<'w, 's> SystemParamItem<'w, 's, S>: LineOfSight,
{
    fn build(&self, app: &mut App) {
        let advance = |frame: Frame, sight: StaticSystemParam<S>| frame.play(Some(&*sight));
        app.insert_resource(HasSight).add_systems(PostUpdate, advance.in_set(LookaliveSystems::Advance));
    }
}

pub struct Lent<'a> {
    pub sight: &'a dyn LineOfSight,
    pub things: &'a Things,
}

impl Sight for Lent<'_> {
    fn is_blocked(&self, line: &SightLine<'_>) -> bool {
        let [viewer, target] =
            [line.viewer.into(), line.target].map(|thing| self.things.by_id.get(&thing).copied());
        let target = target.filter(|_| line.target != line.viewer.into());
        let ray =
            SightRay { from: to_bevy(line.from), to: to_bevy(line.to), viewer, target, layers: line.layers };
        !line.layers.is_empty() && self.sight.is_blocked(&ray)
    }
}
