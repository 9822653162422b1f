//! Items, seats, pointing, speech, bundles and the task modifiers.

use lookalive_engine::glam::vec3;
use lookalive_engine::{Angles, TaskState};

use crate::support::{Play, SCRIPT, Setup, assert_has, assert_near, degrees_apart};

/// `ada` runs the script. A pear lies at her hand, and a cup on a table further off.
fn kitchen(script: &str) -> Setup {
    let fields = r#"agents: [(name: "ada", script: "test"), (name: "bo", at: (-4, 0, 3), yaw: 120)],
        obstacles: [(name: "table", at: (5, 0.4, 5), shape: Box(size: (1.2, 0.8, 1.2)))], markers: [(name: "door", at: (0, 0, -5))],
        targets: [(name: "pear", at: (0.3, 1, 0.7), item: true), (name: "cup", at: (5, 0.95, 5), item: true),
            (name: "lamp", at: (0, 3, 0.5), item: true), (name: "vase", at: (-0.5, 1, 0.5)),
            (name: "stool", at: (3, 0.2, 0), yaw: 180, seat: true, solid: true, shape: Box(size: (0.5, 0.4, 0.5))),
            (name: "bench", at: (-3, 0.2, -2), seat: true, shape: Box(size: (1.5, 0.4, 0.5)))]"#;
    Setup::scene(fields).script(script)
}

fn states<const N: usize>(play: &Play) -> [TaskState; N] {
    std::array::from_fn(|index| play.task(index as u64 + 1).state())
}

