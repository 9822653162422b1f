//! The scenes and personalities that come with the project do what their comments say.

use lookalive_engine::glam::Vec3;
use lookalive_engine::{Datum, EventKind, Joint, Reason, TaskState};

use crate::support::{Look, Play, SCENE, Setup, shipped_files};

fn shipped() -> Setup {
    Setup::files(shipped_files())
}

fn played(scene: &str, seconds: f64) -> Play {
    let mut play = shipped().open(scene);
    play.run(seconds).assert_no_problems();
    assert!(
        !play
            .events
            .iter()
            .any(|event| matches!(event.kind, EventKind::Task { state: TaskState::Failed, .. }))
    );
    play
}

#[test]
fn the_project_checks_clean() {
    assert_eq!(shipped().project().check(), []);
}

#[test]
fn the_five_personalities_differ_in_the_same_spot() {
    // Shifts a minute, the share of time on nothing, and the share on the most important target.
    let manner = |personality: &str| {
        let scene = format!(
            r#"(agents: [(name: "a", personality: "{personality}")], targets: [(name: "best", at: (-2, 1, 3), importance: 8),
            (name: "b", at: (0, 1, 2.5), importance: 4), (name: "c", at: (2, 1, 3), importance: 2), (name: "d", at: (1, 2, 5))])"#
        );
        let trace = shipped().file(SCENE, &scene).hz(20).start().trace("a", 600.0);
        let share = |name| {
            trace.iter().filter(|a| a.looking_at.as_deref() == name).count() as f64 / trace.len() as f64
        };
        let shifts = trace.windows(2).filter(|pair| pair[0].looking_at != pair[1].looking_at).count();
        println!("{personality}: {} {:.2} {:.2}", shifts as f64 / 10.0, share(None), share(Some("best")));
        (shifts as f64 / 10.0, share(None), share(Some("best")))
    };
    let [default, curious, focused, nervous, bored] =
        ["default", "curious", "focused", "nervous", "bored"].map(manner);
    assert!(nervous.0 > 2.0 * curious.0 && curious.0 > 1.5 * default.0 && default.0 > 3.0 * focused.0);
    assert!(bored.1 > 0.6 && (0.15..0.35).contains(&default.1) && curious.1 < 0.08 && focused.1 < 0.01);
    assert!(focused.2 > 0.8 && default.2 < 0.55 && curious.2 < 0.4);
}

#[test]
fn in_the_gallery_the_screen_hides_the_vase_and_the_gem_turns_heads() {
    let play = played("main", 120.0);
    for agent in ["bo", "cy", "di"] {
        assert!(play.looks(agent).iter().all(|look| !look.names().contains(&"vase")), "{agent}");
    }
    assert!(play.looks("ada").iter().any(|look| look.at == "vase"));
    let captured = |agent: &&str| {
        play.looks(agent).iter().any(|look| (look.why, look.at.as_str()) == (Reason::Capture, "gem"))
    };
    assert!(["ada", "bo", "cy", "di", "eli"].into_iter().filter(captured).count() >= 3);
}

#[test]
fn in_adaptive_gaze_the_override_is_timed_and_tasks_schedule_gaze() {
    let play = played("adaptive_gaze", 30.0);
    let walker = play.looks("walker");
    assert_eq!((walker[0].at.as_str(), walker[0].why, walker[1].time), ("beacon", Reason::Override, 4.0));

    let looks = play.looks("scheduled");
    let switches =
        looks.windows(2).filter(|pair| (pair[0].why == Reason::GazeOff) != (pair[1].why == Reason::GazeOff));
    let times: Vec<f64> = switches.map(|pair| pair[1].time).take(3).collect();
    assert_eq!(times, [5.0, play.task(2).span().1, play.task(3).span().1]);
    assert!(walker.iter().chain(&looks).all(|look| look.at != "behind_wall" && look.at != "switched_off"));
}

#[test]
fn the_tour_goes_round_with_its_group_and_they_look_at_what_is_shown() {
    let play = played("tour", 110.0);
    assert_eq!(
        speeches(&play, "guide")
            .iter()
            .filter(|text| !text.contains("question"))
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        5
    );
    for tourist in (0..5).map(|index| format!("tourist_{index}")) {
        assert!(play.position(&tourist).distance(play.position("guide")) < 5.0);
        // By its own choice: for the script's bonus, or because the others look there.
        let is_drawn = |look: &Look| {
            look.why == Reason::Social
                || look.candidates.iter().any(|it| it.name.as_str() == look.at && it.bonus > 0.0)
        };
        let seen =
            |exhibit: &&str| play.looks(&tourist).iter().any(|look| look.at == *exhibit && is_drawn(look));
        assert!(
            ["statue", "sunset", "globe", "crown", "vase"].into_iter().filter(seen).count() >= 4,
            "{tourist}"
        );
    }
}

