//! Finding what is visible, and ranking it.

use rand::RngExt;

use super::state::AttentionState;
use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::VisibleTarget;
use crate::attention::perception::world_view::WorldView;
use crate::attention::scoring::ranking::{Intent, Ranking, Scored, aversion};
use crate::attention::settings::personality::Personality;
use crate::attention::settings::pick::Pick;
use crate::base::{Clock, Scratch, ThingId, Tick, prefetch};
use crate::components::EngineSignal;

pub(crate) struct Attending {
    thing: ThingId,
    bonus: f32,
    until: Tick,
}

/// The interest that `likes` and `attend` add to a target.
fn bonus_for(
    thing: ThingId,
    Personality { likes, .. }: &Personality,
    attending: &[Attending],
    world_view: &WorldView<'_>,
    clock: Clock,
) -> f32 {
    let attending = attending.iter().find(|it| it.thing == thing && it.until > clock.now());
    let tags = if likes.is_empty() { &[] } else { world_view.tags(thing) };
    let liked = tags.iter().filter_map(|tag| likes.get(tag.as_str()));
    liked.fold(attending.map_or(0.0, |attending| attending.bonus), |sum, bonus| sum + bonus)
}

impl AttentionState {
    /// Replaces any earlier bonus for the same thing.
    pub(crate) fn attend(&mut self, thing: ThingId, bonus: f32, until: Tick) {
        self.attending.retain(|attending| attending.thing != thing);
        self.attending.push(Attending { thing, bonus, until });
    }

    /// The chance, from 0 to 1, that a look at a target is passed over because it is disliked.
    pub(crate) fn aversion_to(&self, thing: ThingId, world_view: &WorldView<'_>, clock: Clock) -> f32 {
        let bonus = bonus_for(thing, &self.personality, &self.attending, world_view, clock);
        aversion(bonus, world_view.importance(thing).unwrap_or(0.0))
    }

    /// Draws whether a dislike keeps the eyes off a target this time.
    pub(crate) fn avoids(&mut self, thing: ThingId, context: &AttentionContext<'_>) -> bool {
        let aversion = self.aversion_to(thing, context.world_view, context.inputs.clock);
        aversion > 0.0 && self.picks.random::<f32>() < aversion
    }

    /// Gives what is visible. It is ranked only if something is to be picked from it.
    pub(crate) fn scan(&mut self, context: &AttentionContext<'_>) -> Scratch<VisibleTarget> {
        let (personality, world_view, clock) = (&*self.personality, context.world_view, context.inputs.clock);
        self.scans += 1;
        self.schedule.note_scan(clock);
        let visible = world_view.visible(context.viewer, personality, |_| true);
        let is_heard = |signal| context.inputs.subscriptions.has(context.viewer.agent.into(), signal);
        if is_heard(EngineSignal::Noticed) || is_heard(EngineSignal::Lost) {
            self.events.get_or_insert_default().note_scan(&visible, personality, context);
        } else if let Some(events) = &mut self.events {
            events.forget_scan();
        }
        for person in visible.iter().filter(|seen| seen.proxy.is_agent) {
            world_view.observed_gaze(person.thing()).into_iter().for_each(prefetch);
        }
        self.memory.scan(&visible, personality, clock);
        self.social_gaze.weigh_cues_to_follow(&visible, &self.look, personality, context);
        match personality.path_gaze.enabled || matches!(personality.pick, Pick::Race(_)) {
            true => {
                let kept = self.visible.get_or_insert_default();
                kept.clear();
                kept.extend(visible.iter().map(|seen| (seen.thing(), seen.offset)));
            }
            false => self.visible = None,
        }
        visible
    }

    /// What the latest scan found, as it is now, without a ray for each.
    pub(crate) fn still_visible(&mut self, context: &AttentionContext<'_>) -> Scratch<VisibleTarget> {
        let Some(visible) = &self.visible else { return self.scan(context) };
        let still_there = visible.iter().filter_map(|&(thing, offset)| {
            Some(VisibleTarget {
                offset,
                ..context.world_view.lookable(context.viewer, &self.personality, thing)?
            })
        });
        still_there.collect()
    }

    pub(crate) fn rank(&mut self, visible: &[VisibleTarget], context: &AttentionContext<'_>) -> Ranking {
        let (personality, world_view, clock) = (&*self.personality, context.world_view, context.inputs.clock);
        self.attending.retain(|attending| attending.until > clock.now());
        visible
            .iter()
            .filter(|seen| seen.proxy.is_restless)
            .for_each(|seen| world_view.prefetch_motion(seen.thing()));
        self.memory.prefetch_histories();
        let intended = self.intention.as_ref().and_then(|intention| intention.place.thing());
        let scored = visible.iter().filter_map(|seen| {
            let thing = seen.thing();
            let bonus = bonus_for(thing, personality, &self.attending, world_view, clock);
            let past = self.memory.recall(thing, personality, clock, |was_moving| {
                world_view.movement(context.viewer, personality, seen, was_moving, clock)
            })?;
            let intent = Intent {
                is_task_subject: context.subjects.contains(&thing) || intended == Some(thing),
                bonus,
            };
            Some(Scored::new(personality, *seen, past, intent))
        });
        let mut ranking: Ranking = scored.collect();
        // Ties go by name.
        ranking.sort_unstable_by(|a, b| {
            b.interest.total_cmp(&a.interest).then_with(|| world_view.by_name(&a.seen, &b.seen))
        });
        if let Some(conversation) = &mut self.conversation {
            conversation.note_ranking(&ranking, personality, context);
        }
        ranking
    }

    pub(crate) fn scan_and_rank(&mut self, context: &AttentionContext<'_>) -> Ranking {
        let visible = self.scan(context);
        self.rank(&visible, context)
    }

    /// By salience less inhibition instead.
    pub(crate) fn sort_by_pull(&self, ranking: &mut Ranking, context: &AttentionContext<'_>) {
        ranking.iter_mut().for_each(|scored| scored.work_out_pull(&self.personality));
        ranking.sort_unstable_by(|a, b| {
            b.pull.total_cmp(&a.pull).then_with(|| context.world_view.by_name(&a.seen, &b.seen))
        });
    }
}
