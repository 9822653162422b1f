//! Reads a scene's lists of things, and the agent types that they name.

use std::collections::BTreeMap;

use super::Project;
use super::paths::FileKind;
use crate::config::{Diagnostic, Document, Fields, Kind, Settings, Value, suggest};
use crate::simulation::{Scene, ThingSpec};
use crate::world::{AnyName, Name, NameOfOther, Reference, ThingKind};

const LISTS: [(&str, &str, ThingKind); 4] = [
    ("obstacles", "Obstacle", ThingKind::Obstacle),
    ("markers", "Marker", ThingKind::Marker),
    ("targets", "Target", ThingKind::Target),
    ("agents", "Agent", ThingKind::Agent),
];

/// As much of a scene as could be read, so that the files which it names are checked as well.
#[derive(Default)]
pub(super) struct SceneFile {
    pub(super) scene: Scene,
    pub(super) problems: Vec<Diagnostic>,
    /// The paths of the agent types that it names.
    pub(super) types: Vec<String>,
}

struct Reader<'a> {
    project: &'a Project,
    /// `None` for a type that is missing or has a problem.
    types: BTreeMap<Name, Option<ThingSpec>>,
    file: SceneFile,
}

pub(super) fn read_scene(project: &Project, path: &str) -> SceneFile {
    let mut reader = Reader { project, types: BTreeMap::new(), file: SceneFile::default() };
    let source = project.source(path).map_err(|problem| vec![problem]);
    if let Err(problems) =
        source.and_then(|source| Document::read(&source, "Scene", |fields| reader.scene(fields)))
    {
        reader.file.problems.extend(problems);
    }
    reader.check_overrides();
    reader.file.types = reader.types.keys().map(|name| FileKind::AgentType.path(name)).collect();
    reader.file
}

pub(super) fn read_agent_type(project: &Project, path: &str) -> Result<ThingSpec, Vec<Diagnostic>> {
    Document::read(&project.source(path).map_err(|problem| vec![problem])?, "AgentType", |fields| {
        let mut spec = ThingSpec::new(ThingKind::Agent);
        spec.describe(fields);
        spec
    })
}

impl Reader<'_> {
    fn scene(&mut self, fields: &mut Fields<'_>) {
        self.file.scene.describe(fields);
        for (list, title, kind) in LISTS {
            for item in fields.take(list).and_then(Value::list).unwrap_or_default() {
                item.fields(title).into_iter().for_each(|fields| self.thing(fields, kind));
            }
        }
    }

    fn thing(&mut self, mut fields: Fields<'_>, kind: ThingKind) {
        let name = fields.require("name").and_then(|written| Some((AnyName.read(written)?, written)));
        let agent_type = (kind == ThingKind::Agent).then(|| NameOfOther.read(fields.take("type")?)).flatten();
        let base = agent_type.and_then(|agent_type| self.agent_type(&agent_type));
        let spec = fields.finish_into(base.unwrap_or_else(|| ThingSpec::new(kind)));
        if let Some((name, written)) = name
            && let Some(other) = self.file.scene.things.insert(name.clone(), spec)
        {
            let help = "every obstacle, marker, target and agent needs a name of its own";
            written.report(format!("there is already {} named `{name}`", other.kind), Some(help.into()));
        }
    }

    fn agent_type(&mut self, reference: &Reference) -> Option<ThingSpec> {
        let Self { project, types, file } = self;
        let known = types.entry(reference.name.clone()).or_insert_with(|| {
            let path = FileKind::AgentType.path(&reference.name);
            let missing = || Err(vec![project.missing(FileKind::AgentType, reference)]);
            let spec = if project.has(&path) { read_agent_type(project, &path) } else { missing() };
            spec.map_err(|problems| file.problems.extend(problems)).ok()
        });
        known.clone()
    }

    fn check_overrides(&mut self) {
        let things = &self.file.scene.things;
        for (agent, spec) in things {
            let Some(Reference { name, at }) = &spec.agent.gaze_override else { continue };
            if name == agent {
                self.file.problems.push(at.problem(format!("`{agent}` cannot look at itself")));
            } else if !things.contains_key(name) {
                let help = suggest(name, things.keys().map(Name::as_str));
                self.file.problems.push(
                    at.problem(format!("the scene has nothing named `{name}`")).with_optional_help(help),
                );
            }
        }
    }
}
