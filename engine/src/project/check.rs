//! Finds problems without playing.

use super::Project;
use super::audit::Audit;
use super::library::Library;
use super::loader::Loader;
use super::paths::FileKind;
use super::scene_file::{read_agent_type, read_scene};
use crate::config::Diagnostic;
use crate::locomotion::BakeProgress;
use crate::script::Compiler;

impl Project {
    /// Every problem in every file, in the order of file and line.
    pub fn check(&self) -> Vec<Diagnostic> {
        self.check_all(self.paths().filter(|path| FileKind::of(path).is_some()))
    }

    /// Every problem in one file and in all that it names.
    ///
    /// Outside the usual folders, a `.rhai` file is taken for a script, and any other for a scene
    /// unless it starts with `Personality`, `Sequence`, `Sensors`, `Plan` or `AgentType`.
    pub fn check_file(&self, path: &str) -> Vec<Diagnostic> {
        self.check_all([path].into_iter())
    }

    fn check_all<'a>(&self, paths: impl Iterator<Item = &'a str>) -> Vec<Diagnostic> {
        let (compiler, mut library) = (Compiler::new(), Library::default());
        let mut loader = Loader::new(self, &compiler, &mut library);
        let (mut scenes, mut strays) = (Vec::new(), Vec::new());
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
                    Ok(spec) => drop(loader.link_agent(&spec)),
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
        for (kind, name) in checked.keys().filter_map(|path| FileKind::of(path)).chain(strays) {
            audit.file(kind, name, &all_sensors);
        }
        problems.extend(audit.problems());
        problems.into_iter().collect()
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
            first if first.starts_with("AgentType") => FileKind::AgentType,
            _ => FileKind::Scene,
        }
    }
}
