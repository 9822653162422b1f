//! The window: the scene in 3D, with overlays and panels.

mod camera;
mod figure;
mod film;
mod gpu_skin;
mod input;
mod instanced_crowd;
mod keys;
mod labels;
mod lambert;
mod lines;
mod open;
mod paint;
mod panels;
mod pointer;
mod scene_renderer;
mod terrain;
mod theme;
mod ui_state;
mod vertex_colors;

use std::path::{Path, PathBuf};
use std::time::Instant;

use camera::Camera;
use film::Film;
use kiss3d::window::Window;
pub use open::open;
use scene_renderer::SceneRenderer;
use ui_state::UiState;

use crate::arguments::Play;
use crate::failure::Failure;
use crate::output::note;
use crate::playback::Playback;
use crate::workbench::{Session, Tone};

/// The number of frames that compile shaders and lay out the panels. These frames are not part of play.
const SETTLING_FRAMES: usize = 2;

struct Viewer {
    window: Window,
    renderer: SceneRenderer,
    state: UiState,
    title: String,
}

pub fn play(mut window: Window, playback: Playback, arguments: &Play) -> Result<(), Failure> {
    theme::apply(window.egui_context());
    input::install_fix(window.egui_context());
    // Escape cancels, and must not throw unsaved tuning away.
    window.rebind_close_key(None);
    let state = UiState::new(Session::new(playback), !arguments.no_panels);
    let mut viewer =
        Viewer { renderer: SceneRenderer::new(&mut window), window, state, title: String::new() };
    let mut is_open = viewer.settle();
    if let Some(path) = &arguments.film {
        let filmed = viewer.film(path);
        is_open &=
            filmed.map_err(|error| Failure::Other(format!("cannot save {}: {error}", path.display())))?;
    }
    let mut last = Instant::now();
    while is_open && !viewer.state.session.playback.is_over() {
        let seconds = std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64();
        keys::take_held(&viewer.window, &mut viewer.state);
        viewer.state.session.advance(seconds, &viewer.state.camera);
        is_open = viewer.draw(seconds);
        if std::mem::take(&mut viewer.state.wants_picture) && viewer.settle() {
            viewer.take_picture();
        }
        for line in viewer.state.session.notices.unprinted.drain(..) {
            // The window shows the line too, so a failed write to the terminal is ignored.
            line.write(&mut std::io::stdout()).ok();
        }
    }
    for line in viewer.state.session.unsaved() {
        note(&line);
    }
    if let Some(path) = &arguments.screenshot {
        if viewer.state.session.playback.was_cut_short() || !viewer.settle() {
            return Err(Failure::Other("no screenshot was taken: play ended before --seconds".into()));
        }
        viewer.save_picture(path).map_err(Failure::Other)?;
    }
    Failure::unless_none(viewer.state.session.playback.stage.problems().len())
}

impl Viewer {
    /// Draws one frame, and returns whether the window is still open.
    fn draw(&mut self, real_seconds: f64) -> bool {
        let Self { window, renderer, state, title } = self;
        let frame = state.session.frame(&state.camera);
        if *title != state.session.playback.title {
            title.clone_from(&state.session.playback.title);
            window.set_title(&format!("Lookalive: {title}"));
        }
        window.draw_ui(|context| panels::show(context, state, &frame, real_seconds as f32));
        renderer.update(&frame, &state.camera, state.camera_agent(&frame));
        lines::draw(window, state, &frame);
        pollster::block_on(window.render_3d(&mut renderer.root, &mut Camera(&state.camera)))
    }

    fn settle(&mut self) -> bool {
        (0..SETTLING_FRAMES).all(|_| self.draw(0.0))
    }

    /// Plays to the end in equal steps, however long a frame takes to draw. Returns whether the window is still open.
    fn film(&mut self, path: &Path) -> Result<bool, image::ImageError> {
        let mut film = Film::create(path)?;
        let seconds = film::FRAME_TIME.as_secs_f64();
        while !self.state.session.playback.is_over() {
            self.state.session.advance(seconds, &self.state.camera);
            if !self.draw(seconds) {
                return Ok(false);
            }
            film.add(self.window.snap_image())?;
        }
        Ok(true)
    }

    fn take_picture(&mut self) {
        let mut paths = (1..).map(|number| PathBuf::from(format!("lookalive-{number}.png")));
        let path = paths.find(|path| !path.exists()).unwrap_or_default();
        match self.save_picture(&path) {
            Ok(()) => self.state.session.say(&format!("saved {}", path.display()), Tone::Good),
            Err(cause) => self.state.session.say(&cause, Tone::Bad),
        }
    }

    fn save_picture(&self, path: &Path) -> Result<(), String> {
        self.window
            .snap_image()
            .save(path)
            .map_err(|error| format!("cannot save {}: {error}", path.display()))
    }
}
