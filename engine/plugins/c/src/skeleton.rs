//! Finds the parts of a game's skeleton, and aims them.

use std::ffi::c_char;

use lookalive_engine::{BodyPart, Bone, Convention, Gaze, GazeWeights, Skeleton};

use crate::enums::{LaBodyPart, LaStatus};
use crate::gaze::LaGaze;
use crate::handles::{object, register};
use crate::math::{LaQuat, LaVec3, checked_rotation};
use crate::pointers::{
    buffer, fill, output, size_field, sized, sized_output, sized_slice, slice, text, texts,
};
use crate::project::with_project;
use crate::status::{Fallible, chosen, fail, guarded};

struct HostSkeleton {
    skeleton: Skeleton,
    convention: Convention,
    read_bones: Vec<u32>,
    /// The numbers of bones and of morphs that a gaze changes.
    changed: [usize; 2],
}

/// One bone in its rest pose, relative to its parent.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LaBone {
    /// `sizeof(LaBone)`.
    pub size: u32,
    /// The index of the bone's parent, or -1. Bones may come in any order.
    pub parent: i32,
    /// The bone's name, as the artist gave it.
    pub name: *const c_char,
    /// The bone's position.
    pub position: LaVec3,
    /// The bone's rotation.
    pub rotation: LaQuat,
    /// The bone's scale, which must be positive in each bone that carries the head or an eye. All zeros stand for 1.
    pub scale: LaVec3,
    /// A `LaBodyPart`, where the game knows what the bone is for.
    pub part: u32,
}

/// What was found in a skeleton.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LaSkeletonInfo {
    /// `sizeof(LaSkeletonInfo)`.
    pub size: u32,
    /// The index of the head's bone.
    pub head: i32,
    /// The index of the left eye's bone, or -1.
    pub left_eye: i32,
    /// The index of the right eye's bone, or -1.
    pub right_eye: i32,
    /// The height of the eyes above the feet.
    pub eye_height: f32,
    /// The indices of the only bones whose rotations `la_skeleton_aim` reads. The array lasts as long as the skeleton.
    pub read_bones: *const u32,
    /// The number of `read_bones`.
    pub read_bone_count: usize,
    /// The number of bones that `la_skeleton_aim` changes.
    pub changed_bone_count: usize,
    /// The number of morphs that `la_skeleton_aim` changes.
    pub changed_morph_count: usize,
}

/// A bone's new rotation, relative to its parent. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct LaBoneRotation {
    /// The bone's index.
    pub bone: u32,
    /// The bone's rotation.
    pub rotation: LaQuat,
}

/// A morph's new weight. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct LaMorphWeight {
    /// The morph's index.
    pub morph: u32,
    /// The weight, from 0 to 1. Where the game's animation moves the same morph, use the greater weight.
    pub weight: f32,
}

unsafe fn bone_of<'a>(given: &LaBone) -> Fallible<Bone<'a>> {
    let parts = [
        (LaBodyPart::Unknown as u32, None),
        (LaBodyPart::Spine as u32, Some(BodyPart::Spine)),
        (LaBodyPart::Neck as u32, Some(BodyPart::Neck)),
        (LaBodyPart::Head as u32, Some(BodyPart::Head)),
        (LaBodyPart::LeftEye as u32, Some(BodyPart::LeftEye)),
        (LaBodyPart::RightEye as u32, Some(BodyPart::RightEye)),
    ];
    let mut bone = Bone::new(
        text("name", given.name)?,
        given.parent.try_into().ok(),
        given.position.into(),
        given.rotation.into(),
    );
    bone.part = chosen("a LaBodyPart", given.part, &parts)?;
    if given.scale != LaVec3::default() {
        bone.scale = given.scale.into();
    }
    Ok(bone)
}

/// Creates a skeleton, in the project's convention, from a game's bones and the names of its morphs, mesh after mesh. The
/// head, the neck, the spine, the eyes and the morphs that blink are found by their names and their shape. One skeleton
/// serves every character with that rig.
///
/// `eye_gain` is the share of their turn that the eyes' bones show: 1, or less for large or painted eyes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_skeleton_create(
    project: u64,
    bones: *const LaBone,
    bone_count: usize,
    morphs: *const *const c_char,
    morph_count: usize,
    eye_gain: f32,
    skeleton: *mut u64,
) -> LaStatus {
    with_project(project, |host| {
        let (handle, convention) = (output("skeleton", skeleton)?, host.convention);
        let bones = sized_slice("bones", bones, bone_count)?
            .iter()
            .map(|it| bone_of(it))
            .collect::<Fallible<Vec<_>>>()?;
        let skeleton = Skeleton::find(&bones, &texts("morphs", morphs, morph_count)?, convention)?
            .with_eye_gain(eye_gain)?;
        let at_rest = skeleton.aimed(&Gaze::default(), |bone| bones[bone].rotation)?;
        let read_bones = skeleton.read_bones().iter().map(|&bone| bone as u32).collect();
        let changed = [at_rest.bones().len(), at_rest.morphs().len()];
        handle.write(register(HostSkeleton { skeleton, convention, read_bones, changed }));
        Ok(())
    })
}

