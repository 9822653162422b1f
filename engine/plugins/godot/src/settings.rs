//! The add-on's entries in the Project Settings.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;

/// One entry, with the value that holds until the project sets another.
pub struct Setting<T> {
    path: &'static str,
    default: fn() -> T,
    hint: (PropertyHint, &'static str),
}

const NO_HINT: (PropertyHint, &str) = (PropertyHint::NONE, "");

pub const FOLDER: Setting<GString> = Setting {
    path: "lookalive/general/folder",
    default: || "res://lookalive".into(),
    hint: (PropertyHint::DIR, ""),
};
pub const CAMERA_IS_PLAYER: Setting<bool> =
    Setting { path: "lookalive/general/camera_is_player", default: || false, hint: NO_HINT };
pub const FULL_DETAIL_DISTANCE: Setting<f32> = Setting {
    path: "lookalive/general/full_detail_distance",
    default: || 50.0,
    hint: (PropertyHint::RANGE, "0,200,1,or_greater,suffix:m"),
};
pub const SHOW_OVERLAY: Setting<bool> =
    Setting { path: "lookalive/general/show_overlay", default: || false, hint: NO_HINT };
pub const HAS_THREADED_PHYSICS: Setting<bool> =
    Setting { path: "physics/3d/run_on_separate_thread", default: || false, hint: NO_HINT };

impl<T: FromGodot + ToGodot> Setting<T> {
    pub fn get(&self) -> T {
        let settings = ProjectSettings::singleton();
        let value = settings.has_setting(self.path).then(|| settings.get_setting_with_override(self.path));
        value.and_then(|value| value.try_to_relaxed().ok()).unwrap_or_else(self.default)
    }

    fn register(&self) {
        let (mut settings, default) = (ProjectSettings::singleton(), (self.default)().to_variant());
        if !settings.has_setting(self.path) {
            settings.set_setting(self.path, &default);
        }
        settings.set_initial_value(self.path, &default);
        settings.set_as_basic(self.path, true);
        let info: VarDictionary = vdict! {
                   "name" => self.path,
                   "type" => default.get_type().ord(),
                   "hint" => self.hint.0.ord(),
                   "hint_string" => self.hint.1,
        };
        settings.add_property_info(&info);
    }
}

/// Lists the entries in the editor's dialog.
pub fn register() {
    FOLDER.register();
    CAMERA_IS_PLAYER.register();
    FULL_DETAIL_DISTANCE.register();
    SHOW_OVERLAY.register();
}

/// Returns the bit of the 3D physics layer that has this name in the Project Settings, or 0.
pub fn physics_layer(name: &str) -> u32 {
    let settings = ProjectSettings::singleton();
    let name_of = |bit: u32| settings.get_setting(&format!("layer_names/3d_physics/layer_{}", bit + 1));
    (0..32).find(|&bit| name_of(bit).to_string() == name).map_or(0, |bit| 1 << bit)
}
