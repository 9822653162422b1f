//! From what is visible to the next look: path or surroundings, and then the draw or the race.

use rand::RngExt;

use super::state::AttentionState;
use crate::attention::context::AttentionContext;
use crate::attention::debug::trace::{DecisionTrace, evidence};
use crate::attention::perception::viewer::VisibleTarget;
use crate::attention::scoring::ranking::Ranking;
use crate::attention::selection::look::{Look, can_follow, is_pickable};
use crate::attention::selection::path::{PathPoint, weigh};
use crate::attention::settings::pick::Pick;
use crate::attention::settings::race::Race;
use crate::base::{Scratch, ThingId, Tick};
use crate::report::{Cue, Reason};

/// Degrees to either side of its heading within which an agent's idle eyes would come to rest on a target.
const STRAIGHT_AHEAD: f32 = 12.0;

/// A choice that takes time. The eyes stay put until it is `due`.
pub(crate) struct PendingChoice {
    pub(crate) due: Tick,
    outcome: ChoiceOutcome,
    pub(crate) trace: DecisionTrace,
}

#[derive(Clone, Copy)]
enum ChoiceOutcome {
    Path(PathPoint),
    Surroundings,
    Race(ThingId),
    /// With a disliked target on which idle eyes would rest.
    Idle {
        avoided: Option<ThingId>,
    },
}

impl AttentionState {
    /// For when the look has ended by itself, and there is nothing to stay on meanwhile.
    pub(crate) fn choose_at_once(&mut self, context: &AttentionContext<'_>) {
        let ranking = self.scan_and_rank(context);
        let weighed = self.minds_path(context).then(|| self.weigh_path(ranking.clone(), 0.0, context));
        let earlier = weighed.as_ref().map(|weighed| weighed.trace.clone()).unwrap_or_default();
        if weighed.is_some_and(|weighed| self.conclude(weighed, context)) {
            return;
        }
        if let Pick::Race(race) = self.personality.pick {
            let raced = self.race(race, ranking.clone(), earlier.clone(), 0.0, context);
            if self.conclude(raced, context) {
                return;
            }
        }
        self.draw(ranking, earlier, context);
    }

    /// For each tick after the hold. `scanned` is this tick's scan, if there was one.
    pub(crate) fn choose_in_time(
        &mut self,
        scanned: Option<Scratch<VisibleTarget>>,
        context: &AttentionContext<'_>,
    ) {
        let (clock, minds_path) = (context.inputs.clock, self.minds_path(context));
        if !minds_path && matches!(self.personality.pick, Pick::Ranked(_)) {
            self.pending_choice = None;
            if let Some(visible) = scanned {
                let ranking = self.rank(&visible, context);
                self.draw(ranking, DecisionTrace::default(), context);
            }
            return;
        }
        if self.pending_choice.is_none() && self.scans > 0 {
            let visible = scanned.unwrap_or_else(|| self.still_visible(context));
            let ranking = self.rank(&visible, context);
            // The hold ended inside the last tick. Counting from there keeps slow tick rates true.
            let late = self.schedule.overdue(self.hold(), clock);
            self.pending_choice = Some(match self.personality.pick {
                Pick::Race(race) if !minds_path => {
                    self.race(race, ranking, DecisionTrace::default(), late, context)
                }
                _ => self.weigh_path(ranking, late, context),
            });
        }
        while let Some(ripe) = self.pending_choice.take_if(|pending| pending.due <= clock.now()) {
            match (ripe.outcome, self.personality.pick) {
                (ChoiceOutcome::Surroundings, Pick::Race(race)) => {
                    let visible = self.still_visible(context);
                    let ranking = self.rank(&visible, context);
                    self.pending_choice = Some(self.race(race, ranking, ripe.trace, 0.0, context));
                }
                (ChoiceOutcome::Surroundings, Pick::Ranked(_)) => {
                    let ranking = self.scan_and_rank(context);
                    self.draw(ranking, ripe.trace, context);
                }
                _ if self.conclude(ripe, context) => {}
                _ => self.choose_at_once(context),
            }
        }
    }

    fn minds_path(&self, context: &AttentionContext<'_>) -> bool {
        self.personality.path_gaze.enabled && context.viewer.walking
    }

    fn weigh_path(
        &mut self,
        mut ranking: Ranking,
        late: f32,
        context: &AttentionContext<'_>,
    ) -> PendingChoice {
        let clock = context.inputs.clock;
        self.sort_by_pull(&mut ranking, context);
        let neglect = self.path_seen.map_or(0.0, |tick| (clock.seconds_since(tick) - late).max(0.0));
        let visible = ranking.iter().map(|scored| scored.pull);
        let mut gathered = evidence(1, late, context);
        let weighing =
            weigh(&self.personality, visible, neglect, context, (&mut self.picks, gathered.as_mut()));
        let trace = DecisionTrace::default().with_ranking(&ranking, &self.personality, context);
        PendingChoice {
            due: clock.nearest(weighing.seconds - late),
            outcome: weighing.point.map_or(ChoiceOutcome::Surroundings, ChoiceOutcome::Path),
            trace: trace.amended(|open| open.path = Some(weighing.terms).zip(gathered)),
        }
    }

