//! Finding a character's parts, and aiming them, in small rigs that each hold a trap.

use std::f32::consts::{FRAC_PI_2, PI};

use lookalive_engine::glam::{Mat4, Vec3, vec3};
use serde_json::{Value, json};

use crate::support::{Baked, Eyes, Folder, Rig, Setup, assert_has, assert_near, edited, look_about};

const EYES: Eyes<'static> = Eyes::Real(["LeftEye", "RightEye"]);

fn report(rig: &Rig) -> Value {
    let folder = Folder::with(&[]);
    folder.write("a.glb", rig.glb());
    let output = folder.lookalive("rig --json a.glb").output().unwrap();
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

#[track_caller]
fn assert_looks(rig: &Rig, head: &str, eyes: Eyes<'_>) {
    let (_, face, eye) =
        look_about(&rig.glb(), head, rig.to_file.transform_vector3(Vec3::Z).normalize(), eyes);
    assert!(face < 0.5 && eye < 0.5, "face {face}, eyes {eye}: {}", report(rig));
}

fn fields<const N: usize>(rig: &Rig, names: [&str; N]) -> [Value; N] {
    let report = report(rig);
    names.map(|name| report[name].clone())
}

#[test]
fn rolled_mirrored_and_scaled_joints_aim_true_whichever_way_the_file_stands_and_faces() {
    let z_up = Mat4::from_rotation_x(FRAC_PI_2);
    let cases = [
        (Mat4::IDENTITY, "+Y", "+Z", 1.0),
        (Mat4::from_rotation_y(PI), "+Y", "-Z", 1.0),
        (Mat4::from_rotation_y(FRAC_PI_2) * Mat4::from_translation(vec3(4.0, -0.9, 2.0)), "+Y", "+X", 1.0),
        (Mat4::from_rotation_y(0.5), "+Y", "+Z", 1.0),
        (z_up * Mat4::from_scale(Vec3::splat(100.0)), "+Z", "-Y", 0.01),
        (z_up.inverse() * Mat4::from_scale(Vec3::splat(0.01)), "-Z", "+Y", 100.0),
    ];
    for (to_file, up, forward, scale) in cases {
        let rig = Rig::human().in_file(to_file);
        let found = report(&rig);
        assert_eq!(
            (&found["up"], &found["forward"], found["scale"].as_f64()),
            (&json!(up), &json!(forward), Some(scale))
        );
        assert_near(found["eye_height"].as_f64().unwrap(), 1.62, 0.03);
        assert_looks(&rig, "Head", EYES);
    }
    assert_near(
        report(&Rig::human().in_file(Mat4::from_scale(Vec3::splat(17.0))))["height"].as_f64().unwrap(),
        1.75,
        0.001,
    );
}

#[test]
fn a_rig_with_no_neck_no_eyes_or_no_skin_or_a_packed_mesh_still_looks() {
    let bare = Rig::human().without("Neck").without("Eye");
    assert_eq!(
        fields(&bare, ["head", "neck", "left_eye", "spine"]),
        [json!("Head"), json!(null), json!(null), json!(["Spine", "Chest"])]
    );
    assert_looks(&bare, "Head", Eyes::None);
    assert_looks(&Rig::human().rigid(), "Head", EYES);
    assert_looks(&Rig::human().packed(), "Head", EYES);
    assert_near(report(&Rig::human().packed())["height"].as_f64().unwrap(), 1.62, 0.002);
}

#[test]
fn names_are_read_in_any_scheme_and_never_trusted_over_the_shape() {
    let unreal = |_, name: &str| {
        let plain = name
            .replace("ForeArm", "lowerarm")
            .replace("UpLeg", "thigh")
            .replace("Leg", "calf")
            .replace("Arm", "upperarm");
        let sided = [("Left", "l"), ("Right", "r")]
            .into_iter()
            .find_map(|(word, end)| Some(format!("{}_{end}", plain.strip_prefix(word)?)));
        sided.unwrap_or(format!("{plain}_01")).to_lowercase()
    };
    let found = fields(&Rig::human().renamed(unreal), ["head", "neck", "left_eye", "right_arm", "left_leg"]);
    assert_eq!(found, ["head_01", "neck_01", "eye_l", "upperarm_r", "thigh_l"].map(Value::from));

    let decoys = Rig::human().with_control("HEAD", None, vec3(0.0, 1.6, 1.5)).with_control(
        "head",
        Some("Hips"),
        Vec3::Y * 1.55,
    );
    assert_eq!(fields(&decoys, ["head"]), ["Head"]);
    assert_looks(&decoys, "Head", EYES);

    let swapped = Rig::human()
        .renamed(|_, name| name.replace("Left", "<").replace("Right", "Left").replace('<', "Right"));
    assert_eq!(
        fields(&swapped, ["forward", "left_arm", "left_eye"]),
        ["+Z", "RightArm", "RightEye"].map(Value::from)
    );
}

#[test]
fn where_names_say_nothing_the_shape_does_on_two_legs_or_four() {
    let parts = ["head", "neck", "left_eye", "right_eye", "left_arm", "right_leg"];
    let cases = [
        (Rig::human(), ["Head", "Neck", "LeftEye", "RightEye", "LeftArm", "RightUpLeg"]),
        (Rig::dog(), ["Head", "Neck", "LeftEye", "RightEye", "LeftFore", "RightHind"]),
    ];
    for (rig, names) in cases {
        for to_file in [Mat4::IDENTITY, Mat4::from_rotation_x(FRAC_PI_2), Mat4::from_rotation_y(-2.0)] {
            let nameless = rig.clone().renamed(|index, _| format!("Bone.{index:03}")).in_file(to_file);
            let names = names.map(|name| format!("Bone.{:03}", rig.node(name)));
            assert_eq!(fields(&nameless, parts), names.clone().map(Value::from));
            assert_looks(&nameless, &names[0], Eyes::Real([&names[2], &names[3]]));
        }
    }
    assert_has(&report(&Rig::dog())["notes"].to_string(), "four legs");
}

#[test]
fn the_head_is_found_behind_a_prefix_under_an_antenna_and_where_its_bone_moves_no_mesh() {
    let knight = Rig::human().rigid().renamed(|_, name| format!("knight{name}"));
    let found = report(&knight);
    assert_eq!(
        [&found["head"], &found["left_eye"], &found["right_arm"]],
        ["knightHead", "knightLeftEye", "knightRightArm"]
    );
    assert!(!found["notes"].to_string().contains("by the skeleton's shape"));

    let robot =
        Rig::human().without("Eye").renamed(|_, name| name.replace("Neck", "Dome").replace("Head", "Tip"));
    assert_eq!(report(&robot.lump("Dome", 0.2, 4).lump("Tip", 0.01, 90))["head"], "Dome");

    let hollow =
        Rig::human().without("Eye").without("Head").with_control("Head", Some("Neck"), vec3(0.0, 1.55, 0.0));
    assert_eq!(report(&hollow)["head"], "Neck");
    let warnings = |character: &str| {
        let scene = format!(r#"agents: [(name: "ada", character: {character})]"#);
        Setup::scene(&scene).file("a", hollow.glb()).project().check()
    };
    assert_has(&warnings(r#""a""#)[0].to_string(), r#"if that is right, write `head: "Neck"`"#);
    assert_eq!(warnings(r#"(path: "a", head: "Neck")"#), []);
}

#[test]
fn a_dinosaur_stands_on_two_legs_and_a_horse_on_four_with_its_true_thighs() {
    let trunk = [
        ("Hips", "", [0.0, 1.2, -0.6]),
        ("Chest", "Hips", [0.0, 1.25, 0.5]),
        ("Neck", "Chest", [0.0, 1.35, 0.7]),
        ("Head", "Neck", [0.0, 1.6, 1.0]),
        ("*A", "Hips", [0.2, 1.15, -0.6]),
        ("*B", "*A", [0.2, 0.88, -0.5]),
        ("*C", "*B", [0.2, 0.48, -0.7]),
        ("*D", "*C", [0.2, 0.03, -0.65]),
    ];
    let with_arms = |elbow: f32, hand: f32| {
        let arms = [
            ("*E", "Chest", [0.2, 1.15, 0.5]),
            ("*F", "*E", [0.2, elbow, 0.5]),
            ("*G", "*F", [0.2, hand, 0.6]),
        ];
        report(&Rig::of(&[&trunk[..], &arms].concat()))
    };
    let (dinosaur, horse) = (with_arms(0.95, 0.8), with_arms(0.6, 0.03));
    assert_has(&dinosaur["notes"].to_string(), "two legs with a level trunk");
    assert_has(&horse["notes"].to_string(), "four legs");
    assert_eq!([&dinosaur["left_leg"], &horse["left_leg"], &horse["forward"]], ["LeftA", "LeftA", "+Z"]);
}

#[test]
fn one_bone_may_turn_both_eyes() {
    let rig = Rig::human().without("RightEye").renamed(|_, name| name.replace("LeftEye", "Eyes"));
    assert_looks(&rig, "Head", Eyes::Real(["Eyes"; 2]));
}

#[test]
fn a_second_skeleton_of_the_same_joints_follows_the_first() {
    let rig = Rig::human();
    let file = edited(&rig.glb(), |file| {
        let count = file["nodes"].as_array().unwrap().len();
        let shifted = |indices: &Value| {
            indices
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it.as_u64().unwrap() + count as u64)
                .collect::<Value>()
        };
        let mut skin = file["skins"][0].clone();
        skin["joints"] = shifted(&skin["joints"]);
        file["skins"].as_array_mut().unwrap().push(skin);
        for index in 0..count {
            let mut copy = file["nodes"][index].clone();
            copy["name"] = format!("{}.001", copy["name"].as_str().unwrap()).into();
            if index + 1 < count {
                copy["children"] = shifted(&copy["children"]);
            } else {
                copy["skin"] = 1.into();
            }
            file["nodes"].as_array_mut().unwrap().push(copy);
        }
        file["scenes"][0]["nodes"] = json!([0, count - 1, count, 2 * count - 1]);
    });
    for (head, eyes) in [("Head", EYES), ("Head.001", Eyes::Real(["LeftEye.001", "RightEye.001"]))] {
        let (_, face, eye) = look_about(&file, head, Vec3::Z, eyes);
        assert!(face < 0.5 && eye < 0.5, "{head}: {face} {eye}");
    }
}

#[test]
fn a_vrm_gives_its_eye_offset_and_its_elbows_but_not_hair_for_eyes() {
    let eyeless = vrm(Rig::human().without("Eye"), false, &MAP[..3], json!({}));
    let offset = eyeless.in_head_space(vec3(0.0, 0.16, 0.08)).to_array();
    let eyeless = vrm(eyeless, false, &MAP[..3], json!({"lookAt": {"offsetFromHeadBone": offset}}));
    assert_near(report(&eyeless)["eye_height"].as_f64().unwrap(), 1.71, 0.001);

    let hairy = [("LeftHair", 0.1), ("RightHair", -0.1)]
        .into_iter()
        .fold(Rig::human(), |rig, (name, x)| rig.with_control(name, Some("Head"), vec3(x, 1.7, 0.0)));
    let map = [&MAP[..3], &[("leftEye", "LeftHair"), ("rightEye", "RightHair")]].concat();
    let found = report(&vrm(hairy, false, &map, json!({})));
    assert_eq!(found["left_eye"], "LeftEye");
    assert_has(&found["notes"].to_string(), "`leftEye` cannot be right");

    // The shoulder is mapped as the upper arm, so the next joint is a twist bone that is not the elbow.
    let nameless = Rig::human().renamed(|_, name| name.replace("ForeArm", "Bend").replace("Arm", "Twist"));
    let arms = [
        ("leftUpperArm", "LeftShoulder"),
        ("rightUpperArm", "RightShoulder"),
        ("rightLowerArm", "RightBend"),
        ("rightHand", "RightHand"),
    ];
    let scene = Setup::scene(r#"agents: [(name: "ada", character: "a", script: "test")]"#)
        .script(r#"me.play("wave");"#);
    let mut play =
        scene.file("a", vrm(nameless, false, &[&MAP[..], &arms].concat(), json!({})).glb()).hz(20).start();
    let baked = Baked::read(&Baked::of(&mut play, |_, tick| tick < 20).0);
    let [upper, twist, lower] =
        ["RightShoulder", "RightTwist", "RightBend"].map(|joint| baked.facing(joint, Vec3::X, 19));
    assert!(upper.abs_diff_eq(twist, 0.001) && upper.angle_between(lower) > 0.5);
}

fn vrm(rig: Rig, is_old: bool, bones: &[(&str, &str)], rest: Value) -> Rig {
    let bones = bones.iter().map(|&(bone, joint)| (bone, json!({"bone": bone, "node": rig.node(joint)})));
    let map: Value = if is_old { bones.map(|(_, entry)| entry).collect() } else { bones.collect() };
    let mut body = rest;
    body["humanoid"] = json!({"humanBones": map});
    let to_file = if is_old { Mat4::from_rotation_y(PI) } else { Mat4::IDENTITY };
    rig.in_file(to_file).extensions(json!({if is_old { "VRM" } else { "VRMC_vrm" }: body}))
}

const MAP: [(&str, &str); 5] =
    [("hips", "Hips"), ("neck", "Neck"), ("head", "Head"), ("leftEye", "LeftEye"), ("rightEye", "RightEye")];

#[test]
fn vrm_eye_bones_turn_as_their_range_maps_say() {
    let maps =
        [("HorizontalInner", 20.0), ("HorizontalOuter", 60.0), ("VerticalUp", 30.0), ("VerticalDown", 80.0)];
    let old: Value = maps
        .iter()
        .map(|(name, to)| (format!("lookAt{name}"), json!({"xRange": 90, "yRange": to})))
        .collect();
    let new: Value = maps
        .iter()
        .map(|(name, to)| (format!("rangeMap{name}"), json!({"inputMaxValue": 90, "outputScale": to})))
        .collect();
    for rig in [
        vrm(Rig::human(), true, &MAP, json!({"firstPerson": old})),
        vrm(Rig::human(), false, &MAP, json!({"lookAt": new})),
    ] {
        assert_looks(&rig, "Head", Eyes::Mapped(["LeftEye", "RightEye"], maps.map(|map| map.1)));
    }
}

#[test]
fn a_vrm_map_is_checked_and_may_ask_for_eye_bones_that_it_lacks() {
    let wrong = vrm(Rig::human(), false, &[("hips", "Hips"), ("head", "Chest"), ("neck", "Neck")], json!({}));
    assert_eq!(fields(&wrong, ["head"]), ["Head"]);
    assert_has(&report(&wrong)["notes"].to_string(), "The VRM map's `head` cannot be right");
    assert_eq!(
        fields(&vrm(Rig::human(), false, &[("hips", "Hips"), ("head", "LeftFoot")], json!({})), ["head"]),
        ["Head"]
    );
    assert_looks(
        &vrm(Rig::human(), false, &MAP[..3], json!({})).in_file(Mat4::from_rotation_y(PI)),
        "Head",
        Eyes::None,
    );

    let eyeless =
        vrm(Rig::human().without("Eye"), true, &MAP[..3], json!({"firstPerson": {"lookAtTypeName": "Bone"}}));
    assert_has(&report(&eyeless)["notes"].to_string(), "asks for its eye bones to be turned, but has none");
    assert_looks(&eyeless, "Head", Eyes::None);
}

/// The morphs that are not 0, and the pose, as `ada` looks up and to her left with her lids half down.
fn face_of(rig: &Rig) -> (Vec<(String, f32)>, lookalive_engine::Pose) {
    let setup = Setup::scene(r#"agents: [(name: "ada", character: "a.vrm", script: "test")]"#)
        .file("a.vrm", rig.glb());
    let mut play =
        setup.script("me.gaze_override = [2, 2.2, 3];").personality("blink: (rate: 0, droop: 0.5)").play(2.0);
    let ada = play.agent("ada");
    let figure = play.simulation().figure(ada.id).unwrap();
    (
        figure
            .morphs()
            .filter(|morph| morph.1 != 0.0)
            .map(|(name, weight)| (name.to_owned(), weight))
            .collect(),
        ada.pose,
    )
}

#[test]
fn vrm_expressions_look_and_blink_in_both_versions() {
    let rig = Rig::human().without("Eye").morphs(&["m0", "m1", "m2", "m3", "m4"]);
    let presets = ["blink", "lookLeft", "lookRight", "lookUp", "lookDown"].into_iter().enumerate();
    let groups: Value = presets.clone().map(|(index, name)| json!({"presetName": name.to_lowercase(), "binds": [{"mesh": 0, "index": index, "weight": 80}]})).collect();
    let body = Rig::human().without("Eye").node("RightToe") + 1;
    let preset: Value = presets
        .map(|(index, name)| {
            (name, json!({"morphTargetBinds": [{"node": body, "index": index, "weight": 0.8}]}))
        })
        .collect();
    let old = json!({"blendShapeMaster": {"blendShapeGroups": groups},
        "firstPerson": {"lookAtTypeName": "BlendShape", "lookAtHorizontalOuter": {"xRange": 20, "yRange": 1}}});
    let new = json!({"expressions": {"preset": preset},
        "lookAt": {"type": "expression", "rangeMapHorizontalOuter": {"inputMaxValue": 20, "outputScale": 1}}});
    for rig in [vrm(rig.clone(), true, &MAP[..3], old), vrm(rig, false, &MAP[..3], new)] {
        let (morphs, pose) = face_of(&rig);
        let expected = [("m0", pose.lid), ("m1", pose.eye.yaw / 20.0), ("m3", pose.eye.pitch / 90.0)];
        assert_eq!(morphs.iter().map(|morph| morph.0.as_str()).collect::<Vec<_>>(), expected.map(|it| it.0));
        morphs.iter().zip(expected).for_each(|(morph, (_, amount))| assert_near(morph.1, 0.8 * amount, 1e-5));
    }
}

#[test]
fn blink_morphs_are_found_among_a_hundred_and_shut_the_lids_only_once() {
    let filler: Vec<String> = (0..100).map(|index| format!("shape{index}")).collect();
    let mut names: Vec<&str> = filler.iter().map(String::as_str).collect();
    names.extend(["eyesClosed", "eyeBlinkLeft", "eyeBlinkRight", "mouthClose", "jawOpen"]);
    let rig = Rig::human().morphs(&names);
    assert_eq!(
        fields(&rig, ["blink", "mouth"]),
        [json!(["eyeBlinkLeft", "eyeBlinkRight"]), json!(["jawOpen"])]
    );
    let (morphs, pose) = face_of(&rig);
    assert_eq!(morphs, ["eyeBlinkLeft", "eyeBlinkRight"].map(|name| (name.to_owned(), pose.lid)));

    let mut play =
        Setup::scene(r#"agents: [(name: "ada", character: "a.glb")]"#).file("a.glb", rig.glb()).start();
    let (bytes, poses) = Baked::of(&mut play, |_, tick| tick < 600);
    let baked = Baked::read(&bytes);
    assert!(poses.iter().any(|pose| pose.lid > 0.95));
    poses
        .iter()
        .enumerate()
        .for_each(|(frame, pose)| assert_near(baked.weights("body", frame)[102], pose.lid, 1e-5));
}

#[test]
fn the_ron_that_rig_prints_plays_and_each_guess_can_be_overridden() {
    let folder = Folder::with(&[]);
    folder.write("a.glb", Rig::human().morphs(&["x", "blink"]).glb());
    let printed = String::from_utf8(folder.lookalive("rig a.glb").output().unwrap().stdout).unwrap();
    let ron = &printed[printed.find("character: (").unwrap()..];
    let figure_with = |ron: &str| {
        let setup = Setup::scene(&format!(r#"agents: [(name: "ada", script: "test", {ron})]"#))
            .script("me.gaze_override = [3, 1.6, 3];");
        let mut play = setup
            .file("a.glb", std::fs::read(folder.path("a.glb")).unwrap())
            .personality("blink: (droop: 0.5)")
            .start();
        let (bytes, poses) = Baked::of(&mut play, |_, tick| tick < 120);
        (bytes, poses[119])
    };
    assert!(figure_with(ron).0 == figure_with(r#"character: "a.glb""#).0);

    let (bytes, pose) = figure_with(
        r#"character: (path: "a.glb", head: "Neck", left_eye: "", right_eye: "", scale: 2, forward: "-Z")"#,
    );
    let baked = Baked::read(&bytes);
    for joint in ["Neck", "Head", "LeftEye"] {
        assert!(baked.facing(joint, Vec3::NEG_Z, 119).abs_diff_eq(pose.head.direction(), 0.001), "{joint}");
    }
    assert_near(baked.position("Hips", 119).y, 1.8, 0.001);

    let (bytes, pose) = figure_with(r#"character: "a.glb", eye_height: 0.81"#);
    assert_near(Baked::read(&bytes).position("Hips", 119).y, 0.45, 0.001);
    assert_eq!(pose.eyes.y, 0.81);
}
