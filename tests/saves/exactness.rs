//! A loaded game goes on exactly as the game that was saved.

use std::process::Command;

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Action, AgentId, Sight, SightLine, Spec, TaskState, ThingId};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::{Folder, Play, RandomProgram, Setup, outcome, shipped_files};

/// Plays a scene in one process, and then in 21 that each load the save of the one before.
fn assert_resumes_in_new_processes(folder: &Folder, scene: &str, hz: u64, seconds: u64, options: &str) {
    let run = |ticks: u64, saves: &str| {
        let seconds = ticks as f64 / hz as f64;
        let arguments = format!(
            "run {scene} --hz {hz} --seconds {seconds} --explain --events e --pose p {options} {saves}"
        );
        let (status, _, errors) = outcome(folder.lookalive(&arguments));
        assert_eq!(status, 0, "{arguments}: {errors}");
        let [events, poses] = ["e", "p"].map(|file| std::fs::read_to_string(folder.path(file)).unwrap());
        [events, poses.split_once('\n').unwrap().1.to_owned()]
    };
    let whole = run(hz * seconds, "");
    let mut random = Pcg32::seed_from_u64(scene.len() as u64);
    let mut ticks: Vec<u64> =
        (0..20).map(|_| random.random_range(0..hz * seconds)).chain([0, hz * seconds]).collect();
    ticks.sort_unstable();
    let mut pieces = [String::new(), String::new()];
    for (index, ends) in ticks.windows(2).enumerate() {
        let piece =
            run(ends[1] - ends[0], if index == 0 { "--save game" } else { "--load game --save game" });
        pieces.iter_mut().zip(piece).for_each(|(all, piece)| all.push_str(&piece));
    }
    for (whole, pieces) in whole.iter().zip(&pieces) {
        let difference = whole.lines().zip(pieces.lines()).find(|(a, b)| a != b);
        assert_eq!((difference, pieces.len()), (None, whole.len()), "{scene}, saved at {ticks:?}");
        assert!(!whole.is_empty());
    }
}

fn assert_shipped_scenes_resume(half: usize) {
    let files = shipped_files();
    let folder = Folder::with(&files.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>());
    let scenes =
        files.iter().filter_map(|(path, _)| path.strip_prefix("configs/scenes/")?.strip_suffix(".ron"));
    for scene in scenes.skip(half).step_by(2) {
        let (seconds, options) = if scene == "city" { (8, "--near 25") } else { (40, "") };
        assert_resumes_in_new_processes(&folder, scene, 30, seconds, options);
    }
}

#[test]
fn one_half_of_the_shipped_scenes_resume_in_new_processes() {
    assert_shipped_scenes_resume(0);
}

#[test]
fn the_other_half_of_the_shipped_scenes_resume_in_new_processes() {
    assert_shipped_scenes_resume(1);
}

/// Plays twice, the second time in a new stage after every `stride` ticks. `drive` plays one tick.
#[track_caller]
fn assert_resumes(setup: &Setup, ticks: usize, stride: usize, drive: impl Fn(&mut Play, usize)) -> Play {
    let (mut whole, mut pieces) = (setup.clone().start(), setup.clone().start());
    for tick in 0..ticks {
        if tick % stride == 0 {
            let save = pieces.stage.save();
            pieces = setup.clone().start();
            pieces.load(&save);
        }
        let [expected, got] = [&mut whole, &mut pieces].map(|play| {
            let known = play.events.len();
            drive(play, tick);
            let simulation = play.stage.simulation();
            let figures = simulation.things().filter_map(|thing| {
                Some(format!("{:?}", simulation.figure(thing.id)?.nodes().collect::<Vec<_>>()))
            });
            format!(
                "{:?}",
                (
                    &play.events[known..],
                    simulation.things().collect::<Vec<_>>(),
                    simulation.agents().collect::<Vec<_>>(),
                    figures.collect::<Vec<_>>()
                )
            )
        });
        let start = expected.bytes().zip(got.bytes()).take_while(|(a, b)| a == b).count().saturating_sub(300);
        assert!(expected == got, "tick {tick}:\n{:.600}\n{:.600}", &expected[start..], &got[start..]);
    }
    whole
}

