//! Replaces the module `script` in a build without that feature. A scene that names a script is refused.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::{Damage, Fingerprint, Mentions, Name, Reference, Sections};
use crate::config::{Diagnostic, Source};
use crate::report::StrandReport;
use crate::sensors::{Reading, SensorCall};
use crate::simulation::{Extensions, SensorScripts, Simulation};

pub(crate) fn definitions(_: &Extensions) -> String {
    String::new()
}

/// A compiled file. This build never creates a unit or a program.
pub(crate) struct Unit {
    pub(crate) mentions: Mentions,
}

impl Unit {
    pub(crate) fn is_built_from(&self, _: &Source) -> bool {
        false
    }
}

pub(crate) struct Program {
    pub(crate) unit: Arc<Unit>,
    pub(crate) fingerprint: Fingerprint,
}

impl Program {
    pub(crate) fn is_built_from(&self, _: &Arc<Unit>, _: &BTreeMap<Name, Arc<Self>>) -> bool {
        false
    }

    pub(crate) fn check_function(&self, _: &Reference, _: &[&str]) -> Option<Diagnostic> {
        None
    }

    pub(crate) fn has_function(&self, _: &str) -> bool {
        false
    }
}

pub(crate) struct Compiler;

impl Compiler {
    pub(crate) fn new() -> Self {
        Self
    }

    pub(crate) fn compile(&self, source: &Arc<Source>) -> Result<Unit, Vec<Diagnostic>> {
        let problem = Diagnostic::in_file(source.path(), "this build of the engine cannot run scripts");
        Err(vec![problem.with_help("switch on its cargo feature `script`")])
    }

    pub(crate) fn link(
        &self,
        _: Arc<Unit>,
        _: BTreeMap<Name, Arc<Program>>,
        _: &Extensions,
    ) -> Result<Program, Vec<Diagnostic>> {
        Err(Vec::new())
    }
}

pub(crate) struct Scripts;

impl Scripts {
    pub(crate) fn new(_: &Compiler) -> Self {
        Self
    }

    pub(crate) fn assign(
        &mut self,
        _: &mut Simulation,
        _: BTreeMap<Name, Arc<Program>>,
        _: BTreeMap<Option<Name>, Name>,
        _: bool,
    ) {
    }

    pub(crate) fn set_functions(&mut self, _: BTreeMap<Name, Arc<Program>>, _: BTreeMap<Name, Arc<Program>>) {
    }

    pub(crate) fn sensors(&mut self) -> &mut dyn SensorScripts {
        self
    }

    pub(crate) fn save(&self, _: &mut Sections<'_>) {}

    pub(crate) fn loaded(&self, _: &Sections<'_>, _: &mut Simulation) -> Result<Self, Damage> {
        Ok(Self)
    }

    pub(crate) fn start_host_agent(&mut self, _: &mut Simulation, _: Name, _: Name) {}

    pub(crate) fn run_actions(&mut self, _: &mut Simulation) {}

    pub(crate) fn strand_reports(&self, _: &Name, _: &Simulation) -> Vec<StrandReport> {
        Vec::new()
    }

    pub(crate) fn is_running(&self, _: &str) -> bool {
        false
    }

    pub(crate) fn run(&mut self, simulation: &mut Simulation) {
        simulation.signals.clear();
    }

    pub(crate) fn failures(&self) -> Vec<Diagnostic> {
        Vec::new()
    }
}

impl SensorScripts for Scripts {
    fn call(&mut self, _: &mut Simulation, _: SensorCall<'_>) -> Result<Reading, Diagnostic> {
        Ok(Reading::Missing)
    }
}
