//! Chooses the next look from the visible targets: first between path and surroundings, and then by a ranked draw or a
//! race.

use rand::RngExt;

use super::components::{Attention, ChoiceOutcome, PendingChoice};
use super::scan::{rank, scan_and_rank, sort_by_net_salience, still_visible};
use crate::attention::context::AttentionContext;
use crate::attention::debug::trace::{DecisionTrace, evidence};
use crate::attention::perception::viewer::VisibleTarget;
use crate::attention::scoring::ranking::Ranking;
use crate::attention::selection::look::{Look, can_follow, is_pickable};
use crate::attention::selection::path::weigh;
use crate::attention::settings::pick::Pick;
use crate::attention::settings::race::Race;
use crate::base::{Scratch, ThingId};
use crate::report::{Cue, Reason};

/// The degrees to either side of an agent's heading within which its idle eyes would come to rest on a target.
const STRAIGHT_AHEAD: f32 = 12.0;

pub(super) fn decide(
    agent: &mut Attention<'_>,
    look: Look,
    trace: DecisionTrace,
    context: &AttentionContext<'_>,
) {
    let clock = context.inputs.clock;
    if look.why == Reason::Path {
        agent.selection.path_seen = Some(clock.now());
    }
    let trace = trace.of_look(&look, clock);
    if trace.0.is_some() {
        agent.outbox.last_trace = trace.clone();
    }
    if let Some((thing, point)) = look.thing().zip(look.point(context.world_view)) {
        agent.selection.scan_path.note_look(thing, point - context.viewer.eyes);
    }
    *agent.look = look;
    agent.look.measure_spread(context);
    agent.look.find_limb(agent.personality, context);
    agent.schedule.begin_hold(clock);
    agent.outbox.decision = Some(trace);
    agent.selection.pending_choice = None;
}

/// Returns the median seconds for which a look of the current kind is held.
pub(super) fn median_hold(agent: &Attention<'_>) -> f32 {
    match agent.look.why {
        Reason::Path => agent.personality.path_gaze.hold,
        // A look aside in a pause stands for an idle pick, so it is held only as long as a pick.
        Reason::Social if agent.look.cue != Some(Cue::Pause) => agent.personality.social.usual.glance / 2.0,
        _ => agent.personality.pick.hold(),
    }
}

/// Chooses the next look in this tick. Call this when the look has ended by itself, so that the eyes have nothing to
/// stay on while a choice takes its time.
pub(super) fn choose_at_once(agent: &mut Attention<'_>, context: &AttentionContext<'_>) {
    let ranking = scan_and_rank(agent, context);
    let weighed = uses_path_gaze(agent, context).then(|| weigh_path(agent, ranking.clone(), 0.0, context));
    let earlier = weighed.as_ref().map(|weighed| weighed.trace.clone()).unwrap_or_default();
    if weighed.is_some_and(|weighed| apply_choice(agent, weighed, context)) {
        return;
    }
    if let Pick::Race(race) = agent.personality.pick {
        let raced = run_race(agent, race, ranking.clone(), earlier.clone(), 0.0, context);
        if apply_choice(agent, raced, context) {
            return;
        }
    }
    draw_and_decide(agent, ranking, earlier, context);
}

