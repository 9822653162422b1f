//! Seeded flats with doors and furniture, in which twenty agents sit, fetch and cross.

use std::fmt::Write;

use lookalive_engine::glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use lookalive_engine::{Action, Place, Shape, Task, TaskState, ThingKind, ThingState};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{Play, Setup};

const AGENTS: usize = 20;
const COLUMNS: usize = 3;
const ROWS: usize = 2;
const WALL: f32 = 0.15;
/// The metres that are kept free between two pieces of furniture, so that every task can be done.
const AISLE: f32 = 1.0;
const MOST_SECONDS: f64 = 300.0;

#[derive(Default)]
struct Flat {
    obstacles: String,
    targets: String,
    /// The centre and radius of each circle that furniture or a door takes up.
    taken: Vec<(Vec2, f32)>,
    /// The least and the greatest corner of each room.
    rooms: Vec<(Vec2, Vec2)>,
    seats: Vec<String>,
    items: Vec<String>,
    boxes: usize,
}

impl Flat {
    fn add_box(&mut self, kind: &str, at: Vec2, size: Vec3, yaw: f32, more: &str) {
        let (at, size, index) = (vec3(at.x, size.y / 2.0, at.y), size.to_array(), self.boxes);
        writeln!(
            self.obstacles,
            r#"(name: "{kind}{index}", at: {at}, yaw: {yaw}, shape: Box(size: {size:?}), {more}),"#
        )
        .unwrap();
        self.boxes += 1;
    }

    /// Builds a wall with one door. The door is hinged or sliding, and may close by itself.
    fn add_wall(&mut self, from: Vec2, to: Vec2, is_locked: bool, random: &mut Pcg32) {
        let (along, length) = (to - from).normalize_and_length();
        let yaw = if along.x == 0.0 { 90.0 } else { 0.0 };
        let (middle, width) = (random.random_range(1.8..length - 1.8), random.random_range(0.85..1.2));
        for (start, end) in [(0.0, middle - width / 2.0), (middle + width / 2.0, length)] {
            self.add_box(
                "wall",
                from + along * f32::midpoint(start, end),
                vec3(end - start, 2.5, WALL),
                yaw,
                "",
            );
        }
        let side = if random.random() { "Left" } else { "Right" };
        let motion = ["angle: 90", "angle: -90", "angle: 110", "sliding: true"][random.random_range(0..4)];
        let closing = if random.random() { "close_after: 2" } else { "" };
        let door = format!("door: (side: {side}, {motion}, locked: {is_locked}, {closing})");
        self.add_box("door", from + along * middle, vec3(width, 2.1, 0.05), yaw, &door);
        self.taken.push((from + along * middle, 1.1));
    }

    /// Returns a spot in a room that is `margin` metres from the walls and from all that has been placed.
    fn free_spot(&self, room: usize, margin: f32, random: &mut Pcg32) -> Option<Vec2> {
        let (least, most) = (self.rooms[room].0 + margin, self.rooms[room].1 - margin);
        let mut spots = (0..200).map(|_| least + (most - least) * vec2(random.random(), random.random()));
        spots.find(|spot| self.taken.iter().all(|(centre, radius)| centre.distance(*spot) >= radius + margin))
    }

