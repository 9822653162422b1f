//! The characters' skeletons, handed in as a game has them: names, parents, rest poses and morph names, and no mesh.

use lookalive_engine::glam::{Mat3, Mat4, Quat, Vec3, vec3};
use lookalive_engine::{BodyPart, Bone, Convention, Project, Skeleton};
use serde_json::Value;

use super::character_file;
use crate::support::{Baked, Folder, STARING, Setup};

struct Node {
    name: String,
    parent: Option<usize>,
    rest: Mat4,
}

/// The joints of the skins with their ancestors, and the names of the morphs.
fn bare_arrays(file: &[u8]) -> (Vec<Node>, Vec<String>) {
    let json = gltf::Glb::from_slice(file).map_or(file.into(), |glb| glb.json);
    let json: Value = serde_json::from_slice(&json).unwrap();
    let all = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let numbers = |value: &Value| serde_json::from_value::<Vec<f32>>(value.clone()).ok();
    let nodes = all(&json["nodes"]);
    let parent = |node: usize| nodes.iter().position(|it| all(&it["children"]).contains(&node.into()));
    let joints = all(&json["skins"]).into_iter().flat_map(|skin| all(&skin["joints"]));
    let kept = joints
        .flat_map(|joint| std::iter::successors(Some(joint.as_u64().unwrap() as usize), |&it| parent(it)));
    let mut kept = Vec::from_iter(kept.collect::<std::collections::BTreeSet<_>>());
    // A character of rigid parts has no skin, and all its nodes are its skeleton.
    if kept.is_empty() {
        kept.extend(0..nodes.len());
    }
    let bones = kept.iter().map(|&index| {
        let node = &nodes[index];
        let trs = Mat4::from_scale_rotation_translation(
            numbers(&node["scale"]).map_or(Vec3::ONE, |it| Vec3::from_slice(&it)),
            numbers(&node["rotation"]).map_or(Quat::IDENTITY, |it| Quat::from_slice(&it)),
            numbers(&node["translation"]).map_or(Vec3::ZERO, |it| Vec3::from_slice(&it)),
        );
        Node {
            name: node["name"].as_str().unwrap_or_default().into(),
            parent: parent(index).map(|parent| kept.binary_search(&parent).unwrap()),
            rest: numbers(&node["matrix"]).map_or(trs, |it| Mat4::from_cols_slice(&it)),
        }
    });
    let names_of = |mesh: Value| {
        [&mesh, &mesh["primitives"][0]]
            .map(|it| all(&it["extras"]["targetNames"]))
            .into_iter()
            .max_by_key(Vec::len)
            .unwrap()
    };
    let morphs =
        all(&json["meshes"]).into_iter().flat_map(names_of).map(|name| name.as_str().unwrap().to_owned());
    (bones.collect(), morphs.collect())
}

fn world(nodes: &[Node], locals: &[Mat4], node: usize) -> Quat {
    let matrix = std::iter::successors(Some(node), |&it| nodes[it].parent)
        .fold(Mat4::IDENTITY, |below, it| locals[it] * below);
    matrix.to_scale_rotation_translation().1
}

fn axis(name: &str) -> Vec3 {
    Vec3::AXES["XYZ".find(&name[1..]).unwrap()] * if name.starts_with('-') { -1.0 } else { 1.0 }
}

