//! Turns the system's file events into reasons to look.

use std::sync::mpsc::Sender;

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::project::disk::Folder;
use crate::project::paths::{CONFIGS, SCRIPTS};

/// Only there does the system say when a writer closes a file.
const REPORTS_CLOSING: bool = cfg!(target_os = "linux");

#[derive(Debug)]
pub(super) enum Hint {
    File {
        path: String,
        being_written: bool,
    },
    /// A folder may have come or gone.
    Folders,
    Stop,
}

pub(super) struct Listener(RecommendedWatcher);

impl Listener {
    /// `None` where the system cannot give events, which leaves polling.
    pub(super) fn new(folder: &Folder, hints: Sender<Hint>) -> Option<Self> {
        let watched = folder.clone();
        let forward = move |event: notify::Result<Event>| {
            for hint in event.iter().flat_map(|event| hints_in(event, &watched)) {
                hints.send(hint).ok();
            }
        };
        let mut listener = Self(notify::recommended_watcher(forward).ok()?);
        listener.listen(folder);
        Some(listener)
    }

    /// The root is not watched in depth: it may hold a build folder, or a whole game.
    pub(super) fn listen(&mut self, folder: &Folder) {
        let beside_extra =
            folder.extra.iter().filter_map(|file| Some(folder.root.join(file).parent()?.to_owned()));
        let flat = beside_extra.chain([folder.root.clone()]).map(|path| (path, RecursiveMode::NonRecursive));
        let deep = [CONFIGS, SCRIPTS].map(|name| (folder.root.join(name), RecursiveMode::Recursive));
        for (path, mode) in flat.chain(deep) {
            // A folder that is missing now is tried again when one appears.
            self.0.watch(&path, mode).ok();
        }
    }
}

fn hints_in(event: &Event, folder: &Folder) -> Vec<Hint> {
    let (being_written, moves_names) = match event.kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write)) => (false, false),
        // Reading, our own included, changes nothing.
        EventKind::Access(_) => return Vec::new(),
        EventKind::Modify(ModifyKind::Data(_)) => (REPORTS_CLOSING, false),
        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => (false, true),
        _ => (false, false),
    };
    let hint = |path: &std::path::PathBuf| match folder.relative(path) {
        Some(path) if folder.holds(&path) => Some(Hint::File { path, being_written }),
        _ => (moves_names && path.extension().is_none()).then_some(Hint::Folders),
    };
    event.paths.iter().filter_map(hint).collect()
}
