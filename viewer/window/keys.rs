//! Handles the keyboard, and holds the help text for the keys.

use kiss3d::egui::{Context, Event, Key};
use kiss3d::event::{Action, Key as HeldKey};
use kiss3d::window::Window;
use lookalive_engine::glam::Vec3;

use super::ui_state::{Closing, Overlay, Tab, Tool, UiState};
use crate::workbench::{Frame, ManualEdit, SPEEDS};

pub const HELP: [(&str, &[(&str, &str)]); 5] = [
    (
        "Time",
        &[
            ("Space", "pause or play"),
            (", and .", "step back and on"),
            ("- and +", "slower and faster"),
            ("End", "back to now"),
            ("L", "play on from here"),
            ("Enter", "replay to here"),
            ("Home", "start again"),
        ],
    ),
    (
        "Camera",
        &[
            ("drag", "orbit"),
            ("right-drag", "pan"),
            ("wheel", "zoom"),
            ("V", "orbit, follow, face or eyes"),
            ("R", "the scene's own view"),
            ("F", "hide or show the panels"),
            ("I", "save a picture"),
        ],
    ),
    (
        "Scene",
        &[
            ("O, click", "make the agent look there"),
            ("Delete", "clear that, outside Edit"),
            ("T, click", "throw a ball there"),
            ("W A S D", "walk as the player"),
        ],
    ),
    (
        "Editing",
        &[
            ("E", "the tab Edit"),
            ("click", "select a thing"),
            ("drag it", "move it; with Shift, lift it"),
            ("Ctrl+D", "duplicate it"),
            ("Delete", "delete it, in Edit"),
            ("Ctrl+Z, Y", "undo and redo"),
            ("Ctrl+S", "save"),
        ],
    ),
    (
        "Panels",
        &[
            ("C", "the next agent"),
            ("1 to 5", "the tabs"),
            ("H", "this help"),
            ("Escape", "cancel"),
            ("Ctrl+Q", "close the window"),
        ],
    ),
];

/// Handles the keys that were pressed in this frame, in their order among the clicks.
pub fn take_pressed(context: &Context, state: &mut UiState, frame: &Frame) {
    // Escape has already taken the keyboard from the field that it cancels.
    if context.text_edit_focused() || state.was_typing || state.closing == Closing::Asking {
        return;
    }
    for event in context.input(|input| input.events.clone()) {
        match event {
            Event::Key { key, pressed: true, repeat: false, modifiers, .. } if !modifiers.command => {
                press(key, state, frame)
            }
            // kiss3d reports punctuation and digit keys only as text.
            Event::Text(text) => type_in(&text, state),
            _ => {}
        }
    }
}

fn press(key: Key, state: &mut UiState, frame: &Frame) {
    let session = &mut state.session;
    match key {
        Key::Space => session.is_paused ^= true,
        Key::End => session.scrub_to(f64::INFINITY),
        Key::L => session.play_from_here(),
        Key::Enter => session.replay(),
        Key::Home => session.open(None),
        Key::V => state.camera.cut_to(state.camera.shot().next()),
        Key::R => state.camera.reset(),
        Key::F => state.has_panels ^= true,
        Key::I => state.wants_picture = true,
        Key::H => state.shows_help ^= true,
        Key::O => state.toggle_tool(Tool::Override),
        Key::T => state.toggle_tool(Tool::Throw),
        Key::Escape => {
            state.shows_help = false;
            state.wall_start = None;
            if let Some(grip) = state.grip.take() {
                session.drag(&grip, grip.start.position, frame);
            } else if std::mem::replace(&mut state.tool, Tool::Select) == Tool::Select {
                state.picked = None;
            }
        }
        Key::E => state.tab = Tab::Edit,
        Key::Delete if state.tab == Tab::Edit && state.has_panels => {
            if let Some(entry) = state.picked_entry() {
                state.session.delete(&entry.name);
            }
        }
        Key::Delete | Key::Backspace => {
            if let Some(agent) = session.selected.clone() {
                session.apply_edit(ManualEdit::Override(agent, None));
            }
        }
        Key::C => {
            let mut names = frame.agents.iter().map(|agent| &agent.name);
            let next = names.clone().find(|&name| Some(name) > session.selected.as_ref());
            session.selected = next.or(names.next()).cloned();
        }
        _ => {
            for (overlay, overlay_key, _) in Overlay::ALL {
                if overlay_key == key {
                    state.toggle(overlay);
                }
            }
        }
    }
}

fn type_in(text: &str, state: &mut UiState) {
    let speed = state.session.speed;
    let session = &mut state.session;
    match text {
        "." => session.step(&state.camera),
        "," => session.step_back(),
        "-" => session.speed = SPEEDS.into_iter().rfind(|&it| it < speed).unwrap_or(speed),
        "+" | "=" => session.speed = SPEEDS.into_iter().find(|&it| it > speed).unwrap_or(speed),
        "?" => state.shows_help ^= true,
        _ => {
            let numbered = (1..).zip(Tab::ALL).find(|(number, _)| text.parse() == Ok(*number));
            state.tab = numbered.map_or(state.tab, |(_, (tab, _))| tab);
        }
    }
}

/// Handles the keys for walking. Forwards is away from the camera.
pub fn take_held(window: &Window, state: &mut UiState) {
    let is_down = |keys: &[HeldKey]| keys.iter().any(|&key| window.get_key(key) == Action::Press);
    let is_busy = window.egui_context().text_edit_focused()
        || is_down(&[HeldKey::LControl, HeldKey::RControl, HeldKey::LWin, HeldKey::RWin]);
    let held = |keys: [HeldKey; 2]| f32::from(is_down(&keys) && !is_busy);
    let forwards = (state.camera.at - state.camera.eye).with_y(0.0).normalize_or(Vec3::NEG_Z);
    state.session.steer(
        forwards * (held([HeldKey::W, HeldKey::Up]) - held([HeldKey::S, HeldKey::Down]))
            + forwards.cross(Vec3::Y)
                * (held([HeldKey::D, HeldKey::Right]) - held([HeldKey::A, HeldKey::Left])),
    );
}
