//! The projects that are embedded in the program.

use include_dir::{Dir, include_dir};

static CONFIGS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/configs");
static SCRIPTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scripts");
static STARTER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/viewer/starter");

/// The demo's personalities that need no sensors.
const STARTER_PERSONALITIES: [&str; 7] =
    ["bored", "confident", "curious", "default", "focused", "nervous", "shy"];

/// Each file's path in the project, and the file's bytes.
type Files<'a> = Vec<(String, &'a [u8])>;

/// Returns the files of the demo, which plays outside any project.
pub fn demo() -> Files<'static> {
    [files("configs/", &CONFIGS), files("scripts/", &SCRIPTS)].concat()
}

/// Returns the files that `lookalive new` writes.
pub fn starter() -> Files<'static> {
    let wanted = STARTER_PERSONALITIES.map(|name| format!("configs/personalities/{name}.ron"));
    files("", &STARTER)
        .into_iter()
        .chain(demo().into_iter().filter(|(path, _)| wanted.contains(path)))
        .collect()
}

fn files(prefix: &str, folder: &'static Dir<'_>) -> Files<'static> {
    let own = folder.files().map(|file| (format!("{prefix}{}", file.path().display()), file.contents()));
    own.chain(folder.dirs().flat_map(|inner| files(prefix, inner))).collect()
}
