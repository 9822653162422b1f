//! Level files, hills, stairs and floors.

use lookalive_engine::glam::vec3;
use lookalive_engine::{Ground, TaskState};
use serde_json::json;

use crate::support::{Folder, Live, Play, SCENE, SCRIPT, Setup, assert_has, assert_near, floors_at};

/// A floor from x = -10 to 10, a ramp that rises 3 m along its far edge, and a deck back over the floor.
const HOUSE: &str = "# two floors
v -10 0 -5\nv -10 0 5\nv 10 0 5\nv 10 0 -5\nf 1 2 3 4
v -2 0 2\nv -2 0 5\nv 6 3 5\nv 6 3 2\nf 5 6 7 8
v 10 3 5\nv 10 3 -5\nv 6 3 -5\nf 7 9 10 11
v -5 3 -5\nv -5 3 0\nv 6 3 0\nf 12 13 14 11\n";

fn in_level(path: &str, bytes: impl AsRef<[u8]>, fields: &str) -> Setup {
    Setup::scene(&format!(
        r#"ground: Mesh(path: "{path}"), agents: [(name: "ada", at: (0, 0, -3), script: "test")], {fields}"#
    ))
    .file(path, bytes)
}

fn corners(play: &Play) -> Vec<[i32; 3]> {
    let Ground::Mesh(level) = play.stage.simulation().ground() else { panic!("no level") };
    let corners = level
        .triangles()
        .iter()
        .flatten()
        .map(|&corner| level.vertices()[corner as usize].round().as_ivec3().to_array());
    corners.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

#[test]
fn an_agent_walks_up_a_ramp_to_the_floor_above_its_start_and_floors_block_sight() {
    let setup = in_level("house.obj", HOUSE, r#"targets: [(name: "lamp", at: (-1, 4, -1), importance: 9)]"#);
    let mut play = setup
        .script("wait(1); me.walk_to([0, 3, -3]); me.turn_to(\"lamp\"); me.idle(1); me.walk_to([0, 0, -3]);")
        .keen("")
        .play(1.0);
    assert_eq!(play.agent("ada").looking_at, None);
    play.finish(3, 30.0, |play| {
        let at = play.position("ada");
        let on_ramp = ((at.x + 2.0) * 3.0 / 8.0 - at.y).abs() < 0.1 && at.z > 1.9;
        assert!(
            at.y.abs() < 0.1
                || (at.y - 3.0).abs() < 0.1
                || on_ramp
                || (at.y < 0.5 && (at.z - 2.0).abs() < 0.3),
            "{at}"
        );
    });
    assert!(play.position("ada").abs_diff_eq(vec3(0.0, 3.0, -3.0), 0.01));
    assert_eq!(play.agent("ada").looking_at.as_deref(), Some("lamp"));
    assert!(play.finish(4, 60.0, |_| ()).position("ada").abs_diff_eq(vec3(0.0, 0.0, -3.0), 0.01));
}

#[test]
fn stairs_of_obstacles_are_climbed_and_a_tall_block_is_not() {
    let steps = (1..=8).map(|step| {
        let (height, depth) = (0.2 * f64::from(step), if step == 8 { 3.0 } else { 0.3 });
        format!(
            r#"(name: "s{step}", at: (0, {}, {}), shape: Box(size: (2, {height}, {depth}))),"#,
            height / 2.0,
            1.7 + 0.3 * f64::from(step) + depth / 2.0
        )
    });
    let block = r#"(name: "block", at: (6, 0.5, 0), shape: Box(size: (3, 1, 3)))"#;
    let fields = format!(
        r#"ground: Plane(size: (20, 20)), agents: [(name: "ada", script: "test")], obstacles: [{} {block}]"#,
        steps.collect::<String>()
    );
    let mut play = Setup::scene(&fields).script("me.walk_to([0, 1.6, 6]); me.walk_to([6, 1, 0]);").start();
    assert!(play.finish(2, 10.0, |_| ()).position("ada").abs_diff_eq(vec3(0.0, 1.6, 6.0), 0.01));
    assert_has(&play.task(2).reason, "no way there");
}

#[test]
fn on_hills_agents_start_on_the_ground_and_stay_on_it() {
    let hills = |at: &str| {
        Setup::scene(&format!(
            r#"ground: Hills(size: (40, 40), height: 4), agents: [(name: "ada", at: {at}, script: "test")]"#
        ))
    };
    let mut heights = Vec::new();
    let mut play = hills("(-15, 0, -15)").script("me.walk_to([15, 0, 15]);").hz(20).start();
    let Ground::Mesh(level) = play.stage.simulation().ground().clone() else { panic!("no level") };
    play.finish(1, 40.0, |play| {
        let at = play.position("ada");
        assert!(crate::support::floors_at(&level, at).any(|floor| (floor - at.y).abs() < 0.02), "{at}");
        heights.push(at.y);
    });
    assert_eq!(play.task(1).state(), TaskState::Succeeded);
    assert!(
        heights.iter().copied().fold(f32::MIN, f32::max) - heights.iter().copied().fold(f32::MAX, f32::min)
            > 1.0
    );
}

#[test]
fn an_obj_as_tools_save_it_gives_the_same_level() {
    let level = |bytes: &[u8]| corners(&in_level("a.OBJ", bytes, "").script("").start());
    let plain = level(b"v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n");
    assert_eq!(plain, [[0, 0, 0], [0, 0, 9], [9, 0, 0], [9, 0, 9]]);
    let dressed = "mtllib gone.mtl\r\no Flo\u{f6}r\r\nusemtl\r\n\tv 0 0 0 1 0 0\r\nv 0 0 9 1 0 0 # red\r\nv 9 0 9e0 1 0 0\r\nv 9 0 0 1 0 0\r\n\
        v 9999 0 0 1 0 0\r\nvt 0 0\r\nvn 0 1 0\r\ns off\r\nf -2/1/1 -3/1/1 \\\r\n -4/1/1 -5/1/1\r\nl 1 5";
    assert_eq!(level(format!("\u{feff}{dressed}").as_bytes()), plain);
    assert_eq!(level(&dressed.chars().map(|c| c as u8).collect::<Vec<_>>()), plain);
}

/// One square, scaled by a node and moved by that node's parent.
fn gltf(uri: &str) -> (String, Vec<u8>) {
    let square = [[0.0_f32, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0]];
    let json = format!(
        r#"{{"asset": {{"version": "2.0"}}, "extensionsRequired": ["KHR_texture_basisu"], "scenes": [{{"nodes": [0]}}],
        "nodes": [{{"translation": [-4, 0, -5], "children": [1]}}, {{"scale": [8, 1, 9], "mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "mode": 5}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 48}}], "buffers": [{{{uri} "byteLength": 48}}]}}"#
    );
    (json, square.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect())
}

#[test]
fn gltf_is_read_with_its_nodes_from_a_glb_a_side_file_or_a_data_uri() {
    let (json, buffer) = gltf("");
    let json = format!("{json:<0$}", json.len().next_multiple_of(4));
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let glb = [
        b"glTF",
        &length(2),
        &length(28 + json.len() + 48),
        &length(json.len()),
        b"JSON",
        json.as_bytes(),
        &length(48),
        b"BIN\0",
        &buffer,
    ]
    .concat();
    let embedded = r#""uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAACAPwAAAAAAAIA/","#;
    for setup in [
        in_level("levels/a.glb", glb, ""),
        in_level("levels/a.gltf", gltf(r#""uri": "my%20floor.bin","#).0, "")
            .file("levels/my floor.bin", &buffer),
        in_level("levels/a.gltf", gltf(embedded).0, ""),
    ] {
        let play = setup.script("assert(wait(me.walk_to([2, 0, 2])));").play(6.0);
        assert_eq!(corners(&play), [[-4, 0, -5], [-4, 0, 4], [4, 0, -5], [4, 0, 4]]);
    }
}

fn triangle_with(accessor: &str, extensions: &str) -> String {
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "nodes": [{{"mesh": 0}}], "accessors": [{accessor}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}{extensions}}}]}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 6}}], "buffers": [{{"uri": "data:;base64,RFJBQ08C"}}]}}"#
    )
}

