//! Problems in sensors and actions, which play goes on through. Each is reported once.

use std::collections::{BTreeMap, BTreeSet};

use super::Simulation;
use crate::base::Name;
use crate::config::Diagnostic;
use crate::report::EventKind;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    Sensors(Name),
    Plan(Name),
}

/// The first of each key, function or action in each file.
#[derive(Default)]
pub(crate) struct Faults {
    errors: BTreeMap<(Origin, Name), Diagnostic>,
    warned: BTreeSet<(Origin, Name)>,
}

impl Faults {
    /// The first on each line.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        let mut lines = BTreeSet::new();
        self.errors.values().filter(move |problem| lines.insert(problem.place()))
    }

    pub(crate) fn forget(&mut self, is_mended: impl Fn(&Origin) -> bool) {
        self.errors.retain(|(origin, _), _| !is_mended(origin));
        self.warned.retain(|(origin, _)| !is_mended(origin));
    }
}

impl Simulation {
    pub(crate) fn warn_once(&mut self, origin: Origin, part: &Name, warning: Diagnostic) {
        if self.faults.warned.insert((origin, part.clone())) {
            self.report(EventKind::Warning(warning.into_warning()));
        }
    }

    pub(crate) fn fault(&mut self, origin: Origin, part: &Name, problem: Diagnostic) {
        let place = (origin, part.clone());
        if !self.faults.errors.contains_key(&place) {
            if self.faults.iter().all(|known| known.place() != problem.place()) {
                self.report(EventKind::Error(problem.clone()));
            }
            self.faults.errors.insert(place, problem);
        }
    }
}
