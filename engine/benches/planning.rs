//! How sensing and resolving grow with the number of planning agents, and their share of the tick.
//!
//! The baseline is the same scene with a quarter of the agents and of the pears, on a quarter of the ground.

use std::error::Error;
use std::time::{Duration, Instant};

use lookalive_engine::{EventKind, Options, Project, Stage, TaskState};

type Fallible<T> = Result<T, Box<dyn Error>>;

const CROWDS: [usize; 2] = [500, 2000];
const SQUARE_METRES_EACH: f64 = 16.0;
const WARM_UP_TICKS: u32 = 300;
/// How many times each crowd is timed. The crowds take turns, so that both meet the same noise from the machine.
const TURNS: u32 = 20;
const TICKS_A_TURN: u32 = 60;
const MAX_GROWTH: f64 = 5.0;

const SENSORS: &str = r#"Sensors(keys: [
    (key: "hunger", sense: Data("hunger")),
    (key: "pears", sense: Holding(tag: "pear")),
    (key: "pears_left", sense: Count(tag: "pear")),
    (key: "neighbours", sense: Count(tag: "person", within: 3)),
    (key: "closest_pear", sense: Closest(tag: "pear")),
    (key: "stroll", sense: RandomPoint(radius: 5)),
    (key: "danger", sense: Sees(tag: "wolf")),
    (key: "howls", sense: Hears(tag: "howl")),
    (key: "stares", sense: LookedAtBy(tag: "person")),
])"#;
const PERSONALITY: &str = r#"Personality(moods: [
    (when: [AtLeast("danger", 1)], personality: "wary"),
    (when: [AtLeast("howls", 1)], personality: "wary"),
    (when: [AtLeast("stares", 3)], personality: "wary"),
])"#;
const PLAN: &str = r#"Plan(
    script: "forager",
    goals: [(name: "fed", conditions: [AtMost("hunger", 20)]), (name: "amused", action: "stroll")],
    actions: [
        (name: "eat", conditions: [AtLeast("pears", 1)], effects: [Decrease("hunger")]),
        (name: "pick", effects: [Increase("pears")], target: "closest_pear", enabled: [AtLeast("pears_left", 1)]),
        (name: "stroll", target: "stroll", enabled: [AtMost("neighbours", 50)]),
    ],
)"#;
/// The script of the plan's actions. Each pear is put back, so that the scene never runs out of pears.
const ACTIONS: &str = r#"
fn pick(pear) { me.pick_up(pear) }
fn eat() { wait(1); wait(me.drop(me.holding[0])); me.data.hunger = 0; }
fn stroll() { me.data.hunger += 15; }
"#;

#[derive(Default)]
struct Tally {
    deciding: Duration,
    whole: Duration,
    sensings: usize,
    actions: usize,
}

fn stage(agents: usize, report_senses: bool) -> Fallible<Stage> {
    let side = (agents as f64 * SQUARE_METRES_EACH).sqrt();
    let scattered = |count: usize, name: &str, fields: &str| -> String {
        let spread = |index: usize, stride: f64| ((index as f64 * stride).fract() - 0.5) * side;
        let entry = |index| {
            format!(
                r#"(name: "{name}{index}", at: ({}, 0.5, {}), tags: ["{name}"], {fields}),"#,
                spread(index, 2_f64.sqrt()),
                spread(index, 3_f64.sqrt())
            )
        };
        (0..count).map(entry).collect()
    };
    let pears = scattered(agents, "pear", "item: true");
    let wolves = scattered(agents / 50, "wolf", "");
    let ground = side + 20.0;
    let scene = format!(
        r#"Scene(ground: Plane(size: ({ground}, {ground})), targets: [{pears} {wolves}],
        crowds: [(name: "forager", count: {agents}, size: ({side}, {side}), tags: ["person"], sensors: ["all"], plan: "forager", data: {{"hunger": 30}})])"#
    );
    let project = Project::from_files([
        ("configs/scenes/bench.ron", scene.as_str()),
        ("configs/sensors/all.ron", SENSORS),
        ("configs/personalities/default.ron", PERSONALITY),
        ("configs/personalities/wary.ron", "Personality(detection_interval_idle: 1)"),
        ("configs/plans/forager.ron", PLAN),
        ("scripts/forager.rhai", ACTIONS),
    ]);
    let mut options = Options::default();
    options.report_senses = report_senses;
    Ok(Stage::new(project, "bench", options)?)
}

fn play(stage: &mut Stage, ticks: u32, tally: &mut Tally) -> Fallible<()> {
    for _ in 0..ticks {
        let mut since = Instant::now();
        stage.advance_marking(1.0 / 60.0, |part| {
            let taken = std::mem::replace(&mut since, Instant::now()).elapsed();
            tally.whole += taken;
            if matches!(part, "moods" | "plans") {
                tally.deciding += taken;
            }
        })?;
        for event in stage.simulation_mut().drain_events() {
            tally.sensings += usize::from(matches!(event.kind, EventKind::Sense { .. }));
            tally.actions +=
                usize::from(matches!(event.kind, EventKind::Action { state: TaskState::Succeeded, .. }));
        }
    }
    stage.problems().into_iter().next().map_or(Ok(()), |problem| Err(problem.into()))
}

fn main() -> Fallible<()> {
    println!("agents  sense events/tick  actions done  sensing+resolving  ratio  whole tick  share");
    let growth = compare(false)?;
    compare(true)?;
    if growth > MAX_GROWTH {
        return Err(format!("four times the agents took more than {MAX_GROWTH} times as long").into());
    }
    Ok(())
}

/// Returns how many times longer the larger crowd takes.
fn compare(report_senses: bool) -> Fallible<f64> {
    let mut runs = Vec::new();
    for agents in CROWDS {
        let mut stage = stage(agents, report_senses)?;
        play(&mut stage, WARM_UP_TICKS, &mut Tally::default())?;
        runs.push((agents, stage, Tally::default()));
    }
    for _ in 0..TURNS {
        for (_, stage, tally) in &mut runs {
            play(stage, TICKS_A_TURN, tally)?;
        }
    }
    let ticks = f64::from(TURNS * TICKS_A_TURN);
    let growth = |tally: &Tally| tally.deciding.div_duration_f64(runs[0].2.deciding);

    for (agents, _, tally) in &runs {
        let [deciding, whole] = [tally.deciding, tally.whole].map(|time| time.as_secs_f64() * 1e3 / ticks);
        println!(
            "{agents:>6}  {:>17.0}  {:>12}  {deciding:>14.2} ms  {:>5.2}  {whole:>7.2} ms  {:>4.0}%",
            tally.sensings as f64 / ticks,
            tally.actions,
            growth(tally),
            100.0 * deciding / whole,
        );
    }
    Ok(growth(&runs[1].2))
}
