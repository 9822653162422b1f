//! Corrects the input that kiss3d hands to egui.

use kiss3d::egui::{Context, Event, Plugin, Pos2, RawInput};

/// The factor on the wheel's motion. kiss3d scrolls ten points for a notch, and a list should move by about three
/// lines.
const WHEEL_GAIN: f32 = if cfg!(target_os = "macos") { 1.0 } else { 5.0 };

#[derive(Default)]
struct InputFix {
    pointer: Option<Pos2>,
}

pub fn install_fix(context: &Context) {
    context.add_plugin(InputFix::default());
}

impl Plugin for InputFix {
    fn debug_name(&self) -> &'static str {
        "lookalive input"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        for event in &mut input.events {
            match event {
                Event::PointerMoved(place) => self.pointer = Some(*place),
                // kiss3d reports the pointer's position at the end of the frame, which in a slow frame is far from the
                // click.
                Event::PointerButton { pos, .. } => *pos = self.pointer.unwrap_or(*pos),
                Event::MouseWheel { delta, .. } => *delta *= WHEEL_GAIN,
                _ => {}
            }
        }
    }
}
