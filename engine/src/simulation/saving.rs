//! Saves a simulation, and makes a simulation from a save under today's assets.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::{Entity, With};

use super::models::CharacterRef;
use super::{Options, Simulation, columns};
use crate::base::{AgentId, Damage, Fingerprint, Name, Sections, ThingId};
use crate::body::with_animator;
use crate::navigation::{BakedMeshes, Navigation};
use crate::physics::Physics;
use crate::planner::{self, PlanOutline, PlanState};
use crate::rig::SavedMixer;
use crate::scene::DEFAULT_PERSONALITY;
use crate::sensors::{self, ActivePersonality, SensorList};
use crate::spatial::Space;
use crate::tasks::Sequence;

const INDEXES: &str = "cache/spatial indexes";

/// Lists each of a simulation's fields once, so that a new field cannot be forgotten. A field that is `saved` is a
/// section of that name.
macro_rules! fields {
    (saved { $($saved:ident)* } others { $($other:ident)* }) => {
        impl Simulation {
            fn save_fields(&self, sections: &mut Sections<'_>) {
                let Self { $($saved,)* $($other: _,)* } = self;
                $(sections.put(stringify!($saved), $saved);)*
            }

            fn load_fields(&mut self, sections: &Sections<'_>) -> Result<(), Damage> {
                $(self.$saved = sections.get(stringify!($saved))?;)*
                Ok(())
            }
        }
    };
}

fields! {
    saved {
        carriers changed_targets changes clock dirty_groups faults hierarchy interpolation lod moves past_scans planning
        seed sensing signals speakers subscriptions talkers tasks last_spare_number
    }
    others {
        agent_types attached by_name events extensions is_ticking model_library navigation options personalities physics
        space stimuli threads world
    }
}

/// The state of each character's clips, which can be restored only once the characters have been read.
pub(crate) struct SavedClips(Vec<(ThingId, SavedMixer)>);

impl Simulation {
    /// `baked` is the bake that the navmeshes began as.
    pub(crate) fn save(&self, sections: &mut Sections<'_>, baked: Option<&BakedMeshes>) {
        self.save_fields(sections);
        columns::save(&self.world, sections);
        sections.put("by_name", &self.by_name.values().collect::<Vec<_>>());
        sections.put("bake", &baked.map(BakedMeshes::fingerprint));
        sections.put(INDEXES, &(&self.space, &self.stimuli));
        self.navigation.save(sections, baked);
        self.physics.save(sections);

        let moods = self.personalities.iter().map(|(name, profile)| {
            (name, profile.moods.iter().map(|mood| &mood.personality.name).collect::<Vec<_>>())
        });
        sections.put("moods", &moods.collect::<BTreeMap<_, _>>());
        let plans = self.planning.plans.iter().map(|(name, plan)| (name, PlanOutline::of(plan)));
        sections.put("plans", &plans.collect::<Vec<_>>());
        let sequences = self.tasks.sequences.iter().map(|(name, sequence)| (name, sequence.fingerprint));
        sections.put("sequences", &sequences.collect::<Vec<_>>());
        let mut cast = self.world.query::<With<Entity, &CharacterRef>>();
        let clips = cast.iter().map(ThingId).filter_map(|agent| {
            Some((
                agent,
                with_animator(&self.world, agent, |animator| Some(animator.mixer.as_ref()?.saved()))??,
            ))
        });
        sections.put("clips", &clips.collect::<Vec<_>>());
    }

    /// Returns the simulation that a save holds, with this simulation's assets. What those assets have changed since
    /// the save takes effect as in a reload.
    pub(crate) fn loaded(
        &self,
        sections: &Sections<'_>,
        options: Options,
        baked: &BakedMeshes,
    ) -> Result<(Self, SavedClips), Damage> {
        let mut loaded = Self::new(Options { threads: 1, ..options });
        loaded.options = options;
        loaded.load_fields(sections)?;
        if loaded.clock.hz() != loaded.options.hz {
            return Err(Damage::in_part("clock"));
        }
        loaded.world = columns::load(sections)?;
        let named = sections
            .get::<Vec<ThingId>>("by_name")?
            .into_iter()
            .map(|it| Some((it.name_in(&loaded.world)?, it)));
        loaded.by_name = named.collect::<Option<_>>().ok_or_else(|| Damage::in_part("by_name"))?;
        loaded.load_caches(sections, self, baked)?;
        loaded.link_assets(sections, self)?;
        Ok((loaded, SavedClips(sections.get("clips")?)))
    }

