//! Opens a scene and plays it for as long, and as fast, as the command line asks.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use lookalive_engine::{Options, Project, ProjectError, Stage, WatchMode};

use crate::arguments::{Outputs, Playing};
use crate::failure::Failure;

const DEFAULT_SECONDS: f64 = 30.0;
/// The most real time that play catches up. Any further delay is dropped.
pub const LONGEST_CATCH_UP: Duration = Duration::from_secs(1);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// Plays in real time, and reloads files as they are saved.
    RealTime,
    FlatOut,
}

/// The settings from which a stage is made, besides its project.
#[derive(Clone)]
pub struct StageSettings {
    pub scene: String,
    pub options: Options,
    /// How to watch for saves, or `None` to play as fast as possible.
    pub watching: Option<WatchMode>,
}

pub struct Playback {
    pub stage: Stage,
    pub title: String,
    pub pace: Pace,
    pub ticks: u64,
    pub last_tick: Option<u64>,
    /// The metres round the point that the scene's camera looks at within which agents have full detail.
    pub near: Option<f32>,
    stage_settings: StageSettings,
    next_tick_at: Option<Instant>,
}

impl Playback {
    pub fn open(
        scene: Option<&str>,
        playing: &Playing,
        pace: Pace,
        outputs: &Outputs,
    ) -> Result<Self, Failure> {
        let title = scene.unwrap_or("main");
        let (project, scene) = find(title)?;
        let mut options = Options::default();
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        options.threads = playing.threads.map_or_else(cores, usize::from);
        options.seed = playing.seed;
        options.hz = playing.hz;
        options.explain = outputs.explain;
        options.report_senses = outputs.events.is_some();
        let seconds = playing.seconds.or((pace == Pace::FlatOut).then_some(DEFAULT_SECONDS));

        // Ctrl-C ends play between two ticks, so that outputs are whole. A second Ctrl-C exits at once. If the handler
        // cannot be set, the first Ctrl-C simply ends the program.
        ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        })
        .ok();
        let mode = if playing.poll { WatchMode::Poll } else { WatchMode::Events };
        let stage_settings =
            StageSettings { scene, options, watching: (pace == Pace::RealTime).then_some(mode) };
        let last_tick = seconds.map(|seconds| (seconds * f64::from(playing.hz)).round() as u64);
        Ok(Self { last_tick, ..Self::new(project, title, stage_settings)? })
    }

    /// Makes a playback that has no last tick.
    pub fn new(project: Project, title: &str, stage_settings: StageSettings) -> Result<Self, Failure> {
        let mut stage = Stage::new(project, &stage_settings.scene, stage_settings.options.clone())?;
        if let Some(mode) = stage_settings.watching {
            stage.watch(mode).map_err(|error| Failure::Other(format!("cannot watch for saves: {error}")))?;
        }
        let pace = if stage_settings.watching.is_some() { Pace::RealTime } else { Pace::FlatOut };
        Ok(Self {
            stage,
            title: title.to_owned(),
            pace,
            ticks: 0,
            last_tick: None,
            near: None,
            stage_settings,
            next_tick_at: None,
        })
    }

    /// Returns a new playback of `scene`, or of the current scene for `None`, from the start and with the files as they
    /// are now.
    #[cfg(feature = "window")]
    pub fn again(&self, scene: Option<&str>) -> Result<Self, String> {
        let stage_settings = StageSettings {
            scene: scene.unwrap_or(&self.stage_settings.scene).to_owned(),
            ..self.stage_settings.clone()
        };
        let project = self.stage.project().clone();
        let title = scene.unwrap_or(&self.title);
        let again = Self::new(project, title, stage_settings).map_err(|failure| failure.to_string())?;
        // Another scene may be opened in order to mend it, but the last good version of the current scene is not given
        // up.
        if scene.is_none() && again.unless_refused().is_err() {
            return Err("It cannot start again until its problems are mended.".into());
        }
        Ok(Self { last_tick: self.last_tick, ..again })
    }

    #[cfg(feature = "window")]
    pub fn tick_seconds(&self) -> f64 {
        1.0 / f64::from(self.stage_settings.options.hz)
    }

    /// Returns an error if problems keep the scene from playing. A character that cannot be used is not such a problem.
    pub fn unless_refused(&self) -> Result<(), Failure> {
        let is_empty = self.stage.simulation().things().next().is_none();
        Failure::unless_none(if is_empty { self.stage.problems().len() } else { 0 })
    }

    pub fn is_over(&self) -> bool {
        Some(self.ticks) == self.last_tick || INTERRUPTED.load(Ordering::Relaxed)
    }

    /// Returns whether Ctrl-C ended play before the time that was asked for.
    pub fn was_cut_short(&self) -> bool {
        self.last_tick.is_some_and(|last| self.ticks < last)
    }

    /// Returns how long after `now` the next tick is due.
    pub fn time_to_next_tick(&mut self, now: Instant) -> Duration {
        if self.pace == Pace::FlatOut {
            return Duration::ZERO;
        }
        let due = self.next_tick_at.get_or_insert(now);
        *due += now.saturating_duration_since(*due).saturating_sub(LONGEST_CATCH_UP);
        due.saturating_duration_since(now)
    }

    /// Reloads the files that have been saved, then plays one tick.
    pub fn step(&mut self) {
        if let Some(radius) = self.near {
            // A save may move the camera. The radius and the camera have been checked, so the call is never refused.
            let point = self.stage.camera().unwrap_or_default().look_at;
            self.stage.simulation_mut().set_viewpoints(&[point], radius).ok();
        }
        self.stage.step();
        self.ticks += 1;
        self.next_tick_at =
            self.next_tick_at.map(|due| due + Duration::from_secs(1) / self.stage_settings.options.hz);
    }
}

/// Returns the project that has the scene, and the scene's name in that project.
fn find(scene: &str) -> Result<(Project, String), Failure> {
    let is_path = scene.ends_with(".ron") && (scene.contains(['/', '\\']) || Path::new(scene).exists());
    let project = match Project::open(if is_path { scene } else { "." }) {
        Err(ProjectError::NoProject(_)) if !is_path => {
            crate::output::note("There is no project here, so this is the built-in demo.");
            Project::from_files(crate::built_in::demo())
        }
        opened => opened?,
    };
    let scene = project.opened_file().unwrap_or(scene.trim_end_matches(".ron")).to_owned();
    Ok((project, scene))
}
