//! Finds the personality whose head and eyes move most like a recording, by playing a trial scene over and over.

use std::cell::RefCell;
use std::f32::consts::TAU;
use std::fmt::Write;

use cobyla::{Func, RhoBeg};
use lookalive_engine::{Options, Project, Stage};

use super::figures::{HZ, HeadFigures, HeadSample};

/// The agents in the trial scene, the things round each of them, and the seconds that the scene is played for.
const AGENTS: u16 = 12;
const THINGS: u16 = 36;
const SECONDS: f32 = 100.0;
/// The pace, in metres a second, below which the people in a recording stand still.
const STANDING: f32 = 0.03;

/// One personality field that is fitted. The search moves over the logarithm of the field's value.
struct Knob {
    /// The group that the field is in, or an empty string for a field of the personality itself.
    group: &'static str,
    field: &'static str,
    least: f64,
    start: f64,
    most: f64,
}

const fn knob(group: &'static str, field: &'static str, [least, start, most]: [f64; 3]) -> Knob {
    Knob { group, field, least, start, most }
}

const KNOBS: [Knob; 11] = [
    knob("", "detection_interval_idle", [0.4, 3.0, 8.0]),
    knob("interest", "momentum", [0.5, 2.0, 20.0]),
    knob("eyes", "fixation", [0.12, 0.24, 1.0]),
    knob("eyes", "wander", [0.3, 1.0, 3.0]),
    knob("eyes", "idle_range", [3.0, 12.0, 50.0]),
    knob("eyes", "longest_jump", [8.0, 30.0, 120.0]),
    knob("head", "share", [0.3, 0.8, 1.0]),
    knob("head", "speed", [0.4, 1.0, 2.0]),
    knob("head", "joins_above", [1.0, 8.0, 40.0]),
    knob("head", "sway", [0.1, 1.0, 3.0]),
    knob("head", "roll", [0.1, 1.0, 3.0]),
];

/// Returns a personality's RON for a point of the search. Each coordinate runs from 0 to 1 over its field's range.
fn personality(point: &[f64]) -> String {
    let fields: Vec<(&Knob, f64)> = KNOBS
        .iter()
        .zip(point)
        .map(|(it, share)| (it, it.least * (it.most / it.least).powf(share.clamp(0.0, 1.0))))
        .collect();
    let lines = fields.chunk_by(|a, b| a.0.group == b.0.group).map(|group| {
        let written: Vec<String> =
            group.iter().map(|(it, value)| format!("{}: {value:.2}", it.field)).collect();
        match group[0].0.group {
            "" => format!("    {},\n", written.join(", ")),
            name => format!("    {name}: ({}),\n", written.join(", ")),
        }
    });
    format!("Personality(\n{})\n", lines.collect::<String>())
}

/// Returns a scene in which each agent is alone among still things of many sizes, at many heights.
fn trial_scene() -> String {
    let (mut agents, mut things) = (String::new(), String::new());
    for agent in 0..AGENTS {
        let home = 30.0 * f32::from(agent) - 15.0 * f32::from(AGENTS);
        _ = write!(agents, r#"(name: "a{agent}", at: ({home}, 0, 0), script: "stroll", lookable: false),"#);
        for index in agent * THINGS..(agent + 1) * THINGS {
            // Multiples of irrational numbers scatter the things evenly, with no pattern.
            let [way, far, low, high, size, importance] =
                [2.0, 3.0, 5.0, 7.0, 11.0, 13.0].map(|prime: f32| (f32::from(index) * prime.sqrt()).fract());
            let ((x, z), far) = ((TAU * way).sin_cos(), 2.0 + 4.0 * far);
            let at = [home + x * far, 3.0 * low.min(high) + 0.2, z * far];
            let (size, importance) = (0.2 + 1.2 * size, 1.0 + 6.0 * importance);
            _ = write!(
                things,
                r#"(name: "t{index}", at: {at:?}, importance: {importance}, shape: Box(size: ({size}, {size}, {size}))),"#
            );
        }
    }
    format!("Scene(ground: Plane(size: (500, 30)), agents: [{agents}], targets: [{things}])")
}

/// Returns a script that keeps an agent moving about at a mean pace, in metres a second.
fn stroll(pace: f32) -> String {
    // The agent walks for about half of the time.
    let speed = (2.0 * pace).min(5.0);
    let walk = format!(
        "wait(me.wander(2).speed({speed})); wait(random(0, 3)); wait(me.turn_by(random(-90, 90))); wait(random(0, 3));"
    );
    if pace < STANDING { String::new() } else { format!("loop {{ {walk} }}") }
}

fn play(personality: &str, scene: &str, script: &str) -> Result<HeadFigures, String> {
    let files = [
        ("configs/personalities/default.ron", personality),
        ("configs/scenes/trial.ron", scene),
        ("scripts/stroll.rhai", script),
    ];
    let mut options = Options::default();
    (options.hz, options.threads) = (HZ as u32, 1);
    let mut stage =
        Stage::new(Project::from_files(files), "trial", options).map_err(|error| error.to_string())?;
    let agents: Vec<_> = stage.simulation().agents().map(|agent| agent.id).collect();
    let mut recordings = vec![Vec::new(); agents.len()];
    for _ in 0..(SECONDS * HZ) as u32 {
        stage.step();
        let simulation = stage.simulation_mut();
        simulation.drain_events().for_each(drop);
        for (&agent, samples) in agents.iter().zip(&mut recordings) {
            samples
                .extend(simulation.agent(agent).map(|agent| HeadSample::of(simulation.time(), &agent.pose)));
        }
    }
    stage
        .problems()
        .first()
        .map_or_else(|| Ok(HeadFigures::of(&recordings).0), |problem| Err(problem.render()))
}

pub struct Fit {
    /// The RON of the best personality.
    pub personality: String,
    /// The figures of the default personality, and of the best, in the trial scene.
    pub before: HeadFigures,
    pub after: HeadFigures,
}

/// Tries at most `trials` personalities, and calls `on_trial` after each. `pace` is in metres a second.
pub fn fit(wanted: &HeadFigures, pace: f32, trials: usize, on_trial: impl Fn()) -> Result<Fit, String> {
    let (scene, script) = (trial_scene(), stroll(pace));
    let mut start: Vec<f64> = KNOBS.iter().map(|it| (it.start / it.least).log(it.most / it.least)).collect();
    let before = play(&personality(&start), &scene, &script)?;
    let best = RefCell::new((start.clone(), before));
    let cost = |point: &[f64], (): &mut ()| {
        let figures = play(&personality(point), &scene, &script);
        on_trial();
        let Ok(figures) = figures else { return f64::from(f32::MAX) };
        let mut best = best.borrow_mut();
        if figures.distance(wanted) < best.1.distance(wanted) {
            *best = (point.to_vec(), figures);
        }
        f64::from(figures.distance(wanted))
    };
    // Each trial has noise of its own, which soon shrinks the optimiser's steps. A new start widens them again.
    for step in [0.3, 0.2, 0.12, 0.07] {
        let constraints: [&dyn Func<()>; 0] = [];
        // The best point is kept above, whatever reason the optimiser gives for stopping.
        _ = cobyla::minimize(
            cost,
            &start,
            &[(0.0, 1.0); KNOBS.len()],
            &constraints,
            (),
            trials.div_ceil(4),
            RhoBeg::All(step),
            None,
        );
        start.clone_from(&best.borrow().0);
    }
    let (point, after) = best.into_inner();
    Ok(Fit { personality: personality(&point), before, after })
}
