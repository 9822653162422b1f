//! Finds a model's up and forward axes, its origin and its size, from its rest pose.

use glam::{Mat3, Quat, Vec3};

use super::anatomy::{Anatomy, LimbChain};
use super::bones::{Bones, bounds};
use super::names::BodySide;
use crate::gltf::Trs;

/// The plausible heights of a character, in metres. A height outside this range is taken to be in other units.
const PLAUSIBLE_HEIGHTS: std::ops::Range<f32> = 0.2..6.0;
const USUAL_HEIGHT: f32 = 1.75;
/// The height of the eyes in a model without eye joints, as a fraction of the way from the head's joint to its top.
const EYE_LEVEL: f32 = 0.42;
/// The cosine of 1.5 degrees. Directions that are closer than that count as parallel.
const PARALLEL_COSINE: f32 = 0.999_66;

/// A model's axes and measures, in the file's space and units.
pub(super) struct ModelBasis {
    pub(super) up: Vec3,
    pub(super) forward: Vec3,
    /// The point on the ground between the feet.
    pub(super) origin: Vec3,
    pub(super) height: f32,
    pub(super) eye_height: f32,
    pub(super) hip_height: f32,
    pub(super) build: Build,
}

/// How a character stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Build {
    Upright,
    /// On two legs with a level trunk, as a bird or a dinosaur stands.
    Level,
    OnAllFours,
}

impl ModelBasis {
    /// Guesses `up` and `forward` unless they are given. `conventional_forward` is the direction that the file
    /// format says a model faces, and `convention_weight` is its weight in the vote on `forward`.
    pub(super) fn find(
        bones: &Bones<'_>,
        anatomy: &Anatomy,
        up: Option<Vec3>,
        forward: Option<Vec3>,
        conventional_forward: Vec3,
        convention_weight: f32,
    ) -> Self {
        let at = |joint: usize| bones.tree.position(joint);
        let head = at(anatomy.head);
        let hips = at(anatomy.hips);
        let tips = |limbs: &[LimbChain]| mean(limbs.iter().map(|limb| at(limb.tip())));
        let tops = mean(anatomy.legs.iter().map(|leg| at(leg.upper)));
        let standing = tops.zip(tips(&anatomy.legs)).map(|(top, tip)| top - tip);
        // Without legs, the only evidence that Y is not up is a trunk that is far from upright.
        let lying =
            Some(head - hips).filter(|trunk| trunk.normalize_or(Vec3::Y).y < 0.1 && anatomy.arms.len() == 2);
        let up = up
            .or(standing.or(lying).and_then(nearest_axis))
            .filter(|&up| forward.is_none_or(|it| it.dot(up) == 0.0));
        let up = up.unwrap_or(if forward.is_some_and(|it| it.y != 0.0) { Vec3::Z } else { Vec3::Y });

        let points = bones.vertices.iter().copied().chain(
            bones.vertices.is_empty().then_some(&bones.joints).into_iter().flatten().map(|&it| at(it)),
        );
        let (min, max) = bounds(points);
        let bottom = min.dot(up).min(max.dot(up));
        let top = min.dot(up).max(max.dot(up));
        let height = (top - bottom).max(f32::MIN_POSITIVE);
        let horizontal = |direction: Vec3| direction.reject_from_normalized(up);
        let leg_length = tops.unwrap_or(hips).dot(up) - bottom;
        let shoulders = mean(anatomy.arms.iter().map(|arm| at(arm.upper)));
        let has_forelegs = tips(&anatomy.arms).zip(shoulders).is_some_and(|(tips, shoulders)| {
            tips.dot(up) - bottom < 0.3 * leg_length
                && horizontal(shoulders - hips).length() > 0.4 * leg_length
        });
        let build = match standing {
            Some(_) if has_forelegs => Build::OnAllFours,
            Some(_) if horizontal(head - hips).length() > (head - hips).dot(up).abs() => Build::Level,
            _ => Build::Upright,
        };

        let vote = |direction: Option<Vec3>, min_length: f32, weight: f32| {
            direction
                .map(horizontal)
                .filter(|direction| direction.length() > min_length * height)
                .and_then(nearest_axis)
                .unwrap_or_default()
                * weight
        };
        let eyes = mean(anatomy.eyes.iter().map(|&eye| at(eye)));
        let feet = || anatomy.legs.iter().filter_map(|leg| leg.end);
        let toes = mean(feet().filter_map(|foot| Some(at(bones.chain(foot).nth(1)?) - at(foot))));
        let soles =
            mean(bones.vertices.iter().copied().filter(|vertex| vertex.dot(up) < bottom + 0.03 * height));
        let sided = anatomy.arms.iter().chain(&anatomy.legs).map(|limb| limb.lower).filter_map(|joint| {
            Some((at(joint) - hips) * if bones.side(joint)? == BodySide::Left { 1.0 } else { -1.0 })
        });
        let knees =
            anatomy.legs.iter().filter_map(|leg| Some(at(leg.lower) - at(leg.upper).midpoint(at(leg.end?))));
        // The shape outvotes the names, whose left and right are sometimes the viewer's.
        let votes = vote((build != Build::Upright).then_some(head - hips), 0.0, 8.0)
            + vote(eyes.map(|eyes| eyes - head), 0.01, 3.0)
            + vote(toes, 0.01, 2.0)
            + vote(mean(sided).map(|left| left.cross(up)), 0.01, 1.1)
            + vote(mean(knees), 0.005, 0.9)
            + vote(soles.zip(tips(&anatomy.legs)).map(|(soles, ankles)| soles - ankles), 0.01, 1.3)
            // A file that has Z up faces -Y, as in the tools that make such files.
            + vote(Some(Quat::from_rotation_arc(Vec3::Y, up) * conventional_forward), 0.0, convention_weight);
        let forward = forward.or(nearest_axis(votes)).unwrap_or(up.any_orthonormal_vector());
        // A whole model may be rotated off its axes. Its shoulders and hips then agree on the angle, which a pose
        // alone does not cause.
        let [by_arms, by_legs] = [&anatomy.arms, &anatomy.legs].map(|limbs| {
            let square = (at(limbs.first()?.upper) - at(limbs.get(1)?.upper)).cross(up).try_normalize()?;
            Some(square * square.dot(forward).signum())
        });
        let agreed = by_arms
            .zip(by_legs)
            .filter(|(one, other)| one.dot(*other) > PARALLEL_COSINE && one.dot(forward) < PARALLEL_COSINE);
        let forward = agreed.map_or(forward, |(one, other)| (one + other).normalize());

        // An origin that is nearly right is kept, because the artist chose it.
        let floor = if bottom.abs() < 0.05 * height { 0.0 } else { bottom };
        let middle = horizontal(if build == Build::OnAllFours { hips.midpoint(head) } else { hips });
        let origin = up * floor + if middle.length() < 0.25 * height { Vec3::ZERO } else { middle };
        let eye_level =
            eyes.map_or(head.dot(up) + EYE_LEVEL * (top - head.dot(up)).max(0.0), |eyes| eyes.dot(up));
        let eye_height = (eye_level - floor).max(0.05 * height);
        Self {
            up,
            forward,
            origin,
            height,
            eye_height,
            hip_height: tops.unwrap_or(hips).dot(up) - floor,
            build,
        }
    }