fn fbx(objects: &str, connections: &str) -> String {
    format!("; FBX 7.4.0 project file\nObjects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n")
}

fn deep_fbx() -> String {
    let nodes = (1..1200).map(|id| {
        (format!("Model: {id}, \"Model::n\", \"Null\" {{\n}}\n"), format!("C: \"OO\",{id},{}\n", id - 1))
    });
    let (objects, connections): (String, String) = nodes.unzip();
    fbx(&objects, &connections)
}

fn level_of(play: &Play) -> lookalive_engine::Level {
    let Ground::Mesh(level) = play.stage.simulation().ground().clone() else { panic!("no level") };
    level
}

#[test]
fn an_fbx_in_centimetres_is_a_level_in_metres() {
    let objects = "Geometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *12 {\na: 0,0,0,0,0,900,900,0,900,900,0,0\n}\n\
        PolygonVertexIndex: *4 {\na: 0,1,2,-4\n}\n}\nModel: 2, \"Model::floor\", \"Mesh\" {\nProperties70: {\n\
        P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",-400,0,-500\n}\n}\n";
    let play = in_level("a.fbx", fbx(objects, "C: \"OO\",1,2\nC: \"OO\",2,0\n"), "").script("").start();
    assert_eq!(corners(&play), [[-4, 0, -5], [-4, 0, 4], [5, 0, -5], [5, 0, 4]]);
}

