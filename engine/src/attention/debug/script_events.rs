//! What scripts are told of an agent's gaze.

use std::collections::BTreeMap;

use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::VisibleTarget;
use crate::attention::selection::look::Look;
use crate::attention::settings::personality::Personality;
use crate::base::{Datum, Name, ThingId};
use crate::components::{EngineSignal, Signal, Subscriptions};

#[derive(Default)]
pub(crate) struct GazeEvents {
    in_view: BTreeMap<Name, ThingId>,
    untold: Vec<(EngineSignal, Name)>,
    told_target: Option<Name>,
}

impl GazeEvents {
    pub(crate) fn has_any(&self) -> bool {
        !self.untold.is_empty()
    }

    /// For when nobody listens. The next listener is then told of all that is in view.
    pub(crate) fn forget_scan(&mut self) {
        self.in_view.clear();
    }

    pub(crate) fn note_scan(
        &mut self,
        visible: &[VisibleTarget],
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) {
        let AttentionContext { viewer, world_view, .. } = *context;
        let lingering = self
            .in_view
            .values()
            .copied()
            .filter(|&thing| world_view.lingers_at_edge(viewer, personality, thing));
        let things = visible.iter().map(VisibleTarget::thing).chain(lingering);
        let now = things.filter_map(|thing| Some((world_view.name(thing)?.clone(), thing))).collect();
        let before = std::mem::replace(&mut self.in_view, now);
        for (kind, these, but_not) in
            [(EngineSignal::Lost, &before, &self.in_view), (EngineSignal::Noticed, &self.in_view, &before)]
        {
            self.untold.extend(
                these.keys().filter(|&name| !but_not.contains_key(name)).map(|name| (kind, name.clone())),
            );
        }
    }

    pub(crate) fn tell(
        &mut self,
        agent: ThingId,
        name: &Name,
        look: &Look,
        subscriptions: &Subscriptions,
        signals: &mut Vec<Signal>,
    ) {
        let mut tell =
            |kind: EngineSignal, target: Option<&Name>, (listener, listener_name): (ThingId, &Name)| {
                if !subscriptions.has(listener, kind) {
                    return;
                }
                let text = |text: &str| Datum::Text(text.to_owned());
                let why = matches!(kind, EngineSignal::Look | EngineSignal::LookedAt)
                    .then(|| ("why", text(look.why.name())));
                let entries =
                    [("agent", text(name)), ("target", target.map_or(Datum::Nothing, |name| text(name)))]
                        .into_iter()
                        .chain(why);
                signals.push(Signal::of_engine(kind, listener_name, entries));
            };
        for (kind, target) in self.untold.drain(..) {
            tell(kind, Some(&target), (agent, name));
        }
        if self.told_target != look.name {
            self.told_target.clone_from(&look.name);
            tell(EngineSignal::Look, look.name.as_ref(), (agent, name));
            if let Some(target) = &look.name {
                tell(EngineSignal::LookedAt, Some(target), (look.thing().unwrap_or(agent), target));
            }
        }
    }
}
