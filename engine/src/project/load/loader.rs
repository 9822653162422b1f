//! Loads the files that scenes name, with all that they extend, import and name in turn.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::library::Library;
use super::tuning::Tuned;
use crate::base::{FileName, Fingerprint, Mentions, Name, Reference};
use crate::components::ThingKind;
use crate::config::{Diagnostic, Document};
use crate::planner::Plan;
use crate::project::Project;
use crate::project::paths::FileKind;
use crate::scene::{DEFAULT_PERSONALITY, Scene, ThingSpec};
use crate::script::{Compiler, Program, Unit};
use crate::sensors::{Key, Profile, Sensors};
use crate::simulation::Extensions;
use crate::tasks::Sequence;

/// The most files that may extend or import one another in a row.
const MAX_CHAIN_LENGTH: usize = 64;
const MAX_REPORTED_MISSING: usize = 500;

/// One pass over a project's files. A file enters the library if that file and all its dependencies are free of
/// problems.
pub(crate) struct Loader<'a> {
    project: &'a Project,
    compiler: &'a Compiler,
    pub(crate) library: &'a mut Library,
    /// Whether each file that has been loaded so far is good, by path.
    pub(crate) validity: BTreeMap<String, bool>,
    pub(crate) problems: BTreeSet<Diagnostic>,
    /// Each script loaded so far that could be parsed, whether or not it is good.
    pub(crate) units: BTreeMap<Name, Arc<Unit>>,
    /// The locations that have already been reported for naming a missing file. A crowd's members share one
    /// location.
    reported_missing: BTreeSet<(String, usize)>,
    /// The files being loaded, outermost first.
    load_stack: Vec<String>,
    /// The personalities that moods name. They are loaded only when `load_stack` is empty, because such a
    /// personality may extend the very file that names it.
    moods: Vec<Reference>,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(project: &'a Project, compiler: &'a Compiler, library: &'a mut Library) -> Self {
        let mut loader = Self {
            project,
            compiler,
            library,
            validity: BTreeMap::new(),
            problems: BTreeSet::new(),
            units: BTreeMap::new(),
            reported_missing: BTreeSet::new(),
            load_stack: Vec::new(),
            moods: Vec::new(),
        };
        // Scripts are checked against the stand-ins, so the stand-ins are loaded first.
        loader.library.stand_ins.retain(|name, _| project.has(&FileKind::StandIns.path(name)));
        for name in project.names(FileKind::StandIns) {
            loader.load(FileKind::StandIns, name);
        }
        let layers = loader.library.stand_ins.values().chain([&project.extensions]);
        loader.library.extensions = layers.fold(Extensions::default(), Extensions::overlaid);
        loader
    }

    /// Loads all the files that a scene names. Returns whether each file has a good version, new or old.
    pub(crate) fn link_scene(&mut self, scene: &Scene) -> bool {
        let agents = scene.specs().filter(|spec| spec.kind == ThingKind::Agent);
        let unplayable = agents.filter(|spec| !self.link_agent(spec)).count();
        self.link(FileKind::Script, scene.script.as_ref()) && unplayable == 0
    }

    pub(crate) fn link_agent(&mut self, spec: &ThingSpec) -> bool {
        let agent = &spec.agent;
        let has_personality = match &agent.personality {
            Some(named) => self.link(FileKind::Personality, Some(named)),
            None => {
                self.load(FileKind::Personality, DEFAULT_PERSONALITY)
                    || self.library.has(FileKind::Personality, DEFAULT_PERSONALITY)
            }
        };
        // `&` does not short-circuit, so every problem is found.
        has_personality
            & self.link(FileKind::Script, agent.script.as_ref())
            & self.link(FileKind::Sequence, agent.sequence.as_ref())
            & self.link(FileKind::Plan, agent.plan.as_ref())
            & (agent.sensors.iter().filter(|named| !self.link(FileKind::Sensors, Some(named))).count() == 0)
    }

    /// Reports a file that is named and does not exist.
    pub(crate) fn require(&mut self, kind: FileKind, named: &Reference) {
        if !self.project.has(&kind.path(&named.name)) && self.reported_missing.insert(named.at.key()) {
            self.problems.insert(self.project.missing(kind, named));
        }
    }

    fn link(&mut self, kind: FileKind, named: Option<&Reference>) -> bool {
        named.is_none_or(|named| self.follow(kind, named) || self.library.has(kind, &named.name))
    }

    /// Loads a file, unless this pass has loaded it already. Returns whether the file is good.
    pub(crate) fn load(&mut self, kind: FileKind, name: &str) -> bool {
        let path = kind.path(name);
        self.validity.get(&path).copied().unwrap_or_else(|| self.load_from(kind, name, path))
    }

    pub(crate) fn load_from(&mut self, kind: FileKind, name: &str, path: String) -> bool {
        self.load_stack.push(path.clone());
        let result = match kind {
            FileKind::Script => self.script(name, &path),
            FileKind::Sequence => self.sequence(name, &path),
            FileKind::Sensors => self.sensors(name, &path),
            FileKind::Plan => self.plan(name, &path),
            FileKind::StandIns => self.stand_ins(name, &path),
            _ => self.personality(name, &path),
        };
        self.load_stack.pop();
        let good = result.map_err(|problems| self.problems.extend(problems)).is_ok();
        self.validity.insert(path, good);
        while let Some(mood) = self.moods.pop_if(|_| self.load_stack.is_empty()) {
            self.follow(FileKind::Personality, &mood);
        }
        good
    }

    /// Loads a file that another file names, and returns whether it is good. A missing file, a cycle or too long a
    /// chain is reported at the reference.
    fn follow(&mut self, kind: FileKind, reference: &Reference) -> bool {
        let path = kind.path(&reference.name);
        let is_built_in = kind == FileKind::Personality && reference.name.as_str() == DEFAULT_PERSONALITY;
        let problem = if let Some(start) = self.load_stack.iter().position(|outer| *outer == path) {
            let cycle: Vec<&str> = self.load_stack[start..]
                .iter()
                .chain([&path])
                .filter_map(|path| kind.name_in(path))
                .collect();
            let what = match kind {
                FileKind::Script => "imports",
                FileKind::Sequence => "sequences",
                _ => "`extends`",
            };
            reference.at.problem(format!("a ring of {what}: {}", cycle.join(" -> ")))
        } else if self.load_stack.len() >= MAX_CHAIN_LENGTH {
            reference
                .at
                .problem(format!("more than {MAX_CHAIN_LENGTH} files extend or import one another in a row"))
        } else if self.project.has(&path) || is_built_in {
            return self.load(kind, &reference.name);
        } else if self.reported_missing.len() < MAX_REPORTED_MISSING
            && self.reported_missing.insert(reference.at.key())
        {
            self.validity.insert(path, false);
            self.project.missing(kind, reference)
        } else {
            return false;
        };
        self.problems.insert(problem);
        false
    }

    /// Loads a personality. The list of errors is empty if the fault lies in another file, and has been reported
    /// there.
    fn personality(&mut self, name: &str, path: &str) -> Result<(), Vec<Diagnostic>> {
        let personality = if self.project.has(path) {
            let source = self.project.source(path).map_err(|problem| vec![problem])?;
            let read = Document::read(&source, "Personality", |fields| {
                let base = match fields.optional("extends", FileName) {
                    Some(parent) => self.parent(&parent),
                    None => Some(Profile::default()),
                };
                let mut personality = base.clone().unwrap_or_default();
                fields.write_over(&mut personality);
                base.map(|_| personality)
            });
            read?.ok_or(Vec::new())?
        } else {
            Profile::default()
        };
        let tuned = self.project.tuning.get(name).and_then(|tweaks| {
            Some(Tuned::open(self.project, self.library, name).ok()?.with(tweaks, self.library).profile)
        });
        let personality = tuned.unwrap_or(personality);
        let moods = personality.moods.iter().map(|mood| &mood.personality);
        let is_missing = |named: &&Reference| {
            named.name.as_str() != DEFAULT_PERSONALITY
                && !self.project.has(&FileKind::Personality.path(&named.name))
        };
        refuse_if_any(
            moods.clone().filter(is_missing).map(|named| self.project.missing(FileKind::Personality, named)),
        )?;
        self.moods.extend(moods.cloned());
        self.library.personalities.insert(name.into(), Arc::new(personality));
        Ok(())
    }

    fn parent(&mut self, parent: &Reference) -> Option<Profile> {
        let good = self.follow(FileKind::Personality, parent);
        self.library.personalities.get(&parent.name).filter(|_| good).map(|parent| Profile::clone(parent))
    }

    fn stand_ins(&mut self, name: &str, path: &str) -> Result<(), Vec<Diagnostic>> {
        let source = self.project.source(path).map_err(|problem| vec![problem])?;
        self.library.stand_ins.insert(name.into(), Document::read(&source, "Host", Extensions::read)?);
        Ok(())
    }

    fn sequence(&mut self, name: &str, path: &str) -> Result<(), Vec<Diagnostic>> {
        let sequence = match self.library.sequences.get(name) {
            Some(known) if self.library.is_current(self.project, path) => Arc::clone(known),
            _ => {
                let source = self.project.source(path).map_err(|problem| vec![problem])?;
                let mut sequence = Document::read(&source, "Sequence", Sequence::read)?;
                sequence.fingerprint = Fingerprint::of_text(source.text());
                Arc::new(sequence)
            }
        };
        if sequence.mentions.sequences.iter().filter(|other| !self.follow(FileKind::Sequence, other)).count()
            > 0
        {
            return Err(Vec::new());
        }
        if self
            .library
            .sequences
            .get(name)
            .is_none_or(|playing| !Arc::ptr_eq(playing, &sequence) && !playing.plays_as(&sequence))
        {
            self.library.sequences.insert(name.into(), sequence);
        }
        self.library.mark_current(self.project, path);
        Ok(())
    }

    fn sensors(&mut self, name: &str, path: &str) -> Result<(), Vec<Diagnostic>> {
        let source = self.project.source(path).map_err(|problem| vec![problem])?;
        let sensors = Document::read(&source, "Sensors", |fields| Sensors::read(name, fields))?;
        let program =
            self.script_with(sensors.script.as_ref(), sensors.keys.iter().flat_map(Key::functions))?;
        if let (Some(program), Some(script)) = (&program, &sensors.script) {
            let hooks = ["created", "update"].into_iter().filter(|hook| program.has_function(hook));
            refuse_if_any(hooks.filter_map(|hook| {
                program.check_function(&Reference { name: hook.into(), at: script.at.clone() }, &[])
            }))?;
        }
        self.library.sensors.put(name, source, program, |version| Sensors { version, ..sensors });
        Ok(())
    }

    fn plan(&mut self, name: &str, path: &str) -> Result<(), Vec<Diagnostic>> {
        let source = self.project.source(path).map_err(|problem| vec![problem])?;
        let mut plan = Document::read(&source, "Plan", |fields| Plan::read(name, fields))?;
        let functions = plan.actions.iter().map(|action| (&action.name, ["target"].as_slice()));
        let program = self.script_with(plan.script.as_ref(), functions)?;
        self.library.plans.put(name, source, program, |version| {
            plan.version = version;
            plan
        });
        Ok(())
    }

    /// Loads the script that a file names. The script must have each of `functions`, with at most the listed
    /// parameters.
    fn script_with<'r>(
        &mut self,
        script: Option<&Reference>,
        functions: impl Iterator<Item = (&'r Reference, &'static [&'static str])>,
    ) -> Result<Option<Arc<Program>>, Vec<Diagnostic>> {
        let Some(script) = script else { return Ok(None) };
        self.follow(FileKind::Script, script);
        let program = self.library.programs.get(&script.name).ok_or(Vec::new())?;
        refuse_if_any(functions.filter_map(|(function, offered)| program.check_function(function, offered)))?;
        Ok(Some(Arc::clone(program)))
    }

    fn script(&mut self, name: &str, path: &str) -> Result<(), Vec<Diagnostic>> {
        let source = self.project.source(path).map_err(|problem| vec![problem])?;
        let known = self
            .library
            .programs
            .get(name)
            .map(|it| Arc::clone(&it.unit))
            .filter(|it| it.is_built_from(&source));
        let unit = known.map_or_else(|| self.compiler.compile(&source).map(Arc::new), Ok)?;
        self.units.insert(name.into(), Arc::clone(&unit));
        let Mentions { imports, personalities, sequences, .. } = &unit.mentions;
        let good_imports: Vec<_> =
            imports.iter().filter(|import| self.follow(FileKind::Script, import)).collect();
        let named = (personalities.iter().map(|named| (FileKind::Personality, named)))
            .chain(sequences.iter().map(|named| (FileKind::Sequence, named)));
        let is_supplied = named.filter(|&(kind, named)| !self.link(kind, Some(named))).count() == 0
            && good_imports.len() == imports.len();
        let programs = &mut self.library.programs;
        let imported =
            |import: &Reference| Some((import.name.clone(), Arc::clone(programs.get(&import.name)?)));
        let imports = good_imports.into_iter().filter_map(imported).collect();
        // An unchanged program keeps the same `Arc`, which tells its running scripts not to restart.
        if !programs.get(name).is_some_and(|program| program.is_built_from(&unit, &imports)) {
            let program = self.compiler.link(Arc::clone(&unit), imports, &self.library.extensions)?;
            if is_supplied {
                programs.insert(name.into(), Arc::new(program));
            }
        }
        if is_supplied { Ok(()) } else { Err(Vec::new()) }
    }
}

fn refuse_if_any(problems: impl Iterator<Item = Diagnostic>) -> Result<(), Vec<Diagnostic>> {
    let problems: Vec<Diagnostic> = problems.collect();
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}