/// Starts or finishes a choice that may take several ticks. Call this in each tick after the hold has ended. `scanned`
/// is this tick's scan, if there was one.
pub(super) fn choose_in_time(
    agent: &mut Attention<'_>,
    scanned: Option<Scratch<VisibleTarget>>,
    context: &AttentionContext<'_>,
) {
    let clock = context.inputs.clock;
    let uses_path_gaze = uses_path_gaze(agent, context);
    if !uses_path_gaze && matches!(agent.personality.pick, Pick::Ranked(_)) {
        agent.selection.pending_choice = None;
        if let Some(visible) = scanned {
            let ranking = rank(agent, &visible, context);
            draw_and_decide(agent, ranking, DecisionTrace::default(), context);
        }
        return;
    }
    if agent.selection.pending_choice.is_none() && agent.scans.count > 0 {
        let visible = scanned.unwrap_or_else(|| still_visible(agent, context));
        let ranking = rank(agent, &visible, context);
        // The hold ended inside the last tick. Counting from that moment keeps the timing right at low tick rates.
        let late = agent.schedule.overdue(median_hold(agent), clock);
        agent.selection.pending_choice = Some(match agent.personality.pick {
            Pick::Race(race) if !uses_path_gaze => {
                run_race(agent, race, ranking, DecisionTrace::default(), late, context)
            }
            _ => weigh_path(agent, ranking, late, context),
        });
    }
    while let Some(due_choice) = agent.selection.pending_choice.take_if(|pending| pending.due <= clock.now())
    {
        match (due_choice.outcome, agent.personality.pick) {
            (ChoiceOutcome::Surroundings, Pick::Race(race)) => {
                let visible = still_visible(agent, context);
                let ranking = rank(agent, &visible, context);
                agent.selection.pending_choice =
                    Some(run_race(agent, race, ranking, due_choice.trace, 0.0, context));
            }
            (ChoiceOutcome::Surroundings, Pick::Ranked(_)) => {
                let ranking = scan_and_rank(agent, context);
                draw_and_decide(agent, ranking, due_choice.trace, context);
            }
            _ if apply_choice(agent, due_choice, context) => {}
            _ => choose_at_once(agent, context),
        }
    }
}

fn uses_path_gaze(agent: &Attention<'_>, context: &AttentionContext<'_>) -> bool {
    agent.personality.path_gaze.enabled && context.viewer.walking
}

fn weigh_path(
    agent: &mut Attention<'_>,
    mut ranking: Ranking,
    late: f32,
    context: &AttentionContext<'_>,
) -> PendingChoice {
    let clock = context.inputs.clock;
    sort_by_net_salience(agent.personality, &mut ranking, context);
    let unwatched_seconds =
        agent.selection.path_seen.map_or(0.0, |tick| (clock.seconds_since(tick) - late).max(0.0));
    let saliences = ranking.iter().map(|scored| scored.net_salience);
    let mut gathered = evidence(1, late, context);
    let weighing = weigh(
        agent.personality,
        saliences,
        unwatched_seconds,
        context,
        &mut agent.selection.random,
        gathered.as_mut(),
    );
    let trace = DecisionTrace::default().with_ranking(&ranking, agent.personality, context);
    PendingChoice {
        due: clock.nearest(weighing.seconds - late),
        outcome: weighing.point.map_or(ChoiceOutcome::Surroundings, ChoiceOutcome::Path),
        trace: trace.amended(|decision| decision.path = Some(weighing.terms).zip(gathered)),
    }
}

fn run_race(
    agent: &mut Attention<'_>,
    race: Race,
    mut ranking: Ranking,
    earlier: DecisionTrace,
    late: f32,
    context: &AttentionContext<'_>,
) -> PendingChoice {
    let avoided = keep_pickable(agent, &mut ranking, context);
    sort_by_net_salience(agent.personality, &mut ranking, context);
    let mut traces = evidence(ranking.len() + 1, late, context);
    let (winner, seconds) = race.run(
        ranking.iter().map(|scored| scored.net_salience),
        &mut agent.selection.random,
        traces.as_mut(),
    );
    PendingChoice {
        due: context.inputs.clock.nearest(seconds - late),
        outcome: winner.map_or(ChoiceOutcome::Idle { avoided }, |index| {
            ChoiceOutcome::Race(ranking[index].seen.thing())
        }),
        trace: earlier
            .with_ranking(&ranking, agent.personality, context)
            .amended(|decision| decision.race = traces),
    }
}

/// Drops the targets that cannot be picked, and the targets that a dislike skips this time. Returns a skipped target
/// that lies straight ahead, if there is one.
fn keep_pickable(
    agent: &mut Attention<'_>,
    ranking: &mut Ranking,
    context: &AttentionContext<'_>,
) -> Option<ThingId> {
    let mut avoided = None;
    ranking.retain(|scored| {
        let is_avoided =
            scored.aversion() > 0.0 && agent.selection.random.random::<f32>() < scored.aversion();
        if is_avoided && context.viewer.has_ahead(scored.seen.point(), STRAIGHT_AHEAD) {
            avoided = avoided.or(Some(scored.seen.thing()));
        }
        !is_avoided && is_pickable(&scored.seen, context.viewer, agent.personality)
    });
    avoided
}

