//! A game's sensors, functions and components, and what stands in for them without the game.

use lookalive_engine::glam::vec3;
use lookalive_engine::{Datum, Name, Project};

use crate::support::{SCRIPT, Setup, assert_has};

const SCENE: &str = r#"agents: [(name: "ada", script: "test", sensors: ["test"])]"#;
const SENSORS: &str = r#"(keys: [
    (key: "health", sense: HostValue("health")),
    (key: "cover", scope: Global, sense: HostTarget("cover"), timer: Once),
])"#;
const STAND_INS: &str = r#"Host(
    tasks: [(name: "drink", seconds: 2)],
    sensors: [(name: "health", value: 50), (name: "cover", value: "ada")],
    functions: [(name: "price", value: 3)],
)"#;
const USE_OF_ALL: &str =
    r#"print([me.sense("health"), me.sense("cover"), price("pear")]); wait(me.drink()); print(time());"#;

struct Health(i64);

fn setup(script: &str) -> Setup {
    Setup::scene(SCENE).file("configs/sensors/test.ron", SENSORS).script(script)
}

fn game(project: &mut Project) {
    project.add_task("drink").unwrap();
    project.add_sensor("health", |simulation, agent| {
        simulation
            .attached::<Health>(agent.unwrap())
            .map_or(Datum::Number(f64::NAN), |it| Datum::Integer(it.0))
    });
    project
        .add_sensor("cover", |_, agent| agent.map_or(Datum::Vector(vec3(1.0, 2.0, 3.0)), |_| Datum::Nothing));
    project.add_function("price", |simulation, arguments| match arguments {
        [Datum::Text(ware)] => Ok(Datum::Integer(ware.len() as i64)),
        [Datum::Thing(thing, _)] => Ok(Datum::Flag(simulation.set_importance(*thing, 7.0).is_ok())),
        _ => Err("it takes one ware".into()),
    });
}

#[test]
fn the_same_files_play_with_stand_ins_and_with_the_game_in_their_place() {
    let setup = setup(USE_OF_ALL).file("configs/host/game.ron", STAND_INS);
    assert_eq!(setup.project().check(), []);
    assert_eq!(setup.clone().play(3.0).prints(), ["[50, ada, 3]", "2.0"]);

    let mut play = setup.extended(game).start();
    let ada = play.id("ada");
    play.simulation().attach(ada, Health(80)).unwrap();
    assert_eq!(play.run(3.0).prints(), ["[80, (1, 2, 3), 4]"]);
    assert_eq!(play.simulation().assignments().len(), 1);
}

#[test]
fn names_that_neither_has_are_reported_until_stand_ins_are_saved() {
    let sequence = r#"(steps: [(do: Host("drink"))])"#;
    let setup = setup(USE_OF_ALL).file("configs/sequences/s.ron", sequence);
    let problems: Vec<String> = setup.project().check().iter().map(ToString::to_string).collect();
    for part in [
        "test.ron:2:38: the game has no sensor named `health`",
        "s.ron:1:20: the game has no task",
        "no function `price`",
    ] {
        assert_has(&problems.join("\n"), part);
    }
    assert_eq!(setup.clone().extended(game).project().check(), []);

    let mut play = setup.open("test");
    assert_has(
        &play.save("configs/host/game.ron", "Host(task: [])").stage.problems()[0].to_string(),
        "did you mean `tasks`",
    );
    play.save("configs/host/game.ron", STAND_INS).run(0.1).assert_no_problems();
    assert_eq!(play.prints(), ["[50, ada, 3]"]);
}

#[test]
fn a_function_can_change_the_world_and_its_error_stops_the_script_at_the_call() {
    let mut play = setup("me.price(); print(me.importance);\nprice(1, 2);").extended(game).start();
    assert_eq!(play.run(0.1).prints(), ["7.0"]);
    assert_has(&play.problem(), "test.rhai:2:1: `price` failed: it takes one ware");
    assert_has(
        &play.save(SCRIPT, "\n\n  drink();").run(0.1).problem(),
        "test.rhai:3:3: `drink` is a task; write `me.drink(..)`",
    );
    assert_has(&play.save(SCRIPT, "prise(1);").stage.problems()[0].to_string(), "did you mean `price`?");
}

#[test]
fn a_sensor_that_gives_no_number_is_a_fault_of_its_key() {
    let mut play = setup(r#"print(me.sense("health") == ());"#).extended(game).start();
    assert_eq!(play.run(0.1).prints(), ["true"]);
    assert_has(
        &play.problem(),
        "test.ron:2:11: the game's sensor `health` gave the number NaN, and this needs a number",
    );
}

#[test]
fn a_game_s_components_never_collide_with_the_engine_s() {
    let mut play = Setup::ada("").start();
    let (ada, bo) = (play.id("ada"), play.id("bo"));
    let simulation = play.simulation();
    for (thing, name) in [(ada, "mine"), (bo, "too")] {
        simulation.attach(thing, Name::from(name)).unwrap();
    }
    simulation.remove(bo);
    assert_eq!(
        simulation.each_attached::<Name>().map(|(thing, name)| (thing, name.clone())).collect::<Vec<_>>(),
        [(ada, "mine".into())]
    );
    assert_eq!((simulation.detach::<Name>(ada), simulation.detach::<Name>(ada)), (Some("mine".into()), None));
    assert_eq!(play.run(1.0).agent("ada").name.as_str(), "ada");
}

#[test]
fn sorting_by_a_closure_that_contradicts_itself_keeps_every_item() {
    let script = r#"let items = []; for i in 0..200 { items.push(i); }
        items.sort(|a, b| if random() < 0.5 { -1 } else { 1 });
        items.sort(|a, b| b - a); print([items.len(), items[0], items[1], items[199]]);
        let few = [2.5, 1.0, 2.0]; few.sort(|a, b| a - b); print(few); few.sort(|a, b| a > b); print(few);"#;
    assert_eq!(
        Setup::ada(script).play(0.1).prints(),
        ["[200, 199, 198, 0]", "[1.0, 2.0, 2.5]", "[2.5, 2.0, 1.0]"]
    );
}
