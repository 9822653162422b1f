//! Godot projects for the tests and the benchmark. `GODOT` names the editor's program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const CRATE: &str = env!("CARGO_MANIFEST_DIR");

pub struct Project(pub PathBuf);

pub fn copy(from: impl AsRef<Path>, to: impl AsRef<Path>) {
    fs::create_dir_all(&to).unwrap();
    run(Command::new("cp").arg("-r").arg(from.as_ref().join(".")).arg(to.as_ref()));
}

#[track_caller]
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{}\n{text}", output.status);
    text
}

impl Project {
    /// Returns an empty folder, with a space and an accent in its path.
    pub fn empty(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("Zoë's games").join(name);
        fs::remove_dir_all(&folder).ok();
        fs::create_dir_all(&folder).unwrap();
        Self(folder)
    }

    /// Returns a project with the add-on, the tests' scripts and the demo's character.
    pub fn for_scripts(name: &str, settings: &str) -> Self {
        let project = Self::empty(name);
        copy(format!("{CRATE}/tests/project"), &project.0);
        fs::copy(format!("{CRATE}/demo/person.tscn"), project.0.join("person.tscn")).unwrap();
        project.write("project.godot", &format!("config_version=5\n{settings}"));
        project.install();
        project
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.0.join(path).parent().unwrap()).unwrap();
        fs::write(self.0.join(path), text).unwrap();
    }

    /// Adds the add-on, with the library that cargo has just built.
    pub fn install(&self) {
        let (addon, library) = (self.0.join("addons/lookalive"), "liblookalive_godot.so");
        copy(format!("{CRATE}/addon"), &addon);
        fs::create_dir(addon.join("bin")).unwrap();
        fs::hard_link(
            std::env::current_exe().unwrap().with_file_name(library),
            addon.join("bin").join(library),
        )
        .unwrap();
        self.write(".godot/extension_list.cfg", "res://addons/lookalive/lookalive.gdextension\n");
    }

    /// Runs Godot with editor settings of its own, and returns all its output.
    #[track_caller]
    pub fn godot(&self, arguments: &[&str]) -> String {
        let godot = std::env::var("GODOT").unwrap_or("godot".into());
        let mut command = Command::new("timeout");
        command.args(["600", &godot, "--headless"]).args(arguments).current_dir(&self.0);
        for folder in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"] {
            command.env(folder, self.0.join(".user"));
        }
        run(&mut command)
    }

    /// Runs one function of one of the tests' scripts, and returns all the output.
    #[track_caller]
    pub fn passes(&self, script: &str, function: &str) -> String {
        let output = self.godot(&["--fixed-fps", "60", "--script", &format!("{script}.gd"), "--", function]);
        let is_clean = ["leaked", "panic", "still in use"].iter().all(|word| !output.contains(word));
        assert!(output.contains("PASSED") && is_clean, "{output}");
        output
    }
}
