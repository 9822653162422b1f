//! The window: the scene in 3D, with overlays and panels.

mod camera;
mod figure;
mod film;
mod gizmo;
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
mod shortcuts;
mod terrain;
mod theme;
mod ui_state;
mod vertex_colors;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Instant;

use camera::Camera;
use film::Film;
use kiss3d::egui::Memory;
use kiss3d::window::Window;
pub use open::open;
use scene_renderer::SceneRenderer;
use shortcuts::Shortcut;
use ui_state::{Closing, Tool, UiState};

use crate::arguments::Play;
use crate::failure::Failure;
use crate::output::note;
use crate::playback::Playback;
use crate::workbench::layout::import;
use crate::workbench::{Session, Tone, ray_to_free_floor};

/// The number of frames that compile shaders and lay out the panels. These frames are not part of play.
const SETTLING_FRAMES: usize = 2;

struct Viewer {
    window: Window,
    renderer: SceneRenderer,
    state: UiState,
    title: String,
    /// The shortcuts that have been pressed and not yet run.
    shortcuts: VecDeque<Shortcut>,
    recording: Option<Film>,
}

pub fn play(mut window: Window, playback: Playback, arguments: &Play) -> Result<(), Failure> {
    theme::apply(window.egui_context());
    input::install_fix(window.egui_context());
    // Escape cancels, and must not throw unsaved changes away.
    window.rebind_close_key(None);
    let state = UiState::new(Session::new(playback), !arguments.no_panels);
    let mut viewer = Viewer {
        renderer: SceneRenderer::new(&mut window),
        window,
        state,
        title: String::new(),
        shortcuts: VecDeque::new(),
        recording: None,
    };
    let mut is_open = viewer.settle();
    if let Some(path) = &arguments.film {
        let filmed = viewer.film(path);
        is_open &=
            filmed.map_err(|error| Failure::Other(format!("cannot save {}: {error}", path.display())))?;
    }
    let mut last = Instant::now();
    while is_open && !viewer.state.session.playback.is_over() {
        let mut seconds = std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64();
        if viewer.state.is_recording {
            // A slow renderer slows play down, so that the film is smooth.
            seconds = seconds.min(film::FRAME_TIME.as_secs_f64());
        }
        keys::take_held(&viewer.window, &mut viewer.state);
        viewer.state.session.advance(seconds, &viewer.state.camera);
        is_open = viewer.draw(seconds) && viewer.run_shortcuts() && viewer.state.closing != Closing::Now;
        viewer.take_dropped_files();
        viewer.record(seconds);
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
        let Self { window, renderer, state, title, shortcuts, .. } = self;
        shortcuts.extend(shortcuts::take(window));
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

    /// Returns whether the window is still open.
    fn run_shortcuts(&mut self) -> bool {
        while let Some(shortcut) = self.shortcuts.pop_front() {
            // The panels get the clicks and keys from before the shortcut only now, and a text field must hand in its text.
            let is_open = self.draw(0.0);
            self.window.egui_context().memory_mut(Memory::stop_text_input);
            if !is_open || !self.draw(0.0) {
                return false;
            }
            let frame = self.state.session.frame(&self.state.camera);
            shortcut.run(&mut self.state, &frame);
        }
        true
    }

    /// Adds a dropped model in the middle of the view, since a window is not told where a file is dropped.
    fn take_dropped_files(&mut self) {
        let state = &mut self.state;
        for file in self.window.dropped_files() {
            match import(&file, state.session.playback.stage.project()) {
                Ok(prefab) => {
                    let frame = state.session.frame(&state.camera);
                    state.tool = Tool::Select;
                    pointer::add(state, &frame, &prefab, ray_to_free_floor(&frame, &state.camera));
                }
                Err(cause) => state.session.say(&cause, Tone::Bad),
            }
        }
    }

    /// Starts, feeds or ends the film of the scene, as the button Record asks.
    fn record(&mut self, seconds: f64) {
        let Self { window, state, recording, .. } = self;
        let result = match recording {
            None if state.is_recording => {
                Film::create(&free_path("gif"), film::LARGE).map(|film| *recording = Some(film))
            }
            None => Ok(()),
            Some(film) if state.is_recording => film.pass(seconds, || {
                let area = state.viewport * window.scale_factor() as f32;
                let [x, y, width, height] =
                    [area.left(), area.top(), area.width(), area.height()].map(|it| it as u32);
                image::imageops::crop_imm(&window.snap_image(), x, y, width.max(1), height.max(1)).to_image()
            }),
            Some(film) => {
                let saved = format!("saved {}", film.path.display());
                *recording = None;
                return state.session.say(&saved, Tone::Good);
            }
        };
        if let Err(error) = result {
            (state.is_recording, *recording) = (false, None);
            state.session.say(&format!("cannot record: {error}"), Tone::Bad);
        }
    }

    /// Plays to the end in equal steps, however long a frame takes to draw. Returns whether the window is still open.
    fn film(&mut self, path: &Path) -> Result<bool, image::ImageError> {
        let mut film = Film::create(path, film::SMALL)?;
        let seconds = film::FRAME_TIME.as_secs_f64();
        while !self.state.session.playback.is_over() {
            self.state.session.advance(seconds, &self.state.camera);
            if !self.draw(seconds) {
                return Ok(false);
            }
            film.pass(seconds, || self.window.snap_image())?;
        }
        Ok(true)
    }

    fn take_picture(&mut self) {
        let path = free_path("png");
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

fn free_path(extension: &str) -> PathBuf {
    (1..)
        .map(|number: u32| PathBuf::from(format!("lookalive-{number}.{extension}")))
        .find(|path| !path.exists())
        .unwrap_or_default()
}