    /// Returns the metres for each of the file's units when the scene sets no size. A common unit, such as
    /// centimetres, is chosen if it gives a plausible height.
    pub(super) fn natural_scale(&self) -> f32 {
        let unit = [0.01, 0.001, 100.0].into_iter().find(|unit| (0.8..3.0).contains(&(self.height * unit)));
        if PLAUSIBLE_HEIGHTS.contains(&self.height) {
            1.0
        } else {
            unit.unwrap_or(USUAL_HEIGHT / self.height)
        }
    }

    /// Returns the transform from the file's space to an agent's space, which has Y up, +Z forward and the feet at
    /// the origin.
    pub(super) fn fit(&self, scale: f32) -> Trs {
        let rotation = Quat::from_mat3(&Mat3::from_cols(self.left(), self.up, self.forward).transpose());
        Trs { translation: rotation * -self.origin * scale, rotation, scale: Vec3::splat(scale) }
    }

    pub(super) fn left(&self) -> Vec3 {
        self.up.cross(self.forward)
    }
}

fn mean(points: impl Iterator<Item = Vec3>) -> Option<Vec3> {
    let (sum, count) = points.fold((Vec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

pub(super) fn nearest_axis(direction: Vec3) -> Option<Vec3> {
    let axis = Vec3::AXES[direction.abs().max_position()];
    (direction != Vec3::ZERO).then(|| axis * direction.dot(axis).signum())
}