fn speeches(play: &Play, of: &str) -> Vec<String> {
    let said = play.events.iter().filter_map(|event| match &event.kind {
        EventKind::Say { agent, text, .. } if agent.as_str() == of => Some(text.to_string()),
        _ => None,
    });
    said.collect()
}

#[test]
fn the_tour_s_script_saved_at_its_fourth_stop_carries_on_from_there_with_nothing_doubled() {
    let path = "scripts/tour_guide.rhai";
    let script = shipped_files().into_iter().find(|file| file.0 == path).unwrap().1;
    let asker = r#"me.follow("guide", 1.6); on("showing", |it| if it == "vase" && me == "tourist_0" { agent("guide").send("question", me); });"#;
    let mut play = shipped().file("scripts/tourist.rhai", asker).hz(30).open("tour");
    while speeches(&play, "guide").len() < 4 {
        assert!(play.run(1.0).stage.simulation().time() < 120.0);
    }
    let things = play.simulation().things().count();
    play.save(path, &script.replace("real gold", "only brass")).run(24.0).assert_no_problems();
    let expected =
        ["Mind the step. It is only brass.", "It has been mended eleven times.", "A good question!"];
    assert_eq!(speeches(&play, "guide")[4..], expected);
    let guide = play.agent("guide").id;
    assert_eq!((play.simulation().things().count(), play.held_by(guide)), (things, 1));
}

#[test]
fn in_errands_the_parcel_passes_from_hand_to_hand_and_back() {
    let mut play = shipped().hz(30).open("errands");
    let parcel = play.id("parcel");
    let mut holders: Vec<_> =
        (0..30 * 60).map(|_| play.run(1.0 / 30.0).stage.simulation().thing(parcel).unwrap().holder).collect();
    holders.dedup();
    let [courier, clerk] = ["courier", "clerk"].map(|name| Some(play.id(name)));
    assert_eq!(holders[..7], [None, courier, clerk, None, courier, None, courier]);
    played("errands", 120.0);
}

#[test]
fn in_the_orchard_everyone_eats_strolls_within_bounds_sleeps_at_night_and_is_never_stuck() {
    for seed in 1..=5 {
        let mut play = shipped().seed(seed).hz(20).open("orchard");
        let foragers = ["ada", "bo", "cy", "di"];
        for second in 1..=600 {
            play.run(1.0).assert_no_problems();
            // A day and a night take 95 s, and the night starts at 70.
            assert!(
                second % 95 != 94 || foragers.iter().all(|name| play.agent(name).seat.is_some()),
                "{seed} {second}"
            );
        }
        for name in foragers {
            let actions = play.timed_actions(name);
            let times_of = |wanted: &str| {
                let times = actions.iter().filter(|(_, text)| text.contains(wanted)).map(|&(time, _)| time);
                [0.0].into_iter().chain(times).chain([600.0]).collect::<Vec<_>>()
            };
            let longest_gap =
                |wanted| times_of(wanted).windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
            let (meals, hungriest, stillest) =
                (times_of("eat succeeded").len() - 2, longest_gap("eat succeeded"), longest_gap("succeeded"));
            println!(
                "seed {seed}, {name}: {meals} meals, at most {hungriest:.0} s apart; {stillest:.0} s between successes"
            );
            assert!(
                meals >= 10
                    && hungriest < 100.0
                    && stillest < 50.0
                    && times_of("stroll succeeded").len() > 10
            );
        }
        for event in &play.events {
            if let EventKind::Action { action, target: Datum::Vector(point), .. } = &event.kind {
                assert!(action.as_str() == "stroll" && point.distance(play.position("meadow")) < 6.02);
            }
        }
    }
}

#[test]
fn in_stealth_the_script_s_asserts_all_run_and_hold() {
    for (seed, hz) in [(1, 60), (2, 30), (3, 120), (4, 60), (5, 20)] {
        let mut play = shipped().seed(seed).hz(hz).open("stealth");
        play.run(45.0).assert_no_problems();
        let steps = [
            "The guard patrols.",
            "He hears the bottle, and turns nervous.",
            "He investigates.",
            "He spots the thief in the open.",
            "He searches where he last saw him.",
            "He returns to his patrol.",
            "Your turn: reach the chest unseen.",
        ];
        assert_eq!(play.prints(), steps, "{seed}");
    }
}

