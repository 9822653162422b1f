//! The state that the keys, the pointer and the panels work on.

use kiss3d::egui::Key;
use lookalive_engine::{AgentState, Name, ThingId};

use crate::colors::Palette;
use crate::workbench::{CameraRig, Frame, Grip, Inspection, Session, Shot};

#[derive(Clone, Copy, PartialEq)]
pub enum Overlay {
    Gaze,
    Names,
    Speech,
    Box,
    Rays,
    PathPoint,
    Navmesh,
    Motion,
}

impl Overlay {
    pub const ALL: [(Self, Key, &str); 8] = [
        (Self::Gaze, Key::G, "Gaze lines"),
        (Self::Names, Key::N, "Names"),
        (Self::Speech, Key::U, "Speech"),
        (Self::Box, Key::B, "Box"),
        (Self::Rays, Key::X, "Rays"),
        (Self::PathPoint, Key::P, "Path point"),
        (Self::Navmesh, Key::M, "Navmesh and route"),
        (Self::Motion, Key::K, "Motion type"),
    ];
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Why,
    Doing,
    Tune,
    Output,
}

impl Tab {
    pub const ALL: [(Self, &str); 4] =
        [(Self::Why, "Why"), (Self::Doing, "Doing"), (Self::Tune, "Tune"), (Self::Output, "Output")];
}

/// What the next click in the scene does.
#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Select,
    Override,
    Throw,
}

pub struct UiState {
    pub session: Session,
    pub camera: CameraRig,
    pub palette: Palette,
    pub tab: Tab,
    pub tool: Tool,
    /// The thing whose card is shown.
    pub picked: Option<Name>,
    pub grip: Option<Grip>,
    pub has_panels: bool,
    pub shows_help: bool,
    pub wants_picture: bool,
    overlays: Vec<Overlay>,
}

impl UiState {
    pub fn new(session: Session, has_panels: bool) -> Self {
        Self {
            session,
            camera: CameraRig::default(),
            palette: Palette::default(),
            tab: Tab::Why,
            tool: Tool::Select,
            picked: None,
            grip: None,
            has_panels,
            shows_help: false,
            wants_picture: false,
            overlays: vec![Overlay::Gaze, Overlay::Names, Overlay::Speech, Overlay::Box, Overlay::PathPoint],
        }
    }

    pub fn shows(&self, overlay: Overlay) -> bool {
        self.overlays.contains(&overlay)
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        if self.overlays.extract_if(.., |it| *it == overlay).count() == 0 {
            self.overlays.push(overlay);
        }
    }

    /// Selects a tool or, if the tool is already selected, goes back to `Tool::Select`.
    pub fn toggle_tool(&mut self, tool: Tool) {
        self.tool = if self.tool == tool { Tool::Select } else { tool };
    }

    pub fn open(&mut self, scene: &str) {
        self.session.open(Some(scene));
        self.camera.reset();
        self.palette = Palette::default();
        self.picked = None;
        self.tool = Tool::Select;
    }

    pub fn selected<'a>(&self, frame: &'a Frame) -> Option<&'a AgentState> {
        frame.agent(self.session.selected.as_ref()?)
    }

    pub fn inspected<'a>(&self, frame: &'a Frame) -> Option<(&'a AgentState, &'a Inspection)> {
        self.selected(frame).and_then(|agent| Some((agent, frame.inspections.get(&agent.id)?)))
    }

    /// Returns the agent through whose eyes the camera looks, which is not drawn.
    pub fn camera_agent(&self, frame: &Frame) -> Option<ThingId> {
        self.selected(frame).filter(|_| self.camera.shot() == Shot::Eyes).map(|agent| agent.id.into())
    }
}
