//! The small movements that keep a head from ever being still: postural sway, breathing, and the beats and nods of talk.
//!
//! Each is a plain function of time and of the agent's own key, so nothing needs to be stepped.

use std::f32::consts::TAU;

use glam::Vec3;

/// The bands of the sway. Each has its knots a second, and its degrees of (yaw, pitch, roll).
const BANDS: [(f64, Vec3); 3] =
    [(0.9, Vec3::new(0.7, 4.3, 3.7)), (3.1, Vec3::new(0.3, 1.1, 1.15)), (8.3, Vec3::new(0.22, 0.9, 0.62))];
/// The knots a second of the slow changes in an agent's restlessness, and the share by which each knot may differ from 1.
const SPELL_RATE: f64 = 0.18;
const SPELL_DEPTH: f32 = 0.55;
/// The share by which those knots differ from one agent to the next.
const INDIVIDUALITY: f32 = 0.15;
/// The breaths a second at rest, and the degrees by which each lifts the face.
const BREATH_RATE: f64 = 0.25;
const BREATH: f32 = 0.4;
/// The stressed syllables a second with which a speaker's head keeps time, and its degrees of (yaw, pitch).
const BEAT_RATE: f64 = 1.7;
const BEAT: glam::Vec2 = glam::Vec2::new(2.5, 4.0);
/// A listener may nod once in each slot of this many seconds, with this chance.
const NOD_SLOT: f64 = 1.2;
const NOD_CHANCE: f32 = 0.22;
/// The depth of a listener's nod, in degrees.
const NOD: f32 = 7.0;

/// Returns three numbers from -1 to 1 that depend only on the key and the index.
#[inline(always)]
fn draw(key: u64, index: i64) -> Vec3 {
    let mut bits = key.wrapping_add((index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ (bits >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
    bits = (bits ^ (bits >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
    Vec3::from([16, 32, 48].map(|shift| f32::from((bits >> shift) as i16))) / 32768.0
}

/// Returns the index of the slot that a time falls in, and the share of that slot that has passed. Each key has its own
/// phase, so that no two agents keep time.
#[inline(always)]
fn slot(key: u64, slots: f64) -> (i64, f32) {
    let slots = slots + f64::from(key as u16) / 65536.0;
    (slots as i64, (slots - (slots as i64) as f64) as f32)
}

/// Returns smooth noise: a quadratic B-spline through random knots.
#[inline(always)]
fn noise(key: u64, knots: f64) -> Vec3 {
    let (index, share) = slot(key, knots);
    let [before, after] = [1.0 - share, share].map(|it| 0.5 * it * it);
    draw(key, index) * before + draw(key, index + 1) * (1.0 - before - after) + draw(key, index + 2) * after
}

/// Returns how restless an agent is at a time in seconds, as a multiple of the usual. People are lively in some spells
/// and quiet in others.
pub(super) fn restlessness(key: u64, now: f64) -> f32 {
    slow_factors(key, now).x.powi(2)
}

#[inline(always)]
fn slow_factors(key: u64, now: f64) -> Vec3 {
    Vec3::ONE + INDIVIDUALITY * draw(key, -1) + SPELL_DEPTH * noise(!key, SPELL_RATE * now)
}

/// Returns the (yaw, pitch, roll), in degrees, of the sway and the breath at a time in seconds.
#[inline(always)]
pub(super) fn sway(key: u64, now: f64) -> Vec3 {
    let bands = BANDS
        .into_iter()
        .zip(0..)
        .map(|((rate, degrees), band)| noise(key.rotate_left(16 * band), rate * now) * degrees);
    // A restless agent sways more, and the head's roll also has spells of its own.
    let slow = slow_factors(key, now);
    let size = Vec3::new(1.0, 1.0, slow.z.midpoint(1.0)) * slow.x * slow.x.sqrt();
    let (_, breath) = slot(key, BREATH_RATE * now);
    let inhaled = crate::base::smooth(1.0 - (2.0 * breath - 1.0).abs());
    bands.sum::<Vec3>() * size + Vec3::Y * BREATH * (2.0 * inhaled - 1.0)
}

/// Returns the (yaw, pitch), in degrees, with which a speaker's head marks its stressed syllables.
pub(super) fn beat(key: u64, now: f64) -> glam::Vec2 {
    let (index, share) = slot(0, BEAT_RATE * now);
    let stress = draw(key, index);
    BEAT * glam::Vec2::new(stress.x, -stress.y.abs()) * (1.0 - (TAU * share).cos()) / 2.0
}

/// Returns the pitch, in degrees, of the nods that a listener gives now and then. A nod dips twice, the second time less.
pub(super) fn listening_nod(key: u64, now: f64) -> f32 {
    let (index, share) = slot(key, now / NOD_SLOT);
    let depth = if draw(!key, index).x.abs() < NOD_CHANCE { NOD } else { 0.0 };
    -depth * (1.0 - (2.0 * TAU * share).cos()) / 2.0 * if share < 0.5 { 1.0 } else { 0.5 }
}