#[test]
fn a_gltf_level_has_its_instances_and_lacks_hidden_nodes_and_other_scenes() {
    let (text, buffer) = gltf(r#""uri": "a.bin","#);
    let level = |edit: fn(&mut serde_json::Value)| {
        let mut file = serde_json::from_str(&text).unwrap();
        edit(&mut file);
        level_of(&in_level("a.gltf", file.to_string(), "").file("a.bin", &buffer).script("").start())
    };
    // The square's own corners serve as the instances' translations.
    let instanced = level(|file| {
        file["nodes"][1]["extensions"] =
            json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}})
    });
    assert!(instanced.triangles().len() == 8 && instanced.vertices().contains(&vec3(12.0, 0.0, 13.0)));
    let plain = level(|file| {
        file["scenes"] = json!([{"nodes": [0, 2]}, {"nodes": [4]}]);
        file["skins"] = json!([{"joints": [4]}]);
        let hidden = json!({"children": [3], "extensions": {"KHR_node_visibility": {"visible": false}}});
        file["nodes"].as_array_mut().unwrap().extend([
            hidden,
            json!({"mesh": 0}),
            json!({"mesh": 0, "skin": 0}),
        ]);
        file["meshes"][0]["primitives"].as_array_mut().unwrap().push(json!({"attributes": {"NORMAL": 0}}));
    });
    assert_eq!(plain.triangles().len(), 2);
}

