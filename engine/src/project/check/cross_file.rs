//! Finds files that are each sound, but do not fit together.
//!
//! These problems refuse nothing, since a designer saves one file at a time: a plan may name a key
//! a moment before its sensor is written.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::{Name, Reference};
use crate::components::ThingKind;
use crate::config::{Diagnostic, suggest};
use crate::project::load::library::Library;
use crate::project::paths::FileKind;
use crate::scene::{DEFAULT_PERSONALITY, Scene, ThingSpec};
use crate::sensors::{Key, KeyKind, Scope, Site};

/// A mention of a key, with the kind that it must be if that matters.
type Need<'a> = (&'a Reference, Option<KeyKind>);

pub(crate) struct CrossFileCheck<'a> {
    library: &'a Library,
    /// The first problem at each place, by file, line and column.
    found: BTreeMap<(String, usize, usize), Diagnostic>,
}

impl<'a> CrossFileCheck<'a> {
    pub(crate) fn new(library: &'a Library) -> Self {
        Self { library, found: BTreeMap::new() }
    }

    pub(crate) fn problems(self) -> impl Iterator<Item = Diagnostic> + use<> {
        self.found.into_values()
    }

    /// Each agent's plan and moods against its own sensors.
    pub(crate) fn scene(&mut self, scene: &Scene) {
        let mut done = BTreeSet::new();
        for (name, spec) in scene.things.iter().filter(|(_, spec)| spec.kind == ThingKind::Agent) {
            let agent = &spec.agent;
            let sensors: Vec<&Name> = agent.sensors.iter().map(|named| &named.name).collect();
            // A crowd needs one look.
            if done.insert((
                sensors,
                [&agent.plan, &agent.personality].map(|file| file.as_ref().map(|named| &named.name)),
            )) {
                self.agent(name, spec, scene);
            }
        }
    }

    /// A file against all the project's sensors, whoever may come to use it.
    pub(crate) fn file(&mut self, kind: FileKind, name: &str, all_sensors: &[&str]) {
        self.host_names(kind, name);
        let Some(keys) = self.keys_in(all_sensors.iter().copied()) else { return };
        for (need, _) in self.needs_of(kind, name) {
            if keys.iter().all(|key| key.key != *need) {
                self.undefined(need, &keys, "no sensor defines");
            }
        }
    }

    fn host_names(&mut self, kind: FileKind, name: &str) {
        let Library { extensions, sequences, sensors, .. } = self.library;
        let tasks = sequences.get(name).filter(|_| kind == FileKind::Sequence).into_iter();
        for task in tasks.flat_map(|sequence| &sequence.host_tasks) {
            extensions.tasks.lacks(&task.name).into_iter().for_each(|it| self.note(task.at.problem(it)));
        }
        let keys =
            sensors.get(name).filter(|_| kind == FileKind::Sensors).into_iter().flat_map(|file| &file.keys);
        for sensor in keys.filter_map(|key| key.sense.host_sensor()) {
            extensions.lacks_sensor(&sensor.name).into_iter().for_each(|it| self.note(sensor.at.problem(it)));
        }
    }

