//! An app with an asset folder of its own, which plays 60 frames a second as fast as it can.

use std::fs;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use avian3d::prelude::PhysicsPlugins;
use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::tracing::subscriber::DefaultGuard;
use bevy::log::tracing_subscriber::{self, util::SubscriberInitExt};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use lookalive_bevy::engine::{AgentId, EventKind, Simulation};
use lookalive_bevy::*;

use crate::avian::AvianSight;

pub const STARE: (&str, &str) =
    ("configs/personalities/default.ron", "(eyes: (wander: 0, idle_range: 0), head: (sway: 0))");
pub const KEEN: (&str, &str) =
    ("configs/personalities/default.ron", "(pick: Ranked(highest: 1), detection_interval_idle: 0.2)");

pub struct Game {
    pub app: App,
    assets: tempfile::TempDir,
    log: Log,
    _subscriber: DefaultGuard,
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// The lines that have been said, each with the stage's time.
#[derive(Resource, Default)]
pub struct Lines(pub Vec<(String, f64)>);

impl Game {
    pub fn with(files: &[(&str, &str)]) -> Self {
        Self::in_folder(tempfile::tempdir().unwrap(), files)
    }

    /// The character is `model.glb`. It is there before the app is, or it would be reloaded.
    pub fn with_character(file: &str, files: &[(&str, &str)]) -> Self {
        let (data, assets) = (std::env::var("LOOKALIVE_TEST_DATA").unwrap(), tempfile::tempdir().unwrap());
        fs::copy(format!("{data}/characters/{file}"), assets.path().join("model.glb")).unwrap();
        Self::in_folder(assets, files)
    }

    fn in_folder(assets: tempfile::TempDir, files: &[(&str, &str)]) -> Self {
        let log = Log::default();
        let writer = log.clone();
        let subscriber = tracing_subscriber::fmt().with_max_level(Level::ERROR).with_ansi(false);
        let _subscriber = subscriber.with_writer(move || writer.clone()).set_default();
        let mut game = Self { app: App::new(), assets, log, _subscriber };
        files.iter().for_each(|(path, text)| game.write(path, text));
        let file_path = game.assets.path().to_str().unwrap().into();
        let assets = AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() };
        let plugins =
            DefaultPlugins.set(assets).disable::<LogPlugin>().disable::<TerminalCtrlCHandlerPlugin>();
        game.app
            .add_plugins((plugins, PhysicsPlugins::default(), LookaliveGizmosPlugin))
            .add_plugins((LookalivePlugin::default(), SightPlugin::<AvianSight>::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
            .init_resource::<Lines>()
            .add_systems(Last, note_lines)
            // The log is captured only on this thread.
            .edit_schedule(PostUpdate, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
        game.app.finish();
        game.app.cleanup();
        game
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.assets.path().join("lookalive").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn spawn(&mut self, name: &str, at: [f32; 3], bundle: impl Bundle) -> Entity {
        self.app
            .world_mut()
            .spawn((Name::new(name.to_owned()), Transform::from_translation(at.into()), bundle))
            .id()
    }

    pub fn get<C: Component + Clone>(&self, entity: Entity) -> C {
        self.app.world().get::<C>(entity).unwrap().clone()
    }

    pub fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    pub fn lookalive(&mut self) -> &mut Lookalive {
        self.app.world_mut().resource_mut::<Lookalive>().into_inner()
    }

    pub fn simulation(&mut self) -> &mut Simulation {
        self.lookalive().simulation()
    }

    pub fn agent(&mut self, entity: Entity) -> AgentId {
        self.lookalive().agent(entity).unwrap()
    }

    /// Plays until something holds, which may depend on other threads.
    #[track_caller]
    pub fn until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !holds(self) {
            assert!(began.elapsed() < Duration::from_secs(60), "it never came about: {:?}", self.errors());
            self.app.update();
        }
    }

    /// Waits for the files and the models, and plays.
    pub fn run(&mut self, seconds: f32) -> &mut Self {
        self.history(seconds, |_| ());
        self
    }

    /// Returns the distinct values that a function has in the next seconds, in order.
    pub fn history<T: PartialEq>(&mut self, seconds: f32, mut value: impl FnMut(&mut Self) -> T) -> Vec<T> {
        self.until(|game| game.simulation().time() > 0.0);
        let frame = |_| {
            self.app.update();
            value(self)
        };
        let mut values = Vec::from_iter((0..(seconds * 60.0) as u32).map(frame));
        values.dedup();
        values
    }

    pub fn targets(&mut self, agent: Entity, seconds: f32) -> Vec<Option<Entity>> {
        self.history(seconds, |game| game.get::<Looking>(agent).target)
    }

    /// Takes the errors that have been logged.
    pub fn errors(&self) -> Vec<String> {
        String::from_utf8(std::mem::take(&mut self.log.0.lock().unwrap()))
            .unwrap()
            .lines()
            .map(String::from)
            .collect()
    }

    #[track_caller]
    pub fn assert_errors(&self, texts: &[&str]) {
        let errors = self.errors();
        assert!(
            errors.len() == texts.len() && errors.iter().zip(texts).all(|(error, text)| error.contains(text)),
            "{errors:#?}"
        );
    }

    pub fn lines(&self) -> &[(String, f64)] {
        &self.app.world().resource::<Lines>().0
    }
}

fn note_lines(
    mut events: MessageReader<LookaliveEvent>,
    mut lines: ResMut<Lines>,
    mut lookalive: ResMut<Lookalive>,
) {
    for event in events.read() {
        if let EventKind::Say { text, .. } = &event.kind {
            lines.0.push((text.to_string(), lookalive.simulation().time()));
        }
    }
}

pub fn scripted(script: &str) -> LookaliveAgent {
    LookaliveAgent { script: Some(script.into()), ..default() }
}
