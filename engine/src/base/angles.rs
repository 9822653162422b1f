//! Directions in degrees.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use wide::f32x4;

use crate::config::Number;

/// The range, in degrees, that a designer may write as a heading or a turn.
pub(crate) const TURN: Number = Number::between(-3600.0, 3600.0);

/// A direction in degrees. Y is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Angles {
    /// The degrees about the vertical. Yaw 0 faces +Z, and yaw grows towards +X, which is an agent's left.
    pub yaw: f32,
    /// The degrees above the horizontal. A negative pitch points down.
    pub pitch: f32,
}

impl Angles {
    /// Returns the direction of a vector of any length. The zero vector has zero angles.
    #[inline]
    pub fn of(direction: Vec3) -> Self {
        let Vec3 { x, y, z } = direction;
        let [yaw, pitch, ..] = atan2([x, y, 0.0, 0.0], [z, (x * x + z * z).sqrt(), 1.0, 1.0]);
        Self { yaw, pitch }
    }

    /// Returns the directions of two vectors, for the cost of one SIMD `atan2`.
    #[inline(always)]
    pub(crate) fn of_both(one: Vec3, other: Vec3) -> [Self; 2] {
        let level = |vector: Vec3| (vector.x * vector.x + vector.z * vector.z).sqrt();
        let [yaw, pitch, other_yaw, other_pitch] =
            atan2([one.x, one.y, other.x, other.y], [one.z, level(one), other.z, level(other)]);
        [Self { yaw, pitch }, Self { yaw: other_yaw, pitch: other_pitch }]
    }

    /// Returns the rotation that turns +Z into this direction without rolling.
    pub fn rotation(self) -> Quat {
        let ([sin_yaw, sin_pitch, ..], [cos_yaw, cos_pitch, ..]) =
            sin_cos([self.yaw / 2.0, self.pitch / 2.0, 0.0, 0.0]);
        yaw_then_pitch([sin_yaw, cos_yaw], [sin_pitch, cos_pitch])
    }

    /// Returns the rotation that turns +Z into this direction, and then leans to the left by `roll` degrees.
    pub(crate) fn rolled(self, roll: f32) -> Quat {
        let ([sin_yaw, sin_pitch, sin_roll, _], [cos_yaw, cos_pitch, cos_roll, _]) =
            sin_cos([self.yaw / 2.0, self.pitch / 2.0, -roll / 2.0, 0.0]);
        yaw_then_pitch([sin_yaw, cos_yaw], [sin_pitch, cos_pitch])
            * Quat::from_xyzw(0.0, 0.0, sin_roll, cos_roll)
    }

    /// Returns what [`of`](Self::of) and then [`rotation`](Self::rotation) return for two directions that lie ahead, without
    /// finding any angle.
    #[inline]
    pub(crate) fn rotations_to([one, other]: [Vec3; 2]) -> [Quat; 2] {
        let level = |direction: Vec3| (direction.x * direction.x + direction.z * direction.z).sqrt();
        let opposite = f32x4::from_array([one.x, one.y, other.x, other.y]);
        let adjacent = f32x4::from_array([one.z, level(one), other.z, level(other)]);
        // The diagonal of a rhombus halves its angle.
        let diagonal = adjacent + (opposite * opposite + adjacent * adjacent).sqrt();
        let length =
            (opposite * opposite + diagonal * diagonal).sqrt().fast_max(f32x4::splat(f32::MIN_POSITIVE));
        let (sines, cosines) = ((opposite / length).to_array(), (diagonal / length).to_array());
        [0, 2].map(|lane| yaw_then_pitch([sines[lane], cosines[lane]], [sines[lane + 1], cosines[lane + 1]]))
    }

