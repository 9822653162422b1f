//! Where gaze and decisions meet: seeing, hearing, remembering, and moods.

use lookalive_engine::glam::vec3;
use lookalive_engine::{EventKind, Place, Reason};

use crate::support::{PERSONALITY, Play, Setup, assert_has, assert_near, data_keys};

const KEYS: &str = r#"(key: "wolves", sense: Sees(tag: "wolf")), (key: "known", sense: Closest(tag: "wolf", seen: true)),
    (key: "last_seen", sense: LastSeen(tag: "wolf")), (key: "howls", sense: Hears(tag: "howl")), (key: "sounds", sense: Hears(seconds: 5)),
    (key: "last_heard", sense: LastHeard(tag: "howl")), (key: "watching", sense: LookingAt(tag: "wolf")),
    (key: "stares", sense: LookedAtBy), (key: "guards", sense: LookedAtBy(tag: "guard"))"#;

/// `ada` faces a `wolf`. To her right of it, a wall covers x from -6 to -1.
fn wood(ada: &str, script: &str) -> Setup {
    let scene = format!(
        r#"agents: [(name: "ada", script: "test", sensors: ["test"], {ada})], targets: [(name: "wolf", at: (0, 1.6, 5), tags: ["wolf"])],
        obstacles: [(name: "wall", at: (-3.5, 1.5, 4), shape: Box(size: (5, 3, 0.2)))]"#
    );
    Setup::scene(&scene).script(script).sensors(KEYS, "")
}

#[test]
fn sees_needs_range_the_field_of_view_a_clear_line_and_a_lookable_target() {
    let mut play = wood("gaze_active: false", "").personality("head: (sway: 0)").start();
    let (ada, wolf) = (play.agent("ada").id, play.id("wolf"));
    let at_angle =
        |degrees: f32| vec3(3.0 * degrees.to_radians().sin(), 1.6, 3.0 * degrees.to_radians().cos());
    let places = [
        (vec3(0.0, 1.6, 10.1), false),
        (vec3(0.0, 1.6, 9.9), true),
        (vec3(-3.0, 1.6, 5.0), false),
        (at_angle(71.0), false),
        (at_angle(69.0), true),
    ];
    for (point, is_seen) in places {
        play.simulation().teleport(wolf, point, 0.0).unwrap();
        assert_eq!(
            [Place::Thing(wolf), Place::Point(point)].map(|place| play.simulation().sees(ada, place)),
            [Ok(is_seen), Ok(is_seen)],
            "{point}"
        );
        assert_eq!(play.run(0.1).sense("ada", "wolves"), u8::from(is_seen).to_string());
    }
    play.simulation().teleport(wolf, at_angle(0.0), 0.0).unwrap();
    play.simulation().set_lookable(wolf, false).unwrap();
    assert_eq!(play.simulation().sees(ada, Place::Thing(wolf)), Ok(false));
    assert_eq!(play.simulation().sees(ada, Place::Point(vec3(0.0, 0.0, 4.0))), Ok(true));
}

#[test]
fn the_field_of_view_turns_with_the_head() {
    let script = r#"print(me.sees("wolf")); me.gaze_override = [5, 1.6, -1]; wait(1); print(me.sees("wolf")); print(me.sees([3, 1.6, -2]));"#;
    assert_eq!(wood("", script).play(2.0).prints(), ["true", "false", "true"]);
}

#[test]
fn last_seen_stays_where_the_target_went_behind_the_wall_until_it_is_forgotten() {
    let script = r#"assert(me.last_seen("wolf") == ()); wait(1); target("wolf").move_to([-4, 1.6, 5], 1);"#;
    let mut play = wood("", script).keen("forget_after: 10").play(7.0);
    let (ada, wolf) = (play.agent("ada").id, play.id("wolf"));
    let lost_at = play.simulation().last_seen(ada, wolf).unwrap().unwrap();
    assert_near(lost_at.x, -1.2, 0.1);
    assert_eq!(
        ["last_seen", "known", "wolves"].map(|key| play.sense("ada", key)),
        [&format!("{lost_at:.1}"), "()", "0"]
    );
    play.run(6.0);
    assert_eq!(["last_seen", "known"].map(|key| play.sense("ada", key)), ["()", "()"]);
}