/// Gives what was found in a skeleton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_skeleton_get_info(skeleton: u64, info: *mut LaSkeletonInfo) -> LaStatus {
    guarded(|| {
        let host = object::<HostSkeleton>("skeleton", skeleton)?;
        let index = |part| host.skeleton.bones_of(part).next().map_or(-1, |bone| bone as i32);
        sized_output("info", info)?.write(LaSkeletonInfo {
            size: size_field::<LaSkeletonInfo>(),
            head: index(BodyPart::Head),
            left_eye: index(BodyPart::LeftEye),
            right_eye: index(BodyPart::RightEye),
            eye_height: host.skeleton.eye_height().unwrap_or(0.0) / host.convention.metres_per_unit(),
            read_bones: host.read_bones.as_ptr(),
            read_bone_count: host.read_bones.len(),
            changed_bone_count: host.changed[0],
            changed_morph_count: host.changed[1],
        });
        Ok(())
    })
}

fn gaze_of(given: &LaGaze, convention: &Convention) -> Fallible<Gaze> {
    let shares =
        [given.lid, given.mouth, given.weight, given.eyes_weight, given.head_weight, given.torso_weight];
    if shares.iter().any(|share| !share.is_finite()) {
        return fail(LaStatus::OutOfRange, "the gaze has a weight that is no number");
    }
    let [lid, mouth, weight, eyes, head, torso] = shares.map(|share| share.clamp(0.0, 1.0));
    let turn = |rotation| checked_rotation(rotation).map(|rotation| convention.turn_to_engine(rotation));
    let mut gaze = Gaze::default();
    (gaze.torso, gaze.head, gaze.eyes) =
        (turn(given.torso)?, turn(given.head)?, [turn(given.left_eye)?, turn(given.right_eye)?]);
    (gaze.lid, gaze.mouth, gaze.weight, gaze.weights) =
        (lid, mouth, weight, GazeWeights { eyes, head, torso });
    Ok(gaze)
}

/// Gives the bone rotations and the morph weights that a gaze changes in a pose from the game's animation. `pose` has a
/// rotation for each bone, relative to its parent, of which only the `read_bones` need be up to date. The buffers must hold
/// the numbers that `la_skeleton_get_info` gives. Any thread may call this at any time, even in a callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_skeleton_aim(
    skeleton: u64,
    gaze: *const LaGaze,
    pose: *const LaQuat,
    pose_count: usize,
    bones: *mut LaBoneRotation,
    bone_capacity: usize,
    morphs: *mut LaMorphWeight,
    morph_capacity: usize,
) -> LaStatus {
    guarded(|| {
        let host = object::<HostSkeleton>("skeleton", skeleton)?;
        let ([changed_bones, changed_morphs], bone_count) = (host.changed, host.skeleton.bone_count());
        if pose_count < bone_count || bone_capacity < changed_bones || morph_capacity < changed_morphs {
            let needs = format!(
                "a pose of {bone_count} bones, and room for {changed_bones} bones and {changed_morphs} morphs"
            );
            return fail(LaStatus::BufferTooSmall, format!("the skeleton needs {needs}"));
        }
        let (bones, morphs) =
            (buffer("bones", bones, bone_capacity)?, buffer("morphs", morphs, morph_capacity)?);
        let pose = slice("pose", pose, pose_count)?;
        let aimed = host
            .skeleton
            .aimed(&gaze_of(sized("gaze", gaze)?, &host.convention)?, |bone| pose[bone].into())?;
        let count = &mut std::mem::MaybeUninit::uninit();
        fill(
            bones,
            count,
            aimed.bones().iter().map(|&(bone, it)| LaBoneRotation { bone: bone as u32, rotation: it.into() }),
        )?;
        fill(
            morphs,
            count,
            aimed.morphs().iter().map(|&(morph, weight)| LaMorphWeight { morph: morph as u32, weight }),
        )
    })
}
