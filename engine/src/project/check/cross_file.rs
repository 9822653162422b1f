//! Finds files that are each valid, but do not fit together.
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

/// A use of a key, with the kind that the key must have if the kind matters.
type KeyUse<'a> = (&'a Reference, Option<KeyKind>);

pub(crate) struct CrossFileCheck<'a> {
    library: &'a Library,
    /// The first problem at each position, by file, line and column.
    found: BTreeMap<(String, usize, usize), Diagnostic>,
}

impl<'a> CrossFileCheck<'a> {
    pub(crate) fn new(library: &'a Library) -> Self {
        Self { library, found: BTreeMap::new() }
    }

    pub(crate) fn problems(self) -> impl Iterator<Item = Diagnostic> + use<> {
        self.found.into_values()
    }

    /// Checks each agent's plan and moods against that agent's sensors.
    pub(crate) fn scene(&mut self, scene: &Scene) {
        let mut done = BTreeSet::new();
        for (name, spec) in scene.things.iter().filter(|(_, spec)| spec.kind == ThingKind::Agent) {
            let agent = &spec.agent;
            let sensors: Vec<&Name> = agent.sensors.iter().map(|named| &named.name).collect();
            // The members of a crowd share their files, so one check serves them all.
            if done.insert((
                sensors,
                [&agent.plan, &agent.personality].map(|file| file.as_ref().map(|named| &named.name)),
            )) {
                self.agent(name, spec, scene);
            }
        }
    }

    /// Checks a file against all the project's sensors, since any agent may come to use the file.
    pub(crate) fn file(&mut self, kind: FileKind, name: &str, all_sensors: &[&str]) {
        self.host_names(kind, name);
        let Some(keys) = self.keys_in(all_sensors.iter().copied()) else { return };
        for (key_use, _) in self.keys_used_by(kind, name) {
            if keys.iter().all(|key| key.key != *key_use) {
                self.undefined(key_use, &keys, "no sensor defines");
            }
        }
    }

    fn host_names(&mut self, kind: FileKind, name: &str) {
        let Library { extensions, sequences, sensors, .. } = self.library;
        let tasks = sequences.get(name).filter(|_| kind == FileKind::Sequence).into_iter();
        for task in tasks.flat_map(|sequence| &sequence.mentions.host_tasks) {
            if let Some(message) = extensions.tasks.lacks(&task.name) {
                self.note(task.at.problem(message));
            }
        }
        let keys =
            sensors.get(name).filter(|_| kind == FileKind::Sensors).into_iter().flat_map(|file| &file.keys);
        for sensor in keys.filter_map(|key| key.sense.host_sensor()) {
            if let Some(message) = extensions.lacks_sensor(&sensor.name) {
                self.note(sensor.at.problem(message));
            }
        }
    }

    fn agent(&mut self, name: &Name, spec: &ThingSpec, scene: &Scene) {
        let agent = &spec.agent;
        let personality = agent.personality.as_ref().map_or(DEFAULT_PERSONALITY, |named| &named.name);
        let mut key_uses = self.keys_used_by(FileKind::Personality, personality);
        key_uses.extend(agent.plan.iter().flat_map(|plan| self.keys_used_by(FileKind::Plan, &plan.name)));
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
                Some(_) => key_uses.push((site, Some(KeyKind::Target))),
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
        for (key_use, kind) in key_uses {
            match keys.iter().find(|key| key.key == *key_use).map(|key| key.sense.kind()) {
                None if kind == Some(KeyKind::Target) && scene.things.contains_key(&key_use.name) => {
                    let problem =
                        key_use.at.problem(format!("`{}` is a thing, and this needs a key", key_use.name));
                    self.note(problem.with_help(format!(
                        "add the sensor `(key: {0:?}, sense: Place({0:?}))`",
                        key_use.name
                    )));
                }
                None => self.undefined(key_use, &keys, &format!("no sensor of `{name}` defines")),
                Some(KeyKind::World) if kind == Some(KeyKind::Target) => {
                    self.note(
                        key_use.at.problem(format!("`{}` is a number, and this needs a place", key_use.name)),
                    );
                }
                Some(KeyKind::Target) if kind == Some(KeyKind::World) => {
                    let problem =
                        key_use.at.problem(format!("`{}` is a place, and this needs a number", key_use.name));
                    self.note(problem.with_help("an action whose `target` is missing is left out by itself"));
                }
                Some(_) => {}
            }
        }
    }

    /// Returns the keys that a file uses. For a plan, this also records goals and actions that lead nowhere.
    fn keys_used_by(&mut self, kind: FileKind, name: &str) -> Vec<KeyUse<'a>> {
        let library = self.library;
        match kind {
            FileKind::Plan if let Some(plan) = library.plans.get(name) => {
                for problem in plan.loose_ends() {
                    self.note(problem);
                }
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

    /// Returns the keys that the sensors files define. Returns `None` if a file is broken, since that file may well
    /// define the key that seems to be missing.
    fn keys_in<'n>(&self, files: impl Iterator<Item = &'n str>) -> Option<Vec<&'a Key>> {
        let files: Vec<_> = files.map(|name| self.library.sensors.get(name)).collect::<Option<_>>()?;
        Some(files.into_iter().flat_map(|file| &file.keys).collect())
    }

    fn undefined(&mut self, key_use: &Reference, keys: &[&Key], lead: &str) {
        let help = suggest(&key_use.name, keys.iter().map(|key| key.key.name.as_str()));
        let help = help.unwrap_or_else(|| {
            "define it in a file in configs/sensors/, and list that in the agent's `sensors`".into()
        });
        self.note(key_use.at.problem(format!("{lead} the key `{}`", key_use.name)).with_help(help));
    }

    fn note(&mut self, problem: Diagnostic) {
        self.found.entry((problem.file().to_owned(), problem.line(), problem.column())).or_insert(problem);
    }
}
