//! Holds the last good version of every file that has had a good version.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::{Fingerprint, Name};
use crate::config::Source;
use crate::planner::Plan;
use crate::project::Project;
use crate::project::paths::FileKind;
use crate::script::Program;
use crate::sensors::{FileVersion, Profile, Sensors};
use crate::simulation::Extensions;
use crate::tasks::Sequence;

#[derive(Default)]
pub(crate) struct Library {
    pub(crate) personalities: BTreeMap<Name, Arc<Profile>>,
    pub(crate) programs: BTreeMap<Name, Arc<Program>>,
    pub(crate) sequences: BTreeMap<Name, Arc<Sequence>>,
    pub(crate) sensors: ScriptedFiles<Sensors>,
    pub(crate) plans: ScriptedFiles<Plan>,
    pub(crate) stand_ins: BTreeMap<Name, Extensions>,
    /// The game's own tasks, sensors and functions, which override all the stand-ins.
    pub(crate) extensions: Extensions,
    /// The bytes from which the good version of each sequence and agent type was read, by path. Such a file may have 256
    /// variants, which is too many to read again whenever some other file is saved.
    read_from: BTreeMap<String, Arc<[u8]>>,
}

impl Library {
    /// Returns whether a file is as it was when [`mark_current`](Self::mark_current) was last called for it.
    pub(crate) fn is_current(&self, project: &Project, path: &str) -> bool {
        matches!(project.content(path), Some(Ok(bytes)) if self.read_from.get(path) == Some(bytes))
    }

    pub(crate) fn mark_current(&mut self, project: &Project, path: &str) {
        if let Some(Ok(bytes)) = project.content(path) {
            self.read_from.insert(path.into(), Arc::clone(bytes));
        }
    }

    pub(crate) fn has(&self, kind: FileKind, name: &str) -> bool {
        match kind {
            FileKind::Script => self.programs.contains_key(name),
            FileKind::Sequence => self.sequences.contains_key(name),
            FileKind::Sensors => self.sensors.get(name).is_some(),
            FileKind::Plan => self.plans.get(name).is_some(),
            _ => self.personalities.contains_key(name),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.personalities.len()
            + self.programs.len()
            + self.sequences.len()
            + self.sensors.0.len()
            + self.plans.0.len()
            + self.extensions.tasks.0.len()
            + self.extensions.functions.len()
    }
}

/// The files that name script functions, each with the version of its script that has all those functions.
pub(crate) struct ScriptedFiles<T>(BTreeMap<Name, Scripted<T>>);

struct Scripted<T> {
    content: Arc<T>,
    program: Option<Arc<Program>>,
    version: FileVersion,
}

impl<T> Default for ScriptedFiles<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> ScriptedFiles<T> {
    pub(crate) fn get(&self, name: &str) -> Option<&T> {
        self.0.get(name).map(|scripted| &*scripted.content)
    }

    /// Stores a file if its text or its script has changed. An
    /// unchanged file keeps the same `Arc`, which tells its users to carry on without a restart.
    pub(crate) fn put(
        &mut self,
        name: &str,
        source: Arc<Source>,
        program: Option<Arc<Program>>,
        content: impl FnOnce(FileVersion) -> T,
    ) {
        let script = program.as_ref().map(|program| program.fingerprint);
        let version = FileVersion { text: Fingerprint::of_text(source.text()), script };
        if self.0.get(name).is_none_or(|before| before.version != version) {
            self.0.insert(name.into(), Scripted { content: Arc::new(content(version)), program, version });
        }
    }

    pub(crate) fn contents(&self) -> BTreeMap<Name, Arc<T>> {
        self.0.iter().map(|(name, scripted)| (name.clone(), Arc::clone(&scripted.content))).collect()
    }

    pub(crate) fn programs(&self) -> BTreeMap<Name, Arc<Program>> {
        self.0.iter().filter_map(|(name, scripted)| Some((name.clone(), scripted.program.clone()?))).collect()
    }
}
