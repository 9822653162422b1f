//! Decides when a save is complete.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::time::{Duration, Instant, SystemTime};

use crate::project::FileChange;
use crate::project::disk::Folder;

/// How long files must rest. Those of one checkout then arrive together.
const QUIET: Duration = Duration::from_millis(25);
/// Some editors delete or empty a file before they write it. And no file waits longer for others.
const GRACE: Duration = Duration::from_millis(600);
/// For a writer that still has the file open.
const PATIENCE: Duration = Duration::from_secs(3);

/// Length and time of last change.
type Stamp = (u64, Option<SystemTime>);

fn stamp(metadata: &Metadata) -> Stamp {
    (metadata.len(), metadata.modified().ok())
}

struct Unsettled {
    changed: Instant,
    being_written: bool,
}

pub(super) struct Settler {
    stamps: BTreeMap<String, Stamp>,
    unsettled: BTreeMap<String, Unsettled>,
}

impl Settler {
    pub(super) fn new<'a>(paths: impl Iterator<Item = &'a str>, now: Instant) -> Self {
        let unsettled = paths.map(|path| (path.to_owned(), Unsettled { changed: now, being_written: false }));
        Self { stamps: BTreeMap::new(), unsettled: unsettled.collect() }
    }

    pub(super) fn is_busy(&self) -> bool {
        !self.unsettled.is_empty()
    }

    pub(super) fn touch(&mut self, path: String, being_written: bool, now: Instant) {
        self.unsettled.insert(path, Unsettled { changed: now, being_written });
    }

    pub(super) fn observe(&mut self, listing: &BTreeMap<String, Metadata>, now: Instant) {
        let stamps: BTreeMap<String, Stamp> =
            listing.iter().map(|(path, metadata)| (path.clone(), stamp(metadata))).collect();
        for path in
            stamps.keys().chain(self.stamps.keys()).filter(|&path| stamps.get(path) != self.stamps.get(path))
        {
            self.unsettled
                .entry(path.clone())
                .or_insert(Unsettled { changed: now, being_written: false })
                .changed = now;
        }
        self.stamps = stamps;
    }

    pub(super) fn take_settled(&mut self, folder: &Folder, now: Instant) -> Vec<FileChange> {
        let all_quiet = self.unsettled.values().all(|file| now - file.changed >= QUIET);
        let mut changes = Vec::new();
        self.unsettled.retain(|path, file| {
            let seen = self.stamps.get(path);
            let needed = match seen {
                _ if file.being_written => PATIENCE,
                Some((1.., _)) if all_quiet => QUIET,
                _ => GRACE,
            };
            if now - file.changed < needed {
                return true;
            }
            let content = seen.map(|_| folder.read(path));
            let after_reading = folder.root.join(path).metadata().ok().filter(Metadata::is_file);
            let undisturbed = after_reading.as_ref().map(stamp).as_ref() == seen;
            if undisturbed {
                changes.push(FileChange { path: path.clone(), content });
            }
            !undisturbed
        });
        changes
    }
}
