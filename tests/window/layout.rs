//! Laying a scene out in the real window.

use std::fs;

use lookalive_engine::glam::Vec3;
use lookalive_engine::{Options, Project, Stage};

use super::{Driven, Pixels, play, read_picture, xdotool};
use crate::support::{Folder, assert_has, outcome};

const MAIN: &str = "configs/scenes/main.ron";
const TURN_HANDLE: [u8; 3] = [126, 178, 228];
const RESIZE_HANDLE: [u8; 3] = [255; 3];

/// Opens a new project, paused.
fn start(folder: &Folder) -> Driven<'_> {
    assert_eq!(outcome(folder.lookalive("new .")).0, 0);
    let window = Driven::once(folder, play(folder, ""), "ada says");
    window.act(&["key space"]);
    window
}

/// Returns the middle of each patch of one colour in the scene, in the window's pixels.
fn handles(pixels: &Pixels, color: [u8; 3]) -> impl Iterator<Item = (usize, usize)> {
    let is_filled = move |&(x, y): &(usize, usize)| {
        (0..49).all(|it| pixels[(y + it / 7 - 3) * 1280 + x + it % 7 - 3].2 == color)
    };
    (90..540).flat_map(|y| (5..925).map(move |x| (x, y))).filter(is_filled)
}

impl Driven<'_> {
    fn drag(&self, (x, y): (usize, usize), (right, down): (isize, isize)) -> Pixels {
        let to = format!("mousemove {} {}", x.saturating_add_signed(right), y.saturating_add_signed(down));
        self.act(&[&format!("mousemove {x} {y}"), "mousedown 1", &to, "mouseup 1", ""])
    }

    /// Drags the selection's rightmost handle for resizing, and then its handle for turning.
    fn resize_and_turn(&self, by: (isize, isize)) {
        let picture = self.drag(handles(&self.act(&[""]), RESIZE_HANDLE).max().unwrap(), by);
        self.drag(handles(&picture, TURN_HANDLE).next().unwrap(), (70, -10));
    }

    fn scene_alone(&self) -> Pixels {
        let picture = self.act(&["key f"]);
        self.act(&["key f"]);
        picture
    }
}

#[test]
fn a_designer_adds_turns_and_resizes_things_undoes_a_step_and_saves() {
    let folder = Folder::with(&[]);
    let window = start(&folder);
    let original = fs::read_to_string(folder.path(MAIN)).unwrap();
    // Names and speech are white, as handles are.
    window.act(&["key n key u key g key b"]);
    let before = window.scene_alone();

    window.act(&["key e", "mousemove 255 63 click 1"]);
    window.drag((650, 300), (150, 0));
    window.act(&["key Escape"]);
    window.resize_and_turn((50, 0));
    window.act(&["mousemove 156 63 click 1", "mousemove 640 480 click 1"]);
    window.resize_and_turn((20, 0));
    window.act(&["mousemove 87 63 click 1", "mousemove 440 450 click 1"]);
    window.resize_and_turn((0, 50));
    window.act(&["key Delete"]);
    xdotool("key ctrl+z");
    window.live.until("undo: delete character");
    let on_screen = window.scene_alone();
    assert_eq!(fs::read_to_string(folder.path(MAIN)).unwrap(), original);
    xdotool("key ctrl+s");
    window.live.until(&format!("saved {MAIN}"));
    drop(window);

    let saved = fs::read_to_string(folder.path(MAIN)).unwrap();
    let is_new =
        |line: &&str| ["\"wall\"", "\"target\"", "\"character\""].iter().any(|name| line.contains(name));
    assert!(saved.lines().filter(|line| !is_new(line)).eq(original.lines()), "{saved}");
    let stage = Stage::new(Project::open(folder.path("")).unwrap(), "main", Options::default()).unwrap();
    let [wall, target, character]: [Vec3; 3] = ["wall", "target", "character"].map(|name| {
        let thing = stage.simulation().things().find(|thing| thing.name.as_str() == name).unwrap();
        assert!(thing.yaw.abs() > 14.0, "{saved}");
        thing.shape.unwrap().size()
    });
    assert!(wall.x > 3.3 && target.x > 0.45 && character.y < 1.5, "{saved}");
    let (status, summary, _) = outcome(folder.lookalive("run main --seconds 5"));
    assert_eq!(status, 0);
    assert_has(&summary, "3 agents");

    // What the edits changed in the picture is there again when the file is played.
    assert!(
        play(&folder, "--no-panels --seconds 0.1 --screenshot again.png").output().unwrap().status.success()
    );
    let again = read_picture(&folder, "again.png");
    let differ =
        |a: &Pixels, b: &Pixels, index: usize| (0..3).any(|it| a[index].2[it].abs_diff(b[index].2[it]) > 8);
    // The notices in the lower left corner are not part of the scene, and how many there are depends on the machine's speed.
    let scene = (0..before.len()).filter(|index| index % 1280 > 300 || index / 1280 < 560);
    let edited = Vec::from_iter(scene.filter(|&index| differ(&before, &on_screen, index)));
    let missing = edited.iter().filter(|&&index| differ(&on_screen, &again, index)).count();
    assert!(edited.len() > 30_000 && missing < edited.len() / 50, "{missing} of {}", edited.len());
}

#[test]
fn closing_asks_about_an_edit_and_can_be_cancelled_or_save_it() {
    let folder = Folder::with(&[]);
    let mut window = start(&folder);
    window.act(&["key e", "mousemove 435 63 click 1", "mousemove 640 480 click 1"]);
    xdotool("key ctrl+q sleep 3 key Escape sleep 3");
    window.act(&[""]);
    assert!(!fs::read_to_string(folder.path(MAIN)).unwrap().contains(r#"name: "marker""#));
    xdotool("key ctrl+q sleep 4 mousemove 514 385 sleep 1 click 1");
    window.live.until(&format!("saved {MAIN}"));
    assert!(window.live.child.wait().unwrap().success());
    assert_has(&fs::read_to_string(folder.path(MAIN)).unwrap(), r#"name: "marker""#);
}

#[test]
fn the_button_records_the_scene_without_the_panels() {
    let folder = Folder::with(&[]);
    let window = start(&folder);
    window.act(&["mousemove 800 18 click 1", "sleep 1", ""]);
    xdotool("click 1");
    window.live.until("saved lookalive-1.gif");
    let film = fs::read(folder.path("lookalive-1.gif")).unwrap();
    let size = [6, 8].map(|at| u16::from_le_bytes([film[at], film[at + 1]]));
    assert_eq!((size, film.last()), ([800, 441], Some(&0x3b)));
    assert!(film.windows(6).filter(|it| it[..3] == [0x21, 0xf9, 4] && it[4..] == [8, 0]).count() > 1);
}
