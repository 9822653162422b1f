//! One update of automatic gaze. Sudden changes take priority, then social gaze, and then the ordinary pick.

use super::choice::{choose_at_once, choose_for_pause, choose_in_time, decide, median_hold};
use super::components::Attention;
use super::scan::{avoids, scan, scan_and_rank};
use crate::attention::Personality;
use crate::attention::context::AttentionContext;
use crate::attention::debug::trace::DecisionTrace;
use crate::attention::perception::viewer::{Viewer, is_within_reach};
use crate::attention::selection::capture::CaptureCause;
use crate::attention::selection::change_detector::DetectContext;
use crate::attention::selection::look::Look;
use crate::attention::social::conversation::ConversationMove;
use crate::base::Place;
use crate::report::{Cue, Reason, ScoreTerm};

pub(super) fn update_automatic_gaze(
    agent: &mut Attention<'_>,
    just_handed_back: bool,
    context: &AttentionContext<'_>,
) {
    let viewer = context.viewer;
    let clock = context.inputs.clock;

    agent.change_detector.notice(DetectContext {
        personality: agent.personality,
        memory: agent.memory,
        reactions: agent.reactions,
        context,
        sent: clock.now(),
    });
    let holding = agent.schedule.is_holding(median_hold(agent), clock);
    let startled = holding && agent.look.why == Reason::Capture;
    let begins_to_point = agent.interests.pointed != context.pointing;
    if begins_to_point {
        agent.interests.pointed = context.pointing;
    }
    let pointed_at = context
        .pointing
        .filter(|_| begins_to_point && agent.personality.interest[ScoreTerm::TaskRelevance] > 0.0);
    let priority_look = captured_look(agent, context)
        .or_else(|| Look::along_arm(pointed_at?, agent.personality, context))
        .or_else(|| (!startled).then(|| agent.interests.take_intended_look(agent.personality, context))?);
    if let Some(look) = priority_look {
        let ranking = scan_and_rank(agent, context);
        let trace = DecisionTrace::default().with_ranking(&ranking, agent.personality, context);
        return decide(agent, look, trace, context);
    }
    let is_conversational = agent.look.is_conversational();
    let prompted = agent.social_gaze.take_look(agent.look, agent.personality, context);
    let prompted = prompted.filter(|look| look.thing().is_none_or(|thing| !avoids(agent, thing, context)));
    let conversation_move = if context.partners.is_empty() {
        agent.social_gaze.conversation = None;
        ConversationMove::Free
    } else {
        let conversation = agent.social_gaze.conversation.get_or_insert_default();
        conversation.next_move(agent.look, agent.personality, context, &mut agent.social_gaze.random)
    };
    let is_interrupted = holding && !is_conversational && agent.look.is_prompted();
    let is_scan_due = clock.now() >= agent.schedule.next_scan(agent.personality, viewer.walking, clock);
    let stays = match (prompted, conversation_move) {
        (Some(look), _) => return decide(agent, look, DecisionTrace::default(), context),
        (_, ConversationMove::Go(look)) if !is_interrupted => {
            return decide(agent, look, DecisionTrace::default(), context);
        }
        (_, ConversationMove::Pause(partner)) if !is_interrupted => {
            let is_pausing = agent.look.cue == Some(Cue::Pause) && follow_target(agent, true, context);
            if !is_pausing || (is_scan_due && !holding) {
                let ranking = scan_and_rank(agent, context);
                choose_for_pause(agent, ranking, partner, context);
            }
            return;
        }
        (_, ConversationMove::Stay) => true,
        _ => holding && !is_conversational,
    };
    // A social look must not linger until the next scan, so the agent picks as soon as that look is over.
    let is_over = (agent.look.why == Reason::Social || is_conversational) && !stays;
    if just_handed_back || is_over || !follow_target(agent, stays, context) {
        return choose_at_once(agent, context);
    }
    if is_scan_due && stays && agent.social_gaze.conversation.is_some() {
        // The targets are ranked only to tell the conversation how strongly other things draw the eyes.
        scan_and_rank(agent, context);
        return;
    }
    let scanned = is_scan_due.then(|| scan(agent, context));
    if !stays {
        choose_in_time(agent, scanned, context);
    }
}

/// Follows the current look's target for one update. Returns whether the look can go on.
fn follow_target(agent: &mut Attention<'_>, holding: bool, context: &AttentionContext<'_>) -> bool {
    let AttentionContext { viewer, world_view, .. } = *context;
    let clock = context.inputs.clock;
    // Until the hold is over, a walking agent may look past `walking_angle` for a sudden change, its goal or other
    // people.
    let is_prompted = holding && agent.look.is_prompted();
    if agent.look.is_left_behind(agent.personality, context) {
        return false;
    }
    if is_prompted
        && matches!(agent.look.place, Some(Place::Point(_)))
        && agent.look.cue != Some(Cue::Following)
    {
        return true;
    }
    if context.is_slow_update
        && !is_prompted
        && !agent.look.is_conversational()
        && agent.look.is_turned_from(context)
    {
        return false;
    }
    let follower = Viewer { walking: viewer.walking && !is_prompted, ..viewer };
    let goes_on = agent.look.follow(follower, agent.personality, context);
    let confirmed = agent.look.thing().filter(|_| goes_on && agent.look.is_confirmed(clock));
    if let Some(seen) = confirmed.and_then(|thing| world_view.lookable(viewer, agent.personality, thing)) {
        agent.memory.see(&seen, agent.personality, clock);
    }
    goes_on
}

fn captured_look(agent: &mut Attention<'_>, context: &AttentionContext<'_>) -> Option<Look> {
    let cause = agent.reactions.next_capture(context.inputs.clock)?;
    if let CaptureCause::Sight(thing) = cause
        && avoids(agent, thing, context)
    {
        return None;
    }
    look_at_cause(cause, agent.personality, context)
}

pub(super) fn look_at_cause(
    cause: CaptureCause,
    personality: &Personality,
    context: &AttentionContext<'_>,
) -> Option<Look> {
    let AttentionContext { viewer, world_view, .. } = *context;
    let clock = context.inputs.clock;
    let at_thing = |thing| {
        let seen = world_view.unhidden(viewer, personality, thing)?;
        is_within_reach(seen.point(), viewer).then(|| Look::at(&seen, Reason::Capture, context))
    };
    match cause {
        CaptureCause::Sight(thing) => at_thing(thing),
        CaptureCause::Sound { from, source } => source.and_then(at_thing).or(Some(Look::new(
            Reason::Capture,
            Some(Place::Point(from)),
            None,
            clock,
        ))),
    }
}
