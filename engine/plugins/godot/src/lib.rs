//! Lookalive as an add-on for Godot 4. The nodes tell the stage where things are, and the stage tells the skeletons where to
//! look. Everything runs on Godot's main thread.

mod character;
mod data;
mod editor;
mod events;
mod extensions;
mod files;
mod log;
mod math;
mod nodes;
mod overlay;
#[cfg(windows)]
mod pinning;
mod rig;
mod runner;
mod saving;
mod scene_tree;
mod settings;
mod sight;
mod singleton;
mod stage;
mod tasks;
mod things;

use godot::classes::Os;
use godot::init::InitStage;
use godot::prelude::*;

const SUPPRESSED_WARNINGS: &str = "GDRUST_SUPPRESSED_WARNINGS";

struct Extension;

// SAFETY: Godot calls the entry point on the main thread, and the add-on starts no thread that touches Godot's objects.
#[gdextension(entry_symbol = lookalive_init)]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        // One library serves the editor and the exported game, so the bindings need not warn each player of the built-in help.
        if stage == InitStage::Servers && !Os::singleton().has_environment(SUPPRESSED_WARNINGS) {
            Os::singleton().set_environment(SUPPRESSED_WARNINGS, "RegisterDocsInExport");
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        // A lambda that is dropped after the script languages have ended crashes Godot, so all are let go before.
        if stage == InitStage::MainLoop {
            #[cfg(windows)]
            pinning::pin_library();
            scene_tree::disconnect_all(&singleton::Lookalive::singleton().upcast());
            extensions::clear();
            tasks::clear();
            things::clear();
            sight::clear();
            stage::close();
        }
    }
}
