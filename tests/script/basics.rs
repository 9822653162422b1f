//! What scripts can say.

use crate::support::Setup;

#[track_caller]
fn prints(script: &str) -> String {
    Setup::ada(script).play(12.0).prints().join(" | ")
}

#[test]
fn a_script_pauses_inside_loops_functions_closures_and_try() {
    let script = "
        fn pause(seconds) { wait(seconds); `${me.name} ${time()}` }
        for seconds in [1, 0.5] { print(pause(seconds)); }
        print([1, 2].map(|seconds| pause(seconds)));
        try { wait(1); throw \"late\"; } catch (why) { wait(0.5); print(`${why} ${time()}`); }";
    assert_eq!(prints(script), r#"ada 1.0 | ada 1.5 | ["ada 2.5", "ada 4.5"] | late 6.0"#);
}

#[test]
fn waiting_for_tasks_loses_no_tick() {
    assert_eq!(prints("for i in 0..10 { wait(me.idle(1)); } print(time());"), "10.0");
    assert_eq!(prints("wait_for(me.idle(1)); me.idle(1).wait(); wait([]); print(time());"), "2.0");
}

#[test]
fn wait_tells_whether_all_succeeded_and_wait_any_gives_the_first_to_end() {
    let script = r#"
        let long = me.idle(5); let short = agent("bo").idle(2);
        print(long.state);
        print(wait_any([long, short]) == short); print(time());
        print(`${long.state} ${long.done} ${long.reason == ()}`);
        print(wait([short])); long.cancel(); print(wait([short, long])); print(long.reason);"#;
    assert_eq!(
        prints(script),
        "queued | true | 2.0 | started false true | true | false | a script cancelled it"
    );
}

#[test]
fn wait_until_sees_variables_and_me_and_may_time_out() {
    let script = "let walk = me.walk_to([0, 0, 9]); let line = 2;
        print(wait_until(|| me.position.z > line && !walk.done)); print(me.position.z < 2.03);
        let start = time(); print(wait_until(|| false, 1.5)); print((time() - start - 1.5).abs() < 1e-9);";
    assert_eq!(prints(script), "true | true | false | true");
}

#[test]
fn a_task_starts_only_at_the_next_pause_and_outlives_its_script() {
    let play = Setup::ada("let t = me.idle(2); print(t.state); t.priority(1);").play(3.0);
    assert_eq!((play.prints(), play.task(1).span()), (vec!["queued"], (0.0, 2.0)));
}

#[test]
fn a_place_is_a_name_a_handle_a_vector_or_an_array_and_integers_serve() {
    let script = r#"for place in ["bo", agent("bo"), vec3(3, 0, 0), [3.0, 0, 0], me.position + vec3(1, 0, 0) * 3] {
        print(distance(me, place)); }"#;
    assert_eq!(prints(script), ["3.0"; 5].join(" | "));
    assert_eq!(prints("print(me.position == [0, 0, 0.0]); print([0, 0] != me.position);"), "true | true");
}

#[test]
fn properties_can_be_set_through_me_a_variable_or_a_call() {
    let script = r#"
        fn raise() { me.importance += 2; }
        raise(); print(me.importance);
        let vase = target("vase"); vase.position.x = 0.1; vase.tags += "blue"; print(`${vase.position} ${vase.tags}`);
        target("vase").importance = 10; target ( `va${"se"}` ).importance -= (1 + 2); print(vase.importance);
        agent("bo").data.seen = [vase, 1.5]; agent("bo").position.z += 1; print(`${agent("bo").data} ${agent("bo").position}`);
        me.data.alarms = (me.data.alarms ?? 0) + 1; me.data.alarms += 1; print(me.data.alarms);
        me.gaze_override = vase; print(me.gaze_override.name); print(me.name.len()); print(me.tags.contains("x"));"#;
    let expected = r#"3.0 | (0.1, 1.6, 3) ["art", "blue"] | 7.0 | #{"seen": [vase, 1.5]} (3, 0, 1) | 2 | vase | 3 | false"#;
    assert_eq!(prints(script), expected);
}

#[test]
fn a_script_reads_gaze_and_switches_personality() {
    let script = r#"print(me.looking_at == ()); let name = "keen"; me.personality = name; wait(1);
        print(`${me.personality} ${me.looking_at} ${me.looking_at == target("vase")}`);"#;
    let play = Setup::ada(script).keen("pick: Ranked(idle: 1)").play(2.0);
    assert_eq!(play.prints(), ["true", "keen vase true"]);
}

#[test]
fn the_scene_s_script_runs_first_and_finds_things_by_tag_with_their_data() {
    let fields = r#"script: "test", targets: [(name: "b", tags: ["x"]), (name: "a", tags: ["x"]), (name: "c")],
        agents: [(name: "zed", script: "own", tags: ["x"]), (name: "al", script: "own",
            data: {"n": 80, "f": 0.5, "t": "hi", "on": true, "v": (1, 2, 3), "l": [1, {"k": ()}]})]"#;
    let script =
        r#"print(`${agents()} ${agents("x")} ${targets("x")} ${targets()}`); print(agent("al").data);"#;
    let play = Setup::scene(fields).script(script).file("scripts/own.rhai", "print(me);").play(0.1);
    let data = r#"#{"f": 0.5, "l": [1, #{"k": ()}], "n": 80, "on": true, "t": "hi", "v": (1, 2, 3)}"#;
    assert_eq!(play.prints(), ["[al, zed] [zed] [a, b] [a, b, c]", data, "al", "zed"]);
}

#[test]
fn imports_nest_and_their_functions_see_me_and_may_wait() {
    let play = Setup::ada(r#"import "lib/outer" as outer; print(outer::rest(outer::PAUSE));"#)
        .file(
            "scripts/lib/outer.rhai",
            r#"import "inner" as inner; export const PAUSE = 2; fn rest(s) { inner::nap(s) }"#,
        )
        .file("scripts/inner.rhai", "fn nap(seconds) { wait(me.idle(seconds)); `${me.name} ${time()}` }")
        .play(3.0);
    assert_eq!(play.prints(), ["ada 2.0"]);
}

#[test]
fn a_closure_in_a_map_is_called_as_a_method() {
    assert_eq!(prints("let o = #{greet: |x| x + 1}; o.wave = || 5; print(o.greet(1) + o.wave());"), "7");
}

#[test]
fn random_numbers_follow_the_seed_and_keep_their_range() {
    let script =
        "for i in 0..200 { let x = random(2, 3); assert(x >= 2 && x < 3 && random() < 1); } print(random());";
    let drawn = |seed| Setup::ada(script).seed(seed).play(0.1).prints().concat();
    assert!(drawn(1) == drawn(1) && drawn(1) != drawn(2));
}
