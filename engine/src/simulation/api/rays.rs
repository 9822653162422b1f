//! The calls by which a game casts the engine's rays in batches.

use std::sync::Arc;

use glam::Vec3;

use crate::attention::{GazeSettings, Personality};
use crate::base::{AgentId, Name, ThingId};
use crate::simulation::Simulation;

/// A raycast that the engine wants from the game's physics, in world space. The viewer and the target themselves must not
/// block the ray.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ray {
    /// The number by which the game [answers](Simulation::answer_ray).
    pub id: u64,
    /// The position of the viewer's eyes.
    pub from: Vec3,
    /// The point at which the ray meets the target.
    pub to: Vec3,
    /// The agent that is looking.
    pub viewer: AgentId,
    /// The thing that the viewer tries to see. If the viewer looks at a bare point, this is the viewer itself.
    pub target: ThingId,
    personality: Arc<Personality>,
}

impl Ray {
    /// Returns the `occlusion_layers` of the viewer's personality.
    pub fn layers(&self) -> &[Name] {
        &self.personality.occlusion_layers
    }
}

impl Simulation {
    /// Adds to `rays` the raycasts that the engine wants now. There are none unless
    /// [`Options::batches_rays`](crate::Options) is set.
    ///
    /// The game casts the rays when its physics allows, and answers each in this frame or a later one. A line of sight
    /// counts as blocked until its first answer, and is then cast again shortly before it is next needed.
    pub fn take_rays(&mut self, rays: &mut Vec<Ray>) {
        let settings = self.world.view::<&GazeSettings>();
        self.space.list_rays(self.clock, |id, [viewer, target], [from, to]| {
            if let Some(GazeSettings(personality)) = settings.get(viewer.0) {
                let (viewer, personality) = (AgentId(viewer.0), Arc::clone(personality));
                rays.push(Ray { id, from, to, viewer, target, personality });
            }
        });
    }

    /// Says whether anything blocks the [ray](Ray::id) with this id. An answer that is no longer wanted is ignored.
    pub fn answer_ray(&mut self, id: u64, is_blocked: bool) {
        self.space.rays.answer(id, is_blocked);
    }
}
