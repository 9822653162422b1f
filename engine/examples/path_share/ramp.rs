//! Sends walkers up and down a ramp that is lined with still targets, and times their looks at the path.

use lookalive_engine::{EventKind, Options, Project, ProjectError, Reason, Stage};

/// The ramp's horizontal length, in metres.
const LENGTH: f32 = 160.0;
const TARGET_SPACING: f32 = 2.0;
const WALKERS_EACH_WAY: u8 = 12;
/// The first and the last second that is counted. Every walker is moving at the first, and none has arrived at the
/// last.
const COUNTED: [u32; 2] = [3, 83];

pub struct Shares {
    pub up: f64,
    pub down: f64,
    /// The mean salience of the targets that raced.
    pub salience: f64,
}

pub fn time_on_path(slope_degrees: f32, hz: u32, bias: f32) -> Result<Shares, ProjectError> {
    let mut options = Options::default();
    options.hz = hz;
    options.explain = true;
    let mut stage = Stage::new(project(slope_degrees.to_radians().tan(), bias), "ramp", options)?;
    let mut on_path = [0_u32; 2];
    let mut saliences = Vec::new();
    for tick in 0..COUNTED[1] * hz {
        stage.step();
        for event in stage.simulation_mut().drain_events() {
            if let EventKind::Look { candidates, .. } = event.kind {
                saliences.extend(candidates.iter().map(|candidate| f64::from(candidate.salience)));
            }
        }
        // Ten samples a second serve as well as every tick.
        if tick >= COUNTED[0] * hz && tick % (hz / 10) == 0 {
            for agent in stage.simulation().agents().filter(|agent| agent.why == Reason::Path) {
                on_path[usize::from(agent.name.starts_with("down"))] += 1;
            }
        }
    }
    let samples = f64::from((COUNTED[1] - COUNTED[0]) * 10 * u32::from(WALKERS_EACH_WAY));
    let [up, down] = on_path.map(|count| f64::from(count) / samples);
    Ok(Shares { up, down, salience: saliences.iter().sum::<f64>() / saliences.len() as f64 })
}

fn project(rise: f32, bias: f32) -> Project {
    let at = |x: f32, above: f32, z: f32| format!("({x}, {}, {z})", z * rise + above);
    let top = LENGTH * rise;
    let ramp = format!("v -4 0 0\nv -4 {top} {LENGTH}\nv 4 {top} {LENGTH}\nv 4 0 0\nf 1 2 3 4\n");
    let targets = (0..(LENGTH / TARGET_SPACING) as u16).map(|index| {
        let place = at(if index % 2 == 0 { 2.5 } else { -2.5 }, 1.2, f32::from(index) * TARGET_SPACING);
        format!(r#"(name: "t{index}", at: {place}, importance: 9),"#)
    });
    let walkers = (0..WALKERS_EACH_WAY).flat_map(|index| {
        let from_end = 2.0 + 2.5 * f32::from(index);
        [("up", -0.8, from_end, 0), ("down", 0.8, LENGTH - from_end, 180)].map(|(way, x, z, yaw)| {
            let place = at(x, 0.0, z);
            format!(r#"(name: "{way}{index}", at: {place}, yaw: {yaw}, sequence: "{way}", lookable: false),"#)
        })
    });
    let targets: String = targets.collect();
    let walkers: String = walkers.collect();
    let walk_to = |x, z| format!("(steps: [(do: WalkTo({}))])", at(x, 0.0, z));
    Project::from_files([
        ("ramp.obj", ramp),
        (
            "configs/scenes/ramp.ron",
            format!(r#"(ground: Mesh(path: "ramp.obj"), targets: [{targets}], agents: [{walkers}])"#),
        ),
        ("configs/sequences/up.ron", walk_to(-0.8, LENGTH - 1.0)),
        ("configs/sequences/down.ron", walk_to(0.8, 1.0)),
        (
            "configs/personalities/default.ron",
            format!("(pick: Race(), path_gaze: (enabled: true, bias: {bias}))"),
        ),
    ])
}
