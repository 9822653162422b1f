//! Lays scenes out in a folder as the window does, with no display.

use std::fs;
use std::rc::Rc;

use lookalive_engine::glam::{Vec3, vec2, vec3};
use lookalive_engine::{FileChange, Name, Options, Project, SceneList, Shape, ThingKind, ThingState};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tempfile::TempDir;

use super::*;
use crate::playback::{Playback, StageSettings};
use crate::workbench::{CameraRig, Frame, Ray, Session, entry_fields, fields, moods, pick};

const PATH: &str = "configs/scenes/inn.ron";
const INN: &str = r#"// The inn.
Scene(
    camera: (at: (2, 9, 9), look_at: (0, 0, 0)),
    obstacles: [
        (name: "wall", at: (0, 1.25, -3), shape: Box(size: (6, 2.5, 0.2))), // North.
        (name: "table", at: (2, 0.4, 1), yaw: 90, shape: Box(size: (1, 0.8, 2))),
    ],
    targets: [
        (name: "mug", parent: "table", at: (0, 0.5, 0)),
        (name: "stool", at: (-2, 0.2, 1), seat: true, shape: Box(size: (0.4, 0.4, 0.4))),
        (name: "cat", at: (-3, 0.2, 3), route: (points: [(0, 0.2, 3), (0, 0.2, 2)])),
    ],
    agents: [(name: "mo", script: "mo"), (name: "al", sitting_on: "stool", talking_with: "mo")],
)
"#;

struct Desk {
    folder: TempDir,
    session: Session,
    camera: CameraRig,
}

fn playback(folder: &TempDir, scene: &str) -> Playback {
    let settings =
        StageSettings { scene: Some(scene.into()), options: Options::default(), watching: None, save: None };
    Playback::new(Project::open(folder.path()).unwrap(), scene, settings).unwrap()
}

