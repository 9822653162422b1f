//! Adds, updates and removes the things of the entities.

use std::collections::BTreeSet;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use lookalive_engine::{Error, Spec, Stage, ThingId, ThingKind};

use crate::math::{to_engine, yaw_of};
use crate::resource::{Arrival, Member};
use crate::rig::Rig;
use crate::{GameLoaded, Lookalive, LookaliveAgent, LookalivePlayer, LookaliveTarget};

/// The range of an agent's eye height, in metres.
const EYE_HEIGHTS: [f32; 2] = [0.05, 100.0];
/// The share by which a target's scale must change before the stage is told.
const SCALE_TOLERANCE: f32 = 0.05;

#[derive(QueryData)]
pub struct Joiner {
    entity: Entity,
    name: Option<&'static Name>,
    agent: Option<(Ref<'static, LookaliveAgent>, &'static Rig)>,
    target: Option<Ref<'static, LookaliveTarget>>,
    is_player: Has<LookalivePlayer>,
    shown: &'static GlobalTransform,
}

type IsThing = Or<(With<LookaliveAgent>, With<LookaliveTarget>, With<LookalivePlayer>)>;

pub fn join(
    mut lookalive: ResMut<Lookalive>,
    joiners: Query<Joiner, IsThing>,
    transforms: TransformHelper,
    mut commands: Commands,
    mut refused: Local<BTreeSet<Entity>>,
) {
    if !lookalive.has_files {
        return;
    }
    remove_leavers(&mut lookalive, &joiners);
    let mut unclaimed = BTreeSet::new();
    let is_ready = !lookalive.awaits_models;
    if let Some(save) = lookalive.waiting_save.take_if(|_| is_ready) {
        let result =
            lookalive.stage().load(&save).inspect_err(|error| error!("the game cannot be loaded: {error}"));
        if result.is_ok() {
            lookalive.forget_entities();
            unclaimed.extend(lookalive.stage().added_things());
        }
        commands.trigger(GameLoaded { result });
    }

    refused.retain(|&entity| joiners.get(entity).is_ok_and(|joiner| !joiner.is_edited()));
    let mut due =
        Vec::from_iter(joiners.iter().filter(|it| !refused.contains(&it.entity) && it.is_due(&lookalive)));
    // An agent's type may name a target. Entities of one name are numbered in the order in which they were spawned.
    due.sort_by_key(|joiner| (joiner.is_agent(), joiner.entity.index()));
    for joiner in due {
        let world = transforms.compute_global_transform(joiner.entity).unwrap_or(*joiner.shown);
        if let Err(error) = joiner.join(&mut lookalive, &transforms, world, &mut unclaimed) {
            error!("{} ({}): {error}", joiner.name.map_or("an entity", Name::as_str), joiner.entity);
            refused.insert(joiner.entity);
        }
    }
    unclaimed.into_iter().for_each(|thing| lookalive.simulation().remove(thing));
}

fn remove_leavers(lookalive: &mut Lookalive, joiners: &Query<Joiner, IsThing>) {
    let things = &mut lookalive.things;
    let stays =
        |entity, member: &Member| joiners.get(entity).is_ok_and(|it| it.is_agent() == member.agent.is_some());
    let gone = Vec::from_iter(things.by_entity.extract_if(|&entity, member| !stays(entity, member)));
    for (_, member) in &gone {
        things.by_id.remove(&member.thing);
        lookalive.stage.get().simulation_mut().remove(member.thing);
    }
    if !gone.is_empty()
        && things.by_entity.keys().all(|&entity| joiners.get(entity).is_ok_and(|it| it.is_player))
    {
        lookalive.restart();
    }
}

impl JoinerItem<'_, '_> {
    fn is_agent(&self) -> bool {
        self.agent.is_some() || self.is_player
    }

    fn is_edited(&self) -> bool {
        self.agent.as_ref().is_some_and(|(agent, rig)| agent.is_changed() || rig.is_new)
            || self.target.as_ref().is_some_and(Ref::is_changed)
    }

    fn is_due(&self, lookalive: &Lookalive) -> bool {
        lookalive.things.by_entity.get(&self.entity).is_none_or(|member| {
            let tolerance = SCALE_TOLERANCE * member.scale.abs().max_element();
            self.is_edited() || !self.is_agent() && !self.shown.scale().abs_diff_eq(member.scale, tolerance)
        })
    }

    fn join(
        &self,
        lookalive: &mut Lookalive,
        transforms: &TransformHelper,
        world: GlobalTransform,
        unclaimed: &mut BTreeSet<ThingId>,
    ) -> Result<(), Error> {
        let rig = self.agent.as_ref().map(|(_, rig)| *rig);
        let frame = rig.and_then(|rig| rig.body_frame(transforms));
        let spec = |named: Spec| match (&self.agent, &self.target) {
            (Some((agent, _)), _) => {
                let eye_height = frame.map(|frame| frame.eye_height.clamp(EYE_HEIGHTS[0], EYE_HEIGHTS[1]));
                eye_height.into_iter().fold(agent.spec(named), Spec::eye_height)
            }
            (None, Some(target)) if !self.is_player => target.spec(named, world.scale()),
            _ => named.tags(&["player"]),
        };
        let Lookalive { stage, things, .. } = lookalive;
        let stage = stage.get();
        if let Some(member) = things.by_entity.get_mut(&self.entity) {
            member.scale = world.scale();
            // A model need not face the way that its entity does.
            if rig.is_some_and(|rig| rig.is_new) {
                member.arrival = Arrival::Jumps;
            }
            return stage.redefine(member.thing, spec(Spec::unnamed()));
        }
        let kind = if self.is_agent() { ThingKind::Agent } else { ThingKind::Target };
        let wanted = self.name.map(Name::as_str).or(self.is_player.then_some("player"));
        let (thing, arrival) = match claim(stage, wanted, kind, unclaimed) {
            Ok(saved) => (saved, Arrival::IsSaved),
            Err(named) => {
                let place = frame
                    .map_or((to_engine(world.translation()), 0.0), |it| (it.position, yaw_of(it.rotation)));
                let spec = spec(*named).at(place.0).yaw(place.1);
                (
                    if self.is_agent() { stage.add_agent(spec)?.into() } else { stage.add_target(spec)? },
                    Arrival::Jumps,
                )
            }
        };
        let agent = stage.simulation().as_agent(thing).ok();
        things.by_entity.insert(self.entity, Member { thing, agent, arrival, scale: world.scale() });
        things.by_id.insert(thing, self.entity);
        Ok(())
    }
}

/// Returns the saved thing that is an entity's, or else a description with a name that is free. Entities with no name take up
/// the saved things that had none, in order.
fn claim(
    stage: &Stage,
    wanted: Option<&str>,
    kind: ThingKind,
    unclaimed: &mut BTreeSet<ThingId>,
) -> Result<ThingId, Box<Spec>> {
    let simulation = stage.simulation();
    let plain = wanted.unwrap_or(if kind == ThingKind::Agent { "agent" } else { "target" });
    let mut number = 1;
    loop {
        let name = if number == 1 { plain.into() } else { format!("{plain} {number}") };
        let Some(thing) = simulation.find(&name) else { return Err(Spec::named(&name).into()) };
        if simulation.thing(thing).is_ok_and(|it| it.kind == kind) && unclaimed.remove(&thing) {
            return Ok(thing);
        }
        number += 1;
    }
}
