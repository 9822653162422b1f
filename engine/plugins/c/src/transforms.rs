//! Moves things, and reads where things are.

use std::ffi::c_char;

use lookalive_engine::glam::{EulerRot, Quat};
use lookalive_engine::{Convention, Detail, Joint, Placement};

use crate::enums::{LaDetail, LaStatus};
use crate::handles::{agent_of, optional_thing_of, thing_of};
use crate::math::{LaQuat, LaVec3, checked_rotation};
use crate::pointers::{optional_text, size_field, sized, sized_buffer, sized_slice, slice};
use crate::stage::with_stage;
use crate::status::{Fallible, chosen, fail};

/// Where a thing is, in world space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct LaTransform {
    /// `sizeof(LaTransform)`.
    pub size: u32,
    /// The thing's handle.
    pub thing: u64,
    /// The position of an agent's feet, or of any other thing's centre.
    pub position: LaVec3,
    /// The thing's rotation.
    pub rotation: LaQuat,
}

/// Returns the degrees of a rotation about the engine's vertical.
pub(crate) fn yaw_of(rotation: Quat) -> f32 {
    rotation.to_euler(EulerRot::YXZ).0.to_degrees()
}

fn placement_of(transform: &LaTransform, convention: &Convention) -> Fallible<Placement> {
    Ok(Placement {
        thing: thing_of(transform.thing)?,
        position: convention.point_to_engine(transform.position.into()),
        rotation: convention.rotation_to_engine(transform.rotation.into()),
    })
}

/// Sets where things are at the end of the next frame. The frame's ticks move each thing there evenly, and that motion
/// draws the eye.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_set_transforms(
    stage: u64,
    transforms: *const LaTransform,
    count: usize,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        host.placements.clear();
        for transform in sized_slice("transforms", transforms, count)? {
            host.placements.push(placement_of(transform, &host.convention)?);
        }
        Ok(stage.simulation_mut().set_transforms(&host.placements)?)
    })
}

/// Puts a thing somewhere at once, with all that rides on it. No agent takes the jump for motion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_teleport(stage: u64, transform: *const LaTransform) -> LaStatus {
    with_stage(stage, |stage, host| {
        let given = sized("transform", transform)?;
        let to = placement_of(
            &LaTransform { rotation: checked_rotation(given.rotation)?.into(), ..*given },
            &host.convention,
        )?;
        stage.simulation_mut().teleport(to.thing, to.position, yaw_of(to.rotation))?;
        Ok(stage.simulation_mut().set_transforms(&[to])?)
    })
}

/// Gives the transform of each of `count` things, such as those that the engine moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_transforms(
    stage: u64,
    things: *const u64,
    count: usize,
    transforms: *mut LaTransform,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let transforms = sized_buffer("transforms", transforms, count)?;
        let states =
            slice("things", things, count)?.iter().map(|&it| Ok(stage.simulation().thing(thing_of(it)?)?));
        for (slot, state) in transforms.iter_mut().zip(states.collect::<Fallible<Vec<_>>>()?) {
            slot.write(LaTransform {
                size: size_field::<LaTransform>(),
                thing: state.id.to_bits(),
                position: host.convention.point_to_game(state.position).into(),
                rotation: host.convention.rotation_to_game(state.rotation()).into(),
            });
        }
        Ok(())
    })
}

/// Makes a thing ride on a parent, so that a passenger is not taken for a walker. A `parent` of 0 ends the ride. `joint` is
/// null, or puts the thing on an agent's `head`, `left_hand`, `right_hand`, `left_foot` or `right_foot`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_set_parent(
    stage: u64,
    thing: u64,
    parent: u64,
    joint: *const c_char,
) -> LaStatus {
    with_stage(stage, |stage, _| {
        let (simulation, thing) = (stage.simulation_mut(), thing_of(thing)?);
        let Some(name) = optional_text("joint", joint)? else {
            return Ok(simulation.set_parent(thing, optional_thing_of(parent)?)?);
        };
        let Some(joint) = Joint::named(name) else {
            return fail(LaStatus::UnknownName, format!("there is no joint named `{name}`"));
        };
        Ok(simulation.set_parent_joint(thing, agent_of(simulation, parent)?, joint)?)
    })
}

/// Sets the position of an agent's eyes in world space, as when the agent crouches or leans. Call this after
/// `la_set_transforms`. The eyes keep that place on the body until the next call.
#[unsafe(no_mangle)]
pub extern "C" fn la_set_eyes(stage: u64, agent: u64, eyes: LaVec3) -> LaStatus {
    with_stage(stage, |stage, host| {
        let simulation = stage.simulation_mut();
        Ok(simulation.set_eyes(agent_of(simulation, agent)?, host.convention.point_to_engine(eyes.into()))?)
    })
}

/// Sets the corners through which an agent is about to walk, so that its head leads into turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_set_route(
    stage: u64,
    agent: u64,
    corners: *const LaVec3,
    count: usize,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let simulation = stage.simulation_mut();
        Ok(simulation
            .set_route(agent_of(simulation, agent)?, &host.points(slice("corners", corners, count)?))?)
    })
}

/// Puts an agent's eyes at the player's camera, and has the agent look where the camera points. Call this in each frame.
/// Other agents then look at the camera, notice its look and follow it.
#[unsafe(no_mangle)]
pub extern "C" fn la_set_camera(stage: u64, agent: u64, position: LaVec3, direction: LaVec3) -> LaStatus {
    with_stage(stage, |stage, host| {
        let [position, direction] =
            [position, direction].map(|it| host.convention.point_to_engine(it.into()));
        let simulation = stage.simulation_mut();
        Ok(simulation.set_camera(agent_of(simulation, agent)?, position, direction)?)
    })
}

/// Gives less detail to the agents that are further than `radius` from all of these points. With no points, every agent
/// has full detail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_set_viewpoints(
    stage: u64,
    points: *const LaVec3,
    count: usize,
    radius: f32,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let points = host.points(slice("points", points, count)?);
        Ok(stage.simulation_mut().set_viewpoints(&points, radius * host.convention.metres_per_unit())?)
    })
}

/// Fixes one agent's level of detail, or leaves it to the viewpoints. `detail` is a `LaDetail`.
#[unsafe(no_mangle)]
pub extern "C" fn la_set_detail(stage: u64, agent: u64, detail: u32) -> LaStatus {
    with_stage(stage, |stage, _| {
        let details = [
            (LaDetail::Automatic as u32, None),
            (LaDetail::Full as u32, Some(Detail::Full)),
            (LaDetail::Far as u32, Some(Detail::Far)),
        ];
        let simulation = stage.simulation_mut();
        Ok(simulation.set_detail(agent_of(simulation, agent)?, chosen("a LaDetail", detail, &details)?)?)
    })
}
