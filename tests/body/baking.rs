//! What `lookalive bake` writes.

use lookalive_engine::Angles;
use lookalive_engine::glam::{Vec3, vec3};

use super::characters::animated;
use crate::support::{
    Baked, Folder, Rig, SCENE, SCRIPT, Setup, assert_has, assert_near, degrees_between, outcome,
};

#[test]
fn what_bake_writes_matches_the_run_for_the_built_in_character_and_for_a_file_s() {
    for (character, head, eye) in [("", "head", "left_eye"), (r#"character: "a.glb""#, "Head", "LeftEye")] {
        let scene = format!(
            r#"(agents: [(name: "ada", script: "test", {character})], targets: [(name: "t", at: (3, 0.5, 6)), (name: "u", at: (-2, 3, 7))])"#
        );
        let folder = Folder::with(&[
            (SCENE, &scene),
            (SCRIPT, r#"wait(2); wait(me.walk_to([2, 0, 3])); me.turn_by(400); me.play("nod");"#),
        ]);
        folder.write("a.glb", animated().glb());
        assert!(
            folder
                .lookalive("bake test --agent ada --seconds 10 --seed 5 --out o.glb")
                .output()
                .unwrap()
                .status
                .success()
        );
        let baked = Baked::read(&std::fs::read(folder.path("o.glb")).unwrap());
        let csv = String::from_utf8(
            folder.lookalive("run test --seconds 10 --seed 5 --pose -").output().unwrap().stdout,
        )
        .unwrap();
        assert_eq!(baked.times.len(), 600);
        for (frame, row) in csv.lines().skip(1).enumerate() {
            let cell = |column: usize| row.split(',').nth(column).unwrap().parse::<f32>().unwrap();
            let way = |column| Angles { yaw: cell(column), pitch: cell(column + 1) }.direction();
            assert_near(baked.times[frame], cell(0), 1e-5);
            let hips = baked.position(if character.is_empty() { "hips" } else { "Hips" }, frame);
            assert!(hips.with_y(0.0).abs_diff_eq(vec3(cell(2), cell(3), cell(4)), 0.001));
            assert!(degrees_between(baked.facing(head, Vec3::Z, frame), way(6)) < 0.5, "{head} {frame}");
            // An eye is off the middle of the head, so it turns in a little.
            assert!(degrees_between(baked.facing(eye, Vec3::Z, frame), way(8)) < 5.0, "{eye} {frame}");
        }
        let failure = folder.lookalive("bake test --agent bo --seconds 1 --out o.glb").output().unwrap();
        assert!(
            failure.status.code() == Some(2)
                && String::from_utf8_lossy(&failure.stderr).contains("it has: ada")
        );
    }
}

fn bake(folder: &Folder, arguments: &str) -> Vec<u8> {
    let output = folder.lookalive(&format!("bake test --hz 20 --out - {arguments}")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
fn one_agent_keeps_exactly_its_source_s_nodes_and_morphs_with_or_without_meshes() {
    let folder = Folder::with(&[(SCENE, r#"(agents: [(name: "ada", at: (1, 0, 2), character: "a.glb")])"#)]);
    let source = Rig::human().morphs(&["viseme_oh", "blink", "smile"]).glb();
    folder.write("a.glb", &source);
    let source = gltf::Gltf::from_slice_without_validation(&source).unwrap();
    let [whole, bare] =
        ["", "--animation-only"].map(|flag| Baked::read(&bake(&folder, &format!("--agent ada {flag}"))));
    for baked in [&whole, &bare] {
        assert_eq!(baked.node_names(), source.nodes().map(|node| node.name().unwrap()).collect::<Vec<_>>());
        assert!(baked.position("Hips", 9).abs_diff_eq(vec3(1.0, 0.9, 2.0), 0.01));
    }
    assert!(whole.weights("body", 0).len() == 3 && whole.has_meshes() && !bare.has_meshes());
}

#[test]
fn a_whole_scene_has_its_agents_its_moving_props_and_its_camera_from_any_start() {
    let scene = r#"(script: "test", camera: (at: (3, 2, 4), look_at: (0, 1, 0)),
        obstacles: [(name: "wall", at: (9, 0, 0))], agents: [(name: "ada", holding: ["cup"]), (name: "bo", at: (2, 0, 0))],
        targets: [(name: "cup", item: true), (name: "vase", at: (0, 1, 5)), (name: "cat", at: (0, 0, 3), route: (points: [(9, 0, 3)]))])"#;
    let folder = Folder::with(&[
        (SCENE, scene),
        (SCRIPT, r#"at(3); add_target(#{name: "spark"}); agent("bo").remove();"#),
    ]);
    let baked = Baked::read(&bake(&folder, "--from 2 --seconds 4"));
    let has = |name: &str| baked.node_names().contains(&name);
    assert!(["ada", "bo", "cup", "cat", "spark"].into_iter().all(has) && !has("wall") && !has("vase"));
    assert_eq!((baked.times.len(), baked.times[0]), (40, 0.0));
    assert_near(baked.position("cat", 19).x, 3, 0.01);
    // The scale has one key for each change.
    assert_eq!(
        [0, 1].map(|key| ["bo", "spark"].map(|name| baked.scale(name, key).round())),
        [[1.0, 0.0], [0.0, 1.0]]
    );
    assert!(baked.position("camera", 0) == vec3(3.0, 2.0, 4.0));
    let file = gltf::Gltf::from_slice_without_validation(&bake(&folder, "--seconds 1")).unwrap();
    let camera = file.nodes().find(|node| node.camera().is_some()).unwrap().transform().matrix();
    assert!(degrees_between(Vec3::from_slice(&camera[2]), vec3(3.0, 1.0, 4.0)) < 0.01);

    for (arguments, message) in
        [("--from 5 --seconds 2 --out o.glb", "raise --seconds"), ("--out o.vrma", "name it with --agent")]
    {
        let (status, _, error) = outcome(folder.lookalive(&format!("bake test {arguments}")));
        assert_eq!(status, 2);
        assert_has(&error, message);
    }
}

#[test]
fn a_vrm_animation_of_the_built_in_character_plays_on_another_skeleton() {
    let scene = r#"(agents: [(name: "ada", at: (4, 0, 4), yaw: 70, script: "test")])"#;
    let folder =
        Folder::with(&[(SCENE, scene), (SCRIPT, r#"me.point_at([9, 3, 9], 3); me.express("happy", 3);"#)]);
    assert_eq!(outcome(folder.lookalive("bake test --agent ada --hz 20 --seconds 2.5 --out o.vrma")).0, 0);
    let original = Baked::read(&bake(&folder, "--agent ada --seconds 2.5"));
    let scene =
        r#"agents: [(name: "ada", yaw: 70, character: (path: "a", clips: ["o.vrma"]), script: "test")]"#;
    let setup = Setup::scene(scene)
        .file("a", Rig::human().morphs(&["happy"]).glb())
        .file("o.vrma", std::fs::read(folder.path("o.vrma")).unwrap());
    let copy =
        Baked::read(&Baked::of(&mut setup.script(r#"me.play("o");"#).hz(20).start(), |_, tick| tick < 45).0);
    for (own, other) in [
        (["right_upper_arm", "right_hand"], ["RightArm", "RightHand"]),
        (["left_forearm", "left_hand"], ["LeftForeArm", "LeftHand"]),
    ] {
        let along = |baked: &Baked, [from, to]: [&str; 2]| baked.position(to, 40) - baked.position(from, 40);
        assert!(degrees_between(along(&original, own), along(&copy, other)) < 5.0, "{own:?}");
    }
    assert_near(copy.weights("body", 40)[0], 1, 0.01);

    folder.write(SCENE, r#"(agents: [(name: "ada", character: "a.glb")])"#);
    folder.write("a.glb", Rig::human().without("Foot").without("Toe").glb());
    assert_has(
        &outcome(folder.lookalive("bake test --agent ada --seconds 1 --out p.vrma")).2,
        "no `leftFoot` was found",
    );
}
