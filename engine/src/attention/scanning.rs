//! Finding what is visible, and ranking it.

use rand::RngExt;

use super::interest::{Intent, Ranking, Scored, aversion};
use super::mind::{Mind, Moment};
use super::personality::Personality;
use super::pick::Pick;
use super::sighting::Sighting;
use super::surroundings::Surroundings;
use crate::world::{Clock, EngineSignal, Scratch, ThingId, Tick, prefetch};

pub(super) struct Attending {
    thing: ThingId,
    bonus: f32,
    until: Tick,
}

/// The interest that `likes` and `attend` add to a target.
fn bonus_for(
    thing: ThingId,
    Personality { likes, .. }: &Personality,
    attending: &[Attending],
    surroundings: &Surroundings<'_>,
    clock: Clock,
) -> f32 {
    let attending = attending.iter().find(|it| it.thing == thing && it.until > clock.now());
    let tags = if likes.is_empty() { &[] } else { surroundings.tags(thing) };
    let liked = tags.iter().filter_map(|tag| likes.get(tag.as_str()));
    liked.fold(attending.map_or(0.0, |attending| attending.bonus), |sum, bonus| sum + bonus)
}

impl Mind {
    /// Replaces any earlier bonus for the same thing.
    pub(crate) fn attend(&mut self, thing: ThingId, bonus: f32, until: Tick) {
        self.attending.retain(|attending| attending.thing != thing);
        self.attending.push(Attending { thing, bonus, until });
    }

    /// The chance, from 0 to 1, that a look at a target is passed over because it is disliked.
    pub(super) fn aversion_to(&self, thing: ThingId, surroundings: &Surroundings<'_>, clock: Clock) -> f32 {
        let bonus = bonus_for(thing, &self.personality, &self.attending, surroundings, clock);
        aversion(bonus, surroundings.importance(thing).unwrap_or(0.0))
    }

    /// Draws whether a dislike keeps the eyes off a target this time.
    pub(super) fn avoids(&mut self, thing: ThingId, moment: &Moment<'_>) -> bool {
        let aversion = self.aversion_to(thing, moment.surroundings, moment.inputs.clock);
        aversion > 0.0 && self.picks.random::<f32>() < aversion
    }

    /// Gives what is visible. It is ranked only if something is to be picked from it.
    pub(super) fn scan(&mut self, moment: &Moment<'_>) -> Scratch<Sighting> {
        let (personality, surroundings, clock) =
            (&*self.personality, moment.surroundings, moment.inputs.clock);
        self.scans += 1;
        self.schedule.note_scan(clock);
        let visible = surroundings.visible(moment.viewer, personality, |_| true);
        let is_heard = |signal| moment.inputs.subscriptions.has(moment.viewer.agent.into(), signal);
        if is_heard(EngineSignal::Noticed) || is_heard(EngineSignal::Lost) {
            self.news.get_or_insert_default().note_scan(&visible, personality, moment);
        } else if let Some(news) = &mut self.news {
            news.forget_scan();
        }
        for person in visible.iter().filter(|seen| seen.outline.is_agent) {
            surroundings.regard(person.thing()).into_iter().for_each(prefetch);
        }
        self.memory.scan(&visible, personality, clock);
        self.company.weigh_leads(&visible, &self.look, personality, moment);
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
    pub(super) fn still_visible(&mut self, moment: &Moment<'_>) -> Scratch<Sighting> {
        let Some(visible) = &self.visible else { return self.scan(moment) };
        let still_there = visible.iter().filter_map(|&(thing, offset)| {
            Some(Sighting {
                offset,
                ..moment.surroundings.lookable(moment.viewer, &self.personality, thing)?
            })
        });
        still_there.collect()
    }

    pub(super) fn rank(&mut self, visible: &[Sighting], moment: &Moment<'_>) -> Ranking {
        let (personality, surroundings, clock) =
            (&*self.personality, moment.surroundings, moment.inputs.clock);
        self.attending.retain(|attending| attending.until > clock.now());
        visible
            .iter()
            .filter(|seen| seen.outline.is_restless)
            .for_each(|seen| surroundings.prefetch_motion(seen.thing()));
        self.memory.prefetch_impressions();
        let intended = self.intention.as_ref().and_then(|intention| intention.place.thing());
        let scored = visible.iter().filter_map(|seen| {
            let thing = seen.thing();
            let bonus = bonus_for(thing, personality, &self.attending, surroundings, clock);
            let past = self.memory.recall(thing, personality, clock, |was_moving| {
                surroundings.movement(moment.viewer, personality, seen, was_moving, clock)
            })?;
            let intent = Intent {
                is_task_subject: moment.subjects.contains(&thing) || intended == Some(thing),
                bonus,
            };
            Some(Scored::new(personality, *seen, past, intent))
        });
        let mut ranking: Ranking = scored.collect();
        // Ties go by name.
        ranking.sort_unstable_by(|a, b| {
            b.interest.total_cmp(&a.interest).then_with(|| surroundings.by_name(&a.seen, &b.seen))
        });
        if let Some(conversation) = &mut self.conversation {
            conversation.note_ranking(&ranking, personality, moment);
        }
        ranking
    }

    pub(super) fn scan_and_rank(&mut self, moment: &Moment<'_>) -> Ranking {
        let visible = self.scan(moment);
        self.rank(&visible, moment)
    }

    /// By salience less inhibition instead.
    pub(super) fn sort_by_pull(&self, ranking: &mut Ranking, moment: &Moment<'_>) {
        ranking.iter_mut().for_each(|scored| scored.work_out_pull(&self.personality));
        ranking.sort_unstable_by(|a, b| {
            b.pull.total_cmp(&a.pull).then_with(|| moment.surroundings.by_name(&a.seen, &b.seen))
        });
    }
}
