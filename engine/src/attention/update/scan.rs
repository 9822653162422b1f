//! Finds the targets that an agent can see, and ranks them.

use rand::RngExt;

use super::components::Attention;
use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::VisibleTarget;
use crate::attention::scoring::ranking::{Intent, Ranking, Scored};
use crate::attention::settings::pick::Pick;
use crate::base::{Scratch, ThingId, prefetch};
use crate::components::EngineSignal;

/// Draws whether a dislike keeps the eyes off a target this time.
pub(super) fn avoids(agent: &mut Attention<'_>, thing: ThingId, context: &AttentionContext<'_>) -> bool {
    let aversion =
        agent.interests.aversion_to(thing, agent.personality, context.world_view, context.inputs.clock);
    aversion > 0.0 && agent.selection.random.random::<f32>() < aversion
}

/// Gives what is visible. It is ranked only if something is to be picked from it.
pub(super) fn scan(agent: &mut Attention<'_>, context: &AttentionContext<'_>) -> Scratch<VisibleTarget> {
    let (personality, world_view, clock) = (&**agent.personality, context.world_view, context.inputs.clock);
    agent.scans.count += 1;
    agent.schedule.note_scan(clock);
    let visible = world_view.visible(context.viewer, personality, |_| true);
    let is_heard = |signal| context.inputs.subscriptions.has(context.viewer.agent.into(), signal);
    if is_heard(EngineSignal::Noticed) || is_heard(EngineSignal::Lost) {
        agent.outbox.events.get_or_insert_default().note_scan(&visible, personality, context);
    } else if let Some(events) = &mut agent.outbox.events {
        events.forget_scan();
    }
    for person in visible.iter().filter(|seen| seen.proxy.is_agent) {
        world_view.observed_gaze(person.thing()).into_iter().for_each(prefetch);
    }
    agent.memory.scan(&visible, personality, clock);
    agent.social_gaze.weigh_cues_to_follow(&visible, agent.look, personality, context);
    match personality.path_gaze.enabled || matches!(personality.pick, Pick::Race(_)) {
        true => {
            let kept = agent.scans.visible.get_or_insert_default();
            kept.clear();
            kept.extend(visible.iter().map(|seen| (seen.thing(), seen.offset)));
        }
        false => agent.scans.visible = None,
    }
    visible
}

/// What the latest scan found, as it is now, without a ray for each.
pub(super) fn still_visible(
    agent: &mut Attention<'_>,
    context: &AttentionContext<'_>,
) -> Scratch<VisibleTarget> {
    let Some(visible) = &agent.scans.visible else { return scan(agent, context) };
    let still_there = visible.iter().filter_map(|&(thing, offset)| {
        Some(VisibleTarget {
            offset,
            ..context.world_view.lookable(context.viewer, agent.personality, thing)?
        })
    });
    still_there.collect()
}

pub(super) fn rank(
    agent: &mut Attention<'_>,
    visible: &[VisibleTarget],
    context: &AttentionContext<'_>,
) -> Ranking {
    let (personality, world_view, clock) = (&**agent.personality, context.world_view, context.inputs.clock);
    agent.interests.drop_expired(clock);
    visible
        .iter()
        .filter(|seen| seen.proxy.is_restless)
        .for_each(|seen| world_view.prefetch_motion(seen.thing()));
    agent.memory.prefetch_histories();
    let intended = agent.interests.intention.as_ref().and_then(|intention| intention.place.thing());
    let scored = visible.iter().filter_map(|seen| {
        let thing = seen.thing();
        let bonus = agent.interests.bonus_for(thing, personality, world_view, clock);
        let past = agent.memory.recall(thing, personality, clock, |was_moving| {
            world_view.movement(context.viewer, personality, seen, was_moving, clock)
        })?;
        let intent =
            Intent { is_task_subject: context.subjects.contains(&thing) || intended == Some(thing), bonus };
        Some(Scored::new(personality, *seen, past, intent))
    });
    let mut ranking: Ranking = scored.collect();
    // Ties go by name.
    ranking.sort_unstable_by(|a, b| {
        b.interest.total_cmp(&a.interest).then_with(|| world_view.by_name(&a.seen, &b.seen))
    });
    if let Some(conversation) = &mut agent.social_gaze.conversation {
        conversation.note_ranking(&ranking, personality, context);
    }
    ranking
}

pub(super) fn scan_and_rank(agent: &mut Attention<'_>, context: &AttentionContext<'_>) -> Ranking {
    let visible = scan(agent, context);
    rank(agent, &visible, context)
}

/// By salience less inhibition instead.
pub(super) fn sort_by_pull(agent: &Attention<'_>, ranking: &mut Ranking, context: &AttentionContext<'_>) {
    ranking.iter_mut().for_each(|scored| scored.work_out_pull(agent.personality));
    ranking.sort_unstable_by(|a, b| {
        b.pull.total_cmp(&a.pull).then_with(|| context.world_view.by_name(&a.seen, &b.seen))
    });
}
