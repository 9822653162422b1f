//! The window: the scene in 3D, with overlays and panels.

mod camera;
mod figure;
mod hud;
mod labels;
mod lines;
mod open;
mod paint;
mod player;
mod set;
mod throng;

use std::path::Path;
use std::time::Instant;

use kiss3d::event::{Action, Key, WindowEvent};
use kiss3d::window::Window;
use lookalive_engine::AgentId;

pub use open::open;

use crate::failure::Failure;
use crate::output::Log;
use crate::playback::Playback;
use camera::Viewpoint;
use hud::Hud;
use set::Set;

/// The overlays that are switched on.
#[derive(Clone, Copy)]
struct Overlays {
    gaze_lines: bool,
    boxes: bool,
    names: bool,
}

struct Viewer {
    window: Window,
    set: Set,
    viewpoint: Viewpoint,
    hud: Hud,
    overlays: Overlays,
    /// Whose box is drawn, as an index into the agents.
    selected: usize,
    /// As of the latest frame.
    players: Vec<AgentId>,
    agents: usize,
    log: Log,
}

pub fn play(mut window: Window, mut playback: Playback, screenshot: Option<&Path>) -> Result<(), Failure> {
    window.set_title(&format!("Lookalive: {}", playback.title));
    hud::set_fonts(window.egui_context());
    let mut viewer = Viewer {
        set: Set::new(&mut window),
        window,
        viewpoint: Viewpoint::default(),
        hud: Hud::default(),
        overlays: Overlays { gaze_lines: true, boxes: true, names: true },
        selected: 0,
        players: Vec::new(),
        agents: 0,
        log: Log::default(),
    };
    // The first frame compiles shaders and lays out the panels, which is no part of play.
    let mut is_open = viewer.draw(&playback);
    while is_open && !playback.is_over() {
        viewer.take_keys();
        player::steer(
            &viewer.window,
            &viewer.viewpoint.camera,
            &viewer.players,
            playback.stage.simulation_mut(),
        );
        viewer.viewpoint.direct_detail(playback.stage.simulation_mut(), viewer.agents);
        let now = Instant::now();
        while !playback.is_over() && playback.time_to_next_tick(now).is_zero() {
            playback.step();
        }
        viewer.take_events(&mut playback);
        is_open = viewer.draw(&playback);
    }
    if let Some(path) = screenshot {
        if playback.was_cut_short() || !viewer.draw(&playback) {
            return Err(Failure::Other("no screenshot was taken: play ended before --seconds".into()));
        }
        let saved = viewer.window.snap_image().save(path);
        saved.map_err(|error| Failure::Other(format!("cannot save {}: {error}", path.display())))?;
    }
    Failure::unless_none(playback.stage.problems().len())
}

impl Viewer {
    fn take_keys(&mut self) {
        for event in self.window.events().iter() {
            let WindowEvent::Key(key, Action::Press, _) = event.value else { continue };
            match key {
                Key::G => self.overlays.gaze_lines ^= true,
                Key::B => self.overlays.boxes ^= true,
                Key::N => self.overlays.names ^= true,
                Key::C => self.selected += 1,
                Key::R => self.viewpoint = Viewpoint::default(),
                _ => {}
            }
        }
    }

    fn take_events(&mut self, playback: &mut Playback) {
        for event in playback.stage.simulation_mut().drain_events() {
            self.hud.note(&event);
            // The window shows the same, so play goes on without a terminal.
            self.log.line(&event).map(|line| line.write(&mut std::io::stdout()));
        }
    }

    /// Gives whether the window is still open.
    fn draw(&mut self, playback: &Playback) -> bool {
        let simulation = playback.stage.simulation();
        let (things, agents): (Vec<_>, Vec<_>) =
            (simulation.things().collect(), simulation.agents().collect());
        self.players = agents.iter().filter(|agent| agent.is_player).map(|agent| agent.id).collect();
        self.agents = agents.len();
        self.selected %= agents.len().max(1);
        let selected = agents.get(self.selected);
        self.viewpoint.follow(playback.stage.camera(), &things);
        self.set.update(simulation, &things, &self.viewpoint);
        lines::draw(&mut self.window, &self.set, self.overlays, (&agents, selected), &self.viewpoint);
        self.window.draw_ui(|ui| {
            labels::draw(ui, &self.viewpoint.camera, &self.set, &things, &agents, self.overlays.names);
            self.hud.draw(ui, playback, &self.set, &agents, &mut self.selected, &mut self.overlays);
        });
        pollster::block_on(self.window.render_3d(&mut self.set.root, &mut self.viewpoint.camera))
    }
}
