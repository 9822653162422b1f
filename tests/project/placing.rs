//! Where a scene's crowds and things start, and the warnings for those that are out of place.

use lookalive_engine::glam::{Vec3, Vec3Swizzles};

use crate::support::{Play, SCENE, Setup, assert_has};

fn spots(play: &Play) -> Vec<Vec3> {
    play.stage.simulation().agents().map(|agent| agent.pose.position).collect()
}

fn least_distance(spots: &[Vec3]) -> f32 {
    let pairs =
        spots.iter().enumerate().flat_map(|(index, a)| spots[..index].iter().map(move |b| a.distance(*b)));
    pairs.fold(f32::MAX, f32::min)
}

/// Those of `check`, which must be the same as those of play.
#[track_caller]
fn warnings(setup: &Setup) -> Vec<String> {
    let checked: Vec<String> = setup.project().check().iter().map(|it| format!("warning: {it}")).collect();
    assert_eq!(setup.clone().hz(10).play(0.1).errors(), checked);
    checked
}

#[test]
fn crowds_keep_clear_of_each_other_and_of_named_agents() {
    let setup = Setup::scene(
        r#"agents: [(name: "ada")], crowds: [(name: "men", count: 40), (name: "women", count: 40)]"#,
    );
    let spots = spots(&setup.clone().start());
    assert!(least_distance(&spots) >= 0.6 && spots.iter().all(|spot| spot.abs().max_element() <= 5.0));
    assert_eq!(warnings(&setup), [""; 0]);
}

