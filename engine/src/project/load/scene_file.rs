//! Reads a scene's lists of things, and the agent types that they name.

use std::collections::BTreeMap;

use super::level::{build_ground, unusable};
use crate::base::{AnyName, FileName, Name, Reference};
use crate::components::ThingKind;
use crate::config::{Diagnostic, Document, Fields, Location, Settings, Value, ValueParser};
use crate::navigation::BodySize;
use crate::project::Project;
use crate::project::paths::FileKind;
use crate::scene::{Crowd, CrowdEntry, Scene, ThingSpec};
use crate::simulation::MAX_THINGS;
use crate::spatial::{Ground, GroundSpec};

const LISTS: [(&str, &str, ThingKind); 4] = [
    ("obstacles", "Obstacle", ThingKind::Obstacle),
    ("markers", "Marker", ThingKind::Marker),
    ("targets", "Target", ThingKind::Target),
    ("agents", "Agent", ThingKind::Agent),
];

/// As much of a scene as could be read, so that the files which the scene names are checked as well.
#[derive(Default)]
pub(crate) struct SceneFile {
    pub(crate) scene: Scene,
    pub(crate) problems: Vec<Diagnostic>,
    /// The paths of the agent types and the level that the scene names.
    pub(crate) parts: Vec<String>,
    ground_at: Option<Location>,
}

impl SceneFile {
    pub(crate) fn empty() -> Self {
        Self {
            scene: Scene { ground: GroundSpec::Host, built_ground: Ground::Host, ..Scene::default() },
            ..Self::default()
        }
    }

    /// Returns the problem for a navmesh that could not be baked.
    pub(crate) fn unwalkable(&self, path: &str, cause: &str) -> Diagnostic {
        let message = format!("the ground cannot be used: {cause}");
        match (&self.scene.ground, &self.ground_at) {
            (GroundSpec::Mesh { path, .. }, _) => unusable(path, cause),
            (_, Some(at)) => at.problem(message),
            _ => Diagnostic::in_file(path, message),
        }
    }
}

struct SceneReader<'a> {
    project: &'a Project,
    /// The agent types that have been read, by name. The value is `None` for a type that is missing or has a
    /// problem.
    types: BTreeMap<Name, Option<ThingSpec>>,
    /// The location of each thing's name. A crowd's members have no entry.
    written_at: BTreeMap<Name, Location>,
    file: SceneFile,
}

pub(crate) fn read_scene(project: &mut Project, path: &str) -> SceneFile {
    let mut reader = SceneReader {
        project,
        types: BTreeMap::new(),
        written_at: BTreeMap::new(),
        file: SceneFile::default(),
    };
    let source = project.source(path).map_err(|problem| vec![problem]);
    if let Err(problems) =
        source.and_then(|source| Document::read(&source, "Scene", |fields| reader.scene(fields)))
    {
        reader.file.problems.extend(problems);
    }
    reader.check_overrides();
    reader.file.problems.extend(reader.file.scene.check_parents());
    let SceneReader { types, written_at, mut file, .. } = reader;
    file.parts = types.keys().map(|name| FileKind::AgentType.path(name)).collect();
    match build_ground(project, &file.scene.ground, &mut file.parts) {
        Ok(ground) => file.scene.built_ground = ground,
        Err(problem) => file.problems.push(problem),
    }
    // A map that is built in one go takes little more than half the memory.
    file.scene.things = std::mem::take(&mut file.scene.things).into_iter().collect();
    for spec in file.scene.things.values_mut() {
        spec.set_on(&file.scene.built_ground);
    }
    file.scene.misplacements = file.scene.find_misplacements(&written_at);
    file
}

pub(crate) fn read_agent_type(project: &Project, path: &str) -> Result<ThingSpec, Vec<Diagnostic>> {
    Document::read(&project.source(path).map_err(|problem| vec![problem])?, "AgentType", |fields| {
        ThingSpec::new(ThingKind::Agent).overwritten_by(fields)
    })
}

