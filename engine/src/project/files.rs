//! A project's files, held in memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::{self, Content, Folder};
use super::drafts::Draft;
use super::paths::{CONFIGS, FileKind, is_designer_file};
use super::tweaks::Tweaks;
use crate::base::Reference;
use crate::config::{Diagnostic, Source, composed, suggest};
use crate::simulation::Extensions;

/// A designer's files, which are the RON under `configs/` and the Rhai under `scripts/`, with the tasks, sensors
/// and functions that the game adds for those files to use.
///
/// The files are read once, when the project is opened. Paths start at the project's folder and have `/` between
/// their parts.
#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) folder: Option<Folder>,
    files: BTreeMap<String, Content>,
    pub(crate) extensions: Extensions,
    /// The tuned values that have not been saved, by the name of the personality.
    pub(crate) tuning: BTreeMap<String, Tweaks>,
    /// The scenes that have been edited and not saved, by path. `files` has their edited versions.
    pub(crate) drafts: BTreeMap<String, Draft>,
    /// The text of each personality that the game has defined, by the path that its file would have.
    pub(crate) defined: BTreeMap<String, String>,
    pub(super) asset_source: Option<AssetSource>,
}

type ReadAsset = dyn Fn(&str) -> Option<Vec<u8>> + Send + Sync;

#[derive(Clone)]
pub(super) struct AssetSource(pub(super) Arc<ReadAsset>);

impl std::fmt::Debug for AssetSource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("AssetSource")
    }
}

/// The reason why a project, a scene or a character cannot be opened. Mistakes inside files are [`Diagnostic`]s
/// instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProjectError {
    /// The path cannot be read.
    #[error("cannot open {}: {}", .0.display(), .1)]
    Io(PathBuf, #[source] std::io::Error),
    /// No folder at or above the path holds `configs/`.
    #[error("{} is not in a project: neither it nor a folder above it holds `configs/`", .0.display())]
    NoProject(PathBuf),
    /// The project has no such scene. The text says which scenes the project has.
    #[error("{0}")]
    NoScene(String),
    /// The file cannot serve as a character. The text says why, and what to do.
    #[error("{} cannot be used as a character: {}", .0.display(), .1)]
    NoCharacter(PathBuf, String),
    /// One of the [`Options`](crate::Options) is out of range. The text names the option.
    #[error("{0}")]
    BadOption(String),
}

/// A file that was saved or deleted, for [`Stage::reload`](crate::Stage::reload).
#[derive(Clone, Debug)]
pub struct FileChange {
    pub(crate) path: String,
    pub(crate) content: Option<Content>,
}

/// Normalises a path, since packing tools write paths in several ways.
fn normalised(path: &str) -> String {
    composed(path).replace('\\', "/").trim_start_matches("./").trim_start_matches('/').to_owned()
}

impl FileChange {
    /// Creates a change which says that the file now holds these bytes.
    pub fn saved(path: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self { path: normalised(path), content: Some(Ok(bytes.as_ref().into())) }
    }

    /// Creates a change which says that the file has been deleted.
    pub fn deleted(path: &str) -> Self {
        Self { path: normalised(path), content: None }
    }
}

