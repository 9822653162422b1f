//! Chooses the next look from the visible targets: path or surroundings, and then the draw or the race.

use rand::RngExt;

use super::components::{Attention, ChoiceOutcome, PendingChoice};
use super::scan::{rank, scan_and_rank, sort_by_pull, still_visible};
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

/// Degrees to either side of its heading within which an agent's idle eyes would come to rest on a target.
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
    let trace = trace.amended(|made| {
        (made.time, made.why, made.at) = (clock.seconds(), Some(look.why), look.name.clone())
    });
    if trace.0.is_some() {
        agent.outbox.last_trace = trace.clone();
    }
    *agent.look = look;
    agent.look.size_up(context);
    agent.look.find_limb(agent.personality, context);
    agent.schedule.begin_hold(clock);
    (agent.outbox.decision, agent.selection.pending_choice) = (Some(trace), None);
}

/// The median seconds of a look like the present one.
pub(super) fn median_hold(agent: &Attention<'_>) -> f32 {
    match agent.look.why {
        Reason::Path => agent.personality.path_gaze.hold,
        // Looking aside in a pause stands for an idle pick, and gives way as soon as one would.
        Reason::Social if agent.look.cue != Some(Cue::Pause) => agent.personality.social.glance / 2.0,
        _ => agent.personality.pick.hold(),
    }
}

/// For when the look has ended by itself, and there is nothing to stay on meanwhile.
pub(super) fn choose_at_once(agent: &mut Attention<'_>, context: &AttentionContext<'_>) {
    let ranking = scan_and_rank(agent, context);
    let weighed = minds_path(agent, context).then(|| weigh_path(agent, ranking.clone(), 0.0, context));
    let earlier = weighed.as_ref().map(|weighed| weighed.trace.clone()).unwrap_or_default();
    if weighed.is_some_and(|weighed| conclude(agent, weighed, context)) {
        return;
    }
    if let Pick::Race(race) = agent.personality.pick {
        let raced = run_race(agent, race, ranking.clone(), earlier.clone(), 0.0, context);
        if conclude(agent, raced, context) {
            return;
        }
    }
    draw_and_decide(agent, ranking, earlier, context);
}

/// For each tick after the hold. `scanned` is this tick's scan, if there was one.
pub(super) fn choose_in_time(
    agent: &mut Attention<'_>,
    scanned: Option<Scratch<VisibleTarget>>,
    context: &AttentionContext<'_>,
) {
    let (clock, minds_path) = (context.inputs.clock, minds_path(agent, context));
    if !minds_path && matches!(agent.personality.pick, Pick::Ranked(_)) {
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
        // The hold ended inside the last tick. Counting from there keeps slow tick rates true.
        let late = agent.schedule.overdue(median_hold(agent), clock);
        agent.selection.pending_choice = Some(match agent.personality.pick {
            Pick::Race(race) if !minds_path => {
                run_race(agent, race, ranking, DecisionTrace::default(), late, context)
            }
            _ => weigh_path(agent, ranking, late, context),
        });
    }
    while let Some(ripe) = agent.selection.pending_choice.take_if(|pending| pending.due <= clock.now()) {
        match (ripe.outcome, agent.personality.pick) {
            (ChoiceOutcome::Surroundings, Pick::Race(race)) => {
                let visible = still_visible(agent, context);
                let ranking = rank(agent, &visible, context);
                agent.selection.pending_choice =
                    Some(run_race(agent, race, ranking, ripe.trace, 0.0, context));
            }
            (ChoiceOutcome::Surroundings, Pick::Ranked(_)) => {
                let ranking = scan_and_rank(agent, context);
                draw_and_decide(agent, ranking, ripe.trace, context);
            }
            _ if conclude(agent, ripe, context) => {}
            _ => choose_at_once(agent, context),
        }
    }
}

fn minds_path(agent: &Attention<'_>, context: &AttentionContext<'_>) -> bool {
    agent.personality.path_gaze.enabled && context.viewer.walking
}

fn weigh_path(
    agent: &mut Attention<'_>,
    mut ranking: Ranking,
    late: f32,
    context: &AttentionContext<'_>,
) -> PendingChoice {
    let clock = context.inputs.clock;
    sort_by_pull(agent, &mut ranking, context);
    let neglect = agent.selection.path_seen.map_or(0.0, |tick| (clock.seconds_since(tick) - late).max(0.0));
    let visible = ranking.iter().map(|scored| scored.pull);
    let mut gathered = evidence(1, late, context);
    let weighing =
        weigh(agent.personality, visible, neglect, context, (&mut agent.selection.random, gathered.as_mut()));
    let trace = DecisionTrace::default().with_ranking(&ranking, agent.personality, context);
    PendingChoice {
        due: clock.nearest(weighing.seconds - late),
        outcome: weighing.point.map_or(ChoiceOutcome::Surroundings, ChoiceOutcome::Path),
        trace: trace.amended(|open| open.path = Some(weighing.terms).zip(gathered)),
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
    sort_by_pull(agent, &mut ranking, context);
    let mut traces = evidence(ranking.len() + 1, late, context);
    let (winner, seconds) =
        race.run(ranking.iter().map(|scored| scored.pull), &mut agent.selection.random, traces.as_mut());
    PendingChoice {
        due: context.inputs.clock.nearest(seconds - late),
        outcome: winner.map_or(ChoiceOutcome::Idle { avoided }, |place| {
            ChoiceOutcome::Race(ranking[place].seen.thing())
        }),
        trace: earlier.with_ranking(&ranking, agent.personality, context).amended(|open| open.race = traces),
    }
}

/// Drops the targets that cannot be picked, and those that a dislike passes over this time.
/// Gives one of the latter that lies straight ahead.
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

/// Fills a pause in a conversation with the ordinary pick among all but the partners, or else a look aside.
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
            trace = trace.amended(|open| open.draw = Some(ranked.explained(roll)));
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

/// Looks where the outcome says. False if it names no look, or one that can no longer be given.
fn conclude(
    agent: &mut Attention<'_>,
    PendingChoice { outcome, trace, .. }: PendingChoice,
    context: &AttentionContext<'_>,
) -> bool {
    look_for(agent, outcome, context).map(|look| decide(agent, look, trace, context)).is_some()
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
