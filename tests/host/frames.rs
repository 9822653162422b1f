//! A game's frames, which do not line up with ticks.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Reason, Spec};

use super::{game, no_files};
use crate::support::{STARING, Setup, assert_near};

const RATES: [&[f32]; 5] =
    [&[1.0 / 60.0], &[1.0 / 144.0], &[1.0 / 24.0], &[1.0 / 59.0], &[0.004, 0.05, 0.017, 0.0]];

#[test]
fn ticks_keep_up_with_the_frames_at_any_rate() {
    for frames in RATES {
        let (mut play, _) = game(no_files());
        let frames = || frames.iter().cycle().take(2000);
        let ticks: u32 = frames().map(|&seconds| play.advance(seconds)).sum();
        let due = frames().map(|&seconds| f64::from(seconds)).sum::<f64>() * 60.0;
        assert!((-0.01..1.0).contains(&(due - f64::from(ticks))), "{due} {ticks}");
    }
    for hz in [50, 60, 70] {
        let (mut play, _) = game(no_files().hz(hz));
        assert!((0..1000).all(|_| play.advance(1.0 / hz as f32) == 1));
    }
}

#[test]
fn a_steady_walk_makes_the_same_looks_at_any_frame_rate() {
    let looks = RATES.map(|frames| {
        let (mut play, ada) = game(no_files());
        play.stage.add_agent(Spec::named("bo").at(vec3(3.0, 0.0, 9.0)).yaw(-120.0)).unwrap();
        for index in 0..12 {
            let at = vec3((index % 3 - 1) as f32 * 2.1, 1.0, 2.0 * index as f32 + 0.7);
            play.stage.add_target(Spec::named(&format!("t{index}")).at(at)).unwrap();
        }
        play.step();
        let mut time = 0.0;
        for &seconds in frames.iter().cycle() {
            time += f64::from(seconds);
            play.simulation().set_position(ada, Vec3::Z * 1.3 * time as f32).unwrap();
            play.advance(seconds);
            if time > 15.1 {
                break;
            }
        }
        let all =
            ["ada", "bo"].into_iter().flat_map(|agent| play.looks(agent)).filter(|look| look.time < 15.0);
        all.map(|look| (look.time, look.at, look.why)).collect::<Vec<_>>()
    });
    assert!(looks[0].len() > 10);
    looks.iter().for_each(|other| assert_eq!(*other, looks[0]));
}

#[test]
fn what_is_read_back_moves_evenly_between_ticks() {
    let scene = r#"agents: [(name: "ada", script: "test", gaze_override: "cart")],
        targets: [(name: "cart", at: (-6, 1.6, 12), route: (points: [(30, 1.6, 12)], speed: 2))]"#;
    let mut play =
        Setup::scene(scene).script("me.walk_to([0, 0, 40]);").personality(STARING).hz(20).play(2.0);
    let ada = play.agent("ada").id;
    let frames: Vec<_> = (0..200)
        .map(|_| {
            play.advance(1.0 / 144.0);
            let head = play.simulation().gaze(ada).unwrap().head;
            (play.agent("ada").pose.position.z, play.position("cart").x, head)
        })
        .collect();
    for pair in frames[10..].windows(2) {
        assert_near(pair[1].0 - pair[0].0, 1.4 / 144.0, 1e-4);
        assert_near(pair[1].1 - pair[0].1, 2.0 / 144.0, 1e-4);
        assert_ne!(pair[0].2, pair[1].2);
    }
}

#[test]
fn what_the_game_moves_is_read_back_where_it_was_put() {
    let (mut play, ada) = game(no_files());
    for (frame, seconds) in RATES[4].iter().cycle().take(40).enumerate() {
        let position = Vec3::X * frame as f32 * 0.02;
        play.simulation().set_position(ada, position).unwrap();
        play.advance(*seconds);
        assert_eq!((play.position("ada"), play.agent("ada").pose.position), (position, position));
    }
}

#[test]
fn a_huge_frame_plays_a_quarter_of_a_second_and_startles_nobody() {
    let (mut play, _) = game(no_files().personality("capture: 1, pick: Ranked(idle: 1)"));
    let cart = play.stage.add_target(Spec::named("cart").at(vec3(-4.0, 1.0, 6.0))).unwrap();
    let mut x = -4.0;
    for seconds in [[0.02; 100].as_slice(), &[8.0], &[0.02; 50]].concat() {
        x += 0.5 * seconds;
        play.simulation().set_position(cart, vec3(x, 1.0, 6.0)).unwrap();
        assert!(play.advance(seconds) <= 15);
    }
    assert_near(play.simulation().time(), 3.25, 0.02);
    assert!(play.looks("ada").iter().all(|look| look.why != Reason::Capture));
    assert_eq!(play.advance(f32::MAX), 15);
}
