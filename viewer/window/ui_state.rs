//! The state that the keys, the pointer and the panels work on.

use std::rc::Rc;

use kiss3d::egui::{Key, Rect};
use lookalive_engine::glam::{Vec2, Vec3};
use lookalive_engine::{AgentState, Name, SceneEntry, ThingId};

use crate::colors::Palette;
use crate::workbench::layout::{Grip, Handle, Placement, Prefab, Snap, handles};
use crate::workbench::{CameraRig, Frame, Inspection, Session, Shot};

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
    FieldOfView,
    Zones,
    Awareness,
}

impl Overlay {
    pub const ALL: [(Self, Key, &str); 11] = [
        (Self::Gaze, Key::G, "Gaze lines"),
        (Self::Names, Key::N, "Names"),
        (Self::Speech, Key::U, "Speech"),
        (Self::Box, Key::B, "Box"),
        (Self::Rays, Key::X, "Rays"),
        (Self::PathPoint, Key::P, "Path point"),
        (Self::Navmesh, Key::M, "Navmesh and route"),
        (Self::Motion, Key::K, "Motion type"),
        (Self::FieldOfView, Key::Q, "Field of view"),
        (Self::Zones, Key::Z, "Zones"),
        (Self::Awareness, Key::Y, "Awareness"),
    ];
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Why,
    Doing,
    Tune,
    Output,
    Edit,
}

impl Tab {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Why, "Why"),
        (Self::Doing, "Doing"),
        (Self::Tune, "Tune"),
        (Self::Output, "Output"),
        (Self::Edit, "Edit"),
    ];
}

/// What the next click in the scene does.
#[derive(Clone, PartialEq)]
pub enum Tool {
    Select,
    Override,
    Throw,
    Add(Prefab),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Closing {
    No,
    /// The designer is being asked about unsaved changes.
    Asking,
    Now,
}

pub struct UiState {
    pub session: Session,
    pub camera: CameraRig,
    pub palette: Palette,
    pub tab: Tab,
    pub tool: Tool,
    /// The thing or the crowd that has the handles, and whose fields the tab Edit shows.
    pub picked: Option<Name>,
    /// The entry that the list was last scrolled to.
    pub listed: Option<Name>,
    /// The text that the list of entries is searched for.
    pub search: String,
    pub grip: Option<Grip>,
    pub snap: Snap,
    /// The first end of the wall that is being dragged out.
    pub wall_start: Option<Vec3>,
    /// The pointer's place in points, while it is over the scene.
    pub pointer: Option<Vec2>,
    /// The part of the window that shows the scene, in points.
    pub viewport: Rect,
    pub closing: Closing,
    /// Whether a text field had the keyboard at the end of the last frame.
    pub was_typing: bool,
    pub is_recording: bool,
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
            listed: None,
            search: String::new(),
            grip: None,
            snap: Snap::GRID,
            wall_start: None,
            pointer: None,
            viewport: Rect::ZERO,
            closing: Closing::No,
            was_typing: false,
            is_recording: false,
            has_panels,
            shows_help: false,
            wants_picture: false,
            overlays: vec![
                Overlay::Gaze,
                Overlay::Names,
                Overlay::Speech,
                Overlay::Box,
                Overlay::PathPoint,
                Overlay::Awareness,
            ],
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

    /// Selects a thing or a crowd. An agent is inspected too, and a member of a crowd stands for its crowd.
    pub fn pick(&mut self, name: Name) {
        self.picked = Some(self.session.entry(&name).map_or(name.clone(), |entry| entry.name.clone()));
        if self.session.playback.stage.simulation().find_agent(&name).is_some() {
            self.session.selected = Some(name);
        }
    }

    pub fn picked_entry(&self) -> Option<Rc<SceneEntry>> {
        self.session.entry(self.picked.as_ref()?)
    }

    pub fn duplicate(&mut self, frame: &Frame) {
        if let Some(copy) = self.picked_entry().and_then(|entry| self.session.duplicate(&entry, frame)) {
            self.pick(copy);
        }
    }

    /// Returns whether the scene is shown with the aids for laying it out.
    pub fn is_editing(&self) -> bool {
        self.tab == Tab::Edit && self.has_panels && !self.is_recording
    }

    /// Returns the selection's placement and its handles, while they are shown.
    pub fn gizmo(&self, frame: &Frame) -> Option<(Placement, Vec<(Handle, Vec3)>)> {
        let is_shown = self.is_editing() && self.tool == Tool::Select;
        let entry = self.picked_entry().filter(|_| is_shown && self.session.is_live())?;
        let placement =
            self.grip.as_ref().map(|grip| grip.now.clone()).or_else(|| Placement::of(&entry, frame))?;
        let handles = handles(&entry, &placement, &self.camera);
        Some((placement, handles))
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