impl Desk {
    fn with<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>, scene: &str) -> Self {
        let folder = TempDir::new().unwrap();
        for (path, bytes) in files {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        let mut desk =
            Self { session: Session::new(playback(&folder, scene)), folder, camera: CameraRig::default() };
        desk.camera.fit(vec2(1280.0, 720.0), vec2(466.0, 291.0), vec2(932.0, 514.0));
        desk.camera.place_orbit(desk.session.playback.stage.camera(), &[]);
        desk.camera.aim(None, 0.0);
        desk
    }

    fn inn() -> Self {
        let files = [
            (PATH, INN),
            ("scripts/mo.rhai", "// \"cat\"\nwait(99);\nme.look_at(\"cat\", 1);"),
            ("configs/personalities/default.ron", "(capture: 0.5) // Everyone's."),
            ("configs/personalities/kin.ron", r#"(extends: "default")"#),
        ];
        Self::with(files.map(|(path, text)| (path, text.as_bytes())), "inn")
    }

    /// Ends the gesture, as a frame with no button down does.
    fn frame(&mut self) -> Rc<Frame> {
        self.session.undo_stack.end_gesture();
        self.session.frame(&self.camera)
    }

    fn thing(&mut self, name: &str) -> ThingState {
        self.frame().thing(name).unwrap().clone()
    }

    fn ray_to(&self, point: Vec3) -> Ray {
        Ray { from: self.camera.eye, direction: (point - self.camera.eye).normalize() }
    }

    fn handles(&mut self, name: &str) -> Vec<(Handle, Vec3)> {
        let (frame, entry) = (self.frame(), self.session.entry(name).unwrap());
        Placement::of(&entry, &frame).map(|it| handles(&entry, &it, &self.camera)).unwrap_or_default()
    }

    fn drag(&mut self, name: &str, handle: Handle, by: Vec3) {
        let (frame, entry) = (self.frame(), self.session.entry(name).unwrap());
        let from = self.handles(name).into_iter().find(|it| it.0 == handle).unwrap().1;
        let mut grip = Grip::new(name.into(), handle, Placement::of(&entry, &frame).unwrap(), from);
        grip.follow(self.ray_to(from + by), false, Snap::GRID, &frame);
        self.session.let_go(&grip, &frame);
    }

    fn add(&mut self, prefab: &Prefab, from: Option<Vec3>, at: Vec3) -> Option<Name> {
        let frame = self.frame();
        let hit = prefab.spot(&frame, self.ray_to(at), None)?;
        self.session.add(prefab, prefab.placement(&hit, from, Snap::GRID, &frame), &hit, &frame)
    }

    fn text(&self) -> String {
        String::from_utf8(self.session.playback.stage.scene_text().unwrap().bytes()).unwrap()
    }

    fn line_of(&self, name: &str) -> String {
        self.text().lines().find(|line| line.contains(&format!("name: \"{name}\""))).unwrap().trim().into()
    }

    fn file(&self, path: &str) -> String {
        fs::read_to_string(self.folder.path().join(path)).unwrap()
    }

    fn save_elsewhere(&mut self, text: &str) {
        fs::write(self.folder.path().join(PATH), text).unwrap();
        self.session.playback.stage.reload([FileChange::saved(PATH, text)]);
        self.session.advance(0.0, &self.camera);
    }

    #[track_caller]
    fn assert_said(&self, part: &str) {
        let all = Vec::from_iter(self.session.notices.all.iter().map(|notice| &notice.text));
        assert!(all.iter().any(|text| text.contains(part)), "{all:#?}");
    }
}

#[test]
fn each_handle_writes_only_its_own_fields_in_round_numbers() {
    let cases = [
        (
            "wall",
            Handle::Move,
            vec3(1.03, 0.0, -0.48),
            "at: (1, 1.25, -3.5), shape: Box(size: (6, 2.5, 0.2))), // North.",
        ),
        ("wall", Handle::Lift, vec3(0.0, 0.52, 0.0), "at: (0, 1.75, -3), shape"),
        (
            "wall",
            Handle::Resize(Vec3::NEG_X),
            vec3(-0.98, 0.0, 0.0),
            "at: (-0.5, 1.25, -3), shape: Box(size: (7, 2.5, 0.2))",
        ),
        (
            "wall",
            Handle::Resize(Vec3::Y),
            vec3(0.0, -1.0, 0.0),
            "at: (0, 0.75, -3), shape: Box(size: (6, 1.5, 0.2))",
        ),
        (
            "table",
            Handle::Resize(Vec3::Z),
            vec3(1.0, 0.0, 0.0),
            "at: (2.5, 0.4, 1), yaw: 90, shape: Box(size: (1, 0.8, 3))",
        ),
        ("mo", Handle::Turn, vec3(-9.0, 0.0, -1.0), r#"script: "mo", yaw: -90)"#),
        ("mo", Handle::Resize(Vec3::Y), vec3(0.0, -0.85, 0.0), r#"script: "mo", eye_height: 0.8"#),
        ("mug", Handle::Move, vec3(0.5, 0.0, 0.0), "at: (0, 0.5, 0.5))"),
        ("mug", Handle::Resize(Vec3::X), vec3(0.0, 0.0, -0.1), "at: (0, 0.6, 0), shape: Ball(radius: 0.25))"),
        ("cat", Handle::RoutePoint(1), vec3(1.0, 0.0, 0.0), "points: [(0, 0.2, 3), (1, 0.2, 2)]"),
    ];
    for (name, handle, by, expected) in cases {
        let mut desk = Desk::inn();
        desk.drag(name, handle, by);
        assert!(desk.line_of(name).contains(expected), "{handle:?}: {}", desk.line_of(name));
        assert_eq!(INN.lines().zip(desk.text().lines()).filter(|(old, new)| old != new).count(), 1);
    }
}

#[test]
fn an_agent_that_is_dragged_off_a_table_comes_down_to_the_floor() {
    let mut desk = Desk::inn();
    desk.add(&Prefab::Character, None, vec3(2.7, 0.8, 1.2));
    desk.drag("character", Handle::Move, vec3(0.0, 0.0, 2.0));
    assert_eq!(desk.line_of("character"), r#"(name: "character", at: (2.7, 0, 3.2)),"#);
}

#[test]
fn an_agent_that_is_dragged_off_its_seat_stands_up() {
    let mut desk = Desk::inn();
    desk.drag("al", Handle::Move, vec3(0.0, 0.0, -2.0));
    let al = desk.frame().agent("al").unwrap().clone();
    assert!(
        !desk.text().contains("sitting_on") && al.seat.is_none() && (al.pose.position.z + 1.0).abs() < 0.4,
        "{al:?}"
    );
}

#[test]
fn a_moved_thing_takes_its_children_and_sitters_along_at_once_and_leaves_what_the_file_puts_on_it() {
    let mut desk = Desk::inn();
    desk.add(&Prefab::Target, None, vec3(2.7, 0.8, 1.2));
    desk.session.set_field(Some(&"target".into()), "item", Some("true"));
    desk.session.step(&desk.camera);
    let places =
        |desk: &mut Desk| ["mug", "al", "target"].map(|name| (10.0 * desk.thing(name).position.x).round());
    let [mug, al, target] = places(&mut desk);
    for name in ["table", "stool"] {
        desk.drag(name, Handle::Move, vec3(0.3, 0.0, 0.0));
    }
    assert_eq!(places(&mut desk), [mug + 3.0, al + 3.0, target]);
    desk.session.step(&desk.camera);
    assert_eq!(places(&mut desk), [mug + 3.0, al + 3.0, target]);
}

#[test]
fn a_dragged_thing_keeps_its_height_above_hills() {
    let scene = r#"(ground: Hills(height: 9), camera: (at: (0, 30, 9), look_at: (0, 0, 0)), targets: [
        (name: "a", at: (0, 0.15, 0), on_ground: true), (name: "b", at: (-5, 9, -6))])"#;
    let mut desk = Desk::with([(PATH, scene.as_bytes())], "inn");
    let frame = desk.frame();
    desk.session.put_down(&desk.session.entry("b").unwrap(), &frame);
    for name in ["a", "b"] {
        let before = desk.thing(name).position;
        desk.drag(name, Handle::Move, vec3(7.0, 0.0, 3.0));
        let after = desk.thing(name).position;
        assert!(
            (after.y - frame.ground.height_at(after) - 0.15).abs() < 2e-3
                && (after.y - before.y).abs() > 0.05,
            "{before} {after}"
        );
    }
    assert!(desk.text().contains("at: (7, 0.15, 3), on_ground: true"), "{}", desk.text());
}

#[test]
fn a_new_thing_rests_on_what_was_clicked() {
    let mut desk = Desk::inn();
    desk.add(&Prefab::Target, None, vec3(2.7, 0.8, 1.2));
    desk.add(&Prefab::Wall, Some(vec3(5.02, 0.0, -3.0)), vec3(5.1, 0.0, 0.97));
    desk.add(&Prefab::Seat, None, vec3(-1.0, 0.0, 4.0));
    desk.add(&Prefab::Character, None, vec3(-1.0, 0.45, 4.0));
    assert_eq!(
        ["target", "wall2", "character"].map(|name| desk.line_of(name)),
        [
            r#"(name: "target", at: (2.7, 0.95, 1.2), shape: Ball(radius: 0.15), importance: 5),"#,
            r#"(name: "wall2", at: (5, 1.25, -1), yaw: -90, shape: Box(size: (4.2, 2.5, 0.2))),"#,
            r#"(name: "character", sitting_on: "seat"),"#,
        ]
    );
    assert!(desk.frame().agent("character").unwrap().seat.is_some());
}

#[test]
fn a_new_wall_joins_the_end_of_another_and_a_new_seat_faces_the_table() {
    let mut desk = Desk::inn();
    desk.add(&Prefab::Wall, Some(vec3(-2.7, 0.0, -2.8)), vec3(-2.8, 0.0, 0.0));
    desk.add(&Prefab::Seat, None, vec3(2.6, 0.0, 2.2));
    assert!(desk.line_of("wall2").contains("at: (-2.9, 1.25, -1.5), yaw: -90"), "{}", desk.text());
    assert_eq!(desk.thing("seat").yaw.abs(), 180.0);
}

#[test]
fn a_door_cuts_its_doorway_in_one_step() {
    let mut desk = Desk::inn();
    desk.add(&Prefab::Door, None, vec3(1.0, 2.0, -2.9));
    let spans = ["wall", "door", "wall2"].map(|name| {
        let thing = desk.thing(name);
        [-0.5, 0.5].map(|side| thing.position.x + side * thing.shape.unwrap().size().x)
    });
    assert_eq!(spans, [[-3.0, 0.5], [0.5, 1.5], [1.5, 3.0]]);
    assert!(desk.thing("door").door.is_some() && desk.session.notices.all.is_empty());
    desk.session.undo();
    assert_eq!(desk.text(), INN);
    desk.add(&Prefab::Door, None, vec3(2.7, 0.8, 1.2));
    assert!(desk.frame().thing("table2").is_none());
}

#[test]
fn an_edit_from_elsewhere_is_merged_and_wins_and_outlasts_an_undo() {
    let mut desk = Desk::inn();
    desk.drag("wall", Handle::Move, Vec3::X);
    desk.drag("table", Handle::Move, Vec3::X);
    let theirs = INN.replace("(2, 0.4, 1)", "(4, 0.4, 4)").replace("// The inn.", "// Our inn.");
    desk.save_elsewhere(&theirs);
    desk.assert_said("`at` of `table` was changed both here and in the file");
    desk.session.save();
    assert_eq!(desk.file(PATH), theirs.replace("(0, 1.25, -3)", "(1, 1.25, -3)"));
    desk.session.undo();
    desk.session.undo();
    assert_eq!(desk.text(), theirs);
}

#[test]
fn a_thing_that_takes_a_deleted_one_s_line_does_not_get_its_edits_from_elsewhere() {
    let mut desk = Desk::inn();
    desk.session.delete(&"cat".into());
    desk.add(&Prefab::Seat, None, vec3(-1.0, 0.0, 4.0));
    desk.save_elsewhere(&INN.replace("(-3, 0.2, 3)", "(-4, 0.2, 3)"));
    assert_eq!(["seat", "cat"].map(|name| desk.thing(name).position.x), [-1.0, -4.0]);
}

#[test]
fn a_merge_that_does_not_load_is_not_saved_over_a_sound_file() {
    let mut desk = Desk::inn();
    desk.session.delete(&"cat".into());
    let theirs = INN.replace(r#"script: "mo""#, r#"script: "mo", gaze_override: "cat""#);
    desk.save_elsewhere(&theirs);
    desk.session.save();
    desk.assert_said("was not saved");
    assert_eq!(desk.file(PATH), theirs);
    desk.session.undo();
    assert!(desk.session.playback.stage.problems().is_empty() && desk.frame().thing("cat").is_some());
}

#[test]
fn a_thing_that_is_carried_off_while_it_is_resized_keeps_its_place_on_its_parent() {
    let mut desk = Desk::inn();
    let (frame, entry) = (desk.frame(), desk.session.entry("mug").unwrap());
    let start = Placement::of(&entry, &frame).unwrap();
    let mut grip = Grip::new("mug".into(), Handle::Resize(Vec3::X), start.clone(), start.position);
    grip.follow(desk.ray_to(start.position - 0.1 * Vec3::Z), false, Snap::GRID, &frame);
    desk.drag("table", Handle::Move, Vec3::X);
    let frame = desk.frame();
    desk.session.let_go(&grip, &frame);
    assert!(desk.line_of("mug").contains("at: (0, 0.6, 0), shape: Ball(radius: 0.25)"), "{}", desk.text());
}

#[test]
fn the_handles_of_a_thing_that_varies_are_where_it_is() {
    let mut desk =
        Desk::with([(PATH, &br#"(markers: [(name: "spot", at: (Between(-9, 9), 0, 0))])"#[..])], "inn");
    assert_eq!(desk.handles("spot")[0], (Handle::Move, desk.thing("spot").position));
}

#[test]
fn edits_wait_while_the_file_is_broken_or_read_only() {
    let mut desk = Desk::inn();
    let path = desk.folder.path().join(PATH);
    desk.drag("wall", Handle::Move, Vec3::X);
    desk.save_elsewhere("Scene(agents: [");
    desk.drag("wall", Handle::Move, Vec3::X);
    desk.session.save();
    desk.assert_said("its edits are kept");
    assert_eq!((desk.file(PATH).as_str(), desk.thing("wall").position.x), ("Scene(agents: [", 2.0));

    desk.save_elsewhere(INN);
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    desk.session.save();
    desk.assert_said("it is read-only");
    assert!(desk.session.unsaved()[1].contains(r#"+ (name: "wall", at: (2, 1.25, -3)"#));

    fs::set_permissions(&path, writable).unwrap();
    desk.session.save();
    assert_eq!(
        (desk.file(PATH), desk.session.unsaved_files()),
        (INN.replace("(0, 1.25", "(2, 1.25"), vec![])
    );
}

#[test]
fn a_refused_value_changes_nothing_and_says_why() {
    let mut desk = Desk::inn();
    for value in ["11", "1, lookable: false", "\"x"] {
        desk.session.set_field(Some(&"cat".into()), "importance", Some(value));
    }
    desk.session.delete(&"table".into());
    desk.session.set_field(Some(&"mo".into()), "sensors", Some(r#"["lost"]"#));
    assert!(desk.session.playback.stage.problems().is_empty());
    for part in [
        "cannot set sensors of mo",
        "cannot set importance of cat",
        "not one value",
        "`mug` rides on `table`",
    ] {
        desk.assert_said(part);
    }
    assert_eq!((desk.text().as_str(), desk.session.undo_stack.to_undo()), (INN, None));
}

#[test]
fn a_renaming_follows_through_the_scene_and_names_the_scripts_that_it_cannot_change() {
    let mut desk = Desk::inn();
    assert!(
        desk.session.rename(&"stool".into(), "Böb's \"stool\"") && desk.session.rename(&"cat".into(), "tom")
    );
    desk.assert_said("\"cat\" is still written in scripts/mo.rhai:3");
    assert_eq!(desk.frame().agent("al").unwrap().seat, Some(desk.thing("Böb's \"stool\"").id));
    assert!(!desk.session.rename(&"tom".into(), "mo"));
}

#[test]
fn edits_and_their_undo_outlast_a_restart_and_another_scene() {
    let mut desk = Desk::inn();
    desk.drag("wall", Handle::Move, Vec3::X);
    desk.session.open(None);
    assert_eq!(desk.thing("wall").position.x, 1.0);
    assert!(desk.session.create_scene("yard") && !desk.session.create_scene("inn"));
    desk.session.open(Some("yard"));
    assert_eq!(desk.session.unsaved_files(), [PATH]);
    desk.session.undo();
    assert_eq!((desk.session.playback.title.as_str(), desk.text().as_str()), ("inn", INN));
}

#[test]
fn a_drag_of_a_slider_is_one_step_and_a_change_of_pick_is_undone_whole() {
    let mut desk = Desk::inn();
    let values = |desk: &Desk| desk.session.playback.stage.settings("default").unwrap();
    let before = values(&desk);
    for capture in ["0.6", "0.7"] {
        desk.session.tune("default", "capture", Some(capture));
    }
    desk.session.tune("default", "pick.hold", Some("7"));
    let held = values(&desk);
    desk.session.tune("default", "pick", Some("Race()"));
    let after = values(&desk);
    desk.session.undo();
    assert_eq!(values(&desk), held);
    (0..2).for_each(|_| desk.session.undo());
    assert_eq!((values(&desk), desk.session.unsaved_files()), (before, vec![]));
    (0..3).for_each(|_| desk.session.redo());
    assert_eq!(values(&desk), after);
}

#[test]
fn tuning_can_be_saved_for_one_agent_alone() {
    let mut desk = Desk::inn();
    desk.session.set_field(Some(&"al".into()), "personality", Some("\"kin\""));
    desk.session.save();
    let sharers = |desk: &mut Desk, personality| {
        Vec::from_iter(
            fields::sharers(personality, &desk.frame(), desk.session.playback.stage.project())
                .iter()
                .map(|it| it.to_string()),
        )
    };
    assert_eq!([sharers(&mut desk, "default"), sharers(&mut desk, "kin")], [&["al", "mo"][..], &["al"]]);
    desk.session.tune("default", "capture", Some("0.1"));
    desk.session.save_tuning_as("default", "kin", "mo");
    desk.assert_said("there is such a file already");
    desk.session.save_tuning_as("default", "calm", "mo");
    assert_eq!(
        ["calm", "default"].map(|name| desk.file(&format!("configs/personalities/{name}.ron"))),
        ["Personality(\n    extends: \"default\",\n    capture: 0.1,\n)\n", "(capture: 0.5) // Everyone's."]
    );
    assert!(
        desk.file(PATH).contains(r#"script: "mo", personality: "calm""#)
            && desk.session.unsaved_files().is_empty()
    );
}

#[test]
fn a_mood_is_read_changed_and_saved() {
    let files = crate::built_in::demo();
    let mut desk = Desk::with(files.iter().map(|(path, bytes)| (path.as_str(), *bytes)), "heist");
    let value = |desk: &Desk| {
        desk.session
            .playback
            .stage
            .settings("sentry")
            .unwrap()
            .into_iter()
            .find(|it| it.field == "moods")
            .unwrap()
            .value
    };
    let mut all = moods::read(&value(&desk));
    all[0].hold = 7.5;
    let key = all[0].when[0].parts().1.to_owned();
    all[0].when.push(moods::Condition::Below(key, 0.75));
    desk.session.tune("sentry", "moods", Some(&moods::write(&all)));
    desk.session.save();
    desk.session = Session::new(playback(&desk.folder, "heist"));
    assert_eq!((moods::read(&value(&desk)), desk.session.playback.stage.problems()), (all, vec![]));
}

#[test]
fn a_dropped_model_is_copied_in_and_becomes_a_prop_of_its_own_size() {
    let mut desk = Desk::inn();
    let outside = TempDir::new().unwrap();
    let mut drop = |name: &str, text: &str| {
        fs::write(outside.path().join(name), text).unwrap();
        let prefab = import(&outside.path().join(name), desk.session.playback.stage.project())?;
        let name = desk.add(&prefab, None, vec3(-1.0, 0.0, -1.0)).unwrap();
        assert!(desk.session.playback.stage.problems().is_empty());
        Ok::<_, String>((
            desk.thing(&name).shape.unwrap(),
            desk.line_of(&name).split("model: ").nth(1).unwrap().to_owned(),
        ))
    };
    let boxed = |size, rest: &str| Ok((Shape::Box { size }, rest.to_owned()));
    let in_metres = "v 0 0 0\nv 2 0 0\nv 0 1 0.5\nf 1 2 3\n";
    assert_eq!(drop("sign.obj", in_metres), boxed(vec3(2.0, 1.0, 0.5), "\"models/sign.obj\"),"));
    assert_eq!(
        drop("sign.obj", &in_metres.replace("v 2", "v 200")),
        boxed(vec3(1.0, 0.01, 0.01), "\"models/sign2.obj\"),")
    );
    assert!(drop("notes.txt", "hello").unwrap_err().contains("notes.txt"));
    assert_eq!(fs::read_dir(desk.folder.path().join("models")).unwrap().count(), 2);
}

#[test]
fn a_list_of_words_is_typed_with_commas_unless_that_would_change_it() {
    assert_eq!(entry_fields::list_of_words(" art, \"old\" ,,"), r#"["art", "\"old\""]"#);
    assert_eq!(
        [r#"["a", "b"]"#, r#"["a, b"]"#, "OneOf([[]])"].map(entry_fields::words),
        [Some("a, b".into()), None, None]
    );
}

/// Makes one edit, and returns the name of the entry that it was made to, unless it added a thing to bare ground.
fn edit_at_random(desk: &mut Desk, random: &mut Pcg32) -> Option<Name> {
    let (frame, outline) = (desk.frame(), desk.session.outline().unwrap());
    let (_, name) = outline.entries.choose(random)?;
    let entry = desk.session.entry(name).unwrap();
    let step = Vec3::from_array([(); 3].map(|()| random.random_range(-1.5..1.5)));
    match random.random_range(0..10) {
        0 => {
            let at = (desk.camera.at + step).with_y(0.0);
            let under = pick(&frame, desk.ray_to(at), None)?.thing.map(|thing| thing.name.clone());
            desk.add(Prefab::ALL.choose(random)?, None, at);
            return under;
        }
        1 => drop(desk.session.duplicate(&entry, &frame)),
        2 => desk.session.delete(name),
        3 => drop(desk.session.rename(name, &format!("{name} é{}", random.random_range(0..99)))),
        4 => desk.session.set_field(
            Some(name),
            "color",
            ["\"#102030\""].choose(random).copied().filter(|_| step.x > 0.0),
        ),
        5 if matches!(entry.list, SceneList::Things(ThingKind::Target)) => {
            desk.session.add_route_point(&entry, &frame)
        }
        _ => {
            let (handle, _) = *desk.handles(name).choose(random)?;
            desk.drag(name, handle, step);
        }
    }
    Some(name.clone())
}

/// Returns what a scene's file says of each thing. A crowd keeps its members where they are while it is edited.
fn laid_out(session: &mut Session) -> Vec<String> {
    let frame = session.frame(&CameraRig::default());
    let described =
        frame.things.iter().map(|ThingState { name, position, yaw, shape, region, color, .. }| {
            let is_scattered = session.entry(name).is_some_and(|entry| entry.list == SceneList::Crowds);
            let place = (!is_scattered)
                .then(|| ((position * 100.0).round() + 0.0, (yaw.round().rem_euclid(360.0)) + 0.0));
            format!("{name} {place:?} {shape:?} {region:?} {color:?}")
        });
    described.collect()
}

#[test]
fn random_edits_of_the_shipped_scenes_load_as_edited_keep_other_lines_and_undo_to_the_same_bytes() {
    const EDITS: usize = 8;
    let mut changed = 0;
    let shipped = crate::built_in::demo();
    for (seed, (path, bytes)) in shipped.iter().filter(|(path, _)| path.contains("/scenes/")).enumerate() {
        // A hundredth of the largest crowds is enough, and every other scene is as a Windows editor saves it.
        let original = String::from_utf8(bytes.to_vec()).unwrap().replace("000, at:", "0, at:");
        let original =
            if seed % 2 == 0 { original } else { format!("\u{feff}{}", original.replace('\n', "\r\n")) };
        let files = shipped
            .iter()
            .map(|(own, bytes)| (own.as_str(), if own == path { original.as_bytes() } else { bytes }));
        let (mut desk, mut random) = (Desk::with(files, path), Pcg32::seed_from_u64(seed as u64));
        for _ in 0..EDITS {
            let before = desk.text();
            let name = edit_at_random(&mut desk, &mut random).map(|name| format!("\"{name}\""));
            let after = desk.text();
            changed += usize::from(after != before);
            // An entry may run over several lines, up to the next entry or list.
            let mut is_own = false;
            for line in before.lines() {
                is_own &= !line.contains("name:") && !line.trim_start().starts_with([']', '/']);
                is_own |= name.as_ref().is_some_and(|name| line.contains(name.as_str()));
                let is_whole_list = line.contains(": [(name:");
                assert!(
                    is_own || is_whole_list || after.lines().any(|it| it == line),
                    "{path} lost {line:?}:\n{after}"
                );
            }
        }
        desk.session.save();
        assert_eq!(desk.file(path), desk.text());
        let mut fresh = Session::new(playback(&desk.folder, path));
        let (loaded, edited) = (laid_out(&mut fresh), laid_out(&mut desk.session));
        assert_eq!(loaded.iter().zip(&edited).find(|(a, b)| a != b), None, "{}", desk.text());
        assert_eq!(loaded.len(), edited.len(), "{}", desk.text());

        while desk.session.undo_stack.to_undo().is_some() {
            desk.session.undo();
        }
        desk.session.save();
        assert_eq!(desk.file(path), original);
    }
    assert!(changed > 100, "{changed}");
}
