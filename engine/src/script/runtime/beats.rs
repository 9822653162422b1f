//! Skips the beats of a timed script that were already past when the script started.
//!
//! A reload restarts a script from its top. The code after a past `at` still runs, so that it sets up conversations and
//! properties again, but what would happen only once does not happen: its tasks are cancelled before they start.

use super::context::Context;
use crate::tasks::Task;

/// The seconds that a skipped task without a time of its own, such as a walk, is taken to have lasted.
const UNTIMED_SECONDS: f32 = 1.0;
/// The most waits that are skipped in a row. A loop of short waits could otherwise use up the script's operations.
const MAX_SKIPPED_WAITS: u32 = 2000;

/// The beat that the running strand is skipping. Any real pause ends the skipping.
pub(crate) struct PastBeat {
    /// The time in the scene, in seconds, that the script's code has got to.
    time: f64,
    tasks: Vec<Task>,
    waits: u32,
}

impl Context<'_> {
    pub(crate) fn is_skipping(&self) -> bool {
        self.run.past_beat.is_some()
    }

    /// Starts the beat at `time`, in seconds of the scene. Returns the seconds to pause for, if the beat is still to come.
    pub(crate) fn begin_beat(&mut self, time: f64) -> Option<f32> {
        self.end_skipping();
        if time < self.script.started {
            self.run.past_beat = Some(PastBeat { time, tasks: Vec::new(), waits: 0 });
        }
        Some((time - self.simulation.time()) as f32).filter(|&left| left > 0.0)
    }

    pub(crate) fn note_beat_task(&mut self, task: &Task) {
        if let Some(beat) = &mut self.run.past_beat {
            beat.tasks.push(task.clone());
        }
    }

    /// Returns the seconds of a wait that are still to come, or `None` if the whole wait lies in a past beat.
    pub(crate) fn skip_seconds(&mut self, seconds: f32) -> Option<f32> {
        let Some(beat) = &mut self.run.past_beat else { return Some(seconds) };
        beat.time += f64::from(seconds);
        beat.waits += 1;
        let left = (beat.time - self.simulation.time()) as f32;
        (left > 0.0 || beat.waits > MAX_SKIPPED_WAITS).then_some(left.max(0.0))
    }

    /// Returns the seconds that tasks would have taken, if they all belong to the beat that is being skipped.
    pub(crate) fn seconds_of_skipped(&mut self, tasks: &[Task]) -> Option<f32> {
        let beat = self.run.past_beat.as_ref()?;
        if !tasks.iter().all(|task| task.is_done() || beat.tasks.contains(task)) {
            return None;
        }
        self.cancel_skipped_tasks();
        Some(tasks.iter().map(|task| task.action().seconds().unwrap_or(UNTIMED_SECONDS)).fold(0.0, f32::max))
    }

    pub(crate) fn end_skipping(&mut self) {
        self.cancel_skipped_tasks();
        self.run.past_beat = None;
    }

    fn cancel_skipped_tasks(&mut self) {
        for task in self.run.past_beat.iter_mut().flat_map(|beat| beat.tasks.drain(..).rev()) {
            self.simulation.cancel(&task, "its beat is past");
        }
    }
}
