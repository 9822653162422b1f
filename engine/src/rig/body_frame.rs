//! Works out where a character stands from the transform of its skeleton, however that is rotated and scaled.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::Skeleton;
use crate::report::Gaze;

/// The measures of a skeleton at rest, in its own space and in metres.
#[derive(Clone, Copy, Debug)]
pub(super) struct RestMeasures {
    /// The point on the ground between the feet.
    pub(super) feet: Vec3,
    pub(super) head_height: f32,
    pub(super) eye_height: f32,
}

/// A character's place in the world, in the engine's axes. [`Skeleton::body_frame`] makes one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BodyFrame {
    /// The position of the feet.
    pub position: Vec3,
    /// The body's rotation. A body with no rotation faces +Z.
    pub rotation: Quat,
    /// The metres from the feet up to the eyes, at rest.
    pub eye_height: f32,
    /// The way from the head's joint to the point between the eyes.
    head_to_eyes: Vec3,
    /// The matrix that undoes an uneven or mirrored scale, in the body's axes.
    unstretch: Option<Mat3>,
}

impl Skeleton {
    /// Returns where the character stands. `world` is the game's transform of the space in which the skeleton's root bones
    /// lie. Returns `None` if that transform is flat or not finite.
    ///
    /// ```
    /// # use lookalive_engine::{Bone, Convention, Skeleton, glam::{Affine3A, Quat, Vec3}};
    /// let bone = |name, parent, y| Bone::new(name, parent, Vec3::Y * y, Quat::IDENTITY);
    /// let bones = [bone("Root", None, 0.0), bone("Neck", Some(0), 1.4), bone("Head", Some(1), 0.1)];
    /// let skeleton = Skeleton::find(&bones, &[], Convention::default())?;
    /// let giant = skeleton.body_frame(Affine3A::from_scale(Vec3::splat(2.0))).unwrap();
    /// assert_eq!(Some(giant.eye_height / 2.0), skeleton.eye_height());
    /// # Ok::<(), lookalive_engine::SkeletonError>(())
    /// ```
    pub fn body_frame(&self, world: Affine3A) -> Option<BodyFrame> {
        let world = self.convention.transform_to_engine(world);
        let axes = Mat3::from(world.matrix3) * Mat3::from_quat(self.root.inverse());
        if !(world.is_finite() && axes.determinant().is_normal()) {
            return None;
        }
        let up = axes.y_axis.try_normalize()?;
        let left = up.cross(axes.z_axis).try_normalize()?;
        let rotation = Mat3::from_cols(left, up, left.cross(up));
        let scale = axes.y_axis.length();
        let stretch = rotation.transpose() * axes * scale.recip();
        let RestMeasures { feet, head_height, eye_height } =
            self.measures.unwrap_or(RestMeasures { feet: Vec3::ZERO, head_height: 0.0, eye_height: 0.0 });
        Some(BodyFrame {
            position: world.transform_point3(feet),
            rotation: Quat::from_mat3(&rotation),
            eye_height: eye_height * scale,
            head_to_eyes: axes.y_axis * (eye_height - head_height),
            unstretch: (!stretch.abs_diff_eq(Mat3::IDENTITY, 1e-3)).then(|| stretch.inverse()),
        })
    }
}

impl BodyFrame {
    /// Returns the point for [`Simulation::set_eyes`](crate::Simulation::set_eyes), given where the game's animation has
    /// put the head's joint in the world.
    pub fn eyes(&self, head: Vec3) -> Vec3 {
        head + self.head_to_eyes
    }

    /// Returns the gaze to give to [`Skeleton::aimed`], so that face and eyes point the right way under an uneven or a
    /// mirrored scale too.
    pub fn compensated(&self, gaze: Gaze) -> Gaze {
        let Some(unstretch) = self.unstretch else { return gaze };
        let warped = |turn: Quat| {
            let ahead = (unstretch * (turn * Vec3::Z)).normalize();
            let left = (unstretch * (turn * Vec3::Y)).cross(ahead).normalize();
            Quat::from_mat3(&Mat3::from_cols(left, ahead.cross(left), ahead))
        };
        let head = warped(gaze.head);
        let mut eyes = gaze.eyes.map(|eye| head.inverse() * warped(gaze.head * eye));
        if unstretch.determinant() < 0.0 {
            eyes.reverse();
        }
        Gaze { torso: warped(gaze.torso), head, eyes, ..gaze }
    }
}
