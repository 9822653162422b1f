//! Real characters' feet, on a slope and on the stairs of Recast's dungeon.

use lookalive_engine::glam::{Vec3, vec3};

use super::{character_file, data_file};
use crate::support::feet::{on_a_slope, on_level, walking_gaps, worst_standing_gap};

/// The foot and the head of a flight of stairs.
const STAIRS: [Vec3; 2] = [vec3(-13.4, 0.4, -0.4), vec3(-18.2, 3.4, -4.0)];

#[test]
fn planted_feet_are_within_3_cm_of_a_slope_and_of_stairs() {
    for name in ["", "valid_casual.glb", "mannequiny.glb"] {
        let character = if name.is_empty() { Vec::new() } else { character_file(name) };
        let slope = (on_a_slope(&character), [vec3(0.0, -0.728, -2.0), vec3(0.0, 0.728, 2.0)]);
        let stairs = (on_level(&data_file("levels/dungeon.obj"), &character), STAIRS);
        for (mut play, [low, high]) in [slope, stairs] {
            let places = [0.3, 0.42, 0.55, 0.7].map(|share| low.lerp(high, share));
            let standing = worst_standing_gap(&mut play, &places);
            let walking = [walking_gaps(&mut play, low, high), walking_gaps(&mut play, high, low)];
            let walking =
                walking.map(|gaps| [gaps[gaps.len() / 2], gaps[gaps.len() * 9 / 10], gaps[gaps.len() - 1]]);
            println!(
                "{name} from {low}: standing {standing:.3}; median, 90th centile and most in walking {walking:.3?}"
            );
            // Feet that slide over the edge of a stair are briefly off, so a tenth of a walk is excused.
            assert!(standing < 0.03 && walking.iter().all(|gaps| gaps[1] < 0.03));
        }
    }
}
