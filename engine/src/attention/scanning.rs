//! Finding what is visible, and ranking it.

use super::interest::{Intent, Ranking, by_interest, score};
use super::mind::{Mind, Moment};
use super::sighting::Sighting;
use crate::world::{ThingId, Tick};

pub(super) struct Attending {
    thing: ThingId,
    bonus: f32,
    until: Tick,
}

impl Mind {
    /// Replaces any earlier bonus for the same thing.
    pub(crate) fn attend(&mut self, thing: ThingId, bonus: f32, until: Tick) {
        self.attending.retain(|attending| attending.thing != thing);
        self.attending.push(Attending { thing, bonus, until });
    }

    pub(super) fn scan<'a>(&mut self, moment: &Moment<'a>) -> Ranking<'a> {
        let (personality, clock) = (&*self.personality, moment.inputs.clock);
        self.scans += 1;
        self.schedule.note_scan(clock);
        let visible = moment.surroundings.visible(moment.viewer, personality, |_| true);
        if moment.inputs.has_listeners {
            self.news.note_scan(visible.iter().map(|seen| seen.name));
        }
        let is_visible = |thing| visible.binary_search_by_key(&thing, |seen| seen.thing).is_ok();
        self.memory.forget(personality.forget_after, clock, is_visible);
        visible.iter().for_each(|seen| self.memory.see(seen, personality, clock));
        self.company.weigh_leads(&visible, &self.look, personality, moment);
        self.visible.clear();
        self.visible.extend(visible.iter().map(|seen| (seen.thing, seen.offset)));
        self.rank(visible, moment)
    }

    /// Scores what the latest scan found as it is now, without a ray for each.
    pub(super) fn rescore<'a>(&mut self, moment: &Moment<'a>) -> Ranking<'a> {
        let still_there = self.visible.iter().filter_map(|&(thing, offset)| {
            Some(Sighting {
                offset,
                ..moment.surroundings.lookable(moment.viewer, &self.personality, thing)?
            })
        });
        self.rank(still_there.collect(), moment)
    }

    fn rank<'a>(&mut self, visible: Vec<Sighting<'a>>, moment: &Moment<'a>) -> Ranking<'a> {
        let (personality, clock) = (&*self.personality, moment.inputs.clock);
        self.attending.retain(|attending| attending.until > clock.now());
        let intended = self.intention.as_ref().and_then(|intention| intention.place.thing());
        let scored = visible.into_iter().filter_map(|seen| {
            let past = self.memory.recall(seen.thing, personality, clock, |was_moving| {
                moment.surroundings.movement(moment.viewer, personality, &seen, was_moving, clock)
            })?;
            let attending = self.attending.iter().find(|attending| attending.thing == seen.thing);
            let intent = Intent {
                is_task_subject: moment.subjects.contains(&seen.thing) || intended == Some(seen.thing),
                attend_bonus: attending.map_or(0.0, |attending| attending.bonus),
            };
            Some((score(personality, &seen, past, intent), seen))
        });
        let mut ranking: Ranking<'_> = scored.collect();
        ranking.sort_unstable_by(|a, b| by_interest(&a.0, &b.0));
        ranking
    }
}