#[test]
fn a_crowd_starts_outside_houses_and_closed_yards_and_never_on_a_roof() {
    let house = r#"(name: "house", at: (0, 1.5, 0), shape: Box(size: (8, 12, 8)))"#;
    let yard = [(4, 0, 90), (-4, 0, 90), (0, 4, 0), (0, -4, 0)].map(|(x, z, yaw)| {
        format!(r#"(name: "wall{x}{z}", at: ({x}, 1.5, {z}), yaw: {yaw}, shape: Box(size: (8, 9, 0.2)))"#)
    });
    for ground in ["Plane(size: (30, 30))", "Hills(size: (30, 30))"] {
        for obstacles in [house, &yard.join(", ")] {
            let scene = format!(
                r#"ground: {ground}, obstacles: [{obstacles}], crowds: [(name: "c", count: 150, size: (20, 20))]"#
            );
            let play = Setup::scene(&scene).play(0.1);
            assert!(
                spots(&play).iter().all(|spot| spot.xz().abs().max_element() > 4.1 && spot.y < 2.0),
                "{scene}"
            );
            assert_eq!(play.errors(), [""; 0]);
        }
    }
}

#[test]
fn a_crowd_stands_in_no_rows_and_differs_from_seed_to_seed() {
    let setup =
        Setup::scene(r#"ground: Plane(size: (110, 12)), crowds: [(name: "p", count: 100, size: (100, 5))]"#);
    let [first, again, other] = [1, 1, 2].map(|seed| spots(&setup.clone().seed(seed).start()));
    assert_eq!(first, again);
    assert!(first.iter().zip(&other).all(|(a, b)| a != b));
    // In rows, the way to the nearest neighbour is the same for many.
    let way = |spot: &Vec3| {
        let others = first.iter().filter(|other| *other != spot).map(|other| *other - *spot);
        (others.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap().abs() * 100.0)
            .round()
            .as_ivec3()
            .to_array()
    };
    assert!(first.iter().map(way).collect::<std::collections::BTreeSet<_>>().len() > 55);
}

#[test]
fn a_saved_scene_moves_only_the_members_whose_spot_it_takes() {
    let scene = |count: u32, x: i32| {
        format!(
            r#"(obstacles: [(name: "kiosk", at: ({x}, 1, 0), shape: Box(size: (3, 2, 3)))], crowds: [(name: "c", count: {count})])"#
        )
    };
    let mut play = Setup::files(Vec::new()).file(SCENE, scene(50, -3)).play(0.1);
    let before: Vec<_> = (0..50).map(|index| play.position(&format!("c_{index}"))).collect();
    play.save(SCENE, &scene(60, 3)).run(0.1);
    let under_kiosk = |spot: Vec3, margin: f32| (spot - Vec3::X * 3.0).abs().max_element() < 1.5 + margin;
    assert!(before.iter().any(|&spot| under_kiosk(spot, 0.0)));
    for (index, &spot) in before.iter().enumerate().filter(|(_, spot)| !under_kiosk(**spot, 0.4)) {
        assert_eq!(play.position(&format!("c_{index}")), spot);
    }
    assert!(spots(&play).iter().all(|&spot| !under_kiosk(spot, 0.0)) && least_distance(&spots(&play)) >= 0.6);
}

#[test]
fn a_crowd_that_does_not_fit_is_spread_over_the_ground_and_says_so() {
    let dense = Setup::scene(r#"crowds: [(name: "c", count: 600)]"#);
    assert_has(
        &warnings(&dense).concat(),
        "test.ron:1:23: the 600 members of `c` do not fit on the free ground in 10 m by 10 m",
    );
    assert!(least_distance(&spots(&dense.start())) >= 0.6);

    for (crowd, warning) in
        [("count: 20, size: (40, 40)", "lies off the ground"), ("count: 400", "some stand in each other")]
    {
        let setup =
            Setup::scene(&format!(r#"ground: Plane(size: (10, 10)), crowds: [(name: "c", {crowd})]"#));
        assert_has(&warnings(&setup).concat(), warning);
        assert!(spots(&setup.start()).iter().all(|spot| spot.abs().max_element() <= 5.0));
    }
}

const BLOCK: &str = r#"ground: Plane(size: (10, 10)), obstacles: [(name: "block", at: (0, 1.5, 0), shape: Box(size: (3, 3, 3)))]"#;

#[test]
fn things_inside_a_solid_under_the_ground_or_off_it_are_warned_of() {
    let scene = format!(
        "{BLOCK},\ntargets: [(name: \"painting\", at: (0, 1.5, 1)),\n(name: \"buried\", at: (3, -5, 3))],
        agents: [(name: \"walled_in\"),\n(name: \"lost\", at: (20, 0, 0))]"
    );
    let found = warnings(&Setup::scene(&scene));
    let expected = [
        (2, "`painting` is inside `block`"),
        (3, "`buried` is under the ground"),
        (4, "`walled_in` is inside `block`"),
        (5, "`lost` is off the ground"),
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, (line, text)) in found.iter().zip(expected) {
        assert_has(found, &format!("test.ron:{line}:"));
        assert_has(found, text);
    }
}

#[test]
fn things_that_are_sunk_hidden_or_raised_on_purpose_are_not() {
    let scene = format!(
        r#"{BLOCK}, script: "test", agents: [(name: "lookout", at: (0, 3, 0)), (name: "hosted", at: (50, 0, 0), driver: Host)],
        targets: [(name: "picture", at: (0, 1.5, 1.5)), (name: "ball", at: (4, 0, 4)), (name: "unseen", at: (0, 1, 0), lookable: false),
            (name: "chest", at: (4, 0.5, 0), solid: true, shape: Box(size: (1, 1, 1))), (name: "gold", at: (4, 0.5, 0)),
            (name: "case", at: (-4, 0.5, 0), solid: true, layer: "glass", shape: Box(size: (1, 1, 1))), (name: "jewel", at: (-4, 0.5, 0))]"#
    );
    assert_eq!(warnings(&Setup::scene(&scene).script(r#"wait(5); target("chest").remove();"#)), [""; 0]);
}

#[test]
fn a_file_that_its_letter_case_or_its_folder_keeps_out_of_use_is_warned_of() {
    for (path, meant) in [
        ("configs/personalities/Default.ron", "configs/personalities/default.ron"),
        ("configs/Personalities/default.ron", "configs/personalities/default.ron"),
        ("configs/personalities/default.RON", "configs/personalities/default.ron"),
        ("configs/personality/default.ron", "configs/personalities/default.ron"),
        ("configs/scripts/a.rhai", "scripts/a.rhai"),
    ] {
        let found = warnings(&Setup::scene("").file(path, "()")).concat();
        assert_has(&found, &format!("{path}:1:1: this file is not used"));
        assert_has(&found, &format!("rename it to {meant}"));
    }
    let named = Setup::scene(r#"agents: [(name: "ada", personality: "Default")]"#);
    assert_eq!(
        warnings(&named.file("configs/personalities/Default.ron", "()").file("configs/audio/mix.ron", "()")),
        [""; 0]
    );
}

#[test]
fn a_scene_that_is_mended_during_play_gets_its_navmesh() {
    let mut play =
        Setup::files(Vec::new()).file(SCENE, "(").script("wait(me.walk_to([0, 0, 2]));").open("test");
    play.run(0.1).save(SCENE, r#"(agents: [(name: "ada", script: "test")])"#).run(4.0);
    assert!(play.position("ada").z > 1.9);
}
