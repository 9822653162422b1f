//! The add-on's part in the editor. Godot starts it by itself, with no plugin to enable.

mod export;
mod gizmos;
pub mod preview;

use export::LookaliveExportPlugin;
use gizmos::LookaliveGizmoPlugin;
use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, EditorInterface, EditorPlugin, FileAccess, IEditorPlugin};
use godot::prelude::*;

use crate::nodes::LookaliveAgent;
use crate::scene_tree::below;
use crate::{files, log, settings};

/// The seconds between two checks for saved files.
const POLL_INTERVAL: f64 = 1.0;
const TEXT_FILES: &str = "docks/filesystem/textfile_extensions";
const MENU: [(&str, fn()); 2] = [
    ("Lookalive: Add Starter Personalities", add_starter_personalities),
    ("Lookalive: Check Files", check_files),
];

macro_rules! personalities {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../../../configs/personalities/", $name, ".ron")))),*]
    };
}

const STARTERS: [(&str, &str); 7] =
    personalities!["bored", "confident", "curious", "default", "focused", "nervous", "shy"];

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct LookaliveEditorPlugin {
    parts: Option<(Gd<LookaliveExportPlugin>, Gd<LookaliveGizmoPlugin>)>,
    seconds_since_poll: f64,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for LookaliveEditorPlugin {
    fn enter_tree(&mut self) {
        settings::register();
        show_files_in_dock();
        let (export, gizmos) =
            self.parts.insert((LookaliveExportPlugin::new_gd(), LookaliveGizmoPlugin::create())).clone();
        let mut plugin = self.base_mut();
        plugin.add_export_plugin(&export);
        plugin.add_node_3d_gizmo_plugin(&gizmos);
        for (title, action) in MENU {
            plugin.add_tool_menu_item(title, &Callable::from_fn(title, move |_| action()));
        }
    }

    fn exit_tree(&mut self) {
        let Some((export, gizmos)) = self.parts.take() else { return };
        let mut plugin = self.base_mut();
        plugin.remove_export_plugin(&export);
        plugin.remove_node_3d_gizmo_plugin(&gizmos);
        for (title, _) in MENU {
            plugin.remove_tool_menu_item(title);
        }
    }

    fn process(&mut self, seconds: f64) {
        self.seconds_since_poll += seconds;
        if self.seconds_since_poll < POLL_INTERVAL {
            return;
        }
        self.seconds_since_poll = 0.0;
        let scene = EditorInterface::singleton().get_edited_scene_root().filter(|_| preview::take_in_saves());
        for mut agent in scene.into_iter().flat_map(below::<LookaliveAgent>) {
            agent.notify_property_list_changed();
            agent.update_configuration_warnings();
            agent.update_gizmos();
        }
    }
}

/// Lists RON and Rhai files in the FileSystem dock, from where Godot's text editor opens them.
fn show_files_in_dock() {
    let Some(mut settings) = EditorInterface::singleton().get_editor_settings() else { return };
    let listed = settings.get_setting(TEXT_FILES).to_string();
    let missing =
        ["ron", "rhai"].into_iter().filter(|extension| !listed.split(',').any(|it| it == *extension));
    let all = Vec::from_iter([listed.as_str()].into_iter().chain(missing)).join(",");
    if all != listed {
        settings.set_setting(TEXT_FILES, &all.to_variant());
    }
}

/// Writes the personalities that `lookalive new` writes. A file that exists is left as it is.
fn add_starter_personalities() {
    for (name, text) in STARTERS {
        let path = files::resource_path(&format!("configs/personalities/{name}.ron"));
        if FileAccess::file_exists(&path) {
            continue;
        }
        DirAccess::make_dir_recursive_absolute(&path.get_base_dir());
        if FileAccess::open(&path, ModeFlags::WRITE).is_some_and(|mut file| file.store_string(text)) {
            godot_print!("Lookalive wrote {path}");
        } else {
            log::error(&path.to_string(), "the file cannot be written");
        }
    }
    EditorInterface::singleton().get_resource_filesystem().iter_mut().for_each(|dock| dock.scan());
}

/// Warnings are left out. They are about names and tags that no scene of Lookalive's has, and Godot's scenes may well have them.
fn check_files() {
    let mut problems = files::open_project().check();
    problems.retain(|problem| !problem.is_warning());
    problems.iter().for_each(log::problem);
    godot_print!("Lookalive found {} problems in {}", problems.len(), settings::FOLDER.get());
}
