//! The node that makes a character look about: its properties, and its work as a skeleton's modifier.

use godot::classes::notify::Node3DNotification;
use godot::classes::{AnimationMixer, ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};
use lookalive_engine::{GazeWeights, Spec};

use super::{edited, set_in_play, with_tags};
use crate::editor::preview;
use crate::rig::{Rig, RigOptions};
use crate::stage::Outcome;
use crate::things::{self, Change};
use crate::{character, log};

/// The range of an agent's eye height, in metres.
const EYE_HEIGHTS: [f32; 2] = [0.05, 100.0];

/// Makes a character look at the world as people do.
///
/// Put this node under a `Skeleton3D`. The agent finds the spine, the neck, the head, the eyes and the blend shapes that blink,
/// and turns them on top of the animation. It looks at other agents and at each `LookaliveTarget`. `influence` fades it.
///
/// A **place** is a `Node3D`, a global position or the name of a thing.
#[derive(GodotClass)]
#[class(init, tool, base = SkeletonModifier3D)]
pub struct LookaliveAgent {
    /// A file in `configs/personalities/`, which says how the agent looks about. If empty, the agent's type decides, or else
    /// `default` is used.
    #[export]
    #[var(set)]
    personality: GString,
    /// A file in `configs/agent_types/`, which gives the agent its personality, script, sensors, plan and walking speed.
    #[export]
    #[var(set)]
    agent_type: GString,
    /// A Rhai file in `scripts/`, in which `me` is this agent. If empty, the agent's type decides.
    #[export]
    #[var(set)]
    rhai_script: GString,
    /// The physics layers that block the agent's sight.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    pub sight_mask: u32,

    /// How much the agent matters to other agents, from 1 to 10. At 0, the agent's type decides.
    #[export_group(name = "As a Target")]
    #[export(range = (0.0, 10.0, 0.1))]
    #[var(set)]
    importance: f32,
    /// The tags by which personalities like the agent, and sensors and scripts find it. If empty, the agent's type decides.
    #[export]
    #[var(set)]
    tags: PackedStringArray,
    /// If `false`, other agents do not notice this one.
    #[export]
    #[var(set)]
    #[init(val = true)]
    lookable: bool,
    /// The name by which scripts and saved games know the agent. If empty, the name is that of the character's body. The name
    /// is fixed when the node enters the tree.
    #[export]
    thing_name: GString,

    /// How much gaze turns the eyes.
    #[export_group(name = "Weights")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    eyes_weight: f32,
    /// How much gaze turns the neck and the head. The eyes make up for the rest, as far as they can turn.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    head_weight: f32,
    /// How much gaze turns the spine.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    torso_weight: f32,

    /// The head's bone. If empty, the head is found by its name and its place.
    #[export_group(name = "Character")]
    #[export]
    #[var(set)]
    head_bone: GString,
    /// The height of the eyes above the feet, in the skeleton's own units. At 0, the height is taken from the bones.
    #[export(range = (0.0, 3.0, 0.01, or_greater))]
    #[var(set)]
    eye_height: f32,
    /// The share of their turn that the eyes' bones show. Large or painted eyes need less than 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    eye_gain: f32,
    /// The node that is the whole character, and that a walk moves. If not set, the body is the nearest `CharacterBody3D`
    /// above, or else the root of the character's scene.
    #[export]
    #[var(set)]
    body: Option<Gd<Node3D>>,
    /// The `AnimationPlayer` or `AnimationTree` that plays the agent's clips. If not set, the one that animates the skeleton
    /// is found.
    #[export]
    animation_mixer: Option<Gd<AnimationMixer>>,
    /// The clip or the state that plays while a task walks the agent. If empty, a walk leaves the animation alone.
    #[export]
    #[init(val = "walk".into())]
    pub walk_animation: GString,

