//! Rooms of a user's own load, and can be walked.

use lookalive_engine::glam::vec3;
use lookalive_engine::{Action, Place, TaskState};

use crate::support::{Block, as_obstacles, try_furnished_rooms, try_rooms};

#[test]
fn random_rooms_load_and_are_walked() {
    try_rooms(0..20);
}

#[test]
fn a_lone_post_or_two_boxes_on_a_large_floor_are_no_trouble() {
    let block = |x, z, size| Block { at: vec3(x, 0.0, z), size, yaw: 0.0 };
    for blocks in [
        [block(0.0, -4.5, vec3(4.0, 0.2, 2.0)), block(-8.5, 14.5, vec3(0.5, 2.0, 0.5))],
        [block(0.0, 0.0, vec3(40.0, 0.1, 40.0)), block(18.0, -14.5, vec3(0.2, 2.0, 0.2))],
        [block(-15.0, 6.0, vec3(4.0, 0.4, 1.5)), block(-16.0, 4.5, vec3(1.0, 2.0, 0.2))],
    ] {
        let mut play = as_obstacles("Plane(size: (40, 40))", &blocks).start();
        let ada = play.id("ada");
        let task = play.simulation().queue(ada, Action::WalkTo(Place::Point(vec3(0.0, 0.0, 4.0)))).unwrap();
        play.run(5.0);
        assert_eq!(task.state(), TaskState::Succeeded);
    }
}

#[test]
fn twenty_agents_sit_fetch_and_cross_in_furnished_rooms() {
    try_furnished_rooms(0..20);
}
