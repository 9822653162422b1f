//! A snapshot of all that the window shows of one moment, so that the past is drawn exactly as the present is.

use std::collections::BTreeMap;

use lookalive_engine::glam::Vec3;
use lookalive_engine::{
    AgentId, AgentState, Appraisal, Figure, Ground, Insight, Name, Stage, ThingId, ThingKind, ThingState,
};
use rayon::prelude::*;

use super::CameraRig;

/// The most agents in a small scene. With more agents, only the selected agent is inspected, and only the agents in
/// view are posed.
pub(super) const SMALL_SCENE_AGENTS: usize = 40;
/// The number of targets, nearest first, that are appraised for an inspected agent.
const MAX_TARGETS: usize = 40;
/// How far an agent or its shadow may reach from the agent's feet, as a multiple of the agent's height.
const SHADOW_LENGTH: f32 = 2.0;
/// The most agents that are posed, nearest first.
const MAX_POSED: usize = 1_500;
/// The fewest things that are worth posing on another thread.
const JOB: usize = 32;

pub struct Frame {
    pub tick: u64,
    pub time: f64,
    pub ground: Ground,
    /// The things, in the order of their names.
    pub things: Vec<ThingState>,
    /// The agents, in the order of their names.
    pub agents: Vec<AgentState>,
    pub figures: BTreeMap<ThingId, Figure>,
    pub inspections: BTreeMap<AgentId, Inspection>,
}

pub struct Inspection {
    pub insight: Insight,
    pub route: Vec<Vec3>,
    /// The appraised targets, nearest first, each with its index among the frame's things.
    pub targets: Vec<(usize, Appraisal)>,
}

impl Frame {
    pub(super) fn capture(stage: &Stage, tick: u64, selected: Option<&Name>, camera: &CameraRig) -> Self {
        let simulation = stage.simulation();
        let things: Vec<_> = simulation.things().collect();
        let agents: Vec<_> = simulation.agents().collect();
        let is_small = agents.len() <= SMALL_SCENE_AGENTS;
        // Posing is most of what a character costs.
        let is_agent = |thing: &&ThingState| thing.kind == ThingKind::Agent;
        let is_in_view = |thing: &&ThingState| {
            is_small
                || camera
                    .may_show(thing.position, SHADOW_LENGTH * thing.shape.map_or(0.0, |shape| shape.size().y))
        };
        let mut posed: Vec<_> = things.iter().filter(is_agent).filter(is_in_view).collect();
        if posed.len() > MAX_POSED {
            posed
                .select_nth_unstable_by_key(MAX_POSED, |thing| thing.position.distance(camera.eye).to_bits());
            posed.truncate(MAX_POSED);
        }
        posed.extend(things.iter().filter(|thing| !is_agent(thing)));
        let figures =
            posed.into_par_iter().with_min_len(JOB).filter_map(|it| Some((it.id, simulation.figure(it.id)?)));
        let inspected = agents.iter().filter(|agent| is_small || Some(&agent.name) == selected);
        let inspections =
            inspected.filter_map(|agent| Some((agent.id, Inspection::of(agent, stage, &things)?)));
        let figures = figures.collect();
        let inspections = inspections.collect();
        let time = simulation.time();
        let ground = simulation.ground().clone();
        Self { tick, time, ground, things, agents, figures, inspections }
    }

    pub fn is_crowd(&self) -> bool {
        self.agents.len() > SMALL_SCENE_AGENTS
    }

    pub fn thing(&self, name: &str) -> Option<&ThingState> {
        self.things.get(self.things.binary_search_by(|thing| thing.name.as_str().cmp(name)).ok()?)
    }

    pub fn agent(&self, name: &str) -> Option<&AgentState> {
        self.agents.get(self.agents.binary_search_by(|agent| agent.name.as_str().cmp(name)).ok()?)
    }

    pub fn name_of(&self, id: ThingId) -> Option<&Name> {
        self.things.iter().find(|thing| thing.id == id).map(|thing| &thing.name)
    }

    /// Returns a rough estimate of the frame's memory, in bytes.
    pub(super) fn bytes(&self) -> usize {
        const NODE: usize = 160;
        const INSPECTION: usize = 4000;
        let nodes: usize = self.figures.values().map(|figure| figure.nodes().size_hint().0 + 2).sum();
        size_of_val(&*self.things)
            + size_of_val(&*self.agents)
            + NODE * nodes
            + INSPECTION * self.inspections.len()
    }
}

impl Inspection {
    fn of(agent: &AgentState, stage: &Stage, things: &[ThingState]) -> Option<Self> {
        let simulation = stage.simulation();
        let mut near: Vec<usize> =
            (0..things.len()).filter(|&index| things[index].importance.is_some()).collect();
        near.sort_by_cached_key(|&index| things[index].position.distance(agent.pose.position).to_bits());
        let appraised = |index: usize| Some((index, simulation.appraise(agent.id, things[index].id).ok()?));
        Some(Self {
            insight: stage.inspect(agent.id).ok()?,
            route: simulation.route(agent.id).ok()?,
            targets: near.into_iter().filter_map(appraised).take(MAX_TARGETS).collect(),
        })
    }
}