    /// The connection by which the agent learns of a mesh that is added to its skeleton.
    outfit_watch: Option<(Signal, Callable)>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for LookaliveAgent {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.watch_outfit();
                self.edited(Change::Tree);
            }
            Node3DNotification::EXIT_TREE => {
                self.outfit_watch.take().inspect(|(signal, callable)| signal.disconnect(callable));
                self.edited(Change::Tree);
            }
            Node3DNotification::VISIBILITY_CHANGED => self.edited(Change::Properties),
            Node3DNotification::RESET_PHYSICS_INTERPOLATION => self.edited(Change::Jump),
            _ => {}
        }
    }

    // Binding the node would cost a system call, so the table of things has all that this needs.
    #[func(gd_self)]
    fn process_modification_with_delta(this: Gd<Self>, _seconds: f64) {
        let Some(thing) = things::with(|all| all.id_of(this.instance_id_unchecked())) else { return };
        things::with_character(thing, |character| {
            let mut gaze = character.gaze?;
            gaze.weights = character.weights;
            character.rig.as_mut()?.pose(&gaze, &character.expressions, this.get_influence());
            Some(())
        });
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if !godot::init::is_editor_hint() {
            return;
        }
        let choices = match property.property_name.to_string().as_str() {
            "personality" => preview::names(|project| project.personalities().collect()),
            "agent_type" => preview::names(|project| project.agent_types().collect()),
            "rhai_script" => preview::names(|project| project.scripts().collect()),
            "head_bone" => {
                self.skeleton().map(|it| it.get_concatenated_bone_names().to_string()).unwrap_or_default()
            }
            _ => return,
        };
        property.hint_info =
            PropertyHintInfo { hint: PropertyHint::ENUM_SUGGESTION, hint_string: (&choices).into() };
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        // SkeletonModifier3D itself warns of a parent that is no skeleton.
        let of_rig = self.skeleton().and_then(|_| self.rig().err()).map(|error| error.to_string());
        let of_files = preview::agent(self.files()).problems.iter().map(log::described).collect::<Vec<_>>();
        of_rig.iter().chain(&of_files).map(GString::from).collect()
    }
}

#[godot_api]
impl LookaliveAgent {
    /// Emitted when the agent looks at another thing, or for another reason. `target` is `null` for a bare point or for nothing.
    /// See `get_gaze_reason`.
    #[signal]
    fn gaze_changed(target: Option<Gd<Node3D>>, reason: StringName);

    /// Emitted when another agent begins to look at this one.
    #[signal]
    fn looked_at(by: Gd<Node3D>);

    /// Emitted when a `say` task starts, so that the game can show the line or play its voice.
    #[signal]
    fn said(text: GString);

    /// Emitted when a mood takes over from the agent's personality. `mood` is empty when the personality returns.
    #[signal]
    fn mood_changed(mood: GString);

    /// Returns the node that is the whole character. See `body`.
    #[func]
    pub fn get_character_body(&self) -> Gd<Node3D> {
        let chosen = self.body.clone().filter(Gd::is_instance_valid);
        chosen.unwrap_or_else(|| character::body(&self.base().clone().upcast()))
    }

    /// Says that the character has been put elsewhere at once, so that nobody takes the jump for motion.
    #[func]
    fn notify_teleported(&self) {
        self.edited(Change::Jump);
    }

    #[func]
    fn set_personality(&mut self, personality: GString) {
        set_in_play(self.base().instance_id(), |simulation, thing| {
            simulation.set_personality(simulation.as_agent(thing)?, &personality.to_string())
        });
        self.personality = personality;
        self.edited(Change::Properties);
    }

    #[func]
    fn set_agent_type(&mut self, agent_type: GString) {
        self.agent_type = agent_type;
        self.edited(Change::Properties);
    }

    #[func]
    fn set_rhai_script(&mut self, rhai_script: GString) {
        self.rhai_script = rhai_script;
        self.edited(Change::Properties);
    }

    #[func]
    fn set_sight_mask(&mut self, sight_mask: u32) {
        self.sight_mask = sight_mask;
        self.edited(Change::Properties);
    }

    #[func]
    fn set_importance(&mut self, importance: f32) {
        self.importance = importance;
        set_in_play(self.base().instance_id(), |simulation, thing| {
            simulation.set_importance(thing, importance)
        });
        self.edited(Change::Properties);
    }

    #[func]
    fn set_tags(&mut self, tags: PackedStringArray) {
        self.tags = tags;
        self.edited(Change::Properties);
    }

    #[func]
    fn set_lookable(&mut self, lookable: bool) {
        self.lookable = lookable;
        set_in_play(self.base().instance_id(), |simulation, thing| {
            simulation.set_lookable(thing, self.is_noticed())
        });
        self.edited(Change::Properties);
    }

    #[func]
    fn set_eyes_weight(&mut self, weight: f32) {
        self.eyes_weight = weight;
        self.pass_on_weights();
    }

