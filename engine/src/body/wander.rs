//! Chooses where the next fixation falls, on a target or ahead. Offsets are (yaw, pitch) in degrees from the
//! centre.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use rand::RngExt;

use super::settings::EyeSettings;
use crate::base::Rng;
use crate::components::Spread;

/// The fraction of a target's extent that fixations keep within.
const INSET: f32 = 0.75;
/// The minimum radius of the wander, in degrees, so that even a tiny target is not stared at.
const MIN_RADIUS: f32 = 0.8;
/// The maximum radius of the wander, in degrees, so that a wall is taken in piece by piece.
const MAX_RADIUS: f32 = 9.0;
/// The positions of the two eyes and the mouth, in eye heights from the point between the eyes.
const FEATURES: [Vec2; 3] = [vec2(0.021, 0.0), vec2(-0.021, 0.0), vec2(0.0, -0.044)];
/// The chance that a look at one eye goes on to the other eye, rather than to the mouth.
const EYE_TO_EYE: f32 = 0.65;
/// The chance that an idle fixation moves to a new random place.
const MOVING_ON: f32 = 0.6;
/// The range of the step, as fractions of `idle_range`, of an idle fixation that stays near the last.
const IDLE_STEP: std::ops::Range<f32> = 0.08..0.3;
/// The radii of the idle area, as fractions of `idle_range`. Idle eyes range less up and down than sideways.
const IDLE_SHAPE: Vec2 = vec2(1.0, 0.9);
/// The centre of the idle area, as fractions of `idle_range`. Idle eyes rest a little below level.
const IDLE_CENTRE: Vec2 = vec2(0.0, -0.2);

/// The last fixation's offset, and the unit direction of the shift that led there.
#[derive(Clone, Copy)]
pub(super) struct Last {
    pub(super) offset: Vec2,
    pub(super) onward: Vec2,
}

impl Last {
    /// Returns the better of two places for the next fixation. The eyes seek out what they have not seen, and tend
    /// to go on the same way.
    fn better(self, places: [Vec2; 2]) -> Vec2 {
        let [one, other] =
            places.map(|place| place.distance(self.offset) + (place - self.offset).dot(self.onward));
        places[usize::from(other > one)]
    }
}

/// Returns the offset of the next fixation on a target that is `distance` metres away. `last` is
/// `None` for the first fixation on this target.
pub(super) fn offset_on_target(
    spread: Spread,
    distance: f32,
    last: Option<Last>,
    settings: EyeSettings,
    random: &mut Rng,
) -> Vec2 {
    let degrees = |metres: f32| (metres / distance).atan().to_degrees();
    match (spread, last) {
        (Spread::Point, _) => Vec2::ZERO,
        (Spread::Over(half), _) => {
            let radii =
                (half * INSET).map(|metres| degrees(metres).clamp(MIN_RADIUS, MAX_RADIUS)) * settings.wander;
            let places = [(); 2].map(|()| in_circle(random) * radii);
            // A first fixation lands near the centre.
            last.map_or(places[0] * 0.4, |last| last.better(places))
        }
        (Spread::Face { eye_height }, _) => {
            let to_mouth = -FEATURES[2].y;
            let scale =
                degrees(to_mouth * eye_height).clamp(MIN_RADIUS, MAX_RADIUS) / to_mouth * settings.wander;
            let chance: f32 = random.random();
            let feature = match last.map(|last| last.offset) {
                Some(last) if last.y < -0.5 * to_mouth * scale => usize::from(chance < 0.5),
                Some(last) if chance < EYE_TO_EYE => usize::from(last.x > 0.0),
                Some(_) => 2,
                None => usize::from(chance < 0.5),
            };
            (FEATURES[feature] + in_circle(random) * 0.15 * to_mouth) * scale
        }
    }
}

pub(super) fn idle_offset(last: Option<Last>, settings: EyeSettings, random: &mut Rng) -> Vec2 {
    let centre = IDLE_CENTRE * settings.idle_range;
    let radii = IDLE_SHAPE * settings.idle_range;
    let places = [(); 2].map(|()| centre + in_circle(random) * radii);
    let moves_on = random.random::<f32>() < MOVING_ON;
    let direction = in_circle(random);
    let degrees = random.random_range(IDLE_STEP) * settings.idle_range;
    let Some(last) = last else { return places[0] };
    let near = last.offset + direction.normalize_or_zero() * degrees;
    if moves_on {
        last.better(places)
    } else if ((near - centre) / radii).length() <= 1.0 {
        near
    } else {
        last.offset.move_towards(centre, degrees)
    }
}

fn in_circle(random: &mut Rng) -> Vec2 {
    Vec2::from_angle(random.random_range(0.0..TAU)) * random.random::<f32>().sqrt()
}
