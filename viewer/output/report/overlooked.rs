//! The targets that nobody looked at, and how near each came to it.

use std::collections::BTreeMap;

use lookalive_engine::{AgentState, Name, Simulation, ThingKind, ThingState, Visibility};
use maud::{Markup, html};

use crate::output::describe_visibility;
use crate::output::summary::Shares;
use crate::timeline::Subject;

/// The nearest so many agents are asked about a target, and so many targets in one sample.
const MAX_ASKED: usize = 12;
const MAX_SAMPLED: usize = 500;
const MAX_LISTED: usize = 100;

/// The most of a scan's tests that a target has passed for anyone, and the nearest that it was when it did.
struct Chance {
    visibility: Visibility,
    agent: Name,
    metres: f32,
    cause: String,
}

#[derive(Default)]
pub(super) struct Survey {
    /// `None` for a target that nobody has been asked about.
    chances: BTreeMap<Name, Option<Chance>>,
    /// Counts the targets that have been sampled, so that in a large scene they take turns.
    turn: usize,
}

impl Survey {
    pub(super) fn sample(&mut self, simulation: &Simulation, things: &[ThingState], agents: &[AgentState]) {
        let mut open: Vec<_> = things.iter().filter(|thing| thing.kind == ThingKind::Target).collect();
        open.retain(|thing| {
            let chance = self.chances.entry(thing.name.clone()).or_default();
            chance.as_ref().is_none_or(|chance| chance.visibility != Visibility::Visible)
        });
        let (mut agents, count): (Vec<_>, _) = (agents.iter().collect(), open.len().min(MAX_SAMPLED));
        for thing in open.iter().cycle().skip(self.turn % open.len().max(1)).take(count) {
            let metres = |agent: &AgentState| agent.pose.eyes.distance(thing.position);
            if agents.len() > MAX_ASKED {
                agents.select_nth_unstable_by(MAX_ASKED, |a, b| metres(a).total_cmp(&metres(b)));
            }
            let best = self.chances.entry(thing.name.clone()).or_default();
            for agent in agents.iter().take(MAX_ASKED) {
                let Ok(visibility) = simulation.appraise(agent.id, thing.id).map(|it| it.visibility) else {
                    continue;
                };
                let (agent, metres) = (agent.name.clone(), metres(agent));
                if best
                    .as_ref()
                    .is_none_or(|it| (rank(visibility), -metres) > (rank(it.visibility), -it.metres))
                {
                    let cause =
                        describe_visibility(visibility, thing, |id| Some(simulation.thing(id).ok()?.name));
                    *best = Some(Chance { visibility, agent, metres, cause });
                }
            }
        }
        self.turn += count;
    }

    pub(super) fn overlooked(&self, looks: &Shares) -> Markup {
        let missed = self.chances.iter().filter(|&(name, _)| looks.of(&Subject::Thing(name.clone())) == 0.0);
        let (passed_over, unseen): (Vec<_>, Vec<_>) = missed
            .partition(|(_, chance)| chance.as_ref().is_some_and(|it| it.visibility >= Visibility::Aside));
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

/// What hides it makes no difference.
fn rank(visibility: Visibility) -> Visibility {
    if let Visibility::Hidden(_) = visibility { Visibility::Hidden(None) } else { visibility }
}

fn table(rows: &[(&Name, &Option<Chance>)]) -> Markup {
    html! {
        table { @for (name, chance) in rows.iter().take(MAX_LISTED) { tr { td { (name) } td { (explain(chance.as_ref())) } } } }
        @if rows.len() > MAX_LISTED { p.dim { "And " (rows.len() - MAX_LISTED) " more." } }
    }
}

fn explain(chance: Option<&Chance>) -> String {
    let Some(Chance { visibility, agent, metres, cause }) = chance else {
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
