//! One agent's full attention update, whatever controls its head.

use super::automatic::update_automatic_gaze;
use super::choice::median_hold;
use super::components::Attention;
use crate::attention::context::AttentionContext;
use crate::attention::controls::HeadOwner;
use crate::attention::debug::trace::DecisionTrace;
use crate::attention::perception::viewer::REACHABLE;
use crate::attention::selection::change_detector::ChangeDetector;
use crate::attention::selection::look::Look;
use crate::base::{Angles, Rng, Tick};
use crate::components::{DirectedLook, Focus, ObservedGaze};
use crate::report::{Cue, Reason};

/// The seconds that a cross-fade between gaze and a game's own animation takes.
const CROSS_FADE_SECONDS: f32 = 0.25;

/// Updates one agent's attention. Returns the agent's focus, unless the agent is idle, and whether there is anything to
/// publish to other agents, scripts or the log.
pub(in crate::attention) fn update(
    agent: &mut Attention<'_>,
    owner: HeadOwner,
    context: &AttentionContext<'_>,
) -> (Option<Focus>, bool) {
    let mut before = agent.head.owner.replace(owner);
    if let HeadOwner::Glance(glance) = owner {
        if before != Some(owner) {
            begin_glance(agent, before, glance, context);
        }
    } else if let Some(interrupted) = agent.head.before_glance.take() {
        (before, *agent.look) = *interrupted;
        agent.schedule.begin_hold(context.inputs.clock);
        agent.outbox.decision = Some(DecisionTrace::default());
    }
    let has_blend_weight = !matches!(owner, HeadOwner::Nobody | HeadOwner::Animation { is_hosts: true });
    let fading =
        if before.is_some() { context.inputs.clock.seconds_per_tick() / CROSS_FADE_SECONDS } else { 1.0 };
    agent.head.blend_weight =
        (agent.head.blend_weight + if has_blend_weight { fading } else { -fading }).clamp(0.0, 1.0);
    agent.selection.path_seen =
        context.viewer.walking.then(|| agent.selection.path_seen.unwrap_or(context.inputs.clock.now()));
    if owner == HeadOwner::Automatic {
        update_automatic_gaze(agent, before.is_some_and(|before| before != owner), context);
    } else if before != Some(owner) && !matches!(owner, HeadOwner::Glance(_)) {
        hand_over(agent, owner, context);
    }
    if context.is_slow_update {
        agent.social_gaze.watchers.clear();
    }

    let anchor = agent.look.anchor(context.world_view);
    let really_looks = anchor.is_some_and(|anchor| REACHABLE.contains(anchor.point, context.viewer));
    let watched = agent.look.thing().filter(|_| really_looks);
    if watched != agent.memory.watched() {
        let watched = watched.and_then(|thing| Some((thing, context.world_view.importance(thing)?)));
        agent.memory.watch(watched, agent.personality, context.inputs.clock);
    }
    let has_events = update_observed_gaze(agent, really_looks, context) | agent.outbox.decision.is_some();
    let focus = match owner {
        HeadOwner::Animation { is_hosts } => {
            let kept = agent.head.before_animation.as_ref().filter(|_| !is_hosts);
            Some(Focus::Yielded(kept.and_then(|look| look.anchor(context.world_view))))
        }
        _ => anchor.map(Focus::On),
    };
    (focus, has_events || agent.outbox.events.as_ref().is_some_and(|events| events.has_any()))
}

/// Returns the first tick in which one of the agent's timers runs out.
pub(super) fn next_due(agent: &Attention<'_>, context: &AttentionContext<'_>) -> Tick {
    let clock = context.inputs.clock;
    let pending_choice = agent.selection.pending_choice.as_ref().map(|pending| pending.due);
    // A new look whose hold is already over leaves the next choice to the next tick, so the agent must not sleep.
    let just_decided = agent.outbox.decision.is_some().then(|| clock.now());
    let hold = agent.schedule.end_of_hold(median_hold(agent), clock).or(just_decided);
    let timers = [
        hold,
        pending_choice,
        agent.look.lost_at(clock),
        agent.reactions.next_due(),
        agent.social_gaze.next_due(),
    ];
    let scan = agent.schedule.next_scan(agent.personality, context.viewer.walking, clock);
    timers.into_iter().flatten().fold(scan, Tick::min)
}

