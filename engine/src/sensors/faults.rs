//! Problems in sensors and actions that do not stop play. Each problem is reported once.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::{Clock, Name};
use crate::config::Diagnostic;
use crate::report::{EventKind, Events};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Origin {
    Sensors(Name),
    Plan(Name),
}

/// The first fault of each key, function or action in each file.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Faults {
    errors: BTreeMap<(Origin, Name), Diagnostic>,
    warned: BTreeSet<(Origin, Name)>,
}

impl Faults {
    /// Returns the first error on each source line.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        let mut lines = BTreeSet::new();
        self.errors.values().filter(move |problem| lines.insert(problem.place()))
    }

    pub(crate) fn forget(&mut self, is_mended: impl Fn(&Origin) -> bool) {
        self.errors.retain(|(origin, _), _| !is_mended(origin));
        self.warned.retain(|(origin, _)| !is_mended(origin));
    }

    pub(crate) fn warn_once(
        &mut self,
        origin: Origin,
        part: &Name,
        warning: Diagnostic,
        events: &mut Events,
        clock: Clock,
    ) {
        if self.warned.insert((origin, part.clone())) {
            events.push(clock, EventKind::Warning(warning.into_warning()));
        }
    }

    pub(crate) fn report_once(
        &mut self,
        origin: Origin,
        part: &Name,
        problem: Diagnostic,
        events: &mut Events,
        clock: Clock,
    ) {
        let place = (origin, part.clone());
        if !self.errors.contains_key(&place) {
            if self.iter().all(|known| known.place() != problem.place()) {
                events.push(clock, EventKind::Error(problem.clone()));
            }
            self.errors.insert(place, problem);
        }
    }
}
