//! Finding a character's parts, and aiming them, in small rigs that each hold a trap.

use std::f32::consts::{FRAC_PI_2, PI};

use lookalive_engine::glam::{Mat4, Vec3, vec3};
use serde_json::{Value, json};

use crate::support::{Baked, Eyes, Folder, Rig, Setup, assert_has, assert_near, look_about};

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
        .for_each(|(frame, pose)| assert_near(baked.weights("body", frame)[1], pose.lid, 1e-5));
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
