//! Lookalive as a plugin for Bevy: characters look at the world as people do.
//!
//! Add the [`LookalivePlugin`], and give a character a [`LookaliveAgent`]. The resource [`Lookalive`] directs the agents, and a
//! [`SightPlugin`] has the game's physics block their sight. The manual's page on Bevy has examples.

#![warn(missing_docs)]

mod clips;
mod components;
mod events;
mod files;
mod frame;
mod gizmos;
mod joining;
mod math;
mod resource;
mod rig;
mod sight;
mod tasks;

use bevy::app::AnimationSystems;
use bevy::prelude::*;
pub use components::{
    GazeInfluence, LookaliveAgent, LookaliveClips, LookalivePlayer, LookaliveTarget, Looking,
};
pub use events::{GameLoaded, LookaliveEvent, Looked, TaskStarted, TaskStopped};
pub use gizmos::{LookaliveGizmos, LookaliveGizmosPlugin};
pub use lookalive_engine as engine;
pub use resource::Lookalive;
pub use sight::{LineOfSight, SightPlugin, SightRay};

/// Makes each entity with a [`LookaliveAgent`] look at the world as people do.
pub struct LookalivePlugin {
    /// The asset folder that holds `configs/` and `scripts/`. The default is `lookalive`.
    pub folder: String,
    /// The engine's options.
    pub options: engine::Options,
}

impl Default for LookalivePlugin {
    fn default() -> Self {
        Self { folder: "lookalive".into(), options: engine::Options::default() }
    }
}

/// The plugin's systems in `PostUpdate`, in the order in which they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LookaliveSystems {
    /// Before animation: gives the bones back, walks the agents and starts their clips.
    Act,
    /// After animation: tells the stage of new files, entities and positions.
    Place,
    /// Plays the stage.
    Advance,
    /// Before transform propagation: turns the bones, and sends the events.
    Aim,
}

impl Plugin for LookalivePlugin {
    fn build(&self, app: &mut App) {
        use LookaliveSystems::{Act, Advance, Aim, Place};
        app.insert_resource(Lookalive::new(self.options.clone()))
            .insert_resource(files::Files::new(&self.folder))
            .init_asset::<files::DesignerFile>()
            .register_asset_loader(files::DesignerFileLoader)
            .add_message::<LookaliveEvent>()
            .add_observer(rig::note_new_model)
            .configure_sets(PostUpdate, Act.before(AnimationSystems).before(Place))
            .configure_sets(
                PostUpdate,
                (Place, Advance, Aim).chain().after(AnimationSystems).before(TransformSystems::Propagate),
            )
            .add_systems(
                PostUpdate,
                (
                    (rig::record_rest_poses, rig::restore, tasks::carry_out, clips::play).chain().in_set(Act),
                    (files::reload, rig::find, joining::join, frame::take_saved_places, frame::place)
                        .chain()
                        .in_set(Place),
                    frame::advance.run_if(not(resource_exists::<sight::HasSight>)).in_set(Advance),
                    (rig::aim, events::send).in_set(Aim),
                ),
            );
    }
}

/// The manual's examples are tests.
#[cfg(doctest)]
#[doc = include_str!("../../../../docs/bevy.md")]
struct Manual;
