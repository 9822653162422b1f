//! Gives agents their characters, and targets their models.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use hecs::Entity;
use rand::RngExt;

use super::Simulation;
use crate::base::{Name, Purpose, ThingId, stream};
use crate::body::Body;
use crate::components::{EyeOffset, Transform};
use crate::gltf::{Model, LocalPose, Trs};
use crate::navigation::Seating;
use crate::rig::{Character, CharacterDesc, Figure, Mixer, bounds};
use crate::scene::{EYE_HEIGHT, ThingSpec, agent_shape};
use crate::spatial::Collider;

/// All that the scene names. `None` stands for a file that cannot be used.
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

    /// The path of a file that the thing needs, and that nobody has tried to load.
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
    /// In the file's units: its middle, and its greatest measure.
    centre: Vec3,
    size: f32,
}

impl Prop {
    pub(crate) fn of(model: Model) -> Self {
        let (least, most) = bounds(model.surfaces().iter().flat_map(|surface| model.0.at_rest(surface)));
        Self { centre: least.midpoint(most), size: (most - least).max_element().max(1e-9), model }
    }
}

/// What the scene says that an agent looks like.
struct CharacterRef {
    character_desc: CharacterDesc,
    eye_height: Option<f32>,
}

/// The path of a target's model.
struct Modelled(Name);

impl Simulation {
    /// An agent's character or a target's model, as it is posed now. `None` for any other thing.
    ///
    /// The pose is worked out in this call, so characters cost little until they are asked for.
    pub fn figure(&self, thing: impl Into<ThingId>) -> Option<Figure> {
        let thing = thing.into();
        if let Ok(body) = self.world.get::<&Body>(thing.0) {
            return Some(body.figure(self.shown_snapshot(thing)?));
        }
        let mut query = self.world.query_one::<(&Modelled, &Transform, &Collider)>(thing.0);
        let (Modelled(path), transform, collider) = query.get().ok()?;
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
        let cast: Vec<Entity> =
            self.world.query_mut::<(Entity, &CharacterRef)>().into_iter().map(|(agent, _)| agent).collect();
        cast.into_iter().for_each(|agent| self.bind_character(ThingId(agent)));
    }

    /// Call after its shape has been fitted.
    pub(crate) fn give_looks(&mut self, thing: ThingId, spec: &ThingSpec) {
        self.put(thing, spec.model.as_ref().map(|path| Modelled(path.name.clone())));
        let eye_height = spec.agent.has_eye_height.then_some(spec.agent.eye_height);
        self.put(
            thing,
            spec.agent.character.clone().map(|character_desc| CharacterRef { character_desc, eye_height }),
        );
        if let Ok(body) = self.world.query_one_mut::<&mut Body>(thing.0) {
            body.is_cast = spec.agent.character.is_some();
            body.mixer.take_if(|_| !body.is_cast);
        }
        self.bind_character(thing);
    }

    fn bind_character(&mut self, agent: ThingId) {
        type Parts<'a> =
            (&'a Name, &'a CharacterRef, &'a mut Body, &'a mut Seating, &'a mut EyeOffset, &'a mut Collider);
        let Ok((name, role, body, seating, eye_offset, collider)) =
            self.world.query_one_mut::<Parts<'_>>(agent.0)
        else {
            return;
        };
        let Some(character) = self.model_library.character(&role.character_desc).flatten() else {
            body.mixer = None;
            return;
        };
        let is_current = |mixer: &Mixer| {
            Arc::ptr_eq(&mixer.character, character) && mixer.fit.scale.x == character.scale(role.eye_height)
        };
        if !body.mixer.as_deref().is_some_and(is_current) {
            let phase = stream(self.seed, name, Purpose::IdleClip).random();
            body.mixer = Some(Box::new(Mixer::new(Arc::clone(character), role.eye_height, phase)));
        }
        let eye_height = role.eye_height.unwrap_or(EYE_HEIGHT.clamp(character.eye_height()));
        if seating.eye_height != eye_height {
            (eye_offset.height, seating.eye_height) =
                (eye_offset.height + eye_height - seating.eye_height, eye_height);
            (collider.shape, collider.lift) = agent_shape(eye_height);
            self.space.put(agent, &self.world);
            self.index_tags(agent);
        }
    }
}