    /// Returns this direction as a unit vector.
    pub fn direction(self) -> Vec3 {
        let ([sin_yaw, sin_pitch, ..], [cos_yaw, cos_pitch, ..]) = sin_cos([self.yaw, self.pitch, 0.0, 0.0]);
        Vec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch)
    }

    /// Returns each of four directions in the local space of its frame, which is the direction that the observer faces.
    /// Each direction must be at most 90 degrees to one side of its frame. Each frame is rolled to the left by
    /// its degrees in `rolls`.
    #[inline]
    pub(crate) fn each_within(directions: [Self; 4], frames: [Self; 4], rolls: [f32; 4]) -> [Self; 4] {
        let columns = |[a, b, c, d]: [Self; 4]| {
            [
                f32x4::from_array([a.yaw, b.yaw, c.yaw, d.yaw]),
                f32x4::from_array([a.pitch, b.pitch, c.pitch, d.pitch]),
            ]
        };
        let [yaw, pitch] = columns(directions);
        let [turn, tilt] = columns(frames);
        let (sin_yaw, cos_yaw) = sin_cos_ahead(yaw - turn);
        let (sin_pitch, cos_pitch) = sin_cos_ahead(pitch);
        let (sin_tilt, cos_tilt) = sin_cos_ahead(tilt);
        let x = sin_yaw * cos_pitch;
        let ahead = cos_yaw * cos_pitch;
        let y = sin_pitch * cos_tilt - ahead * sin_tilt;
        let z = ahead * cos_tilt + sin_pitch * sin_tilt;
        let (sin_roll, cos_roll) = sin_cos_ahead(f32x4::from_array(rolls));
        let (x, y) = (x * cos_roll - y * sin_roll, y * cos_roll + x * sin_roll);
        let (yaws, pitches) = (atan2(x.into(), z.into()), atan2(y.into(), (x * x + z * z).sqrt().into()));
        std::array::from_fn(|lane| Self { yaw: yaws[lane], pitch: pitches[lane] })
    }

    /// Returns this direction, turned left about the vertical by `degrees`.
    pub(crate) fn turned(self, degrees: f32) -> Self {
        Self { yaw: wrap_degrees(self.yaw + degrees), pitch: self.pitch }
    }
}

/// Returns a rotation from the sines and cosines of half its yaw and half its pitch.
#[inline(always)]
fn yaw_then_pitch([sin_yaw, cos_yaw]: [f32; 2], [sin_pitch, cos_pitch]: [f32; 2]) -> Quat {
    Quat::from_xyzw(-cos_yaw * sin_pitch, sin_yaw * cos_pitch, sin_yaw * sin_pitch, cos_yaw * cos_pitch)
}

/// Returns four arc tangents in degrees, in less time than the standard library takes for one.
#[inline(always)]
fn atan2(y: [f32; 4], x: [f32; 4]) -> [f32; 4] {
    // This series gives the arc tangent of 0 to 1 to within 2e-8. See Abramowitz and Stegun, 4.4.49.
    const TERMS: [f32; 8] = [
        -0.333_331_45,
        0.199_935_51,
        -0.142_089,
        0.106_562_64,
        -0.075_289_64,
        0.042_909_614,
        -0.016_165_737,
        0.002_866_225_7,
    ];
    let splat = f32x4::splat;
    let (y, x) = (f32x4::from_array(y), f32x4::from_array(x));
    let ratio = x.abs().fast_min(y.abs()) / x.abs().fast_max(y.abs()).fast_max(splat(f32::MIN_POSITIVE));
    let squared = ratio * ratio;
    let pair = |term: usize| splat(TERMS[term]) + splat(TERMS[term + 1]) * squared;
    let (a, b, c, d) = (pair(0), pair(2), pair(4), pair(6));
    let fourth = squared * squared;
    let series = (a + b * fourth) + (c + d * fourth) * (fourth * fourth);
    let degrees = (ratio + ratio * squared * series).to_degrees();
    let degrees = y.abs().simd_gt(x.abs()).select(splat(90.0) - degrees, degrees);
    x.simd_lt(splat(0.0)).select(splat(180.0) - degrees, degrees).copysign(y).to_array()
}

#[inline]
fn sin_cos(degrees: [f32; 4]) -> ([f32; 4], [f32; 4]) {
    let (sines, cosines) = f32x4::from_array(degrees).to_radians().sin_cos();
    (sines.to_array(), cosines.to_array())
}

/// Returns the sines and cosines of angles from -90 to 90 degrees, by Taylor series.
#[inline(always)]
fn sin_cos_ahead(degrees: f32x4) -> (f32x4, f32x4) {
    let angle = degrees.to_radians();
    let squared = angle * angle;
    let splat = f32x4::splat;
    let series = |[a, b, c, d, e, f, g]: [f32; 7]| {
        (((((splat(a) * squared + b) * squared + c) * squared + d) * squared + e) * squared + f) * squared + g
    };
    (angle * series(const { taylor_terms(1.0) }), series(const { taylor_terms(0.0) }))
}

/// Returns Taylor coefficients, with the highest power first. `power` is the power of the series' first term: 1 for the
/// sine, and 0 for the cosine.
const fn taylor_terms<const COUNT: usize>(mut power: f32) -> [f32; COUNT] {
    let mut terms = [1.0; COUNT];
    let mut index = COUNT - 1;
    while index > 0 {
        power += 2.0;
        terms[index - 1] = -terms[index] / (power * (power - 1.0));
        index -= 1;
    }
    terms
}

/// A yaw as its sine and cosine, which are also the X and Z of the direction that the yaw faces.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Heading(pub(crate) Vec2);

