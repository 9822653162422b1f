//! Aims a game's own skeleton.

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::body_frame::RestMeasures;
use super::look_at_chain::{JointRotations, LookAtChain, MAX_EYE_TURN};
use super::posing::DEFAULT_RANGE_MAP;
use crate::base::{Angles, Convention};
use crate::report::Gaze;

/// The most bones that the spine, the neck, the head and the eyes may have together.
const MAX_PARTS: usize = 32;

type Rotations = SmallVec<[Quat; 24]>;

/// What a bone of a [`Skeleton`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyPart {
    /// A bone that twists in a look far to the side. A skeleton may have any number of spine bones.
    Spine,
    /// A bone that takes a share of the head's turn. A skeleton may have any number of neck bones.
    Neck,
    /// The head. A skeleton must have exactly one head.
    Head,
    /// The character's own left eye, which is towards +X at rest.
    LeftEye,
    /// The character's own right eye, which is towards -X at rest.
    RightEye,
}

/// Why a [`Skeleton`] cannot be made or aimed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SkeletonError(String);

impl SkeletonError {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }
}

/// What moves a morph.
#[derive(Clone, Copy, Debug)]
pub(super) enum MorphRole {
    Blink,
    Mouth,
    /// The eyes' turn to the left, to the right, up or down, numbered in that order.
    Look(usize),
}

/// The bone rotations and the morph weights that a gaze changes.
#[derive(Clone, Debug, Default)]
pub struct Aimed {
    bones: SmallVec<[(usize, Quat); 12]>,
    morphs: SmallVec<[(usize, f32); 12]>,
}

impl Aimed {
    /// Returns each changed bone's index, with its new rotation relative to its parent.
    pub fn bones(&self) -> &[(usize, Quat)] {
        &self.bones
    }

    /// Returns each changed morph's index, with its weight from 0 to 1. Where the game's animation moves the same morph,
    /// use the greater weight.
    pub fn morphs(&self) -> &[(usize, f32)] {
        &self.morphs
    }
}

/// A game's own bones, as far as gaze needs them. One skeleton serves every character with that rig.
///
/// [`find`](Self::find) works out what each bone is for. With [`new`](Self::new) the game says so itself, and the whole
/// character must then face +Z with Y up at rest. The bones may have any axes of their own, but no mirrored scale.
///
/// ```
/// # use lookalive_engine::{BodyPart, Options, Project, Skeleton, Spec, Stage, glam::{Quat, Vec3}};
/// # let mut stage = Stage::empty(Project::from_files::<&str, &str>([]), Options::default());
/// # let ada = stage.add_agent(Spec::named("ada"))?;
/// # stage.simulation_mut().set_gaze_override(ada, Some(Vec3::new(5.0, 1.6, 5.0).into()))?;
/// # for _ in 0..120 { stage.step(); }
/// let skeleton = Skeleton::new([
///     (None, Quat::IDENTITY, None),
///     (Some(0), Quat::IDENTITY, Some(BodyPart::Neck)),
///     (Some(1), Quat::IDENTITY, Some(BodyPart::Head)),
/// ])?;
/// let mut pose = [Quat::IDENTITY; 3]; // from the game's animation
/// let gaze = stage.simulation().gaze(ada)?;
/// skeleton.aim(&gaze, &mut pose)?;
/// assert!((pose[0] * pose[1] * pose[2]).abs_diff_eq(gaze.head, 1e-4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Skeleton {
    bone_count: usize,
    /// The game's indices of the bones that turn, and of their ancestors, in order. Every other field names a bone by
    /// its place in this list.
    read: Vec<usize>,
    parents: Vec<Option<usize>>,
    /// Each bone with all the bones below it.
    subtrees: Vec<Vec<usize>>,
    /// The bones in an order that has each parent before its children.
    order: Vec<usize>,
    /// The inverse of each bone's rest rotation in the character's space.
    inverse_rest: Vec<Quat>,
    pub(super) convention: Convention,
    /// The rotation from the skeleton's space to the character's, in which the character faces +Z with Y up.
    pub(super) root: Quat,
    spine: Vec<usize>,
    neck: Vec<usize>,
    head: usize,
    eyes: [Vec<usize>; 2],
    /// The collarbones that hang from the neck, and must stay with the chest as the neck turns.
    collars: Vec<usize>,
    morphs: Vec<(usize, MorphRole)>,
    pub(super) measures: Option<RestMeasures>,
    eye_gain: f32,
}

