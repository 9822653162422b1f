//! How long after a save a file is in effect, with real files and the real watcher.
//!
//! The baseline is the least that any reloader could do in the same 60 Hz loop: take the system's
//! first event and read the file, with no check that the save is complete and no parsing.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::sync::mpsc;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use lookalive_engine::{AgentState, EventKind, Options, Project, Stage, WatchMode};
use notify::Watcher as _;

type Fallible<T> = Result<T, Box<dyn Error>>;

const SAVES: u32 = 100;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
const GIVE_UP: Duration = Duration::from_secs(10);
const PERSONALITY: &str = "configs/personalities/default.ron";
const SCRIPT: &str = "scripts/walker.rhai";
const SCENE: &str = r#"Scene(
    agents: [(name: "ada", script: "walker", walk_speed: 0.2)],
    targets: [(name: "statue", at: (0, 1.6, 9))],
)"#;

fn personality(save: u32) -> String {
    let keen =
        "detection_interval_walking: 0.05, detection_interval_idle: 0.05, pick: Ranked(highest: 1, hold: 0)";
    format!("Personality(detection_radius: {}, {keen})", 10 + save)
}

fn script(save: u32) -> String {
    format!("print({save}); me.walk_to([0, 0, 8]);")
}

fn main() -> Fallible<()> {
    let folder = tempfile::tempdir()?;
    let root = folder.path();
    for (path, text) in
        [("configs/scenes/walk.ron", SCENE.into()), (PERSONALITY, personality(0)), (SCRIPT, script(0))]
    {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        fs::write(path, text)?;
    }
    println!(
        "{SAVES} saves each, 60 Hz; milliseconds from the start of the save to the end of the first tick with it"
    );
    println!("{:<24} {:>6} {:>6} {:>6}  p95 / baseline's", "", "p50", "p95", "max");
    let baseline = bare_events(&root.join(SCRIPT))?;
    let p95 = |times: &[Duration]| times[times.len() * 95 / 100 - 1];
    let report = |name: &str, times: &[Duration]| {
        let [p50, high, max] =
            [times[times.len() / 2], p95(times), times[times.len() - 1]].map(|time| time.as_secs_f64() * 1e3);
        println!(
            "{name:<24} {p50:>6.1} {high:>6.1} {max:>6.1}  {:.1}",
            p95(times).div_duration_f64(p95(&baseline))
        );
    };
    report("baseline", &baseline);
    for (mode, suffix) in [(WatchMode::Events, ""), (WatchMode::Poll, ", polling")] {
        let mut play = Play::open(root, mode)?;
        let is_wider = |save| move |ada: &AgentState, _: &str| ada.view_box.half_size == (10 + save) as f32;
        let times = time_saves(&root.join(PERSONALITY), personality, |save| play.tick(is_wider(save)))?;
        report(&format!("personality{suffix}"), &times);
        let times = time_saves(&root.join(SCRIPT), script, |save| {
            play.tick(|_, printed| printed == save.to_string())
        })?;
        report(&format!("script{suffix}"), &times);
    }
    println!("The agent kept its place and its memory through every save.");
    Ok(())
}

/// Saves from another thread at every phase of the tick, while `tick` runs at 60 Hz. Returns the delays, shortest
/// first.
fn time_saves(
    path: &Path,
    text: fn(u32) -> String,
    mut tick: impl FnMut(u32) -> Fallible<bool>,
) -> Fallible<Vec<Duration>> {
    let mut times = Vec::new();
    let mut due = Instant::now();
    for save in 1..=SAVES {
        let path = path.to_owned();
        let start = Instant::now();
        let editor = thread::spawn(move || {
            sleep(Duration::from_micros(u64::from(save) * 7_919 % 100_000));
            let saved = Instant::now();
            fs::write(path, text(save)).map(|()| saved)
        });
        loop {
            due += TICK;
            sleep(due.saturating_duration_since(Instant::now()));
            if tick(save)? {
                break;
            }
            if start.elapsed() > GIVE_UP {
                return Err("a save never took effect".into());
            }
        }
        let in_effect = Instant::now();
        times.push(in_effect - editor.join().map_err(|_| "the editor panicked")??);
    }
    times.sort();
    Ok(times)
}

fn bare_events(path: &Path) -> Fallible<Vec<Duration>> {
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender)?;
    watcher.watch(path, notify::RecursiveMode::NonRecursive)?;
    time_saves(path, script, |save| {
        let written = events.try_iter().flatten().filter(|event| event.kind.is_modify()).count() > 0;
        Ok(written && fs::read_to_string(path)? == script(save))
    })
}

struct Play {
    stage: Stage,
    walked: f32,
    time_looked_at: f32,
}

impl Play {
    fn open(root: &Path, mode: WatchMode) -> Fallible<Self> {
        let project = Project::open(root)?;
        let mut options = Options::default();
        options.explain = true;
        let mut stage = Stage::new(project, "walk", options)?;
        stage.watch(mode)?;
        Ok(Self { stage, walked: 0.0, time_looked_at: 0.0 })
    }

    /// Plays one tick, and returns whether the save has taken effect. Returns an error if the agent jumps, or forgets
    /// how long it has been looking at the statue.
    fn tick(&mut self, has_taken_effect: impl Fn(&AgentState, &str) -> bool) -> Fallible<bool> {
        self.stage.step();
        let mut printed = String::new();
        for event in self.stage.simulation_mut().drain_events() {
            match event.kind {
                EventKind::Print { text, .. } => printed = text,
                EventKind::Look { candidates, .. } => {
                    let now = candidates.first().ok_or("the statue is out of sight")?.time_looked_at;
                    if now < std::mem::replace(&mut self.time_looked_at, now) {
                        return Err("the agent lost its memory".into());
                    }
                }
                EventKind::Error(problem) => return Err(problem.into()),
                _ => {}
            }
        }
        let ada = self.stage.simulation().agents().next().ok_or("the agent is gone")?;
        let step = ada.pose.position.z - std::mem::replace(&mut self.walked, ada.pose.position.z);
        if !(0.0..0.01).contains(&step) {
            return Err("the agent lost its place".into());
        }
        Ok(has_taken_effect(&ada, &printed))
    }
}
