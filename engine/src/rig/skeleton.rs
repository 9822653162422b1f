//! Aims a game's own skeleton.

use glam::{Quat, Vec3};

use super::look_at_chain::{JointRotations, LookAtChain};
use crate::base::Angles;
use crate::report::Gaze;

/// The most bones that the spine, the neck, the head and the eyes may have together.
const MAX_PARTS: usize = 32;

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

/// A game's own bones, as far as gaze needs them. One skeleton serves every character with that rig.
///
/// The bones may have any axes of their own, but no mirrored scale. At rest the whole character must
/// face +Z with Y up, as in glTF; if yours does not, give it a root bone that turns it.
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
    parents: Vec<Option<usize>>,
    /// The inverse of each bone's rest rotation in the character's space.
    inverse_rest: Vec<Quat>,
    spine: Vec<usize>,
    neck: Vec<usize>,
    head: usize,
    eyes: [Vec<usize>; 2],
}

impl Skeleton {
    /// Creates a skeleton from its bones, in the order of the game's poses. Each bone has the index of its parent,
    /// its rest rotation relative to that parent, and the body part that it is.
    pub fn new(
        bones: impl IntoIterator<Item = (Option<usize>, Quat, Option<BodyPart>)>,
    ) -> Result<Self, SkeletonError> {
        let (parents, rest, parts): (Vec<_>, Vec<_>, Vec<_>) = bones.into_iter().collect();
        for bone in 0..parents.len() {
            let mut above =
                std::iter::successors(Some(bone), |&it| *parents.get(it)?).take(parents.len() + 1);
            if above.clone().count() > parents.len() || above.any(|it| it >= parents.len()) {
                return Err(SkeletonError(format!("the parents of bone {bone} lead to no root")));
            }
        }
        check_rotations(&rest, 0..rest.len())?;
        let all = |part| (0..parts.len()).filter(|&bone| parts[bone] == Some(part)).collect::<Vec<_>>();
        let &[head] = all(BodyPart::Head).as_slice() else {
            return Err(SkeletonError("exactly one bone must be the head".into()));
        };
        if parts.iter().flatten().count() > MAX_PARTS {
            return Err(SkeletonError(format!("more than {MAX_PARTS} bones have a part")));
        }
        let spine = all(BodyPart::Spine);
        let neck = all(BodyPart::Neck);
        let eyes = [BodyPart::LeftEye, BodyPart::RightEye].map(all);
        let mut skeleton = Self { parents, inverse_rest: Vec::new(), spine, neck, head, eyes };
        skeleton.inverse_rest =
            (0..rest.len()).map(|bone| skeleton.model_rotation(&rest, Some(bone)).inverse()).collect();
        Ok(skeleton)
    }

    /// Rotates the spine, the neck, the head and the eyes in a pose from the game's animation, blended by the
    /// gaze's weight.
    ///
    /// `pose` has each bone's rotation relative to its parent. The head keeps the tilt that the animation gives it.
    /// After an error the pose is unchanged.
    pub fn aim(&self, gaze: &Gaze, pose: &mut [Quat]) -> Result<(), SkeletonError> {
        if pose.len() != self.parents.len() {
            let given = pose.len();
            let own = self.parents.len();
            return Err(SkeletonError(format!("the pose has {given} bones, and the skeleton {own}")));
        }
        check_rotations(pose, self.parts().flat_map(|bone| self.ancestry(Some(bone))))?;
        let mut animated = [Quat::IDENTITY; MAX_PARTS];
        for (bone, saved) in self.parts().zip(&mut animated) {
            *saved = pose[bone];
        }

        let mut posed = SkeletonPose { skeleton: self, pose };
        let chest = Angles::of(gaze.torso * Vec3::Z);
        LookAtChain { spine: &self.spine, neck: &self.neck, head: self.head }
            .aim(&mut posed, gaze.head, chest.yaw, 1.0);
        // The roll that the game's animation gives the head must not tilt the line of sight.
        let head = posed.rotation_from_rest(self.head);
        for (bones, eye) in self.eyes.iter().zip(gaze.eyes) {
            let untilted = Quat::from_rotation_arc(gaze.head * Vec3::Z, head * Vec3::Z) * gaze.head;
            let wanted = head * Angles::of(head.inverse() * untilted * eye * Vec3::Z).rotation();
            for &bone in bones {
                posed.rotate(bone, wanted * posed.rotation_from_rest(bone).inverse());
            }
        }
        for (bone, saved) in self.parts().zip(animated) {
            pose[bone] = saved.slerp(pose[bone], gaze.weight);
        }
        Ok(())
    }

    fn parts(&self) -> impl Iterator<Item = usize> {
        self.spine.iter().chain(&self.neck).chain([&self.head]).chain(self.eyes.iter().flatten()).copied()
    }

    fn ancestry(&self, bone: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(bone, |&bone| self.parents[bone])
    }

    /// Returns a bone's rotation in the character's space.
    fn model_rotation(&self, pose: &[Quat], bone: Option<usize>) -> Quat {
        self.ancestry(bone).fold(Quat::IDENTITY, |below, bone| pose[bone] * below).normalize()
    }
}

fn check_rotations(pose: &[Quat], mut bones: impl Iterator<Item = usize>) -> Result<(), SkeletonError> {
    // The range is wide, because blending animations often leaves quaternions a little short.
    let broken = bones.find(|&bone| !(0.5..2.0).contains(&pose[bone].length()));
    broken.map_or(Ok(()), |bone| {
        Err(SkeletonError(format!("bone {bone} has {}, which is no rotation", pose[bone])))
    })
}

struct SkeletonPose<'a> {
    skeleton: &'a Skeleton,
    pose: &'a mut [Quat],
}

impl JointRotations for SkeletonPose<'_> {
    fn rotation_from_rest(&self, joint: usize) -> Quat {
        self.skeleton.model_rotation(self.pose, Some(joint)) * self.skeleton.inverse_rest[joint]
    }

    fn rotate(&mut self, joint: usize, by: Quat) {
        let parent = self.skeleton.model_rotation(self.pose, self.skeleton.parents[joint]);
        self.pose[joint] = (parent.inverse() * by * parent * self.pose[joint]).normalize();
    }
}
