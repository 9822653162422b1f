//! Queues, waits and the actions.

use lookalive_engine::glam::vec3;
use lookalive_engine::{Reason, TaskState};

use crate::support::{STARING, Setup, assert_has, assert_near, degrees_apart};

#[test]
fn a_task_waits_for_one_on_another_layer() {
    let script = r#"
        let shake = me.play("shake_head", 10);
        me.idle(2).layer("left_arm");
        me.play("wave", 5).layer("left_arm");
        me.play("wave", 5).layer("left_arm").wait_for(shake);"#;
    for hz in [10, 60, 1000] {
        let play = Setup::ada(script).hz(hz).play(16.0);
        assert_eq!(
            [1, 2, 3, 4].map(|id| play.task(id).span()),
            [(0.0, 10.0), (0.0, 2.0), (2.0, 7.0), (10.0, 15.0)]
        );
    }
}

#[test]
fn a_higher_priority_goes_first_but_displaces_nothing() {
    let script = "for x in 1..=3 { me.walk_to([x, 0, 5]); } me.walk_to([0, 0, 1]).priority(5);
        wait(0.5); me.idle(1).priority(9);";
    let play = Setup::ada(script).play(20.0);
    let spans = [4, 5, 1, 2, 3].map(|id| play.task(id).span());
    assert_eq!(spans[0].0, 0.0);
    assert!(spans.windows(2).all(|pair| pair[0].1 == pair[1].0), "{spans:?}");
    assert_eq!(play.agent("ada").pose.position, vec3(3.0, 0.0, 5.0));
}

#[test]
fn a_waiting_task_holds_its_queue_and_may_wait_for_several_agents() {
    let script = r#"
        let long = agent("bo").idle(3);
        me.idle(1).wait_for([me.play("nod", 2), long]);
        me.idle(1);"#;
    let play = Setup::ada(script).play(6.0);
    let mut starts = [1, 2, 3, 4].map(|id| play.task(id).span().0);
    starts.sort_by(f64::total_cmp);
    assert_eq!(starts, [0.0, 0.0, 3.0, 4.0]);
}

