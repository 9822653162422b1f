//! Saves the ECS world column by column, keeping every handle and the order of archetypes and rows, on all of which
//! play depends.

use std::any::TypeId;

use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, Component, Entity, World};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::apply_scene::SceneGaze;
use super::assets::OwnSequence;
use super::cohorts::Cohort;
use super::interpolation::Earlier;
use super::lod::DetailOverride;
use super::models::{BodyRadius, CharacterRef, ModelPath};
use crate::attention::{
    AttentionSleep, ChangeDetector, FarAttention, GazeControls, GazeOutbox, GazeSettings, HeadControl,
    Hearing, Interests, Look, Memory, Reactions, Scans, Schedule, Selection, SocialGaze,
};
use crate::base::{Color, Damage, Data, Name, Sections, TickOffset};
use crate::body::{Body, FarBody};
use crate::components::{
    EyeOffset, Focus, HeadAngles, ImpactSound, Joints, MarkerArea, MarkerFacing, Movable, Muffle, Near,
    ObservedGaze, Posture, Segment, Speed, Striding, Talk, Target, TaskOutputs, ThingKind, Transform,
};
use crate::motion::Motion;
use crate::navigation::{Door, HostMovement, MoveState, OnRoute, Seating, Walker};
use crate::physics::Dynamic;
use crate::planner::PlanState;
use crate::sensors::{ActivePersonality, SensorList};
use crate::spatial::{Collider, IndexedTransform, Zone};
use crate::tasks::{Hands, Roaming, TaskQueue, Uses};

const SECTION: &str = "world";
/// The fewest bytes that any thing takes in a save. The bound keeps a forged count from reserving memory.
const MIN_BYTES_OF_A_THING: usize = 40;

/// How one type of component is saved.
struct Column {
    /// The component's name in a save, which must not change.
    name: &'static str,
    type_id: TypeId,
    add_to: fn(&mut ColumnBatchType),
    write: fn(&Archetype, &mut Sections<'_>, &str),
    read: fn(&[u8], &ColumnBatchBuilder) -> Option<()>,
}

const fn column<T: Component + Serialize + DeserializeOwned>(name: &'static str) -> Column {
    Column {
        name,
        type_id: TypeId::of::<T>(),
        add_to: |batch| {
            batch.add::<T>();
        },
        write: |archetype, sections, section| {
            sections.put(section, archetype.get::<&T>().as_deref().unwrap_or(&[]))
        },
        read: |bytes, batch| {
            let (count, rest) = postcard::take_from_bytes::<usize>(bytes).ok()?;
            let mut writer = batch.writer::<T>()?;
            let mut reader = postcard::Deserializer::from_bytes(rest);
            for _ in 0..count {
                writer.push(T::deserialize(&mut reader).ok()?).ok()?;
            }
            reader.finalize().ok()?.is_empty().then_some(())
        },
    }
}

macro_rules! columns {
    ($($component:ident)*; $($cohort:literal)*) => {
        &[
            $(column::<$component>(stringify!($component)),)*
            $(column::<Cohort<$cohort>>(concat!("Cohort", $cohort)),)*
            column::<Option<Color>>("Color"),
        ]
    };
}

const COLUMNS: &[Column] = columns! {
    ActivePersonality AttentionSleep Body BodyRadius ChangeDetector CharacterRef Collider Data DetailOverride Door Dynamic
    Earlier EyeOffset FarAttention FarBody Focus GazeControls GazeOutbox GazeSettings Hands HeadAngles HeadControl Hearing
    HostMovement ImpactSound IndexedTransform Interests Joints Look MarkerArea MarkerFacing Memory ModelPath Motion Movable
    MoveState Muffle Name Near ObservedGaze OnRoute OwnSequence PlanState Posture Reactions Roaming Scans SceneGaze
    Schedule Seating Segment Selection SensorList SocialGaze Speed Striding Talk Target TaskOutputs TaskQueue ThingKind
    TickOffset Transform Uses Walker Zone;
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
};

#[derive(Serialize, Deserialize)]
struct SavedWorld<'a> {
    #[serde(borrow)]
    archetypes: Vec<SavedArchetype<'a>>,
    /// The handles that the next things to be added will get.
    freelist: Vec<Entity>,
}

#[derive(Serialize, Deserialize)]
struct SavedArchetype<'a> {
    #[serde(borrow)]
    components: Vec<&'a str>,
    things: Vec<Entity>,
}

fn section_of(archetype: usize, component: &str) -> String {
    format!("{SECTION}/{archetype}/{component}")
}

pub(super) fn save(world: &World, sections: &mut Sections<'_>) {
    let freelist: Vec<Entity> = world.freelist().collect();
    let mut handles = vec![Entity::DANGLING; world.len() as usize + freelist.len()];
    for thing in world.iter() {
        handles[thing.entity().id() as usize] = thing.entity();
    }
    let archetypes = world.archetypes().enumerate().map(|(index, archetype)| {
        let columns: Vec<_> = COLUMNS.iter().filter(|column| archetype.has_dynamic(column.type_id)).collect();
        assert_eq!(
            columns.len(),
            archetype.component_types().len(),
            "every component must be listed in `COLUMNS`"
        );
        for column in &columns {
            (column.write)(archetype, sections, &section_of(index, column.name));
        }
        SavedArchetype {
            components: columns.iter().map(|column| column.name).collect(),
            things: archetype.ids().iter().map(|&id| handles[id as usize]).collect(),
        }
    });
    let saved = SavedWorld { archetypes: archetypes.collect(), freelist };
    sections.put(SECTION, &saved);
}

pub(super) fn load(sections: &Sections<'_>) -> Result<World, Damage> {
    let SavedWorld { archetypes, freelist } = sections.get(SECTION)?;
    let mut handles: Vec<Entity> =
        archetypes.iter().flat_map(|it| &it.things).chain(&freelist).copied().collect();
    handles.sort_unstable_by_key(|handle| handle.id());
    let is_plausible = (handles.len() - freelist.len()) * MIN_BYTES_OF_A_THING <= sections.len_in_bytes();
    if !is_plausible || !handles.iter().map(|handle| handle.id() as usize).eq(0..handles.len()) {
        return Err(Damage::in_part(SECTION));
    }
    // Spawning at a handle searches the freelist for the handle's index, so every index is first made live.
    let mut world = World::new();
    for handle in handles {
        world.spawn_at(handle, ());
    }
    for (index, SavedArchetype { components, things }) in
        archetypes.iter().enumerate().filter(|it| !it.1.components.is_empty())
    {
        let columns = components.iter().map(|&name| COLUMNS.iter().find(|column| column.name == name));
        let columns: Vec<_> = columns.collect::<Option<_>>().ok_or_else(|| Damage::in_part(SECTION))?;
        let mut batch = ColumnBatchType::new();
        columns.iter().for_each(|column| (column.add_to)(&mut batch));
        let batch = batch.into_batch(things.len() as u32);
        for column in columns {
            let section = section_of(index, column.name);
            (column.read)(sections.bytes(&section)?, &batch).ok_or(Damage(section))?;
        }
        world.spawn_column_batch_at(things, batch.build().map_err(|_| Damage::in_part(SECTION))?);
    }
    for &free in &freelist {
        world.despawn(free).ok();
    }
    world.set_freelist(&freelist);
    Ok(world)
}