#[test]
fn an_obj_level_has_its_colours_which_reload_and_no_floor_in_the_gap_of_a_concave_face() {
    let outline = [(-6, -6), (-6, 6), (-2, 6), (-2, -2), (2, -2), (2, 6), (6, 6), (6, -6)];
    let vertices: String = outline.iter().map(|(x, z)| format!("v {x} 0 {z} 1 0 0 1\n")).collect();
    let text = format!(
        "mtllib a.mtl\n{vertices}vt 0.5\nvn -1.#IND00 0 0\nusemtl tiles\nf 1/1/1 2/1/1 3 4 5 6 7 8\n"
    );
    let mut play = in_level("a.obj", text, "").file("a.mtl", "newmtl tiles\nKd 0 1 0.5").script("").start();
    let level = level_of(&play);
    assert_eq!(
        [vec3(-4.0, 0.0, 1.0), vec3(0.1, 0.0, 1.0)].map(|at| floors_at(&level, at).count() > 0),
        [true, false]
    );
    assert_eq!(
        (level.surfaces()[0].material.color, level.surfaces()[0].colors[0]),
        ([0.0, 1.0, 0.5, 1.0], [1.0, 0.0, 0.0, 1.0])
    );
    play.save("a.mtl", "newmtl tiles\nKd 1 1 0");
    while play.stage.bake_progress().is_some() {
        play.advance(0.0);
    }
    assert_eq!(level_of(&play).surfaces()[0].material.color, [1.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_level_that_cannot_be_used_is_refused_with_its_cause_and_its_fix() {
    let square = |size: f32| format!("v 0 0 0\nv 0 0 {size}\nv {size} 0 {size}\nv {size} 0 0\nf 1 2 3 4\n");
    let cases = [
        ("a.obj", String::new(), "it has no triangles; export it again"),
        (
            "a.obj",
            square(8000.0),
            "it is 8000 m by 8000 m and 0 m high, and at most 4 km by 4 km can be baked; if the file is not in metres, set `scale`",
        ),
        ("a.obj", square(0.5), "nothing in it can be walked on. It is 0.50 m by 0.50 m"),
        ("a.obj", "v 0 0 0\nv 0 9 0\nv 9 9 0\nf 1 2 3".into(), "export it with Y up"),
        ("a.obj", square(9.0).replace("v 0 0 9", "v 0 0 9,5"), "its line 2, `v 0 0 9,5`"),
        ("a.obj", square(9.0).replace("v 0 0 9", "v 0 0 nan"), "it has a vertex at"),
        ("a.obj", square(9.0).replace("3 4", "3 7"), "its line 5"),
        ("a.fbx", "<html>".repeat(20), "it is damaged (bad FBX data"),
        (
            "a.obj",
            square(9.0).replace("3 4", &"3 2 3 4 ".repeat(3000)),
            "its line 5 is a concave face of more than 10000 corners",
        ),
        ("a.fbx", deep_fbx(), "a node has over 1000 ancestors"),
        ("a.glb", "<html>".into(), "it is not glTF"),
        ("a.gltf", gltf(r#""uri": "gone.bin","#).0, "it needs the file gone.bin"),
        (
            "a.gltf",
            gltf("").0.replace("KHR_texture_basisu", "ACME_walls"),
            "it requires the extension ACME_walls",
        ),
        ("a.gltf", "[".repeat(100_000), "it is not glTF"),
        (
            "a.gltf",
            triangle_with(r#"{"componentType": 5126, "count": 4000000000, "type": "VEC3"}"#, ""),
            "MB of memory",
        ),
        (
            "a.gltf",
            triangle_with(
                r#"{"componentType": 5126, "count": 3, "type": "VEC3"}"#,
                r#", "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0}}"#,
            ),
            "bad Draco data",
        ),
    ];
    for (path, text, message) in cases {
        let setup = in_level(path, text, "").script("");
        let problem = setup.clone().open("test").problem();
        assert_has(&problem, &format!("test.ron:1:26: the level {path} cannot be used: "));
        assert_has(&problem, message);
        assert_eq!(setup.project().check()[0].to_string(), problem);
    }
    assert_has(
        &Setup::scene(r#"ground: Mesh(path: "gone.obj")"#).open("test").problem(),
        "there is no such file",
    );
    Setup::scene(r#"ground: Mesh(path: "a.obj", scale: 0.01)"#).file("a.obj", square(2000.0)).start();
}

#[test]
fn a_saved_level_is_baked_while_the_old_one_plays_on() {
    let mut play = in_level("house.obj", HOUSE, "").script("loop { wait(me.wander(1)); }").play(1.0);
    for (level, ok) in [
        ("v 0 0 0\nv 0 0 0.1\nv 0.1 0 0\nf 1 2 3", false),
        ("v -9 0.4 -9\nv -9 0.4 9\nv 9 0.4 9\nv 9 0.4 -9\nf 1 2 3 4", true),
    ] {
        let reloads = play.reloads().len();
        assert!(play.save("house.obj", level).stage.bake_progress().is_some());
        while play.stage.bake_progress().is_some() {
            assert_eq!((play.position("ada").y.abs() < 0.01, play.reloads().len()), (true, reloads));
            play.step();
        }
        assert_eq!(
            (play.reloads()[reloads..].to_vec(), play.stage.problems().is_empty()),
            (vec![("house.obj", ok)], ok)
        );
    }
    assert_near(play.run(1.0).position("ada").y, 0.4, 0.001);
}

#[test]
fn the_watcher_follows_a_level_from_before_it_exists() {
    let scene = r#"(ground: Mesh(path: "levels/house.obj"), agents: [(name: "ada", at: (0, 0, -3), script: "test")])"#;
    let folder =
        Folder::with(&[(SCENE, scene), (SCRIPT, "loop { wait(0.2); print(`y ${me.position.y.round()}`); }")]);
    let live = Live::start(folder.lookalive("run test --watch --events -"));
    live.until("there is no such file");
    folder.write("levels/house.obj", HOUSE);
    live.until("y 0");
    folder.write("levels/house.obj", "v -9 2 -9\nv -9 2 9\nv 9 2 9\nv 9 2 -9\nf 1 2 3 4");
    live.until("y 2");
}

#[test]
fn hollows_can_be_filled_and_things_on_the_ground_follow_the_hills() {
    let scene = |hills: &str| {
        format!(
            r#"(ground: Hills(size: (30, 30), {hills}), script: "test", markers: [(name: "m", at: (-9, 0, 4), on_ground: true)],
            targets: [(name: "t", at: (3, 0.5, 3), on_ground: true, route: (points: [(6, 0.5, -2)], speed: 50))])"#
        )
    };
    let script = r#"add_target(#{name: "added", at: [8, 2, 8], on_ground: true});"#;
    let mut play = Setup::scene("").script(script).start();
    for (hills, lowest) in [("height: 6, floor: 0.4", 0.4..0.41), ("height: 6, seed: 3", -3.0..-1.0)] {
        play.save(crate::support::SCENE, &scene(hills));
        while play.run(0.5).stage.bake_progress().is_some() {}
        play.save(crate::support::SCRIPT, &format!("{script} // {hills}"));
        let Ground::Mesh(level) = play.run(0.5).stage.simulation().ground().clone() else {
            panic!("no level")
        };
        assert!(lowest.contains(&level.vertices().iter().map(|vertex| vertex.y).fold(f32::MAX, f32::min)));
        for (name, above) in [("m", 0.0), ("t", 0.5), ("added", 2.0)] {
            let at = play.position(name);
            assert!(
                crate::support::floors_at(&level, at).any(|floor| (floor + above - at.y).abs() < 0.001),
                "{name}"
            );
        }
    }
}