#[test]
fn turns_end_facing_a_thing_a_point_and_an_angle_and_tilt_nothing() {
    let fields = r#"agents: [(name: "ada", at: (50, 0, 50), script: "test", gaze_active: false)],
        targets: [(name: "thing", at: (53, 1, 50)), (name: "star", at: (47, 500, 47)), (name: "zenith", at: (50, 500, 50))]"#;
    let turns = [
        (r#"turn_to("thing")"#, 90.0),
        ("turn_to([50, 0, 40])", 180.0),
        ("turn_by(-30)", -30.0),
        ("turn_by(450)", 90.0),
        (r#"turn_to("star")"#, -135.0),
        (r#"turn_to("zenith")"#, 0.0),
    ];
    for (turn, yaw) in turns {
        let play = Setup::scene(fields)
            .script(&format!("me.{turn};"))
            .personality(&STARING.replace("sway: 0", "sway: 0, joins_above: 0"))
            .play(4.0);
        let pose = play.agent("ada").pose;
        assert_eq!(play.task(1).state(), TaskState::Succeeded);
        assert!(
            degrees_apart(pose.body_yaw, yaw) < 0.01 && degrees_apart(pose.head.yaw, yaw) < 0.01,
            "{turn}: {pose:?}"
        );
        assert_eq!((pose.position, pose.head.pitch), (vec3(50.0, 0.0, 50.0), 0.0));
    }
}

#[test]
fn a_walk_ends_on_a_marker_with_its_yaw_or_beside_a_thing_facing_it() {
    let fields = r#"agents: [(name: "ada", script: "test", walk_speed: 2)],
        markers: [(name: "door", at: (0, 0, 10), yaw: 90), (name: "spot", at: (-4, 0, 0))],
        obstacles: [(name: "cube", at: (6, 1, 0), shape: Box(size: (2, 2, 2)))]"#;
    for (place, end, yaw) in [
        ("door", vec3(0.0, 0.0, 10.0), 90),
        ("spot", vec3(-4.0, 0.0, 0.0), -90),
        ("cube", vec3(4.4, 0.0, 0.0), 90),
    ] {
        let mut play = Setup::scene(fields).script(&format!(r#"me.walk_to("{place}");"#)).start();
        let trace = play.trace("ada", 8.0);
        let fastest = trace
            .windows(2)
            .map(|pair| pair[0].pose.position.distance(pair[1].pose.position))
            .fold(0.0, f32::max);
        assert_near(fastest * 60.0, 2, 0.001);
        assert!(play.agent("ada").pose.position.abs_diff_eq(end, 1e-3), "{:?}", play.agent("ada"));
        assert_near(play.agent("ada").pose.body_yaw, yaw, 0.01);
        assert_eq!(play.task(1).state(), TaskState::Succeeded);
    }
}

#[test]
fn walks_and_turns_catch_up_with_a_moving_thing() {
    let fields = r#"agents: [(name: "ada", script: "test")],
        targets: [(name: "cat", at: (0, 0.2, -3), route: (points: [(45, 0.2, -3)], speed: 0.8))]"#;
    for hz in [10, 1000] {
        let script = r#"assert(wait(me.turn_to("cat"))); assert(wait(me.walk_to("cat"))); print(distance(me, "cat") < 1.5);"#;
        assert_eq!(Setup::scene(fields).script(script).hz(hz).play(15.0).prints(), ["true"]);
    }
}

#[test]
fn routes_keep_their_speed_round_corners_and_repeat() {
    let at = |repeat: bool, seconds: f64| {
        let route = format!("points: [(3, 0, 0), (3, 0, 4)], speed: 2, start_after: 1, repeat: {repeat}");
        let play = Setup::scene(&format!(r#"targets: [(name: "t", route: ({route}))]"#)).play(seconds);
        (play.stage.simulation().thing(play.id("t")).unwrap().position * 100.0).round() / 100.0
    };
    assert_eq!(
        [at(false, 1.0), at(false, 3.0), at(false, 20.0)],
        [vec3(0.0, 0.0, 0.0), vec3(3.0, 0.0, 1.0), vec3(3.0, 0.0, 4.0)]
    );
    assert_eq!(at(true, 8.0), vec3(2.0, 0.0, 0.0));
}

#[test]
fn gaze_for_switches_gaze_off_at_its_end_even_if_it_was_on_or_is_cancelled() {
    let script = "let t = me.gaze_for(1); wait(0.5); print(me.gaze_active); wait(t); print(me.gaze_active);
        wait(me.gaze_on()); print(me.gaze_active);
        let unstarted = me.gaze_for(1); unstarted.cancel(); print(me.gaze_active);
        t = me.gaze_for(9); wait(1); t.cancel(); print(me.gaze_active);";
    assert_eq!(Setup::ada(script).play(4.0).prints(), ["true", "false", "true", "true", "false"]);
}

#[test]
fn look_at_works_with_gaze_off_and_fails_if_its_thing_goes() {
    let script =
        r#"me.gaze_off(); me.look_at("bo", 1); me.look_at("vase", 5); wait(2); target("vase").remove();"#;
    let play = Setup::ada(script).play(3.0);
    let looks: Vec<_> = play.looks("ada").into_iter().map(|look| (look.time, look.at, look.why)).collect();
    assert_eq!(
        looks,
        [
            (0.0, "bo".into(), Reason::Override),
            (1.0, "vase".into(), Reason::Override),
            (2.0, "".into(), Reason::GazeOff)
        ]
    );
    assert_eq!(
        (play.task(3).state(), play.task(3).reason.as_str()),
        (TaskState::Failed, "the thing that it is about was removed")
    );
}

#[test]
fn a_waiter_is_released_when_what_it_waits_for_is_cancelled_or_loses_its_agent() {
    for (change, reason) in
        [("long.cancel()", "cancelled it"), ("bo.remove()", "removed"), ("bo.cancel_tasks()", "cancelled it")]
    {
        let script = format!(
            r#"let bo = agent("bo"); let long = bo.walk_to([3, 0, 45]); me.idle(1).wait_for(long); wait(2); {change}; print(wait(long));"#
        );
        let play = Setup::ada(&script).play(4.0);
        assert_eq!(
            (play.task(1).ended, play.task(2).span()),
            (Some((2.0, TaskState::Cancelled)), (2.0, 3.0))
        );
        assert_has(&play.task(1).reason, reason);
        assert_eq!(play.prints(), ["false"]);
    }
}

#[test]
fn a_cancelled_walk_stops_where_it_is() {
    let mut play = Setup::ada("let walk = me.walk_to([0, 0, 45]); wait(2); walk.cancel();").play(2.0);
    let stopped = play.agent("ada").pose.position;
    assert_eq!(play.run(2.0).agent("ada").pose.position, stopped);
}

#[test]
fn a_script_may_remove_its_own_agent() {
    let script = r#"let walk = me.walk_to("vase"); wait(1); me.remove(); print(walk.state); print(me.exists); wait(1); print("never");"#;
    let play = Setup::ada(script).play(4.0);
    assert_eq!((play.prints(), play.stage.simulation().find("ada")), (vec!["cancelled", "false"], None));
}

#[test]
fn rings_of_waits_fail_with_their_names_and_nothing_hangs() {
    let rings = [
        ("let a = me.idle(1); a.wait_for(a);", 1, "a ring of waits: ada's idle (task 1) waits for itself"),
        (
            "let a = me.idle(1); let b = me.turn_by(9); a.wait_for(b);",
            2,
            "a ring of waits: ada's idle (task 1) waits for ada's turn_by (task 2), which is queued behind ada's idle (task 1)",
        ),
        (
            r#"let a = me.idle(1); let b = agent("bo").idle(1).wait_for(a); let c = me.play("nod").wait_for(b); a.wait_for(c);"#,
            3,
            "a ring of waits: ada's idle (task 1) waits for ada's play (task 3), \
             which waits for bo's idle (task 2), which waits for ada's idle (task 1)",
        ),
    ];
    for (script, count, reason) in rings {
        let play = Setup::ada(&format!("{script} print(wait(a)); print(wait(me.idle(1)));")).play(2.0);
        for task in (1..=count).map(|id| play.task(id)) {
            assert_eq!(
                (task.started, task.ended, task.reason.as_str()),
                (None, Some((0.0, TaskState::Failed)), reason)
            );
        }
        assert_eq!(play.prints(), ["false", "true"]);
    }
}

#[test]
fn a_ring_spares_tasks_that_only_stand_in_its_queue_and_may_be_closed_by_a_priority() {
    let script = r#"let a = me.idle(1); let nod = me.play("nod", 1); me.idle(1).wait_for(nod); let c = me.idle(1); a.wait_for(c);"#;
    let play = Setup::ada(script).play(3.0);
    assert_eq!(
        [1, 3, 4].map(|id| play.task(id).state()),
        [TaskState::Failed, TaskState::Succeeded, TaskState::Failed]
    );

    let play =
        Setup::ada("me.idle(5); let a = me.idle(1); let b = me.idle(1).wait_for(a); wait(1); b.priority(1);")
            .play(2.0);
    assert_eq!([2, 3].map(|id| play.task(id).ended), [Some((1.0, TaskState::Failed)); 2]);
}

#[test]
fn two_layers_cannot_move_one_agent_at_once() {
    let play = Setup::ada(r#"me.walk_to([0, 0, 1]); me.turn_by(90).layer("left_leg");"#).play(3.0);
    assert_eq!(play.task(1).state(), TaskState::Succeeded);
    assert_eq!(play.task(2).reason, "ada's walk_to (task 1) on the layer base is moving the agent");
}
