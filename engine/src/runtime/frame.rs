//! Turns a game's frames into the engine's ticks.

use std::collections::BTreeSet;

use super::Stage;
use crate::config::Number;
use crate::project::Bake;
use crate::simulation::{Error, checked, refused};
use crate::{planner, sensors};

/// The longest frame that is played in full, in seconds. Playing all of a longer frame would only make the next
/// frame longer still.
const MAX_FRAME_SECONDS: f64 = 0.25;
/// The rounding tolerance, in ticks, for a frame that is meant to be a whole number of ticks.
const ROUNDING: f64 = 1e-4;

impl Stage {
    /// Plays the ticks that fall in a frame of this many seconds, and returns the number of ticks played.
    ///
    /// The state that is read back afterwards is interpolated between the last two ticks, so it is smooth at any
    /// frame rate, and one tick late. A frame of 0 seconds plays nothing. If a frame is longer than a quarter of a
    /// second, only its last quarter of a second is played, and things that the game has moved jump over the rest.
    /// A time that is negative, infinite or NaN is refused.
    pub fn advance(&mut self, seconds: f32) -> Result<u32, Error> {
        self.advance_marking(seconds, |_| ())
    }

    /// Does what [`advance`](Self::advance) does, and calls `mark` with the name of each part of a tick as that part
    /// ends. This method is for benchmarks, and may change.
    #[doc(hidden)]
    pub fn advance_marking(
        &mut self,
        seconds: f32,
        mut mark: impl FnMut(&'static str),
    ) -> Result<u32, Error> {
        let seconds = f64::from(checked("a frame's seconds", Number::between(0.0, f32::MAX), seconds)?);
        if let Some(problem) = self.simulation.options().problem() {
            return Err(refused(problem));
        }
        if seconds == 0.0 {
            self.reload_saved_files();
            return Ok(0);
        }
        if seconds > MAX_FRAME_SECONDS {
            self.simulation.skip_moves((1.0 - MAX_FRAME_SECONDS / seconds) as f32);
        }
        let length = seconds.min(MAX_FRAME_SECONDS) * f64::from(self.simulation.clock().hz());
        let ticks = (self.unplayed + length + ROUNDING) as u32;

        for tick in 1..=ticks {
            self.reload_saved_files();
            if tick == ticks {
                self.simulation.keep_tick();
            }
            mark("interpolation");
            let played = f64::from(tick) - self.unplayed;
            self.tick(if played + ROUNDING >= length { 1.0 } else { (played / length) as f32 }, &mut mark);
        }
        self.unplayed = (self.unplayed + length - f64::from(ticks)).max(0.0);
        self.simulation.end_frame(ticks > 0, self.unplayed as f32);
        Ok(ticks)
    }

    /// Plays exactly one tick, for a game with a fixed time step of its own. Nothing is interpolated or late.
    pub fn step(&mut self) {
        self.reload_saved_files();
        self.tick(1.0, &mut |_| ());
    }

    fn reload_saved_files(&mut self) {
        #[cfg(feature = "watch")]
        if let Some(changes) = self.watcher.as_ref().map(|watcher| watcher.changes()) {
            self.reload(changes);
        }
        if self.bake.as_mut().is_some_and(Bake::collect) {
            self.sync_with_files(&BTreeSet::new());
        }
    }

    fn tick(&mut self, share_of_frame: f32, mark: &mut dyn FnMut(&'static str)) {
        let Self { simulation, scripts, .. } = self;
        simulation.begin_tick();
        mark("levels of detail");
        sensors::create_sensors(&mut simulation.with_scripts(scripts.sensors()));
        sensors::update_meters(&mut simulation.with_scripts(scripts.sensors()));
        sensors::update_moods(&mut simulation.with_scripts(scripts.sensors()));
        mark("moods");
        scripts.run(simulation);
        mark("scripts");
        planner::pursue_plans(&mut simulation.with_scripts(scripts.sensors()));
        mark("plans");
        scripts.run_actions(simulation);
        mark("actions");
        simulation.step(share_of_frame, mark);
    }
}