impl Skeleton {
    /// Creates a skeleton from its bones, in the order of the game's poses. Each bone has the index of its parent,
    /// its rest rotation relative to that parent, and the body part that it is.
    pub fn new(
        bones: impl IntoIterator<Item = (Option<usize>, Quat, Option<BodyPart>)>,
    ) -> Result<Self, SkeletonError> {
        Self::with_axes(bones, &[], Convention::default(), Quat::IDENTITY)
    }

    pub(super) fn with_axes(
        bones: impl IntoIterator<Item = (Option<usize>, Quat, Option<BodyPart>)>,
        collars: &[usize],
        convention: Convention,
        root: Quat,
    ) -> Result<Self, SkeletonError> {
        let (bones, parts): (Vec<_>, Vec<_>) =
            bones.into_iter().map(|(parent, rest, part)| ((parent, rest), part)).unzip();
        check_hierarchy(&bones)?;
        if parts.iter().flatten().count() > MAX_PARTS {
            return Err(SkeletonError(format!("more than {MAX_PARTS} bones have a part")));
        }
        let turned = (0..bones.len()).filter(|bone| parts[*bone].is_some() || collars.contains(bone));
        let mut read: Vec<usize> =
            turned.flat_map(|bone| std::iter::successors(Some(bone), |&it| bones[it].0)).collect();
        read.sort_unstable();
        read.dedup();
        let place = |bone: usize| read.partition_point(|&other| other < bone);
        let all = |part| {
            let mut all = Vec::from_iter((0..parts.len()).filter(|&bone| parts[bone] == Some(part)));
            all.sort_by_key(|&bone| std::iter::successors(Some(bone), |&it| bones[it].0).count());
            Vec::from_iter(all.into_iter().map(place))
        };
        let &[head] = all(BodyPart::Head).as_slice() else {
            return Err(SkeletonError("exactly one bone must be the head".into()));
        };
        let rest: Vec<Quat> = read.iter().map(|&bone| convention.bone_to_engine(bones[bone].1)).collect();
        let parents: Vec<_> = read.iter().map(|&bone| bones[bone].0.map(place)).collect();
        let ancestry = |bone: usize| std::iter::successors(Some(bone), |&it| parents[it]);
        let mut order = Vec::from_iter(0..read.len());
        order.sort_by_cached_key(|&bone| ancestry(bone).count());
        let mut subtrees = vec![Vec::new(); read.len()];
        for &bone in &order {
            ancestry(bone).for_each(|above| subtrees[above].push(bone));
        }
        let mut skeleton = Self {
            bone_count: bones.len(),
            parents,
            subtrees,
            order,
            inverse_rest: Vec::new(),
            convention,
            root,
            spine: all(BodyPart::Spine),
            neck: all(BodyPart::Neck),
            head,
            eyes: [BodyPart::LeftEye, BodyPart::RightEye].map(all),
            collars: collars.iter().copied().map(place).collect(),
            morphs: Vec::new(),
            measures: None,
            eye_gain: 1.0,
            read,
        };
        skeleton.inverse_rest = skeleton.in_model_space(&rest).into_iter().map(Quat::inverse).collect();
        Ok(skeleton)
    }

    pub(super) fn with_face(self, morphs: Vec<(usize, MorphRole)>, measures: RestMeasures) -> Self {
        Self { morphs, measures: Some(measures), ..self }
    }

    /// Puts the eyes of a skeleton that was [found](Self::find) this many metres above its feet. Without eye bones, the
    /// height that is found is a guess that suits a person.
    pub fn with_eye_height(self, metres: f32) -> Self {
        Self {
            measures: self.measures.map(|measures| RestMeasures { eye_height: metres, ..measures }),
            ..self
        }
    }

    /// Has the eyes' bones show only this share of their turn, from 0 to 1, as large or painted eyes need.
    pub fn with_eye_gain(self, share: f32) -> Result<Self, SkeletonError> {
        if !(0.0..=1.0).contains(&share) {
            return Err(SkeletonError(format!("the eyes' gain must be from 0 to 1, not {share}")));
        }
        Ok(Self { eye_gain: share, ..self })
    }

