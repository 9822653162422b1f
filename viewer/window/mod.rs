//! The window: the scene in 3D, with overlays and panels.

mod camera;
mod desk;
mod figure;
mod input;
mod keys;
mod labels;
mod lambert;
mod lines;
mod open;
mod paint;
mod panels;
mod pointer;
mod set;
mod terrain;
mod theme;
mod throng;

use std::path::{Path, PathBuf};
use std::time::Instant;

use kiss3d::window::Window;

pub use open::open;

use crate::arguments::Play;
use crate::failure::Failure;
use crate::output::note;
use crate::playback::Playback;
use crate::workbench::{Session, Tone};
use camera::Camera;
use desk::Desk;
use set::Set;

/// Frames that compile shaders and lay out the panels, which are no part of play.
const SETTLING_FRAMES: usize = 2;

struct Viewer {
    window: Window,
    set: Set,
    desk: Desk,
    title: String,
}

pub fn play(mut window: Window, playback: Playback, arguments: &Play) -> Result<(), Failure> {
    theme::apply(window.egui_context());
    input::mend(window.egui_context());
    // Escape cancels, and must not throw unsaved tuning away.
    window.rebind_close_key(None);
    let desk = Desk::new(Session::new(playback), !arguments.no_panels);
    let mut viewer = Viewer { set: Set::new(&mut window), window, desk, title: String::new() };
    let (mut is_open, mut last) = (viewer.settle(), Instant::now());
    while is_open && !viewer.desk.session.playback.is_over() {
        let seconds = std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64();
        keys::take_held(&viewer.window, &mut viewer.desk);
        viewer.desk.session.advance(seconds, &viewer.desk.lens);
        is_open = viewer.draw(seconds);
        if std::mem::take(&mut viewer.desk.wants_picture) && viewer.settle() {
            viewer.take_picture();
        }
        for line in viewer.desk.session.notices.unprinted.drain(..) {
            // The window shows the same, so play goes on without a terminal.
            line.write(&mut std::io::stdout()).ok();
        }
    }
    viewer.desk.session.unsaved().iter().for_each(|line| note(line));
    if let Some(path) = &arguments.screenshot {
        if viewer.desk.session.playback.was_cut_short() || !viewer.settle() {
            return Err(Failure::Other("no screenshot was taken: play ended before --seconds".into()));
        }
        viewer.save_picture(path).map_err(Failure::Other)?;
    }
    Failure::unless_none(viewer.desk.session.playback.stage.problems().len())
}

impl Viewer {
    /// Gives whether the window is still open.
    fn draw(&mut self, real_seconds: f64) -> bool {
        let Self { window, set, desk, title } = self;
        let frame = desk.session.frame(&desk.lens);
        if *title != desk.session.playback.title {
            title.clone_from(&desk.session.playback.title);
            window.set_title(&format!("Lookalive: {title}"));
        }
        window.draw_ui(|context| panels::show(context, desk, &frame, real_seconds as f32));
        set.update(&frame, &desk.lens, desk.unseen(&frame));
        lines::draw(window, desk, &frame);
        pollster::block_on(window.render_3d(&mut set.root, &mut Camera(&desk.lens)))
    }

    fn settle(&mut self) -> bool {
        (0..SETTLING_FRAMES).all(|_| self.draw(0.0))
    }

    fn take_picture(&mut self) {
        let mut paths = (1..).map(|number| PathBuf::from(format!("lookalive-{number}.png")));
        let path = paths.find(|path| !path.exists()).unwrap_or_default();
        match self.save_picture(&path) {
            Ok(()) => self.desk.session.say(&format!("saved {}", path.display()), Tone::Good),
            Err(cause) => self.desk.session.say(&cause, Tone::Bad),
        }
    }

    fn save_picture(&self, path: &Path) -> Result<(), String> {
        self.window
            .snap_image()
            .save(path)
            .map_err(|error| format!("cannot save {}: {error}", path.display()))
    }
}
