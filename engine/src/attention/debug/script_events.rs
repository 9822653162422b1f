//! The events that tell scripts about an agent's gaze.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::VisibleTarget;
use crate::attention::selection::look::Look;
use crate::attention::settings::personality::Personality;
use crate::base::{Datum, Name, ThingId};
use crate::components::{EngineSignal, Signal, Subscriptions};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct GazeEvents {
    in_view: BTreeMap<Name, ThingId>,
    pending: Vec<(EngineSignal, Name)>,
    reported_target: Option<Name>,
}

impl GazeEvents {
    pub(crate) fn has_any(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Returns whether a script listens for the targets that come into an agent's view or leave it.
    pub(crate) fn are_scans_heard(context: &AttentionContext<'_>) -> bool {
        let has_listener = |signal| context.inputs.subscriptions.has(context.viewer.agent.into(), signal);
        has_listener(EngineSignal::Noticed) || has_listener(EngineSignal::Lost)
    }

    pub(crate) fn note_scan_in(
        events: &mut Option<Box<Self>>,
        visible: &[VisibleTarget],
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) {
        if Self::are_scans_heard(context) {
            events.get_or_insert_default().note_scan(visible, personality, context);
        } else if let Some(events) = events {
            // The next listener must get an event for every target in view.
            events.in_view.clear();
        }
    }

    fn note_scan(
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
            self.pending.extend(
                these.keys().filter(|&name| !but_not.contains_key(name)).map(|name| (kind, name.clone())),
            );
        }
    }

    pub(crate) fn push_signals(
        &mut self,
        agent: ThingId,
        name: &Name,
        look: &Look,
        subscriptions: &Subscriptions,
        signals: &mut Vec<Signal>,
    ) {
        let mut push =
            |kind: EngineSignal, target: Option<&Name>, listener: ThingId, listener_name: &Name| {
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
                signals.push(Signal::of_engine(kind, Some(listener_name), entries));
            };
        for (kind, target) in self.pending.drain(..) {
            push(kind, Some(&target), agent, name);
        }
        if self.reported_target != look.name {
            self.reported_target.clone_from(&look.name);
            push(EngineSignal::Look, look.name.as_ref(), agent, name);
            if let Some(target) = &look.name {
                push(EngineSignal::LookedAt, Some(target), look.thing().unwrap_or(agent), target);
            }
        }
    }
}
