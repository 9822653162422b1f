//! Salience, inhibition of return, and the race between targets.

use lookalive_engine::Reason;

use crate::support::{PERSONALITY, Setup, assert_near};

fn among(targets: &str, personality: &str) -> Setup {
    Setup::scene(&format!(r#"agents: [(name: "ada")], targets: [{targets}]"#)).personality(personality)
}

/// With no weight on size, their saliences are 0.5, 0.25 and 0.05.
const THREE: &str = r#"(name: "a", at: (1, 1.6, 3), importance: 10), (name: "b", at: (0, 1.6, 3), importance: 5),
    (name: "c", at: (-1, 1.6, 3))"#;

#[test]
fn salience_by_hand() {
    let targets = r#"(name: "small", at: (0, 1.6, 4), importance: 6),
        (name: "large", at: (3, 1.6, 4), shape: Box(size: (1, 3, 1))),
        (name: "liked", at: (0, 5.6, 3), tags: ["art"], shape: Ball(radius: 0.001)),
        (name: "shunned", at: (-3, 1.6, 4), tags: ["guard"]),
        (name: "flying", at: (-1, 2, 4), importance: 10, shape: Ball(radius: 0.001), route: (points: [(3, 2, 4)]))"#;
    let look = among(targets, r#"likes: {"art": 3, "guard": -6}"#).play(1.0).look_from("ada", 0.0);
    // The small ball covers 4.3 degrees, and the box more than 20.
    let by_hand = [("small", 0.343), ("large", 0.25), ("liked", 0.35), ("shunned", 0.0), ("flying", 0.66)];
    by_hand
        .into_iter()
        .for_each(|(name, salience)| assert_near(look.candidate(name).salience, salience, 0.001));
}

#[test]
fn inhibition_builds_during_a_look_and_fades_after_it() {
    let script = r#"me.gaze_override = "vase"; wait(1); me.gaze_override = ();"#;
    let play = Setup::ada(script).keen("pick: Ranked(idle: 1, hold: 0), interval_jitter: 0").play(5.0);
    let share_lost = |time| {
        let look = play.look_from("ada", time);
        -look.candidate("vase").inhibition / look.candidate("vase").salience
    };
    // 0.8 (1 - e^-2), and 3 s later e^-1 of that.
    assert_near(share_lost(1.0), 0.6917, 0.001);
    assert_near(share_lost(4.0), 0.2545, 0.001);
}

#[test]
fn without_noise_the_most_salient_reaches_the_threshold_or_leads_at_the_timeout() {
    // Evidence comes at 8 x 0.5 a second.
    for (race, seconds) in
        [("threshold: 0.79", 0.2), ("threshold: 100", 0.4), ("threshold: 3.98, timeout: 5", 1.0)]
    {
        let fields =
            format!("salience: (size: 0), inhibition: (strength: 0), pick: Race(noise: 0, hold: 0, {race})");
        let looks = among(THREE, &fields).play(5.0).looks("ada");
        assert!(
            looks.len() > 3 && looks.iter().all(|look| (look.at.as_str(), look.why) == ("a", Reason::Race))
        );
        looks.windows(2).for_each(|pair| assert_near(pair[1].time - pair[0].time, seconds, 0.001));
    }
}

#[test]
fn the_more_salient_wins_more_often_and_inhibition_gives_the_others_their_turn_at_any_tick_rate() {
    let manner = |inhibition: f64, hz| {
        let fields = format!("salience: (size: 0), inhibition: (strength: {inhibition}), pick: Race()");
        let looks = among(THREE, &fields).hz(hz).play(1200.0).looks("ada");
        let count = looks.len() as f64;
        let shares = ["a", "b", "c", ""]
            .map(|name| looks.iter().filter(|look| look.at == name).count() as f64 / count);
        let repeats = looks.windows(2).filter(|pair| pair[0].at == pair[1].at).count() as f64 / count;
        println!("{inhibition} {hz}: {shares:.2?} {repeats:.2} {count}");
        (shares, repeats, count)
    };
    let (free, held_off, fast) = (manner(0.0, 30), manner(0.8, 30), manner(0.8, 240));
    assert!(free.0[0] > 0.6 && free.0[1] > free.0[3] && free.0[3] > free.0[2]);
    assert!(held_off.0[0] < 0.5 && held_off.0[0] > held_off.0[1] && held_off.1 < free.1 / 2.0);
    held_off.0.into_iter().zip(fast.0).for_each(|(slow, fast)| assert_near(slow, fast, 0.04));
    assert_near(held_off.2 / fast.2, 1.0, 0.03);
}

#[test]
fn a_racer_idles_alone_and_needs_no_scan_to_shift() {
    let alone = among("", "pick: Race()").play(10.0).looks("ada");
    assert!(alone.len() > 5 && alone.iter().all(|look| look.why == Reason::Idle));

    let mut play = among(THREE, "pick: Race(), detection_interval_idle: 100").play(20.0);
    assert!(play.looks("ada").len() > 15 && play.simulation().scans() == 1);
}

#[test]
fn what_is_removed_or_hidden_after_the_scan_or_during_the_race_is_not_looked_at() {
    let wall = r#"obstacles: [(name: "wall", at: (-3, 1.5, 3), shape: Box(size: (2, 3, 0.2)))]"#;
    let scene = format!(r#"agents: [(name: "ada")], script: "test", targets: [{THREE}], {wall}"#);
    for change in ["remove()", "lookable = false", "position = [-4, 1.6, 4]"] {
        for seed in 0..20 {
            let script = format!(r#"let a = target("a"); wait(3); a.{change};"#);
            let personality = "pick: Race(hold: 0.1), detection_interval_idle: 100";
            let looks = Setup::scene(&scene)
                .script(&script)
                .personality(personality)
                .seed(seed)
                .play(6.0)
                .looks("ada");
            assert!(looks.iter().all(|look| look.time < 3.0 || look.at != "a"), "{change} {seed}");
            assert!(looks.last().unwrap().time > 5.0);
        }
    }
}

#[test]
fn a_save_may_change_the_way_of_picking_at_any_moment() {
    let mut play = among(THREE, "").start();
    for round in 0..40 {
        let (pick, races) =
            if round % 2 == 0 { ("Race(idle: 0)", true) } else { ("Ranked(highest: 1, hold: 0.3)", false) };
        play.save(PERSONALITY, &format!("(pick: {pick}, detection_interval_idle: 0.5)")).run(2.9);
        assert_eq!(play.agent("ada").why == Reason::Highest, !races);
    }
}