/// Returns a look as other agents observe it. `really_looks` says whether the head and eyes reach the look's point.
pub(super) fn observe(
    look: &Look,
    really_looks: bool,
    before: &ObservedGaze,
    context: &AttentionContext<'_>,
) -> ObservedGaze {
    let is_averted = matches!(look.cue, Some(Cue::Pause | Cue::Avoiding)) && look.thing().is_none();
    let place = look.place.filter(|_| really_looks && look.why != Reason::Path && !is_averted);
    let since = if place == before.place { before.since } else { context.inputs.clock.now() };
    ObservedGaze { place, since, pointing: context.pointing, is_speaking: context.is_speaking }
}

/// Updates the gaze that other agents will observe. Returns whether there is a change or a reminder to publish.
fn update_observed_gaze(
    agent: &mut Attention<'_>,
    really_looks: bool,
    context: &AttentionContext<'_>,
) -> bool {
    let observed_gaze = observe(agent.look, really_looks, &agent.outbox.observed_gaze, context);
    agent.outbox.watched_agent =
        observed_gaze.thing().filter(|&thing| agent.social_gaze.is_reminder_due(thing, context));
    let has_changed = agent.outbox.observed_gaze != observed_gaze;
    agent.outbox.observed_gaze = observed_gaze;
    has_changed | agent.outbox.watched_agent.is_some()
}

/// Starts a glance, and keeps what it interrupts. The agent's memory and its pending reactions are left as they are.
fn begin_glance(
    agent: &mut Attention<'_>,
    before: Option<HeadOwner>,
    glance: DirectedLook,
    context: &AttentionContext<'_>,
) {
    let look = directed_look(glance, agent.look, &mut agent.social_gaze.random, context);
    let interrupted = std::mem::replace(agent.look, look);
    agent.head.before_glance.get_or_insert_with(|| Box::new((before, interrupted)));
    agent.look.measure_spread(context);
    agent.outbox.decision = Some(DecisionTrace::default());
    agent.selection.pending_choice = None;
}

fn directed_look(
    DirectedLook { place, style }: DirectedLook,
    before: &Look,
    random: &mut Rng,
    context: &AttentionContext<'_>,
) -> Look {
    let AttentionContext { viewer, world_view, .. } = *context;
    let mut look = if let Some(place) = place {
        let name = place.thing().and_then(|thing| world_view.name(thing));
        Look::new(Reason::Override, Some(place), name.cloned(), context.inputs.clock)
    } else {
        // An agent that is already looking aside turns from its partner, and not back towards the partner.
        let watched =
            before.thing().or(context.partners.first().copied()).and_then(|it| world_view.locate(it));
        let ahead = || viewer.eyes + viewer.direction(Angles::default());
        let from = watched.or_else(|| before.point(world_view)).unwrap_or_else(ahead);
        Look::away_from_point(from, Cue::Avoiding, context, random)
    };
    look.why = Reason::Override;
    look.style = style;
    look
}

/// Returns the look with which an owner other than automatic gaze takes the head.
pub(super) fn look_of(
    owner: HeadOwner,
    before: &Look,
    random: &mut Rng,
    context: &AttentionContext<'_>,
) -> Look {
    let unaimed = |why| Look::new(why, None, None, context.inputs.clock);
    match owner {
        HeadOwner::Directed(directed) | HeadOwner::Glance(directed) => {
            directed_look(directed, before, random, context)
        }
        HeadOwner::Animation { .. } => unaimed(Reason::Animation),
        HeadOwner::Nobody | HeadOwner::Automatic => unaimed(Reason::GazeOff),
    }
}

fn hand_over(agent: &mut Attention<'_>, owner: HeadOwner, context: &AttentionContext<'_>) {
    let look = look_of(owner, agent.look, &mut agent.social_gaze.random, context);
    let why = look.why;
    let before = std::mem::replace(agent.look, look);
    agent.head.before_animation =
        (why == Reason::Animation && before.why != Reason::Path).then(|| Box::new(before));
    agent.outbox.decision = Some(DecisionTrace::default());
    agent.selection.pending_choice = None;
    agent.look.measure_spread(context);
    agent.reactions.drop_pending();
    agent.social_gaze.drop_pending();
    *agent.change_detector = ChangeDetector::default();
    agent.memory.lose_sight();
}