    /// Adds a table with two chairs on each long side, and a mug for each chair.
    fn add_table(&mut self, room: usize, random: &mut Pcg32) {
        let Some(centre) = self.free_spot(room, 1.3 + AISLE, random) else { return };
        let yaw = if random.random() { 0.0 } else { random.random_range(0.0..180.0_f32) };
        let place = |x: f32, y: f32, z: f32| {
            vec3(centre.x, 0.0, centre.y) + Quat::from_rotation_y(yaw.to_radians()) * vec3(x, y, z)
        };
        self.add_box("table", centre, vec3(1.6, 0.75, 0.9), yaw, "");
        self.taken.push((centre, 1.3));
        for (x, side) in [(-0.45, -1.0), (0.45, -1.0), (-0.45, 1.0), (0.45, 1.0)] {
            let (seat, item) = (format!("chair{}", self.seats.len()), format!("mug{}", self.items.len()));
            let (at, facing) = (place(x, 0.225, side * 0.75), yaw + if side > 0.0 { 180.0 } else { 0.0 });
            let chair = "seat: true, solid: true, shape: Box(size: (0.42, 0.45, 0.42))";
            writeln!(self.targets, r#"(name: "{seat}", at: {at}, yaw: {facing}, {chair}),"#).unwrap();
            let at = place(1.3 * x, 0.8, side * 0.2);
            writeln!(self.targets, r#"(name: "{item}", at: {at}, item: true, shape: Ball(radius: 0.05)),"#)
                .unwrap();
            self.seats.push(seat);
            self.items.push(item);
        }
    }

    fn random(random: &mut Pcg32) -> (Self, Vec2) {
        let mut edges = |count: usize| -> Vec<f32> {
            let sizes: Vec<f32> = (0..count).map(|_| random.random_range(7.0..9.0)).collect();
            (0..=count)
                .map(|index| sizes[..index].iter().sum::<f32>() - sizes.iter().sum::<f32>() / 2.0)
                .collect()
        };
        let (xs, zs) = (edges(COLUMNS), edges(ROWS));
        let mut flat = Self::default();
        // The rooms form loops, so every room can still be reached with any one door locked.
        let locked = random.random_range(0..10);
        let mut doors = 0..;
        for (column, row) in (0..COLUMNS).flat_map(|column| (0..ROWS).map(move |row| (column, row))) {
            let (least, most) = (vec2(xs[column], zs[row]), vec2(xs[column + 1], zs[row + 1]));
            flat.rooms.push((least, most));
            for (is_inner, end) in [(column > 0, vec2(least.x, most.y)), (row > 0, vec2(most.x, least.y))] {
                if is_inner {
                    flat.add_wall(least, end, doors.next() == Some(locked), random);
                }
            }
        }
        // A bed, a low table, a cupboard, a stool and a bench.
        let pieces = [
            vec3(2.0, 0.5, 1.5),
            vec3(1.2, 0.4, 0.7),
            vec3(1.2, 1.9, 0.5),
            vec3(0.4, 0.4, 0.4),
            vec3(1.8, 0.45, 0.4),
        ];
        for room in 0..flat.rooms.len() {
            flat.add_table(room, random);
            for size in [0; 4].map(|_| pieces[random.random_range(0..pieces.len())]) {
                let radius = size.xz().length() / 2.0;
                if let Some(at) = flat.free_spot(room, radius + 0.8 * AISLE, random) {
                    flat.add_box("piece", at, size, random.random_range(0.0..180.0), "");
                    flat.taken.push((at, radius));
                }
            }
        }
        (flat, 2.0 * vec2(xs[COLUMNS], zs[ROWS]))
    }

    /// Returns a free spot in any room, and keeps others from being given that spot.
    fn take_spot(&mut self, random: &mut Pcg32) -> Vec3 {
        let mut spots =
            std::iter::repeat_with(|| self.free_spot(random.random_range(0..self.rooms.len()), 0.45, random));
        let spot = spots.find_map(|spot| spot).unwrap();
        self.taken.push((spot, 0.25));
        vec3(spot.x, 0.0, spot.y)
    }
}

/// Returns whether a step from one point to another touches a box's outline on the floor, worked out without the engine.
fn touches(thing: &ThingState, from: Vec3, to: Vec3) -> bool {
    let Some(Shape::Box { size }) = thing.shape else { return false };
    let [from, to] = [from, to].map(|point| (thing.rotation().inverse() * (point - thing.position)).xz());
    let [one, other] = [-size.xz() / 2.0, size.xz() / 2.0].map(|corner| (corner - from) / (to - from + 1e-9));
    one.min(other).max_element().max(0.0) <= one.max(other).min_element().min(1.0)
}

fn play_out(play: &mut Play, tasks: &[(String, Task)]) -> Result<(), String> {
    let simulation = play.stage.simulation();
    let is_solid = |thing: &ThingState| thing.kind == ThingKind::Obstacle || thing.name.starts_with("chair");
    let mut solids: Vec<ThingState> = simulation.things().filter(is_solid).collect();
    let mut agents: Vec<ThingState> =
        simulation.things().filter(|thing| thing.kind == ThingKind::Agent).collect();
    while !tasks.iter().all(|(_, task)| task.is_done()) {
        play.stage.step();
        let simulation = play.stage.simulation();
        let time = simulation.time();
        for door in solids.iter_mut().filter(|thing| thing.door.is_some()) {
            *door = simulation.thing(door.id).unwrap();
        }
        for agent in &mut agents {
            let (name, from, to) =
                (&agent.name, agent.position, simulation.thing(agent.id).unwrap().position);
            if to.y.abs() > 0.02 {
                return Err(format!("at {time:.1} s the feet of {name} are off the floor, at {to}"));
            }
            let seat = || simulation.agent(simulation.find_agent(name).unwrap()).unwrap().seat;
            let mut near =
                solids.iter().filter(|solid| from != to && solid.position.distance_squared(to) < 25.0);
            if let Some(solid) = near.find(|solid| touches(solid, from, to) && seat() != Some(solid.id)) {
                return Err(format!("at {time:.1} s {name} passes through {}, at {to}", solid.name));
            }
            agent.position = to;
        }
        let is_late = |task: &Task| time > MOST_SECONDS && !task.is_done();
        if let Some((name, task)) =
            tasks.iter().find(|(_, task)| task.state() == TaskState::Failed || is_late(task))
        {
            return Err(format!(
                "at {time:.1} s {task} of {name}, at {}, has not succeeded: {:?}",
                play.position(name),
                task.reason()
            ));
        }
    }
    Ok(())
}

fn try_flat(seed: u64) -> Result<(), String> {
    let random = &mut Pcg32::seed_from_u64(seed);
    let (mut flat, size) = Flat::random(random);
    let agent = |index| format!(r#"(name: "a{index}", at: {}, gaze_active: false),"#, flat.take_spot(random));
    let agents: String = (0..AGENTS).map(agent).collect();
    let Flat { obstacles, targets, .. } = &flat;
    let scene = format!(
        "ground: Plane(size: {size}), obstacles: [{obstacles}], targets: [{targets}], agents: [{agents}]"
    );
    let mut play = Setup::scene(&scene).hz(30).start();
    flat.seats.shuffle(random);
    flat.items.shuffle(random);
    let mut tasks = Vec::new();
    for index in 0..AGENTS {
        let mut errands = [
            flat.seats
                .get(index)
                .map(|seat| vec![Action::Sit(play.id(seat)), Action::Idle(random.random_range(1.0..8.0))]),
            flat.items.get(index).map(|item| vec![Action::Fetch(play.id(item))]),
            Some(vec![Action::WalkTo(Place::Point(flat.take_spot(random)))]),
        ];
        errands.shuffle(random);
        let name = format!("a{index}");
        for action in errands.into_iter().flatten().flatten() {
            let agent = play.id(&name);
            tasks.push((name.clone(), play.simulation().queue(agent, action).unwrap()));
        }
    }
    play_out(&mut play, &tasks)
}

pub fn try_furnished_rooms(seeds: std::ops::Range<u64>) {
    let faults = seeds.filter_map(|seed| try_flat(seed).err().map(|fault| format!("flat {seed}: {fault}")));
    let faults: Vec<String> = faults.collect();
    assert!(faults.is_empty(), "{} flats have faults:\n{}", faults.len(), faults.join("\n"));
}
