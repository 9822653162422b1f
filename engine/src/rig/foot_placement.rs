//! Puts the feet on the floor by two-bone inverse kinematics (IK), and lowers the hips so that the legs reach.

use glam::{Quat, Vec3};

use super::anatomy::LimbChain;
use super::look_at_chain::JointRotations;
use super::pose_editor::PoseEditor;
use crate::base::Angles;

/// The metres by which a foot may poke into a riser before the foot is lifted onto the tread.
const INSET: f32 = 0.015;
/// The most that the floor under a foot may differ from the agent's own height, as a share of the leg's length. A
/// greater difference is a ledge or a piece of furniture, which the foot leaves alone.
const MAX_RISE: f32 = 0.6;
/// The metres between the samples from which the floor's slope is taken.
const SLOPE_SPAN: f32 = 0.02;
/// The steepest floor, as rise over run, that a sole lies flat on. Anything steeper is the edge of a stair.
const MAX_SLOPE: f32 = 1.0;
/// The degrees by which the back leans forwards in a crouch that is as deep as the back is long.
const CROUCH_LEAN: f32 = 50.0;

/// What a turn on the spot does to one foot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FootStep {
    /// The degrees by which the foot is turned to the left, about the agent's vertical axis.
    pub(crate) yaw: f32,
    /// The metres by which the foot is lifted.
    pub(crate) lift: f32,
}

pub(crate) struct Footing<'a> {
    /// The metres by which a crouch lowers the eyes.
    pub(crate) crouch: f32,
    /// The degrees by which the hips turn to the left while the feet stay put.
    pub(crate) hip_yaw: f32,
    /// The length of the stride, as a share of the usual.
    pub(crate) stride: f32,
    /// The left foot, then the right foot.
    pub(crate) steps: [FootStep; 2],
    /// Gives the y of the floor near a point, both in the agent's space.
    pub(crate) floor: &'a dyn Fn(Vec3) -> Option<f32>,
}

/// The blend weights, from 0 to 1, of what has posed the legs so far.
#[derive(Clone, Copy)]
pub(super) struct GaitWeights {
    pub(super) standing: f32,
    pub(super) built_in: f32,
    /// The weight of the character's own walk or run.
    pub(super) clip: f32,
}

/// Where an ankle is to be, and the foot's rotation from its rest pose.
#[derive(Clone, Copy)]
struct FootTarget {
    ankle: Vec3,
    rotation: Quat,
    /// The metres by which the floor has raised the ankle.
    rise: f32,
}

/// Returns the metres by which the floor raises an ankle, and the tilt that lays the sole on that floor. `under_ankle`
/// is on level ground, and `sole` has offsets from there. `ankle_height` and `max_rise` are in metres.
fn rest_on_floor(
    floor: &dyn Fn(Vec3) -> Option<f32>,
    under_ankle: Vec3,
    sole: impl Iterator<Item = Vec3>,
    ankle_height: f32,
    max_rise: f32,
) -> Option<(f32, Quat)> {
    let height = |offset: Vec3| floor(under_ankle + offset).filter(|y| y.abs() < max_rise);
    let centre = height(Vec3::ZERO)?;
    let slope = |axis: Vec3| height(axis * SLOPE_SPAN).map_or(0.0, |y| (y - centre) / SLOPE_SPAN);
    let gradient = Some(Vec3::new(slope(Vec3::X), 0.0, slope(Vec3::Z)))
        .filter(|it| it.length() < MAX_SLOPE)
        .unwrap_or_default();
    let tilt = Quat::from_rotation_arc(Vec3::Y, (Vec3::Y - gradient).normalize());
    // A sole that lies across the edge of a stair rests on the upper tread.
    let rises = sole.filter_map(|offset| {
        let inset =
            offset.with_y(0.0).move_towards(Vec3::ZERO, INSET).with_y(offset.y.max(0.0) - ankle_height);
        let tilted = tilt * inset + Vec3::Y * ankle_height;
        Some(height(tilted.with_y(0.0))? - tilted.y)
    });
    Some((rises.fold(centre, f32::max), tilt))
}

