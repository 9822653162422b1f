//! Finds problems without playing.

pub(crate) mod clips;
pub(crate) mod cross_file;
pub(crate) mod ignored_files;
pub(crate) mod names;
pub(crate) mod scene_warnings;
pub(crate) mod vocabulary;

use super::Project;
use super::load::library::Library;
use super::load::loader::Loader;
use super::load::models::ModelCache;
use super::load::scene_file::{read_agent_type, read_scene};
use super::paths::FileKind;
use crate::base::Reference;
use crate::config::Diagnostic;
use crate::navigation::BakeProgress;
use crate::scene::{Scene, ThingSpec};
use crate::script::{Compiler, definitions};
use cross_file::CrossFileCheck;
use vocabulary::Vocabulary;

/// The checked files that the library does not hold.
#[derive(Default)]
struct CheckedFiles<'a> {
    /// Each scene's path, the scene, and whether the scene is free of problems.
    scenes: Vec<(&'a str, Scene, bool)>,
    /// Each agent type's path and variants.
    types: Vec<(&'a str, Vec<ThingSpec>)>,
    /// The kind and name of each file that no file read before it had named.
    unreferenced: Vec<(FileKind, &'a str)>,
}

impl CheckedFiles<'_> {
    /// Returns the scenes that have no problems. A scene that was only partly read would seem to lack sensors and
    /// clips.
    fn valid_scenes(&self) -> impl Iterator<Item = &Scene> {
        self.scenes.iter().filter(|(.., is_valid)| *is_valid).map(|(_, scene, _)| scene)
    }
}

fn is_at_same_spot(a: &Diagnostic, b: &Diagnostic) -> bool {
    (a.place(), a.column()) == (b.place(), b.column())
}

impl Project {
    /// Returns every problem in every file, in the order of file and line. Some problems may be only
    /// [warnings](Diagnostic::is_warning).
    pub fn check(&self) -> Vec<Diagnostic> {
        self.check_all(self.paths().filter(|path| FileKind::of(path).is_some()), true)
    }

    /// Returns every problem in one file and in all the files that it names.
    ///
    /// Outside the usual folders, a `.rhai` file is taken for a script, and any other for a scene
    /// unless it starts with `Personality`, `Sequence`, `Sensors`, `Plan`, `Host` or `AgentType`.
    pub fn check_file(&self, path: &str) -> Vec<Diagnostic> {
        self.check_all([path].into_iter(), false)
    }

    /// Returns a Rhai definition file, from which editors complete and explain the engine's and the game's
    /// functions.
    pub fn definitions(&self) -> String {
        let mut library = Library::default();
        Loader::new(self, &Compiler::new(), &mut library);
        definitions(&library.extensions)
    }

    fn check_all<'a>(&self, paths: impl Iterator<Item = &'a str>, is_whole: bool) -> Vec<Diagnostic> {
        let compiler = Compiler::new();
        let mut library = Library::default();
        let mut loader = Loader::new(self, &compiler, &mut library);
        let read = self.read_all(paths, &mut loader);
        let mut problems = std::mem::take(&mut loader.problems);
        let checked = loader.validity.clone();
        // Any sensors file or script may supply a name that a checked file uses.
        for kind in [FileKind::Sensors, FileKind::Script] {
            for name in self.names(kind) {
                loader.load(kind, name);
            }
        }
        let units = loader.units;
        let files: Vec<_> = checked
            .keys()
            .filter_map(|path| FileKind::of(path))
            .chain(read.unreferenced.iter().copied())
            .collect();

        let mut cross_file = CrossFileCheck::new(&library);
        let all_sensors = self.names(FileKind::Sensors).collect::<Vec<_>>();
        for scene in read.valid_scenes() {
            cross_file.scene(scene);
        }
        for &(kind, name) in &files {
            cross_file.file(kind, name, &all_sensors);
        }
        problems.extend(cross_file.problems());
        for (path, scene, _) in &read.scenes {
            problems.extend(names::lacking(scene, path, &library, &units, |_| false));
        }
        problems.extend(read.valid_scenes().flat_map(|scene| scene_warnings::of_scene(scene, &units)));
        let scripts = files
            .iter()
            .filter(|(kind, _)| *kind == FileKind::Script)
            .filter_map(|(_, name)| units.get(*name));
        problems.extend(scripts.flat_map(|unit| unit.mentions.warnings.iter().cloned()));
        if is_whole {
            problems.extend(self.ignored_files());
        }
        problems.extend(self.check_characters(&read, &files, &library));
        // A file that could not be read may well define what seems to be missing.
        let all_are_read =
            read.scenes.iter().all(|(_, scene, is_valid)| *is_valid || !scene.things.is_empty())
                && read.types.len() == self.names(FileKind::AgentType).count()
                && self.names(FileKind::Script).all(|name| units.contains_key(name));
        if is_whole && all_are_read {
            let of_scenes = read.scenes.iter().flat_map(|(path, scene, _)| {
                let variants = scene.variants.iter().map(|spec| (None, spec, *path));
                scene.things.iter().map(|(name, spec)| (Some(name), spec, *path)).chain(variants)
            });
            let of_types =
                read.types.iter().flat_map(|(path, all)| all.iter().map(|spec| (None, spec, *path)));
            let things = of_scenes.chain(of_types).collect();
            let mut warnings =
                Vocabulary { project: self, library: &library, units: &units, things }.warnings();
            warnings.retain(|warning| problems.iter().all(|problem| !is_at_same_spot(problem, warning)));
            problems.extend(warnings);
        }
        problems.into_iter().collect()
    }

    fn read_all<'a>(
        &self,
        paths: impl Iterator<Item = &'a str>,
        loader: &mut Loader<'_>,
    ) -> CheckedFiles<'a> {
        let mut read = CheckedFiles::default();
        for path in paths {
            match FileKind::of(path).unwrap_or_else(|| (self.guess_kind(path), path)) {
                (FileKind::Scene, _) => {
                    let mut file = read_scene(&mut self.clone(), path, None);
                    loader.link_scene(&file.scene);
                    match file.scene.input().bake(&BakeProgress::default()) {
                        Ok(navmesh) if file.problems.is_empty() => {
                            loader.problems.extend(file.scene.scatter_crowds(
                                &navmesh,
                                file.scene.seed,
                                &Scene::default(),
                            ));
                        }
                        Ok(_) => {}
                        Err(cause) => {
                            loader.problems.insert(file.unwalkable(path, &cause));
                        }
                    }
                    read.scenes.push((path, file.scene, file.problems.is_empty()));
                    loader.problems.extend(file.problems);
                }
                (FileKind::AgentType, _) => match read_agent_type(self, path) {
                    Ok(variants) => {
                        for spec in &variants {
                            loader.link_agent(spec);
                        }
                        read.types.push((path, variants));
                    }
                    Err(problems) => loader.problems.extend(problems),
                },
                _ if loader.validity.contains_key(path) => {}
                (kind, name) => {
                    loader.load_from(kind, name, path.to_owned());
                    read.unreferenced.push((kind, name));
                }
            }
        }
        read
    }

    /// Checks the characters' files, and the clips that `files` expect the characters to have.
    fn check_characters(
        &self,
        read: &CheckedFiles<'_>,
        files: &[(FileKind, &str)],
        library: &Library,
    ) -> Vec<Diagnostic> {
        let mut model_cache = ModelCache::default();
        let mut project = self.clone();
        let specs = read.valid_scenes().flat_map(Scene::specs);
        model_cache.gather(
            &mut project,
            specs.chain(read.types.iter().flat_map(|(_, variants)| variants)),
            [].into_iter(),
        );
        let mut problems = [&model_cache.problems[..], &model_cache.warnings].concat();
        problems.extend(
            read.valid_scenes().flat_map(|scene| clips::in_scene(scene, library, &model_cache.model_library)),
        );
        let mut doubtful = Vec::new();
        for (named_in, lacking) in clips::CHECKS {
            let named = files.iter().flat_map(|&(kind, name)| named_in(library, kind, name));
            let is_unlisted =
                |problem: Diagnostic| problems.iter().all(|listed| !is_at_same_spot(listed, &problem));
            let named = named.filter(|it| {
                !library.extensions.names.contains(&it.name) && lacking(it, &[]).is_some_and(is_unlisted)
            });
            doubtful.extend(named.map(|it| (it, lacking)));
        }
        problems.extend(project.check_clips_against_all(&doubtful, &mut model_cache));
        problems
    }

    /// Returns a problem for each clip or expression that no character in the project has. A script may give a sequence or a
    /// personality to any character.
    fn check_clips_against_all(
        &mut self,
        clips: &[(&Reference, clips::Lacking)],
        model_cache: &mut ModelCache,
    ) -> Vec<Diagnostic> {
        if clips.is_empty() {
            return Vec::new();
        }
        let paths = |kind: FileKind| self.names(kind).map(|name| kind.path(name)).collect::<Vec<_>>();
        let scenes = paths(FileKind::Scene);
        let types = paths(FileKind::AgentType);
        let mut specs: Vec<_> =
            types.iter().filter_map(|path| read_agent_type(self, path).ok()).flatten().collect();
        for path in &scenes {
            specs.extend(read_scene(self, path, None).scene.specs().cloned());
        }
        model_cache.gather(self, specs.iter(), [].into_iter());
        // A character that cannot be read may well have the clip.
        let characters: Option<Vec<_>> =
            model_cache.model_library.characters.iter().map(|(_, it)| it.as_deref()).collect();
        characters
            .iter()
            .flat_map(|all| clips.iter().filter_map(|(clip, lacking)| lacking(clip, all)))
            .collect()
    }

    fn guess_kind(&self, path: &str) -> FileKind {
        let source = self.source(path).ok();
        let mut lines = source.iter().flat_map(|source| source.text().lines()).map(str::trim_start);
        match lines.find(|line| !line.is_empty() && !line.starts_with("//")).unwrap_or_default() {
            _ if path.ends_with(".rhai") => FileKind::Script,
            first if first.starts_with("Personality") => FileKind::Personality,
            first if first.starts_with("Sequence") => FileKind::Sequence,
            first if first.starts_with("Sensors") => FileKind::Sensors,
            first if first.starts_with("Plan(") => FileKind::Plan,
            first if first.starts_with("Host") => FileKind::StandIns,
            first if first.starts_with("AgentType") => FileKind::AgentType,
            _ => FileKind::Scene,
        }
    }
}