    fn agent(&mut self, name: &Name, spec: &ThingSpec, scene: &Scene) {
        let agent = &spec.agent;
        let personality = agent.personality.as_ref().map_or(DEFAULT_PERSONALITY, |named| &named.name);
        let mut needs = self.needs_of(FileKind::Personality, personality);
        needs.extend(agent.plan.iter().flat_map(|plan| self.needs_of(FileKind::Plan, &plan.name)));
        let Some(keys) = self.keys_in(agent.sensors.iter().map(|named| named.name.as_str())) else { return };
        for (index, key) in keys.iter().enumerate() {
            if let Some(first) =
                keys[..index].iter().find(|first| first.key == key.key && !std::ptr::eq(**first, *key))
            {
                let problem =
                    key.key.at.problem(format!("`{name}` has two sensors for the key `{}`", key.key.name));
                self.note(
                    problem.with_help(format!(
                        "the one in {} is used; remove or rename one",
                        first.key.at.file()
                    )),
                );
            }
            let Some(Site::Named(site)) = key.sense.site() else { continue };
            match keys.iter().find(|other| other.key == *site && other.key != key.key) {
                Some(other) if key.scope == Scope::Global && other.scope == Scope::Local => {
                    self.note(
                        site.at
                            .problem(format!("a global key cannot rest on `{}`, which is local", site.name)),
                    );
                }
                Some(_) => needs.push((site, Some(KeyKind::Target))),
                None if scene.things.contains_key(&site.name) => {}
                None => {
                    let known = keys
                        .iter()
                        .map(|key| &key.key.name)
                        .filter(|known| **known != site.name)
                        .chain(scene.things.keys())
                        .map(Name::as_str);
                    let problem = site
                        .at
                        .problem(format!("`{}` is neither another key nor a thing in the scene", site.name));
                    self.note(problem.with_optional_help(suggest(&site.name, known)));
                }
            }
        }
        for (need, kind) in needs {
            match keys.iter().find(|key| key.key == *need).map(|key| key.sense.kind()) {
                None if kind == Some(KeyKind::Target) && scene.things.contains_key(&need.name) => {
                    let problem =
                        need.at.problem(format!("`{}` is a thing, and this needs a key", need.name));
                    self.note(
                        problem.with_help(format!(
                            "add the sensor `(key: {0:?}, sense: Place({0:?}))`",
                            need.name
                        )),
                    );
                }
                None => self.undefined(need, &keys, &format!("no sensor of `{name}` defines")),
                Some(KeyKind::World) if kind == Some(KeyKind::Target) => {
                    self.note(
                        need.at.problem(format!("`{}` is a number, and this needs a place", need.name)),
                    );
                }
                Some(KeyKind::Target) if kind == Some(KeyKind::World) => {
                    let problem =
                        need.at.problem(format!("`{}` is a place, and this needs a number", need.name));
                    self.note(problem.with_help("an action whose `target` is missing is left out by itself"));
                }
                Some(_) => {}
            }
        }
    }

    /// It also notes a plan's loose ends.
    fn needs_of(&mut self, kind: FileKind, name: &str) -> Vec<Need<'a>> {
        let library = self.library;
        match kind {
            FileKind::Plan if let Some(plan) = library.plans.get(name) => {
                plan.loose_ends().into_iter().for_each(|problem| self.note(problem));
                plan.keys().map(|(key, kind)| (key, Some(kind))).collect()
            }
            FileKind::Personality if let Some(profile) = library.personalities.get(name) => {
                let conditions = profile.moods.iter().flat_map(|mood| &mood.when);
                conditions.map(|condition| (&condition.key, Some(KeyKind::World))).collect()
            }
            FileKind::Script if let Some(program) = library.programs.get(name) => {
                program.unit.mentions.keys.iter().map(|key| (key, None)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// `None` if one of the files is broken, since it may well define the key that seems to be missing.
    fn keys_in<'n>(&self, files: impl Iterator<Item = &'n str>) -> Option<Vec<&'a Key>> {
        let files: Vec<_> = files.map(|name| self.library.sensors.get(name)).collect::<Option<_>>()?;
        Some(files.into_iter().flat_map(|file| &file.keys).collect())
    }

    fn undefined(&mut self, need: &Reference, keys: &[&Key], lead: &str) {
        let help = suggest(&need.name, keys.iter().map(|key| key.key.name.as_str()));
        let help = help.unwrap_or_else(|| {
            "define it in a file in configs/sensors/, and list that in the agent's `sensors`".into()
        });
        self.note(need.at.problem(format!("{lead} the key `{}`", need.name)).with_help(help));
    }

    fn note(&mut self, problem: Diagnostic) {
        self.found.entry((problem.file().to_owned(), problem.line(), problem.column())).or_insert(problem);
    }
}
