//! Finds problems without playing.

use super::Project;
use super::audit::Audit;
use super::cast::Cast;
use super::clip_names;
use super::library::Library;
use super::loader::Loader;
use super::paths::FileKind;
use super::scene_file::{read_agent_type, read_scene};
use crate::config::Diagnostic;
use crate::locomotion::BakeProgress;
use crate::script::Compiler;
use crate::world::Reference;

impl Project {
    /// Every problem in every file, in the order of file and line.
    pub fn check(&self) -> Vec<Diagnostic> {
        self.check_all(self.paths().filter(|path| FileKind::of(path).is_some()))
    }

    /// Every problem in one file and in all that it names.
    ///
    /// Outside the usual folders, a `.rhai` file is taken for a script, and any other for a scene
    /// unless it starts with `Personality`, `Sequence`, `Sensors`, `Plan`, `Host` or `AgentType`.
    pub fn check_file(&self, path: &str) -> Vec<Diagnostic> {
        self.check_all([path].into_iter())
    }

    fn check_all<'a>(&self, paths: impl Iterator<Item = &'a str>) -> Vec<Diagnostic> {
        let (compiler, mut library) = (Compiler::new(), Library::default());
        let mut loader = Loader::new(self, &compiler, &mut library);
        let (mut scenes, mut types, mut strays) = (Vec::new(), Vec::new(), Vec::new());
        for path in paths {
            match FileKind::of(path).unwrap_or_else(|| (self.guess_kind(path), path)) {
                (FileKind::Scene, _) => {
                    let file = read_scene(&mut self.clone(), path);
                    loader.link_scene(&file.scene);
                    let unwalkable = file.scene.blueprint().bake(&BakeProgress::default()).err();
                    loader.problems.extend(unwalkable.map(|cause| file.unwalkable(path, &cause)));
                    // A scene that was only partly read would seem to lack sensors.
                    scenes.extend(file.problems.is_empty().then_some(file.scene));
                    loader.problems.extend(file.problems);
                }
                (FileKind::AgentType, _) => match read_agent_type(self, path) {
                    Ok(spec) => {
                        loader.link_agent(&spec);
                        types.push(spec);
                    }
                    Err(problems) => loader.problems.extend(problems),
                },
                _ if loader.verdicts.contains_key(path) => {}
                (kind, name) => {
                    loader.load_from(kind, name, path.to_owned());
                    strays.push((kind, name));
                }
            }
        }
        let (mut problems, checked) = (std::mem::take(&mut loader.problems), loader.verdicts.clone());
        let all_sensors: Vec<&str> = self.names(FileKind::Sensors).collect();
        for name in &all_sensors {
            loader.load(FileKind::Sensors, name);
        }
        let mut audit = Audit::new(&library);
        scenes.iter().for_each(|scene| audit.scene(scene));
        let mut clips = Vec::new();
        for (kind, name) in checked.keys().filter_map(|path| FileKind::of(path)).chain(strays) {
            audit.file(kind, name, &all_sensors);
            clips.extend(clip_names::named_in(&library, kind, name));
        }
        problems.extend(audit.problems());

        let (mut cast, mut project) = (Cast::default(), self.clone());
        cast.gather(
            &mut project,
            scenes.iter().flat_map(|scene| scene.things.values()).chain(&types),
            [].into_iter(),
        );
        problems.extend(cast.problems.iter().cloned());
        let of_agents: Vec<_> =
            scenes.iter().flat_map(|scene| clip_names::in_scene(scene, &library, &cast.wardrobe)).collect();
        let is_listed = |clip: &Reference| {
            let here = clip.at.problem("");
            of_agents.iter().any(|listed| {
                (listed.file(), listed.line(), listed.column()) == (here.file(), here.line(), here.column())
            })
        };
        clips.retain(|clip| !is_listed(clip) && clip_names::lacking(clip, &[]).is_some());
        problems.extend(project.clips_of_nobody(&clips, &mut cast));
        problems.extend(of_agents);
        problems.into_iter().collect()
    }

    /// A script may hand a sequence or a personality to any of the project's characters.
    fn clips_of_nobody(&mut self, clips: &[&Reference], cast: &mut Cast) -> Vec<Diagnostic> {
        if clips.is_empty() {
            return Vec::new();
        }
        let paths = |kind: FileKind| self.names(kind).map(|name| kind.path(name)).collect::<Vec<_>>();
        let (scenes, types) = (paths(FileKind::Scene), paths(FileKind::AgentType));
        let mut specs: Vec<_> = types.iter().filter_map(|path| read_agent_type(self, path).ok()).collect();
        specs.extend(scenes.iter().flat_map(|path| read_scene(self, path).scene.things.into_values()));
        cast.gather(self, specs.iter(), [].into_iter());
        // A character that cannot be read may well have the clip.
        let characters: Option<Vec<_>> =
            cast.wardrobe.characters.iter().map(|(_, it)| it.as_deref()).collect();
        characters
            .iter()
            .flat_map(|all| clips.iter().filter_map(|clip| clip_names::lacking(clip, all)))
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
