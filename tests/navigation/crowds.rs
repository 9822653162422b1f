//! Many agents: the tuned queries, levels of detail, and waiting scripts.

use std::collections::BTreeSet;

use lookalive_engine::glam::{Quat, Vec3, vec3};
use lookalive_engine::{
    AgentState, Detail, EventKind, Reason, Shape, Spec, TaskState, ThingId, ThingKind, ThingState,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rapier3d::parry::shape::Cuboid;
use rapier3d::prelude::{Collider, ColliderBuilder, PhysicsWorld, Pose, QueryFilter, Ray};

use crate::support::{Play, Setup, assert_near, degrees_apart, lookalive, outcome, shipped_files};

const WANDERING: (&str, &str) =
    ("configs/sequences/wandering.ron", "(repeat: true, steps: [(do: Wander(15))])");

fn wanderers(count: usize, side: u32, fields: &str) -> Setup {
    let crowd = format!(r#"(name: "w", count: {count}, size: ({side}, {side}), sequence: "wandering")"#);
    Setup::scene(&format!("crowds: [{crowd}], {fields}")).file(WANDERING.0, WANDERING.1)
}

/// The scene as it is now, in a world of rapier's own.
struct Plain {
    world: PhysicsWorld,
    things: Vec<ThingState>,
}

impl Plain {
    fn of(play: &mut Play) -> Self {
        let (mut world, things) = (PhysicsWorld::new(), play.simulation().things().collect::<Vec<_>>());
        for (index, thing) in things.iter().enumerate() {
            let collider = match thing.shape.unwrap() {
                Shape::Ball { radius } => ColliderBuilder::ball(radius),
                Shape::Box { size } => ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
                Shape::Cylinder { radius, height } => ColliderBuilder::cylinder(height / 2.0, radius),
                Shape::Capsule { radius, height } => {
                    ColliderBuilder::capsule_y(height / 2.0 - radius, radius)
                }
                other => panic!("{other:?}"),
            };
            let placed = collider.translation(centre(thing)).rotation(Vec3::Y * thing.yaw.to_radians());
            world.insert_collider(placed.user_data(index as u128), None);
        }
        world.step();
        Self { world, things }
    }

    fn thing(&self, collider: &Collider) -> &ThingState {
        &self.things[collider.user_data as usize]
    }

    /// The targets in the agent's box, and whether each is in view.
    fn scan(&self, agent: &AgentState, radius: f32, slack: f32) -> Vec<(ThingId, bool)> {
        let (eyes, heading) = (agent.pose.eyes, Quat::from_rotation_y(agent.pose.body_yaw.to_radians()));
        let (pose, cube) = (
            Pose::from_parts(eyes + heading * Vec3::Z * radius, heading),
            Cuboid::new(Vec3::splat(radius + slack)),
        );
        let in_box =
            self.world.intersect_shape(pose, &cube, QueryFilter::new()).map(|(_, it)| self.thing(it));
        let targets = in_box.filter(|thing| thing.lookable && thing.id != agent.id.into());
        let shows = |target: &ThingState, point: Vec3| {
            let ray = Ray::new(eyes, point - eyes);
            let first = |counts: &dyn Fn(&ThingState) -> bool| {
                let counts = |_, it: &Collider| counts(self.thing(it));
                self.world.cast_ray(&ray, 1.0, true, QueryFilter::new().predicate(&counts)).map(|hit| hit.1)
            };
            // Eyes that are inside both an obstacle and the target hit both at once, and see nothing.
            let reached = first(&|it| it.id == target.id).unwrap_or(1.0);
            first(&|it| it.kind == ThingKind::Obstacle).is_none_or(|blocked| blocked > reached)
        };
        targets
            .map(|target| (target.id, points_of(target, eyes).into_iter().any(|it| shows(target, it))))
            .collect()
    }
}

fn centre(thing: &ThingState) -> Vec3 {
    let lift = if thing.kind == ThingKind::Agent { thing.shape.unwrap().size().y / 2.0 } else { 0.0 };
    thing.position + Vec3::Y * lift
}

/// Its centre or its eyes and, if it is over a metre, points just inside its top and its sides.
fn points_of(thing: &ThingState, eyes: Vec3) -> Vec<Vec3> {
    let (shape, centre) = (thing.shape.unwrap(), centre(thing));
    let mut points =
        vec![if thing.kind == ThingKind::Agent { thing.position + Vec3::Y * 1.6 } else { centre }];
    if shape.size().max_element() > 1.0 {
        let (half, across) = (shape.size() * 0.45, Vec3::Y.cross(centre - eyes).normalize());
        let turn = Quat::from_rotation_y(thing.yaw.to_radians());
        let side = match shape {
            Shape::Box { .. } => turn * half.copysign(turn.inverse() * across).with_y(0.0),
            _ => across * half.x,
        };
        points.extend([centre + Vec3::Y * half.y, centre + side, centre - side]);
    }
    points
}

/// Of any form, from a pebble to a house, and clear of the ground.
fn anything(random: &mut Pcg32) -> (Shape, Vec3, f32) {
    let most = *[0.5, 0.5, 1.5, 1.5, 4.0, 9.0_f32].choose(random).unwrap();
    let [x, y, z] = [(); 3].map(|()| random.random_range(0.1..most));
    let shape = match random.random_range(0..4) {
        0 => Shape::Ball { radius: x / 3.0 },
        1 => Shape::Cylinder { radius: x / 3.0, height: y },
        2 => Shape::Capsule { radius: x / 4.0, height: x / 2.0 + y },
        _ => Shape::Box { size: vec3(x, y, z / 3.0) },
    };
    let [x, z, yaw] = [20.0, 20.0, 180.0_f32].map(|reach| random.random_range(-reach..reach));
    (shape, vec3(x, shape.size().y / 2.0 + random.random_range(0.05..2.0), z), yaw)
}

#[test]
fn scans_find_exactly_what_plain_rapier_queries_find_as_things_come_move_and_go() {
    let mut counts = [0; 2];
    for (seed, radius) in [(1, 5.0), (2, 2.0), (3, 11.0), (4, 5.0)] {
        let setup = wanderers(40, 40, "")
            .personality(&format!("detection_radius: {radius}, max_targets_in_range: 1000"));
        let (mut play, mut random) = (setup.seed(seed).start(), Pcg32::seed_from_u64(seed));
        let mut added = Vec::new();
        // Long enough for what has moved to count as still again.
        for round in 0..8 {
            for index in 0..if round % 4 == 0 { 150 } else { 6 } {
                let (shape, at, yaw) = anything(&mut random);
                let spec = Spec::named(&format!("t{round}_{index}")).shape(shape).at(at).yaw(yaw);
                let thing =
                    if index % 3 == 0 { play.stage.add_obstacle(spec) } else { play.stage.add_target(spec) };
                added.push((thing.unwrap(), at.y));
            }
            for _ in 0..10 {
                let (gone, _) = added.swap_remove(random.random_range(0..added.len()));
                play.simulation().remove(gone);
                let (&(moved, height), (_, at, yaw)) =
                    (added.choose(&mut random).unwrap(), anything(&mut random));
                play.simulation().teleport(moved, at.with_y(height), yaw).unwrap();
            }
            play.run([1.0 / 60.0, 0.5, 4.5, 0.1][round % 4]);
            let plain = Plain::of(&mut play);
            for agent in play.simulation().agents().collect::<Vec<_>>() {
                // Rapier's overlap test iterates, and is unsure of what lies within a few millimetres of the box.
                let [surely, perhaps] = [-0.005, 0.005].map(|slack| {
                    let scanned = plain.scan(&agent, radius, slack);
                    scanned.iter().for_each(|&(_, shows)| counts[usize::from(shows)] += 1);
                    BTreeSet::from_iter(scanned.into_iter().filter_map(|(it, shows)| shows.then_some(it)))
                });
                let found = BTreeSet::from_iter(play.simulation().visible_to(agent.id).unwrap());
                let wrong: Vec<_> = surely.difference(&found).chain(found.difference(&perhaps)).collect();
                assert!(wrong.is_empty(), "seed {seed}, round {round}, {}: {wrong:?}", agent.name);
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 3000), "{counts:?}");
}

fn details(play: &mut Play) -> Vec<Detail> {
    play.simulation().agents().map(|agent| agent.detail).collect()
}

#[test]
fn detail_is_full_until_viewpoints_or_the_game_say_otherwise() {
    use Detail::{Far, Full};
    let scene = r#"agents: [(name: "ada"), (name: "bo", at: (10.5, 0, 0)), (name: "cy", at: (30, 0, 0))]"#;
    let mut play = Setup::scene(scene).play(0.2);
    let by_name = |play: &mut Play| ["ada", "bo", "cy"].map(|name| play.run(0.15).agent(name).detail);
    assert_eq!(by_name(&mut play), [Full; 3]);
    let steps = [
        (vec![Vec3::ZERO], [Full, Full, Far]),
        (vec![Vec3::X * -2.0], [Full, Far, Far]),
        // Whoever is just beyond the radius keeps what it had.
        (vec![Vec3::ZERO], [Full, Far, Far]),
        (vec![Vec3::X * -2.0, Vec3::X * 28.0], [Full, Far, Full]),
        (vec![], [Full; 3]),
    ];
    for (points, expected) in steps {
        play.simulation().set_viewpoints(&points, 10.0).unwrap();
        assert_eq!(by_name(&mut play), expected, "{points:?}");
    }
    let bo = play.agent("bo").id;
    play.simulation().set_detail(bo, Some(Far)).unwrap();
    assert_eq!(by_name(&mut play), [Full, Far, Full]);
    play.simulation().set_detail(bo, None).unwrap();
    assert_eq!(by_name(&mut play), [Full; 3]);
    assert!(play.simulation().set_viewpoints(&[Vec3::NAN], 1.0).is_err());
    assert!(play.simulation().set_viewpoints(&[], -1.0).is_err());
}

#[test]
fn far_agents_scan_less_but_walk_as_far_keep_apart_and_still_look_at_things() {
    let measure = |detail: Detail| {
        let mut play = wanderers(60, 25, "").start();
        let points = if detail == Detail::Far { &[Vec3::splat(1000.0)][..] } else { &[] };
        play.simulation().set_viewpoints(points, 1.0).unwrap();
        assert_eq!(details(play.run(3.0)), [detail; 60]);
        let (scans, mut metres, mut looking, mut bumps) = (play.simulation().scans(), 0.0, 0, 0);
        let mut before: Vec<_> = play.simulation().agents().collect();
        for _ in 0..100 {
            let now: Vec<_> = play.run(0.2).simulation().agents().collect();
            for (agent, before) in now.iter().zip(&before) {
                let at = agent.pose.position;
                metres += at.distance(before.pose.position);
                looking += usize::from(agent.looking_at.is_some());
                bumps +=
                    now.iter().filter(|it| it.id != agent.id && it.pose.position.distance(at) < 0.25).count();
            }
            before = now;
        }
        (play.simulation().scans() - scans, metres, looking, bumps)
    };
    let (full, far) = (measure(Detail::Full), measure(Detail::Far));
    println!("{full:?} {far:?}");
    assert!(far.0 > 0 && far.0 < full.0 / 3);
    assert_near(far.1 / full.1, 1.0, 0.1);
    assert!(far.2 > full.2 / 3 && far.3 < 30);
}

#[test]
fn nothing_jumps_when_an_agent_comes_near() {
    // The most that feet, head and gaze move in one tick that is played in full detail.
    let greatest_steps = |changes: bool| {
        let (mut play, mut greatest) = (wanderers(30, 20, "").play(1.0), [0.0_f32; 3]);
        for turn in 0..8 {
            let points = if changes && turn % 2 == 0 { &[Vec3::splat(1000.0)][..] } else { &[] };
            play.simulation().set_viewpoints(points, 1.0).unwrap();
            for _ in 0..120 {
                let before: Vec<_> = play.simulation().agents().collect();
                play.step();
                let pairs = play.simulation().agents().zip(before);
                for (now, before) in pairs.filter(|(_, before)| before.detail == Detail::Full) {
                    let (now, before) = (now.pose, before.pose);
                    let steps = [
                        now.position.distance(before.position),
                        degrees_apart(now.head.yaw, before.head.yaw),
                        degrees_apart(now.gaze.yaw, before.gaze.yaw),
                    ];
                    greatest = std::array::from_fn(|index| greatest[index].max(steps[index]));
                }
            }
        }
        greatest
    };
    let (steady, changing) = (greatest_steps(false), greatest_steps(true));
    assert!(
        steady.into_iter().zip(changing).all(|(steady, changing)| changing < 1.5 * steady),
        "{steady:?} {changing:?}"
    );
}

#[test]
fn coming_near_startles_nobody() {
    let scene =
        r#"agents: [(name: "ada"), (name: "bo", at: (-1, 0, 3), yaw: 90, walk_speed: 0.3, script: "test")]"#;
    let mut play = Setup::scene(scene).keen("").script("me.walk_to([4, 0, 3]);").start();
    let bo = play.agent("bo").id;
    play.run(2.0).simulation().set_detail(bo, Some(Detail::Far)).unwrap();
    play.run(6.0).simulation().set_detail(bo, None).unwrap();
    assert!(play.run(2.0).looks("ada").iter().all(|look| look.time < 2.0 || look.why != Reason::Capture));
}

#[test]
fn the_plaza_has_two_thousand_visitors_who_stroll_and_look_at_its_sights() {
    let mut play =
        Setup::files(shipped_files()).hz(20).options(|options| options.explain = false).open("plaza");
    let before: Vec<_> = play.simulation().agents().collect();
    play.run(8.0).assert_no_problems();
    assert!(
        !play
            .events
            .iter()
            .any(|event| matches!(event.kind, EventKind::Task { state: TaskState::Failed, .. }))
    );
    let now: Vec<_> = play.simulation().agents().collect();
    let walked = now
        .iter()
        .zip(&before)
        .filter(|(now, before)| now.pose.position.distance(before.pose.position) > 2.0);
    let sights: BTreeSet<_> =
        play.simulation().things().filter(|it| it.kind == ThingKind::Target).map(|it| it.name).collect();
    // Only about a dozen look at a sight in any one tick, so the looks of the whole run are counted.
    let on_sights = play.events.iter().filter(
        |event| matches!(&event.kind, EventKind::Look { at: Some(name), .. } if sights.contains(name)),
    );
    let counts = (now.len(), walked.count(), on_sights.count());
    assert!(counts.0 == 2000 && counts.1 > 1000 && counts.2 > 50, "{counts:?}");
}

#[test]
fn the_city_has_twenty_thousand_people_and_near_keeps_full_detail_round_the_camera() {
    let stats = |arguments: &str| {
        let (status, out, err) = outcome(lookalive(&format!("run {arguments} --hz 10 --stats -")));
        assert_eq!(status, 0, "{err}");
        let stats: serde_json::Value = serde_json::from_str(&out).unwrap();
        ["agents", "near"].map(|key| stats[key].as_f64().unwrap())
    };
    let [agents, near] = stats("city --seconds 3 --near 40");
    assert!(agents == 20_000.0 && (300.0..900.0).contains(&near), "{agents} {near}");
    assert_eq!(stats("plaza --seconds 0.2"), [2000.0; 2]);
    assert_eq!(stats("plaza --seconds 0.2 --near 0"), [2000.0, 0.0]);
    let (status, _, err) = outcome(lookalive("run plaza --near -1"));
    assert!(status == 2 && err.contains("metres from 0"), "{err}");
}