impl PoseEditor<'_> {
    pub(super) fn place_feet(&mut self, footing: &Footing<'_>, weights: GaitWeights) {
        let anatomy = &self.character.anatomy;
        let (Some(soles), &[left, right]) = (&self.character.soles, anatomy.legs.as_slice()) else { return };
        let legs = [left, right];
        // The built-in walk swings the legs like pendulums, so the body must sink for the lower foot to stay down.
        let lifts = legs.map(|leg| self.position(leg.tip()).y - self.rest_position(leg.tip()).y);
        let sink = lifts[0].min(lifts[1]).max(0.0) * weights.built_in * weights.standing;
        let targets = [0, 1].map(|side| {
            self.foot_target(legs[side], &soles[side], footing.steps[side], sink, footing, weights)
        });

        let lowest = targets[0].rise.min(targets[1].rise);
        // In a crouch the hips go down and back, and the back leans forwards to keep the head over the feet.
        let back_length = (self.rest_position(anatomy.head) - self.rest_position(anatomy.hips)).length();
        let lean = CROUCH_LEAN * (footing.crouch / back_length.max(1e-3)).min(1.0);
        let bowed = Quat::from_rotation_x(lean.to_radians());
        let head_shift = (bowed * Vec3::Y - Vec3::Y) * back_length;
        let hip_shift = Vec3::Y * (lowest - sink - footing.crouch) - head_shift * Vec3::new(0.0, 1.0, 0.6);
        let is_in_place = |(leg, target): (&LimbChain, &FootTarget)| {
            self.position(leg.tip()).abs_diff_eq(target.ankle, 1e-4)
                && self.rotation_from_rest(leg.tip()).abs_diff_eq(target.rotation, 1e-4)
        };
        if footing.hip_yaw == 0.0 && footing.crouch == 0.0 && legs.iter().zip(&targets).all(is_in_place) {
            return;
        }
        self.translate(anatomy.hips, hip_shift);
        self.rotate(anatomy.hips, Quat::from_rotation_y(footing.hip_yaw.to_radians()) * bowed);
        for (leg, target) in legs.into_iter().zip(targets) {
            self.reach(leg, target);
        }
    }

    fn foot_target(
        &self,
        leg: LimbChain,
        sole: &[Vec3],
        step: FootStep,
        sink: f32,
        footing: &Footing<'_>,
        weights: GaitWeights,
    ) -> FootTarget {
        let mut ankle = self.position(leg.tip()) - Vec3::Y * sink;
        // A clip's stride is shortened by drawing the feet in under the hips.
        ankle.z += (self.position(leg.upper).z - ankle.z) * (1.0 - footing.stride) * weights.clip;
        let pivot = Quat::from_rotation_y((step.yaw * weights.standing).to_radians());
        let ankle = pivot * ankle;
        let level = weights.built_in * weights.standing;
        let rotation = pivot * self.rotation_from_rest(leg.tip()).slerp(Quat::IDENTITY, level);

        let under_rest = self.rest_position(leg.tip()).with_y(0.0);
        let heading = Quat::from_rotation_y(Angles::of(rotation * Vec3::Z).yaw.to_radians());
        let sole = sole.iter().map(|&vertex| heading * (self.in_agent_space(vertex) - under_rest));
        let [ankle_height, hip_height] = [leg.tip(), leg.upper].map(|joint| self.rest_position(joint).y);
        let on_floor =
            rest_on_floor(footing.floor, ankle.with_y(0.0), sole, ankle_height, MAX_RISE * hip_height);
        let (rise, tilt) = on_floor.unwrap_or((0.0, Quat::IDENTITY));
        let rise = rise * weights.standing;
        FootTarget {
            ankle: ankle + Vec3::Y * (rise + step.lift * weights.standing),
            rotation: Quat::IDENTITY.slerp(tilt, weights.standing) * rotation,
            rise,
        }
    }

    /// Bends the knee and swings the thigh so that the ankle gets to its target.
    fn reach(&mut self, leg: LimbChain, target: FootTarget) {
        let [hip, knee, ankle] = [leg.upper, leg.lower, leg.tip()].map(|joint| self.position(joint));
        let (thigh, shin) = (hip.distance(knee), knee.distance(ankle));
        let (direction, distance) = (target.ankle - hip).normalize_and_length();
        if thigh * shin * distance <= 0.0 {
            return;
        }
        // The knee keeps pointing the way that it does. The knee of a straight leg bends forwards.
        let bent = (knee - hip).reject_from_normalized((ankle - hip).normalize_or(direction));
        let forwards = self.rotation_from_rest(leg.upper) * Vec3::Z * 0.05 * thigh;
        let outwards = (bent + forwards).reject_from_normalized(direction).normalize_or_zero();
        let along =
            ((thigh * thigh - shin * shin + distance * distance) / (2.0 * distance)).clamp(-thigh, thigh);
        let to_knee = direction * along + outwards * (thigh * thigh - along * along).sqrt();
        self.swing(leg.upper, knee - hip, to_knee, 1.0);
        let knee = self.position(leg.lower);
        self.swing(leg.lower, self.position(leg.tip()) - knee, target.ankle - knee, 1.0);
        self.set_rotation_from_rest(leg.tip(), target.rotation);
    }
}
