//! A game that gives its designers a sensor, a task and a function, and patches a script during play.

use lookalive_engine::{Action, Datum, EventKind, FileChange, Options, Project, Spec, Stage};

const SCRIPT: &str = r#"
    on("trumpet", || print("to arms"));
    wait_until(|| me.sense("health") < 30);
    wait(me.drink("potion"));
    print(`back to ${me.sense("health")}, with ${gold()} gold left`);
    wait(1000);
"#;
const FILES: [(&str, &str); 3] = [
    ("configs/agent_types/knight.ron", r#"AgentType(script: "knight", sensors: ["body"])"#),
    ("configs/sensors/body.ron", r#"Sensors(keys: [(key: "health", sense: HostValue("health"))])"#),
    ("scripts/knight.rhai", SCRIPT),
];

/// One of the game's own components.
struct Health(f64);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut project = Project::from_files(FILES);
    project.add_task("drink")?;
    project.add_function("gold", |_, _| Ok(Datum::Integer(12)));
    project.add_sensor("health", |simulation, agent| {
        let health = agent.and_then(|agent| simulation.attached::<Health>(agent));
        health.map_or(Datum::Nothing, |health| Datum::Number(health.0))
    });
    let mut stage = Stage::empty(project, Options::default());
    let knight = stage.add_agent(Spec::named("knight").agent_type("knight"))?;
    stage.simulation_mut().attach(knight, Health(50.0))?;

    let mut printed = Vec::new();
    for frame in 0..120 {
        match frame {
            60 => stage.simulation_mut().emit("trumpet", Datum::Nothing),
            // The old script is stopped in the middle of its `wait`.
            90 => stage.reload([FileChange::saved("scripts/knight.rhai", r#"print("patched");"#)]),
            _ => {}
        }
        let simulation = stage.simulation_mut();
        for (_, health) in simulation.each_attached::<Health>() {
            health.0 -= 0.5;
        }
        for job in simulation.assignments() {
            let result = match (&job.action, simulation.attached_mut::<Health>(job.agent)) {
                (Action::Host(_, with), Some(health)) if *with == [Datum::Text("potion".into())] => {
                    health.0 = 100.0;
                    Ok(())
                }
                _ => Err("there is no such drink".into()),
            };
            simulation.finish(&job.task, result);
        }
        stage.advance(1.0 / 60.0)?;
        for event in stage.simulation_mut().drain_events() {
            match event.kind {
                EventKind::Print { text, .. } => printed.push(text),
                EventKind::Error(problem) => return Err(problem.render().into()),
                _ => {}
            }
        }
    }

    println!("{printed:#?}");
    assert_eq!(printed, ["back to 100, with 12 gold left", "to arms", "patched"]);
    Ok(())
}
