//! From a game's frames to the engine's ticks.

use std::collections::BTreeSet;

use super::Stage;
use crate::config::Number;
use crate::project::Bake;
use crate::simulation::{Error, checked, refused};

/// Seconds. Playing all of a longer frame would only make the next one longer still.
const LONGEST_FRAME: f64 = 0.25;
/// The part of a tick that rounding may take from a frame that is meant to be a whole number of them.
const ROUNDING: f64 = 1e-4;

impl Stage {
    /// Plays the ticks that fall in a frame of this many seconds, and gives how many that was.
    ///
    /// What is read back afterwards is blended between the last two ticks, so it is smooth at any frame rate,
    /// and one tick late. A frame of 0 plays nothing. Of a frame longer than a quarter of a second only the
    /// last quarter is played, and what the game has moved leaps over the rest. A time that is negative,
    /// infinite or NaN is refused.
    pub fn advance(&mut self, seconds: f32) -> Result<u32, Error> {
        let seconds = f64::from(checked("a frame's seconds", Number::between(0.0, f32::MAX), seconds)?);
        if let Some(problem) = self.simulation.options().problem() {
            return Err(refused(problem));
        }
        if seconds == 0.0 {
            self.take_saves();
            return Ok(0);
        }
        if seconds > LONGEST_FRAME {
            self.simulation.skip_moves((1.0 - LONGEST_FRAME / seconds) as f32);
        }
        let length = seconds.min(LONGEST_FRAME) * f64::from(self.simulation.clock().hz());
        let (ticks, mut earlier) = ((self.unplayed + length + ROUNDING) as u32, None);
        for tick in 1..=ticks {
            self.take_saves();
            earlier = (tick == ticks).then(|| self.simulation.keep_tick());
            let played = f64::from(tick) - self.unplayed;
            self.tick(if played + ROUNDING >= length { 1.0 } else { (played / length) as f32 }, |_| ());
        }
        self.unplayed = (self.unplayed + length - f64::from(ticks)).max(0.0);
        self.simulation.end_frame(earlier, self.unplayed as f32);
        Ok(ticks)
    }

    /// Plays exactly one tick, for a game with a fixed step of its own. Nothing is blended or late.
    pub fn step(&mut self) {
        self.step_marking(|_| ());
    }

    /// For benchmarks: calls `mark` with the name of each part of the tick as it ends. It may change.
    #[doc(hidden)]
    pub fn step_marking(&mut self, mark: impl FnMut(&'static str)) {
        self.take_saves();
        self.tick(1.0, mark);
    }

    fn take_saves(&mut self) {
        #[cfg(feature = "watch")]
        if let Some(changes) = self.watcher.as_ref().map(|watcher| watcher.changes()) {
            self.reload(changes);
        }
        if self.bake.as_mut().is_some_and(Bake::collect) {
            self.load(&BTreeSet::new());
        }
    }

    fn tick(&mut self, share_of_frame: f32, mut mark: impl FnMut(&'static str)) {
        let Self { simulation, scripts, .. } = self;
        simulation.begin_tick();
        simulation.create_sensors(scripts.sensors());
        simulation.update_moods(scripts.sensors());
        mark("moods");
        scripts.run(simulation);
        mark("scripts");
        simulation.pursue_plans(scripts.sensors());
        mark("plans");
        scripts.perform(simulation);
        mark("actions");
        simulation.step(share_of_frame, mark);
    }
}
