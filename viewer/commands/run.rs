//! `lookalive run`.

use std::time::Instant;

use crate::arguments::{Outputs, Run};
use crate::failure::Failure;
use crate::output::Recorder;
use crate::playback::{Pace, Playback};

pub fn run(arguments: &Run) -> Result<(), Failure> {
    let pace = if arguments.watch { Pace::RealTime } else { Pace::FlatOut };
    let loading = Instant::now();
    let mut playback = Playback::open(Some(&arguments.scene), &arguments.playing, pace, &arguments.outputs)?;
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
