//! Opens a scene and plays it for as long, and as fast, as the command line asks.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use lookalive_engine::{Options, Project, ProjectError, Stage, WatchMode};

use crate::arguments::{Outputs, Playing};
use crate::failure::Failure;
use crate::saved_game::SavedGame;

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
    /// `None` leaves the scene to the saved game.
    pub scene: Option<String>,
    pub options: Options,
    /// How to watch for saves, or `None` to play as fast as possible.
    pub watching: Option<WatchMode>,
    /// The saved game that play starts from.
    pub save: Option<SavedGame>,
}

pub struct Playback {
    pub stage: Stage,
    pub title: String,
    pub pace: Pace,
    /// The ticks that the scene has played, including those before a saved game was loaded.
    pub ticks: u64,
    pub first_tick: u64,
    pub last_tick: Option<u64>,
    /// The metres round the point that the scene's camera looks at within which agents have full detail.
    pub near: Option<f32>,
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window starts a scene again"))]
    stage_settings: StageSettings,
    next_tick_at: Option<Instant>,
}

impl Playback {
    pub fn open(
        scene: Option<&str>,
        load: Option<&Path>,
        playing: &Playing,
        pace: Pace,
        outputs: &Outputs,
    ) -> Result<Self, Failure> {
        let title = scene.unwrap_or("main");
        let save = load.map(SavedGame::read).transpose()?;
        let (project, found) = find(title)?;
        let scene = (scene.is_some() || save.is_none()).then_some(found);
        let mut options = Options::default();
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        options.threads = playing.threads.map_or_else(cores, usize::from);
        options.seed = playing.seed;
        options.hz = playing.hz.unwrap_or(options.hz);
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
        let stage_settings = StageSettings {
            scene,
            options,
            watching: (pace == Pace::RealTime).then_some(mode),
            save: save.clone(),
        };
        let playback = Self::new(project, title, stage_settings)?;
        save.map_or(Ok(()), |save| save.check_options(playing, playback.stage.simulation()))?;
        let ticks = seconds.map(|seconds| (seconds * f64::from(playback.hz())).round() as u64);
        Ok(Self { last_tick: ticks.map(|ticks| playback.first_tick + ticks), ..playback })
    }

    /// Makes a playback that has no last tick.
    pub fn new(project: Project, title: &str, stage_settings: StageSettings) -> Result<Self, Failure> {
        let options = stage_settings.options.clone();
        let mut stage = match &stage_settings.scene {
            Some(scene) => Stage::new(project, scene, options)?,
            None => Stage::empty(project, options),
        };
        if let Some(save) = &stage_settings.save {
            save.load_into(&mut stage)?;
        }
        let saved_scene = stage.scene_path().filter(|_| stage_settings.scene.is_none());
        let title =
            saved_scene.and_then(|path| Path::new(path).file_stem()?.to_str()).unwrap_or(title).to_owned();
        let ticks = ticks_of(&stage);
        if let Some(mode) = stage_settings.watching {
            stage.watch(mode).map_err(|error| Failure::Other(format!("cannot watch for saves: {error}")))?;
        }
        let pace = if stage_settings.watching.is_some() { Pace::RealTime } else { Pace::FlatOut };
        Ok(Self {
            stage,
            title,
            pace,
            ticks,
            first_tick: ticks,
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
            scene: scene.map(str::to_owned).or_else(|| self.stage_settings.scene.clone()),
            save: self.stage_settings.save.clone().filter(|_| scene.is_none()),
            ..self.stage_settings.clone()
        };
        let project = self.stage.project().clone();
        let name_of =
            |scene| project.scenes().find(|name| project.scene_path(name).is_ok_and(|path| path == scene));
        let title = &scene.map_or(self.title.clone(), |scene| name_of(scene).unwrap_or(scene).into());
        let again = Self::new(project, title, stage_settings).map_err(|failure| failure.to_string())?;
        // Another scene may be opened in order to mend it, but the last good version of the current scene is not given
        // up.
        if scene.is_none() && again.unless_refused().is_err() {
            return Err("It cannot start again until its problems are mended.".into());
        }
        Ok(Self { last_tick: self.last_tick.map(|last| last - self.first_tick + again.first_tick), ..again })
    }

    /// Goes back to a save of this very playback, under the files as they are now.
    #[cfg(feature = "window")]
    pub fn go_back_to(&mut self, save: &[u8]) -> Result<(), lookalive_engine::LoadError> {
        self.stage.load(save)?;
        self.ticks = ticks_of(&self.stage);
        Ok(())
    }

    pub fn hz(&self) -> u32 {
        self.stage.simulation().hz()
    }

    pub fn tick_seconds(&self) -> f64 {
        1.0 / f64::from(self.hz())
    }

    /// Returns the time in the scene, in seconds, at which this playback began.
    pub fn start_time(&self) -> f64 {
        self.first_tick as f64 * self.tick_seconds()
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
        self.next_tick_at = self.next_tick_at.map(|due| due + Duration::from_secs(1) / self.hz());
    }
}

fn ticks_of(stage: &Stage) -> u64 {
    (stage.simulation().time() * f64::from(stage.simulation().hz())).round() as u64
}

/// Returns the project that has the scene, and the scene's name in that project.
fn find(scene: &str) -> Result<(Project, String), Failure> {
    let is_path =
        scene.to_lowercase().ends_with(".ron") && (scene.contains(['/', '\\']) || Path::new(scene).exists());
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
