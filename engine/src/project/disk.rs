//! Listing, reading and writing a project's folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use walkdir::WalkDir;

use super::paths::{CONFIGS, SCRIPTS, is_designers};
use crate::config::composed;

/// For RON and Rhai, and for levels.
const MAX_MEGABYTES: [u64; 2] = [64, 1024];

/// A file's bytes, or why they cannot be had.
pub(crate) type Content = Result<Arc<[u8]>, String>;

#[derive(Clone, Debug)]
pub(crate) struct Folder {
    pub(crate) root: PathBuf,
    /// A file that the project was opened by, which may lie outside `configs/` and `scripts/`.
    pub(crate) extra: Option<String>,
    /// The levels that scenes have named. It is shared with the watcher, which follows them too.
    pub(crate) assets: Arc<Mutex<BTreeSet<String>>>,
}

impl Folder {
    /// Links are followed.
    pub(crate) fn list(&self) -> BTreeMap<String, Metadata> {
        let assets = self.assets().clone();
        let walks = [CONFIGS, SCRIPTS].map(|folder| WalkDir::new(self.root.join(folder)).follow_links(true));
        let found = walks.into_iter().flatten().flatten().filter_map(|entry| self.relative(entry.path()));
        let wanted = found.chain(self.extra.clone()).chain(assets).filter(|path| self.holds(path));
        let listed = wanted.filter_map(|path| Some((fs::metadata(self.locate(&path)).ok()?, path)));
        listed.filter(|(metadata, _)| metadata.is_file()).map(|(metadata, path)| (path, metadata)).collect()
    }

    pub(crate) fn read(&self, path: &str) -> Content {
        let most = MAX_MEGABYTES[usize::from(self.assets().contains(path))];
        let path = self.locate(path);
        if fs::metadata(&path).is_ok_and(|metadata| metadata.len() > most << 20) {
            return Err(format!("it is larger than {most} MB"));
        }
        fs::read(path).map(Arc::from).map_err(|error| error.to_string())
    }

    /// Replaces a file in one step, if it still holds what is `expected`. A link stays a link.
    pub(crate) fn replace(&self, path: &str, expected: Option<&[u8]>, bytes: &[u8]) -> io::Result<()> {
        let path = fs::canonicalize(self.locate(path)).unwrap_or_else(|_| self.locate(path));
        let permissions = fs::metadata(&path).ok().map(|metadata| metadata.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        let draft = path.with_file_name(format!(".lookalive-{}.tmp", std::process::id()));
        let write = || {
            draft.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = File::create(&draft)?;
            file.write_all(bytes)?;
            permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
            file.sync_all()?;
            if fs::read(&path).ok().as_deref() != expected {
                return Err(io::Error::other("it was edited at this very moment; save again"));
            }
            fs::rename(&draft, &path)
        };
        write().inspect_err(|_| drop(fs::remove_file(&draft)))
    }

    pub(crate) fn holds(&self, path: &str) -> bool {
        is_designers(path) || self.extra.as_deref() == Some(path) || self.assets().contains(path)
    }

    pub(crate) fn assets(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.assets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where a file is on disk. A Mac may store the accents in a name decomposed, and they stay so in a copy.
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

    /// With `/` between the parts on every system.
    pub(crate) fn relative(&self, path: &Path) -> Option<String> {
        let parts: Option<Vec<&str>> =
            path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str()).collect();
        Some(composed(&parts?.join("/")).into())
    }
}

/// The path with `.` and `..` worked out, but links left alone: a linked file belongs where its link is.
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
