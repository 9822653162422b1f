//! Adds, finds, describes and removes things.

use std::ffi::c_char;

use lookalive_engine::glam::{Quat, Vec3};
use lookalive_engine::{Convention, Datum, Name, Placement, Shape, Spec};

use crate::enums::{LaShape, LaStatus, LaThingKind};
use crate::handles::thing_of;
use crate::math::{LaQuat, LaVec3, checked_rotation};
use crate::pointers::{optional_text, output, sized, sized_output, text, texts};
use crate::stage::with_stage;
use crate::status::{Fallible, chosen, fail};
use crate::transforms::yaw_of;
use crate::value::{LaValue, Reader};

/// A thing to be added. A field that is zero or null keeps its default. A field that the thing's kind lacks is refused.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LaThingDesc {
    /// `sizeof(LaThingDesc)`.
    pub size: u32,
    /// A `LaThingKind`.
    pub kind: u32,
    /// The name by which scripts find the thing, which no other thing may have. If null, the stage makes one up.
    pub name: *const c_char,
    /// The position of an agent's feet, or of any other thing's centre.
    pub position: LaVec3,
    /// The thing's rotation.
    pub rotation: LaQuat,
    /// The file in `configs/agent_types/` that gives an agent its personality, script, sensors and all else.
    pub agent_type: *const c_char,
    /// An agent's personality.
    pub personality: *const c_char,
    /// The layer, which is matched against personalities' `see_layers` and `occlusion_layers`.
    pub layer: *const c_char,
    /// The tags, which `likes`, sensors and scripts use.
    pub tags: *const *const c_char,
    /// The number of `tags`.
    pub tag_count: usize,
    /// The importance, from 1 to 10.
    pub importance: f32,
    /// The height of an agent's eyes above its feet.
    pub eye_height: f32,
    /// A `LaShape`, for a target or an obstacle.
    pub shape: u32,
    /// The radius of a round shape, or the distance that an agent keeps from walls when the engine walks it.
    pub radius: f32,
    /// The height of a cylinder or a capsule.
    pub height: f32,
    /// The full size of a box.
    pub box_size: LaVec3,
    /// Whether the engine walks an agent over the scene's ground. If not, the game moves the agent.
    pub is_walked_by_engine: bool,
    /// Whether agents can pick a target up.
    pub is_item: bool,
    /// Whether a target falls and bounces.
    pub is_dynamic: bool,
}

unsafe fn spec_of(desc: &LaThingDesc, convention: &Convention) -> Fallible<Spec> {
    let [radius, height, eye_height] =
        [desc.radius, desc.height, desc.eye_height].map(|it| it * convention.metres_per_unit());
    let shapes = [
        (LaShape::Default as u32, None),
        (LaShape::Ball as u32, Some(Shape::Ball { radius })),
        (LaShape::Box as u32, Some(Shape::Box { size: convention.size_to_engine(desc.box_size.into()) })),
        (LaShape::Cylinder as u32, Some(Shape::Cylinder { radius, height })),
        (LaShape::Capsule as u32, Some(Shape::Capsule { radius, height })),
    ];
    let shape = chosen("a LaShape", desc.shape, &shapes)?;
    let tags = texts("tags", desc.tags, desc.tag_count)?;
    let nonzero = |number: f32| Some(number).filter(|&number| number != 0.0);
    fn with<T>(spec: Spec, value: Option<T>, set: impl FnOnce(Spec, T) -> Spec) -> Spec {
        if let Some(value) = value { set(spec, value) } else { spec }
    }
    let mut spec = optional_text("name", desc.name)?.map_or_else(Spec::unnamed, Spec::named);
    spec = with(spec, optional_text("agent_type", desc.agent_type)?, Spec::agent_type);
    spec = with(spec, optional_text("personality", desc.personality)?, Spec::personality);
    spec = with(spec, optional_text("layer", desc.layer)?, Spec::layer);
    spec = with(spec, Some(&tags[..]).filter(|tags| !tags.is_empty()), Spec::tags);
    spec = with(spec, nonzero(desc.importance), Spec::importance);
    spec = with(spec, nonzero(eye_height), Spec::eye_height);
    spec = with(spec, nonzero(radius).filter(|_| shape.is_none()), Spec::radius);
    spec = with(spec, shape, Spec::shape);
    spec = if desc.is_walked_by_engine { spec.walked_by_engine() } else { spec };
    spec = if desc.is_item { spec.item() } else { spec };
    Ok(if desc.is_dynamic { spec.dynamic() } else { spec })
}

