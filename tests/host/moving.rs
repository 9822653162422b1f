//! A game moves agents and targets.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Place, Reason, Shape, Spec};

use super::{HOSTED, game, no_files};
use crate::support::{STARING, Setup, assert_near};

#[test]
fn a_host_that_moves_an_agent_gets_a_walker_s_scans() {
    let scans = |speed: f32| {
        let mut play = Setup::scene(HOSTED).script("").personality("interval_jitter: 0").start();
        let ada = play.id("ada");
        for tick in 0..360 {
            play.simulation().set_position(ada, Vec3::NEG_Z * (20.0 + speed * tick as f32 / 60.0)).unwrap();
            play.step();
        }
        play.simulation().scans()
    };
    assert_eq!((scans(0.05), scans(1.4)), (2, 12));
}

#[test]
fn a_leap_is_seen_as_motion_and_a_teleport_is_not() {
    let captures = |is_teleport: bool, is_agent: bool| {
        let (mut play, _) =
            game(no_files().personality("capture: 1, pick: Ranked(idle: 1), social: (look_back: 0)"));
        let spec = Spec::named("it").at(vec3(-2.0, 0.0, 5.0));
        let it = match is_agent {
            true => play.stage.add_agent(spec).unwrap().into(),
            false => play.stage.add_target(spec).unwrap(),
        };
        let simulation = play.run(2.0).simulation();
        match is_teleport {
            true => simulation.teleport(it, vec3(2.0, 0.0, 5.0), 120.0).unwrap(),
            false => simulation.set_position(it, vec3(2.0, 0.0, 5.0)).unwrap(),
        }
        play.run(2.0).looks("ada").iter().filter(|look| look.why == Reason::Capture).count()
    };
    assert_eq!([captures(false, false), captures(false, true)], [1, 1]);
    assert_eq!([captures(true, false), captures(true, true)], [0, 0]);
}

#[test]
fn a_look_ends_when_either_end_is_teleported_away_and_lasts_when_both_are() {
    for (moves_ada, moves_vase) in [(true, false), (false, true), (true, true)] {
        let (mut play, ada) =
            game(no_files().personality(&format!("pick: Ranked(highest: 1, hold: 1000), {STARING}")));
        let vase = play.stage.add_target(Spec::named("vase").at(vec3(2.0, 1.6, 4.0))).unwrap();
        let before = play.run(2.0).simulation().gaze(ada).unwrap();
        assert_eq!(before.target, Some(vase));
        if moves_ada {
            play.simulation().teleport(ada, vec3(-500.0, 0.0, 0.0), 90.0).unwrap();
        }
        if moves_vase {
            let far = if moves_ada { vec3(-496.0, 1.6, -2.0) } else { vec3(2.0, 1.6, 400.0) };
            play.simulation().teleport(vase, far, 0.0).unwrap();
        }
        let after = play.run(0.05).simulation().gaze(ada).unwrap();
        assert_eq!(after.target.is_some(), moves_ada && moves_vase);
        assert!(
            after.head.angle_between(before.head).to_degrees() < 1.0,
            "the head stays as it was on the body"
        );
        assert!(after.target.is_none() || after.eyes[0].angle_between(before.eyes[0]).to_degrees() < 0.5);
    }
}

#[test]
fn eyes_that_crouch_or_lean_see_and_are_seen_from_there() {
    let (mut play, ada) = game(no_files());
    let wall = Spec::named("wall").at(vec3(0.0, 0.65, 0.5)).shape(Shape::Box { size: vec3(0.8, 1.3, 0.1) });
    play.stage.add_obstacle(wall).unwrap();
    let bo = play.stage.add_agent(Spec::named("bo").at(Vec3::Z * 6.0).yaw(180.0)).unwrap();
    for (eyes, is_seen) in
        [(vec3(0.0, 1.6, 0.0), true), (vec3(0.0, 0.9, 0.0), false), (vec3(0.6, 0.9, 0.0), true)]
    {
        play.simulation().set_eyes(ada, eyes).unwrap();
        assert!(play.run(0.1).agent("ada").pose.eyes.abs_diff_eq(eyes, 1e-5));
        let simulation = play.simulation();
        assert_eq!(
            [simulation.sees(ada, bo.into()), simulation.sees(bo, Place::from(ada))],
            [Ok(is_seen), Ok(is_seen)]
        );
    }
    play.simulation().set_yaw(ada, 90.0).unwrap();
    assert!(play.run(0.1).agent("ada").pose.eyes.abs_diff_eq(vec3(0.0, 0.9, -0.6), 1e-5));
}

#[test]
fn a_route_leads_the_head_into_a_turn_and_its_corners_drop_out() {
    let (mut play, ada) = game(no_files().personality(STARING));
    play.simulation().set_route(ada, &[vec3(0.0, 0.0, 4.0), vec3(9.0, 0.0, 4.0)]).unwrap();
    let mut walk_to = |z: f32| {
        while play.position("ada").z < z {
            let next = play.position("ada") + Vec3::Z * 1.4 / 60.0;
            play.simulation().set_position(ada, next).unwrap();
            play.step();
        }
        (play.agent("ada").pose.gaze.yaw, play.simulation().route(ada).unwrap().len())
    };
    let (straight, turning, past) = (walk_to(2.0), walk_to(3.6), walk_to(4.0));
    assert!(straight.0.abs() < 2.0 && turning.0 > 25.0, "{straight:?} {turning:?}");
    assert_eq!([straight.1, turning.1, past.1], [2, 2, 1]);
}

#[test]
fn path_gaze_takes_the_slope_from_the_route_where_the_engine_has_no_ground() {
    let (mut play, ada) = game(no_files().personality("path_gaze: (enabled: true)"));
    let uphill = vec3(0.0, 20_f32.to_radians().tan(), 1.0);
    play.simulation().set_route(ada, &[uphill * 50.0]).unwrap();
    let mut path_points = Vec::new();
    for tick in 0..600 {
        play.simulation().set_position(ada, uphill * tick as f32 / 60.0).unwrap();
        let gaze = play.run(1.0 / 60.0).simulation().gaze(ada).unwrap();
        path_points.extend(gaze.point.filter(|_| gaze.why == Reason::Path));
    }
    assert!(path_points.len() > 400, "{}", path_points.len());
    path_points.iter().for_each(|point| assert_near(point.y, point.z * uphill.y, 0.01));
}