    /// Returns the number of bones that the skeleton was made from.
    pub fn bone_count(&self) -> usize {
        self.bone_count
    }

    /// Returns the indices of the only bones whose animated rotations the skeleton reads.
    pub fn read_bones(&self) -> &[usize] {
        &self.read
    }

    /// Returns the indices of the bones that are a part of the body, parents first.
    pub fn bones_of(&self, part: BodyPart) -> impl Iterator<Item = usize> {
        let bones: &[usize] = match part {
            BodyPart::Spine => &self.spine,
            BodyPart::Neck => &self.neck,
            BodyPart::Head => std::slice::from_ref(&self.head),
            BodyPart::LeftEye => &self.eyes[0],
            BodyPart::RightEye => &self.eyes[1],
        };
        bones.iter().map(|&bone| self.read[bone])
    }

    /// Returns the metres from the feet up to the eyes of a skeleton that was [found](Self::find).
    pub fn eye_height(&self) -> Option<f32> {
        self.measures.map(|measures| measures.eye_height)
    }

    /// Rotates the spine, the neck, the head and the eyes in a pose from the game's animation, blended by the
    /// gaze's weights.
    ///
    /// `pose` has each bone's rotation relative to its parent. The head keeps the tilt that the animation gives it.
    /// After an error the pose is unchanged.
    pub fn aim(&self, gaze: &Gaze, pose: &mut [Quat]) -> Result<(), SkeletonError> {
        if pose.len() != self.bone_count {
            let (given, own) = (pose.len(), self.bone_count);
            return Err(SkeletonError(format!("the pose has {given} bones, and the skeleton {own}")));
        }
        for &(bone, rotation) in self.aimed(gaze, |bone| pose[bone])?.bones() {
            pose[bone] = rotation;
        }
        Ok(())
    }

    /// Returns what [`aim`](Self::aim) would change, and the morphs' weights. `animated` returns a bone's rotation
    /// relative to its parent, and is called once for each of the [`read_bones`](Self::read_bones).
    pub fn aimed(
        &self,
        gaze: &Gaze,
        mut animated: impl FnMut(usize) -> Quat,
    ) -> Result<Aimed, SkeletonError> {
        let mut before = Rotations::new();
        for &bone in &self.read {
            before.push(self.convention.bone_to_engine(checked_rotation(bone, animated(bone))?));
        }
        let mut posed = SkeletonPose { skeleton: self, in_model: self.in_model_space(&before) };
        let chest =
            self.neck.iter().filter_map(|&neck| self.parents[neck]).find(|it| !self.neck.contains(it));
        let on_chest =
            |posed: &SkeletonPose<'_>| chest.map_or(Quat::IDENTITY, |it| posed.rotation_from_rest(it));
        let collars =
            self.collars.iter().map(|&it| on_chest(&posed).inverse() * posed.rotation_from_rest(it));
        let collars: SmallVec<[Quat; 2]> = collars.collect();
        let chain =
            LookAtChain { spine: &self.spine, neck: &self.neck, head: self.head, weights: gaze.weights };
        chain.aim(&mut posed, gaze.head, Angles::of(gaze.torso * Vec3::Z).yaw, 1.0);
        for (&collar, from_chest) in self.collars.iter().zip(collars) {
            posed.turn_to(collar, on_chest(&posed) * from_chest);
        }

        // The eyes make up for what the head has not done, and the head's roll must not tilt the line of sight.
        let head = posed.rotation_from_rest(self.head);
        let in_head = gaze.eyes.map(|eye| {
            let wanted = head.inverse() * (gaze.head * (eye * Vec3::Z));
            let is_in_reach = wanted.z >= MAX_EYE_TURN.to_radians().cos();
            if is_in_reach { wanted } else { Vec3::Z.rotate_towards(wanted, MAX_EYE_TURN.to_radians()) }
        });
        for (bones, direction) in self.eyes.iter().zip(in_head) {
            for &bone in bones {
                let shown = head * eye_rotation(direction, self.eye_gain);
                posed.turn_to(bone, blend(posed.rotation_from_rest(bone), shown, gaze.weights.eyes));
            }
        }

        let turned = [&self.spine[..], &self.neck, &self.collars, &[self.head], &self.eyes[0], &self.eyes[1]];
        let blended = |&bone: &usize| {
            let parent = self.parents[bone].map_or(self.root, |parent| posed.in_model[parent]);
            let aimed = (parent.inverse() * posed.in_model[bone]).normalize();
            (self.read[bone], self.convention.bone_to_game(blend(before[bone], aimed, gaze.weight)))
        };
        let weight_of = |role| match role {
            MorphRole::Blink => gaze.lid,
            MorphRole::Mouth => gaze.mouth,
            MorphRole::Look(way) => {
                let [left, right] = in_head.map(Angles::of);
                let (yaw, pitch) = (left.yaw.midpoint(right.yaw), left.pitch.midpoint(right.pitch));
                DEFAULT_RANGE_MAP.apply([yaw, -yaw, pitch, -pitch][way].max(0.0))
                    * gaze.weights.eyes
                    * gaze.weight
            }
        };
        Ok(Aimed {
            bones: turned.into_iter().flatten().map(blended).collect(),
            morphs: self.morphs.iter().map(|&(morph, role)| (morph, weight_of(role))).collect(),
        })
    }

