//! Turns the operating system's file events into hints that the folder should be scanned.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::settle::WriteState;
use crate::project::disk::{self, Folder};
use crate::project::paths::{CONFIGS, SCRIPTS};

/// Whether the operating system reports when a writer closes a file. Only Linux does.
const REPORTS_CLOSING: bool = cfg!(target_os = "linux");

#[derive(Debug)]
pub(crate) enum Hint {
    /// A file may have changed. `write_state` is `None` for an event that says nothing of the file's writer, such
    /// as a change of permissions.
    File {
        path: String,
        write_state: Option<WriteState>,
    },
    /// A folder may have been added or removed.
    Folders,
    Stop,
}

pub(crate) struct FileEventSource {
    watcher: RecommendedWatcher,
    /// The levels and models whose folders are watched.
    assets: BTreeSet<String>,
}

impl FileEventSource {
    /// Subscribes to file events. Returns `None` if the operating system cannot send them, which leaves polling.
    pub(crate) fn new(folder: &Folder, hints: Sender<Hint>) -> Option<Self> {
        let watched = folder.clone();
        let forward = move |event: notify::Result<Event>| {
            for hint in event.iter().flat_map(|event| hints_in(event, &watched)) {
                hints.send(hint).ok();
            }
        };
        let mut event_source =
            Self { watcher: notify::recommended_watcher(forward).ok()?, assets: BTreeSet::new() };
        event_source.listen(folder);
        Some(event_source)
    }

    /// Returns whether a scene has named a level or a model since the last call of [`listen`](Self::listen).
    pub(crate) fn has_new_assets(&self, folder: &Folder) -> bool {
        *folder.assets() != self.assets
    }

    /// Subscribes to the events of each folder that holds the project's files. The root is not watched recursively,
    /// since it may hold a build folder, or a whole game.
    pub(crate) fn listen(&mut self, folder: &Folder) {
        self.assets = folder.assets().clone();
        let deep = [CONFIGS, SCRIPTS].map(|name| folder.root.join(name));
        let files = self.assets.iter().chain(&folder.extra).filter_map(|file| on_disk(file, folder));
        let beside =
            files.filter_map(|file| Some(file.ancestors().skip(1).find(|above| above.is_dir())?.to_owned()));
        let flat: BTreeSet<PathBuf> = beside
            .chain([folder.root.clone()])
            .filter(|path| !deep.iter().any(|deep| path.starts_with(deep)))
            .collect();
        let flat = flat.into_iter().map(|path| (path, RecursiveMode::NonRecursive));
        for (path, mode) in flat.chain(deep.map(|path| (path, RecursiveMode::Recursive))) {
            // A folder that is missing now is tried again when a folder appears.
            self.watcher.watch(&path, mode).ok();
        }
    }
}

/// Returns a file's absolute path. A level may lie outside the project, or be named by a path with `..` in it.
fn on_disk(file: &str, folder: &Folder) -> Option<PathBuf> {
    disk::absolute(&folder.locate(file)).ok()
}

fn project_path(path: &Path, folder: &Folder) -> Option<String> {
    let asset =
        || folder.assets().iter().find(|asset| on_disk(asset, folder).is_some_and(|it| it == path)).cloned();
    folder.relative(path).filter(|path| folder.holds(path)).or_else(asset)
}

fn hints_in(event: &Event, folder: &Folder) -> Vec<Hint> {
    let (write_state, moves_names) = match event.kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write)) => (Some(WriteState::Done), false),
        // Reading a file changes nothing, and the watcher's own reads raise these events too.
        EventKind::Access(_) => return Vec::new(),
        EventKind::Modify(ModifyKind::Data(_)) if REPORTS_CLOSING => (Some(WriteState::Open), false),
        EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => (Some(WriteState::Done), true),
        EventKind::Create(_) => (None, true),
        _ => (None, false),
    };
    let hint = |path: &PathBuf| match project_path(path, folder) {
        Some(path) => Some(Hint::File { path, write_state }),
        None => (moves_names && !path.is_file()).then_some(Hint::Folders),
    };
    event.paths.iter().filter_map(hint).collect()
}
