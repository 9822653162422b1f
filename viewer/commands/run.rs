//! `lookalive run`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::arguments::{Outputs, Run};
use crate::failure::Failure;
use crate::output::Recorder;
use crate::playback::{Pace, Playback};

pub fn run(arguments: &Run) -> Result<(), Failure> {
    let pace = if arguments.watch { Pace::RealTime } else { Pace::FlatOut };
    let loading = Instant::now();
    let load = arguments.load.as_deref();
    let Outputs { events, pose, stats, report, .. } = &arguments.outputs;
    let is_loaded = |path: &&PathBuf| load.is_some_and(|load| is_same_file(load, path));
    if let Some(path) = [events, pose, stats, report].into_iter().flatten().find(is_loaded) {
        return Err(Failure::WrongCall(format!(
            "an output would overwrite the saved game `{}`",
            path.display()
        )));
    }
    let mut playback =
        Playback::open(Some(&arguments.scene), load, &arguments.playing, pace, &arguments.outputs)?;
    playback.near = arguments.near;
    without_window(playback, &arguments.outputs, loading)
}

pub(super) fn without_window(
    mut playback: Playback,
    outputs: &Outputs,
    loading: Instant,
) -> Result<(), Failure> {
    let mut recorder = Recorder::open(outputs, &playback, loading.elapsed())?;
    recorder.take_events(&mut playback)?;
    if playback.pace == Pace::FlatOut {
        playback.unless_refused().inspect_err(|_| drop(recorder.flush()))?;
    }
    while !playback.is_over() {
        std::thread::sleep(playback.time_to_next_tick(Instant::now()));
        recorder.record_tick(&mut playback)?;
    }
    recorder.finish(&playback)?;
    if playback.was_cut_short() {
        return Err(Failure::Other("interrupted before the end".into()));
    }
    Failure::unless_none(playback.stage.problems().len())
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
