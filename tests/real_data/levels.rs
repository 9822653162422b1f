//! Recast's two sample levels (Mikko Mononen, zlib licence), from the folder in `LOOKALIVE_TEST_DATA`.

use std::collections::BTreeMap;

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Action, Ground, Level, Place, TaskState};
use rand::{RngExt, SeedableRng};

use super::data_file;
use crate::support::{Play, Setup, floors_at};

fn open(file: &str) -> (Play, Level) {
    let bytes = data_file(&format!("levels/{file}"));
    let scene = r#"ground: Mesh(path: "level.obj"), agents: [(name: "ada", gaze_active: false)]"#;
    let play = Setup::scene(scene).file("level.obj", bytes).hz(30).start();
    let Ground::Mesh(level) = play.stage.simulation().ground().clone() else { panic!("no level") };
    (play, level)
}

/// The feet in each tick, and the reason if the walk failed.
fn walk(play: &mut Play, from: Vec3, to: Vec3) -> (Vec<Vec3>, Option<String>) {
    let ada = play.id("ada");
    play.simulation().set_position(ada, from).unwrap();
    let task = play.simulation().queue(ada, Action::WalkTo(Place::Point(to))).unwrap();
    let mut feet = Vec::new();
    while !task.is_done() {
        play.step();
        feet.push(play.position("ada"));
        assert!(feet.len() < 30 * 400, "the walk from {from} to {to} hangs");
    }
    let end = feet[feet.len() - 1];
    assert!(
        task.state() != TaskState::Succeeded
            || (end.with_y(to.y).distance(to) < 1.01 && (end.y - to.y).abs() < 2.5),
        "{from} to {to} ends at {end}"
    );
    (feet, task.reason().map(str::to_owned))
}

fn crosses_a_triangle(level: &Level, from: Vec3, to: Vec3) -> bool {
    level.triangles().iter().any(|triangle| {
        let [a, b, c] = triangle.map(|corner| level.vertices()[corner as usize] - from);
        let (way, normal) = (to - from, (b - a).cross(c - a));
        let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(way));
        normal.dot(a) * normal.dot(a - way) < 0.0
            && (sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0))
    })
}

#[test]
fn an_agent_crosses_the_dungeon_through_no_wall() {
    let (mut play, level) = open("dungeon.obj");
    let goal = vec3(17.0, 14.94, -87.0);
    let (feet, failure) = walk(&mut play, vec3(-13.0, 0.0, 3.0), goal);
    let length: f32 = feet.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    println!("{length:.1} m in {:.1} s", feet.len() as f32 / 30.0);
    assert_eq!(failure, None);
    assert!(feet[feet.len() - 1].distance(goal) < 0.1 && (112.0..126.0).contains(&length));
    let strides: Vec<Vec3> = feet.into_iter().step_by(5).collect();
    for height in [0.9, 1.5].map(|height| Vec3::Y * height) {
        assert!(!strides.windows(2).any(|pair| crosses_a_triangle(
            &level,
            pair[0] + height,
            pair[1] + height
        )));
    }
    assert!(crosses_a_triangle(&level, strides[0] + Vec3::Y, goal + Vec3::Y));
}

#[test]
fn an_agent_crosses_hills_five_kilometres_out_with_its_feet_on_the_ground() {
    let (mut play, level) = open("undulating.obj");
    let goal = vec3(5094.0, 3.86, 5063.0);
    let (feet, failure) = walk(&mut play, vec3(5034.0, -2.99, 5014.0), goal);
    let off = |&at: &Vec3| floors_at(&level, at).map(|floor| (floor - at.y).abs()).fold(f32::MAX, f32::min);
    let worst = feet.iter().map(off).fold(0.0, f32::max);
    println!("feet at most {worst:.4} m off the ground");
    assert_eq!(failure, None);
    assert!(feet[feet.len() - 1].distance(goal) < 0.1 && worst < 0.1);
}

#[test]
fn of_five_hundred_random_pairs_each_arrives_or_fails_at_once_with_a_reason() {
    for file in ["dungeon.obj", "undulating.obj"] {
        let (mut play, level) = open(file);
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        let (least, most) = level
            .vertices()
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(least, most), &at| (least.min(at), most.max(at)));
        // The lowest surface at a random place: mostly floor, sometimes the inside of a wall.
        let mut points = std::iter::repeat_with(|| {
            let at = least + (most - least) * vec3(random.random(), 0.0, random.random());
            floors_at(&level, at).min_by(f32::total_cmp).map(|floor| at.with_y(floor))
        })
        .flatten();
        let mut outcomes = BTreeMap::<String, usize>::new();
        for _ in 0..500 {
            let (from, to) = (points.next().unwrap(), points.next().unwrap());
            let (feet, failure) = walk(&mut play, from, to);
            assert!(
                failure.is_none() || feet.len() == 1,
                "{from} to {to}: {failure:?} at {}",
                feet[feet.len() - 1]
            );
            *outcomes
                .entry(failure.map_or("arrived".into(), |reason| reason.chars().take(22).collect()))
                .or_default() += 1;
        }
        println!("{file}: {outcomes:?}");
        assert!(outcomes["arrived"] > 250);
    }
}