impl Project {
    /// Opens the nearest folder at or above `path` that holds `configs/`.
    ///
    /// A file with no such folder above it makes its own folder the project.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ProjectError> {
        let failure = |error| ProjectError::Io(path.as_ref().to_owned(), error);
        let path = disk::absolute(path.as_ref()).map_err(failure)?;
        let is_file = path.metadata().map_err(failure)?.is_file();
        let root = (path.ancestors().find(|folder| folder.join(CONFIGS).is_dir()))
            .or(path.parent().filter(|_| is_file))
            .ok_or_else(|| ProjectError::NoProject(path.clone()))?;
        let mut project = Self::in_folder(root);
        if let Some(folder) = project.folder.as_mut().filter(|_| is_file)
            && let Some(opened) = folder.relative(&path)
        {
            // Windows and macOS open a file by its path in any letter case, and the project knows the file by one spelling.
            let same = project.files.keys().find(|it| it.to_lowercase() == opened.to_lowercase());
            let opened = same.filter(|_| !project.files.contains_key(&opened)).cloned().unwrap_or(opened);
            project.files.entry(opened.clone()).or_insert_with(|| folder.read(&opened));
            folder.extra = Some(opened);
        }
        Ok(project)
    }

    /// Opens exactly this folder. A folder that does not exist yet is a project with no files, and a stage that
    /// watches the project notices the first file that is saved there.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        let folder = Folder { root: folder.into(), extra: None, assets: Arc::default() };
        let files = folder.list().into_keys().map(|path| (path.clone(), folder.read(&path))).collect();
        Self::new(Some(folder), files)
    }

    /// Returns whether a path from the project's folder is that of a RON or Rhai file which a project holds.
    pub fn holds(path: &str) -> bool {
        is_designer_file(&normalised(path))
    }

    fn new(folder: Option<Folder>, files: BTreeMap<String, Content>) -> Self {
        let (extensions, tuning, drafts, defined) = Default::default();
        Self { folder, files, extensions, tuning, drafts, defined, asset_source: None }
    }

    /// Creates a project from files that are packed into a game, given as pairs of path and content.
    pub fn from_files<P: Into<String>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, B)>) -> Self {
        let files =
            files.into_iter().map(|(path, bytes)| (normalised(&path.into()), Ok(bytes.as_ref().into())));
        Self::new(None, files.collect())
    }

    /// Returns the path, within the project, of the file by which the project was opened. Returns `None` if the
    /// project was not opened by a file.
    pub fn opened_file(&self) -> Option<&str> {
        self.folder.as_ref()?.extra.as_deref()
    }

    /// Returns the names of the project's scenes, in order.
    pub fn scenes(&self) -> impl Iterator<Item = &str> {
        self.names(FileKind::Scene)
    }

    /// Returns the names of the project's personality files, in order.
    pub fn personalities(&self) -> impl Iterator<Item = &str> {
        self.names(FileKind::Personality)
    }

    /// Returns the names of the project's agent types, in order.
    pub fn agent_types(&self) -> impl Iterator<Item = &str> {
        self.names(FileKind::AgentType)
    }

    /// Returns the names of the project's scripts, in order.
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.names(FileKind::Script)
    }

    /// Returns the names of the project's sequences, in order.
    pub fn sequences(&self) -> impl Iterator<Item = &str> {
        self.names(FileKind::Sequence)
    }

    /// Returns the names of the project's plans, in order.
    pub fn plans(&self) -> impl Iterator<Item = &str> {
        self.names(FileKind::Plan)
    }

    /// Returns the project's folder, unless its files are packed.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_ref().map(|folder| folder.root.as_path())
    }

    /// Returns the path of a scene that is given by its name or by its path.
    pub fn scene_path(&self, scene: &str) -> Result<String, ProjectError> {
        [FileKind::Scene.path(&composed(scene)), composed(scene).into()]
            .into_iter()
            .find(|path| self.has(path))
            .ok_or_else(|| {
                let help = suggest(scene.trim_end_matches(".ron"), self.names(FileKind::Scene));
                let help = help.unwrap_or_else(|| format!("it would be {}", FileKind::Scene.path(scene)));
                ProjectError::NoScene(format!("there is no scene named `{scene}`; {help}"))
            })
    }

    /// Stores a saved file or removes a deleted file. Returns whether the file is now different.
    pub(crate) fn apply(&mut self, change: FileChange) -> bool {
        let differs = self.files.get(&change.path) != change.content.as_ref();
        match change.content {
            Some(content) => self.files.insert(change.path, content),
            None => self.files.remove(&change.path),
        };
        differs
    }

    /// Returns the content of a level or a model. The file is read when it is first asked for, and watched from
    /// then on.
    pub(crate) fn fetch(&mut self, path: &str) -> Option<Content> {
        if let Some(folder) = &self.folder {
            folder.assets().insert(path.to_owned());
            if !self.has(path) && folder.locate(path).is_file() {
                self.files.insert(path.to_owned(), folder.read(path));
            }
        }
        if let Some(AssetSource(read)) = self.asset_source.as_ref().filter(|_| !self.has(path))
            && let Some(bytes) = read(path)
        {
            self.files.insert(path.to_owned(), Ok(bytes.into()));
        }
        self.files.get(path).cloned()
    }

    pub(crate) fn content(&self, path: &str) -> Option<&Content> {
        self.files.get(path)
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub(crate) fn names(&self, kind: FileKind) -> impl Iterator<Item = &str> {
        self.paths().filter_map(FileKind::of).filter(move |file| file.0 == kind).map(|file| file.1)
    }

    pub(crate) fn source(&self, path: &str) -> Result<Arc<Source>, Diagnostic> {
        match self.files.get(path) {
            Some(Ok(bytes)) => Source::decode(path, bytes),
            Some(Err(cause)) => Err(Diagnostic::in_file(path, format!("the file cannot be read: {cause}"))),
            None => Err(Diagnostic::in_file(path, "the file is no longer there")),
        }
    }

    /// Returns the problem for a reference to a file that does not exist.
    pub(crate) fn missing(&self, kind: FileKind, reference: &Reference) -> Diagnostic {
        let name = &reference.name;
        let stem = name.rsplit('/').next().and_then(|file| file.rsplit_once('.')).map(|(stem, _)| stem);
        let help = match stem.filter(|stem| self.has(&kind.path(stem))) {
            Some(stem) => Some(format!("write the name alone: \"{stem}\"")),
            None => suggest(name, self.names(kind))
                .or(Some("write that file, or copy it from another project".into())),
        };
        let message = format!("there is no {kind} named `{name}`: {} does not exist", kind.path(name));
        reference.at.problem(message).with_optional_help(help)
    }
}
