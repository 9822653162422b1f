//! The keys that are held with Ctrl, and the request to close. They are taken from the window's own events, because Ctrl may
//! have been released by the time that egui gets the key.

use kiss3d::event::{Action, Key, Modifiers, WindowEvent};
use kiss3d::window::Window;

use super::ui_state::{Closing, UiState};
use crate::workbench::Frame;

#[derive(Clone, Copy)]
pub enum Shortcut {
    Save,
    Undo,
    Redo,
    Duplicate,
    Close,
}

/// Takes the shortcuts out of the events that the window has yet to handle.
pub fn take(window: &Window) -> Vec<Shortcut> {
    let is_typing = window.egui_context().text_edit_focused();
    let mut taken = Vec::new();
    for mut event in window.events().iter() {
        let shortcut = match event.value {
            WindowEvent::Close => Shortcut::Close,
            // AltGr is reported as Ctrl with Alt.
            WindowEvent::Key(key, Action::Press, held)
                if held.intersects(Modifiers::Control | Modifiers::Super)
                    && !held.contains(Modifiers::Alt) =>
            {
                match key {
                    Key::S => Shortcut::Save,
                    Key::Q => Shortcut::Close,
                    _ if is_typing => continue,
                    Key::Z if held.contains(Modifiers::Shift) => Shortcut::Redo,
                    Key::Z => Shortcut::Undo,
                    Key::Y => Shortcut::Redo,
                    Key::D => Shortcut::Duplicate,
                    _ => continue,
                }
            }
            _ => continue,
        };
        event.inhibited = true;
        taken.push(shortcut);
    }
    taken
}

impl Shortcut {
    pub fn run(self, state: &mut UiState, frame: &Frame) {
        match self {
            Self::Save => state.session.save(),
            Self::Undo => state.session.undo(),
            Self::Redo => state.session.redo(),
            Self::Duplicate => state.duplicate(frame),
            Self::Close if state.session.unsaved_files().is_empty() => state.closing = Closing::Now,
            Self::Close => state.closing = Closing::Asking,
        }
    }
}
