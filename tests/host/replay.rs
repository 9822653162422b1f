//! A game that replays the engine's own movements gets the engine's own looks.

use lookalive_engine::{EventKind, TaskState};

use crate::support::{Play, Setup, shipped_files};

const SCENE: &str = r#"Scene(
    ground: Hills(size: (30, 30), height: 2, floor: 0),
    obstacles: [(name: "wall", at: (0, 1, 3), on_ground: true, shape: Box(size: (5, 3, 0.3)))],
    targets: [
        (name: "statue", at: (4, 1.5, 7), on_ground: true, importance: 7),
        (name: "vase", at: (-5, 1, 6), on_ground: true, importance: 4),
        (name: "sign", at: (-2, 2, -5), on_ground: true),
        (name: "cat", at: (-7, 0.3, 0), on_ground: true, route: (points: [(7, 0.3, -2)], start_after: 5, repeat: true)),
    ],
    agents: [
        (name: "ada", personality: "curious", script: "visit", DRIVER),
        (name: "bo", at: (6, 0, -6), personality: "hiker", sequence: "roam", DRIVER),
        (name: "cy", at: (-4, 0, -2), yaw: 60, personality: "nervous", DRIVER),
    ],
    crowds: [(name: "visitor", count: 4, at: (0, 0, -3), size: (12, 8), sequence: "roam", DRIVER)],
)"#;
const VISIT: &str = r#"loop { for place in ["statue", "vase", "sign"] {
    wait(me.walk_to(place)); wait(me.play("wave")); wait(me.turn_by(120)); wait(1);
} }"#;

fn start(driver: &str, seed: u64) -> Play {
    let setup = Setup::files(shipped_files())
        .file("configs/scenes/test.ron", SCENE.replace("DRIVER", &format!("driver: {driver}")))
        .file("configs/sequences/roam.ron", "(repeat: true, steps: [(do: Wander(8)), (do: Idle(2))])")
        .file("scripts/visit.rhai", VISIT);
    let moves = |project: &mut lookalive_engine::Project| {
        ["walk_to", "wander", "turn_by"].into_iter().for_each(|task| project.add_task(task).unwrap());
    };
    setup.extended(moves).seed(seed).start()
}

#[test]
fn a_host_that_replays_the_engine_s_movements_gets_the_same_picks() {
    for seed in 0..5 {
        let (mut engine, mut host) = (start("Engine", seed), start("Host", seed));
        for _ in 0..60 * 60 {
            let known = engine.events.len();
            engine.step();
            for agent in engine.stage.simulation().agents() {
                let (twin, route) =
                    (host.agent(&agent.name).id, engine.stage.simulation().route(agent.id).unwrap());
                host.simulation().set_position(twin, agent.pose.position).unwrap();
                host.simulation().set_yaw(twin, agent.pose.body_yaw).unwrap();
                host.simulation().set_route(twin, &route).unwrap();
            }
            host.step();
            for job in host.simulation().assignments() {
                let is_its_end = |kind: &EventKind| matches!(kind, EventKind::Task { id, state, .. } if *id == job.task.id() && *state != TaskState::Started);
                if engine.events[known..].iter().any(|event| is_its_end(&event.kind)) {
                    host.simulation().finish(&job.task, Ok(()));
                }
            }
        }
        let mut count = 0;
        for agent in engine.stage.simulation().agents() {
            let [expected, got] = [&engine, &host].map(|play| {
                play.looks(&agent.name)
                    .into_iter()
                    .map(|look| (look.time, look.at, look.why))
                    .collect::<Vec<_>>()
            });
            let first_difference = expected.iter().zip(&got).find(|(a, b)| a != b);
            assert_eq!((first_difference, got.len()), (None, expected.len()), "{}, seed {seed}", agent.name);
            count += got.len();
        }
        assert!(count > 200, "{count}");
    }
}
