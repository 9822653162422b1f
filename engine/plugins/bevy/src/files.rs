//! Reads the RON and Rhai files through the asset server, and passes its reloads on to the stage.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::futures_lite::StreamExt;
use bevy::tasks::{IoTaskPool, Task};
use lookalive_engine::{FileChange, Project};

use crate::Lookalive;

/// The time between two searches for new and deleted files, while the asset server watches for changes.
const LISTING_INTERVAL: Duration = Duration::from_secs(1);
/// The most folders within one another that are searched, since a symbolic link can make a ring.
const MAX_DEPTH: usize = 16;

#[derive(Asset, TypePath)]
pub struct DesignerFile(Vec<u8>);

/// The loader claims no extension, so that a game's own loader for `.ron` keeps working.
#[derive(TypePath)]
pub struct DesignerFileLoader;

impl AssetLoader for DesignerFileLoader {
    type Asset = DesignerFile;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<DesignerFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(DesignerFile(bytes))
    }
}

#[derive(Resource)]
pub struct Files {
    folder: String,
    /// Each file's handle, by its path from the folder.
    handles: BTreeMap<String, Handle<DesignerFile>>,
    listing: Option<Task<Vec<String>>>,
    listed: Option<Instant>,
}

impl Files {
    pub fn new(folder: &str) -> Self {
        Self {
            folder: folder.trim_end_matches('/').into(),
            handles: BTreeMap::new(),
            listing: None,
            listed: None,
        }
    }

    /// Returns a file's asset path, given its path from the folder.
    pub fn path_of(&self, file: &str) -> String {
        let slash = if self.folder.is_empty() { "" } else { "/" };
        format!("{}{slash}{file}", self.folder)
    }

    fn root(&self) -> AssetPath<'_> {
        AssetPath::try_parse(&self.folder).unwrap_or_default()
    }
}

/// The asset server's own `load_folder` finds loaders by extension, and so would pass these files over.
async fn list(server: AssetServer, root: AssetPath<'static>) -> Vec<String> {
    let Ok(source) = server.get_source(root.source()).inspect_err(|error| error_once!("{error}")) else {
        return Vec::new();
    };
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        let Ok(mut entries) = source.reader().read_directory(&root.path().join(&folder)).await else {
            continue;
        };
        while let Some(entry) = entries.next().await {
            let path = format!("{folder}{}", entry.file_name().unwrap_or_default().to_string_lossy());
            if Project::holds(&path) {
                files.push(path);
            } else if folder.matches('/').count() < MAX_DEPTH
                && source.reader().is_directory(&entry).await.unwrap_or(false)
            {
                folders.push(path + "/");
            }
        }
    }
    files
}

pub fn reload(
    mut files: ResMut<Files>,
    mut lookalive: ResMut<Lookalive>,
    mut events: MessageReader<AssetEvent<DesignerFile>>,
    (server, assets): (Res<AssetServer>, Res<Assets<DesignerFile>>),
) {
    let is_due = |listed: Instant| server.watching_for_changes() && listed.elapsed() > LISTING_INTERVAL;
    if files.listing.is_none() && files.listed.is_none_or(is_due) {
        files.listing = Some(IoTaskPool::get().spawn(list(server.clone(), files.root().into_owned())));
    }
    let mut changes = Vec::new();
    if let Some(paths) = files.listing.as_mut().and_then(check_ready) {
        (files.listing, files.listed) = (None, Some(Instant::now()));
        let deleted = files.handles.extract_if(.., |path, _| !paths.contains(path));
        changes.extend(deleted.map(|(path, _)| FileChange::deleted(&path)));
        let root = files.root().into_owned();
        for path in paths {
            let asset = AssetPath::from(PathBuf::from_iter([root.path(), path.as_ref()]))
                .with_source(root.source().clone());
            files.handles.entry(path).or_insert_with(|| server.load(asset));
        }
    }
    let is_settled =
        |handle: &Handle<DesignerFile>| assets.contains(handle) || server.load_state(handle).is_failed();
    // The first files take effect together, since one may name another.
    let is_first = !lookalive.has_files && files.listed.is_some() && files.handles.values().all(is_settled);
    let has_changed = events.read().count() > 0;
    lookalive.has_files |= is_first;
    if is_first || lookalive.has_files && (has_changed || !changes.is_empty()) {
        let loaded = files
            .handles
            .iter()
            .filter_map(|(path, handle)| Some(FileChange::saved(path, &assets.get(handle)?.0)));
        lookalive.stage().reload(changes.into_iter().chain(loaded));
    }
}
