//! Finds the targets that an agent can see, and ranks them.

use rand::RngExt;

use super::components::Attention;
use crate::attention::Personality;
use crate::attention::context::AttentionContext;
use crate::attention::debug::script_events::GazeEvents;
use crate::attention::perception::viewer::VisibleTarget;
use crate::attention::scoring::ranking::{Ranking, Scored};
use crate::attention::settings::pick::Pick;
use crate::base::{Scratch, ThingId, prefetch};

/// Draws at random whether a dislike keeps the eyes off a target this time.
pub(super) fn avoids(agent: &mut Attention<'_>, thing: ThingId, context: &AttentionContext<'_>) -> bool {
    let aversion =
        agent.interests.aversion_to(thing, agent.personality, context.world_view, context.inputs.clock);
    aversion > 0.0 && agent.selection.random.random::<f32>() < aversion
}

/// Scans, and returns the visible targets. The caller ranks the targets only if it is going to pick one.
pub(super) fn scan(agent: &mut Attention<'_>, context: &AttentionContext<'_>) -> Scratch<VisibleTarget> {
    let personality = &**agent.personality;
    let world_view = context.world_view;
    let clock = context.inputs.clock;
    agent.scans.count += 1;
    agent.schedule.note_scan(clock);
    let visible = world_view.visible(context.viewer, personality, |_| true);
    GazeEvents::note_scan_in(&mut agent.outbox.events, &visible, personality, context);
    for person in visible.iter().filter(|seen| seen.proxy.is_agent) {
        if let Some(observed_gaze) = world_view.observed_gaze(person.thing()) {
            prefetch(observed_gaze);
        }
    }
    agent.memory.scan(&visible, personality, clock);
    agent.social_gaze.weigh_cues_to_follow(&visible, agent.look, personality, context);
    if personality.path_gaze.enabled || matches!(personality.pick, Pick::Race(_)) {
        let kept = agent.scans.visible.get_or_insert_default();
        kept.clear();
        kept.extend(visible.iter().map(|seen| (seen.thing(), seen.offset)));
    } else {
        agent.scans.visible = None;
    }
    visible
}

/// Returns the targets of the latest scan at their current positions, without casting a ray to each.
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
    let personality = &**agent.personality;
    let world_view = context.world_view;
    let clock = context.inputs.clock;
    agent.interests.drop_expired(clock);
    for seen in visible.iter().filter(|seen| seen.proxy.is_restless) {
        world_view.prefetch_motion(seen.thing());
    }
    agent.memory.prefetch_histories();

    let others = visible.iter().filter(|seen| !world_view.is_worn_by(seen.thing(), context.viewer));
    let scored = others.filter_map(|seen| {
        let thing = seen.thing();

        let past = agent.memory.recall(thing, personality, clock, |was_moving| {
            world_view.movement(context.viewer, personality, seen, was_moving, clock)
        })?;
        let intent = agent.interests.intent_for(seen, personality, context);
        let momentum = agent.selection.scan_path.momentum(thing, seen.proxy.focal - context.viewer.eyes);
        Some(Scored::new(personality, *seen, past, intent, momentum))
    });
    let mut ranking: Ranking = scored.collect();

    sort_by_interest(&mut ranking, context);
    if let Some(conversation) = &mut agent.social_gaze.conversation {
        conversation.note_ranking(&ranking, personality, context);
    }
    ranking
}

pub(super) fn scan_and_rank(agent: &mut Attention<'_>, context: &AttentionContext<'_>) -> Ranking {
    let visible = scan(agent, context);
    rank(agent, &visible, context)
}

/// Sorts a ranking by interest, greatest first. Ties are broken by name, so that the order of the scan does not count.
pub(super) fn sort_by_interest(ranking: &mut Ranking, context: &AttentionContext<'_>) {
    ranking.sort_unstable_by(|a, b| {
        b.interest.total_cmp(&a.interest).then_with(|| context.world_view.by_name(&a.seen, &b.seen))
    });
}

/// Sorts a ranking by salience less inhibition, greatest first.
pub(super) fn sort_by_net_salience(
    personality: &Personality,
    ranking: &mut Ranking,
    context: &AttentionContext<'_>,
) {
    for scored in ranking.iter_mut() {
        scored.compute_net_salience(personality);
    }
    ranking.sort_unstable_by(|a, b| {
        b.net_salience.total_cmp(&a.net_salience).then_with(|| context.world_view.by_name(&a.seen, &b.seen))
    });
}
