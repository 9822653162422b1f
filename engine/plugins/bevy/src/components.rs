//! The components that a game adds and reads.

use bevy::prelude::*;
use lookalive_engine::{Gaze, Shape, Spec};

use crate::math::to_engine;

/// Makes a character look about. Put it on the entity that has the glTF scene, or on one above that.
///
/// Scripts and saved games know the agent by the entity's [`Name`]. A change of a field takes effect in the same frame.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform, Looking, GazeInfluence, crate::rig::Rig, crate::tasks::Work)]
pub struct LookaliveAgent {
    /// A file in `configs/personalities/`. With `None`, the agent's type decides.
    pub personality: Option<String>,
    /// A file in `configs/agent_types/`.
    pub agent_type: Option<String>,
    /// A file in `scripts/`, in which `me` is this agent. With `None`, the agent's type decides.
    pub script: Option<String>,
    /// How much the agent matters to other agents, from 1 to 10. With `None`, the agent's type decides.
    pub importance: Option<f32>,
    /// The tags by which personalities like the agent. With none, the agent's type decides.
    pub tags: Vec<String>,
    /// The name of the head's bone. With `None`, the head is found.
    pub head_bone: Option<String>,
    /// The height of the eyes above the feet, in the model's units. With `None`, the height is taken from the bones.
    pub eye_height: Option<f32>,
    /// The share of their turn that the eyes' bones show, from 0 to 1. Large or painted eyes need less than 1.
    pub eye_gain: f32,
}

impl Default for LookaliveAgent {
    fn default() -> Self {
        let (personality, agent_type, script, importance, tags, head_bone, eye_height) = Default::default();
        Self { personality, agent_type, script, importance, tags, head_bone, eye_height, eye_gain: 1.0 }
    }
}

impl LookaliveAgent {
    pub(crate) fn spec(&self, named: Spec) -> Spec {
        let setters = [Spec::agent_type, Spec::personality, Spec::script];
        let files = setters.into_iter().zip([&self.agent_type, &self.personality, &self.script]);
        let spec = with_tags(named, &self.tags).with_fallback().own_character();
        let spec = files.fold(spec, |spec, (set, name)| name.iter().fold(spec, |spec, name| set(spec, name)));
        self.importance.into_iter().fold(spec, Spec::importance)
    }
}

/// Marks an entity as something to look at. Scripts and saved games know the target by the entity's [`Name`].
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct LookaliveTarget {
    /// How much the target matters to every agent, from 1 to 10. The default is 3.
    pub importance: f32,
    /// The tags by which personalities like the target, and sensors and scripts find it.
    pub tags: Vec<String>,
    /// Whether agents notice the target.
    pub lookable: bool,
    /// The size of the target's box, in the entity's own space. The default is 0.2 each way.
    pub size: Vec3,
    /// The middle of that box, in the entity's own space.
    pub centre: Vec3,
}

impl Default for LookaliveTarget {
    fn default() -> Self {
        Self { importance: 3.0, tags: Vec::new(), lookable: true, size: Vec3::splat(0.2), centre: Vec3::ZERO }
    }
}

impl LookaliveTarget {
    /// The least size of a target along any axis, in metres.
    const THINNEST: f32 = 0.02;

    pub(crate) fn spec(&self, named: Spec, scale: Vec3) -> Spec {
        let size = to_engine((self.size * scale).abs().max(Vec3::splat(Self::THINNEST)));
        with_tags(named, &self.tags)
            .shape(Shape::Box { size })
            .importance(self.importance)
            .lookable(self.lookable)
    }
}

fn with_tags(spec: Spec, tags: &[String]) -> Spec {
    if tags.is_empty() { spec } else { spec.tags(&Vec::from_iter(tags.iter().map(String::as_str))) }
}

/// Makes a camera an agent, which is named `player` unless the entity has a [`Name`]. Characters look at it, notice its look
/// and follow it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform, Looking)]
pub struct LookalivePlayer;

/// How much gaze turns a character, against its animation. Each value is from 0 to 1, and is 1 at first.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
pub struct GazeInfluence {
    /// Fades all of the gaze, and the blinks.
    pub overall: f32,
    /// The weight of the eyes.
    pub eyes: f32,
    /// The weight of the neck and the head.
    pub head: f32,
    /// The weight of the spine.
    pub torso: f32,
}

impl Default for GazeInfluence {
    fn default() -> Self {
        Self { overall: 1.0, eyes: 1.0, head: 1.0, torso: 1.0 }
    }
}

/// Where an agent looks. The plugin writes this in each frame.
#[derive(Component, Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Looking {
    /// The entity that the agent looks at.
    pub target: Option<Entity>,
    /// The point at which the eyes meet, in world space.
    pub point: Vec3,
    /// All that the engine says, with the reason for the look.
    pub gaze: Gaze,
}

/// Names the clips in an agent's [`AnimationGraph`], for the task `play`. A walk plays the clip `walk`.
#[derive(Component, Clone, Debug, Default)]
pub struct LookaliveClips {
    pub(crate) names: Vec<String>,
    pub(crate) nodes: Vec<AnimationNodeIndex>,
}

impl<S: Into<String>> FromIterator<(S, AnimationNodeIndex)> for LookaliveClips {
    fn from_iter<I: IntoIterator<Item = (S, AnimationNodeIndex)>>(clips: I) -> Self {
        let (names, nodes) = clips.into_iter().map(|(name, node)| (name.into(), node)).unzip();
        Self { names, nodes }
    }
}
