//! The real window. These need a display: `xvfb-run cargo test --test on_request -- --test-threads 1 window::`.

mod layout;

use std::fs::File;
use std::io::BufReader;
use std::process::Command;

use crate::support::{Folder, Live, PERSONALITY, SCENE, SCRIPT};

/// A close-up of one face, which is in the middle of the picture.
fn portrait(agent_fields: &str) -> Folder {
    let scene = format!(
        r##"(camera: (at: (0, 1.6, 2), look_at: (0, 1.6, 0)), agents: [(name: "ada", color: "#2060ff", {agent_fields})],
        markers: [(name: "east", at: (3, 1.6, 4)), (name: "west", at: (-3, 1.6, 4)), (name: "up", at: (0, 4.6, 4))])"##
    );
    Folder::with(&[(SCENE, &scene), (PERSONALITY, "(blink: (rate: 0))")])
}

fn play(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.lookalive(&format!("play {arguments}"));
    command.env("DISPLAY", std::env::var_os("DISPLAY").expect("a display"));
    command
}

/// Each pixel's place from the middle, rightwards and upwards, with its colour.
type Pixels = Vec<(f64, f64, [u8; 3])>;

/// The exit status, and the scene without the panels.
fn screenshot(folder: &Folder) -> (i32, Pixels) {
    let status =
        play(folder, "test --no-panels --seconds 0.9 --screenshot shot.png").output().unwrap().status;
    (status.code().unwrap(), read_picture(folder, "shot.png"))
}

fn read_picture(folder: &Folder, name: &str) -> Pixels {
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(folder.path(name)).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    assert_eq!((frame.width, frame.height, frame.color_type), (1280, 720, png::ColorType::Rgb));
    let pixels = bytes.as_chunks().0.iter().enumerate();
    let placed =
        pixels.map(|(index, &color)| ((index % 1280) as f64 - 640.0, 360.0 - (index / 1280) as f64, color));
    placed.collect()
}

fn shows_a_problem(pixels: &Pixels) -> bool {
    pixels.iter().filter(|&&(_, y, [red, green, _])| y > 200.0 && red / 2 > green).count() > 20_000
}

/// The window, driven with keys and pointer.
struct Driven<'a> {
    live: Live,
    folder: &'a Folder,
}

impl<'a> Driven<'a> {
    /// A script must print `ready`.
    fn start(folder: &'a Folder) -> Self {
        Self::once(folder, play(folder, "test"), ": ready")
    }

    /// Takes the window over once it has printed `line`.
    fn once(folder: &'a Folder, command: Command, line: &str) -> Self {
        let live = Live::start(command);
        live.until(line);
        // With no window manager, nothing else gives the window the keyboard.
        xdotool(&format!(
            "search --sync --all --pid {} --name Lookalive windowfocus --sync",
            live.child.id()
        ));
        Self { live, folder }
    }

    /// Each step, and then a picture, which the window takes only once it has dealt with the step.
    fn act(&self, steps: &[&str]) -> Pixels {
        let pictures = steps.iter().map(|step| {
            xdotool(&format!("{step} key i"));
            let line = self.live.until("saved lookalive-").pop().unwrap();
            line.rsplit(' ').next().unwrap().to_owned()
        });
        read_picture(self.folder, &pictures.collect::<Vec<_>>().pop().unwrap())
    }
}

fn xdotool(arguments: &str) {
    assert!(Command::new("xdotool").args(arguments.split_whitespace()).status().unwrap().success());
}

