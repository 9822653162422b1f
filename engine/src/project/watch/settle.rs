//! Debounces file changes, to decide when a save is complete.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use crate::project::FileChange;
use crate::project::disk::Folder;

/// How long all files must stay unchanged before any is read. The files of one git checkout then arrive together.
const QUIET_PERIOD: Duration = Duration::from_millis(25);
/// The wait for a file that is empty or missing, as some editors leave a file before they write it, and for a file
/// whose writer may not have finished. This is also the longest that a file waits for other files.
const GRACE_PERIOD: Duration = Duration::from_millis(600);
/// The wait for a file that its writer still has open.
const OPEN_FILE_TIMEOUT: Duration = Duration::from_secs(10);
/// The wait before a file with a coarse time stamp is read again. FAT, the coarsest file system, keeps time stamps
/// in steps of two seconds.
const COARSE_STEP: Duration = Duration::from_millis(2100);

/// What the operating system's events have said of the program that writes a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum WriteState {
    /// The operating system does not say, or the writer is on another machine.
    Unknown,
    Open,
    Done,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self { length: metadata.len(), modified: metadata.modified().ok() }
    }

    /// Returns whether a second save of the same length could leave the stamp unchanged.
    fn is_coarse(self) -> bool {
        let since_epoch = self.modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        since_epoch.is_none_or(|time| time.subsec_nanos() == 0)
    }
}

struct Unsettled {
    changed: Instant,
    write_state: WriteState,
}

pub(crate) struct Debouncer {
    stamps: BTreeMap<String, Stamp>,
    unsettled: BTreeMap<String, Unsettled>,
    /// The time at which each file with a coarse stamp is read once more, in case it was saved again under the same
    /// stamp.
    rereads: BTreeMap<String, Instant>,
}

impl Debouncer {
    pub(crate) fn new<'a>(paths: impl Iterator<Item = &'a str>, now: Instant) -> Self {
        let unsettled =
            paths.map(|path| (path.to_owned(), Unsettled { changed: now, write_state: WriteState::Unknown }));
        Self { stamps: BTreeMap::new(), unsettled: unsettled.collect(), rereads: BTreeMap::new() }
    }

    pub(crate) fn is_busy(&self) -> bool {
        !self.unsettled.is_empty()
    }

    pub(crate) fn touch(&mut self, path: String, write_state: Option<WriteState>, now: Instant) {
        let file = self
            .unsettled
            .entry(path)
            .or_insert(Unsettled { changed: now, write_state: WriteState::Unknown });
        file.changed = now;
        file.write_state = write_state.unwrap_or(file.write_state);
    }

    pub(crate) fn observe(&mut self, listing: &BTreeMap<String, Metadata>, now: Instant) {
        let stamps = listing.iter().map(|(path, metadata)| (path.clone(), Stamp::of(metadata))).collect();
        let before = std::mem::replace(&mut self.stamps, stamps);
        let all = self.stamps.keys().chain(before.keys());
        let changed: Vec<String> =
            all.filter(|&path| self.stamps.get(path) != before.get(path)).cloned().collect();
        for path in changed {
            if self.stamps.get(&path).is_some_and(|stamp| stamp.is_coarse()) {
                self.rereads.insert(path.clone(), now + COARSE_STEP);
            }
            self.touch(path, None, now);
        }
        for (path, _) in self.rereads.extract_if(.., |_, due| *due <= now) {
            self.unsettled.entry(path).or_insert(Unsettled { changed: now, write_state: WriteState::Done });
        }
    }

    pub(crate) fn take_settled(&mut self, folder: &Folder, now: Instant) -> Vec<FileChange> {
        let all_quiet = self.unsettled.values().all(|file| now - file.changed >= QUIET_PERIOD);
        let mut changes = Vec::new();
        self.unsettled.retain(|path, file| {
            let seen = self.stamps.get(path);
            let needed = match file.write_state {
                WriteState::Open => OPEN_FILE_TIMEOUT,
                WriteState::Done if all_quiet && seen.is_some_and(|stamp| stamp.length > 0) => QUIET_PERIOD,
                WriteState::Done | WriteState::Unknown => GRACE_PERIOD,
            };
            if now - file.changed < needed {
                return true;
            }
            let content = seen.map(|_| folder.read(path));
            let after_reading = folder.locate(path).metadata().ok().filter(Metadata::is_file);
            let undisturbed = after_reading.as_ref().map(Stamp::of).as_ref() == seen;
            if undisturbed {
                changes.push(FileChange { path: path.clone(), content });
            }
            !undisturbed
        });
        changes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCRIPT: &str = "scripts/a.rhai";

    /// A folder from which no events come, as on a network drive, and a clock that the test moves.
    struct Drive {
        folder: Folder,
        debouncer: Debouncer,
        now: Instant,
        _root: tempfile::TempDir,
    }

    impl Drive {
        fn new() -> Self {
            let root = tempfile::tempdir().unwrap();
            let now = Instant::now();
            std::fs::create_dir(root.path().join("scripts")).unwrap();
            let folder = Folder { root: root.path().into(), extra: None, assets: Default::default() };
            Self { folder, debouncer: Debouncer::new([].into_iter(), now), now, _root: root }
        }

        fn save(&self, text: &str, whole_seconds: u64) {
            let path = self.folder.locate(SCRIPT);
            std::fs::write(&path, text).unwrap();
            let file = std::fs::File::options().write(true).open(path).unwrap();
            file.set_modified(UNIX_EPOCH + Duration::from_secs(whole_seconds)).unwrap();
        }

        /// Polls ten times a second, and returns the texts that are reported.
        fn poll(&mut self, tenths: u32) -> Vec<String> {
            let mut texts = Vec::new();
            for _ in 0..tenths {
                self.now += Duration::from_millis(100);
                self.debouncer.observe(&self.folder.list(), self.now);
                for change in self.debouncer.take_settled(&self.folder, self.now) {
                    texts.push(String::from_utf8(change.content.unwrap().unwrap().to_vec()).unwrap());
                }
            }
            texts
        }
    }

    #[test]
    fn a_second_save_under_the_same_coarse_stamp_is_not_missed() {
        let mut drive = Drive::new();
        drive.save("one", 1000);
        assert_eq!(drive.poll(10), ["one"]);
        drive.save("two", 1000);
        assert_eq!(drive.poll(100), ["two"]);
    }

    #[test]
    fn a_slow_writer_on_another_machine_is_waited_for() {
        let mut drive = Drive::new();
        for part in ["a", "ab", "abc"] {
            drive.save(part, 1000);
            assert_eq!(drive.poll(4), [""; 0]);
        }
        assert_eq!(drive.poll(5), ["abc"]);
    }
}
