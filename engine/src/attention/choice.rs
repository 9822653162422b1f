//! From what is visible to the next look: path or surroundings, and then the draw or the race.

use rand::RngExt;

use super::evidence::Race;
use super::grounds::{Grounds, evidence};
use super::interest::Ranking;
use super::look::{Look, can_follow, is_pickable};
use super::mind::{Mind, Moment};
use super::path::{PathPoint, weigh};
use super::pick::Pick;
use super::sighting::Sighting;
use crate::world::{Cue, Reason, Scratch, ThingId, Tick};

/// Degrees to either side of its heading within which an agent's idle eyes would come to rest on a target.
const STRAIGHT_AHEAD: f32 = 12.0;

/// A choice that takes time. The eyes stay put until it is `due`.
pub(super) struct Deliberation {
    pub(super) due: Tick,
    outcome: Outcome,
    pub(super) grounds: Grounds,
}

#[derive(Clone, Copy)]
enum Outcome {
    Path(PathPoint),
    Surroundings,
    Race(ThingId),
    /// With a disliked target on which idle eyes would rest.
    Idle {
        avoided: Option<ThingId>,
    },
}

impl Mind {
    /// For when the look has ended by itself, and there is nothing to stay on meanwhile.
    pub(super) fn choose_at_once(&mut self, moment: &Moment<'_>) {
        let ranking = self.scan_and_rank(moment);
        let weighed = self.minds_path(moment).then(|| self.weigh_path(ranking.clone(), 0.0, moment));
        let earlier = weighed.as_ref().map(|weighed| weighed.grounds.clone()).unwrap_or_default();
        if weighed.is_some_and(|weighed| self.conclude(weighed, moment)) {
            return;
        }
        if let Pick::Race(race) = self.personality.pick {
            let raced = self.race(race, ranking.clone(), earlier.clone(), 0.0, moment);
            if self.conclude(raced, moment) {
                return;
            }
        }
        self.draw(ranking, earlier, moment);
    }

    /// For each tick after the hold. `scanned` is this tick's scan, if there was one.
    pub(super) fn choose_in_time(&mut self, scanned: Option<Scratch<Sighting>>, moment: &Moment<'_>) {
        let (clock, minds_path) = (moment.inputs.clock, self.minds_path(moment));
        if !minds_path && matches!(self.personality.pick, Pick::Ranked(_)) {
            self.deliberation = None;
            if let Some(visible) = scanned {
                let ranking = self.rank(&visible, moment);
                self.draw(ranking, Grounds::default(), moment);
            }
            return;
        }
        if self.deliberation.is_none() && self.scans > 0 {
            let visible = scanned.unwrap_or_else(|| self.still_visible(moment));
            let ranking = self.rank(&visible, moment);
            // The hold ended inside the last tick. Counting from there keeps slow tick rates true.
            let late = self.schedule.overdue(self.hold(), clock);
            self.deliberation = Some(match self.personality.pick {
                Pick::Race(race) if !minds_path => self.race(race, ranking, Grounds::default(), late, moment),
                _ => self.weigh_path(ranking, late, moment),
            });
        }
        while let Some(ripe) = self.deliberation.take_if(|pending| pending.due <= clock.now()) {
            match (ripe.outcome, self.personality.pick) {
                (Outcome::Surroundings, Pick::Race(race)) => {
                    let visible = self.still_visible(moment);
                    let ranking = self.rank(&visible, moment);
                    self.deliberation = Some(self.race(race, ranking, ripe.grounds, 0.0, moment));
                }
                (Outcome::Surroundings, Pick::Ranked(_)) => {
                    let ranking = self.scan_and_rank(moment);
                    self.draw(ranking, ripe.grounds, moment);
                }
                _ if self.conclude(ripe, moment) => {}
                _ => self.choose_at_once(moment),
            }
        }
    }

    fn minds_path(&self, moment: &Moment<'_>) -> bool {
        self.personality.path_gaze.enabled && moment.viewer.walking
    }

    fn weigh_path(&mut self, mut ranking: Ranking, late: f32, moment: &Moment<'_>) -> Deliberation {
        let clock = moment.inputs.clock;
        self.sort_by_pull(&mut ranking, moment);
        let neglect = self.path_seen.map_or(0.0, |tick| (clock.seconds_since(tick) - late).max(0.0));
        let visible = ranking.iter().map(|scored| scored.pull);
        let mut trace = evidence(1, late, moment);
        let weighing = weigh(&self.personality, visible, neglect, moment, (&mut self.picks, trace.as_mut()));
        let grounds = Grounds::default().with_ranking(&ranking, &self.personality, moment);
        Deliberation {
            due: clock.nearest(weighing.seconds - late),
            outcome: weighing.point.map_or(Outcome::Surroundings, Outcome::Path),
            grounds: grounds.amended(|open| open.path = Some(weighing.terms).zip(trace)),
        }
    }