impl Heading {
    /// Returns the heading of a yaw in degrees. The series is inlined, because each agent needs several headings in a
    /// tick.
    #[inline(always)]
    pub(crate) fn of(yaw: f32) -> Self {
        /// Adding this constant rounds a float to a whole number, and leaves that number in the low bits.
        const ROUNDING: f32 = 12_582_912.0;
        const QUARTERS: [Vec2; 4] = [Vec2::X, Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y];
        let quarters = yaw * (1.0 / 90.0) + ROUNDING;
        let rest = (yaw - (quarters - ROUNDING) * 90.0).to_radians();
        let sine = const { taylor_terms::<5>(1.0) };
        let cosine = const { taylor_terms::<5>(0.0) };
        let squared = rest * rest;
        let term = |index: usize| Vec2::new(sine[index], cosine[index]);
        let fourth = squared * squared;
        let series =
            (term(4) + term(3) * squared) + (term(2) + term(1) * squared + term(0) * fourth) * fourth;
        Self(QUARTERS[quarters.to_bits() as usize % 4].rotate(series * Vec2::new(rest, 1.0)))
    }

    /// Returns the yaw, in degrees, that faces along a horizontal vector.
    #[inline]
    pub(crate) fn yaw_of(vector: Vec2) -> f32 {
        atan2([vector.x, 0.0, 0.0, 0.0], [vector.y, 1.0, 1.0, 1.0])[0]
    }

    pub(crate) fn to_world(self, vector: Vec3) -> Vec3 {
        let Vec2 { x: sin, y: cos } = self.0;
        Vec3::new(vector.x * cos + vector.z * sin, vector.y, vector.z * cos - vector.x * sin)
    }

    pub(crate) fn to_local(self, vector: Vec3) -> Vec3 {
        Self(self.0.with_x(-self.0.x)).to_world(vector)
    }
}

/// Returns the equivalent angle that is above -180 and at most 180 degrees.
#[inline(always)]
pub fn wrap_degrees(degrees: f32) -> f32 {
    match degrees.abs() {
        ..180.0 => degrees,
        180.001..539.0 => degrees - 360.0_f32.copysign(degrees),
        _ => degrees - 360.0 * ((degrees - 180.0) / 360.0).ceil(),
    }
}

/// Returns the yaw, in degrees, that faces `to`. Returns `None` if `to` is straight above or below `from`.
pub(crate) fn bearing(from: Vec3, to: Vec3) -> Option<f32> {
    const MIN_LEVEL_DISTANCE: f32 = 1e-3;
    let level = (to - from).with_y(0.0);
    (level.length() > MIN_LEVEL_DISTANCE).then(|| Angles::of(level).yaw)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaw_grows_towards_x_and_pitch_upwards() {
        assert!(Angles { yaw: 90.0, pitch: 0.0 }.direction().abs_diff_eq(Vec3::X, 1e-6));
        assert!(Angles { yaw: 0.0, pitch: 90.0 }.direction().abs_diff_eq(Vec3::Y, 1e-6));
        assert_eq!(Angles::of(Vec3::new(0.0, 1.0, 1.0)), Angles { yaw: 0.0, pitch: 45.0 });
    }

    #[test]
    fn the_quick_forms_agree_with_quaternions() {
        let steps = |most: i16| (-most..=most).step_by(7).map(f32::from);
        for angles in steps(179).flat_map(|yaw| steps(85).map(move |pitch| Angles { yaw, pitch })) {
            let turn = Quat::from_rotation_y(angles.yaw.to_radians());
            let rotation = turn * Quat::from_rotation_x(-angles.pitch.to_radians());
            let other = Angles { yaw: 31.0, pitch: -17.0 };
            assert!(angles.rotation().abs_diff_eq(rotation, 1e-6));
            assert!(Angles::of(rotation * Vec3::Z).direction().abs_diff_eq(rotation * Vec3::Z, 1e-6));
            let other = other.turned(angles.yaw * 1.3);
            let other = Angles { yaw: angles.yaw + wrap_degrees(other.yaw - angles.yaw), ..other };
            assert!(
                Angles::each_within([other; 4], [angles; 4], [9.0; 4])[3]
                    .direction()
                    .abs_diff_eq(angles.rolled(9.0).inverse() * other.direction(), 2e-6)
            );
            assert!(Heading::of(angles.yaw).to_world(Vec3::ONE).abs_diff_eq(turn * Vec3::ONE, 1e-6));
        }
        assert_eq!(Angles::of(Vec3::ZERO), Angles::default());
    }

    #[test]
    fn wrapping_keeps_a_half_turn_positive() {
        assert_eq!([180.0, -180.0, 190.0, -725.0].map(wrap_degrees), [180.0, 180.0, -170.0, -5.0]);
    }
}
