//! Characters in play: their clips, their hands, and their files going wrong.

use lookalive_engine::glam::{Mat4, Quat, Vec3, vec3};
use lookalive_engine::{Angles, EventKind, FileChange, Reason, TaskState};
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::support::{
    Baked, Folder, Play, Rig, SCENE, SCRIPT, Setup, assert_has, assert_near, degrees_between, edited, glb,
};

const FILE: &str = "models/a.glb";
const ADA: &str = r#"agents: [(name: "ada", character: "models/a.glb", script: "test")]"#;

fn cast(rig: &Rig, script: &str) -> Setup {
    Setup::scene(ADA).file(FILE, rig.glb()).script(script).hz(30)
}

fn baked(setup: Setup, seconds: f64) -> (Baked, Vec<lookalive_engine::Pose>, Play) {
    let mut play = setup.start();
    let (bytes, poses) = Baked::of(&mut play, |play, _| play.simulation().time() < seconds);
    play.assert_no_problems();
    (Baked::read(&bytes), poses, play)
}

/// In the body's space, since `ada` stands at yaw 0.
fn along(baked: &Baked, from: &str, to: &str, seconds: f64) -> Vec3 {
    let frame = (seconds * 30.0).round() as usize;
    (baked.position(to, frame) - baked.position(from, frame)).normalize()
}