#[test]
fn in_stealth_a_player_who_walks_into_the_open_ends_the_show_and_is_caught() {
    let mut play = shipped().open("stealth");
    let you = play.agent("you").id;
    play.simulation().steer(you, Vec3::X).unwrap();
    play.run(3.0).simulation().steer(you, Vec3::ZERO).unwrap();
    play.run(27.0).assert_no_problems();
    assert_eq!(play.prints(), [""; 0]);
    assert!(
        play.actions("guard").contains(&"arrest succeeded".into())
            && play.position("you") == play.position("hideout")
    );
}

#[test]
fn on_the_trail_the_walkers_mind_the_steep_parts_and_birds_ball_and_wave_draw_their_eyes() {
    let mut play = shipped().hz(30).open("trail");
    // For the hiker and the sightseer, on the flat and on a slope: the ticks on the path, and all ticks.
    let mut ticks = [[[0.0; 2]; 2]; 2];
    for _ in 0..30 * 600 {
        let before = ["hiker", "sightseer"].map(|name| play.position(name));
        play.step();
        for ((name, before), ticks) in ["hiker", "sightseer"].into_iter().zip(before).zip(&mut ticks) {
            let step = play.position(name) - before;
            let rise = step.y.abs() / step.with_y(0.0).length();
            if let Some(ground) = [rise < 0.01, rise > 0.3].into_iter().position(|is| is) {
                ticks[ground][0] += f64::from(play.agent(name).why == Reason::Path);
                ticks[ground][1] += 1.0;
            }
        }
    }
    play.assert_no_problems();
    let [hiker, sightseer] = ticks.map(|grounds| grounds.map(|[on_path, all]| on_path / all));
    println!("{hiker:.2?} {sightseer:.2?}");
    assert!(hiker[1] > 0.7 && hiker[1] > hiker[0] + 0.25);
    assert!(sightseer[0] < 0.15 && sightseer[1] < hiker[1] - 0.2);

    let looks = [play.looks("hiker"), play.looks("sightseer")].concat();
    let captured_by =
        |name: &'static str| looks.iter().filter(move |look| look.why == Reason::Capture && look.at == name);
    assert!(["rook", "crow", "jay", "ball"].into_iter().all(|name| captured_by(name).count() > 0));
    assert!(captured_by("ranger").any(|look| look.candidate("ranger").joint == Some(Joint::RightHand)));
    assert!(
        !play
            .events
            .iter()
            .any(|event| matches!(event.kind, EventKind::Task { state: TaskState::Failed, .. }))
    );
}

#[test]
fn ferry_passengers_board_sit_watch_each_other_and_the_shore_and_get_off() {
    let passengers = ["ada", "bo", "cy"];
    let mut play = played("ferry", 12.0);
    assert!(passengers.iter().all(|name| play.agent(name).seat.is_some()) && play.position("ferry").x > -8.0);
    play.run(33.0).assert_no_problems();
    assert_eq!(play.prints(), ["Everyone is ashore."]);
    for name in passengers {
        let aboard: Vec<Look> =
            play.looks(name).into_iter().filter(|look| (7.0..30.0).contains(&look.time)).collect();
        let saw = |names: &[&str]| aboard.iter().any(|look| names.contains(&look.at.as_str()));
        assert!(saw(&passengers) && saw(&["willow", "heron", "mill", "lighthouse"]), "{name}");
        assert!(play.position(name).x > 15.0);
        let skipper =
            aboard.iter().flat_map(|look| &look.candidates).filter(|it| it.name.as_str() == "skipper");
        // A turn of his head is motion, but the ferry's own is not.
        assert!(skipper.map(|it| it.motion).any(|motion| motion == 0.0), "{name} sees the skipper as moving");
    }
}

#[test]
fn in_stealth_the_player_opens_the_back_door_by_walking_into_it() {
    let mut play = shipped().open("stealth");
    let you = play.agent("you").id;
    play.simulation().teleport(you, Vec3::new(-7.5, 0.0, 3.0), 180.0).unwrap();
    play.simulation().steer(you, Vec3::NEG_Z).unwrap();
    assert!(play.run(3.0).position("you").z < 1.0, "{}", play.position("you"));
}
