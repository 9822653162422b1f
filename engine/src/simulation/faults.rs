//! Problems in sensors and actions, which play goes on through. Each is reported once.

use std::collections::BTreeMap;

use super::Simulation;
use crate::config::Diagnostic;
use crate::world::{EventKind, Name};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    Sensors(Name),
    #[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripted actions fail"))]
    Plan(Name),
}

/// The first of each key, function or action in each file.
#[derive(Default)]
pub(crate) struct Faults(BTreeMap<(Origin, Name), Diagnostic>);

impl Faults {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.values()
    }

    pub(super) fn forget(&mut self, is_mended: impl Fn(&Origin) -> bool) {
        self.0.retain(|(origin, _), _| !is_mended(origin));
    }
}

impl Simulation {
    pub(crate) fn fault(&mut self, origin: Origin, part: &Name, problem: Diagnostic) {
        let place = (origin, part.clone());
        if !self.faults.0.contains_key(&place) {
            if self.faults.iter().all(|known| *known != problem) {
                self.report(EventKind::Error(problem.clone()));
            }
            self.faults.0.insert(place, problem);
        }
    }
}
