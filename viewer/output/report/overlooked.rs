//! The targets that nobody looked at, and how near each target came to being looked at.

use std::collections::BTreeMap;

use lookalive_engine::{AgentState, Name, Simulation, ThingKind, ThingState, Visibility};
use maud::{Markup, html};

use crate::output::describe_visibility;
use crate::output::summary::Shares;
use crate::timeline::Subject;

/// The number of agents, nearest first, for which a target's visibility is tested.
const MAX_ASKED: usize = 12;
/// The most targets that are tested in one sample.
const MAX_SAMPLED: usize = 500;
const MAX_LISTED: usize = 100;

/// The furthest that a target has got through a scan's tests for any agent, and the least distance at which it got so
/// far.
struct BestSighting {
    visibility: Visibility,
    agent: Name,
    metres: f32,
    cause: String,
}

#[derive(Default)]
pub(super) struct Survey {
    /// Each target's best sighting, or `None` for a target that has not been tested for any agent.
    sightings: BTreeMap<Name, Option<BestSighting>>,
    /// Counts the targets that have been sampled, so that the targets of a large scene take turns.
    turn: usize,
}

impl Survey {
    pub(super) fn sample(&mut self, simulation: &Simulation, things: &[ThingState], agents: &[AgentState]) {
        let mut open: Vec<_> = things.iter().filter(|thing| thing.kind == ThingKind::Target).collect();
        open.retain(|thing| {
            let sighting = self.sightings.entry(thing.name.clone()).or_default();
            sighting.as_ref().is_none_or(|sighting| sighting.visibility != Visibility::Visible)
        });
        let mut agents: Vec<_> = agents.iter().collect();
        let count = open.len().min(MAX_SAMPLED);
        for thing in open.iter().cycle().skip(self.turn % open.len().max(1)).take(count) {
            let metres = |agent: &AgentState| agent.pose.eyes.distance(thing.position);
            if agents.len() > MAX_ASKED {
                agents.select_nth_unstable_by(MAX_ASKED, |a, b| metres(a).total_cmp(&metres(b)));
            }
            let best = self.sightings.entry(thing.name.clone()).or_default();
            for agent in agents.iter().take(MAX_ASKED) {
                let Ok(visibility) = simulation.appraise(agent.id, thing.id).map(|it| it.visibility) else {
                    continue;
                };
                let metres = metres(agent);
                let agent = agent.name.clone();
                if best
                    .as_ref()
                    .is_none_or(|it| (rank(visibility), -metres) > (rank(it.visibility), -it.metres))
                {
                    let cause =
                        describe_visibility(visibility, thing, |id| Some(simulation.thing(id).ok()?.name));
                    *best = Some(BestSighting { visibility, agent, metres, cause });
                }
            }
        }
        self.turn += count;
    }

    pub(super) fn overlooked(&self, looks: &Shares) -> Markup {
        let missed =
            self.sightings.iter().filter(|&(name, _)| looks.of(&Subject::Thing(name.clone())) == 0.0);
        let (passed_over, unseen): (Vec<_>, Vec<_>) = missed.partition(|(_, sighting)| {
            sighting.as_ref().is_some_and(|it| it.visibility >= Visibility::Aside)
        });
        html! {
            section {
                h2 { "Targets that nobody saw" }
                @if unseen.is_empty() { p.dim { "There are none." } } @else { (table(&unseen)) }
            }
            @if !passed_over.is_empty() {
                section { h2 { "In view, but never looked at" } (table(&passed_over)) }
            }
        }
    }
}

/// Returns the key by which visibilities are compared. Which thing hides a target makes no difference.
fn rank(visibility: Visibility) -> Visibility {
    if let Visibility::Hidden(_) = visibility { Visibility::Hidden(None) } else { visibility }
}

fn table(rows: &[(&Name, &Option<BestSighting>)]) -> Markup {
    html! {
        table { @for (name, sighting) in rows.iter().take(MAX_LISTED) { tr { td { (name) } td { (explain(sighting.as_ref())) } } } }
        @if rows.len() > MAX_LISTED { p.dim { "And " (rows.len() - MAX_LISTED) " more." } }
    }
}

fn explain(sighting: Option<&BestSighting>) -> String {
    let Some(BestSighting { visibility, agent, metres, cause }) = sighting else {
        return "No agent was asked about it.".into();
    };
    match visibility {
        Visibility::NotLookable => format!("It was always {cause}."),
        Visibility::OnOtherLayer => "Its layer was in nobody's see_layers.".into(),
        Visibility::OutsideBox => {
            format!("It was never in anyone's box. The nearest was {agent}, at {metres:.1} m.")
        }
        Visibility::Disliked => format!("It was in view of {agent}, who dislikes it."),
        Visibility::Visible => format!("It was in view of {agent}, but no pick fell on it."),
        _ => format!("It came into the box of {agent}, at {metres:.1} m, but was {cause}."),
    }
}