    fn race(
        &mut self,
        race: Race,
        mut ranking: Ranking,
        earlier: DecisionTrace,
        late: f32,
        context: &AttentionContext<'_>,
    ) -> PendingChoice {
        let avoided = self.keep_pickable(&mut ranking, context);
        self.sort_by_pull(&mut ranking, context);
        let mut traces = evidence(ranking.len() + 1, late, context);
        let (winner, seconds) =
            race.run(ranking.iter().map(|scored| scored.pull), &mut self.picks, traces.as_mut());
        PendingChoice {
            due: context.inputs.clock.nearest(seconds - late),
            outcome: winner.map_or(ChoiceOutcome::Idle { avoided }, |place| {
                ChoiceOutcome::Race(ranking[place].seen.thing())
            }),
            trace: earlier
                .with_ranking(&ranking, &self.personality, context)
                .amended(|open| open.race = traces),
        }
    }

    /// Drops the targets that cannot be picked, and those that a dislike passes over this time.
    /// Gives one of the latter that lies straight ahead.
    fn keep_pickable(&mut self, ranking: &mut Ranking, context: &AttentionContext<'_>) -> Option<ThingId> {
        let mut avoided = None;
        ranking.retain(|scored| {
            let is_avoided = scored.aversion() > 0.0 && self.picks.random::<f32>() < scored.aversion();
            if is_avoided && context.viewer.has_ahead(scored.seen.point(), STRAIGHT_AHEAD) {
                avoided = avoided.or(Some(scored.seen.thing()));
            }
            !is_avoided && is_pickable(&scored.seen, context.viewer, &self.personality)
        });
        avoided
    }

    fn idle(&mut self, avoided: Option<ThingId>, context: &AttentionContext<'_>) -> Look {
        let averted =
            avoided.and_then(|thing| Look::away_from(thing, Cue::Avoiding, context, &mut self.picks));
        let mut look = averted.unwrap_or_else(|| Look::new(Reason::Idle, None, None, context.inputs.clock));
        look.why = Reason::Idle;
        look
    }

    /// Fills a pause in a conversation with the ordinary pick among all but the partners, or else a look aside.
    pub(crate) fn choose_for_pause(
        &mut self,
        mut ranking: Ranking,
        partner: ThingId,
        context: &AttentionContext<'_>,
    ) {
        ranking.retain(|scored| !context.partners.contains(&scored.seen.thing()));
        let (picked, trace) = match self.personality.pick {
            Pick::Ranked(_) => {
                let (look, trace) = self.drawn(ranking, DecisionTrace::default(), context);
                (Some(look), trace)
            }
            Pick::Race(race) => {
                let PendingChoice { outcome, trace, .. } =
                    self.race(race, ranking, DecisionTrace::default(), 0.0, context);
                (self.look_for(outcome, context), trace)
            }
        };
        let look = match picked.filter(|look| look.thing().is_some()) {
            Some(look) => Some(look.cued(Cue::Pause)),
            None if self.look.cue == Some(Cue::Pause) && self.look.thing().is_none() => None,
            None => Look::away_from(partner, Cue::Pause, context, &mut self.social_gaze.random),
        };
        if let Some(look) = look {
            self.decide(look, trace, context);
        }
    }

    fn draw(&mut self, ranking: Ranking, earlier: DecisionTrace, context: &AttentionContext<'_>) {
        let (look, trace) = self.drawn(ranking, earlier, context);
        self.decide(look, trace, context);
    }

    fn drawn(
        &mut self,
        mut ranking: Ranking,
        earlier: DecisionTrace,
        context: &AttentionContext<'_>,
    ) -> (Look, DecisionTrace) {
        let avoided = self.keep_pickable(&mut ranking, context);
        let mut trace = earlier.with_ranking(&ranking, &self.personality, context);
        let drawn = match self.personality.pick {
            Pick::Ranked(ranked) => {
                let roll = self.picks.random();
                trace = trace.amended(|open| open.draw = Some(ranked.explained(roll)));
                ranked.draw(roll, ranking.len(), &mut self.picks)
            }
            Pick::Race(_) => (Reason::Idle, None),
        };
        let look = match drawn {
            (why, Some(index)) => Look::at(&ranking[index].seen, why, context),
            (_, None) => self.idle(avoided, context),
        };
        (look, trace)
    }

    /// Looks where the outcome says. False if it names no look, or one that can no longer be given.
    fn conclude(
        &mut self,
        PendingChoice { outcome, trace, .. }: PendingChoice,
        context: &AttentionContext<'_>,
    ) -> bool {
        self.look_for(outcome, context).map(|look| self.decide(look, trace, context)).is_some()
    }

    fn look_for(&mut self, outcome: ChoiceOutcome, context: &AttentionContext<'_>) -> Option<Look> {
        let AttentionContext { viewer, world_view, .. } = *context;
        match outcome {
            ChoiceOutcome::Surroundings => None,
            ChoiceOutcome::Path(point) => Look::at_path(point, context),
            ChoiceOutcome::Idle { avoided } => Some(self.idle(avoided, context)),
            ChoiceOutcome::Race(thing) => world_view
                .unhidden(viewer, &self.personality, thing)
                .filter(|seen| can_follow(seen.point(), viewer, &self.personality))
                .map(|seen| Look::at(&seen, Reason::Race, context)),
        }
    }
}
