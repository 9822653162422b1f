//! Seeded rooms full of boxes. Each must load, and a walk must arrive wherever a plain grid search finds a wide way.

use std::collections::BTreeSet;
use std::fmt::Write;

use lookalive_engine::glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use lookalive_engine::{Action, Ground, Place, TaskState};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{Play, Setup, floors_at};

const HALF_ROOM: f32 = 15.0;
const CELL: f32 = 0.25;
/// Metres from every box and from the edge of the floor, so that a wide way is 1.3 m across.
const CLEARANCE: f32 = 0.65;

pub struct Block {
    pub at: Vec3,
    pub size: Vec3,
    pub yaw: f32,
}

impl Block {
    /// Posts, walls, crates and low platforms. Half stand square to the room, on round numbers, as a designer's do.
    fn random(random: &mut Pcg32) -> Self {
        let mut between = |low: f32, high: f32| random.random_range(low..high);
        let size = match between(0.0, 4.0) as u8 {
            0 => vec3(between(0.1, 0.6), 2.0, between(0.1, 0.6)),
            1 => vec3(between(2.0, 8.0), 2.5, 0.2),
            2 => vec3(between(0.5, 3.0), between(0.6, 3.0), between(0.5, 3.0)),
            _ => vec3(between(1.0, 4.0), between(0.1, 0.5), between(1.0, 4.0)),
        };
        let at = vec3(between(-HALF_ROOM, HALF_ROOM), 0.0, between(-HALF_ROOM, HALF_ROOM));
        match between(0.0, 1.0) < 0.5 {
            true => Self {
                at: (at * 2.0).round() / 2.0,
                size: (size * 10.0).round() / 10.0,
                yaw: 90.0 * between(0.0, 2.0).floor(),
            },
            false => Self { at, size, yaw: between(0.0, 360.0) },
        }
    }

    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw.to_radians())
    }

    fn distance_to(&self, point: Vec2) -> f32 {
        let local = self.rotation().inverse() * (vec3(point.x, 0.0, point.y) - self.at);
        (local.xz().abs() - self.size.xz() / 2.0).max(Vec2::ZERO).length()
    }
}

pub fn as_obstacles(ground: &str, blocks: &[Block]) -> Setup {
    let obstacles = blocks.iter().enumerate().fold(String::new(), |text, (index, Block { at, size, yaw })| {
        let (at, size) = (at.with_y(size.y / 2.0), size.to_array());
        format!("{text}(name: \"box{index}\", at: {at}, on_ground: true, yaw: {yaw}, shape: Box(size: {size:?})),")
    });
    Setup::scene(&format!("ground: {ground}, obstacles: [{obstacles}], {WALKER}"))
}

fn as_mesh(blocks: &[Block]) -> Setup {
    let floor = Block { at: Vec3::Y * -0.2, size: vec3(2.0 * HALF_ROOM, 0.2, 2.0 * HALF_ROOM), yaw: 0.0 };
    let mut obj = String::new();
    for (index, block) in blocks.iter().chain([&floor]).enumerate() {
        for corner in 0..8 {
            let unit = vec3((corner & 1) as f32 - 0.5, (corner >> 1 & 1) as f32, (corner >> 2) as f32 - 0.5);
            let Vec3 { x, y, z } = block.at + block.rotation() * (unit * block.size);
            writeln!(obj, "v {x} {y} {z}").unwrap();
        }
        for face in [[1, 2, 6, 5], [3, 7, 8, 4], [1, 3, 4, 2], [5, 6, 8, 7], [1, 5, 7, 3], [2, 4, 8, 6]] {
            writeln!(obj, "f {}", face.map(|corner| (8 * index + corner).to_string()).join(" ")).unwrap();
        }
    }
    Setup::scene(&format!(r#"ground: Mesh(path: "room.obj"), {WALKER}"#)).file("room.obj", obj)
}

const WALKER: &str = r#"agents: [(name: "ada", gaze_active: false)]"#;

/// The points of a grid that a wide way leads to from one random point.
fn reachable(blocks: &[Block], random: &mut Pcg32) -> Vec<Vec2> {
    let point = |(x, z): (i32, i32)| vec2(x as f32, z as f32) * CELL;
    let is_free = |cell| {
        point(cell).abs().max_element() <= HALF_ROOM - CLEARANCE
            && blocks.iter().all(|block| {
                block.at.xz().distance_squared(point(cell)) > 25.0
                    || block.distance_to(point(cell)) >= CLEARANCE
            })
    };
    let mut cells = std::iter::repeat_with(|| (random.random_range(-60..60), random.random_range(-60..60)));
    let (mut open, mut found) = (Vec::from_iter(cells.find(|&cell| is_free(cell))), BTreeSet::new());
    while let Some((x, z)) = open.pop() {
        if !found.contains(&(x, z)) && is_free((x, z)) {
            found.insert((x, z));
            open.extend([(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)]);
        }
    }
    found.into_iter().map(point).collect()
}

fn walk_through(mut play: Play, stops: &[Vec2], room: &str) {
    let ground = play.stage.simulation().ground().clone();
    let on_floor = |point: Vec2| match &ground {
        Ground::Mesh(level) => {
            vec3(point.x, floors_at(level, vec3(point.x, 0.0, point.y)).fold(-9.0, f32::max), point.y)
        }
        _ => vec3(point.x, 0.0, point.y),
    };
    let ada = play.id("ada");
    play.simulation().teleport(ada, on_floor(stops[0]), 0.0).unwrap();
    for &stop in &stops[1..] {
        let (from, goal) = (play.position("ada"), on_floor(stop));
        let task = play.simulation().queue(ada, Action::WalkTo(Place::Point(goal))).unwrap();
        while !task.is_done() {
            play.step();
        }
        let end = play.position("ada");
        assert!(
            task.state() == TaskState::Succeeded && end.distance(goal) < 0.2,
            "{room}: the walk from {from} to {goal} ends at {end}: {:?}",
            task.reason()
        );
    }
}

pub fn try_rooms(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let mut random = Pcg32::seed_from_u64(seed);
        let blocks: Vec<Block> = (0..40).map(|_| Block::random(&mut random)).collect();
        let free = reachable(&blocks, &mut random);
        let stops: Vec<Vec2> = (0..4).map(|_| free[random.random_range(0..free.len())]).collect();
        let tall: Vec<Block> =
            blocks.iter().filter(|it| it.size.y > 0.55).map(|it| Block { ..*it }).collect();
        for (kind, setup) in [
            ("plane", as_obstacles("Plane(size: (30, 30))", &blocks)),
            ("plane with no steps", as_obstacles("Plane(size: (30, 30))", &tall)),
            ("hills", as_obstacles(&format!("Hills(size: (30, 30), seed: {seed})"), &blocks)),
            ("mesh", as_mesh(&blocks)),
        ] {
            let (play, room) = (setup.hz(20).open("test"), format!("room {seed} as a {kind}"));
            assert_eq!(play.stage.problems(), [], "{room}");
            walk_through(play, &stops, &room);
        }
    }
}
