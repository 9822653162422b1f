//! Plays the benchmark's scene as a game would, and times each frame. All times are in milliseconds.

use std::hint::black_box;
use std::time::Instant;

use lookalive_engine::glam::{Vec2, Vec3};
use lookalive_engine::{AgentId, Spec, Stage};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::square::{Square, TYPES};
use crate::statistics::milliseconds_since;
use crate::{Fallible, HEAP};

pub const FRAMES_A_SECOND: usize = 60;
/// The viewpoint goes round a circle at a runner's speed, in metres a second.
const VIEWPOINT_SPEED: f32 = 5.0;
/// The mean seconds for which an agent stays before another takes its place.
const LIFETIME_SECONDS: usize = 600;

/// Timings and counts for a run of frames.
#[derive(Default)]
pub struct Frames {
    pub each: Vec<f64>,
    pub near: usize,
    pub allocations: usize,
    parts: Vec<(&'static str, f64)>,
}

impl Frames {
    pub fn mean(&self) -> f64 {
        self.each.iter().sum::<f64>() / self.each.len() as f64
    }

    pub fn parts(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.parts.iter().map(|&(name, total)| (name, total / self.each.len() as f64))
    }

    fn add_to(&mut self, name: &'static str, milliseconds: f64) {
        match self.parts.iter_mut().find(|part| part.0 == name) {
            Some(part) => part.1 += milliseconds,
            None => self.parts.push((name, milliseconds)),
        }
    }
}

pub struct Game {
    pub stage: Stage,
    pub agents: Vec<AgentId>,
    /// The metres round the viewpoint within which agents have full detail. With `None`, all agents have.
    radius: Option<f32>,
    side: f32,
    frame: usize,
    replaced: usize,
    random: Pcg32,
}

impl Game {
    pub fn new(square: &Square, radius: Option<f32>, more_fields: &str) -> Fallible<Self> {
        let stage = square.stage(square.agents, more_fields)?;
        let mut agents = Vec::with_capacity(square.agents);
        agents.extend(stage.simulation().agents().map(|agent| agent.id));
        Ok(Self {
            stage,
            agents,
            radius,
            side: square.side,
            frame: 0,
            replaced: 0,
            random: Pcg32::seed_from_u64(2),
        })
    }

    pub fn play(&mut self, count: usize, frames: &mut Frames) -> Fallible<()> {
        let allocations = || HEAP.stats().allocations + HEAP.stats().reallocations;
        for _ in 0..count {
            let allocated = allocations();
            let start = Instant::now();
            let mut since = start;
            let near = self.play_frame(|name| {
                frames.add_to(name, milliseconds_since(std::mem::replace(&mut since, Instant::now())));
            })?;
            frames.each.push(milliseconds_since(start));
            frames.near += near;
            frames.allocations += allocations() - allocated;
        }
        Ok(())
    }

    /// Returns the number of agents whose gaze was read.
    fn play_frame(&mut self, mut mark: impl FnMut(&'static str)) -> Fallible<usize> {
        self.frame += 1;
        if let Some(radius) = self.radius {
            let circle = self.side / 4.0;
            let at = circle
                * Vec2::from_angle(VIEWPOINT_SPEED * self.frame as f32 / FRAMES_A_SECOND as f32 / circle);
            self.stage.simulation_mut().set_viewpoints(&[Vec3::new(at.x, 2.0, at.y)], radius)?;
        }
        let each_second = self.agents.len().div_ceil(LIFETIME_SECONDS);
        while self.replaced < each_second * self.frame / FRAMES_A_SECOND {
            let (slot, newcomer) = self.draw_replacement()?;
            self.stage.simulation_mut().remove(self.agents[slot]);
            self.agents[slot] = self.stage.add_agent(newcomer)?;
        }
        mark("adding and removing");
        self.stage.advance_marking(1.0 / FRAMES_A_SECOND as f32, &mut mark)?;
        let mut near = 0;
        for (_, gaze) in self.stage.simulation().near_gazes() {
            black_box(gaze);
            near += 1;
        }
        self.stage.simulation_mut().drain_events().for_each(drop);
        mark("reading");
        Ok(near)
    }

    /// Returns the index of a random agent, and an agent to put in its place.
    pub fn draw_replacement(&mut self) -> Fallible<(usize, Spec)> {
        let slot = self.random.random_range(0..self.agents.len());
        let leaver = self.stage.simulation().thing(self.agents[slot])?;
        let (agent_type, _) =
            TYPES.into_iter().find(|it| leaver.name.starts_with(it.0)).ok_or("no such type")?;
        self.replaced += 1;
        let newcomer = Spec::named(&format!("{agent_type}_new_{}", self.replaced));
        Ok((slot, newcomer.agent_type(agent_type).walked_by_engine().at(leaver.position)))
    }
}
