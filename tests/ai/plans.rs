//! Carrying a plan out: the walk, the function, changes of mind, gaze, and reloads.

use lookalive_engine::{Reason, TaskState};

use crate::support::{ACTIONS, PLAN, Play, SCENE, SENSORS, Setup, assert_has, assert_near, data_keys};

const ADA: &str =
    r#"(name: "ada", sensors: ["test"], plan: "test", data: {"done": 0, "alarm": 0, "may": 1})"#;

/// `ada` wants `done`, by `visit` to the nearest pear, and more urgently no `alarm`, by `hide`.
fn plan(visit: &str) -> String {
    format!(
        r#"goals: [(name: "busy", cost: 50, conditions: [AtLeast("done", 1)]), (name: "safe", conditions: [AtMost("alarm", 0)])],
        actions: [(name: "hide", effects: [Decrease("alarm")]), (name: "visit", effects: [Increase("done")], target: "pear", enabled: [AtLeast("may", 1)], {visit})]"#
    )
}

fn actions(visit: &str) -> String {
    format!("fn hide() {{ wait(1); me.data.alarm = 0; }}\nfn visit(pear) {{ {visit} }}")
}

fn scene(ada: &str) -> String {
    let pears = r#"(name: "pear", at: (0, 1, 6), tags: ["pear"], item: true), (name: "other", at: (-8, 1, 0), tags: ["pear"], item: true)"#;
    format!(r#"script: "test", agents: [{ada}], targets: [{pears}]"#)
}

/// `script` is the scene's, in which `ada` is a variable.
fn errand(fields: &str, function: &str, script: &str) -> Setup {
    Setup::scene(&scene(ADA))
        .script(&format!(r#"let ada = agent("ada"); {script}"#))
        .sensors(&(data_keys("done alarm may") + r#"(key: "pear", sense: Closest("pear"))"#), "")
        .plan(&plan(fields), &actions(function))
}

const REPORT: &str =
    "let gap = pear.position - me.position; gap.y = 0; print(pear); print(gap.length()); me.data.done = 1;";

#[track_caller]
fn assert_visited(play: &Play, pear: &str, least: f64, most: f64) {
    let [visited, gap] = play.prints()[..] else { panic!("{:?}", play.prints()) };
    assert!(visited == pear && (least..=most).contains(&gap.parse().unwrap()), "{visited} {gap}");
}

#[test]
fn the_agent_walks_to_within_range_performs_once_and_is_not_restarted_by_resolving() {
    for (fields, range) in [("", 0.5), ("range: 3", 3.0)] {
        let play =
            errand(fields, REPORT, "wait(1); assert(ada.goal == `busy` && ada.action == `visit`);").play(9.0);
        assert_visited(&play, "pear", range - 0.2, range);
        assert_eq!(play.actions("ada"), ["visit started", "visit succeeded"]);
        assert_eq!(
            (play.task(1).state(), play.task(2).started, play.agent("ada").action),
            (TaskState::Succeeded, None, None)
        );
        assert!(play.sensings("ada", "done").len() >= 9);
    }
}

#[test]
fn a_target_that_moves_is_followed_and_kept_though_another_is_now_nearer() {
    for speed in [0.7, 20.0] {
        let script = format!(
            r#"wait(1); target("other").position = [1, 1, 2]; target("pear").move_to([20, 1, 6], {speed});"#
        );
        let play = errand("", REPORT, &script).play(25.0);
        assert_visited(&play, "pear", 0.0, 0.5);
        assert_eq!(play.actions("ada").len(), 2);
    }
}

#[test]
fn a_lost_target_or_condition_makes_the_agent_resolve_at_once() {
    let taken = r#"wait(add_agent(#{name: "bo", at: [0.5, 0, 6]}).pick_up("pear"));"#;
    let losses = [
        (r#"target("pear").remove();"#, "its target was removed"),
        (taken, "bo took its target"),
        (
            "ada.data.may = 0; target(`pear`).tags = []; start(|| { wait(1); ada.data.may = 1; });",
            r#"AtLeast("may", 1) no longer holds"#,
        ),
    ];
    for (loss, reason) in losses {
        let play = errand(
            "",
            REPORT,
            &format!("wait(0.3); {loss} ada.data.lost_at = time(); wait(0); assert(ada.position.z < 3);"),
        )
        .play(15.0);
        assert_visited(&play, "other", 0.0, 0.5);
        let (time, end) = &play.timed_actions("ada")[1];
        assert_eq!(*end, format!("visit cancelled: {reason}"));
        assert_eq!(
            play.stage.simulation().data(play.id("ada")).unwrap()["lost_at"],
            lookalive_engine::Datum::Number(*time)
        );
    }
}

#[test]
fn a_more_urgent_goal_ends_a_walk_within_a_second_and_a_performance_only_if_interruptible() {
    let alarm_at = |seconds: f64, fields: &str| {
        let function = r#"start(|| { wait(3); print("strand"); }); wait(me.idle(4)); me.data.done = 1;"#;
        let play = errand(fields, function, &format!("wait({seconds}); ada.data.alarm = 1;")).play(4.5);
        (play.timed_actions("ada")[1].clone(), play.prints().len(), play.task(1).state())
    };
    let given_up = ((1.0, "visit cancelled: `hide` comes first".to_owned()), 0, TaskState::Cancelled);
    assert_eq!(alarm_at(0.5, ""), given_up);
    assert_eq!(alarm_at(0.5, "range: 9"), ((4.0, "visit succeeded".to_owned()), 1, TaskState::Succeeded));
    let ((time, end), _, idle) = alarm_at(0.5, "range: 9, interruptible: true");
    assert_eq!(((time, end), 0, idle), given_up);
}

#[test]
fn with_no_action_the_agent_says_so_once_and_keeps_trying() {
    let mut play = errand("", REPORT, "ada.data.may = 0; wait(4.5); ada.data.may = 1;")
        .options(|options| options.explain = false)
        .play(4.9);
    assert_eq!((play.resolves().len(), play.actions("ada").len()), (1, 0));
    assert_eq!(play.run(1.0).timed_actions("ada"), [(5.0, "visit started".into())]);
}

#[test]
fn an_action_that_fails_gives_its_reason_and_rests() {
    let failures = [
        ("false", "its function returned false"),
        ("me.pick_up(pear)", "its pick_up failed: "),
        ("if !wait(me.pick_up(pear)) { return false; }", "its pick_up failed: "),
    ];
    for (function, reason) in failures {
        let play = errand("range: 9, retry_after: 2.5", function, "").play(6.0);
        let actions = play.timed_actions("ada");
        assert_has(&actions[1].1, &format!("visit failed: {reason}"));
        assert_eq!(actions.len(), 6);
        assert_near(actions[2].0 - actions[1].0, 2.5, 1e-6);
    }
}

#[test]
fn a_target_that_cannot_be_reached_fails_the_action() {
    let play =
        errand("", REPORT, r#"target("other").remove(); target("pear").position = [0, 1, 90];"#).play(0.5);
    assert_has(&play.actions("ada")[1], "visit failed: there is no way there");
}

#[test]
fn an_error_in_a_function_is_reported_once_takes_its_tasks_back_and_is_mended_by_a_save() {
    for (function, message) in [
        ("me.idle(9);\nthrow time();", "scripts/actions.rhai:3:1: 0.0"),
        ("me.idle(9); loop {}", "1000000 operations"),
    ] {
        let mut play = errand("range: 9", function, "").start();
        assert_has(&play.run(3.5).problem(), message);
        assert_eq!(
            (play.errors().len(), play.actions("ada").len(), play.task(1).state()),
            (1, 8, TaskState::Cancelled)
        );
        play.save(ACTIONS, &actions(REPORT)).run(0.1).assert_no_problems();
        assert_visited(&play, "pear", 6.0, 6.0);
    }
}

#[test]
fn a_function_hears_events_its_action_lasts_as_long_as_its_tasks_and_what_it_adds_stays() {
    let function =
        r#"print(wait_event("go")); add_target(#{name: "core"}); me.say("Done.", 2); me.data.done = 1;"#;
    let play = errand("range: 9", function, r#"wait(1); ada.send("go", 7);"#).play(4.0);
    assert_eq!((play.prints(), play.task(1).state()), (vec!["7"], TaskState::Succeeded));
    assert!(play.stage.simulation().find("core").is_some());
    assert_eq!(play.timed_actions("ada")[1], (play.task(1).span().1, "visit succeeded".into()));
}

#[test]
fn a_script_on_the_same_agent_shares_its_queues_with_the_plan() {
    let play = errand("speed: 3", REPORT, "ada.idle(2);").play(6.0);
    assert_eq!((play.task(1).span().1, play.task(2).span().0), (2.0, 2.0));
    assert_visited(&play, "pear", 0.0, 0.5);
}

#[test]
fn removing_the_agent_ends_its_action_and_its_function() {
    let play = errand("range: 9", "wait(2); print(`late`);", "wait(1); ada.remove();").play(3.0);
    assert_eq!(
        (play.actions("ada")[1].as_str(), play.prints().len()),
        ("visit cancelled: the agent was removed", 0)
    );
}

#[test]
fn the_target_draws_the_gaze_on_setting_off_and_again_on_arriving() {
    let setup = errand(
        "",
        REPORT,
        r#"target("pear").position = [6, 1, 0]; add_target(#{name: "rival", at: [8, 1.6, 1], importance: 10});"#,
    );
    let mut play = setup.clone().keen("").start();
    let trace = play.trace("ada", 5.0);
    let intents: Vec<_> = play.looks("ada").into_iter().filter(|look| look.why == Reason::Intent).collect();
    assert_eq!(intents.iter().map(|look| look.at.as_str()).collect::<Vec<_>>(), ["pear", "pear"]);
    assert_eq!((intents[0].time, intents[1].candidate("pear").task_relevance), (0.0, 1.0));
    assert_near(trace[(intents[1].time * 60.0) as usize].pose.position.x, 4.05, 0.15);
    // The eyes are there before the body has turned.
    let trace = setup.clone().start().trace("ada", 1.0);
    let early = trace.iter().map(|ada| ada.pose).find(|pose| pose.gaze.yaw > 85.0).unwrap();
    assert!(early.body_yaw < 70.0, "{early:?}");
    let unmoved = setup.personality("interest: (task_relevance: 0)").play(5.0);
    assert!(unmoved.looks("ada").iter().all(|look| look.why != Reason::Intent));
}

#[test]
fn a_saved_plan_resolves_again_and_restarts_only_an_action_that_was_edited() {
    let saved = |path: &str, text: &str| {
        let mut play = errand("range: 9", "wait(5);", "").play(1.0);
        play.save(path, text).run(0.1).assert_no_problems();
        play.actions("ada")[1..].join(", ")
    };
    let file = |fields: String| format!(r#"(script: "actions", {fields})"#);
    let restarted = "visit cancelled: its plan was reloaded, visit started";
    assert_eq!(saved(PLAN, &file(plan("range: 9").replace("cost: 50", "cost: 40"))), "");
    assert_eq!(saved(PLAN, &file(plan("range: 8"))), restarted);
    assert_eq!(saved(ACTIONS, &actions("wait(6);")), restarted);
    let urgent = plan("range: 9").replace(r#"AtMost("alarm", 0)"#, r#"AtMost("alarm", -1)"#);
    assert_eq!(saved(PLAN, &file(urgent)), "visit cancelled: `hide` comes first, hide started");
    let apples =
        format!(r#"(keys: [{} (key: "pear", sense: Closest("apple"))])"#, data_keys("done alarm may"));
    assert_eq!(saved(SENSORS, &apples), "visit cancelled: its target's sensor was reloaded");
    assert_eq!(saved(SENSORS, &apples.replace("apple", "pear")), "");
    let planless = format!("({})", scene(&ADA.replace(r#"plan: "test","#, "")));
    assert_eq!(saved(SCENE, &planless), "visit cancelled: the scene gave the agent another plan");
}

#[test]
fn a_broken_plan_leaves_the_last_good_one_playing() {
    let mut play = errand("", REPORT, "").play(1.0);
    play.save(PLAN, "Plan(goals: [").run(6.0);
    assert_eq!((play.reloads(), play.stage.problems().len()), (vec![(PLAN, false)], 1));
    assert_visited(&play, "pear", 0.0, 0.5);
}

#[test]
fn a_target_that_is_out_of_reach_gives_way_to_the_next_closest() {
    let function = "if !wait(me.pick_up(pear)) { return false; } print(pear); me.data.done = 1;";
    let play = errand("", function, r#"target("pear").position = [0, 5, 2];"#).play(15.0);
    assert_eq!(play.prints(), ["other"], "{:?}", play.timed_actions("ada"));
}

#[test]
fn an_action_may_have_the_name_of_a_task_or_of_wait() {
    let plan = r#"goals: [(name: "busy", conditions: [AtLeast("done", 1)])], actions: [(name: "wait", effects: [Increase("alarm")]),
        (name: "pick_up", conditions: [AtLeast("alarm", 1)], effects: [Increase("done")], target: "pear")]"#;
    let functions = "fn wait(target) { wait(2); me.data.alarm = 1; } fn pick_up(it) { wait_until(|| wait(me.pick_up(it))); me.data.done = 1; }";
    let play = errand("", "", "").plan(plan, functions).play(9.0);
    assert_eq!(
        play.actions("ada"),
        ["wait started", "wait succeeded", "pick_up started", "pick_up succeeded"]
    );
    assert_eq!(play.timed_actions("ada")[1].0, 2.0);
}

#[test]
fn an_action_that_never_moves_its_key_gets_one_warning_and_one_that_does_so_slowly_none() {
    let warnings = |script: &str, function: &str| errand("range: 9", function, script).play(2.0).errors();
    let [warning] = &warnings("", "me.data.dun = 1;")[..] else { panic!() };
    assert_has(
        warning,
        "warning: configs/plans/test.ron:2:72: `visit` has succeeded 10 times in a row, but `done` is still 0",
    );
    assert_has(&warnings("ada.data.done = ();", "")[0], "`done` is still missing");
    assert_eq!(warnings("ada.data.done = -30;", "me.data.done += 0.25;"), [""; 0]);
}

const CUP_KEYS: &str = r#"(key: "cups", sense: Holding("cup")), (key: "cup", sense: Closest("cup")), (key: "known", sense: Closest("cup", true))"#;

/// `ada` wants a cup, and there is one 18 m ahead.
fn thirsty(script: &str, action: &str, function: &str) -> Setup {
    let scene = r#"agents: [(name: "ada", script: "test", sensors: ["test"], plan: "test"), (name: "bo", at: (-2, 0, 0))],
        targets: [(name: "far", at: (0, 0.15, 18), item: true, tags: ["cup"])],
        obstacles: [(name: "wall", at: (9, 1.5, 10), shape: Box(size: (6, 3, 0.2)))]"#;
    let plan = format!(
        r#"goals: [(name: "has", conditions: [AtLeast("cups", 1)])], actions: [(name: "take", effects: [Increase("cups")], {action})]"#
    );
    Setup::scene(scene)
        .script(script)
        .sensors(CUP_KEYS, "")
        .plan(&plan, &format!("fn take(cup) {{ {function} }}"))
        .hz(20)
}

#[test]
fn an_action_whose_tasks_wait_behind_a_scripts_fails_with_the_reason_and_is_done_once_the_way_is_free() {
    let script = r#"let task = me.follow("bo", 1.5); wait(15); task.cancel();"#;
    for (action, function, task) in
        [(r#"target: "cup""#, "me.pick_up(cup)", "walk_to"), ("", r#"me.fetch("far")"#, "fetch")]
    {
        let play = thirsty(script, action, function).play(40.0);
        let failure = format!("take failed: its {task} has waited 10 s behind follow(bo, 1.5)");
        assert_eq!(play.actions("ada"), ["take started", &failure, "take started", "take succeeded"]);
        let warnings = play.errors();
        assert_eq!(warnings.len(), 1);
        assert!(
            warnings[0].starts_with("warning: configs/plans/test.ron:1:")
                && warnings[0].contains("behind follow")
        );
    }
}

#[test]
fn an_interruptible_action_turns_to_a_far_nearer_target_and_to_no_other() {
    for (z, is_interruptible, turns) in [(5, true, true), (15, true, false), (5, false, false)] {
        let script = format!(
            r#"wait(1.5); add_target(#{{name: "near", at: [0.8, 0.15, {z}], item: true, tags: ["cup"]}});"#
        );
        let action = format!(r#"target: "cup", interruptible: {is_interruptible}"#);
        let play = thirsty(&script, &action, "me.pick_up(cup)").play(if z == 15 { 9.0 } else { 20.0 });
        let has_turned = play.actions("ada").contains(&"take cancelled: another target is far nearer".into());
        assert_eq!((has_turned, play.position("ada").z < 6.0), (turns, turns), "{z} {is_interruptible}");
    }
}

#[test]
fn a_target_that_was_only_seen_is_not_followed_once_it_has_moved_out_of_sight() {
    let script =
        r#"let cup = target("far"); cup.position = [0, 0.15, 9]; wait(2); cup.position = [9, 0.15, 11];"#;
    let mut play = thirsty(script, r#"target: "known""#, "me.pick_up(cup)").play(20.0);
    assert_eq!(play.actions("ada"), ["take started", "take cancelled: its target has moved out of sight"]);
    assert_eq!(["known", "cup"].map(|key| play.sense("ada", key)), ["()", "far"]);
}