#[test]
fn a_watched_item_that_is_picked_up_leaves_the_look_at_once_and_travels_in_the_hand() {
    let script = r#"target("pear").importance = 9; wait(1); wait(me.pick_up("pear")); print(me.holding); me.walk_to("door"); me.drop("pear");"#;
    let mut play = kitchen(script).personality(r#"pick: Ranked(highest: 1, hold: 100)"#).play(1.5);
    assert!(!play.stage.simulation().thing(play.id("pear")).unwrap().lookable);
    assert_eq!(play.look_from("ada", 0.0).at, "pear");
    assert_ne!(play.run(1.0 / 60.0).agent("ada").looking_at.as_deref(), Some("pear"));

    let pose = play.run(2.0).agent("ada").pose;
    let in_hand =
        Angles { yaw: -pose.body_yaw, pitch: 0.0 }.rotation() * (play.position("pear") - pose.position);
    assert!(
        in_hand.abs_diff_eq(vec3(-0.232, 1.024, 0.36), 0.001) && pose.limbs.arms[1].bend > 70.0,
        "{in_hand}"
    );
    assert!(play.run(4.0).position("pear").abs_diff_eq(vec3(0.0, 0.15, -5.5), 0.05));
    assert_eq!(
        (play.prints(), play.stage.simulation().thing(play.id("pear")).unwrap().lookable),
        (vec!["[pear]"], true)
    );
}

#[test]
fn items_are_fetched_and_delivered_to_places_tables_and_hands() {
    let mut play =
        kitchen(r#"me.deliver("cup", "door"); me.deliver("pear", "table"); me.deliver("cup", "bo");"#)
            .start();
    play.finish(2, 30.0, |_| ());
    let pear = play.position("pear");
    assert_eq!(play.position("cup"), vec3(0.0, 0.15, -5.0));
    assert!(
        (pear.y - 0.95).abs() < 1e-4 && (pear - vec3(5.0, 0.0, 5.0)).with_y(0.0).abs().max_element() < 0.6,
        "{pear}"
    );
    play.finish(3, 60.0, |_| ());
    assert_eq!(states(&play), [TaskState::Succeeded; 3]);
    assert_eq!(play.stage.simulation().thing(play.id("cup")).unwrap().holder, Some(play.id("bo")));
}

#[test]
fn what_is_handed_to_a_walker_goes_along_with_it() {
    let script = r#"me.deliver("pear", "bo"); agent("bo").walk_to("door").speed(0.3);"#;
    let mut play = kitchen(script).start();
    let handed_over_at = play.finish(1, 15.0, |_| {}).position("bo");
    let (bo, pear) = (play.run(8.0).position("bo"), play.position("pear"));
    assert_eq!(states(&play), [TaskState::Succeeded, TaskState::Started]);
    assert!(bo.distance(handed_over_at) > 2.0 && (pear - bo).with_y(0.0).length() < 0.5, "{bo} {pear}");
}

#[test]
fn a_walk_under_way_times_out_and_lets_other_layers_start_and_end() {
    let play = kitchen(r#"me.walk_to("door").timeout(2.5); wait(1); me.say("Hm.", 0.5);"#).play(4.0);
    assert_eq!((play.task(1).ended, play.task(2).span()), (Some((2.5, TaskState::Failed)), (1.0, 1.5)));
}

#[test]
fn what_cannot_be_done_with_an_item_or_a_seat_fails_with_a_reason() {
    let cases = [
        (r#"me.pick_up("cup")"#, "`cup` is out of reach: 6.9 m away"),
        (r#"me.pick_up("lamp")"#, "too high"),
        (r#"me.fetch("lamp")"#, "too high"),
        (r#"me.fetch("vase")"#, "`vase` is no item"),
        (r#"me.drop("pear")"#, "it is not holding `pear`"),
        (r#"me.sit("table")"#, "`table` is no seat"),
        (r#"agent("bo").fetch("pear").wait_for(me.pick_up("pear"))"#, "`pear` is held by ada"),
        (r#"agent("bo").sit("stool").wait_for(me.sit("stool"))"#, "`stool` is taken by ada"),
    ];
    for (task, reason) in cases {
        assert_has(
            &kitchen(&format!("let t = {task}; wait(t); print(t.reason);")).play(8.0).prints().concat(),
            reason,
        );
    }
}

#[test]
fn a_held_item_outlasts_a_reload_and_falls_when_its_holder_goes() {
    let mut play = kitchen(r#"me.pick_up("pear");"#).play(1.0);
    play.save(SCRIPT, "print(me.holding); wait(1); me.remove();").run(2.0);
    assert_eq!(play.prints(), ["[pear]"]);
    assert!(play.position("pear").abs_diff_eq(vec3(0.0, 0.15, 0.5), 1e-4));
}

#[test]
fn sitting_lowers_the_eyes_and_a_walk_stands_up_first() {
    let mut play = kitchen(
        r#"me.sit("stool"); me.sit("stool"); me.idle(1); me.sit("bench"); me.walk_to("door"); me.stand();"#,
    )
    .start();
    let pose = play.finish(2, 10.0, |_| ()).agent("ada").pose;
    assert!(
        pose.position.abs_diff_eq(vec3(3.0, 0.0, -0.01), 0.01) && degrees_apart(pose.body_yaw, 180.0) < 0.1,
        "{pose:?}"
    );
    assert_near(pose.eyes.y, 1.6 - 0.32, 0.001);
    assert!(pose.limbs.legs[0].swing > 75.0);
    assert_eq!(play.task(2).span().0, play.task(2).span().1);

    assert_eq!(play.finish(4, 20.0, |_| ()).agent("ada").seat, Some(play.id("bench")));
    assert_eq!(play.finish(6, 30.0, |_| ()).agent("ada").pose.eyes, vec3(0.0, 1.6, -5.0));
    assert_eq!(states(&play), [TaskState::Succeeded; 6]);
}

#[test]
fn a_sitter_gets_up_when_its_seat_goes() {
    let play = kitchen(
        r#"wait(me.sit("stool")); print(me.seated); target("stool").remove(); wait(1); print(me.seated);"#,
    )
    .play(9.0);
    assert_eq!((play.prints(), play.agent("ada").pose.eyes.y), (vec!["true", "false"], 1.6));
}

#[test]
fn pointing_aims_the_arm_and_turns_the_agent_round_only_for_what_is_behind() {
    for (place, body_yaw) in [(vec3(-3.0, 3.0, 4.0), 0.0), (vec3(2.0, 1.0, -2.0), 135.0)] {
        let mut play =
            kitchen(&format!("me.point_at([{}, {}, {}], 2);", place.x, place.y, place.z)).play(1.9);
        let pose = play.agent("ada").pose;
        let (arm, body) = (pose.limbs.arms[1], Angles { yaw: pose.body_yaw, pitch: 0.0 }.rotation());
        let (swing, spread) = (arm.swing.to_radians(), arm.spread.to_radians());
        let direction = body * vec3(-swing.cos() * spread.sin(), -swing.cos() * spread.cos(), swing.sin());
        assert!(
            direction.angle_between(place - body * vec3(-0.215, 1.22, 0.0)) < 0.02 && arm.bend < 0.1,
            "{arm:?}"
        );
        assert_near(pose.body_yaw, body_yaw, 0.01);
        assert_eq!(play.run(2.0).task(1).span().1 > 2.5, body_yaw != 0.0);
    }
}

#[test]
fn speech_shows_for_its_time_and_moves_the_mouth() {
    let mut play = kitchen(
        r#"me.say(`It is ${1 + 1}.`, 1); wait(0.5); print(me.speaking); wait(1); print(me.speaking);"#,
    )
    .start();
    let (trace, mouths): (Vec<_>, Vec<_>) =
        (0..120).map(|_| (play.run(1.0 / 60.0).agent("ada"), play.gaze("ada").mouth)).unzip();
    assert_eq!(trace.iter().filter(|ada| ada.speech.as_deref() == Some("It is 2.")).count(), 60);
    assert!(mouths.iter().any(|&mouth| mouth > 0.6) && mouths[119] < 0.01);
    assert_eq!(play.prints(), ["true", "false"]);
}

#[test]
fn a_target_is_moved_by_a_task() {
    let mut play = kitchen(
        r#"let t = target("vase"); t.position = [0, 1, 2]; me.idle(1).wait_for(t.move_to([4, 1, 5], 2));"#,
    )
    .play(1.0);
    assert!(play.position("vase").abs_diff_eq(vec3(1.6, 1.0, 3.2), 1e-4));
    assert_eq!((play.run(3.0).task(1).span(), play.task(2).span()), ((0.0, 2.5), (2.5, 3.5)));
}

#[test]
fn needs_fails_without_starting_where_wait_for_goes_on() {
    let script = r#"let bad = me.drop("pear"); me.idle(1).needs(bad); me.idle(1).wait_for(bad); me.idle(1).needs(me.play("nod"));"#;
    let play = kitchen(script).play(4.0);
    assert_eq!(
        (play.task(2).started, play.task(2).reason.as_str()),
        (None, "it needs ada's drop (task 1), which did not succeed")
    );
    assert_eq!(states::<5>(&play)[2..], [TaskState::Succeeded; 3]);
}

#[test]
fn an_interrupted_task_resumes_where_it_was() {
    let play =
        kitchen("me.idle(3); me.idle(1); wait(1); me.idle(2).interrupt(); me.idle(1).interrupt();").play(8.0);
    assert_eq!([1, 2, 3, 4].map(|id| play.task(id).span()), [(0.0, 6.0), (6.0, 7.0), (1.0, 3.0), (3.0, 4.0)]);

    let mut play = kitchen(r#"me.walk_to("door"); wait(2); me.sit("bench").interrupt();"#).start();
    assert_eq!(play.finish(2, 20.0, |_| ()).position("ada"), vec3(0.0, 0.0, -5.0));
    assert!(play.task(2).span().1 < play.task(1).span().1);

    let play = kitchen("me.turn_by(170); wait(0.4); me.idle(1).interrupt();").play(4.0);
    assert_near(play.agent("ada").pose.body_yaw, 170, 0.01);
}

#[test]
fn an_interruption_that_waits_lets_its_queue_go_on_until_then() {
    let play = kitchen(r#"me.idle(1).interrupt().wait_for(me.say("Hm.", 2)); me.idle(3);"#).play(5.0);
    let mut spans = [1, 2, 3].map(|id| play.task(id).span());
    spans.sort_by(|a, b| a.1.total_cmp(&b.1));
    assert_eq!(spans, [(0.0, 2.0), (2.0, 3.0), (0.0, 4.0)]);
}

#[test]
fn timeout_speed_and_within_shape_a_task() {
    let play = kitchen("me.idle(1); me.walk_to([0, 0, -40]).speed(0.5).timeout(2); me.idle(1).timeout(1);")
        .play(5.0);
    assert_eq!(
        (play.task(2).ended, play.task(2).reason.as_str()),
        (Some((3.0, TaskState::Failed)), "it timed out after 2 s")
    );
    assert!((-0.9..-0.5).contains(&play.position("ada").z) && play.task(3).state() == TaskState::Succeeded);

    assert_near(kitchen(r#"me.walk_to("door").within(2);"#).play(5.0).position("ada").z, -3, 0.02);
    assert_near(
        kitchen(r#"me.walk_to("bo").within(2);"#).play(5.0).position("ada").length(),
        5.0 - 2.0 - 0.24,
        0.03,
    );
    assert_near(kitchen("me.turn_by(90).speed(30);").play(5.0).task(1).span().1, 3, 0.1);
    assert_has(
        &kitchen("me.idle(1).within(2);").start().run(0.1).problem(),
        "`within` does not apply to idle",
    );
}

#[test]
fn a_bundle_runs_in_its_own_order_across_layers_and_agents() {
    let script = r#"let last = me.idle(1); let first = me.idle(2);
        let all = bundle([first, agent("bo").play("nod", 1), last]);
        all.wait_for(me.say("Go.", 1)); print(wait(all)); print(time());"#;
    let play = kitchen(script).play(6.0);
    assert_eq!([2, 3, 1].map(|id| play.task(id).span()), [(1.0, 3.0), (3.0, 4.0), (4.0, 5.0)]);
    assert_eq!(play.prints(), ["true", "5.0"]);
}

#[test]
fn a_bundle_stops_at_its_first_failure_and_takes_its_tasks_along_when_cancelled() {
    use TaskState::{Cancelled, Failed, Succeeded};
    let play = kitchen(r#"bundle([me.idle(1), me.drop("pear"), me.idle(1)]);"#).play(3.0);
    assert_eq!(states(&play), [Succeeded, Failed, Cancelled, Failed]);
    assert_eq!(play.task(4).reason, "ada's drop (task 2) failed: it is not holding `pear`");

    let play =
        kitchen("let b = bundle([me.idle(1), me.idle(1), me.idle(1)]); wait(1.5); b.cancel();").play(3.0);
    assert_eq!(states(&play), [Succeeded, Cancelled, Cancelled, Cancelled]);
    assert_eq!(
        states(&kitchen("bundle([me.idle(1), me.idle(5)]).timeout(2);").play(3.0)),
        [Succeeded, Cancelled, Failed]
    );
    assert_has(
        &kitchen("let a = me.idle(1); a.wait_for(bundle([a]));").play(0.1).task(1).reason,
        "a ring of waits",
    );
}

#[test]
fn cancelling_early_and_clearing_an_idle_agent_end_cleanly() {
    let play = kitchen("me.cancel_tasks(); let t = me.idle(1); t.cancel(); t.cancel(); me.stand(); me.cancel_tasks(); print(wait(me.stand()));").play(1.0);
    assert_eq!((play.task(1).started, play.prints()), (None, vec!["true"]));
    assert_eq!(states(&play), [TaskState::Cancelled, TaskState::Cancelled, TaskState::Succeeded]);
}
