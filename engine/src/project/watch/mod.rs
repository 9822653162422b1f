//! Watches a project's folder for saves.
//!
//! The operating system's events only trigger a scan. What counts is how the files differ from the last scan, and
//! scans also run at intervals. So no save is missed, however the editor saves and even if an event is lost.

mod hints;
mod settle;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::disk::Folder;
use super::{FileChange, Project};
use hints::{FileEventSource, Hint};
use settle::Debouncer;

/// The time between scans when nothing is happening, in case an event is lost.
const FALLBACK_INTERVAL: Duration = Duration::from_millis(500);
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// The time between scans while a save is under way.
const SETTLING_INTERVAL: Duration = Duration::from_millis(8);

/// How [`Stage::watch`](crate::Stage::watch) learns of saves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WatchMode {
    /// Uses the operating system's file events, and also polls twice a second in case there are no events.
    #[default]
    Events,
    /// Uses file events too, but polls ten times a second. This mode is for network drives and shared folders.
    Poll,
}

/// Reads saved files on a background thread, once they are completely written.
#[derive(Debug)]
pub(crate) struct Watcher {
    changes: Receiver<Vec<FileChange>>,
    hints: Sender<Hint>,
}

impl Watcher {
    /// Starts watching. The watcher reports nothing for a project that has no folder.
    pub(crate) fn new(project: &Project, mode: WatchMode) -> std::io::Result<Self> {
        let (report, changes) = mpsc::channel();
        let (hints, inbox) = mpsc::channel();
        if let Some(folder) = project.folder.clone() {
            // Every file is reported once, since it may have been saved after the project read it.
            let debouncer = Debouncer::new(project.paths(), Instant::now());
            let events = hints.clone();
            thread::Builder::new().name("lookalive watcher".into()).spawn(move || {
                // Polling subscribes to events too, since only an event tells that a writer still has a file open.
                let event_source = FileEventSource::new(&folder, events);
                let is_polling = mode == WatchMode::Poll || event_source.is_none();
                watch(
                    &folder,
                    debouncer,
                    event_source,
                    if is_polling { POLL_INTERVAL } else { FALLBACK_INTERVAL },
                    &inbox,
                    &report,
                );
            })?;
        }
        Ok(Self { changes, hints })
    }

    /// Returns the files that have been saved or deleted since the last call. This call never blocks.
    pub(crate) fn changes(&self) -> Vec<FileChange> {
        self.changes.try_iter().flatten().collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // Sending fails only if the thread has ended already.
        self.hints.send(Hint::Stop).ok();
    }
}

fn watch(
    folder: &Folder,
    mut debouncer: Debouncer,
    mut event_source: Option<FileEventSource>,
    idle_interval: Duration,
    inbox: &Receiver<Hint>,
    report: &Sender<Vec<FileChange>>,
) {
    loop {
        debouncer.observe(&folder.list(), Instant::now());
        let changes = debouncer.take_settled(folder, Instant::now());
        if !changes.is_empty() && report.send(changes).is_err() {
            return;
        }

        let first =
            match inbox.recv_timeout(if debouncer.is_busy() { SETTLING_INTERVAL } else { idle_interval }) {
                Err(RecvTimeoutError::Disconnected) => return,
                received => received.ok(),
            };
        let mut folders_changed = false;
        for hint in first.into_iter().chain(inbox.try_iter()) {
            match hint {
                Hint::Stop => return,
                Hint::Folders => folders_changed = true,
                Hint::File { path, write_state } => debouncer.touch(path, write_state, Instant::now()),
            }
        }
        if let Some(event_source) = event_source
            .as_mut()
            .filter(|event_source| folders_changed || event_source.has_new_assets(folder))
        {
            event_source.listen(folder);
        }
    }
}
