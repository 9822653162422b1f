//! The rules of adaptive gaze, one at a time.

use lookalive_engine::Reason;

use crate::support::{Look, Setup, assert_near};

const ADA: &str = r#"agents: [(name: "ada")]"#;

fn alone_with(targets: &str) -> Setup {
    Setup::scene(&format!("{ADA}, targets: [{targets}]"))
}

fn directed(targets: &str, script: &str) -> Setup {
    Setup::scene(&format!(r#"{ADA}, script: "test", targets: [{targets}]"#)).script(script)
}

fn gaps(looks: &[Look]) -> Vec<f64> {
    looks.windows(2).map(|pair| pair[1].time - pair[0].time).collect()
}

const FOUR: &str = r#"(name: "a", at: (0, 1.6, 2)), (name: "b", at: (1, 1.6, 3)),
    (name: "c", at: (-1, 1.6, 4)), (name: "d", at: (0, 1.6, 5))"#;

#[test]
fn twenty_thousand_picks_match_their_chances() {
    let cases = [
        ("Ranked(hold: 0)", [0.5, 0.1, 0.1, 0.05, 0.25]),
        ("Ranked(highest: 1, second: 2, third: 3, random: 4, hold: 0)", [0.1, 0.2, 0.3, 0.4, 0.0]),
    ];
    for (pick, chances) in cases {
        let play = alone_with(FOUR)
            .personality(&format!("detection_interval_idle: 0.001, pick: {pick}"))
            .play(335.0);
        let looks = &play.looks("ada")[..20_000];
        let reasons = [Reason::Highest, Reason::Second, Reason::Third, Reason::Random, Reason::Idle];
        for (rank, (reason, chance)) in reasons.into_iter().zip(chances).enumerate() {
            let drawn: Vec<&Look> = looks.iter().filter(|look| look.why == reason).collect();
            println!("{pick} {reason:?}: {}", drawn.len() as f64 / 20_000.0);
            assert_near(drawn.len() as f64 / 20_000.0, chance, if chance == 0.0 { 0.0 } else { 0.015 });
            match reason {
                Reason::Idle => assert!(drawn.iter().all(|look| look.at.is_empty())),
                Reason::Random => (0..4).for_each(|rank| {
                    let hits = drawn.iter().filter(|look| look.at == look.names()[rank]).count();
                    assert_near(hits as f64 / drawn.len() as f64, 0.25, 0.05);
                }),
                _ => assert!(drawn.iter().all(|look| look.at == look.names()[rank])),
            }
        }
    }
}

#[test]
fn interest_through_five_scans_by_hand() {
    // The statue is 4 m away with importance 7; the vase 2 m away with 3. Scans are 2 s apart.
    let targets = r#"(name: "statue", at: (0, 1.6, 4), importance: 7), (name: "vase", at: (1.2, 1.6, 1.6), importance: 3)"#;
    let play = directed(targets, r#"wait(7); target("vase").importance = 4;"#)
        .keen("detection_interval_idle: 2, interval_jitter: 0, capture: 0, interest: (momentum: 0)")
        .play(9.0);
    // Looking for 2 s leaves e^-0.5 = 0.6065 of the way to 10; looking away keeps e^-0.2 = 0.8187.
    let by_hand = [
        // statue: 7 - 2 - 0 + 5           vase: 3 - 1 - 0 + 5
        (10.0, 7.0, "statue"),
        // statue: 7 - 2 - 3.935 + 4       vase: as before
        (5.065, 7.0, "vase"),
        // statue: 7 - 2 - 3.221 + 4       vase: 3 - 1 - 3.935 + 4
        (5.779, 2.065, "statue"),
        // statue: 7 - 2 - 5.889 + 3       vase: 3 - 1 - 3.221 + 4
        (2.111, 2.779, "vase"),
        // statue: 7 - 2 - 4.821 + 3       vase: 4 - 1 - 5.889 + (3 + 10), having risen in importance
        (3.179, 10.111, "vase"),
    ];
    let looks = play.looks("ada");
    assert_eq!(looks.len(), by_hand.len());
    for (look, (statue, vase, at)) in looks.iter().zip(by_hand) {
        assert_near(look.candidate("statue").interest, statue, 0.002);
        assert_near(look.candidate("vase").interest, vase, 0.002);
        assert_eq!(look.at, at);
    }
}

#[test]
fn likes_attend_and_the_running_task_add_to_interest() {
    let script = r#"me.attend("vase", 7, 2); wait(3); me.walk_to("vase");"#;
    let play = Setup::ada(script).keen(r#"likes: {"art": 4, "guard": -6}"#).play(4.0);
    let terms = |time| {
        let look = play.look_from("ada", time);
        let vase = look.candidate("vase");
        let plain = vase.importance - 0.5 * vase.distance - vase.time_looked_at + vase.novelty;
        (vase.bonus, vase.task_relevance, (vase.interest - plain).round())
    };
    assert_eq!([terms(1.0), terms(2.5), terms(3.5)], [(11.0, 0.0, 11.0), (4.0, 0.0, 4.0), (4.0, 1.0, 9.0)]);
}

#[test]
fn the_box_turns_with_the_body_and_takes_in_whatever_overlaps_it() {
    let scene = r#"agents: [(name: "ada", yaw: 90)], targets: [
        (name: "far_corner", at: (9.9, 1.6, 4.9)), (name: "too_far", at: (10.2, 1.6, 0)),
        (name: "edge_overlaps", at: (10.1, 1.6, 0)), (name: "behind", at: (-0.5, 1.6, 0)),
        (name: "aside", at: (3, 1.6, 5.2)), (name: "too_high", at: (6, 6.8, 0)),
        (name: "large", at: (4, 1.6, -6), shape: Box(size: (1, 1, 2.2))), (name: "off", at: (2, 1.6, 0), lookable: false)]"#;
    let look = Setup::scene(scene).keen("").play(1.0).look_from("ada", 0.0);
    assert_eq!(look.names(), ["large", "edge_overlaps", "far_corner"]);
}

#[test]
fn layers_decide_what_is_seen_and_what_blocks() {
    let scene = r#"agents: [(name: "ada"), (name: "bo", at: (2, 0, 2))],
        obstacles: [(name: "pane", at: (0, 1.5, 2), shape: Box(size: (1, 3, 0.1)), layer: "glass")],
        targets: [(name: "cased", at: (0, 1.6, 4), layer: "exhibits"), (name: "past_bo", at: (4, 1.2, 4))]"#;
    let seen = |fields| Setup::scene(scene).keen(fields).play(1.0).look_from("ada", 0.0).names().join(" ");
    assert_eq!(seen(""), "bo cased past_bo");
    assert_eq!(seen(r#"see_layers: ["exhibits"]"#), "cased");
    assert_eq!(seen("see_layers: []"), "");
    assert_eq!(seen(r#"occlusion_layers: ["glass"]"#), "bo past_bo");
    assert_eq!(seen(r#"occlusion_layers: ["agents"]"#), "bo cased");
}

#[test]
fn past_the_limit_the_nearest_are_kept_and_ties_go_by_name() {
    let targets = r#"(name: "far", at: (0, 1.6, 6), importance: 10), (name: "z", at: (1, 1.6, 2)), (name: "y", at: (-1, 1.6, 2))"#;
    let look = alone_with(targets).keen("max_targets_in_range: 2").play(1.0).look_from("ada", 0.0);
    assert_eq!((look.names(), look.at.as_str()), (vec!["y", "z"], "y"));
}

#[test]
fn a_large_target_shows_over_or_round_a_wall_and_is_looked_at_there() {
    let behind = |wall: &str, shape: &str| {
        let wall = format!(r#"obstacles: [(name: "wall", at: (0, 1, 3), shape: Box(size: {wall}))]"#);
        let target = format!(r#"targets: [(name: "t", at: (0, 1.5, 5), shape: {shape})]"#);
        Setup::scene(&format!("{ADA}, {wall}, {target}")).keen("").play(2.0).agent("ada").pose.point
    };
    assert!(behind("(9, 2, 0.1)", "Box(size: (0.5, 3, 0.5))").unwrap().y > 2.5);
    assert!(behind("(0.6, 9, 0.1)", "Box(size: (3, 0.5, 0.1))").unwrap().x.abs() > 1.0);
    assert!(behind("(0.6, 9, 0.1)", "Ball(radius: 0.8)").unwrap().x.abs() > 0.6);
    assert_eq!(behind("(0.2, 9, 0.1)", "Ball(radius: 0.45)"), None);
    assert_eq!(behind("(9, 9, 0.1)", "Box(size: (3, 3, 0.5))"), None);
}

#[test]
fn scans_follow_the_idle_and_the_walking_interval_with_jitter() {
    let play = Setup::scene(r#"ground: Plane(size: (10, 400)), agents: [(name: "ada", script: "test")]"#)
        .script("wait(300); me.walk_to([0, 0, 190]);")
        .personality("pick: Ranked(idle: 1, hold: 0)")
        .play(400.0);
    let (standing, walking): (Vec<_>, Vec<_>) =
        play.looks("ada").into_iter().partition(|look| look.time < 300.0);
    assert!(standing[0].time <= 0.5 && walking[0].time < 300.7);
    for (looks, interval) in [(standing, 3.0), (walking, 0.5)] {
        let gaps = gaps(&looks);
        assert_near(gaps.iter().copied().fold(f64::MAX, f64::min), 0.75 * interval, 0.06 * interval);
        assert_near(gaps.iter().copied().fold(0.0, f64::max), 1.25 * interval, 0.06 * interval);
    }
}

#[test]
fn holds_are_log_normal_about_their_median() {
    let play = alone_with(FOUR).personality("detection_interval_idle: 0.001").hz(30).play(1500.0);
    let logs: Vec<f64> = gaps(&play.looks("ada")).into_iter().map(f64::ln).collect();
    let mean = logs.iter().sum::<f64>() / logs.len() as f64;
    assert_near(mean.exp(), 1.2, 0.07);
    assert_near(
        (logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / logs.len() as f64).sqrt(),
        0.45,
        0.04,
    );
}

#[test]
fn a_missing_second_or_third_falls_to_the_highest_and_nothing_visible_is_idling() {
    let whys = |targets| {
        let play = alone_with(targets).keen("pick: Ranked(second: 1, third: 1, hold: 0)").play(5.0);
        play.looks("ada").iter().map(|look| look.why).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(whys(""), [Reason::Idle].into());
    assert_eq!(whys(r#"(name: "a", at: (0, 1.6, 2))"#), [Reason::Highest].into());
    assert_eq!(
        whys(r#"(name: "a", at: (0, 1.6, 2)), (name: "b", at: (0, 1, 3))"#),
        [Reason::Highest, Reason::Second].into()
    );
}

#[test]
fn a_walker_picks_within_its_angle_and_lets_go_fifteen_degrees_beyond() {
    let scene = r#"agents: [(name: "ada", script: "test")], targets: [(name: "t", at: (2, 1.6, 6))]"#;
    for (hold, limit) in [(1000, 60.0), (0, 45.0)] {
        let pick = format!("pick: Ranked(highest: 1, hold: {hold}), detection_interval_walking: 0.001");
        let mut play = Setup::scene(scene).script("me.walk_to([0, 0, 20]);").keen(&pick).start();
        let last = play.trace("ada", 8.0).into_iter().rfind(|ada| ada.looking_at.is_some()).unwrap();
        assert_near(2.0_f32.atan2(6.0 - last.pose.position.z).to_degrees(), limit, 1.0);
    }
}

#[test]
fn between_scans_a_target_is_followed_out_of_the_box_until_out_of_reach() {
    let ball = r#"(name: "ball", at: (2, 1.6, 2), route: (points: [(2, 1.6, -9)], start_after: 1))"#;
    let play = alone_with(ball).keen("detection_interval_idle: 100, capture: 0").play(8.0);
    let [first, last] = &play.looks("ada")[..] else { panic!("{:?}", play.looks("ada")) };
    assert_eq!((first.at.as_str(), last.why), ("ball", Reason::Idle));
    // It is at 123 degrees once it has gone 3.3 m.
    assert_near(last.time, 4.3, 0.05);
}

#[test]
fn a_target_is_new_again_only_after_forget_after_unseen() {
    let novelty_after = |away: f64| {
        let script =
            format!(r#"let t = target("t"); wait(2); t.lookable = false; wait({away}); t.lookable = true;"#);
        let play =
            directed(r#"(name: "t", at: (0, 1.6, 2))"#, &script).keen("forget_after: 5").play(away + 3.0);
        play.look_from("ada", away + 2.0).candidate("t").novelty
    };
    assert_eq!([novelty_after(4.5), novelty_after(5.5)], [4.0, 5.0]);

    let rare_scans = alone_with(r#"(name: "t", at: (0, 1.6, 2)), (name: "u", at: (0, 1, 2))"#)
        .keen("forget_after: 1, detection_interval_idle: 5")
        .play(60.0);
    assert_eq!(rare_scans.looks("ada").last().unwrap().candidate("u").novelty, 0.0);
}

#[test]
fn rises_in_importance_take_novelty_no_higher_than_its_max() {
    let script = r#"for importance in 2..=8 { wait(1); target("t").importance = importance; }"#;
    let play = directed(r#"(name: "t", at: (0, 1.6, 2))"#, script).keen("").play(8.0);
    assert_eq!(
        [1.5, 2.5, 3.5, 7.5].map(|time| play.look_from("ada", time).candidate("t").novelty),
        [14.0, 24.0, 30.0, 30.0]
    );
}

/// The share of 300 seeds in which `far` captures the look, which must be 0.2 s after t = 5.
fn capture_rate(extra: &str, far: &str, script: &str) -> f64 {
    let targets = format!(
        r#"(name: "near", at: (0, 1.6, 1), importance: 10), (name: "other", at: (-1, 1, 5), lookable: false), (name: "far", {far})"#
    );
    let setup = Setup::scene(&format!(r#"{ADA}, script: "test", targets: [{targets}], {extra}"#))
        .script(script)
        .personality("reaction_spread: 0")
        .hz(10);
    let captured = (0..300).filter(|&seed| {
        let looks = setup.clone().seed(seed).play(6.0).looks("ada");
        let capture = looks.iter().find(|look| look.why == Reason::Capture && look.at == "far");
        capture.inspect(|look| assert_near(look.time, 5.2, 1e-6)).is_some()
    });
    captured.count() as f64 / 300.0
}

#[test]
fn a_rise_in_importance_captures_those_who_see_it() {
    let rise = r#"wait(5); target("far").importance = 2;"#;
    assert_near(capture_rate("", "at: (3, 1.6, 6)", rise), 0.9, 0.05);
    let wall = r#"obstacles: [(name: "wall", at: (2, 1.5, 4), shape: Box(size: (2, 3, 0.2)))]"#;
    assert_eq!(capture_rate(wall, "at: (3, 1.6, 6)", rise), 0.0);
    assert_eq!(capture_rate("", "at: (3, 1.6, 12)", rise), 0.0);
    assert_eq!(capture_rate("", "at: (3, 1.6, 6), importance: 5", rise), 0.0);
}

#[test]
fn an_earlier_change_dulls_an_appearance_but_not_a_rise() {
    let earlier = r#"wait(2); target("other").lookable = true; wait(3);"#;
    let (appear, hidden) = (r#"target("far").lookable = true;"#, "at: (3, 1.6, 6), lookable: false");
    assert_near(capture_rate("", hidden, &format!("wait(5); {appear}")), 0.9, 0.05);
    assert_near(capture_rate("", hidden, &format!("{earlier} {appear}")), 0.45, 0.08);
    assert_near(
        capture_rate("", "at: (3, 1.6, 6)", &format!(r#"{earlier} target("far").importance = 2;"#)),
        0.9,
        0.05,
    );
}

#[test]
fn a_tag_that_is_always_noticed_captures_once_on_coming_into_view() {
    let wolf = r#"(name: "wolf", at: (0, 1, 12.15), tags: ["wolf"], route: (points: [(0, 1, 5)]))"#;
    let play = alone_with(wolf).personality(r#"always_notice: ["wolf"], capture: 0"#).play(10.0);
    let captures: Vec<f64> =
        play.looks("ada").iter().filter(|look| look.why == Reason::Capture).map(|look| look.time).collect();
    assert_eq!(captures.len(), 1);
    assert_near(captures[0], 2.25, 0.07);
}
