//! Loads the models that scenes name. A model that cannot be used does not stop play: its last good version, or
//! else the built-in character, replaces it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::base::Reference;
use crate::config::{Diagnostic, composed};
use crate::gltf::{Bytes, Model};
use crate::project::{Project, ProjectError};
use crate::rig::{Character, CharacterDesc, Overrides, Rig, RigError};
use crate::scene::ThingSpec;
use crate::simulation::{ModelLibrary, Prop};

/// A cache of the loaded models. Reading a model is slow, so a model is read again only when one of its files has
/// changed.
#[derive(Default)]
pub(crate) struct ModelCache {
    models: BTreeMap<String, CachedModel>,
    characters: Vec<CachedCharacter>,
    pub(crate) model_library: ModelLibrary,
    pub(crate) problems: Vec<Diagnostic>,
    /// Whether each file that is in use is free of problems, by path.
    pub(crate) verdicts: BTreeMap<String, bool>,
}

struct CachedModel {
    files: Vec<(String, Option<Bytes>)>,
    model: Result<Model, String>,
}

struct CachedCharacter {
    character_desc: CharacterDesc,
    character: Arc<Character>,
}

impl ModelCache {
    /// Loads the models and characters of all these things. Character problems are not listed for `spare` things,
    /// which a script may add later.
    pub(crate) fn gather<'a>(
        &mut self,
        project: &mut Project,
        in_use: impl Iterator<Item = &'a ThingSpec>,
        spare: impl Iterator<Item = &'a ThingSpec>,
    ) {
        let before = std::mem::take(&mut self.model_library);
        let known = std::mem::take(&mut self.characters);
        self.problems.clear();
        self.verdicts.clear();
        for (spec, is_in_use) in in_use.map(|spec| (spec, true)).chain(spare.map(|spec| (spec, false))) {
            if let Some(character_desc) =
                spec.agent.character.as_ref().filter(|&it| self.model_library.character(it).is_none())
            {
                let character = self.character(project, character_desc, &known);
                self.record_result(&character_desc.path, character.as_ref().err().filter(|_| is_in_use));
                // The fallback is the last good character with the same overrides, or else any character from this
                // file.
                let earlier = before.character(character_desc).flatten().or_else(|| {
                    before.characters.iter().find_map(|(old, character)| {
                        character.as_ref().filter(|_| old.path == character_desc.path)
                    })
                });
                self.model_library
                    .characters
                    .push((character_desc.clone(), character.ok().or(earlier.cloned())));
            }
            if let Some(path) =
                spec.model.as_ref().filter(|path| !self.model_library.props.contains_key(&path.name))
            {
                let model = self.model(project, path).map_err(|cause| unusable("model", path, &cause));
                self.record_result(path, model.as_ref().err());
                let earlier = before.props.get(&path.name).cloned().flatten();
                let prop = match model {
                    Ok(model) if earlier.as_ref().is_none_or(|prop| prop.model != model) => {
                        Some(Prop::of(model))
                    }
                    _ => earlier,
                };
                self.model_library.props.insert(path.name.clone(), prop);
            }
        }
        self.models.retain(|path, _| self.verdicts.contains_key(path));
    }

    fn record_result(&mut self, path: &Reference, problem: Option<&Diagnostic>) {
        for (file, _) in self.models.get(&path.name.to_string()).iter().flat_map(|loaded| &loaded.files) {
            *self.verdicts.entry(file.clone()).or_insert(true) &= problem.is_none();
        }
        self.problems.extend(problem.cloned());
    }

    fn character(
        &mut self,
        project: &mut Project,
        character_desc: &CharacterDesc,
        known: &[CachedCharacter],
    ) -> Result<Arc<Character>, Diagnostic> {
        let unusable = |cause: String| unusable("character", &character_desc.path, &cause);
        let model = self.model(project, &character_desc.path).map_err(unusable)?;
        let character =
            match known.iter().find(|it| it.character_desc == *character_desc && it.character.model == model)
            {
                Some(same) => Arc::clone(&same.character),
                None => Arc::new(Character::new(model, &character_desc.overrides).map_err(
                    |error| match error {
                        RigError::File(cause) => unusable(cause),
                        RigError::Override(problem) => problem,
                    },
                )?),
            };
        self.characters.push(CachedCharacter {
            character_desc: character_desc.clone(),
            character: Arc::clone(&character),
        });
        Ok(character)
    }

    fn model(&mut self, project: &mut Project, path: &Reference) -> Result<Model, String> {
        let path = path.name.to_string();
        let mut is_current = |(file, bytes): &(String, Option<Bytes>)| {
            project.fetch(file).and_then(Result::ok).as_ref().map(Arc::as_ptr)
                == bytes.as_ref().map(Arc::as_ptr)
        };
        if !self.models.get(&path).is_some_and(|loaded| loaded.files.iter().all(&mut is_current)) {
            let mut files = Vec::new();
            let mut fetch = |file: &str| {
                let content = project.fetch(file);
                files.push((file.to_owned(), content.clone().and_then(Result::ok)));
                content
            };
            let bytes = fetch(&path).unwrap_or(Err(NO_FILE.into()));
            let model =
                bytes.and_then(|bytes| Model::read(&bytes, |uri| fetch_relative(&path, uri, &mut fetch)));
            self.models.insert(path.clone(), CachedModel { files, model });
        }
        self.models[&path].model.clone()
    }
}

pub(crate) const NO_FILE: &str = "there is no such file; the path starts at the project's folder";

/// Fetches the file that the glTF file at `path` refers to by the relative `uri`.
pub(crate) fn fetch_relative(
    path: &str,
    uri: &str,
    fetch: impl FnOnce(&str) -> Option<Result<Bytes, String>>,
) -> Result<Bytes, String> {
    let uri = composed(uri).replace('\\', "/");
    let beside = format!("{}{uri}", &path[..path.rfind('/').map_or(0, |slash| slash + 1)]);
    fetch(&beside).ok_or(format!("it needs the file {beside}, which does not exist"))?
}

fn unusable(what: &str, path: &Reference, cause: &str) -> Diagnostic {
    path.at.problem(format!("the {what} {} cannot be used: {cause}", path.name))
}

impl Project {
    /// Returns the parts that are found in a glTF, GLB or VRM file. The file need not be in any project.
    pub fn rig(file: impl AsRef<Path>) -> Result<Rig, ProjectError> {
        let file = file.as_ref();
        let bytes = std::fs::read(file).map_err(|error| ProjectError::Io(file.to_owned(), error))?;
        let model = Model::read(&bytes, |uri| {
            let read = std::fs::read(file.with_file_name(uri));
            read.map(Bytes::from)
                .map_err(|error| format!("it needs the file {uri}, which cannot be read: {error}"))
        });
        let character = model.and_then(|model| {
            Character::new(model, &Overrides::default()).map_err(|error| match error {
                RigError::File(cause) => cause,
                RigError::Override(problem) => problem.to_string(),
            })
        });
        character
            .map(|character| character.report())
            .map_err(|cause| ProjectError::NoCharacter(file.to_owned(), cause))
    }
}