#[test]
fn each_aims_as_it_does_from_its_file_in_each_convention() {
    let scene = r#"agents: [(name: "ada", character: "file", gaze_override: "spot")], markers: [(name: "spot", at: (5, 3, 4))]"#;
    let setup = |file: &[u8]| Setup::scene(scene).personality(STARING).file("file", file);
    for name in [
        "valid_casual.glb",
        "valid_casual.meshopt.glb",
        "kaykit_rogue.glb",
        "mannequiny.glb",
        "godot_robot.glb",
        "cool_banana.vrm",
        "debug_robot.vrm",
        "kenney_skater.draco.gltf",
        "rocketbox_female_01_facial.fbx",
    ] {
        let mut file = character_file(name);
        if name.ends_with(".fbx") {
            // The test reads only glTF, and a baked file has the same nodes.
            file = Baked::of(&mut setup(&file).start(), |_, tick| tick < 2).0;
        }
        let folder = Folder::with(&[]);
        folder.write("file", &file);
        let found = Project::rig(folder.path("file")).unwrap();
        let play = setup(&file).play(3.0);
        let (gaze, figure) = (play.gaze("ada"), play.stage.simulation().figure(play.id("ada")).unwrap());
        let (nodes, morphs) = bare_arrays(&file);
        let rest: Vec<Mat4> = nodes.iter().map(|node| node.rest).collect();
        let (up, forward) = (axis(found.up), axis(found.forward));
        let to_agent = Mat3::from_cols(up.cross(forward), up, forward).transpose();

        // Each game has the skeleton as its own importer has converted it.
        for (convention, import) in [
            (Convention::godot(), Mat4::IDENTITY),
            (Convention::unity(), Mat4::from_scale(vec3(-1.0, 1.0, 1.0))),
            (Convention::unreal(), Mat4::from_mat3(Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::Y) * 100.0)),
        ] {
            let imported =
                rest.iter().map(|&rest| (import * rest * import.inverse()).to_scale_rotation_translation());
            let bones = nodes.iter().zip(imported).map(|(node, (scale, rotation, position))| {
                let mut bone = Bone::new(&node.name, node.parent, position, rotation);
                bone.scale = scale;
                bone
            });
            let (bones, morph_names) =
                (Vec::from_iter(bones), Vec::from_iter(morphs.iter().map(String::as_str)));
            let skeleton = Skeleton::find(&bones, &morph_names, convention).unwrap();
            // The VRM's own file says that its eyes turn by 10 degrees in 90.
            let skeleton =
                skeleton.with_eye_gain(if name == "debug_robot.vrm" { 10.0 / 90.0 } else { 1.0 }).unwrap();
            let aimed = skeleton.aimed(&gaze, |bone| bones[bone].rotation).unwrap();
            let mut posed = rest.clone();
            for &(bone, rotation) in aimed.bones() {
                let local =
                    Mat4::from_scale_rotation_translation(bones[bone].scale, rotation, bones[bone].position);
                posed[bone] = import.inverse() * local * import;
            }

            let names = |part| Vec::from_iter(skeleton.bones_of(part).map(|bone| nodes[bone].name.clone()));
            let in_file = |part: &str| found.joints.iter().find(|joint| joint.0 == part).unwrap().1.clone();
            assert_eq!(names(BodyPart::Spine), found.spine, "{name}");
            assert_eq!(
                in_file("neck").is_some_and(|neck| names(BodyPart::Neck).contains(&neck)),
                !names(BodyPart::Neck).is_empty(),
                "{name}"
            );
            for (part, field) in
                [(BodyPart::Head, "head"), (BodyPart::LeftEye, "left_eye"), (BodyPart::RightEye, "right_eye")]
            {
                assert_eq!(names(part).pop(), in_file(field), "{name}");
                let Some(bone) = skeleton.bones_of(part).next() else { continue };
                let ahead = world(&nodes, &rest, bone).inverse() * forward;
                let own = figure
                    .nodes()
                    .find(|node| node.0 == nodes[bone].name)
                    .unwrap()
                    .2
                    .transform_vector3(ahead);
                let degrees =
                    (to_agent * (world(&nodes, &posed, bone) * ahead)).angle_between(own).to_degrees();
                println!(
                    "{name}: {field} is {degrees:.3} degrees off, with {} of {} bones changed",
                    aimed.bones().len(),
                    bones.len()
                );
                assert!(degrees < 0.5, "{name}: {field}");
            }
            let mut shut = gaze;
            (shut.lid, shut.eyes, shut.head) = (1.0, [Quat::IDENTITY; 2], Quat::IDENTITY);
            let shut = skeleton.aimed(&shut, |bone| bones[bone].rotation).unwrap();
            let blink =
                shut.morphs().iter().filter(|morph| morph.1 == 1.0).map(|morph| morphs[morph.0].clone());
            assert_eq!(
                Vec::from_iter(blink.collect::<std::collections::BTreeSet<_>>()),
                found.blink,
                "{name}"
            );
        }
    }
}