fn idle_look(agent: &mut Attention<'_>, avoided: Option<ThingId>, context: &AttentionContext<'_>) -> Look {
    let averted =
        avoided.and_then(|thing| Look::away_from(thing, Cue::Avoiding, context, &mut agent.selection.random));
    let mut look = averted.unwrap_or_else(|| Look::new(Reason::Idle, None, None, context.inputs.clock));
    look.why = Reason::Idle;
    look
}

/// Fills a pause in a conversation with the ordinary pick among all targets but the partners, or else with a look
/// aside.
pub(super) fn choose_for_pause(
    agent: &mut Attention<'_>,
    mut ranking: Ranking,
    partner: ThingId,
    context: &AttentionContext<'_>,
) {
    ranking.retain(|scored| !context.partners.contains(&scored.seen.thing()));
    let (picked, trace) = match agent.personality.pick {
        Pick::Ranked(_) => {
            let (look, trace) = draw_look(agent, ranking, DecisionTrace::default(), context);
            (Some(look), trace)
        }
        Pick::Race(race) => {
            let PendingChoice { outcome, trace, .. } =
                run_race(agent, race, ranking, DecisionTrace::default(), 0.0, context);
            (look_for(agent, outcome, context), trace)
        }
    };
    let look = match picked.filter(|look| look.thing().is_some()) {
        Some(look) => Some(look.cued(Cue::Pause)),
        None if agent.look.cue == Some(Cue::Pause) && agent.look.thing().is_none() => None,
        None => Look::away_from(partner, Cue::Pause, context, &mut agent.social_gaze.random),
    };
    if let Some(look) = look {
        decide(agent, look, trace, context);
    }
}

fn draw_and_decide(
    agent: &mut Attention<'_>,
    ranking: Ranking,
    earlier: DecisionTrace,
    context: &AttentionContext<'_>,
) {
    let (look, trace) = draw_look(agent, ranking, earlier, context);
    decide(agent, look, trace, context);
}

fn draw_look(
    agent: &mut Attention<'_>,
    mut ranking: Ranking,
    earlier: DecisionTrace,
    context: &AttentionContext<'_>,
) -> (Look, DecisionTrace) {
    let avoided = keep_pickable(agent, &mut ranking, context);
    let mut trace = earlier.with_ranking(&ranking, agent.personality, context);
    let drawn = match agent.personality.pick {
        Pick::Ranked(ranked) => {
            let roll = agent.selection.random.random();
            trace = trace.amended(|decision| decision.draw = Some(ranked.explained(roll)));
            ranked.draw(roll, ranking.len(), &mut agent.selection.random)
        }
        Pick::Race(_) => (Reason::Idle, None),
    };
    let look = match drawn {
        (why, Some(index)) => Look::at(&ranking[index].seen, why, context),
        (_, None) => idle_look(agent, avoided, context),
    };
    (look, trace)
}

/// Starts the look that a choice has picked. Returns false if the outcome names no look, or a look that is no longer
/// possible.
fn apply_choice(
    agent: &mut Attention<'_>,
    PendingChoice { outcome, trace, .. }: PendingChoice,
    context: &AttentionContext<'_>,
) -> bool {
    let Some(look) = look_for(agent, outcome, context) else { return false };
    decide(agent, look, trace, context);
    true
}

fn look_for(
    agent: &mut Attention<'_>,
    outcome: ChoiceOutcome,
    context: &AttentionContext<'_>,
) -> Option<Look> {
    let AttentionContext { viewer, world_view, .. } = *context;
    match outcome {
        ChoiceOutcome::Surroundings => None,
        ChoiceOutcome::Path(point) => Look::at_path(point, context),
        ChoiceOutcome::Idle { avoided } => Some(idle_look(agent, avoided, context)),
        ChoiceOutcome::Race(thing) => world_view
            .unhidden(viewer, agent.personality, thing)
            .filter(|seen| can_follow(seen.point(), viewer, agent.personality))
            .map(|seen| Look::at(&seen, Reason::Race, context)),
    }
}
