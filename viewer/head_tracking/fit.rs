//! Finds the personality whose head and eyes move most like a recording, by playing a trial scene over and over.

use std::f32::consts::TAU;
use std::fmt::Write;

use cobyla::{Func, RhoBeg};
use lookalive_engine::{Options, Project, Stage};
use rayon::prelude::*;

use super::figures::{Errors, HZ, HeadFigures, HeadSample};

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

const KNOBS: [Knob; 14] = [
    knob("", "detection_interval_idle", [0.4, 3.0, 10.0]),
    knob("interest", "momentum", [0.5, 2.0, 20.0]),
    knob("pick", "hold", [0.3, 1.2, 6.0]),
    knob("eyes", "fixation", [0.12, 0.24, 1.0]),
    knob("eyes", "wander", [0.3, 1.0, 3.0]),
    knob("eyes", "idle_range", [3.0, 12.0, 60.0]),
    knob("eyes", "jump", [8.0, 22.0, 120.0]),
    knob("head", "share", [0.3, 0.8, 1.0]),
    knob("head", "speed", [0.4, 1.0, 2.0]),
    knob("head", "lead", [0.03, 0.15, 0.5]),
    knob("head", "joins_above", [1.0, 8.0, 40.0]),
    knob("head", "sway", [0.2, 1.0, 3.0]),
    knob("head", "roll", [0.2, 1.0, 3.0]),
    knob("body", "turn_speed", [45.0, 220.0, 400.0]),
];

/// The trials in one round of the search. Each moves every knob up or down, by the rows of a Hadamard matrix, so that
/// all the trials together measure each knob's effect and their noise averages out.
pub const ROUND: usize = 16;
/// How far the knobs are moved in the first round and in the last, as shares of their ranges.
const STEPS: [f64; 2] = [0.14, 0.06];
/// The cost of a move of one step, against the squared errors. The cost keeps a knob that changes little where it is.
const DAMPING: f64 = 0.0004;

type Point = [f64; KNOBS.len()];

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
            "pick" => format!("    pick: Ranked({}),\n", written.join(", ")),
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

fn play(personality: &str, scene: &str, script: &str, seed: u64) -> Result<HeadFigures, String> {
    let files = [
        ("configs/personalities/default.ron", personality),
        ("configs/scenes/trial.ron", scene),
        ("scripts/stroll.rhai", script),
    ];
    let mut options = Options::default();
    (options.hz, options.threads, options.seed) = (HZ as u32, 1, Some(seed));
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

/// How the errors depend on the knobs near one point of the search.
struct LinearModel {
    centre: Point,
    errors: Errors,
    slopes: [Errors; KNOBS.len()],
}

impl LinearModel {
    /// Returns 1 if a trial moves a knob up, and otherwise -1. Odd rounds mirror the even ones, which cancels the
    /// effect that two knobs have together.
    fn direction(round: usize, trial: usize, knob: usize) -> f64 {
        if ((trial & (knob + 1)).count_ones() as usize + round).is_multiple_of(2) { 1.0 } else { -1.0 }
    }

    fn of(round: usize, centre: Point, step: f64, trials: &[Errors]) -> Self {
        let mean = |weight: &dyn Fn(usize) -> f64| -> Errors {
            std::array::from_fn(|row| {
                trials.iter().enumerate().map(|(trial, it)| weight(trial) * it[row]).sum::<f64>()
                    / ROUND as f64
            })
        };
        let slopes = std::array::from_fn(|knob| mean(&|trial| Self::direction(round, trial, knob) / step));
        Self { centre, errors: mean(&|_| 1.0), slopes }
    }

    fn error(&self, point: &[f64], row: usize) -> f64 {
        let moves = point.iter().zip(self.centre).zip(&self.slopes);
        self.errors[row] + moves.map(|((to, from), slopes)| (to - from) * slopes[row]).sum::<f64>()
    }
}

/// Returns the point, within two steps of `from`, at which the mean of the models has the least squared error.
fn best_point(models: &[LinearModel], from: Point, step: f64) -> Point {
    let cost = |point: &[f64], (): &mut ()| {
        let error =
            |row| models.iter().map(|model| model.error(point, row)).sum::<f64>() / models.len() as f64;
        let moved: f64 = point.iter().zip(from).map(|(to, from)| ((to - from) / step).powi(2)).sum();
        (0..models[0].errors.len()).map(|row| error(row).powi(2)).sum::<f64>() + DAMPING * moved
    };
    let bounds = from.map(|at| ((at - 2.0 * step).max(0.0), (at + 2.0 * step).min(1.0)));
    let constraints: [&dyn Func<()>; 0] = [];
    // The optimiser returns its best point, whatever reason it gives for stopping.
    let best = match cobyla::minimize(cost, &from, &bounds, &constraints, (), 2000, RhoBeg::All(step), None) {
        Ok((_, best, _)) => best,
        Err((_, best, _)) => best,
    };
    std::array::from_fn(|knob| best[knob])
}

/// Searches for some rounds of Gauss-Newton steps, and calls `on_trial` after each trial. `pace` is in metres a second.
pub fn fit(
    wanted: &HeadFigures,
    pace: f32,
    rounds: usize,
    on_trial: impl Fn() + Sync,
) -> Result<Fit, String> {
    let (scene, script) = (trial_scene(), stroll(pace));
    let figures = |point: &Point, seed: usize| play(&personality(point), &scene, &script, seed as u64);
    let start = KNOBS.map(|it| (it.start / it.least).log(it.most / it.least));
    let (mut point, mut models) = (start, Vec::new());
    for round in 0..rounds {
        let step = STEPS[0] * (STEPS[1] / STEPS[0]).powf(round as f64 / rounds as f64);
        let centre = point.map(|at| at.clamp(step, 1.0 - step));
        let trial = |trial: usize| {
            let moved =
                std::array::from_fn(|knob| centre[knob] + step * LinearModel::direction(round, trial, knob));
            figures(&moved, round * ROUND + trial).inspect(|_| on_trial()).map(|it| it.errors(wanted))
        };
        let trials: Vec<Errors> = (0..ROUND).into_par_iter().map(trial).collect::<Result<_, _>>()?;
        models.push(LinearModel::of(round, centre, step, &trials));
        point = best_point(&models[round.saturating_sub(1)..], point, step);
    }
    Ok(Fit { personality: personality(&point), before: figures(&start, 0)?, after: figures(&point, 0)? })
}