impl SceneReader<'_> {
    fn scene(&mut self, fields: &mut Fields<'_>) {
        self.file.scene.describe(fields);
        self.file.ground_at = fields.peek("ground").map(Value::location);
        for (list, title, kind) in LISTS {
            for mut fields in fields.entries(list, title) {
                let (name, spec) = self.thing(&mut fields, kind);
                if let Some((name, written)) = name {
                    self.written_at.insert(name.clone(), written.location());
                    self.note_size(&name, &spec, written);
                    self.insert(name, spec, written);
                }
                fields.finish();
            }
        }
        for mut fields in fields.entries("crowds", "Crowd") {
            let (name, model) = self.thing(&mut fields, ThingKind::Agent);
            let has_yaw = fields.has("yaw");
            if model.parent.is_some() {
                fields.refuse("parent", "a crowd cannot have a `parent`", "list its members as `agents`");
            }
            let crowd = fields.finish_into(Crowd::default());
            let Some((name, written)) = name else { continue };
            let entry = CrowdEntry {
                name,
                written_at: written.location(),
                crowd,
                centre: model.at,
                body: model.body_size().unwrap_or_default(),
                has_yaw,
            };
            if let Some(first) = entry.member_names().next() {
                self.note_size(&first, &model, written);
            }
            for name in entry.member_names() {
                if !self.insert(name, model.as_member(), written) {
                    break;
                }
            }
            self.file.scene.crowds.push(entry);
        }
    }

    fn thing<'d>(
        &mut self,
        fields: &mut Fields<'d>,
        kind: ThingKind,
    ) -> (Option<(Name, Value<'d>)>, ThingSpec) {
        let name = fields.require("name").and_then(|written| Some((AnyName.read(written)?, written)));
        let agent_type = (kind == ThingKind::Agent).then(|| fields.optional("type", FileName)).flatten();
        let base = agent_type.and_then(|agent_type| self.agent_type(&agent_type));
        (name, base.unwrap_or_else(|| ThingSpec::new(kind)).overwritten_by(fields))
    }

    fn note_size(&mut self, name: &Name, spec: &ThingSpec, written: Value<'_>) {
        if spec.body_size().is_some_and(|body| body != BodySize::HUMAN) {
            self.file.scene.odd_sized.push((name.clone(), written.location()));
        }
    }

    /// Adds a thing to the scene. Returns whether there was room, and the name was free.
    fn insert(&mut self, name: Name, spec: ThingSpec, written: Value<'_>) -> bool {
        if self.file.scene.things.len() >= MAX_THINGS {
            let help = "lower the `count` of its crowds, or share it between several scenes";
            written.report(format!("the scene has more than {MAX_THINGS} things"), Some(help.into()));
            return false;
        }
        let Some(other) = self.file.scene.things.insert(name.clone(), spec) else { return true };
        let help = "every obstacle, marker, target and agent needs a name of its own";
        written.report(format!("there is already {} named `{name}`", other.kind), Some(help.into()));
        false
    }

    fn agent_type(&mut self, reference: &Reference) -> Option<ThingSpec> {
        let Self { project, types, file, .. } = self;
        let known = types.entry(reference.name.clone()).or_insert_with(|| {
            let path = FileKind::AgentType.path(&reference.name);
            let missing = || Err(vec![project.missing(FileKind::AgentType, reference)]);
            let spec = if project.has(&path) { read_agent_type(project, &path) } else { missing() };
            spec.map_err(|problems| file.problems.extend(problems)).ok()
        });
        known.clone()
    }

    fn check_overrides(&mut self) {
        for (agent, spec) in &self.file.scene.things {
            let Some(reference @ Reference { name, at }) = &spec.agent.gaze_override else { continue };
            if name == agent {
                self.file.problems.push(at.problem(format!("`{agent}` cannot look at itself")));
            } else {
                self.file.problems.extend(self.file.scene.look_up(reference).err());
            }
        }
    }
}
