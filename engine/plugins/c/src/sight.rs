//! Has the game's physics answer sight queries, in batches or through callbacks.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::sync::Arc;

use lookalive_engine::glam::{Quat, Vec3};
use lookalive_engine::{AgentId, Convention, Name, Ray, Sight, SightLine, ThingId, ViewBox};

use crate::callbacks::User;
use crate::enums::LaStatus;
use crate::math::{LaQuat, LaVec3};
use crate::pointers::{fill, output, size_field, sized_buffer, sized_slice, text};
use crate::stage::with_stage;

/// More things than a stage can have, so that a wrong count from the game cannot exhaust the memory.
const MAX_IN_BOX: usize = 1 << 19;

/// A raycast that the engine wants, in world space. The viewer and the target themselves must not block the ray.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct LaRay {
    /// `sizeof(LaRay)`.
    pub size: u32,
    /// The game's collision layers that block this viewer's sight. See `la_set_layer_mask`.
    pub layer_mask: u32,
    /// The number by which the library knows the ray.
    pub id: u64,
    /// The handle of the agent that is looking.
    pub viewer: u64,
    /// The handle of the thing that the viewer tries to see. For a bare point, this is the viewer's own.
    pub target: u64,
    /// The position of the viewer's eyes.
    pub from: LaVec3,
    /// The point at which the ray meets the target.
    pub to: LaVec3,
    /// The game's answer, for `la_answer_rays`.
    pub is_blocked: bool,
}

/// The cube in which an agent finds targets.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LaViewBox {
    /// `sizeof(LaViewBox)`.
    pub size: u32,
    /// The cube's centre.
    pub centre: LaVec3,
    /// The cube's rotation.
    pub rotation: LaQuat,
    /// Half the length of the cube's edge.
    pub half_size: f32,
}

/// Returns whether anything blocks a ray.
pub type LaRaycast = Option<unsafe extern "C" fn(user: *mut c_void, ray: *const LaRay) -> bool>;
/// Returns the number of things that overlap a box, and writes as many of their handles as fit.
pub type LaBoxQuery = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        view: *const LaViewBox,
        things: *mut u64,
        capacity: usize,
    ) -> usize,
>;
/// Moves a point that is roughly on the floor up or down onto the floor. Returns false if there is no floor.
pub type LaFloorQuery = Option<unsafe extern "C" fn(user: *mut c_void, point: *mut LaVec3) -> bool>;
/// Returns the light at a point, from 0 to 1, or NaN to leave the light to the scene's zones.
pub type LaLightQuery = Option<unsafe extern "C" fn(user: *mut c_void, point: *const LaVec3) -> f32>;

#[derive(Clone, Default)]
pub(crate) struct HostSight {
    convention: Convention,
    masks: BTreeMap<Name, u32>,
    user: Option<User>,
    raycast: LaRaycast,
    box_query: LaBoxQuery,
    floor: LaFloorQuery,
    light: LaLightQuery,
}

impl HostSight {
    pub(crate) fn new(convention: Convention) -> Self {
        Self { convention, ..Self::default() }
    }

    pub(crate) fn is_set(&self) -> bool {
        self.raycast.is_some()
    }

    fn ray(&self, [from, to]: [Vec3; 2], viewer: AgentId, target: ThingId, layers: &[Name]) -> LaRay {
        LaRay {
            size: size_field::<LaRay>(),
            layer_mask: layers
                .iter()
                .fold(0, |mask, layer| mask | self.masks.get(layer).unwrap_or(&u32::MAX)),
            viewer: viewer.to_bits(),
            target: target.to_bits(),
            from: self.convention.point_to_game(from).into(),
            to: self.convention.point_to_game(to).into(),
            ..LaRay::default()
        }
    }
}

// SAFETY, for each call below: the game has given the function for such calls, and the pointers outlive the call.
impl Sight for HostSight {
    fn is_blocked(&self, line: &SightLine<'_>) -> bool {
        let ray = self.ray([line.from, line.to], line.viewer, line.target, line.layers);
        self.user
            .zip(self.raycast)
            .is_some_and(|(user, raycast)| user.call(|user| unsafe { raycast(user, &raw const ray) }))
    }

