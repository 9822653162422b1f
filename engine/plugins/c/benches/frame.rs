//! Times a game's frame through the C interface, against the same frame through the Rust API in the same run.

use std::ptr::null;
use std::time::Instant;

use lookalive_c::*;
use lookalive_engine::glam::{Quat, Vec3, vec3};
use lookalive_engine::{AgentId, Gaze, Options, Placement, Project, Spec, Stage};

const AGENTS: usize = 1_000;
const ROUNDS: usize = 41;
const FRAMES_A_ROUND: usize = 60;
const FRAME_SECONDS: f32 = 1.0 / 60.0;

type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Each agent has 10 m² and one target, and walks round that target.
fn home(agent: usize) -> Vec3 {
    vec3((agent % 32) as f32, 0.0, (agent / 32) as f32) * 10_f32.sqrt()
}

fn paths(first_frame: usize) -> Vec<Vec<(Vec3, Quat)>> {
    let pose = |frame: usize, agent: usize| {
        let rotation = Quat::from_rotation_y(agent as f32 + frame as f32 * FRAME_SECONDS * 0.5);
        (home(agent) - rotation * Vec3::X * 1.5, rotation)
    };
    (first_frame..first_frame + FRAMES_A_ROUND)
        .map(|frame| (0..AGENTS).map(|agent| pose(frame, agent)).collect())
        .collect()
}

/// A game that moves every agent, plays a frame, reads every gaze and takes the events. It counts the events.
trait Game {
    fn frame(&mut self, poses: &[(Vec3, Quat)]) -> Fallible<usize>;
}

struct InRust {
    stage: Stage,
    agents: Vec<AgentId>,
    placements: Vec<Placement>,
    gazes: Vec<Gaze>,
}

impl InRust {
    fn new() -> Fallible<Self> {
        let mut stage = Stage::empty(Project::from_files::<&str, &str>([]), Options::default());
        let mut agents = Vec::new();
        for agent in 0..AGENTS {
            stage.add_target(Spec::unnamed().at(home(agent) + Vec3::Y))?;
            agents.push(stage.add_agent(Spec::unnamed().at(home(agent)))?);
        }
        Ok(Self { stage, agents, placements: Vec::new(), gazes: Vec::new() })
    }
}

impl Game for InRust {
    fn frame(&mut self, poses: &[(Vec3, Quat)]) -> Fallible<usize> {
        self.placements.clear();
        let placements = self.agents.iter().zip(poses);
        self.placements.extend(placements.map(|(&agent, &(position, rotation))| Placement {
            thing: agent.into(),
            position,
            rotation,
        }));
        self.stage.simulation_mut().set_transforms(&self.placements)?;
        self.stage.advance(FRAME_SECONDS)?;
        self.gazes.clear();
        for gaze in self.stage.simulation().gazes(self.agents.iter().copied()) {
            self.gazes.push(gaze?);
        }
        std::hint::black_box(&self.gazes);
        Ok(self.stage.simulation_mut().drain_events().count())
    }
}

struct InC {
    stage: u64,
    agents: Vec<u64>,
    transforms: Vec<LaTransform>,
    gazes: Vec<LaGaze>,
    events: Vec<LaEvent>,
}

fn check(status: LaStatus) -> Fallible {
    if status == LaStatus::Ok { Ok(()) } else { Err(format!("{status:?}").into()) }
}

/// Returns a struct as the header's `LA_INIT` does.
unsafe fn init<T>() -> T {
    let mut value = std::mem::MaybeUninit::<T>::zeroed();
    unsafe {
        value.as_mut_ptr().cast::<u32>().write(size_of::<T>() as u32);
        value.assume_init()
    }
}

impl InC {
    fn new() -> Fallible<Self> {
        let (mut project, mut stage, mut agents) = (0, 0, vec![0; AGENTS]);
        unsafe {
            check(la_project_from_files(null(), 0, null(), &mut project))?;
            check(la_stage_create(project, null(), null(), &mut stage))?;
            for (index, agent) in agents.iter_mut().enumerate() {
                let target = LaThingDesc {
                    kind: LaThingKind::Target as u32,
                    position: (home(index) + Vec3::Y).into(),
                    ..init()
                };
                check(la_add(stage, &target, &mut 0))?;
                check(la_add(stage, &LaThingDesc { position: home(index).into(), ..init() }, agent))?;
            }
            let transforms = agents.iter().map(|&thing| LaTransform { thing, ..init() }).collect();
            Ok(Self {
                stage,
                agents,
                transforms,
                gazes: vec![init(); AGENTS],
                events: vec![init(); 2 * AGENTS],
            })
        }
    }
}

impl Game for InC {
    fn frame(&mut self, poses: &[(Vec3, Quat)]) -> Fallible<usize> {
        for (transform, &(position, rotation)) in self.transforms.iter_mut().zip(poses) {
            (transform.position, transform.rotation) = (position.into(), rotation.into());
        }
        let mut count = 0;
        unsafe {
            check(la_set_transforms(self.stage, self.transforms.as_ptr(), AGENTS))?;
            check(la_advance(self.stage, FRAME_SECONDS))?;
            check(la_get_gazes(self.stage, self.agents.as_ptr(), AGENTS, self.gazes.as_mut_ptr()))?;
            check(la_take_events(self.stage, self.events.as_mut_ptr(), self.events.len(), &mut count))?;
        }
        Ok(count)
    }
}

fn main() -> Fallible {
    let mut games: [Box<dyn Game>; 2] = [Box::new(InRust::new()?), Box::new(InC::new()?)];
    let mut rounds = Vec::new();
    for round in 0..ROUNDS {
        let (paths, mut seconds, mut events) = (paths(round * FRAMES_A_ROUND), [0.0; 2], [0; 2]);
        for game in [round % 2, 1 - round % 2] {
            let start = Instant::now();
            events[game] = paths.iter().map(|poses| games[game].frame(poses)).sum::<Fallible<_>>()?;
            seconds[game] = start.elapsed().as_secs_f64() / FRAMES_A_ROUND as f64;
        }
        if events[0] != events[1] {
            return Err(format!("the two games have played differently: {events:?} events").into());
        }
        rounds.push((seconds[1] / seconds[0], seconds[0]));
    }
    rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (ratio, baseline) = rounds[ROUNDS / 2];
    println!(
        "a frame of {AGENTS} agents takes {:.2} ms through Rust, and {ratio:.3} times that through C",
        baseline * 1e3
    );
    Ok(())
}
