//! Checks the things that agents name: what they look at, sit on, talk with and hold as the scene starts.

use std::collections::{BTreeMap, BTreeSet};

use super::{AgentSpec, Scene};
use crate::base::{Name, Reference};
use crate::components::ThingKind;
use crate::config::Diagnostic;
use crate::tasks::Uses;

/// What an agent does with a thing that it names.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Relation {
    LooksAt,
    SitsOn,
    TalksWith,
    Holds,
}

impl Relation {
    /// Returns the reason why the thing of this name, kind and uses does not suit the relation.
    pub(crate) fn misfit(self, name: &str, kind: ThingKind, uses: Uses) -> Option<String> {
        match self {
            Self::SitsOn if !uses.seat => Some(format!("`{name}` is no seat; give it `seat: true`")),
            Self::Holds if !uses.item => Some(format!("`{name}` is no item; give it `item: true`")),
            Self::TalksWith if kind != ThingKind::Agent => {
                Some(format!("`{name}` is {kind}, and only an agent talks"))
            }
            Self::LooksAt | Self::SitsOn | Self::TalksWith | Self::Holds => None,
        }
    }
}

impl AgentSpec {
    pub(crate) fn relations(&self) -> impl Iterator<Item = (Relation, &Reference)> {
        let all: [(Relation, &[Reference]); 4] = [
            (Relation::LooksAt, self.gaze_override.as_slice()),
            (Relation::SitsOn, self.sitting_on.as_slice()),
            (Relation::TalksWith, self.talking_with.as_slice()),
            (Relation::Holds, &self.holding),
        ];
        all.into_iter().flat_map(|(relation, named)| named.iter().map(move |it| (relation, it)))
    }
}

impl Scene {
    pub(crate) fn check_references(&self) -> BTreeSet<Diagnostic> {
        let mut problems = BTreeSet::new();
        // The agent that has each seat and each item.
        let mut owners = BTreeMap::<&Name, &Name>::new();
        let mut reported = BTreeSet::new();
        let named = self.things.iter().map(|(name, spec)| (Some(name), spec));
        for (agent, spec) in named.chain(self.variants.iter().map(|spec| (None, spec))) {
            for (relation, reference @ Reference { name, at }) in spec.agent.relations() {
                // The members of a crowd share their fields, and so their mistakes.
                if reported.contains(&at.key()) {
                    continue;
                }
                let is_exclusive = matches!(relation, Relation::SitsOn | Relation::Holds);
                let rival = agent.filter(|_| is_exclusive).and_then(|agent| owners.insert(name, agent));
                let problem = match (self.look_up(reference), rival) {
                    _ if agent == Some(name) && relation == Relation::LooksAt => {
                        Some(at.problem(format!("`{name}` cannot look at itself")))
                    }
                    _ if agent == Some(name) => Some(at.problem(format!("`{name}` is the agent itself"))),
                    (Err(problem), _) => Some(problem),
                    (_, Some(rival)) => Some(at.problem(format!("`{rival}` already has `{name}`"))),
                    _ if spec.is_of_a_crowd && relation == Relation::TalksWith => Some(
                        at.problem("a crowd cannot start in a conversation")
                            .with_help("list the talkers as `agents`"),
                    ),
                    (Ok(other), None) => {
                        relation.misfit(name, other.kind, other.uses).map(|it| at.problem(it))
                    }
                };
                if let Some(problem) = problem {
                    reported.insert(at.key());
                    problems.insert(problem);
                }
            }
        }
        problems
    }
}
