//! Random task graphs, with cancels, removals and reloads.

use std::collections::BTreeSet;

use lookalive_engine::glam::vec3;
use lookalive_engine::{Action, EventKind, Modifier, Place, Task, TaskLayer, TaskState};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::{Play, SCENE, SCRIPT, Setup};

const SEQUENCE: &str = "configs/sequences/round.ron";

fn scene(third: &str) -> String {
    format!(
        r#"(agents: [(name: "a", script: "test"), (name: "b", at: (2, 0, 0), sequence: "round"), (name: "{third}", at: (0, 0, 2))],
        targets: [(name: "cup", at: (1, 1, 1), item: true), (name: "stool", at: (-1, 0.2, 1), seat: true)])"#
    )
}

fn sequence(seconds: f32) -> String {
    format!(
        r#"(steps: [(name: "x", do: Idle({seconds})), (do: Bundle([Play("nod", 0.2), TurnBy(9)]), wait_for: ["x"])])"#
    )
}

fn script(seconds: f32) -> String {
    format!(r#"let t = me.idle({seconds}); me.play("nod", 0.3).wait_for(t); wait(me.run_sequence("round"));"#)
}

fn any_action(play: &Play, random: &mut Pcg32) -> Action {
    let (seconds, point) = (
        random.random_range(0..4) as f32 / 10.0,
        Place::Point(vec3(random.random_range(-2.0..2.0), 0.0, -1.0)),
    );
    let [cup, stool] = ["cup", "stool"].map(|name| play.stage.simulation().find(name));
    match (random.random_range(0..14), cup, stool) {
        (0, ..) => Action::WalkTo(point),
        (1, ..) => Action::PointAt(point, seconds),
        (2, ..) => Action::RunSequence("round".into()),
        (3, ..) => Action::Play("nod".into(), Some(seconds)),
        (4, ..) => Action::GazeFor(seconds),
        (5, Some(cup), _) => Action::Deliver(cup, point),
        (6, _, Some(stool)) => Action::Sit(stool),
        _ => Action::Idle(seconds),
    }
}

/// Gives the pairs of a task's id and the id of one that it waits for.
fn meddle(play: &mut Play, random: &mut Pcg32) -> (Vec<Task>, Vec<(u64, u64)>) {
    let (mut tasks, mut waits) = (Vec::<Task>::new(), Vec::new());
    for _ in 0..160 {
        let (action, seconds) = (any_action(play, random), random.random_range(1..9) as f32 / 10.0);
        let simulation = play.simulation();
        let thing = simulation.find(["a", "b", "c", "a", "b", "c", "cup"][random.random_range(0..7)]);
        let [one, other] = [(); 2].map(|()| tasks.iter().rev().nth(random.random_range(0..6)).cloned());
        match (random.random_range(0..100), thing, one, other) {
            (0..35, Some(thing), ..) => tasks.extend(simulation.queue(thing, action)),
            (35..60, _, Some(task), Some(other)) => {
                let wait = if random.random() {
                    Modifier::WaitFor(other.clone())
                } else {
                    Modifier::Needs(other.clone())
                };
                waits.extend(simulation.modify(&task, wait).map(|()| (task.id(), other.id())));
            }
            (60..75, _, Some(task), _) => {
                let layer = Modifier::Layer(
                    [TaskLayer::Base, TaskLayer::Head, TaskLayer::Voice][random.random_range(0..3)],
                );
                let modifiers = [
                    layer,
                    Modifier::Priority(random.random_range(-1..2)),
                    Modifier::Interrupt,
                    Modifier::Timeout(seconds),
                ];
                simulation.modify(&task, modifiers[random.random_range(0..4)].clone()).ok();
            }
            (75..80, _, Some(task), Some(other)) => {
                tasks.extend(simulation.bundle(vec![task, other]).ok().flatten())
            }
            (80..83, _, Some(task), _) => simulation.cancel(&task, "test"),
            (83, Some(thing), ..) => simulation.remove(thing),
            (84, ..) => drop(play.save(SCRIPT, &script(seconds))),
            (85, ..) => drop(play.save(SEQUENCE, &sequence(seconds))),
            (86, ..) => drop(play.save(SCENE, &scene(["c", "d"][random.random_range(0..2)]))),
            (87.., ..) => play.step(),
            _ => {}
        }
    }
    (tasks, waits)
}

#[test]
fn every_task_ends_exactly_once_and_never_starts_before_what_it_waits_for_has_ended() {
    let (mut rings, mut kept_waits) = (0, 0);
    for seed in 0..200 {
        let setup = Setup::files(Vec::new())
            .file(SCENE, scene("c"))
            .file(SEQUENCE, sequence(0.3))
            .script(&script(0.2));
        let mut play = setup.hz(10).start();
        let (tasks, waits) = meddle(&mut play, &mut Pcg32::seed_from_u64(seed));
        play.run(150.0);

        let (mut started, mut ended) = (BTreeSet::new(), BTreeSet::new());
        for event in &play.events {
            let EventKind::Task { id, state, reason, .. } = &event.kind else { continue };
            assert!(!ended.contains(id), "seed {seed}: task {id} has an event after its end");
            if *state == TaskState::Started {
                assert!(started.insert(*id), "seed {seed}: task {id} starts twice");
                for (_, other) in waits.iter().filter(|(task, _)| task == id) {
                    assert!(ended.contains(other), "seed {seed}: task {id} starts before {other} has ended");
                    kept_waits += 1;
                }
            } else {
                assert_eq!(reason.is_none(), *state == TaskState::Succeeded);
                rings += usize::from(reason.as_ref().is_some_and(|reason| reason.starts_with("a ring")));
                ended.insert(*id);
            }
        }
        // Ids count up from 1, so this covers the tasks of scripts and sequences too.
        let last = tasks.iter().map(Task::id).chain(started).chain(ended.iter().copied()).max().unwrap();
        assert_eq!((1..=last).find(|id| !ended.contains(id)), None, "seed {seed}");
    }
    assert!(rings > 200 && kept_waits > 200, "{rings} {kept_waits}");
}