    #[func]
    fn set_head_weight(&mut self, weight: f32) {
        self.head_weight = weight;
        self.pass_on_weights();
    }

    #[func]
    fn set_torso_weight(&mut self, weight: f32) {
        self.torso_weight = weight;
        self.pass_on_weights();
    }

    #[func]
    fn set_head_bone(&mut self, head_bone: GString) {
        self.head_bone = head_bone;
        self.edited(Change::Tree);
    }

    #[func]
    fn set_eye_height(&mut self, eye_height: f32) {
        self.eye_height = eye_height;
        self.edited(Change::Tree);
    }

    #[func]
    fn set_eye_gain(&mut self, eye_gain: f32) {
        self.eye_gain = eye_gain.clamp(0.0, 1.0);
        self.edited(Change::Tree);
    }

    #[func]
    fn set_body(&mut self, body: Option<Gd<Node3D>>) {
        self.body = body;
        self.edited(Change::Tree);
    }
}

impl LookaliveAgent {
    fn edited(&self, change: Change) {
        edited(self.base().clone().upcast(), change);
    }

    fn skeleton(&self) -> Option<Gd<Skeleton3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn watch_outfit(&mut self) {
        let id = self.base().instance_id();
        self.outfit_watch = self.skeleton().filter(|_| !godot::init::is_editor_hint()).map(|skeleton| {
            let signal = Signal::from_object_signal(&skeleton, "child_order_changed");
            let callable = Callable::from_fn("lookalive_refresh", move |_| things::note(id, Change::Tree));
            signal.connect(&callable);
            (signal, callable)
        });
    }

    pub fn weights(&self) -> GazeWeights {
        let [eyes, head, torso] =
            [self.eyes_weight, self.head_weight, self.torso_weight].map(|it| it.clamp(0.0, 1.0));
        GazeWeights { eyes, head, torso }
    }

    /// An animation may set a weight in every frame, so weights do not wait with the other properties.
    fn pass_on_weights(&self) {
        if let Some(thing) = things::with(|all| all.id_of(self.base().instance_id())) {
            things::with_character(thing, |character| {
                Some(std::mem::replace(&mut character.weights, self.weights()))
            });
        }
    }

    fn is_noticed(&self) -> bool {
        self.lookable && self.base().is_visible_in_tree()
    }

    pub fn rig(&self) -> Outcome<Rig> {
        let skeleton =
            self.skeleton().ok_or("a LookaliveAgent turns a head only as the child of a Skeleton3D")?;
        let eye_height = Some(self.eye_height).filter(|&height| height > 0.0);
        Rig::find(
            skeleton,
            &RigOptions { head_bone: self.head_bone.to_string(), eye_height, eye_gain: self.eye_gain },
        )
    }

    pub fn mixer(&self) -> Option<Gd<AnimationMixer>> {
        let found = || character::animation_mixer(&self.base().clone().upcast(), &self.get_character_body());
        self.animation_mixer.clone().filter(Gd::is_instance_valid).or_else(found)
    }

    pub fn wanted_name(&self, body: &Gd<Node3D>) -> String {
        if self.thing_name.is_empty() { body.get_name().to_string() } else { self.thing_name.to_string() }
    }

    pub fn files(&self) -> AgentFiles {
        AgentFiles(
            [&self.agent_type, &self.personality, &self.rhai_script]
                .map(|name| name.to_string().trim().into()),
        )
    }

    /// Adds the node's properties to a description. `eye_height` is in metres.
    pub fn spec(&self, named: Spec, eye_height: Option<f32>) -> Spec {
        let mut spec = with_tags(self.files().added_to(named), &self.tags);
        if let Some(metres) = eye_height {
            spec = spec.eye_height(metres.clamp(EYE_HEIGHTS[0], EYE_HEIGHTS[1]));
        }
        if self.importance != 0.0 {
            spec = spec.importance(self.importance.max(1.0));
        }
        if self.is_noticed() { spec } else { spec.lookable(false) }
    }
}

/// The names of an agent's type, personality and script. An empty name means none.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AgentFiles([String; 3]);

impl AgentFiles {
    pub fn added_to(&self, spec: Spec) -> Spec {
        let setters = [Spec::agent_type, Spec::personality, Spec::script];
        let named = setters.into_iter().zip(&self.0).filter(|(_, name)| !name.is_empty());
        named.fold(spec.with_fallback().own_character(), |spec, (set, name)| set(spec, name))
    }
}