#[test]
fn a_crowd_with_levels_of_detail_resumes_while_its_viewpoint_moves() {
    let scene = r#"ground: Plane(size: (120, 120)), markers: [(name: "square", size: (100, 100))],
        obstacles: [(name: "wall", at: (5, 1, 0), shape: Box(size: (1, 2, 30)))],
        crowds: [(name: "c", count: 150, size: (100, 100), sequence: "roam", personality: "wary", sensors: ["wary"], tags: ["one"])]"#;
    let setup = Setup::scene(scene)
        .file(
            "configs/sequences/roam.ron",
            r#"(repeat: true, steps: [(do: WalkTo("square")), (do: Idle(Between(0, 1)))])"#,
        )
        .file(
            "configs/personalities/wary.ron",
            r#"(moods: [(when: [AtLeast("others", 2)], personality: "alert")])"#,
        )
        .file("configs/personalities/alert.ron", "(pick: Race(), path_gaze: (enabled: true))")
        .file("configs/sensors/wary.ron", r#"(keys: [(key: "others", sense: Sees(tag: "one"))])"#);
    let play = assert_resumes(&setup, 600, 29, |play, tick| {
        play.simulation().set_viewpoints(&[vec3(tick as f32 / 10.0 - 30.0, 0.0, 0.0)], 25.0).unwrap();
        play.step();
    });
    assert!((10..100).contains(&play.stage.simulation().near_count()));
}

#[test]
fn physics_on_a_level_characters_and_navmeshes_that_are_being_rebuilt_resume() {
    let scene = r#"ground: Hills(size: (30, 30), height: 1.5), script: "test",
        obstacles: [(name: "stage", at: (4, 0.1, 4), on_ground: true, walkable: true, shape: Box(size: (3, 0.25, 3)))],
        targets: [(name: "ball", at: (0, 5, 2), dynamic: true), (name: "crate", at: (0.1, 7, 2), dynamic: true, shape: Box(size: (0.5, 0.5, 0.5)))],
        agents: [(name: "ada", character: "ada.glb"), (name: "bo", at: (-3, 0, 0))]"#;
    let script = r#"for lap in 0..9 {
        agent("ada").walk_to([4 - lap % 2 * 8, 0, 5]); agent("bo").play("wave");
        target("stage").position += vec3(-0.6, 0, 0); target("ball").launch([1, 4, 0.5]);
        if lap == 2 { add_agent(#{name: "giant", at: [8, 0, -8], eye_height: 3, radius: 0.9}).walk_to([-8, 0, -8]); }
        wait(0.9);
    }"#;
    let setup =
        Setup::scene(scene).script(script).file("ada.glb", crate::body::characters::animated().glb()).hz(30);
    assert_resumes(&setup, 150, 11, |play, _| play.step());
}

#[test]
fn random_programs_go_on_from_a_save_at_every_pause() {
    for seed in 0..60 {
        RandomProgram::new(seed).assert_as_in_plain_rhai(Play::step_from_a_save);
    }
}

#[test]
fn every_kind_of_value_and_wait_survives() {
    let script = r#"
        import "counter" as counter;
        let values = [(), true, -3, 0.1, 'é', "text", blob(2, 7), #{a: [1]}, 1..3, 2..=4, vec3(1, 2, 3), me, me.idle(0.3)];
        let loops = [range(0, 5, 2), range(1.0, 0.0, -0.5), "hé".chars(), 5.bits(0, 3)];
        let tagged = 1; tagged.tag = 9;
        let named = Fn("twice");
        fn twice(x) { 2 * x }
        let ring = #{}; ring.size = || ring.len();
        let ticker = start(|| loop { wait(me.idle(0.2).layer("voice")); counter::add(); });
        let raise = || { target("vase").importance = 9; };
        on("bell", |data| { wait(0.1); print([data, values.len()]); });
        at(0.5); emit("bell", 5);
        print([wait_event("bell"), wait_event("never", 0.2), wait_any([me.idle(0.2), me.idle(5)]).state]);
        print([wait_until(|| time() > 1.5), wait_until(|| false, 0.2)]);
        ticker.cancel(); raise.call();
        print(values); print([tagged.tag, named.call(4), ticker.done, target("vase").importance, random()]);
        for items in loops { for item in items { wait(0); print(item); } }
        let size = ring.size; print([size.call(), counter::count()]);"#;
    let counter = "let n = 0; export const next = || n += 1; const read = || n; 
 fn count() { global::read.call() } fn add() { global::next.call() }";
    let setup = Setup::ada(script).file("scripts/counter.rhai", counter).hz(20);
    let play = assert_resumes(&setup, 60, 1, |play, _| play.step());
    play.assert_no_problems();
    assert_eq!(play.prints().last(), Some(&"[1, 8]"));
}

struct Wall;

impl Sight for Wall {
    fn is_blocked(&self, line: &SightLine<'_>) -> bool {
        line.from.x * line.to.x < 0.0
    }
}

/// A game's own state, which it keeps as numbers beside the save.
struct Game {
    guard: AgentId,
    cat: ThingId,
    errand: u64,
}

impl Game {
    fn setup() -> Setup {
        Setup::files(Vec::new())
            .file("configs/agent_types/guard.ron", r#"(script: "guard")"#)
            .file(
                "scripts/guard.rhai",
                r#"loop { print(wait(me.unlock(random()))); wait(me.walk_to([2, 0, 3])); }"#,
            )
            .extended(|project| {
                ["unlock", "walk_to"].into_iter().for_each(|task| project.add_task(task).unwrap())
            })
    }

    fn new(play: &mut Play) -> Self {
        let guard = play.stage.add_agent(Spec::named("guard").agent_type("guard")).unwrap();
        let cat = play.stage.add_target(Spec::named("cat")).unwrap();
        let errand = play.simulation().queue(guard, Action::Say("Halt!".into(), 9.0)).unwrap().id();
        Self { guard, cat, errand }
    }

    fn attach(&self, play: &mut Play) {
        play.simulation().attach(self.guard, 7_u8).unwrap();
    }

    /// Plays frames of uneven length, and returns all that the game reads.
    fn play(&self, play: &mut Play, frames: std::ops::Range<u32>) -> String {
        let read = frames.map(|frame| {
            let angle = frame as f32 / 50.0;
            play.simulation().set_position(self.cat, vec3(3.0 * angle.sin(), 0.3, 4.0)).unwrap();
            play.simulation().set_position(self.guard, Vec3::X * angle.cos()).unwrap();
            if frame % 90 == 0 {
                let name = format!("extra_{frame}");
                play.simulation()
                    .find(&format!("extra_{}", frame.saturating_sub(90)))
                    .inspect(|&it| play.simulation().remove(it));
                play.stage.add_agent(Spec::named(&name).at(vec3(1.0, 0.0, 5.0))).unwrap();
            }
            for job in play.simulation().assignments().into_iter().filter(|_| frame % 70 == 0) {
                play.simulation().finish(&job.task, Ok(()));
            }
            play.stage.with_sight(&Wall, |stage| stage.advance(0.004 + (frame % 7) as f32 * 0.006)).unwrap();
            let simulation = play.simulation();
            let events: Vec<_> = simulation.drain_events().collect();
            let errand = simulation.task(self.guard, self.errand).map(|task| task.state());
            format!(
                "{:?}\n",
                (events, errand, simulation.gaze(self.guard), simulation.agents().collect::<Vec<_>>())
            )
        });
        read.collect()
    }
}

#[test]
fn a_stage_that_a_game_drives_resumes_in_a_new_process() {
    const FRAMES: u32 = 600;
    let mut play = Game::setup().open_empty();
    if let Some(folder) = std::env::var_os("SAVED_GAME").map(std::path::PathBuf::from) {
        let own = std::fs::read_to_string(folder.join("own")).unwrap();
        let [guard, cat, errand, frame] =
            own.split(' ').map(|it| it.parse().unwrap()).collect::<Vec<u64>>()[..]
        else {
            panic!()
        };
        play.load(&std::fs::read(folder.join("save")).unwrap());
        let guard = play.simulation().as_agent(ThingId::from_bits(guard).unwrap()).unwrap();
        let game = Game { guard, cat: ThingId::from_bits(cat).unwrap(), errand };
        game.attach(&mut play);
        return std::fs::write(folder.join("rest"), game.play(&mut play, frame as u32..FRAMES)).unwrap();
    }
    let game = Game::new(&mut play);
    game.attach(&mut play);
    let (mut random, mut saves, mut frames) = (Pcg32::seed_from_u64(1), Vec::new(), Vec::new());
    let moments: Vec<u32> = (0..20).map(|_| random.random_range(1..FRAMES)).collect();
    for frame in 0..FRAMES {
        saves.extend(moments.contains(&frame).then(|| (frame, play.stage.save())));
        frames.push(game.play(&mut play, frame..frame + 1));
    }
    assert!(frames[100].contains("Some(Started)") && frames.concat().contains("Print"));
    let folder = Folder::with(&[]);
    for (frame, save) in saves {
        folder.write("save", save);
        folder
            .write("own", format!("{} {} {} {frame}", game.guard.to_bits(), game.cat.to_bits(), game.errand));
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", std::thread::current().name().unwrap()]).env("SAVED_GAME", folder.path(""));
        assert_eq!(outcome(command).0, 0);
        assert!(
            std::fs::read_to_string(folder.path("rest")).unwrap() == frames[frame as usize..].concat(),
            "frame {frame}"
        );
    }
}

#[test]
fn a_load_cancels_the_tasks_that_the_game_holds_and_drops_its_components() {
    let mut play = Setup::ada("").start();
    let ada = play.agent("ada").id;
    let task = play.simulation().queue(ada, Action::Idle(1.0)).unwrap();
    play.simulation().attach(ada, "mine").unwrap();
    let save = play.run(0.5).stage.save();
    play.load(&save);
    assert_eq!((task.state(), task.reason()), (TaskState::Cancelled, Some("a saved game was loaded")));
    assert!(play.simulation().attached::<&str>(ada).is_none());
    let saved = play.simulation().task(ada, task.id()).unwrap();
    play.run(0.6);
    assert_eq!(saved.state(), TaskState::Succeeded);
}

#[test]
fn a_stage_takes_the_scene_the_seed_and_the_tick_rate_of_a_save() {
    let setup = Setup::ada("").file("configs/scenes/other.ron", r#"(crowds: [(name: "c", count: 3)])"#);
    let mut saved = setup.clone().seed(7).hz(25).open("other");
    let save = saved.run(2.0).stage.save();
    let mut play = setup.start();
    play.load(&save);
    assert_eq!(play.stage.scene_path(), Some("configs/scenes/other.ron"));
    assert_eq!((play.simulation().seed(), play.simulation().hz(), play.reloads()), (7, 25, vec![]));
    assert_eq!(play.run(3.0).agent("c_1").pose, saved.run(3.0).agent("c_1").pose);
}