#[test]
fn the_pupils_show_where_an_agent_looks() {
    let pupils = |place: &str| {
        let (status, pixels) = screenshot(&portrait(&format!(r#"gaze_override: "{place}""#)));
        let is_pupil =
            |&&(x, y, [red, _, blue]): &&(f64, f64, [u8; 3])| x.hypot(y) < 170.0 && red < 60 && red > blue;
        let dark: Vec<_> = pixels.iter().filter(is_pupil).collect();
        assert!(status == 0 && dark.len() > 1000, "{status} {}", dark.len());
        let mean = |part: fn(&(f64, f64, [u8; 3])) -> f64| {
            dark.iter().map(|pixel| part(pixel)).sum::<f64>() / dark.len() as f64
        };
        (mean(|pixel| pixel.0), mean(|pixel| pixel.1))
    };
    let [east, west, up] = ["east", "west", "up"].map(pupils);
    assert!(
        east.0 > 40.0 && west.0 < -40.0 && up.0.abs() < 10.0 && up.1 > east.1 + 40.0,
        "{east:?} {west:?} {up:?}"
    );
}

#[test]
fn a_problem_is_shown_on_screen() {
    let alarm = |personality: &str| {
        let folder = portrait("");
        folder.write(PERSONALITY, personality);
        let (status, pixels) = screenshot(&folder);
        (status, shows_a_problem(&pixels))
    };
    assert_eq!([alarm("()"), alarm("(capture: 2)")], [(0, false), (1, true)]);
}

#[test]
fn a_film_has_a_frame_for_each_80_milliseconds() {
    let folder = portrait("");
    assert!(
        play(&folder, "test --no-panels --seconds 0.4 --film face.gif").output().unwrap().status.success()
    );
    let film = std::fs::read(folder.path("face.gif")).unwrap();
    // Each frame starts with a control block that holds its delay, in hundredths of a second.
    let frames = film.windows(6).filter(|it| it[..3] == [0x21, 0xf9, 4] && it[4..] == [8, 0]).count();
    assert!(film.starts_with(b"GIF89a") && (5..=6).contains(&frames), "{frames}");
}

#[test]
fn a_designer_selects_tunes_and_saves_and_then_breaks_and_mends_a_script() {
    const OWN: &str = "configs/personalities/own.ron";
    let scene = r#"(camera: (at: (0, 1, 8), look_at: (0, 1, 0)),
        agents: [(name: "ada", at: (2, 0, 0), script: "test"), (name: "bo", personality: "own")])"#;
    let own = |capture: &str| {
        format!("// Bo's\r\n(\r\n\tcapture:  {capture}, // tried\r\n\tforget_after: 9.0\r\n)")
    };
    let folder = Folder::with(&[(SCENE, scene), (OWN, &own("0.90")), (SCRIPT, r#"print("ready");"#)]);
    let window = Driven::start(&folder);
    window.act(&[
        // Bo, the tab `Tune`, its field for finding, and the one slider that is left, from 0.9 to the middle.
        "mousemove 466 291 click 1",
        "mousemove 1106 76 click 1",
        // Taking hold of it must get the keys back from the field.
        "mousemove 1000 105 click 1 sleep 1 key c a p t u r e sleep 2 mousemove 1172 213 sleep 1 mousedown 1 sleep 2",
        "mousemove 1073 213",
        "mouseup 1",
    ]);
    assert_eq!(std::fs::read_to_string(folder.path(OWN)).unwrap(), own("0.90"));
    xdotool("key ctrl+s");
    window.live.until(&format!("saved {OWN}"));
    assert_eq!(std::fs::read_to_string(folder.path(OWN)).unwrap(), own("0.5"));

    assert!(!shows_a_problem(&window.act(&[""])));
    folder.write(SCRIPT, "print(");
    window.live.until("refused scripts/test.rhai");
    assert!(shows_a_problem(&window.act(&[""])));
    folder.write(SCRIPT, r#"print("mended");"#);
    window.live.until("ada: mended");
    assert!(!shows_a_problem(&window.act(&[""])));
}

#[test]
fn a_designer_goes_back_and_plays_on_without_the_script_starting_again() {
    let script = r#"print("ready"); for count in 1..1000 { wait(0.5); print(`count ${count}.`); }"#;
    let folder = Folder::with(&[(SCENE, r#"(agents: [(name: "ada", script: "test")])"#), (SCRIPT, script)]);
    let window = Driven::start(&folder);
    window.live.until("count 8.");
    window.act(&["key space", "mousemove 222 592 click 1"]);
    xdotool("key l");
    window.live.until("playing on from");
    let again = window.live.until("count 8.").join("\n");
    assert!(!again.contains("ready") && !again.contains("count 1."), "{again}");
}

#[test]
fn the_pointer_drags_a_target_overrides_a_look_and_throws_a_ball() {
    let scene = r#"(camera: (at: (0, 6, 8), look_at: (0, 1, 0)), agents: [(name: "ada", at: (-3, 0, -3), script: "test")],
        targets: [(name: "vase", at: (0, 1, 0), shape: Ball(radius: 0.4))])"#;
    let script = r#"print("ready");
        let vase = target("vase");
        wait_until(|| vase.position.x > 2);
        wait_until(|| me.gaze_override == vase);
        wait_until(|| me.gaze_override == ());
        wait_until(|| targets().len() == 2);
        loop { print(`all done at height ${vase.position.y}`); wait(1); }"#;
    let folder = Folder::with(&[(SCENE, scene), (SCRIPT, script)]);
    let window = Driven::start(&folder);
    window.act(&["mousemove 466 291 mousedown 1", "mousemove 600 291", "mousemove 700 291", "mouseup 1"]);
    window.act(&["key o", "click 1", "key Delete", "key t", "mousemove 300 400 click 1"]);
    window.live.until("all done at height 1");
}

#[test]
fn a_key_walks_the_player() {
    let folder = portrait(r#"driver: Player, script: "test""#);
    folder.write(SCRIPT, r#"print("ready"); wait_until(|| me.position.x > 1); print("went right");"#);
    let window = Driven::start(&folder);
    xdotool("keydown d");
    window.live.until("ada: went right");
    xdotool("keyup d");
}

#[test]
fn two_large_crowds_are_drawn_each_in_its_place_and_colour() {
    let scene = r##"(camera: (at: (0, 20, 45), look_at: (0, 0, 0)), crowds: [
        (name: "blue", count: 300, at: (-14, 0, 0), size: (20, 20), color: "#1030ff"),
        (name: "green", count: 300, at: (14, 0, 0), size: (20, 20), color: "#10c010")])"##;
    let (status, pixels) = screenshot(&Folder::with(&[(SCENE, scene)]));
    // How many pixels have the colour on the left, and on the right.
    let sides = |channel: usize| {
        let has_it = |color: [u8; 3]| color[channel] / 2 > color[0].max(color[3 - channel]).max(20);
        [-1.0, 1.0].map(|side| {
            pixels.iter().filter(|&&(x, y, color)| side * x > 0.0 && y < 120.0 && has_it(color)).count()
        })
    };
    let (blue, green) = (sides(2), sides(1));
    assert!(
        status == 0 && blue[0] > 10_000 && blue[1] < 500 && green[1] > 10_000 && green[0] < 500,
        "{blue:?} {green:?}"
    );
}

#[test]
fn the_windows_memory_is_steady() {
    let folder = portrait(r#"script: "test""#);
    folder.write(SCRIPT, "for second in 0..20 { print(`second ${second}.`); wait(1); }");
    let live = Live::start(play(&folder, "test"));
    let megabytes_at = |second: u32| {
        live.until(&format!("second {second}."));
        let status = std::fs::read_to_string(format!("/proc/{}/status", live.child.id())).unwrap();
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        resident.trim_end_matches("kB").trim().parse::<i64>().unwrap() / 1024
    };
    let (early, late) = (megabytes_at(3), megabytes_at(9));
    assert!(late - early < 30, "from {early} MB to {late} MB");
}

/// These need the files in `LOOKALIVE_TEST_DATA` too.
mod real_data {
    use super::*;

    #[test]
    fn a_character_has_the_same_pose_in_a_crowd_where_the_gpu_skins_it() {
        let picture = |others: usize, script: &str| {
            let scene = format!(
                r#"(camera: (at: (0, 1, 7), look_at: (0, 1, 0)), ground: Plane(size: (200, 200)),
                agents: [(name: "ada", character: "a.glb", script: "test", gaze_override: "far")],
                markers: [(name: "far", at: (0, 1.67, 50))], crowds: [(name: "c", count: {others}, at: (0, 0, 60), size: (20, 20))])"#
            );
            let folder = Folder::with(&[(SCENE, &scene), (SCRIPT, script)]);
            folder.write("a.glb", crate::real_data::character_file("valid_casual.meshopt.glb"));
            let (status, pixels) = screenshot(&folder);
            assert_eq!(status, 0);
            pixels
        };
        let waving = r#"wait(me.play("wave"));"#;
        let in_crowd = picture(60, waving);
        let [same, other] = [waving, "wait(9);"].map(|script| {
            let alone = picture(1, script);
            alone.iter().zip(&in_crowd).filter(|(a, b)| a.2[1].abs_diff(b.2[1]) > 30).count()
        });
        assert!(other > 300 && same < other / 10, "{same} {other}");
    }

    #[test]
    fn a_character_is_drawn_textured_and_shuts_its_eyes_though_it_has_65_morphs() {
        let face = |droop: f64| {
            let scene = r#"(camera: (at: (0, 1.67, 0.6), look_at: (0, 1.67, 0)),
            agents: [(name: "ada", character: "a.glb", gaze_override: "far")], markers: [(name: "far", at: (0, 1.67, 50))])"#;
            let folder = Folder::with(&[
                (SCENE, scene),
                (PERSONALITY, &format!("(blink: (rate: 0, droop: {droop}))")),
            ]);
            folder.write("a.glb", crate::real_data::character_file("valid_casual.meshopt.glb"));
            let (status, pixels) = screenshot(&folder);
            assert_eq!(status, 0);
            pixels.into_iter().filter(|&(x, y, _)| x.abs() < 120.0 && y.abs() < 120.0).collect::<Vec<_>>()
        };
        let (open, shut) = (face(0.0), face(1.0));
        let is_skin = |&&(.., [red, green, blue]): &&(f64, f64, [u8; 3])| {
            red > green && green > blue && red - blue > 20
        };
        assert!(open.iter().filter(is_skin).count() > open.len() / 2);
        let changed: Vec<f64> = open
            .iter()
            .zip(&shut)
            .filter(|(a, b)| a.2[1].abs_diff(b.2[1]) > 30)
            .map(|(pixel, _)| pixel.1)
            .collect();
        assert!(changed.len() > 300 && changed.iter().all(|y| y.abs() < 50.0), "{}", changed.len());
    }
}
