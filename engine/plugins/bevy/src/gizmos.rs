//! Draws what the agents see and look at.

use bevy::color::palettes::css::{GOLD, LIGHT_SKY_BLUE, ORANGE};
use bevy::prelude::*;

use crate::math::to_bevy;
use crate::{Lookalive, LookaliveAgent, LookaliveSystems};

/// The metres that a line of sight reaches when an agent looks at nothing.
const IDLE_LENGTH: f32 = 0.6;

/// Draws each agent's line of sight, and the other [`LookaliveGizmos`] that are switched on.
pub struct LookaliveGizmosPlugin;

/// The plugin's group in the `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Reflect, Default)]
pub struct LookaliveGizmos {
    /// Whether each agent's field of view is drawn.
    pub field_of_view: bool,
    /// Whether the box in which each agent finds targets is drawn.
    pub view_box: bool,
}

impl Plugin for LookaliveGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<LookaliveGizmos>().add_systems(PostUpdate, draw.after(LookaliveSystems::Aim));
    }
}

fn draw(
    mut lookalive: ResMut<Lookalive>,
    agents: Query<Entity, With<LookaliveAgent>>,
    mut gizmos: Gizmos<LookaliveGizmos>,
) {
    let LookaliveGizmos { field_of_view, view_box } = *gizmos.config_ext;
    for entity in &agents {
        let Some(agent) = lookalive.agent(entity).and_then(|id| lookalive.simulation().agent(id).ok()) else {
            continue;
        };
        let pose = &agent.pose;
        let length = pose.point.map_or(IDLE_LENGTH, |point| point.distance(pose.eyes));
        let sight = ([pose.eyes, pose.eyes + pose.gaze.direction() * length], GOLD);
        let view = agent.field_of_view_lines().filter(|_| field_of_view).map(|line| (line, ORANGE));
        let edges =
            agent.view_box.edges(pose.position.y).filter(|_| view_box).map(|line| (line, LIGHT_SKY_BLUE));
        for ([from, to], color) in view.chain(edges).chain([sight]) {
            gizmos.line(to_bevy(from), to_bevy(to), color);
        }
    }
}
