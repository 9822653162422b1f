//! Lays scenes out in a folder as the window does, with no display.

mod adding;
mod dragging;
mod inspector;
mod random_edits;
mod saving;
mod tuning;

use std::fs;
use std::rc::Rc;

use lookalive_engine::glam::{Vec3, vec2, vec3};
use lookalive_engine::{FileChange, Name, Options, Project, SceneList, Shape, ThingKind, ThingState};
use tempfile::TempDir;

use super::*;
use crate::playback::{Playback, StageSettings};
use crate::workbench::{CameraRig, Frame, Ray, Session, entry_fields, moods, pick};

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