    fn overlapping(&self, view: &ViewBox) -> Option<Vec<ThingId>> {
        let (user, query) = self.user.zip(self.box_query)?;
        let view = LaViewBox {
            size: size_field::<LaViewBox>(),
            centre: self.convention.point_to_game(view.centre).into(),
            rotation: self.convention.rotation_to_game(Quat::from_rotation_y(view.yaw.to_radians())).into(),
            half_size: view.half_size / self.convention.metres_per_unit(),
        };
        let ask = |capacity: usize| {
            let mut things = vec![0; capacity];
            (user.call(|user| unsafe { query(user, &raw const view, things.as_mut_ptr(), capacity) }), things)
        };
        let (count, things) = ask(128);
        let (count, things) = if count > things.len() { ask(count.min(MAX_IN_BOX)) } else { (count, things) };
        Some(things.into_iter().take(count).filter_map(ThingId::from_bits).collect())
    }

    fn floor_near(&self, point: Vec3) -> Option<f32> {
        let (user, floor) = self.user.zip(self.floor)?;
        let mut point = LaVec3::from(self.convention.point_to_game(point));
        user.call(|user| unsafe { floor(user, &raw mut point) })
            .then(|| self.convention.point_to_engine(point.into()).y)
    }

    fn light_at(&self, point: Vec3) -> Option<f32> {
        let (user, light) = self.user.zip(self.light)?;
        let point = LaVec3::from(self.convention.point_to_game(point));
        Some(user.call(|user| unsafe { light(user, &raw const point) }))
    }
}

/// Gives up to `capacity` of the raycasts that the engine wants now, in a stage with the option `batches_rays`. If `count`
/// equals `capacity`, call again for the rest.
///
/// Cast the rays when the game's physics allows, in this frame or a later one. A line of sight counts as blocked until
/// its first answer, and is then cast again shortly before it is next needed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_take_rays(
    stage: u64,
    rays: *mut LaRay,
    capacity: usize,
    count: *mut usize,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let (slots, count) = (sized_buffer("rays", rays, capacity)?, output("count", count)?);
        if host.rays.len() < capacity {
            stage.simulation_mut().take_rays(&mut host.rays);
        }
        let taken = host.rays.drain(..capacity.min(host.rays.len()));
        let to_game = |ray: Ray| LaRay {
            id: ray.id,
            ..host.sight.ray([ray.from, ray.to], ray.viewer, ray.target, ray.layers())
        };
        fill(slots, count, taken.map(to_game))
    })
}

/// Hands back rays whose `is_blocked` the game has set. An answer that is no longer wanted is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_answer_rays(stage: u64, rays: *const LaRay, count: usize) -> LaStatus {
    with_stage(stage, |stage, _| {
        for ray in sized_slice("rays", rays, count)? {
            stage.simulation_mut().answer_ray(ray.id, ray.is_blocked);
        }
        Ok(())
    })
}

/// Says which of the game's collision layers a name in a personality's `occlusion_layers` stands for. A name with no mask
/// stands for all of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_set_layer_mask(stage: u64, layer: *const c_char, mask: u32) -> LaStatus {
    with_stage(stage, |_, host| {
        Arc::make_mut(&mut host.sight).masks.insert(text("layer", layer)?.into(), mask);
        Ok(())
    })
}

/// Has callbacks answer each sight query at once, for a game whose physics can be asked at any time. The callbacks are
/// called on any of the stage's threads. A null `raycast` ends this, and each of the other queries may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_set_sight(
    stage: u64,
    raycast: LaRaycast,
    box_query: LaBoxQuery,
    floor: LaFloorQuery,
    light: LaLightQuery,
    user: *mut c_void,
) -> LaStatus {
    with_stage(stage, |_, host| {
        let before = HostSight::clone(&host.sight);
        host.sight =
            Arc::new(HostSight { user: Some(User(user)), raycast, box_query, floor, light, ..before });
        Ok(())
    })
}