    /// Restores the spatial indexes, the navmeshes and the physics world. A cache that no longer fits the scene, or
    /// that a library now lays out differently, is built again from the things.
    fn load_caches(
        &mut self,
        sections: &Sections<'_>,
        running: &Self,
        baked: &BakedMeshes,
    ) -> Result<(), Damage> {
        match sections.get::<(Space, _)>(INDEXES) {
            Ok(indexes) => (self.space, self.stimuli) = indexes,
            Err(_) => {
                for &thing in self.by_name.values() {
                    self.space.put(thing, &self.world);
                }
                self.space.zones.update(&self.world);
            }
        }
        self.space.ground = running.space.ground.clone();
        let has_same_bake = sections.get::<Option<Fingerprint>>("bake")? == Some(baked.fingerprint());
        self.navigation = Navigation::load(sections)?;
        if !has_same_bake || self.navigation.load_meshes(sections, baked).is_none() {
            self.install_navmesh(baked.clone());
        }
        self.physics = Physics::load(sections, has_same_bake.then_some(&self.space.ground))?;
        Ok(())
    }

    fn link_assets(&mut self, sections: &Sections<'_>, running: &Self) -> Result<(), Damage> {
        self.extensions = running.extensions.clone();
        self.agent_types = running.agent_types.clone();
        self.link_personalities(&sections.get("moods")?, running);

        let plans = sections.get::<Vec<(Name, PlanOutline)>>("plans")?.into_iter();
        let plans = plans
            .map(|(name, outline)| (name.clone(), outline.resolve(&name, running.planning.plans.get(&name))));
        self.planning.plans = plans.collect();
        let mut planless = Vec::new();
        for (agent, state) in self.world.query_mut::<(Entity, &mut PlanState)>() {
            state.relink(&self.planning.plans).ok_or_else(|| Damage::in_part("plans"))?;
            planless
                .extend((!running.planning.plans.contains_key(&state.plan.name)).then_some(AgentId(agent)));
        }
        for list in self.world.query_mut::<&mut SensorList>() {
            self.sensing.files.relink(list).ok_or_else(|| Damage::in_part("sensing"))?;
        }
        let sequences = sections.get::<Vec<(Name, Fingerprint)>>("sequences")?.into_iter();
        self.tasks.sequences = sequences.map(|(name, it)| (name, Arc::new(Sequence::stand_in(it)))).collect();

        self.set_model_library(running.model_library.clone());
        self.set_sequences(running.tasks.sequences.clone());
        self.set_sensors(running.sensing.files.all.clone());
        for agent in planless {
            self.give_plan(agent, None);
        }
        planner::reload_plans(&mut self.plan_context(), running.planning.plans.clone());
        Ok(())
    }

    fn link_personalities(&mut self, saved_moods: &BTreeMap<Name, Vec<Name>>, running: &Self) {
        self.personalities = running.personalities.clone();
        let mut agents = Vec::new();
        for (agent, own) in self.world.query_mut::<(Entity, &mut ActivePersonality)>() {
            let name = if self.personalities.contains_key(&own.name) {
                own.name.clone()
            } else {
                DEFAULT_PERSONALITY.into()
            };
            let profile = self.personalities.get(&name).cloned().unwrap_or_default();
            own.relink(name, profile, saved_moods.get(&own.name).map_or(&[], Vec::as_slice));
            agents.push(AgentId(agent));
        }
        for agent in agents {
            sensors::apply_personality(&mut self.world, agent, &self.personalities);
        }
    }

    pub(crate) fn restore_clips(&mut self, clips: SavedClips) {
        for (agent, saved) in clips.0 {
            with_animator(&self.world, agent, |animator| {
                animator.mixer.as_mut().map(|mixer| mixer.restore(saved))
            });
        }
    }

    /// Takes the place of the running simulation, with its threads, its loan of sight and its messages about files.
    pub(crate) fn replace(mut self, running: &mut Self) {
        running.tasks.abandon_all(&mut running.world, "a saved game was loaded");
        self.threads = running.threads.take();
        self.space.sight.id = running.space.sight.id;
        self.space.rays.succeed(&running.space.rays);
        self.space.sight.is_batched = self.options.batches_rays;
        self.space.sight.is_lent = running.space.sight.is_lent;
        self.events.keep_messages_of(&mut running.events, self.clock);
        *running = self;
    }
}