/// Adds a thing, and gives its handle. Once the thing is removed, the handle never names another thing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_add(stage: u64, desc: *const LaThingDesc, thing: *mut u64) -> LaStatus {
    use LaThingKind::{Agent, Obstacle, Target};
    with_stage(stage, |stage, host| {
        let (desc, handle) = (sized("desc", desc)?, output("thing", thing)?);
        let rotation = if desc.rotation == LaQuat::default() {
            Quat::IDENTITY
        } else {
            checked_rotation(desc.rotation)?
        };
        let rotation = host.convention.rotation_to_engine(rotation);
        let position = host.convention.point_to_engine(desc.position.into());
        let spec = spec_of(desc, &host.convention)?.at(position).yaw(yaw_of(rotation));
        let thing =
            match chosen("a LaThingKind", desc.kind, &[Agent, Target, Obstacle].map(|it| (it as u32, it)))? {
                Agent => stage.add_agent(spec)?.into(),
                Target => stage.add_target(spec)?,
                Obstacle => stage.add_obstacle(spec)?,
            };
        if !(rotation * Vec3::Y).abs_diff_eq(Vec3::Y, 1e-5) {
            stage.simulation_mut().set_transforms(&[Placement { thing, position, rotation }])?;
        }
        handle.write(thing.to_bits());
        Ok(())
    })
}

/// Removes a thing, and cancels its tasks.
#[unsafe(no_mangle)]
pub extern "C" fn la_remove(stage: u64, thing: u64) -> LaStatus {
    with_stage(stage, |stage, _| {
        let thing = stage.simulation().thing(thing_of(thing)?)?.id;
        stage.simulation_mut().remove(thing);
        Ok(())
    })
}

/// Gives the handle of the thing with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_find(stage: u64, name: *const c_char, thing: *mut u64) -> LaStatus {
    with_stage(stage, |stage, _| {
        let (name, handle) = (text("name", name)?, output("thing", thing)?);
        let Some(found) = stage.simulation().find(name) else {
            return fail(LaStatus::UnknownName, format!("there is no thing named `{name}`"));
        };
        handle.write(found.to_bits());
        Ok(())
    })
}

/// Gives a thing's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_name(stage: u64, thing: u64, name: *mut *const c_char) -> LaStatus {
    with_stage(stage, |stage, host| {
        let (name, state) = (output("name", name)?, stage.simulation().thing(thing_of(thing)?)?);
        name.write(host.arena.cleared().text(&state.name));
        Ok(())
    })
}

/// Sets an agent's or a target's importance, from 1 to 10. A rise may capture the gaze of agents that see the thing.
#[unsafe(no_mangle)]
pub extern "C" fn la_set_importance(stage: u64, thing: u64, importance: f32) -> LaStatus {
    with_stage(stage, |stage, _| Ok(stage.simulation_mut().set_importance(thing_of(thing)?, importance)?))
}

/// Sets whether agents notice a thing.
#[unsafe(no_mangle)]
pub extern "C" fn la_set_lookable(stage: u64, thing: u64, is_lookable: bool) -> LaStatus {
    with_stage(stage, |stage, _| Ok(stage.simulation_mut().set_lookable(thing_of(thing)?, is_lookable)?))
}

/// Replaces an agent's or a target's tags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_set_tags(
    stage: u64,
    thing: u64,
    tags: *const *const c_char,
    count: usize,
) -> LaStatus {
    with_stage(stage, |stage, _| {
        let tags = texts("tags", tags, count)?.into_iter().map(Name::from).collect();
        Ok(stage.simulation_mut().set_tags(thing_of(thing)?, tags)?)
    })
}

/// Replaces an agent's or a target's `data`, which must be a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_set_data(stage: u64, thing: u64, data: *const LaValue) -> LaStatus {
    with_stage(stage, |stage, host| {
        match Reader::new(stage.simulation(), &host.convention).datum("data", sized("data", data)?)? {
            Datum::Map(data) => Ok(stage.simulation_mut().set_data(thing_of(thing)?, data)?),
            _ => fail(LaStatus::Unsuited, "a thing's data must be a map"),
        }
    })
}

/// Gives an agent's or a target's `data`, as a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_data(stage: u64, thing: u64, data: *mut LaValue) -> LaStatus {
    with_stage(stage, |stage, host| {
        host.give(sized_output("data", data)?, &Datum::Map(stage.simulation().data(thing_of(thing)?)?))
    })
}

struct UserData(u64);

/// Keeps a number of the game's own with a thing, such as an id or a pointer. A saved game does not hold the number.
#[unsafe(no_mangle)]
pub extern "C" fn la_set_user_data(stage: u64, thing: u64, data: u64) -> LaStatus {
    with_stage(stage, |stage, _| Ok(stage.simulation_mut().attach(thing_of(thing)?, UserData(data))?))
}

/// Gives the number that `la_set_user_data` has kept with a thing, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_user_data(stage: u64, thing: u64, data: *mut u64) -> LaStatus {
    with_stage(stage, |stage, _| {
        let thing = stage.simulation().thing(thing_of(thing)?)?.id;
        output("data", data)?.write(stage.simulation().attached::<UserData>(thing).map_or(0, |data| data.0));
        Ok(())
    })
}
