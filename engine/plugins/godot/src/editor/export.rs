//! Packs the RON and Rhai files into an exported game. Godot does not take them for resources, and would leave them out.

use godot::classes::{EditorExportPlugin, IEditorExportPlugin};
use godot::prelude::*;

use crate::files;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorExportPlugin)]
pub struct LookaliveExportPlugin {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for LookaliveExportPlugin {
    fn get_name(&self) -> GString {
        "Lookalive".into()
    }

    // Godot requires these three, and calls them only for a plugin that changes resources.
    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        for (file, bytes) in files::read_all() {
            self.base_mut().add_file(&files::resource_path(&file), &bytes.into(), false);
        }
    }
}
