//! The examples in C and in C# play the same game as a host in Rust. These tests need CMake, valgrind and the .NET SDK:
//! `cargo test --package lookalive-c --test hosts`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use lookalive_engine::glam::{Quat, Vec3, vec3};
use lookalive_engine::{
    Bone, Convention, Datum, EventKind, Options, Placement, Project, Skeleton, Spec, Stage,
};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/example");

fn libraries() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().into()
}

#[track_caller]
fn output(command: &mut Command) -> String {
    let output = command.env("LD_LIBRARY_PATH", libraries()).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{out}{errors}");
    out
}

fn in_rust() -> String {
    let unity = Convention::unity();
    let mut project = Project::open(EXAMPLE).unwrap();
    project.add_task("walk_to").unwrap();
    project.add_query("rank", |_, _| Ok(Datum::Text("sergeant".into())));
    assert_eq!(project.check(), []);
    let mut options = Options::default();
    options.batches_rays = true;
    let mut stage = Stage::empty(project, options);
    let bones = [("Hips", 1.0), ("Spine", 0.2), ("Neck", 0.3), ("Head", 0.1)].into_iter().enumerate();
    let bones =
        bones.map(|(index, (name, y))| Bone::new(name, index.checked_sub(1), Vec3::Y * y, Quat::IDENTITY));
    let skeleton = Skeleton::find(&Vec::from_iter(bones), &["smile", "blink"], unity).unwrap();
    let guard = stage.add_agent(Spec::named("guard").agent_type("guard")).unwrap();
    let player = stage.add_agent(Spec::named("player")).unwrap();
    for (name, at, importance) in [("lamp", vec3(-2.0, 1.5, 4.0), 3.0), ("thief", vec3(4.0, 1.5, 9.0), 9.0)] {
        stage.add_target(Spec::named(name).at(unity.point_to_engine(at)).importance(importance)).unwrap();
    }

    let (mut z, mut rays, mut out) = (0.0, Vec::new(), String::new());
    for frame in 1..=600 {
        let simulation = stage.simulation_mut();
        for walk in simulation.assignments() {
            z += walk.speed.unwrap() * 0.02;
            if walk.goal.unwrap().z - z <= walk.within {
                simulation.finish(&walk.task, Ok(()));
            }
        }
        simulation
            .set_transforms(&[Placement {
                thing: guard.into(),
                position: Vec3::Z * z,
                rotation: Quat::IDENTITY,
            }])
            .unwrap();
        let [at, along] =
            [vec3(-1.0, 1.7, 10.0), vec3(1.0, 0.0, z - 10.0)].map(|it| unity.point_to_engine(it));
        simulation.set_camera(player, at, along).unwrap();
        stage.advance(0.02).unwrap();
        let simulation = stage.simulation_mut();
        for event in simulation.drain_events() {
            match event.kind {
                EventKind::Look { agent, at, .. } => {
                    assert!(
                        at.as_deref() != Some("thief") || z > 4.9 || agent.as_str() == "player",
                        "the wall hides the thief"
                    );
                    writeln!(
                        out,
                        "{:.2} {agent} looks at {}",
                        event.time,
                        at.as_deref().unwrap_or("nothing")
                    )
                    .unwrap();
                }
                EventKind::Print { text, .. } => writeln!(out, "{text}").unwrap(),
                _ => {}
            }
        }
        simulation.take_rays(&mut rays);
        for ray in rays.drain(..) {
            let [from, to] = [ray.from, ray.to].map(|it| unity.point_to_game(it));
            let share = (2.0 - from.x) / (to.x - from.x);
            simulation
                .answer_ray(ray.id, share > 0.0 && share < 1.0 && from.z + share * (to.z - from.z) < 7.0);
        }
        if frame % 100 == 0 {
            let aimed = skeleton.aimed(&simulation.gaze(guard).unwrap(), |_| Quat::IDENTITY).unwrap();
            let ((bone, rotation), (morph, weight)) = (aimed.bones()[2], aimed.morphs()[0]);
            let [y, weight] = [rotation.y, weight].map(|it| (it * 1000.0) as i32);
            writeln!(out, "bone {bone} has y = {y}, morph {morph} has {weight}").unwrap();
        }
    }
    for part in [
        "guard looks at lamp",
        "guard looks at thief",
        "guard looks at player",
        "player looks at guard",
        "The sergeant",
    ] {
        assert!(out.contains(part), "{part} is not in\n{out}");
    }
    out
}

#[test]
fn the_c_game_plays_as_the_rust_game_does_with_either_library_and_is_clean_under_valgrind() {
    for is_static in ["OFF", "ON"] {
        let build = tempfile::tempdir().unwrap();
        let settings = [
            format!("-DLOOKALIVE_LIBRARY_DIR={}", libraries().display()),
            format!("-DLOOKALIVE_STATIC={is_static}"),
        ];
        output(Command::new("cmake").args(["-S", EXAMPLE, "-B"]).arg(build.path()).args(settings));
        output(Command::new("cmake").arg("--build").arg(build.path()));
        let game = build.path().join("game");
        assert_eq!(output(Command::new(&game).arg(EXAMPLE)), in_rust());
        if is_static == "OFF" {
            let checks =
                ["--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"];
            output(Command::new("valgrind").args(checks).arg(game).arg(EXAMPLE));
        }
    }
}

#[test]
fn the_header_is_valid_cpp() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("game.cpp");
    let game = "#include \"lookalive.h\"\nLaStatus unreal() { auto it = LA_INIT(LaConvention); return la_convention_preset(LA_PRESET_UNREAL, &it); }";
    std::fs::write(&source, game).unwrap();
    output(
        Command::new("c++")
            .args(["-fsyntax-only", "-Wall", "-Werror", "-I", &format!("{EXAMPLE}/../include")])
            .arg(source),
    );
}

#[test]
fn the_csharp_game_plays_as_the_rust_game_does_and_its_own_tests_pass() {
    let run = |project: &str| {
        let project = Path::new(EXAMPLE).join("../../csharp").join(project);
        output(Command::new("dotnet").args(["build", "--disable-build-servers"]).arg(&project));
        output(Command::new("dotnet").args(["run", "--no-build", "--project"]).arg(project).arg(EXAMPLE))
    };
    assert_eq!(run("Example"), in_rust());
    assert_eq!(run("Tests"), "passed\n");
}