fn about_z(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

/// Its idle holds the arms 45 degrees down. `Cheer` holds both up for 2 s, and `Peer` turns the head 50 degrees right.
pub fn animated() -> Rig {
    let arms = |degrees: f32, keys: usize| {
        vec![("LeftArm", vec![about_z(degrees); keys]), ("RightArm", vec![about_z(-degrees); keys])]
    };
    let step =
        |degrees: f32| [degrees, -degrees, degrees].map(|it| Quat::from_rotation_x(it.to_radians())).to_vec();
    let peer = [vec![("Head", vec![Quat::from_rotation_y(-50_f32.to_radians()); 3])], arms(80.0, 3)].concat();
    Rig::human()
        .clip("Sit_Chair_Idle", arms(10.0, 2))
        .clip("Armature|Idle", arms(-45.0, 2))
        .clip("Walk_Backwards", arms(20.0, 2))
        .clip("Walk", [arms(-80.0, 3), vec![("LeftUpLeg", step(25.0)), ("RightUpLeg", step(-25.0))]].concat())
        .clip("Cheer", arms(90.0, 3))
        .clip("Peer", peer)
}

#[test]
fn a_character_without_clips_hangs_its_arms_walks_waves_points_and_sits() {
    let scene = format!(
        r#"{ADA}, targets: [(name: "stool", at: (0, 0.2, 6), seat: true, shape: Box(size: (0.5, 0.4, 0.5)))]"#
    );
    let script = r#"wait(1); wait(me.play("wave")); wait(me.point_at([-3, 1.3, 3], 2)); wait(me.walk_to([0, 0, 4])); me.sit("stool");"#;
    let (baked, ..) = baked(Setup::scene(&scene).file(FILE, Rig::human().glb()).script(script).hz(30), 16.0);
    assert!(
        along(&baked, "LeftArm", "LeftHand", 0.0).y < -0.95
            && along(&baked, "RightArm", "RightHand", 0.5).y < -0.95
    );
    assert!(
        along(&baked, "RightForeArm", "RightHand", 2.0).y > 0.7
            && along(&baked, "LeftArm", "LeftHand", 2.0).y < -0.95
    );
    assert!(degrees_between(along(&baked, "RightArm", "RightHand", 4.5), vec3(-1.0, 0.0, 1.0)) < 4.0);
    let swings = || (180..225).map(|frame| along(&baked, "LeftUpLeg", "LeftLeg", f64::from(frame) / 30.0).z);
    assert!(swings().any(|z| z > 0.3) && swings().any(|z| z < -0.25));
    assert!(along(&baked, "LeftUpLeg", "LeftLeg", 15.5).y > -0.3);
    assert_near(baked.position("LeftUpLeg", 470).y, 0.47, 0.03);
}

#[test]
fn its_own_idle_and_walk_are_chosen_by_name_or_in_ron_and_the_feet_keep_pace() {
    let walk = "wait(2); me.walk_to([0, 0, 20]);";
    let (own, poses, _) = baked(cast(&animated(), walk), 14.0);
    assert_near(along(&own, "LeftArm", "LeftHand", 1.0).y, -(45_f32.to_radians().sin()), 0.05);
    assert!(along(&own, "LeftArm", "LeftHand", 5.0).y < -0.95);
    // A foot goes 0.65 m back and forth, so a cycle should cover a little under twice that.
    let lead: Vec<f32> =
        (120..420).map(|frame| own.position("LeftFoot", frame).z - poses[frame].position.z).collect();
    let cycles = lead.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
    assert_near(14.0 / cycles as f64, 1.2, 0.12);

    let chosen = r#"agents: [(name: "ada", character: (path: "models/a.glb", idle: "Cheer", walk: ""), script: "test")]"#;
    let (other, ..) = baked(Setup::scene(chosen).file(FILE, animated().glb()).script(walk).hz(30), 6.0);
    assert!(
        along(&other, "LeftArm", "LeftHand", 1.0).y > 0.95
            && along(&other, "LeftArm", "LeftHand", 5.0).y < -0.75
    );
}

#[test]
fn a_clip_moves_only_its_layer_s_joints_fades_in_and_out_and_lasts_its_own_length() {
    for (layer, left, right) in [("base", true, true), ("left_arm", true, false), ("right_arm", false, true)]
    {
        let (baked, _, play) =
            baked(cast(&animated(), &format!(r#"wait(1); me.play("cheer").layer("{layer}");"#)), 4.0);
        let is_up =
            |side: &str, time| along(&baked, &format!("{side}Arm"), &format!("{side}Hand"), time).y > 0.95;
        assert_eq!(
            [is_up("Left", 2.0), is_up("Right", 2.0), is_up("Left", 3.5) || is_up("Right", 3.5)],
            [left, right, false]
        );
        assert_eq!(play.task(1).span(), (1.0, 3.0));
        let arm = |frame: u32| along(&baked, "LeftArm", "LeftHand", f64::from(frame) / 30.0);
        assert!((1..119).all(|frame| degrees_between(arm(frame - 1), arm(frame)) < 30.0));
    }
    let (baked, ..) = baked(cast(&animated(), r#"me.play("Cheer", 1); me.play("Peer", 1);"#), 2.0);
    assert!(
        (10..55).all(|frame| along(&baked, "LeftArm", "LeftHand", f64::from(frame) / 30.0).y > 0.9),
        "no idle between two clips"
    );
}

#[test]
fn gaze_goes_on_top_of_a_clip_and_over_spine_and_neck_unless_the_clip_is_on_the_head_layer() {
    let script =
        |layer| format!(r#"me.gaze_override = [4, 1.6, 0.5]; wait(2); me.play("Peer").layer("{layer}");"#);
    let yaw = |baked: &Baked, joint, frame| Angles::of(baked.facing(joint, Vec3::Z, frame)).yaw;
    let (on_base, poses, _) = baked(cast(&animated(), &script("base")), 4.0);
    let turns = ["Hips", "Spine", "Chest", "Neck", "Head"].map(|joint| yaw(&on_base, joint, 55));
    assert!(turns[0].abs() < 0.01 && turns.windows(2).all(|pair| pair[1] > pair[0] + 5.0), "{turns:?}");
    assert_near(yaw(&on_base, "Head", 100), poses[100].head.yaw, 1.0);

    let (on_head, poses, play) =
        baked(cast(&animated(), &script("head")).personality("head: (sway: 0)"), 6.0);
    assert_eq!(
        play.looks("ada").iter().map(|look| look.why).collect::<Vec<_>>(),
        [Reason::Override, Reason::Animation, Reason::Override]
    );
    assert_near(poses[100].head.yaw, -50, 0.1);
    assert_near(poses[179].head.yaw, poses[55].head.yaw, 1.0);
    assert!(along(&on_head, "LeftArm", "LeftHand", 3.0).y < 0.0);
    for (frame, pose) in poses.iter().enumerate() {
        assert!(
            degrees_between(on_head.facing("Head", Vec3::Z, frame), pose.head.direction()) < 0.5,
            "{frame}"
        );
    }
}

#[test]
fn a_clip_of_the_character_s_own_draws_the_eye_to_the_hand() {
    let scene = r#"agents: [(name: "ada", at: (0, 0, 4), yaw: 180),
        (name: "bo", character: "models/a.glb", script: "test", gaze_active: false)]"#;
    let setup = Setup::scene(scene)
        .file(FILE, animated().glb())
        .script(r#"wait(2); me.play("Cheer").layer("left_arm");"#);
    let play = setup.personality("capture: 1").play(3.0);
    let capture = play.looks("ada").into_iter().find(|look| look.why == Reason::Capture).unwrap();
    assert!(capture.time > 2.0 && capture.candidate("bo").motion > 0.7);
}

#[test]
fn a_clip_that_nobody_has_is_named_in_scripts_sequences_and_personalities() {
    assert_has(
        &cast(&animated(), r#"me.play("Chere");"#).open("test").run(0.1).problem(),
        "no clip named `Chere`; did you mean `Cheer`?",
    );
    let sequenced = |clip: &str| {
        let scene = r#"agents: [(name: "ada", character: "models/a.glb", sequence: "s")]"#;
        Setup::scene(scene)
            .file(FILE, animated().glb())
            .file("configs/sequences/s.ron", format!("(steps: [(do: Play({clip:?}))])"))
    };
    let problems = |setup: &Setup| {
        setup.project().check().iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(problems(&sequenced("Cheer")), "");
    assert_eq!(sequenced("Cheer").project().check_file("configs/sequences/s.ron"), []);
    assert_eq!(
        problems(&sequenced("wav")),
        "configs/sequences/s.ron:1:20: there is no clip named `wav`; did you mean `wave`?"
    );
    assert_has(
        &problems(&Setup::ada("").file("configs/sequences/s.ron", r#"(steps: [(do: Play("wav"))])"#)),
        "did you mean `wave`?",
    );
    assert_has(
        &problems(&Setup::ada("").personality(r#"idle_clip: "lok_around""#)),
        "did you mean `look_around`?",
    );
    let play = sequenced("wav").play(0.5);
    assert!(play.events.iter().any(|event| matches!(event.kind, EventKind::Warning(_))));
    assert_eq!((play.task(2).state(), play.task(2).reason.contains("`wave`")), (TaskState::Failed, true));
}

fn has_joint(play: &mut Play, name: &str) -> bool {
    let ada = play.id("ada");
    play.simulation().figure(ada).unwrap().nodes().any(|node| node.0 == name)
}

#[test]
fn a_file_that_cannot_be_used_says_why_and_the_built_in_character_plays_on() {
    let sound = Rig::human().glb();
    let asset = json!({"version": "2.0"});
    let cases = [
        (sound[..sound.len() - 40].to_vec(), "it is cut short; copy or export it again"),
        (sound[..300].to_vec(), "it is cut short"),
        (Vec::new(), "it is cut short"),
        (b"<html>".to_vec(), "it is not glTF; export it as"),
        (b"Kaydara FBX Binary".to_vec(), "it is cut short"),
        (
            glb(&json!({"asset": asset, "extensionsRequired": ["ACME_bones"]}), &[]),
            "it requires the extension ACME_bones",
        ),
        (glb(&json!({"asset": asset, "nodes": vec![json!({}); 5000]}), &[]), "more than 4096 nodes"),
        (glb(&json!({"asset": asset, "nodes": [{"name": "Crate"}]}), &[]), "it has no head, and no skeleton"),
        (
            Rig::of(&[("a", "", [0.0; 3]), ("b", "a", [0.0, 1.0, 0.0]), ("c", "b", [0.0, 2.0, 0.0])]).glb(),
            "say which it is with",
        ),
        (
            glb(&json!({"asset": asset, "nodes": [{"children": [1]}, {"children": [0]}]}), &[]),
            "its own ancestor",
        ),
        (
            json!({"asset": asset, "buffers": [{"uri": "a%20b.bin"}]}).to_string().into(),
            "it needs the file models/a b.bin",
        ),
    ];
    for (bytes, message) in cases {
        let setup = Setup::scene(ADA)
            .file(FILE, bytes)
            .script(r#"me.play("Cheer"); wait(me.walk_to([0, 0, 2])); print("there");"#);
        let mut play = setup.clone().open("test");
        assert_has(&play.run(4.0).problem(), "test.ron:1:41: the character models/a.glb cannot be used: ");
        assert_has(&play.problem(), message);
        assert!(has_joint(&mut play, "left_lid") && play.prints() == ["there"]);
        assert_eq!(setup.project().check(), play.stage.problems());
    }
    let folder = Folder::with(&[(SCENE, &format!("({ADA})")), (SCRIPT, r#"wait(1); print("played");"#)]);
    let output = folder.lookalive("run test --seconds 2").output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), "there is no such file");
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stdout).contains("played"));
}

#[test]
fn an_override_that_does_not_fit_is_named_where_it_is_written() {
    let cases = [
        (r#"head: "Haed""#, "no joint named `Haed`; did you mean `Head`?"),
        (r#"blink: ["wink"]"#, "no morph named `wink`"),
        (r#"walk: "Wlak""#, "did you mean `Walk`?"),
        (r#"left_eye: "LeftHand""#, "`LeftHand` does not hang from the head"),
        (r#"neck: "LeftArm""#, "`LeftArm` does not carry the head"),
        (r#"left_arm: "LeftHand""#, "has no elbow or knee"),
        (r#"up: "+Z", forward: "-Z""#, "lie along the same axis"),
    ];
    for (fields, message) in cases {
        let scene = format!("agents: [(name: \"ada\", character: (path: \"a\",\n{fields}))]");
        let problem = Setup::scene(&scene).file("a", animated().glb()).open("test").problem();
        assert!(problem.contains("test.ron:2:") && problem.contains(message), "{problem}");
    }
}

#[test]
fn no_damage_to_a_file_panics_or_gives_a_pose_that_is_no_number() {
    let sound = animated().morphs(&["blink"]).packed().glb();
    let digits: Vec<usize> = (20..sound.len()).filter(|&index| sound[index].is_ascii_digit()).collect();
    let mut played = 0;
    for seed in 0..300 {
        let (mut random, mut bytes) = (rand_pcg::Pcg32::seed_from_u64(seed), sound.clone());
        for _ in 0..4 {
            bytes[digits[random.random_range(0..digits.len())]] = random.random_range(b'0'..=b'9');
            bytes[sound.len() - random.random_range(1..4000)] = random.random();
        }
        let mut play =
            Setup::scene(ADA).file(FILE, bytes).script("me.walk_to([1, 0, 2]);").hz(10).open("test");
        let (_, poses) = Baked::of(&mut play, |_, tick| tick < 8);
        assert!(
            poses.iter().all(|pose| pose.gaze.direction().is_finite() && pose.eyes.is_finite()),
            "{seed}"
        );
        played += usize::from(play.stage.problems().is_empty());
    }
    assert!((30..290).contains(&played), "{played}");
}

#[test]
fn a_model_saved_again_reloads_and_one_saved_broken_changes_nothing() {
    let mut play = cast(&Rig::human(), "me.walk_to([0, 0, 9]);").play(2.0);
    let save = |play: &mut Play, bytes: Vec<u8>| {
        play.stage.reload([FileChange::saved(FILE, bytes)]);
        play.run(0.1);
    };
    save(&mut play, Rig::dog().glb());
    assert!(has_joint(&mut play, "Tail") && play.position("ada").z > 2.0);
    assert_near(play.agent("ada").pose.eyes.y, 0.72, 0.001);
    save(&mut play, Rig::human().glb()[..500].to_vec());
    assert!(has_joint(&mut play, "Tail") && play.problem().contains("cut short"));
    save(&mut play, Rig::human().glb());
    assert_eq!(play.reloads(), [(FILE, true), (FILE, false), (FILE, true)]);
    assert!(has_joint(&mut play, "LeftHand") && play.stage.problems().is_empty());

    play.save(SCENE, r#"(agents: [(name: "ada")])"#).run(0.1);
    assert!(has_joint(&mut play, "left_lid") && play.agent("ada").pose.eyes.y == 1.6);
}

#[test]
fn a_script_adds_an_agent_of_a_type_with_a_character_and_a_target_has_a_model() {
    let setup = Setup::scene(r#"script: "test", targets: [(name: "statue", at: (0, 2, 5), model: "a", shape: Box(size: (1, 3.24, 1)))]"#)
        .file("a", Rig::human().glb())
        .file("configs/agent_types/dog.ron", r#"(character: "b")"#)
        .file("b", Rig::dog().glb());
    let mut play = setup.clone().script(r#"add_agent(#{name: "ada", type: "dog"});"#).play(0.1);
    assert!(has_joint(&mut play, "Tail"));
    let statue = play.id("statue");
    let heights = play.simulation().figure(statue).unwrap().vertices(0).0.into_iter().map(|vertex| vertex.y);
    assert_near(heights.fold(0.0, f32::max), 3.62, 0.001);
    let mut unknown = setup.script(r#"add_agent(#{name: "ada", character: "c"});"#).open("test");
    assert_has(&unknown.run(0.1).problem(), "c is not loaded; name it in the scene, or in an agent type");
}

#[test]
fn a_clip_from_another_file_plays_on_the_same_skeleton_and_on_a_different_one() {
    let source =
        Rig::human().clip("mixamo.com", vec![("LeftArm", vec![about_z(0.0), about_z(60.0), about_z(60.0)])]);
    let meshless = edited(&source.glb(), |file| file["meshes"] = json!([]));
    // The other skeleton has other names, other joint axes, another size and an A-pose, and has Z up.
    let other = Rig::human()
        .without("Shoulder")
        .bent(&["LeftArm", "LeftForeArm", "LeftHand"], about_z(-40.0))
        .renamed(|_, name| name.replace("ForeArm", "_lowerarm").replace("Arm", "_upperarm"))
        .in_file(Mat4::from_rotation_x(90_f32.to_radians()) * Mat4::from_scale(Vec3::splat(80.0)));
    for (rig, shoulder) in [(Rig::human(), "LeftArm"), (other, "Left_upperarm")] {
        let scene = r#"agents: [(name: "ada", character: (path: "a.glb", clips: ["clips/reach.glb"]), script: "test", gaze_active: false)]"#;
        let setup = Setup::scene(scene).personality("head: (speed: 0)").script(r#"me.play("reach");"#);
        let (baked, _, mut play) =
            baked(setup.file("a.glb", rig.glb()).file("clips/reach.glb", &meshless).hz(30), 1.6);
        for (seconds, degrees) in [(0.5, 30.0), (1.5, 60.0)] {
            let arm = along(&baked, shoulder, "LeftHand", seconds);
            assert!(degrees_between(arm, about_z(degrees) * Vec3::X) < 2.0, "{shoulder} at {seconds}: {arm}");
        }
        assert_near(baked.position("LeftFoot", 45).y / baked.position("Head", 45).y, 0.08 / 1.55, 0.005);
        play.stage.reload([FileChange::saved("clips/reach.glb", Rig::human().glb())]);
        assert_has(
            &play.run(0.1).problem(),
            "the clip file clips/reach.glb cannot be used: it has no animation",
        );
    }
    let alone = Setup::scene(ADA).file(FILE, meshless).script("").project().check();
    assert!(alone[0].is_warning() && alone[0].to_string().contains("has no mesh"), "{alone:?}");
}

#[test]
fn a_held_thing_and_a_thing_on_a_joint_stay_in_the_character_s_own_hands() {
    let scene = r#"agents: [(name: "ada", character: "a", holding: ["cup"], script: "test", gaze_override: "post")],
        targets: [(name: "cup", item: true), (name: "ring", parent: "ada", joint: "left_hand"), (name: "post", at: (-9, 1, 0))]"#;
    let mut play =
        Setup::scene(scene).file("a", animated().glb()).script("me.walk_to([1, 0, 5]);").hz(30).start();
    for _ in 0..8 {
        let ada = play.run(0.4).id("ada");
        let figure = play.simulation().figure(ada).unwrap();
        for (thing, hand) in [("cup", "RightHand"), ("ring", "LeftHand")] {
            let wrist = figure.nodes().find(|node| node.0 == hand).unwrap().2.w_axis.truncate();
            assert_near(play.position(thing).distance(wrist), 0.065, 0.03);
        }
    }
}

#[test]
fn a_mesh_is_hidden_by_its_name_and_a_missing_texture_is_only_a_warning() {
    let surfaces = |hide: &str| {
        let scene = format!(r#"agents: [(name: "ada", character: (path: "a", hide: [{hide}]))]"#);
        let mut play = Setup::scene(&scene).file("a", Rig::human().rigid().glb()).open("test");
        let ada = play.id("ada");
        (play.simulation().figure(ada).unwrap().model().surfaces().len(), play.stage.problems())
    };
    assert_eq!(surfaces("").0 - surfaces(r#""LeftEye", "RightFoot""#).0, 3);
    assert_has(
        &surfaces(r#""LeftEey""#).1[0].to_string(),
        "no mesh named `LeftEey`; did you mean `LeftEye`?",
    );

    let textured = edited(&Rig::human().glb(), |file| {
        file["images"] = json!([{"uri": "skin.png"}, {"uri": "unused.png"}]);
        file["textures"] = json!([{"source": 0}]);
        file["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        file["meshes"][0]["primitives"][0]["material"] = 0.into();
    });
    let setup = Setup::scene(ADA).file(FILE, textured).script("");
    let warnings = setup.project().check();
    assert!(warnings.len() == 1 && warnings[0].is_warning(), "{warnings:?}");
    assert_has(&warnings[0].to_string(), "is drawn without a texture: it needs the file models/skin.png");
    assert!(has_joint(&mut setup.play(0.1), "LeftHand"));
}
