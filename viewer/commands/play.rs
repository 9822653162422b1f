//! `lookalive play`.

use std::io::{self, IsTerminal};
use std::time::Instant;

use super::run::without_window;
use crate::arguments::{Outputs, Play};
use crate::failure::Failure;
use crate::output::note;
use crate::playback::{Pace, Playback};

pub fn play(arguments: &Play) -> Result<(), Failure> {
    let open = |pace, explain| {
        let outputs = Outputs { explain, ..Outputs::default() };
        Playback::open(
            arguments.scene.as_deref(),
            arguments.load.as_deref(),
            &arguments.playing,
            pace,
            &outputs,
        )
    };

    #[cfg(feature = "window")]
    let no_window = match crate::window::open() {
        Ok(window) => {
            return crate::window::play(window, open(Pace::RealTime, true)?, arguments);
        }
        Err(cause) => cause,
    };
    #[cfg(not(feature = "window"))]
    let no_window = "this build has no window";

    // Without a terminal there may be nobody to press Ctrl-C.
    let (pace, plan) = if io::stdout().is_terminal() {
        (Pace::RealTime, "Playing in the terminal: save a file to reload it, or press Ctrl-C to stop.")
    } else {
        (Pace::FlatOut, "There is no terminal either, so this is a plain run.")
    };
    note(&format!("No window: {no_window}. {plan}"));
    let loading = Instant::now();
    without_window(open(pace, false)?, &Outputs::default(), loading)?;
    match arguments.screenshot.as_ref().or(arguments.film.as_ref()) {
        Some(_) => Err(Failure::Other(format!("no screenshot was taken: {no_window}"))),
        None => Ok(()),
    }
}
