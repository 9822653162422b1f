//! Publishes each tick's looks to scripts, to the event log and to other agents.

use hecs::World;
use rustc_hash::FxHashSet;

use super::context::AttentionContext;
use super::debug::script_events::GazeEvents;
use super::debug::trace::DecisionTrace;
use super::selection::look::Look;
use super::social::social_gaze::SocialGaze;
use crate::base::{Clock, PREFETCH_DISTANCE, ThingId, prefetch};
use crate::components::{EngineSignal, ObservedGaze, Signal};
use crate::report::{EventKind, Events};

/// What one agent's update has to publish. Agents are updated in parallel, so the publishing is done afterwards.
pub(crate) struct GazeNews {
    pub(crate) agent: ThingId,
    pub(super) observed_gaze: ObservedGaze,
    /// The agent that is to be told that this agent looks at it.
    pub(super) watched_agent: Option<ThingId>,
    /// The event for a new look, with the thing that is looked at.
    pub(super) event: Option<(EventKind, Option<ThingId>)>,
    pub(super) signals: Vec<Signal>,
}

impl GazeNews {
    /// `decision` is the trace of the look, if the look is new.
    pub(super) fn new(
        observed_gaze: ObservedGaze,
        look: &Look,
        decision: Option<DecisionTrace>,
        script_events: &mut Option<Box<GazeEvents>>,
        context: &AttentionContext<'_>,
    ) -> Self {
        let agent = ThingId::from(context.viewer.agent);
        let mut news = Self { agent, observed_gaze, watched_agent: None, event: None, signals: Vec::new() };
        let Some(name) = context.world_view.name(agent) else { return news };
        let subscriptions = context.inputs.subscriptions;
        if script_events.is_some()
            || subscriptions.has_any(EngineSignal::Look)
            || subscriptions.has_any(EngineSignal::LookedAt)
        {
            script_events.get_or_insert_default().push_signals(
                agent,
                name,
                look,
                subscriptions,
                &mut news.signals,
            );
        }
        news.event = decision.filter(|_| context.inputs.reports_looks).map(|DecisionTrace(trace)| {
            let (candidates, path) = trace
                .map(|decision| (decision.candidates.clone(), decision.path.as_ref().map(|path| path.0)))
                .unwrap_or_default();
            let Look { why, cue, .. } = *look;
            (
                EventKind::Look { agent: name.clone(), at: look.name.clone(), why, cue, candidates, path },
                look.thing(),
            )
        });
        news
    }
}

/// Those who are told of looks, apart from the agents.
pub(crate) struct Audience<'a> {
    pub(crate) events: &'a mut Events,
    pub(crate) signals: &'a mut Vec<Signal>,
    /// The agents that are speaking.
    pub(crate) speakers: &'a mut FxHashSet<ThingId>,
}

/// Publishes the news in order. Other agents read it in the next tick. Returns the agents that have begun to speak.
pub(crate) fn publish(
    world: &World,
    mut news: Vec<GazeNews>,
    audience: Audience<'_>,
    clock: Clock,
) -> Vec<ThingId> {
    let mut new_speakers = Vec::new();
    let mut observed_gazes = world.view::<&mut ObservedGaze>();
    let mut social_gazes = world.view::<&mut SocialGaze>();
    for index in 0..news.len() {
        if let Some(later) =
            news.get(index + PREFETCH_DISTANCE).and_then(|it| observed_gazes.get_mut(it.agent.0))
        {
            prefetch(later);
        }
        let GazeNews { agent, observed_gaze, watched_agent, event, signals } = &mut news[index];
        let Some(published) = observed_gazes.get_mut(agent.0) else { continue };
        match (std::mem::replace(published, *observed_gaze).is_speaking, observed_gaze.is_speaking) {
            (false, true) => new_speakers.push(*agent),
            (true, false) => _ = audience.speakers.remove(agent),
            _ => {}
        }
        audience.signals.append(signals);
        if let Some((event, at)) = event.take() {
            audience.events.push_about(clock, [Some(*agent), at], event);
        }
        if let Some(watched) = watched_agent.and_then(|thing| social_gazes.get_mut(thing.0)) {
            watched.watchers.push(*agent);
        }
    }
    audience.speakers.extend(&new_speakers);
    new_speakers
}
