//! Gives agents their characters, and other things their models.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use hecs::Entity;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::Simulation;
use crate::base::{Name, Purpose, ThingId, stream};
use crate::body::with_animator;
use crate::components::{EyeOffset, Transform};
use crate::gltf::{LocalPose, Model, Trs};
use crate::navigation::{BodySize, Seating, Support, Walker};
use crate::rig::{Character, CharacterDesc, Figure, Mixer, bounds};
use crate::scene::{EYE_HEIGHT, ThingSpec, agent_shape};
use crate::spatial::Collider;

/// The characters and models that the scene names. `None` stands for a file that cannot be used.
#[derive(Clone, Default)]
pub(crate) struct ModelLibrary {
    pub(crate) characters: Vec<(CharacterDesc, Option<Arc<Character>>)>,
    pub(crate) props: BTreeMap<Name, Option<Prop>>,
}

impl ModelLibrary {
    pub(crate) fn character(&self, character_desc: &CharacterDesc) -> Option<Option<&Arc<Character>>> {
        self.characters
            .iter()
            .find(|(known, _)| known == character_desc)
            .map(|(_, character)| character.as_ref())
    }

    /// Returns the path of a file that the thing needs and that the project has not yet tried to load.
    pub(crate) fn lacks<'a>(&self, spec: &'a ThingSpec) -> Option<&'a Name> {
        let character =
            spec.agent.character.iter().filter(|character_desc| self.character(character_desc).is_none());
        let prop = spec.model.iter().filter(|path| !self.props.contains_key(&path.name));
        character.map(|character_desc| &character_desc.path).chain(prop).next().map(|path| &path.name)
    }
}

#[derive(Clone)]
pub(crate) struct Prop {
    pub(crate) model: Model,
    /// The centre of the model's bounding box, in the file's units.
    centre: Vec3,
    /// The longest side of the model's bounding box, in the file's units.
    size: f32,
}

impl Prop {
    pub(crate) fn of(model: Model) -> Self {
        let (min, max) = bounds(model.0.rest_vertices());
        Self { centre: min.midpoint(max), size: (max - min).max_element().max(1e-9), model }
    }
}

/// The character that the scene gives an agent.
#[derive(Serialize, Deserialize)]
pub(super) struct CharacterRef {
    character_desc: CharacterDesc,
    eye_height: Option<f32>,
}

/// The radius that the scene gives an agent's body.
#[derive(Serialize, Deserialize)]
pub(super) struct BodyRadius(f32);

/// The path of a target's or an obstacle's model.
#[derive(Serialize, Deserialize)]
pub(super) struct ModelPath(Name);

impl Simulation {
    /// Returns an agent's character or another thing's `model` in its current pose, or `None` for a thing without either.
    ///
    /// The pose is computed in this call, so characters cost little until they are asked for.
    pub fn figure(&self, thing: impl Into<ThingId>) -> Option<Figure> {
        let thing = thing.into();
        let of_agent = self.with_shown_body(thing, |body, snapshot| {
            // The engine does not know the floor under an agent that the game moves.
            let is_on_floor = snapshot.transform.tilt.is_upright()
                && self.world.get::<&Walker>(thing.0).is_ok_and(|walker| walker.support != Support::Parent);
            body.figure(snapshot, self.gaze_weights(thing), |point| {
                is_on_floor.then(|| self.space.floor_near(point))?
            })
        });
        if of_agent.is_some() {
            return of_agent;
        }
        let mut query = self.world.query_one::<(&ModelPath, &Transform, &Collider)>(thing.0);
        let (ModelPath(path), transform, collider) = query.get().ok()?;
        let Prop { model, centre, size } = self.model_library.props.get(path)?.as_ref()?;
        let scale = Vec3::splat(collider.shape.size().max_element() / size);
        let fit = Trs { translation: -*centre * scale, scale, ..Trs::IDENTITY };
        Some(Figure::new(
            model.clone(),
            LocalPose::at_rest(&model.0.tree),
            fit,
            self.shown_transform(thing, *transform),
        ))
    }

    pub(crate) fn set_model_library(&mut self, model_library: ModelLibrary) {
        self.model_library = model_library;
        let agents: Vec<Entity> =
            self.world.query_mut::<(Entity, &CharacterRef)>().into_iter().map(|(agent, _)| agent).collect();
        for agent in agents {
            self.bind_character(ThingId(agent));
            self.update_body_size(ThingId(agent));
        }
    }

    /// Gives a thing the model or the character that its spec names. Call it after `set_collider`.
    pub(crate) fn assign_model(&mut self, thing: ThingId, spec: &ThingSpec) {
        self.put(thing, spec.model.as_ref().map(|path| ModelPath(path.name.clone())));
        let eye_height = spec.agent.has_eye_height.then_some(spec.agent.eye_height);
        self.put(
            thing,
            spec.agent.character.clone().map(|character_desc| CharacterRef { character_desc, eye_height }),
        );
        with_animator(&self.world, thing, |animator| {
            animator.is_cast = spec.agent.character.is_some();
            animator.mixer.take_if(|_| !animator.is_cast);
        });
        self.put(thing, spec.agent.radius.map(BodyRadius));
        self.bind_character(thing);
        self.update_body_size(thing);
    }

    fn update_body_size(&mut self, agent: ThingId) {
        if let Ok((walker, seating, radius)) =
            self.world.query_one_mut::<(&mut Walker, &Seating, Option<&BodyRadius>)>(agent.0)
        {
            walker.body = BodySize::new(seating.eye_height, radius.map(|it| it.0));
            self.navigation.require(walker.body);
        }
    }

    fn bind_character(&mut self, agent: ThingId) {
        type Components<'a> =
            (&'a Name, &'a CharacterRef, &'a mut Seating, &'a mut EyeOffset, &'a mut Collider);
        let mut query = self.world.query_one::<Components<'_>>(agent.0);
        let Ok((name, character_ref, seating, eye_offset, collider)) = query.get() else {
            return;
        };
        let Some(character) = self.model_library.character(&character_ref.character_desc).flatten() else {
            with_animator(&self.world, agent, |animator| animator.mixer = None);
            return;
        };
        let is_current = |mixer: &Mixer| {
            Arc::ptr_eq(&mixer.character, character)
                && mixer.fit.scale.x == character.scale(character_ref.eye_height)
        };
        with_animator(&self.world, agent, |animator| {
            if !animator.mixer.as_deref().is_some_and(is_current) {
                let phase = stream(self.seed, name, Purpose::IdleClip).random();
                animator.mixer =
                    Some(Box::new(Mixer::new(Arc::clone(character), character_ref.eye_height, phase)));
            }
        });
        let eye_height = character_ref.eye_height.unwrap_or(EYE_HEIGHT.clamp(character.eye_height()));
        if seating.eye_height != eye_height {
            eye_offset.height = eye_offset.height + eye_height - seating.eye_height;
            seating.eye_height = eye_height;
            (collider.shape, collider.lift) = agent_shape(eye_height);
            drop(query);
            self.space.put(agent, &self.world);
            self.index_tags(agent);
        }
    }
}
