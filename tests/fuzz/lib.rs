//! What the fuzz targets share.

use lookalive_engine::{FileChange, Options, Project, Stage};

pub const SCENE: &str = "configs/scenes/fuzz.ron";
/// More only take longer.
const MOST_THINGS_PLAYED: usize = 100;

/// Saves a file into a scene that is playing, plays on, and shows all that is wrong.
pub fn save_during_play(files: &[(&str, &str)], path: &str, bytes: &[u8]) {
    // libFuzzer takes any panic for a crash, but the engine catches those of the libraries that it calls.
    // One that gets out still aborts.
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    let mut options = Options::default();
    options.hz = 10;
    let mut stage = Stage::new(Project::from_files(files.iter().copied()), SCENE, options).unwrap();
    stage.reload([FileChange::saved(path, bytes)]);
    let simulation = stage.simulation();
    if simulation.things().nth(MOST_THINGS_PLAYED).is_none() {
        (0..6).for_each(|_| stage.step());
        stage.simulation().things().for_each(|thing| drop(stage.simulation().figure(thing.id)));
    }
    for problem in stage.problems() {
        assert!(problem.line() > 0 && !problem.render().is_empty());
    }
}