#[test]
fn an_override_through_a_wall_gives_away_no_position() {
    let mut play = wood(r#"gaze_override: "wolf""#, r#"target("wolf").position = [-3, 1.6, 5];"#).play(2.0);
    assert_eq!(["last_seen", "known", "wolves"].map(|key| play.sense("ada", key)), ["()", "()", "0"]);
}

#[test]
fn a_sound_takes_the_look_to_its_place_after_the_reaction_time_seen_or_not() {
    for (place, at, yaw) in
        [(r#""wolf""#, "wolf", 0.0), ("[-4, 1.6, 5]", "", -38.7), ("[0.1, 1.6, -5]", "", 125.0)]
    {
        let mut play = wood("", &format!(r#"wait(1); sound({place}, 7, "howl");"#))
            .personality("capture: 0, reaction_spread: 0, pick: Ranked(idle: 1, hold: 5)")
            .play(2.2);
        let look = play.look_from("ada", 1.0);
        assert_eq!((look.time, look.at.as_str(), look.why), (1.2, at, Reason::Capture));
        assert_near(play.agent("ada").pose.gaze.yaw, yaw, 2.0);
        assert_eq!(play.run(25.0).agent("ada").why, Reason::Idle);
    }
}

#[test]
fn a_sound_is_heard_within_its_radius_for_a_while_even_with_gaze_off_but_not_by_its_maker() {
    let script = r#"sound("wolf", 4.9, "howl"); sound("wolf", 5.1, "howl"); sound([1, 0, 0], 1, "step"); sound(me, 9, "howl");
        on("sound.heard", |it| print(`${it.agent} ${it.tag} ${it.position} ${it.source}`));"#;
    let mut play = wood("gaze_active: false", script).play(1.0);
    assert_eq!(play.prints(), ["ada howl (0, 1.6, 5) wolf", "ada step (1, 0, 0) "]);
    let keys = ["howls", "sounds", "last_heard"];
    assert_eq!(keys.map(|key| play.sense("ada", key)), ["1", "2", "[0.0, 1.6, 5.0]"]);
    play.run(2.0);
    assert_eq!(keys.map(|key| play.sense("ada", key)), ["0", "2", "[0.0, 1.6, 5.0]"]);
    assert_eq!(play.looks("ada").len(), 1);
}

#[test]
fn agents_sense_what_they_look_at_and_who_looks_at_them() {
    let script = r#"add_agent(#{name: "bo", at: [2, 0, 0], gaze_override: "ada", tags: ["guard"]}); add_agent(#{name: "cy", at: [2, 0, 2], gaze_override: "ada"});
        wait(1); me.gaze_override = "bo"; agent("bo").remove();"#;
    let mut play = wood(r#"gaze_override: "wolf""#, script).play(0.5);
    let keys = ["watching", "stares", "guards"];
    assert_eq!(keys.map(|key| play.sense("ada", key)), ["1", "2", "1"]);
    play.run(1.0);
    assert_eq!(["stares", "guards"].map(|key| play.sense("ada", key)), ["1", "0"]);
}

const MOODS: &str = r#"moods: [(when: [AtLeast("fear", 2)], personality: "panicky"), (when: [AtLeast("fear", 1)], personality: "wary", hold: 3)]"#;

/// Each mood's personality extends the one that names it, and has a box of another size.
fn moody(script: &str) -> Setup {
    Setup::scene(r#"agents: [(name: "ada", script: "test", sensors: ["test"])]"#)
        .script(script)
        .sensors(&data_keys("fear"), "")
        .personality(MOODS)
        .file(
            "configs/personalities/wary.ron",
            r#"(extends: "default", detection_radius: 7, moods: [(when: [], personality: "calm")])"#,
        )
        .file("configs/personalities/panicky.ron", r#"(extends: "wary", detection_radius: 9)"#)
        .file("configs/personalities/calm.ron", "(detection_radius: 2)")
        .hz(10)
}

fn moods(play: &Play) -> Vec<(f64, &str)> {
    let moods = play.events.iter().filter_map(|event| match &event.kind {
        EventKind::Mood { mood, .. } => Some((event.time, mood.as_deref().unwrap_or(""))),
        _ => None,
    });
    moods.collect()
}

#[test]
fn the_first_mood_of_the_agent_s_own_personality_that_holds_lasts_at_least_its_hold() {
    let script = "me.data.fear = 1; wait(1); print(`${me.personality} ${me.mood}`); me.data.fear = 0; wait(4); me.data.fear = 2; wait(2); me.data.fear = 0;";
    let mut play = moody(script).start();
    let sizes = [1.0, 3.0, 2.0, 2.0].map(|seconds| play.run(seconds).agent("ada").view_box.half_size);
    assert_eq!((sizes, play.prints()), ([7.0, 5.0, 9.0, 5.0], vec!["default wary"]));
    assert_eq!(moods(&play), [(0.1, "wary"), (3.1, ""), (5.1, "panicky"), (7.1, "")]);
}

#[test]
fn a_mood_follows_saves_and_ends_with_a_change_of_personality() {
    let mut play = moody(r#"me.data.fear = 1; wait(2); me.personality = "calm";"#).play(1.0);
    play.save("configs/personalities/wary.ron", "(detection_radius: 8)")
        .save(PERSONALITY, &format!("(capture: 1, {MOODS})"));
    assert_eq!(play.agent("ada").view_box.half_size, 8.0);
    assert_eq!(moods(play.run(2.0)), [(0.1, "wary"), (2.0, "")]);
    assert_eq!(play.agent("ada").view_box.half_size, 2.0);
    play.save(PERSONALITY, r#"(moods: [(when: [], personality: "wery")])"#);
    assert_has(
        &play.problem(),
        "no personality named `wery`: configs/personalities/wery.ron does not exist; did you mean `wary`?",
    );
}
