//! Lists, reads and writes the files in a project's folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use walkdir::WalkDir;

use super::paths::{CONFIGS, SCRIPTS, is_designer_file};
use crate::config::composed;

/// The largest RON or Rhai file that is read, in megabytes.
const MAX_TEXT_MEGABYTES: u64 = 64;
/// The largest level or model that is read, in megabytes.
const MAX_ASSET_MEGABYTES: u64 = 1024;

/// A file's bytes, or the reason why they cannot be read.
pub(crate) type Content = Result<Arc<[u8]>, String>;

#[derive(Clone, Debug)]
pub(crate) struct Folder {
    pub(crate) root: PathBuf,
    /// A file that the project was opened by, which may lie outside `configs/` and `scripts/`.
    pub(crate) extra: Option<String>,
    /// The paths of the levels and models that scenes have named. The watcher thread shares this set, and watches
    /// these files too.
    pub(crate) assets: Arc<Mutex<BTreeSet<String>>>,
}

impl Folder {
    /// Lists the project's files by path, following symbolic links.
    pub(crate) fn list(&self) -> BTreeMap<String, Metadata> {
        let assets = self.assets().clone();
        let walks = [CONFIGS, SCRIPTS].map(|folder| WalkDir::new(self.root.join(folder)).follow_links(true));
        let found = walks.into_iter().flatten().flatten().filter_map(|entry| self.relative(entry.path()));
        let wanted = found.chain(self.extra.clone()).chain(assets).filter(|path| self.holds(path));
        let listed = wanted.filter_map(|path| Some((fs::metadata(self.locate(&path)).ok()?, path)));
        listed.filter(|(metadata, _)| metadata.is_file()).map(|(metadata, path)| (path, metadata)).collect()
    }

    pub(crate) fn read(&self, path: &str) -> Content {
        let max_megabytes =
            if self.assets().contains(path) { MAX_ASSET_MEGABYTES } else { MAX_TEXT_MEGABYTES };
        let path = self.locate(path);
        if fs::metadata(&path).is_ok_and(|metadata| metadata.len() > max_megabytes << 20) {
            return Err(format!("it is larger than {max_megabytes} MB"));
        }
        fs::read(path).map(Arc::from).map_err(|error| error.to_string())
    }

    /// Replaces a file atomically, if the file still holds the `expected` bytes. A symbolic link stays a link.
    pub(crate) fn replace(&self, path: &str, expected: Option<&[u8]>, bytes: &[u8]) -> io::Result<()> {
        let path = fs::canonicalize(self.locate(path)).unwrap_or_else(|_| self.locate(path));
        let permissions = fs::metadata(&path).ok().map(|metadata| metadata.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        let temporary = path.with_file_name(format!(".lookalive-{}.tmp", std::process::id()));
        let write = || {
            temporary.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = File::create(&temporary)?;
            file.write_all(bytes)?;
            permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
            file.sync_all()?;
            if fs::read(&path).ok().as_deref() != expected {
                return Err(io::Error::other("it was edited at this very moment; save again"));
            }
            fs::rename(&temporary, &path)
        };
        write().inspect_err(|_| drop(fs::remove_file(&temporary)))
    }

    pub(crate) fn holds(&self, path: &str) -> bool {
        is_designer_file(path) || self.extra.as_deref() == Some(path) || self.assets().contains(path)
    }

    pub(crate) fn assets(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.assets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns a file's path on disk. A Mac may store the accents in a name decomposed, and they stay so in a copy.
    pub(crate) fn locate(&self, path: &str) -> PathBuf {
        let plain = self.root.join(path);
        if path.is_ascii() || plain.exists() {
            return plain;
        }
        Path::new(path).iter().fold(self.root.clone(), |folder, part| {
            let mut names =
                fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
            let stored = names.find(|name| name.to_str().is_some_and(|name| *part == *composed(name)));
            folder.join(stored.as_deref().unwrap_or(part))
        })
    }

    /// Returns the path from the project's folder, with `/` between the parts on every system.
    pub(crate) fn relative(&self, path: &Path) -> Option<String> {
        let parts: Option<Vec<&str>> =
            path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str()).collect();
        Some(composed(&parts?.join("/")).into())
    }
}

/// Returns the absolute path with `.` and `..` resolved. Symbolic links are not resolved, because a linked file
/// belongs where its link is.
pub(crate) fn absolute(path: &Path) -> io::Result<PathBuf> {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            std::path::Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    Ok(plain)
}
