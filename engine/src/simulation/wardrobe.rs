//! Gives agents their characters, and targets their models.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use hecs::Entity;
use rand::RngExt;

use super::spec::{EYE_HEIGHT, agent_shape};
use super::{Simulation, ThingSpec};
use crate::body::Body;
use crate::locomotion::Seating;
use crate::model::{Model, Posing, Trs};
use crate::rig::{Casting, Character, Figure, Mixer, bounds};
use crate::space::Collider;
use crate::world::{Name, Purpose, Stature, ThingId, Transform, stream};

/// All that the scene names. `None` stands for a file that cannot be used.
#[derive(Clone, Default)]
pub(crate) struct Wardrobe {
    pub(crate) characters: Vec<(Casting, Option<Arc<Character>>)>,
    pub(crate) props: BTreeMap<Name, Option<Prop>>,
}

impl Wardrobe {
    pub(crate) fn character(&self, casting: &Casting) -> Option<Option<&Arc<Character>>> {
        self.characters.iter().find(|(known, _)| known == casting).map(|(_, character)| character.as_ref())
    }

    /// The path of a file that the thing needs, and that nobody has tried to load.
    pub(crate) fn lacks<'a>(&self, spec: &'a ThingSpec) -> Option<&'a Name> {
        let character = spec.agent.character.iter().filter(|casting| self.character(casting).is_none());
        let prop = spec.model.iter().filter(|path| !self.props.contains_key(&path.name));
        character.map(|casting| &casting.path).chain(prop).next().map(|path| &path.name)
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
struct Role {
    casting: Casting,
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
            return Some(body.figure(self.shown_stance(thing)?));
        }
        let mut query = self.world.query_one::<(&Modelled, &Transform, &Collider)>(thing.0);
        let (Modelled(path), transform, collider) = query.get().ok()?;
        let Prop { model, centre, size } = self.wardrobe.props.get(path)?.as_ref()?;
        let scale = Vec3::splat(collider.shape.size().max_element() / size);
        let fit = Trs { translation: -*centre * scale, scale, ..Trs::IDENTITY };
        Some(Figure::new(
            model.clone(),
            Posing::at_rest(&model.0.tree),
            fit,
            self.shown_transform(thing, *transform),
        ))
    }

    pub(crate) fn set_wardrobe(&mut self, wardrobe: Wardrobe) {
        self.wardrobe = wardrobe;
        let cast: Vec<Entity> =
            self.world.query_mut::<(Entity, &Role)>().into_iter().map(|(agent, _)| agent).collect();
        cast.into_iter().for_each(|agent| self.dress(ThingId(agent)));
    }

    /// Call after its shape has been fitted.
    pub(super) fn give_looks(&mut self, thing: ThingId, spec: &ThingSpec) {
        self.put(thing, spec.model.as_ref().map(|path| Modelled(path.name.clone())));
        let eye_height = spec.agent.has_eye_height.then_some(spec.agent.eye_height);
        self.put(thing, spec.agent.character.clone().map(|casting| Role { casting, eye_height }));
        if let Ok(body) = self.world.query_one_mut::<&mut Body>(thing.0) {
            body.is_cast = spec.agent.character.is_some();
            body.mixer.take_if(|_| !body.is_cast);
        }
        self.dress(thing);
    }

    fn dress(&mut self, agent: ThingId) {
        type Parts<'a> =
            (&'a Name, &'a Role, &'a mut Body, &'a mut Seating, &'a mut Stature, &'a mut Collider);
        let Ok((name, role, body, seating, stature, collider)) =
            self.world.query_one_mut::<Parts<'_>>(agent.0)
        else {
            return;
        };
        let Some(character) = self.wardrobe.character(&role.casting).flatten() else {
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
            (stature.height, seating.eye_height) =
                (stature.height + eye_height - seating.eye_height, eye_height);
            (collider.shape, collider.lift) = agent_shape(eye_height);
            self.space.put(agent, &self.world);
            self.index_tags(agent);
        }
    }
}
