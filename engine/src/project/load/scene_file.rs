//! Reads a scene's lists of things, and the agent types that they name.

use std::collections::BTreeMap;

use super::level::{build_ground, unusable};
use crate::base::{AnyName, FileName, Name, Reference, variant_of};
use crate::components::ThingKind;
use crate::config::{Diagnostic, Document, Fields, Location, Settings, Value, ValueParser, shuffled};
use crate::navigation::BodySize;
use crate::project::Project;
use crate::project::paths::FileKind;
use crate::scene::{Crowd, CrowdEntry, Scene, ThingSpec};
use crate::simulation::MAX_THINGS;
use crate::spatial::{Ground, GroundSpec};

const LISTS: [(&str, &str, ThingKind); 5] = [
    ("obstacles", "Obstacle", ThingKind::Obstacle),
    ("markers", "Marker", ThingKind::Marker),
    ("zones", "Zone", ThingKind::Zone),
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
    /// The variants of the agent types that have been read, by name. The value is `None` for a type that is missing or has a
    /// problem.
    types: BTreeMap<Name, Option<Vec<ThingSpec>>>,
    /// The seed that replaces the scene's own.
    seed: Option<u64>,
    /// The location of each thing's name. A crowd's members have no entry.
    written_at: BTreeMap<Name, Location>,
    file: SceneFile,
}

/// Reads a scene. `seed` replaces the scene's own seed, by which each thing picks its variant.
pub(crate) fn read_scene(project: &mut Project, path: &str, seed: Option<u64>) -> SceneFile {
    let mut reader = SceneReader {
        project,
        types: BTreeMap::new(),
        seed,
        written_at: BTreeMap::new(),
        file: SceneFile::default(),
    };
    let source = project.source(path).map_err(|problem| vec![problem]);
    if let Err(problems) =
        source.and_then(|source| Document::read(&source, "Scene", |fields| reader.scene(fields)))
    {
        reader.file.problems.extend(problems);
    }
    reader.file.problems.extend(reader.file.scene.check_references());
    reader.file.problems.extend(reader.file.scene.check_parents());
    let SceneReader { types, written_at, mut file, .. } = reader;
    file.parts = types.keys().map(|name| FileKind::AgentType.path(name)).collect();
    match build_ground(project, &file.scene.ground, &mut file.parts) {
        Ok(built) => (file.scene.built_ground, file.scene.ground_warnings) = built,
        Err(problem) => file.problems.push(problem),
    }

    for spec in file.scene.things.values_mut() {
        spec.set_on(&file.scene.built_ground);
    }
    file.scene.misplacements = file.scene.find_misplacements(&written_at);
    file
}

/// Returns the variants of an agent type, of which there is at least one.
pub(crate) fn read_agent_type(project: &Project, path: &str) -> Result<Vec<ThingSpec>, Vec<Diagnostic>> {
    Document::read(&project.source(path).map_err(|problem| vec![problem])?, "AgentType", |fields| {
        fields.variants(|_, fields| ThingSpec::new(ThingKind::Agent).overwritten_by(fields))
    })
}

impl SceneReader<'_> {
    fn scene(&mut self, fields: &mut Fields<'_>) {
        self.file.scene.describe(fields);
        self.file.ground_at = fields.peek("ground").map(Value::location);
        for (list, title, kind) in LISTS {
            for mut fields in fields.entries(list, title) {
                let name = read_name(&mut fields);
                let variants = fields.variants(|index, fields| {
                    // A lone agent needs only its own variant of its type.
                    let own = |count| name.as_ref().map_or(0, |(name, _)| self.variant_of(name, count));
                    let index = own(usize::from(u8::MAX) + 1) as u8 ^ index;
                    self.thing(fields, kind, index).0
                });
                if let Some((name, written)) = name {
                    let spec = variants[self.variant_of(&name, variants.len())].clone();
                    self.keep_for_checks(variants);
                    self.written_at.insert(name.clone(), written.location());
                    self.note_size(&name, &spec, written);
                    self.insert(name, spec, written);
                }
                fields.finish();
            }
        }
        for mut fields in fields.entries("crowds", "Crowd") {
            let name = read_name(&mut fields);
            let variants = fields.variants(|index, fields| {
                let (spec, has_varied_type) = self.thing(fields, ThingKind::Agent, index);
                if has_varied_type {
                    fields.note_varied();
                }
                if spec.parent.is_some() {
                    fields.refuse("parent", "a crowd cannot have a `parent`", "list its members as `agents`");
                }
                let mut crowd = Crowd::default();
                fields.write_over(&mut crowd);
                (spec, crowd)
            });
            let (variants, mut crowds): (Vec<ThingSpec>, Vec<Crowd>) = variants.into_iter().unzip();
            let has_yaw = fields.has("yaw");
            fields.finish();
            let Some((name, written)) = name else { continue };
            let own = self.variant_of(&name, variants.len());
            let (model, crowd) = (&variants[own], crowds.swap_remove(own));
            let entry = CrowdEntry {
                name,
                written_at: written.location(),
                crowd,
                centre: model.at,
                body: model.body_size().unwrap_or_default(),
                has_yaw,
            };
            if let Some(first) = entry.member_names().next() {
                self.note_size(&first, model, written);
            }
            for name in entry.member_names() {
                let member = variants[self.variant_of(&name, variants.len())].as_member();
                if !self.insert(name, member, written) {
                    break;
                }
            }
            self.file.scene.crowds.push(entry);
            self.keep_for_checks(variants);
        }
    }

    /// Reads one variant of a thing. Also returns whether the thing has an agent type that varies.
    fn thing(&mut self, fields: &mut Fields<'_>, kind: ThingKind, variant: u8) -> (ThingSpec, bool) {
        let agent_type = (kind == ThingKind::Agent).then(|| fields.optional("type", FileName)).flatten();
        let bases = agent_type.and_then(|agent_type| self.agent_type(&agent_type)).unwrap_or_default();
        // The type's variant is shuffled, or the type's first varying value would go with the entry's first.
        let base = bases.get(usize::from(shuffled(variant, usize::from(u8::MAX))) % bases.len().max(1));
        (base.cloned().unwrap_or_else(|| ThingSpec::new(kind)).overwritten_by(fields), bases.len() > 1)
    }

    fn variant_of(&self, name: &str, count: usize) -> usize {
        variant_of(self.seed.unwrap_or(self.file.scene.seed), name, count)
    }

    /// Keeps the variants that no thing may have picked, so that the files which they name are checked under any seed.
    fn keep_for_checks(&mut self, mut variants: Vec<ThingSpec>) {
        if variants.len() > 1 {
            self.file.scene.variants.append(&mut variants);
        }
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

    fn agent_type(&mut self, reference: &Reference) -> Option<&[ThingSpec]> {
        let Self { project, types, file, .. } = self;
        let known = types.entry(reference.name.clone()).or_insert_with(|| {
            let path = FileKind::AgentType.path(&reference.name);
            let missing = || Err(vec![project.missing(FileKind::AgentType, reference)]);
            let spec = if project.has(&path) { read_agent_type(project, &path) } else { missing() };
            let variants = spec.map_err(|problems| file.problems.extend(problems)).ok()?;
            if variants.len() > 1 {
                file.scene.variants.extend_from_slice(&variants);
            }
            Some(variants)
        });
        known.as_deref()
    }
}

fn read_name<'d>(fields: &mut Fields<'d>) -> Option<(Name, Value<'d>)> {
    fields.require("name").and_then(|written| Some((AnyName.read(written)?, written)))
}
