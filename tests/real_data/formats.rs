//! FBX, Draco, instanced meshes and clip files as other people made them, and a bake as Blender imports it.

use std::process::Command;

use lookalive_engine::glam::{Mat3, Vec3, vec3};
use lookalive_engine::{Angles, Ground};
use rand::{RngExt, SeedableRng};

use super::{character_file, data_file, validate};
use crate::support::{
    Baked, Eyes, Folder, Setup, assert_near, degrees_between, look_about, outcome, shipped_files,
};

const WOMAN: &str = "rocketbox_female_01_facial.fbx";
const IDLE: &str = "rocketbox_f_idle_neutral_01.fbx";
const SKATER: &str = "kenney_skater.draco.gltf";

fn cast(file: &str, clips: &[&str], script: &str) -> Setup {
    let scene = format!(
        r#"targets: [(name: "t", at: (2, 2, 3), shape: Ball(radius: 0.01))],
        agents: [(name: "ada", character: (path: {file:?}, clips: {clips:?}), gaze_override: "t", script: "test")]"#
    );
    let files = clips.iter().chain([&file]);
    files
        .fold(Setup::scene(&scene), |setup, name| setup.file(name, character_file(name)))
        .script(script)
        .hz(30)
}

#[test]
fn the_fbx_woman_idles_looks_blinks_and_speaks_with_no_override() {
    let (_, face, eye) =
        look_about(&character_file(WOMAN), "Bip01 Head", Vec3::Z, Eyes::Real(["Bip01 LEye", "Bip01 REye"]));
    assert!(face < 0.5 && eye < 0.5, "{face} {eye}");

    let mut play = cast(WOMAN, &[IDLE], r#"me.say("Hello", 9);"#).start();
    let (ada, mut most) = (play.id("ada"), [0.0_f32; 2]);
    let (bytes, _) = Baked::of(&mut play, |play, tick| {
        for (name, weight) in play.simulation().figure(ada).unwrap().morphs() {
            for (most, part) in most.iter_mut().zip(["EyeBlinkLeft", "JawOpen"]) {
                *most = most.max(if name.contains(part) { weight } else { 0.0 });
            }
        }
        tick < 300
    });
    assert!(most[0] > 0.8 && most[1] > 0.3, "{most:?}");
    let baked = Baked::read(&bytes);
    for (eye, frame) in
        ["Bip01 LEye", "Bip01 REye"].into_iter().flat_map(|eye| [60, 180, 290].map(|frame| (eye, frame)))
    {
        let off = degrees_between(
            baked.facing(eye, Vec3::Z, frame),
            vec3(2.0, 2.0, 3.0) - baked.position(eye, frame),
        );
        assert!(off < 1.0, "{eye} {frame}: {off}");
    }
}

#[test]
fn the_woman_s_idle_also_plays_on_a_mannequin() {
    let [woman, mannequin] = [WOMAN, "mannequiny.glb"].map(|file| {
        let mut play = cast(
            file,
            &[IDLE],
            r#"me.gaze_override = [0, 1.6, 99]; me.play("rocketbox_f_idle_neutral_01");"#,
        )
        .start();
        Baked::read(&Baked::of(&mut play, |_, tick| tick < 100).0)
    });
    let bones = [
        (["Bip01 L UpperArm", "Bip01 L Forearm"], ["upperarm.l", "lowerarm.l"]),
        (["Bip01 R Forearm", "Bip01 R Hand"], ["lowerarm.r", "hand.r"]),
        (["Bip01 L Calf", "Bip01 L Foot"], ["calf.l", "foot.l"]),
    ];
    for ((own, other), frame) in bones.into_iter().flat_map(|bone| [(bone, 30), (bone, 99)]) {
        let along =
            |baked: &Baked, [from, to]: [&str; 2]| baked.position(to, frame) - baked.position(from, frame);
        let off = degrees_between(along(&woman, own), along(&mannequin, other));
        assert!(off < 5.0, "{own:?}: {off}");
    }
}

#[test]
fn the_draco_skater_rigs_and_walks() {
    let (_, face, _) = look_about(&character_file(SKATER), "Head", Vec3::Z, Eyes::None);
    assert!(face < 0.5, "{face}");
    let mut play = cast(SKATER, &[], "me.walk_to([0, 0, 9]);").start();
    let baked = Baked::read(&Baked::of(&mut play, |_, tick| tick < 120).0);
    let leads =
        || (60..120).map(|frame| baked.position("LeftFoot", frame).z - baked.position("RightFoot", frame).z);
    assert!(leads().any(|lead| lead > 0.2) && leads().any(|lead| lead < -0.2));
}

#[test]
fn the_instanced_room_behaves_as_the_plain_one() {
    let [plain, instanced] = ["kaykit_room.glb", "kaykit_room.instanced.glb"].map(|file| {
        let scene = r#"ground: Mesh(path: "a.glb"), agents: [(name: "ada", at: (0, 0, -2), script: "test")]"#;
        let setup = Setup::scene(scene).file("a.glb", data_file(&format!("levels/{file}")));
        let play = setup.script("if wait(me.walk_to([0, 0, 4.5])) { print(time()); }").hz(30).play(30.0);
        (play.stage.simulation().ground().clone(), play.prints()[0].parse::<f32>().unwrap())
    });
    assert!(plain.1 > 14.0, "the walk goes round the wall");
    assert_near(instanced.1, plain.1, 0.3);
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    let alike = (0..1000).filter(|_| {
        let from = vec3(random.random_range(-9.0..13.0), 1.6, random.random_range(-5.0..5.0));
        let way = Angles { yaw: random.random_range(0.0..360.0), pitch: random.random_range(-40.0..10.0) }
            .direction();
        let [one, other] = [&plain.0, &instanced.0]
            .map(|ground: &Ground| ground.distance_along(from, way, 50.0).unwrap_or(50.0));
        (one - other).abs() < 0.05
    });
    assert!(alike.count() >= 990);
}

#[test]
fn no_damage_to_an_fbx_or_a_draco_file_panics() {
    for (file, runs) in [(IDLE, 40), (SKATER, 150)] {
        let sound = character_file(file);
        for seed in 0..runs {
            let (mut random, mut bytes) = (rand_pcg::Pcg32::seed_from_u64(seed), sound.clone());
            for _ in 0..3 {
                // Letters keep base64 valid, so that the damage reaches the decoder.
                bytes[random.random_range(0..sound.len())] = random.random_range(b'A'..=b'Z');
            }
            let mut play = cast(file, &[], "").file(file, bytes).open("test");
            assert!(play.run(0.1).agent("ada").pose.eyes.is_finite(), "{file} {seed}");
        }
    }
}

/// Prints the camera's and the letter's positions, and each head's position and its turn since the start, in glTF's axes.
const IMPORT: &str = r#"
import bpy, numpy, mathutils
numpy.bool = bool  # Blender 3.4's importer uses a name that numpy has dropped.
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = 30
bpy.ops.import_scene.gltf(filepath="o.glb")
say = lambda name, v: print("@", name, v.x, v.z, -v.y)
first = {}
for frame in (0, 90, 480, 840):
    bpy.context.scene.frame_set(frame)
    for it in bpy.data.objects:
        if it.type == "CAMERA" or it.name == "letter":
            say(f"{frame} {it.type} at", it.matrix_world.translation)
        if it.type == "ARMATURE":
            top = it
            while top.parent:
                top = top.parent
            bone = next(b for b in it.pose.bones if b.name.endswith("Head"))
            posed = it.matrix_world @ bone.matrix
            say(f"{frame} {top.name} at", posed.translation)
            turn = (posed @ first.setdefault(top.name, posed).inverted()).to_3x3()
            for name, axis in (("x", (1, 0, 0)), ("y", (0, 0, 1)), ("z", (0, -1, 0))):
                say(f"{frame} {top.name} {name}", turn @ mathutils.Vector(axis))
"#;

#[test]
fn the_baked_cutscene_is_valid_and_blender_has_each_head_where_the_poses_say() {
    let folder = Folder::with(&[]);
    for (path, text) in shipped_files() {
        let text = text.replace(
            r#"(name: "ann","#,
            &format!(r#"(name: "ann", character: (path: {WOMAN:?}, clips: [{IDLE:?}]),"#),
        );
        folder.write(
            &path,
            text.replace(r#"(name: "bob","#, r#"(name: "bob", character: "valid_casual.meshopt.glb","#)
                .replace("ann.express", "//")
                .replace("bob.express", "//"),
        );
    }
    for file in [WOMAN, IDLE, "valid_casual.meshopt.glb"] {
        folder.write(file, character_file(file));
    }
    let outputs =
        ["o.glb", "bare.glb --animation-only", "ann.glb --agent ann", "ann.vrma --agent ann"].map(|out| {
            let (status, _, error) = outcome(folder.lookalive(&format!("bake cutscene --hz 30 --out {out}")));
            assert_eq!(status, 0, "{error}");
            folder.path(out.split(' ').next().unwrap())
        });
    let (is_valid, report) = validate(&outputs);
    assert!(is_valid, "{report}");

    let mut blender = Command::new("blender");
    blender
        .args(["--background", "--python-exit-code", "1", "--python-expr", IMPORT])
        .current_dir(folder.path(""));
    let (status, printed, error) = outcome(blender);
    assert_eq!(status, 0, "{printed}\n{error}");
    let imported = |what: String| {
        let line = printed
            .lines()
            .find_map(|line| line.strip_prefix(&format!("@ {what} ")))
            .unwrap_or_else(|| panic!("{what}: {printed}"));
        Vec3::from_slice(&line.split(' ').map(|number| number.parse().unwrap()).collect::<Vec<_>>())
    };
    let poses = outcome(folder.lookalive("run cutscene --hz 30 --pose -")).1;
    for (name, frame) in ["ann", "bob"].into_iter().flat_map(|name| [90, 480, 840].map(|frame| (name, frame)))
    {
        let rows: Vec<&str> = poses.lines().filter(|row| row.split(',').nth(1) == Some(name)).collect();
        let cell =
            |frame: usize, column: usize| rows[frame].split(',').nth(column).unwrap().parse::<f32>().unwrap();
        let head = imported(format!("{frame} {name} at"));
        assert!(
            head.with_y(0.0).distance(vec3(cell(frame, 2), 0.0, cell(frame, 4))) < 0.15
                && (1.3..1.75).contains(&head.y),
            "{name} {frame}: {head}"
        );
        let [x, y, z] = ["x", "y", "z"].map(|axis| imported(format!("{frame} {name} {axis}")));
        let [first, now] =
            [0, frame].map(|frame| Angles { yaw: cell(frame, 6), pitch: cell(frame, 7) }.direction());
        let off = degrees_between(Mat3::from_cols(x, y, z) * first, now);
        assert!(off < 0.1, "{name} {frame}: {off}");
    }
    assert!(imported("90 CAMERA at".into()).abs_diff_eq(vec3(0.0, 1.7, 3.0), 1e-3));
    assert!(imported("90 EMPTY at".into()).abs_diff_eq(vec3(0.0, 0.82, 0.8), 1e-3));
    assert!(imported("840 EMPTY at".into()).distance(imported("840 bob at".into())) < 0.8);
}
