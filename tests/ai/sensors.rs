//! Keys, scopes, timers and the built-in sensors.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Datum, Name};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::{FUNCTIONS, SENSORS, Setup, assert_has, data_keys};

/// `ada` at the origin runs this script. She and `bo` have the sensors.
fn pair(script: &str) -> Setup {
    let agents = r#"(name: "ada", sensors: ["test"], script: "test"), (name: "bo", at: (3, 0, 0), sensors: ["test"], tags: ["person"])"#;
    let pears = r#"(name: "near", at: (0, 1, 0.6), tags: ["pear"], item: true), (name: "far", at: (0, 1, -6), tags: ["pear"])"#;
    Setup::scene(&format!(
        r#"agents: [{agents}], targets: [{pears}], markers: [(name: "well", at: (9, 0, 9))]"#
    ))
    .script(script)
}

#[test]
fn once_runs_once_for_each_agent_late_arrivals_too_even_if_it_finds_nothing() {
    let script = r#"start(|| { wait(1); add_agent(#{name: "cy", at: [9, 0, 0], sensors: ["test"]}); });
        loop { for who in agents() { assert(who.sense("wolf") == ()); } wait(0.1); }"#;
    let play =
        pair(script).sensors(r#"(key: "wolf", sense: Closest(tag: "wolf"), timer: Once)"#, "").play(3.0);
    assert_eq!(["ada", "bo", "cy"].map(|agent| play.sensings(agent, "wolf")), [[0.0], [0.0], [1.1]]);
}

#[test]
fn an_interval_of_one_runs_at_zero_not_just_before_one_and_again_at_one() {
    let keys = r#"(key: "k", sense: OwnPosition, timer: Interval(1))"#;
    let play = pair(r#"me.sense("k"); wait(0.99); me.sense("k"); wait(0.01); me.sense("k");"#)
        .sensors(keys, "")
        .hz(100)
        .play(2.0);
    assert_eq!(play.sensings("ada", "k"), [0.0, 1.0]);
}

#[test]
fn agents_keep_separate_timers_a_global_key_runs_once_for_all_and_an_unneeded_key_never() {
    let keys = r#"(key: "own", sense: OwnPosition, timer: Interval(1)), (key: "all", scope: Global, sense: Count(tag: "pear")),
        (key: "unneeded", sense: ScriptValue("never"))"#;
    let script = r#"let bo = agent("bo");
        for turn in 0..4 { me.sense("own"); if turn > 0 { bo.sense("own"); } me.sense("all"); bo.sense("all"); wait(0.5); }"#;
    let play = pair(script).sensors(keys, r#"fn never() { throw "it ran"; }"#).play(3.0);
    assert_eq!((play.sensings("ada", "own"), play.sensings("bo", "own")), (vec![0.0, 1.0], vec![0.5, 1.5]));
    assert_eq!((play.sensings("", "all"), play.sensings("ada", "all")), (vec![0.0, 0.5, 1.0, 1.5], vec![]));
    assert!(play.sensings("ada", "unneeded").is_empty());
}

#[test]
fn a_custom_timer_is_given_the_age_and_asked_once_a_tick() {
    let functions = "fn due(age) { print(age); if age >= 0.3 { true } }";
    let keys = r#"(key: "k", sense: OwnPosition, timer: Custom("due"))"#;
    let play =
        pair(r#"loop { me.sense("k"); me.sense("k"); wait(0); }"#).sensors(keys, functions).hz(10).play(0.5);
    assert_eq!(
        (play.sensings("ada", "k"), play.prints()),
        (vec![0.0, 0.3], vec!["0.1", "0.2", "0.3", "0.1"])
    );
}

#[test]
fn created_runs_once_and_update_once_before_each_tick_s_sensing_and_all_share_this() {
    let functions = r#"
        fn created() { this.updates = 0; print("created"); }
        fn update() { this.updates += 1; this.pears = targets("pear"); print(`update ${time()}`); }
        fn updates(agent) { this.updates }
        fn last(agent, previous) { this.pears[-1] }"#;
    let keys =
        r#"(key: "updates", sense: ScriptValue("updates")), (key: "last", sense: ScriptTarget("last"))"#;
    let script = r#"wait(1); for turn in 0..2 { print(`${me.sense("updates")} ${agent("bo").sense("updates")} ${me.sense("last")}`); wait(1); }"#;
    let play = pair(script).sensors(keys, functions).play(4.0);
    assert_eq!(play.prints(), ["created", "update 1.0", "1 1 near", "update 2.0", "2 2 near"]);
}

#[test]
fn update_may_read_the_key_that_set_it_off() {
    let keys = r#"(key: "all", scope: Global, sense: Count(tag: "pear"))"#;
    let play = pair(r#"print(me.sense("all"));"#)
        .sensors(keys, r#"fn update() { print(sense("all") * 10); }"#)
        .play(1.0);
    assert_eq!((play.prints(), play.sensings("", "all")), (vec!["20", "2"], vec![0.0]));
}

#[test]
fn the_previous_target_is_handed_back() {
    let keys = r#"(key: "own", sense: ScriptTarget("own")), (key: "all", scope: Global, sense: ScriptTarget("all"))"#;
    let functions = r#"fn own(agent, previous) { (previous ?? agent.position) + vec3(1, 0, 0) }
        fn all(previous) { if previous == "near" { "far" } else { "near" } }"#;
    let mut play = pair("").sensors(keys, functions).start();
    let readings =
        [(); 3].map(|()| format!("{} {}", play.run(0.1).sense("bo", "own"), play.sense("bo", "all")));
    assert_eq!(readings, ["[4.0, 0.0, 0.0] near", "[5.0, 0.0, 0.0] far", "[6.0, 0.0, 0.0] near"]);
}

#[test]
fn a_world_key_is_a_number_whether_from_data_or_from_a_script() {
    let keys = data_keys("k") + r#"(key: "scripted", sense: ScriptValue("k"))"#;
    for (value, expected) in [
        ("true", "1"),
        ("false", "0"),
        ("2.9", "2.9"),
        ("-0.25", "-0.25"),
        ("3.0", "3"),
        ("7", "7"),
        ("()", "()"),
    ] {
        let mut play =
            pair(&format!("me.data.k = {value};")).sensors(&keys, "fn k(agent) { agent.data.k }").play(0.1);
        assert_eq!([play.sense("ada", "k"), play.sense("ada", "scripted")], [expected; 2]);
    }
}

#[test]
fn sensors_see_constants_imports_other_keys_and_me_but_no_other_top_level_line_runs() {
    let functions = r#"print("top"); let unused = me.name; const BASE = 100; const MORE = BASE + 20; import "lib" as lib;
        fn sum() { global::MORE + lib::double(me.sense("all")) + me.tags.len() + me.data.len() }"#;
    let keys =
        r#"(key: "sum", sense: ScriptValue("sum")), (key: "all", scope: Global, sense: Count("pear"))"#;
    let mut play =
        pair("").sensors(keys, functions).file("scripts/lib.rhai", "fn double(x) { 2 * x }").start();
    assert_eq!(play.sense("bo", "sum"), "125");
    assert_eq!(play.run(0.1).prints(), [""; 0]);
}

#[test]
fn held_items_are_neither_counted_nor_closest() {
    let keys = r#"(key: "held", sense: Holding(tag: "pear")), (key: "keys", sense: Holding("key")), (key: "left", sense: Count(tag: "pear")),
        (key: "nearby", sense: Count(tag: "pear", within: 3)), (key: "closest", sense: Closest(tag: "pear"))"#;
    let mut play = pair(r#"me.pick_up("near");"#).sensors(keys, "").start();
    let names = ["held", "keys", "left", "nearby", "closest"];
    assert_eq!(names.map(|key| play.sense("ada", key)), ["0", "0", "2", "1", "near"]);
    play.run(2.0);
    assert_eq!(names.map(|key| play.sense("ada", key)), ["1", "0", "1", "0", "far"]);
}

#[test]
fn an_agent_does_not_find_itself_and_ties_go_by_name() {
    let agents = [("d", 0), ("c", -2), ("b", 2)]
        .map(|(name, x)| format!(r#"(name: "{name}", at: ({x}, 0, 0), tags: ["x"], sensors: ["test"])"#));
    let keys = r#"(key: "closest", sense: Closest("x")), (key: "others", sense: Count("x")), (key: "all", scope: Global, sense: Count("x"))"#;
    let mut play = Setup::scene(&format!("agents: [{}]", agents.join(","))).sensors(keys, "").start();
    assert_eq!(["closest", "others", "all"].map(|key| play.sense("d", key)), ["b", "2", "3"]);
}

#[test]
fn a_target_that_is_removed_goes_missing_before_its_timer_is_up() {
    let keys = r#"(key: "closest", sense: Closest(tag: "pear"), timer: Interval(1))"#;
    let mut play = pair(r#"wait(0.2); target("near").remove();"#).sensors(keys, "").start();
    let readings = [0.0, 0.5, 0.5].map(|seconds| play.run(seconds).sense("ada", "closest"));
    assert_eq!(readings, ["near", "()", "far"]);
}

#[test]
fn a_closest_item_that_is_picked_up_goes_missing_before_its_timer_is_up() {
    let keys = r#"(key: "closest", sense: Closest(tag: "pear"), timer: Once)"#;
    let mut play = pair(r#"me.pick_up("near");"#).sensors(keys, "").start();
    assert_eq!([0.0, 2.0].map(|seconds| play.run(seconds).sense("ada", "closest")), ["near", "()"]);
}

#[test]
fn the_index_agrees_with_a_plain_search_as_things_move_go_and_change_tags() {
    let mut random = Pcg32::seed_from_u64(4);
    // Some lie a whole turn of the grid away, and so share its cells with the others.
    let point = |random: &mut Pcg32| {
        let far = if random.random_bool(0.2) { 384.0 } else { 0.0 };
        vec3(random.random_range(-30.0..30.0) + far, 0.5, random.random_range(-30.0..30.0))
    };
    let targets: String = (0..1100)
        .map(|index| format!(r#"(name: "t{index}", at: {}, tags: ["pear"]),"#, point(&mut random)))
        .collect();
    let keys = r#"(key: "closest", sense: Closest("pear")), (key: "all", sense: Count("pear")), (key: "near", sense: Count("pear", 12))"#;
    let mut play =
        Setup::scene(&format!(r#"agents: [(name: "ada", sensors: ["test"])], targets: [{targets}]"#))
            .sensors(keys, "")
            .start();
    let mut counted = Vec::new();
    for _ in 0..400 {
        let (ada, here) = (play.id("ada"), point(&mut random).with_y(0.0));
        let simulation = play.simulation();
        simulation.set_position(ada, here).unwrap();
        if let Some(thing) = simulation.find(&format!("t{}", random.random_range(0..300))) {
            match random.random_range(0..8) {
                0 => simulation.remove(thing),
                1..4 => simulation.teleport(thing, point(&mut random), 0.0).unwrap(),
                4..6 => simulation.set_tags(thing, vec!["plum".into()]).unwrap(),
                _ => simulation.set_tags(thing, vec!["ripe".into(), "pear".into()]).unwrap(),
            }
        }
        let pears = simulation
            .things()
            .filter(|thing| simulation.tags(thing.id).unwrap().contains(&Name::from("pear")));
        let mut pears: Vec<_> = pears.map(|pear| (pear.position.distance(here), pear.name)).collect();
        pears.sort_by(|a, b| a.0.total_cmp(&b.0));
        // What has been counted stays so for half a metre more.
        let near = pears.iter().filter(|pear| pear.0 <= if counted.contains(&pear.1) { 12.5 } else { 12.0 });
        counted = near.map(|pear| pear.1.clone()).collect();
        let expected = [pears[0].1.to_string(), pears.len().to_string(), counted.len().to_string()];
        assert_eq!(["closest", "all", "near"].map(|key| play.sense("ada", key)), expected);
        play.step();
    }
}

#[test]
fn random_points_are_reachable_spread_out_and_within_their_radius() {
    let scene = r#"ground: Plane(size: (30, 30)), obstacles: [(name: "fence", at: (11, 1, 0), shape: Box(size: (0.2, 2, 30)))],
        markers: [(name: "well", at: (9, 0, 9))], agents: [(name: "ada", at: (-5, 0, 0), sensors: ["test"])]"#;
    let keys = r#"(key: "own", sense: RandomPoint(radius: 4)), (key: "thing", sense: RandomPoint(radius: 4, around: "well")),
        (key: "point", sense: RandomPoint(4, (9, 0, 9))), (key: "key", sense: RandomPoint(radius: 4, around: "spot")), (key: "spot", sense: Place("well"))"#;
    let mut play = Setup::scene(scene).sensors(keys, "").start();
    for (key, centre) in [("own", vec3(-5.0, 0.0, 0.0))]
        .into_iter()
        .chain(["thing", "point", "key"].map(|key| (key, vec3(9.0, 0.0, 9.0))))
    {
        let points = (0..100).map(|_| {
            play.step();
            let Some(Datum::Vector(point)) = play.stage.sense(play.agent("ada").id, key) else {
                panic!("{key}")
            };
            assert!(point.distance(centre) < 4.02 && point.x < 10.9 && point.y == 0.0, "{key} {point}");
            point - centre
        });
        let reach =
            points.fold((Vec3::ZERO, Vec3::ZERO), |(least, most), point| (least.min(point), most.max(point)));
        assert!(reach.0.x < -3.0 && reach.0.z < -3.0 && reach.1.z > 3.0, "{key} {reach:?}");
    }
}

#[test]
fn a_save_senses_changed_keys_afresh_and_the_others_keep_value_and_age() {
    let keys = |tag: &str| {
        format!(
            r#"(key: "edited", sense: Count("{tag}"), timer: Once), (key: "kept", sense: OwnPosition, timer: Interval(3)),
            (key: "scripted", sense: ScriptValue("value"), timer: Once)"#
        )
    };
    let script = r#"loop { for key in ["edited", "kept", "scripted"] { me.sense(key); } wait(0.5); }"#;
    let functions = |value: u8| format!(r#"fn created() {{ print("created"); }} fn value() {{ {value} }}"#);
    let mut play = pair(script).sensors(&keys("pear"), &functions(1)).play(1.0);
    let reordered =
        format!(r#"(script: "functions", keys: [(key: "new", sense: OwnPosition), {}])"#, keys("person"));
    play.save(SENSORS, &reordered).run(1.0).save(FUNCTIONS, &functions(2)).run(1.5).assert_no_problems();
    assert_eq!(
        ["edited", "kept", "scripted"].map(|key| play.sensings("ada", key)),
        [[0.0, 1.0], [0.0, 3.0], [0.0, 2.0]]
    );
    assert_eq!(["edited", "scripted"].map(|key| play.sense("ada", key)), ["1", "2"]);
    assert_eq!(
        (play.prints(), play.reloads()),
        (vec!["created"; 2], vec![(SENSORS, true), (FUNCTIONS, true)])
    );
}

#[test]
fn a_script_that_loses_a_function_leaves_the_last_good_pair_playing() {
    let mut play =
        pair("").sensors(r#"(key: "k", sense: ScriptValue("value"))"#, "fn value() { 1 }").play(0.1);
    play.save(FUNCTIONS, "fn valeu() { 2 }").run(0.1);
    assert_has(
        &play.problem(),
        "test.ron:1:67: scripts/functions.rhai has no function `value`; did you mean `valeu`?",
    );
    assert_eq!(play.sense("ada", "k"), "1");
    play.save(FUNCTIONS, "fn value() { 3 }").run(0.1).assert_no_problems();
    assert_eq!(play.sense("ada", "k"), "3");
}

#[test]
fn a_faulty_sensor_is_reported_once_with_its_line_and_its_key_is_missing_until_it_is_mended() {
    let faults = [
        ("ScriptValue", "\nthrow `bad at ${time()}`;", "3:1: bad at 0.0"),
        (
            "ScriptValue",
            r#""many""#,
            r#"2:4: `faulty` returns the wrong thing: expected a number, `true`, `false` or `()`, found "many""#,
        ),
        ("ScriptValue", "0.0 / 0.0", "2:4: `faulty` returns the wrong thing"),
        ("ScriptTarget", "3", "2:4: `faulty` returns the wrong thing: expected a place"),
        ("ScriptTarget", r#""wel""#, "there is no thing named `wel`; did you mean `well`?"),
        ("ScriptTarget", "vec3(1e30, 0, 0)", "a coordinate must be from"),
        ("ScriptValue", "\nwait(1); 1", "3:1: a sensor can neither wait nor change the world"),
        ("ScriptValue", "me.data.count = 1; 1", "neither wait nor change"),
        ("ScriptValue", r#"me.walk_to("well"); 1"#, "neither wait nor change"),
        ("ScriptValue", r#"target("far").remove(); 1"#, "neither wait nor change"),
        ("ScriptValue", r#"emit("x"); 1"#, "neither wait nor change"),
        ("ScriptValue", r#"sound(me, 9, "x"); 1"#, "neither wait nor change"),
        ("ScriptValue", r#"add_target(#{name: "x"}); 1"#, "neither wait nor change"),
        ("ScriptValue", "let it = (); it.data", "the value before this property is `()`"),
        ("ScriptValue", "loop {}", "stopped after 1000000 operations"),
        ("ScriptValue", r#"me.sense("other") + 1"#, "sensors read each other in a ring: k -> other -> k"),
    ];
    for (sense, body, message) in faults {
        let keys =
            format!(r#"(key: "k", sense: {sense}("faulty")), (key: "other", sense: ScriptValue("other"))"#);
        let functions =
            |body: &str| format!("fn other() {{ me.sense(\"k\") ?? 0 }}\nfn faulty() {{ {body} }}");
        let script = r#"loop { print(me.sense("k") ?? agent("bo").sense("k") ?? "missing"); wait(0.1); }"#;
        let mut play = pair(script).sensors(&keys, &functions(body)).start();
        assert_eq!(play.run(1.0).prints(), ["missing"; 10], "{body}");
        assert_eq!(play.errors(), [play.problem()], "{body}");
        assert_has(&play.problem(), message);
        play.save(FUNCTIONS, &functions("()")).run(1.0).assert_no_problems();
    }
}

#[test]
fn a_failing_created_or_update_is_one_fault_and_built_in_keys_go_on() {
    for hook in ["created", "update"] {
        let keys = r#"(key: "k", sense: ScriptValue("k")), (key: "all", sense: Count("pear"))"#;
        let mut play = pair("")
            .sensors(keys, &format!("fn {hook}() {{ this.n = me.name; }} fn k() {{ this.n + 1 }}"))
            .start();
        assert_eq!(["k", "all", "k"].map(|key| play.run(0.1).sense("ada", key)), ["()", "2", "()"]);
        assert_has(&play.problem(), "this runs once for all agents");
    }
}

#[test]
fn data_of_the_wrong_type_is_a_fault_at_its_key() {
    let mut play = pair(r#"me.data.k = "full"; print(me.sense("k") ?? "missing");"#)
        .sensors(&data_keys("k"), "")
        .start();
    assert_eq!(play.run(0.1).prints(), ["missing"]);
    assert_eq!(play.problem(), "configs/sensors/test.ron:1:23: `data.k` is not a number, `true` or `false`");
}

#[test]
fn a_script_that_asks_for_an_unknown_key_is_told_of_the_nearest() {
    let mut play = pair(r#"me.sense("hungr");"#).sensors(&data_keys("hunger"), "").start();
    assert_eq!(
        play.run(0.1).problem(),
        "scripts/test.rhai:1:4: there is no key named `hungr`; did you mean `hunger`?"
    );
    play.save(SENSORS, &format!("(keys: [{}])", data_keys("hungr"))).run(0.1).assert_no_problems();
}

#[test]
fn a_condition_takes_a_fraction() {
    for (condition, holds) in
        [("Above(\"k\", 0)", true), ("AtLeast(\"k\", 0.9)", true), ("Below(\"k\", 0.75)", false)]
    {
        let play = pair("me.data.k = 0.9;")
            .sensors(&data_keys("k"), "")
            .personality(&format!(r#"moods: [(when: [{condition}], personality: "scared")]"#))
            .file("configs/personalities/scared.ron", "()")
            .play(0.1);
        assert_eq!(play.agent("ada").mood.is_some(), holds, "{condition}");
    }
}
