//! A far agent's pick, which scores the targets first and casts rays only until the pick is settled.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::far::FarAgent;
use super::scan::{sort_by_interest, sort_by_net_salience};
use crate::attention::context::AttentionContext;
use crate::attention::debug::script_events::GazeEvents;
use crate::attention::debug::trace::DecisionTrace;
use crate::attention::perception::viewer::{VisibleTarget, is_within_reach};
use crate::attention::scoring::ranking::{Ranking, Scored};
use crate::attention::selection::look::{Look, is_pickable};
use crate::attention::settings::pick::Pick;
use crate::report::Reason;

/// The seconds between the looks that other people draw from a far agent with a `capture` of 1. The value is fitted so
/// that a far agent in a crowd looks at people for as much of the time as an agent in full detail does. Habituation
/// keeps that rate nearly the same however dense the crowd is.
const CAPTURE_INTERVAL: f32 = 10.0;

impl FarAgent<'_> {
    pub(super) fn pick(&mut self, context: &AttentionContext<'_>) -> (Look, DecisionTrace) {
        let trace = self.scan_if_watched(context);
        if let Some(seen) = self.draw_capture(context) {
            return (Look::at(&seen, Reason::Capture, context), trace);
        }
        let (picked, trace) = match self.personality.pick {
            Pick::Ranked(ranked) => {
                let roll = self.attention.random.random();
                let picked = self.draw(ranked.outcome(roll), context);
                (picked, trace.amended(|decision| decision.draw = Some(ranked.explained(roll))))
            }
            Pick::Race(race) => {
                let mut ranking = self.candidates(context);
                sort_by_net_salience(self.personality, &mut ranking, context);
                ranking.retain_mut(|scored| self.accepts(scored, context));
                let saliences = ranking.iter().map(|scored| scored.net_salience);
                let (winner, _) = race.run(saliences, &mut self.attention.random, None);
                (winner.map(|index| (Reason::Race, ranking[index].seen)), trace)
            }
        };
        let idle = || Look::new(Reason::Idle, None, None, context.inputs.clock);
        (picked.map_or_else(idle, |(why, seen)| Look::at(&seen, why, context)), trace)
    }

    /// Makes a full scan for a script, a sensor or the inspector. The scan does not affect the pick.
    fn scan_if_watched(&mut self, context: &AttentionContext<'_>) -> DecisionTrace {
        let is_watched =
            self.memory.is_exact() || context.inputs.explain || GazeEvents::are_scans_heard(context);
        let visible =
            is_watched.then(|| context.world_view.visible(context.viewer, self.personality, |_| true));
        let visible = visible.as_deref().map_or(&[][..], Vec::as_slice);
        GazeEvents::note_scan_in(&mut self.attention.script_events, visible, self.personality, context);
        if self.memory.is_exact() {
            self.memory.scan(visible, self.personality, context.inputs.clock);
        }
        if !context.inputs.explain {
            return DecisionTrace::default();
        }
        let mut ranking = self.score(visible, context);
        sort_by_interest(&mut ranking, context);
        DecisionTrace::default().with_ranking(&ranking, self.personality, context)
    }

    /// Draws whether a mover that has just set off or turned captures the look.
    ///
    /// A far agent reads no changes between its picks, so the chance grows with the time since the last look began.
    fn draw_capture(&mut self, context: &AttentionContext<'_>) -> Option<VisibleTarget> {
        let AttentionContext { viewer, world_view, inputs, .. } = *context;
        let chance = self.personality.capture * self.look.unchecked_seconds(inputs.clock) / CAPTURE_INTERVAL;
        if self.attention.random.random::<f32>() >= chance {
            return None;
        }
        let mut movers = world_view.in_box_ahead(viewer, self.personality, 180.0);
        movers.retain(|seen| {
            world_view.movement(viewer, self.personality, seen, false, inputs.clock).is_onset()
                && is_within_reach(seen.point(), viewer)
                && self.interests.aversion_to(seen.thing(), self.personality, world_view, inputs.clock) == 0.0
        });
        movers.sort_unstable_by(|a, b| world_view.by_distance(a, b));
        movers.iter().find_map(|&seen| world_view.if_unhidden(viewer, self.personality, seen))
    }

    /// Returns the target for an outcome of the ranked draw, as `Ranked::draw` would among the visible targets.
    fn draw(&mut self, outcome: Reason, context: &AttentionContext<'_>) -> Option<(Reason, VisibleTarget)> {
        if outcome == Reason::Idle {
            return None;
        }
        let mut ranking = self.candidates(context);
        sort_by_interest(&mut ranking, context);
        if outcome == Reason::Random {
            ranking.shuffle(&mut self.attention.random);
        }
        let mut accepted =
            ranking.iter_mut().filter_map(|scored| self.accepts(scored, context).then_some(scored.seen));
        let first = accepted.next()?;
        let wanted = match outcome {
            Reason::Second => accepted.next(),
            Reason::Third => accepted.nth(1),
            _ => Some(first),
        };
        Some(wanted.map_or((Reason::Highest, first), |seen| (outcome, seen)))
    }

    /// Returns the targets that could be picked, if they are not occluded.
    fn candidates(&self, context: &AttentionContext<'_>) -> Ranking {
        let AttentionContext { viewer, world_view, .. } = *context;
        let degrees = if viewer.walking { self.personality.walking_angle } else { 180.0 };
        let mut in_box = world_view.in_box_ahead(viewer, self.personality, degrees);
        let most = self.personality.max_targets_in_range as usize;
        if in_box.len() > most {
            in_box.select_nth_unstable_by(most, |a, b| world_view.by_distance(a, b));
            in_box.truncate(most);
        }
        self.score(&in_box, context)
    }

    fn score(&self, targets: &[VisibleTarget], context: &AttentionContext<'_>) -> Ranking {
        let AttentionContext { viewer, world_view, inputs, .. } = *context;
        let personality = &**self.personality;
        let pickable = targets.iter().filter(|seen| {
            is_pickable(seen, viewer, personality) && !world_view.is_worn_by(seen.thing(), viewer)
        });
        let scored = pickable.map(|seen| {
            let movement = world_view.movement(viewer, personality, seen, false, inputs.clock);
            let past = self.attention.looks.recall(
                seen.thing(),
                self.look.thing(),
                movement,
                personality,
                inputs.clock,
            );
            let intent = self.interests.intent_for(seen, personality, context);
            let momentum = self.attention.scan_path.momentum(seen.thing(), seen.proxy.focal - viewer.eyes);
            Scored::new(personality, *seen, past, intent, momentum)
        });
        scored.collect()
    }

    /// Returns whether a target is visible and not skipped for a dislike, and notes which part of the target shows.
    fn accepts(&mut self, scored: &mut Scored, context: &AttentionContext<'_>) -> bool {
        if scored.aversion() > 0.0 && self.attention.random.random::<f32>() < scored.aversion() {
            return false;
        }
        let offset = context.world_view.clear_offset(context.viewer, self.personality, &scored.seen);
        offset.map(|offset| scored.seen.offset = offset).is_ok()
    }
}