    fn race(
        &mut self,
        race: Race,
        mut ranking: Ranking,
        earlier: Grounds,
        late: f32,
        moment: &Moment<'_>,
    ) -> Deliberation {
        let avoided = self.keep_pickable(&mut ranking, moment);
        self.sort_by_pull(&mut ranking, moment);
        let mut traces = evidence(ranking.len() + 1, late, moment);
        let (winner, seconds) =
            race.run(ranking.iter().map(|scored| scored.pull), &mut self.picks, traces.as_mut());
        Deliberation {
            due: moment.inputs.clock.nearest(seconds - late),
            outcome: winner
                .map_or(Outcome::Idle { avoided }, |place| Outcome::Race(ranking[place].seen.thing())),
            grounds: earlier
                .with_ranking(&ranking, &self.personality, moment)
                .amended(|open| open.race = traces),
        }
    }

    /// Drops the targets that cannot be picked, and those that a dislike passes over this time.
    /// Gives one of the latter that lies straight ahead.
    fn keep_pickable(&mut self, ranking: &mut Ranking, moment: &Moment<'_>) -> Option<ThingId> {
        let mut avoided = None;
        ranking.retain(|scored| {
            let is_avoided = scored.aversion() > 0.0 && self.picks.random::<f32>() < scored.aversion();
            if is_avoided && moment.viewer.has_ahead(scored.seen.point(), STRAIGHT_AHEAD) {
                avoided = avoided.or(Some(scored.seen.thing()));
            }
            !is_avoided && is_pickable(&scored.seen, moment.viewer, &self.personality)
        });
        avoided
    }

    fn idle(&mut self, avoided: Option<ThingId>, moment: &Moment<'_>) -> Look {
        let averted =
            avoided.and_then(|thing| Look::away_from(thing, Cue::Avoiding, moment, &mut self.picks));
        let mut look = averted.unwrap_or_else(|| Look::new(Reason::Idle, None, None, moment.inputs.clock));
        look.why = Reason::Idle;
        look
    }

    /// Fills a pause in a conversation with the ordinary pick among all but the partners, or else a look aside.
    pub(super) fn choose_for_pause(&mut self, mut ranking: Ranking, partner: ThingId, moment: &Moment<'_>) {
        ranking.retain(|scored| !moment.partners.contains(&scored.seen.thing()));
        let (picked, grounds) = match self.personality.pick {
            Pick::Ranked(_) => {
                let (look, grounds) = self.drawn(ranking, Grounds::default(), moment);
                (Some(look), grounds)
            }
            Pick::Race(race) => {
                let Deliberation { outcome, grounds, .. } =
                    self.race(race, ranking, Grounds::default(), 0.0, moment);
                (self.look_for(outcome, moment), grounds)
            }
        };
        let look = match picked.filter(|look| look.thing().is_some()) {
            Some(look) => Some(look.cued(Cue::Pause)),
            None if self.look.cue == Some(Cue::Pause) && self.look.thing().is_none() => None,
            None => Look::away_from(partner, Cue::Pause, moment, &mut self.company.random),
        };
        if let Some(look) = look {
            self.decide(look, grounds, moment);
        }
    }

    fn draw(&mut self, ranking: Ranking, earlier: Grounds, moment: &Moment<'_>) {
        let (look, grounds) = self.drawn(ranking, earlier, moment);
        self.decide(look, grounds, moment);
    }

    fn drawn(&mut self, mut ranking: Ranking, earlier: Grounds, moment: &Moment<'_>) -> (Look, Grounds) {
        let avoided = self.keep_pickable(&mut ranking, moment);
        let mut grounds = earlier.with_ranking(&ranking, &self.personality, moment);
        let drawn = match self.personality.pick {
            Pick::Ranked(ranked) => {
                let roll = self.picks.random();
                grounds = grounds.amended(|open| open.draw = Some(ranked.explained(roll)));
                ranked.draw(roll, ranking.len(), &mut self.picks)
            }
            Pick::Race(_) => (Reason::Idle, None),
        };
        let look = match drawn {
            (why, Some(index)) => Look::at(&ranking[index].seen, why, moment),
            (_, None) => self.idle(avoided, moment),
        };
        (look, grounds)
    }

    /// Looks where the outcome says. False if it names no look, or one that can no longer be given.
    fn conclude(&mut self, Deliberation { outcome, grounds, .. }: Deliberation, moment: &Moment<'_>) -> bool {
        self.look_for(outcome, moment).map(|look| self.decide(look, grounds, moment)).is_some()
    }

    fn look_for(&mut self, outcome: Outcome, moment: &Moment<'_>) -> Option<Look> {
        let Moment { viewer, surroundings, .. } = *moment;
        match outcome {
            Outcome::Surroundings => None,
            Outcome::Path(point) => Look::at_path(point, moment),
            Outcome::Idle { avoided } => Some(self.idle(avoided, moment)),
            Outcome::Race(thing) => surroundings
                .unhidden(viewer, &self.personality, thing)
                .filter(|seen| can_follow(seen.point(), viewer, &self.personality))
                .map(|seen| Look::at(&seen, Reason::Race, moment)),
        }
    }
}
