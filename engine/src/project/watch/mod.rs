//! Watches a project's folder for saves.
//!
//! The system's events are only a reason to look. What counts is how the files differ from the last
//! look, and a look is also taken at intervals. So no way of saving, and no lost event, is missed.

mod hints;
mod settle;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::disk::Folder;
use super::{FileChange, Project};
use hints::{Hint, Listener};
use settle::Settler;

/// Between looks when nothing is happening.
const BACKSTOP_INTERVAL: Duration = Duration::from_millis(500);
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// Between looks while a save is under way.
const SETTLING_INTERVAL: Duration = Duration::from_millis(8);

/// How [`Stage::watch`](crate::Stage::watch) learns of saves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WatchMode {
    /// From the system's events, and by looking twice a second in case there are none.
    #[default]
    Events,
    /// The same, but looking ten times a second: for network drives and shared folders.
    Poll,
}

/// Reads saved files on a thread of its own, once they are completely written.
#[derive(Debug)]
pub(crate) struct Watcher {
    changes: Receiver<Vec<FileChange>>,
    hints: Sender<Hint>,
}

impl Watcher {
    /// Starts watching. It reports nothing for a project that has no folder.
    pub(crate) fn new(project: &Project, mode: WatchMode) -> std::io::Result<Self> {
        let (report, changes) = mpsc::channel();
        let (hints, inbox) = mpsc::channel();
        if let Some(folder) = project.folder.clone() {
            // Every file is reported once, since it may have been saved after the project read it.
            let settler = Settler::new(project.paths(), Instant::now());
            let events = hints.clone();
            thread::Builder::new().name("lookalive watcher".into()).spawn(move || {
                // Polling listens too, since only an event tells that a writer still has a file open.
                let listener = Listener::new(&folder, events);
                let is_polling = mode == WatchMode::Poll || listener.is_none();
                watch(
                    &folder,
                    settler,
                    listener,
                    if is_polling { POLL_INTERVAL } else { BACKSTOP_INTERVAL },
                    &inbox,
                    &report,
                );
            })?;
        }
        Ok(Self { changes, hints })
    }

    /// What has been saved since the last call. Never blocks.
    pub(crate) fn changes(&self) -> Vec<FileChange> {
        self.changes.try_iter().flatten().collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // It fails only if the thread has ended already.
        self.hints.send(Hint::Stop).ok();
    }
}

fn watch(
    folder: &Folder,
    mut settler: Settler,
    mut listener: Option<Listener>,
    idle_interval: Duration,
    inbox: &Receiver<Hint>,
    report: &Sender<Vec<FileChange>>,
) {
    loop {
        settler.observe(&folder.list(), Instant::now());
        let changes = settler.take_settled(folder, Instant::now());
        if !changes.is_empty() && report.send(changes).is_err() {
            return;
        }

        let first =
            match inbox.recv_timeout(if settler.is_busy() { SETTLING_INTERVAL } else { idle_interval }) {
                Err(RecvTimeoutError::Disconnected) => return,
                received => received.ok(),
            };
        let mut folders_changed = false;
        for hint in first.into_iter().chain(inbox.try_iter()) {
            match hint {
                Hint::Stop => return,
                Hint::Folders => folders_changed = true,
                Hint::File { path, writer } => settler.touch(path, writer, Instant::now()),
            }
        }
        if let Some(listener) =
            listener.as_mut().filter(|listener| folders_changed || listener.is_behind(folder))
        {
            listener.listen(folder);
        }
    }
}