    /// Turns the rotations of the bones relative to their parents into rotations in the character's space.
    fn in_model_space(&self, pose: &[Quat]) -> Rotations {
        let mut rotations = Rotations::from_slice(pose);
        for &bone in &self.order {
            rotations[bone] =
                self.parents[bone].map_or(self.root, |parent| rotations[parent]) * pose[bone].normalize();
        }
        rotations
    }
}

fn blend(from: Quat, to: Quat, weight: f32) -> Quat {
    if weight == 1.0 { to } else { from.slerp(to, weight) }
}

/// Returns the rotation, with no roll, of an eye that shows the share `gain` of a turn to a direction ahead of the head.
fn eye_rotation(direction: Vec3, gain: f32) -> Quat {
    if gain == 1.0 {
        let level = direction.with_y(0.0).normalize();
        return Quat::from_rotation_arc(level, direction.normalize())
            * Quat::from_rotation_arc(Vec3::Z, level);
    }
    let Angles { yaw, pitch } = Angles::of(direction);
    Angles { yaw: yaw * gain, pitch: pitch * gain }.rotation()
}

/// Refuses parents that do not form trees, and rest rotations that are no rotations.
pub(super) fn check_hierarchy(bones: &[(Option<usize>, Quat)]) -> Result<(), SkeletonError> {
    for (bone, &(_, rotation)) in bones.iter().enumerate() {
        let mut above = std::iter::successors(Some(bone), |&it| bones.get(it)?.0).take(bones.len() + 1);
        if above.clone().count() > bones.len() || above.any(|it| it >= bones.len()) {
            return Err(SkeletonError(format!("the parents of bone {bone} lead to no root")));
        }
        checked_rotation(bone, rotation)?;
    }
    Ok(())
}

fn checked_rotation(bone: usize, rotation: Quat) -> Result<Quat, SkeletonError> {
    // The range is wide, because blending animations often leaves quaternions a little short.
    if (0.5..2.0).contains(&rotation.length()) {
        Ok(rotation)
    } else {
        Err(SkeletonError(format!("bone {bone} has {rotation}, which is no rotation")))
    }
}

struct SkeletonPose<'a> {
    skeleton: &'a Skeleton,
    /// Each bone's rotation in the character's space.
    in_model: Rotations,
}

impl SkeletonPose<'_> {
    fn turn_to(&mut self, bone: usize, from_rest: Quat) {
        self.rotate(bone, from_rest * self.rotation_from_rest(bone).inverse());
    }
}

impl JointRotations for SkeletonPose<'_> {
    fn rotation_from_rest(&self, joint: usize) -> Quat {
        self.in_model[joint] * self.skeleton.inverse_rest[joint]
    }

    fn rotate(&mut self, joint: usize, by: Quat) {
        let by = by.normalize();
        for &bone in &self.skeleton.subtrees[joint] {
            self.in_model[bone] = by * self.in_model[bone];
        }
    }
}
