//! Loads the models that scenes name. A model that cannot be used does not stop play: its last good version, or
//! else the built-in character, replaces it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use super::model_file::{read_model, texture_warnings};
use crate::base::Reference;
use crate::config::Diagnostic;
use crate::gltf::{Bytes, Model};
use crate::project::{Project, ProjectError};
use crate::rig::{Character, CharacterDesc, ClipFile, Overrides, Rig, RigError, bounds};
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
    pub(crate) warnings: Vec<Diagnostic>,
    /// Whether each file that is in use is free of problems, by path.
    pub(crate) verdicts: BTreeMap<String, bool>,
}

struct CachedModel {
    files: Vec<(String, Option<Bytes>)>,
    model: Result<Model, String>,
}

struct CachedCharacter {
    character_desc: CharacterDesc,
    /// The character's own model, and then the model of each clip file.
    models: Vec<Model>,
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
        self.warnings.clear();
        self.verdicts.clear();
        for (spec, is_in_use) in in_use.map(|spec| (spec, true)).chain(spare.map(|spec| (spec, false))) {
            if let Some(character_desc) =
                spec.agent.character.as_ref().filter(|&it| self.model_library.character(it).is_none())
            {
                let character = self.character(project, character_desc, &known);
                let problem = character.as_ref().err().filter(|_| is_in_use);
                self.record_result(character_desc.files(), problem);
                if let Some(character) = character.as_ref().ok().filter(|_| is_in_use) {
                    let Reference { name, at } = &character_desc.path;
                    let doubts = character.doubts().map(|doubt| format!("the character {name} {doubt}"));
                    self.warnings.extend(doubts.map(|text| at.problem(text).into_warning()));
                    self.warnings.extend(texture_warnings(&character_desc.path, &character.model));
                }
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
                self.record_result([path].into_iter(), model.as_ref().err());
                if let Ok(model) = &model {
                    self.warnings.extend(texture_warnings(path, model));
                }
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

    fn record_result<'a>(
        &mut self,
        paths: impl Iterator<Item = &'a Reference>,
        problem: Option<&Diagnostic>,
    ) {
        for (file, _) in
            paths.filter_map(|path| self.models.get(path.name.as_str())).flat_map(|loaded| &loaded.files)
        {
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
        let kinds = std::iter::once("character").chain(std::iter::repeat("clip file"));
        let read = character_desc.files().zip(kinds);
        // Every file is read, even after one has failed, so that each is watched.
        let models: Vec<_> = read
            .map(|(path, what)| self.model(project, path).map_err(|cause| unusable(what, path, &cause)))
            .collect();
        let models: Vec<Model> = models.into_iter().collect::<Result<_, _>>()?;
        let character =
            match known.iter().find(|it| it.character_desc == *character_desc && it.models == models) {
                Some(same) => Arc::clone(&same.character),
                None => {
                    let paths = character_desc.files().zip(&models).skip(1);
                    let clip_files: Vec<_> = paths.map(|(path, model)| ClipFile { path, model }).collect();
                    let character = Character::new(models[0].clone(), &character_desc.overrides, &clip_files);
                    Arc::new(character.map_err(|error| match error {
                        RigError::File(cause) => unusable("character", &character_desc.path, &cause),
                        RigError::Override(problem) => problem,
                    })?)
                }
            };
        let character_desc = character_desc.clone();
        self.characters.push(CachedCharacter { character_desc, models, character: Arc::clone(&character) });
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
            let model = read_model(&path, |file| {
                let content = project.fetch(file);
                files.push((file.to_owned(), content.clone().and_then(Result::ok)));
                content
            });
            self.models.insert(path.clone(), CachedModel { files, model });
        }
        self.models[&path].model.clone()
    }
}

fn unusable(what: &str, path: &Reference, cause: &str) -> Diagnostic {
    path.at.problem(format!("the {what} {} cannot be used: {cause}", path.name))
}

impl Project {
    /// Returns the parts that are found in a glTF, GLB, VRM or FBX file. The file need not be in any project.
    pub fn rig(file: impl AsRef<Path>) -> Result<Rig, ProjectError> {
        let file = file.as_ref();
        let character = read_lone_model(file)?.and_then(|model| {
            Character::new(model, &Overrides::default(), &[]).map_err(|error| match error {
                RigError::File(cause) => cause,
                RigError::Override(problem) => problem.to_string(),
            })
        });
        character
            .map(|character| character.report())
            .map_err(|cause| ProjectError::NoCharacter(file.to_owned(), cause))
    }

    /// Returns the size of the box round a glTF, GLB, VRM, FBX or OBJ file's model, in the file's units. The file need not be in any
    /// project.
    pub fn model_size(file: impl AsRef<Path>) -> Result<Vec3, ProjectError> {
        let file = file.as_ref();
        let model = read_lone_model(file)?
            .map_err(|cause| ProjectError::Io(file.to_owned(), std::io::Error::other(cause)))?;
        let (min, max) = bounds(model.0.rest_vertices());
        Ok(max - min)
    }
}

fn read_lone_model(file: &Path) -> Result<Result<Model, String>, ProjectError> {
    let bytes = Bytes::from(std::fs::read(file).map_err(|error| ProjectError::Io(file.to_owned(), error))?);
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    Ok(read_model(&name, |path| {
        if path == name {
            Some(Ok(bytes.clone()))
        } else {
            Some(Ok(std::fs::read(file.with_file_name(path)).ok()?.into()))
        }
    }))
}
