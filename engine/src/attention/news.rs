//! What scripts are told of an agent's gaze.

use std::collections::BTreeSet;

use super::look::Look;
use crate::world::{Datum, EngineSignal, Name, Signal};

#[derive(Default)]
pub(super) struct News {
    in_view: BTreeSet<Name>,
    untold: Vec<(EngineSignal, Name)>,
    told_target: Option<Name>,
}

impl News {
    pub(super) fn has_any(&self) -> bool {
        !self.untold.is_empty()
    }

    pub(super) fn note_scan<'a>(&mut self, visible: impl Iterator<Item = &'a Name>) {
        let before = std::mem::replace(&mut self.in_view, visible.cloned().collect());
        self.untold.extend(before.difference(&self.in_view).map(|name| (EngineSignal::Lost, name.clone())));
        self.untold
            .extend(self.in_view.difference(&before).map(|name| (EngineSignal::Noticed, name.clone())));
    }

    pub(super) fn tell(&mut self, agent: &Name, look: &Look, signals: &mut Vec<Signal>) {
        let mut tell = |kind: EngineSignal, target: Option<&Name>, listener: &Name| {
            let text = |text: &str| Datum::Text(text.to_owned());
            let why = matches!(kind, EngineSignal::Look | EngineSignal::LookedAt)
                .then(|| ("why", text(look.why.name())));
            let entries =
                [("agent", text(agent)), ("target", target.map_or(Datum::Nothing, |name| text(name)))]
                    .into_iter()
                    .chain(why);
            signals.push(Signal::of_engine(kind, listener, entries));
        };
        for (kind, target) in self.untold.drain(..) {
            tell(kind, Some(&target), agent);
        }
        if self.told_target != look.name {
            self.told_target.clone_from(&look.name);
            tell(EngineSignal::Look, look.name.as_ref(), agent);
            if let Some(target) = &look.name {
                tell(EngineSignal::LookedAt, Some(target), target);
            }
        }
    }
}
