//! A scene in play with its history: pausing, slowing, scrubbing back and replaying.

mod commands;
mod editing;
mod outline;
mod sharers;
mod undo;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use lookalive_engine::glam::Vec3;
use lookalive_engine::{Error, EventKind, Name};
pub use outline::Outline;
use undo::UndoStack;

use super::frame::SMALL_SCENE_AGENTS;
use super::history::{Autosave, History};
use super::notices::Notices;
use super::{CameraRig, Frame, ManualEdit, Tone};
use crate::playback::{LONGEST_CATCH_UP, Playback};
use crate::timeline::Timeline;

pub const SPEEDS: [f64; 6] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0];
const HISTORY_BYTES: isize = 192 << 20;
const AUTOSAVE_BYTES: isize = 128 << 20;
/// The simulated seconds between the autosaves of a small scene.
const AUTOSAVE_INTERVAL: f64 = 0.5;
/// The most bytes that are autosaved for each simulated second, so that saving a crowd does not slow play.
const AUTOSAVE_RATE: f64 = 2e6;
/// The seconds between the snapshots that are kept of a small scene.
const SNAPSHOT_INTERVAL: f64 = 1.0 / 30.0;
/// The time between a replay's snapshots, as a share of the time that the replay has yet to play.
const REPLAY_SPARSENESS: f64 = 0.02;
/// The most time that a replay takes in one frame, so that the window responds during a long replay.
const REPLAY_SLICE: Duration = Duration::from_millis(120);
/// A scene with no more agents than this plays exactly as in `run`, wherever the camera is.
const MAX_IN_FULL_DETAIL: usize = 500;
/// The metres that the camera must move before a crowd's viewpoints are updated.
const VIEWPOINT_STEP: f32 = 2.0;

/// Each manual edit, with the tick before which the edit was made.
type Journal = VecDeque<(u64, ManualEdit)>;

struct Replay {
    from_tick: u64,
    to_tick: u64,
    to_do: Journal,
    /// Whether play goes on afterwards, as opposed to staying paused.
    plays_on: bool,
    /// Whether the ticks have been played before, as opposed to lying ahead.
    is_repeat: bool,
}

pub struct Session {
    pub playback: Playback,
    pub timeline: Timeline,
    /// The timeline of the run before the last replay, for comparison.
    pub earlier: Option<Timeline>,
    pub earlier_end: f64,
    pub notices: Notices,
    pub undo_stack: UndoStack,
    /// The agent that is inspected.
    pub selected: Option<Name>,
    pub is_paused: bool,
    pub speed: f64,
    /// The simulated time that is shown, in seconds, or `None` while the present is shown.
    past: Option<f64>,
    /// The simulated seconds that are due and have not yet been played.
    unplayed_seconds: f64,
    history: History<Frame>,
    autosaves: History<Autosave>,
    journal: Journal,
    replay: Option<Replay>,
    steering: Vec3,
    viewpoints: Vec<Vec3>,
    outline: OnceCell<Result<Rc<Outline>, String>>,
    /// A cache of the personality that each personality `extends`.
    bases: OnceCell<BTreeMap<String, String>>,
}

impl Session {
    pub fn new(playback: Playback) -> Self {
        Self {
            timeline: Timeline::new(playback.stage.simulation()),
            playback,
            earlier: None,
            earlier_end: 0.0,
            notices: Notices::default(),
            selected: None,
            is_paused: false,
            speed: 1.0,
            past: None,
            unplayed_seconds: 0.0,
            history: History::with_room(HISTORY_BYTES),
            autosaves: History::with_room(AUTOSAVE_BYTES),
            journal: Journal::new(),
            replay: None,
            steering: Vec3::ZERO,
            viewpoints: Vec::new(),
            undo_stack: UndoStack::default(),
            outline: OnceCell::new(),
            bases: OnceCell::new(),
        }
    }

    pub fn now(&self) -> f64 {
        self.playback.stage.simulation().time()
    }

    /// Returns whether the present is shown, so that the scene can be edited.
    pub fn is_live(&self) -> bool {
        self.past.is_none() && self.replay.is_none()
    }

    /// Returns the progress of the running replay, from 0 to 1.
    pub fn replay_progress(&self) -> Option<f32> {
        self.replay.as_ref().map(|&Replay { from_tick, to_tick, .. }| {
            (self.playback.ticks - from_tick) as f32 / (to_tick - from_tick).max(1) as f32
        })
    }

    /// Returns the snapshot to draw.
    pub fn frame(&mut self, camera: &CameraRig) -> Rc<Frame> {
        if self
            .selected
            .as_ref()
            .is_none_or(|name| self.is_live() && self.playback.stage.simulation().find_agent(name).is_none())
        {
            self.selected = self.playback.stage.simulation().agents().next().map(|agent| agent.name);
        }
        let kept = self.past.and_then(|time| self.history.at(time)).cloned();
        kept.unwrap_or_else(|| Rc::new(self.capture(camera)))
    }

    /// Advances play by `real_seconds`. Saved files are reloaded even if no tick is played.
    pub fn advance(&mut self, real_seconds: f64, camera: &CameraRig) {
        self.notices.pass(real_seconds);
        let seconds =
            if self.is_paused { 0.0 } else { real_seconds.min(LONGEST_CATCH_UP.as_secs_f64()) * self.speed };
        if self.replay.is_some() {
            return self.continue_replay(camera);
        }
        if let Some(time) = self.past {
            self.past = Some(time + seconds).filter(|&time| time < self.now());
        } else {
            self.update_viewpoints(camera);
            self.unplayed_seconds += seconds;
        }
        while self.unplayed_seconds >= self.playback.tick_seconds() && !self.playback.is_over() {
            self.unplayed_seconds -= self.playback.tick_seconds();
            self.tick(SNAPSHOT_INTERVAL, camera);
        }
        // A frame of zero seconds only reloads files, and never returns an error.
        self.playback.stage.advance(0.0).ok();
        self.take_events();
    }

    /// Pauses one tick later or, while the past is shown, one snapshot later.
    pub fn step(&mut self, camera: &CameraRig) {
        self.is_paused = true;
        match self.past {
            Some(time) => self.past = self.history.after(time).map(|frame| frame.time),
            None if self.is_live() && !self.playback.is_over() => self.tick(SNAPSHOT_INTERVAL, camera),
            None => {}
        }
    }

    pub fn step_back(&mut self) {
        let shown = self.past.and_then(|time| self.history.at(time)).map_or(self.now(), |frame| frame.time);
        self.scrub_to(shown - self.playback.tick_seconds() / 2.0);
    }

    /// Pauses at the last snapshot up to `time`, or at the present if `time` is not in the past.
    pub fn scrub_to(&mut self, time: f64) {
        if self.replay.is_none() {
            self.is_paused = true;
            self.past = self.history.at(time).map(|frame| frame.time).filter(|_| time < self.now());
        }
    }

    /// Plays as fast as it can to a time that lies ahead, and pauses there.
    pub fn play_ahead(&mut self, time: f64) {
        let (from_tick, wanted) = (self.playback.ticks, (time / self.playback.tick_seconds()).round() as u64);
        let to_tick = wanted.min(self.playback.last_tick.unwrap_or(wanted));
        if self.replay.is_none() && to_tick > from_tick {
            self.past = None;
            self.replay =
                Some(Replay { from_tick, to_tick, to_do: Journal::new(), plays_on: false, is_repeat: false });
        }
    }

    /// Plays from the start to the moment that is shown, with the current files and all the manual edits up to that
    /// moment.
    pub fn replay(&mut self) {
        let shown = self.past.and_then(|time| self.history.at(time));
        let to_tick = shown.map_or(self.playback.ticks, |frame| frame.tick);
        let to_do = self.journal.iter().filter(|&&(tick, _)| tick <= to_tick).cloned().collect();
        if self.replay.is_none()
            && let Some(before) = self.restart(None)
        {
            self.earlier_end = before.now();
            self.earlier = Some(before.timeline);
            self.selected = before.selected;
            self.speed = before.speed;
            self.replay = Some(Replay {
                from_tick: self.playback.ticks,
                to_tick,
                to_do,
                plays_on: false,
                is_repeat: true,
            });
            self.is_paused = true;
        }
    }

    /// Makes the moment that is shown the present, and plays on from there under the current files.
    pub fn play_from_here(&mut self) {
        let shown = self.past.and_then(|time| self.history.at(time)).map(|frame| (frame.time, frame.tick));
        let Some(((time, to_tick), autosave)) =
            shown.and_then(|shown| Some((shown, Rc::clone(self.autosaves.at(shown.0)?))))
        else {
            return self.say("This is the present. Drag on the timeline to go back first.", Tone::Bad);
        };
        let end = self.now();
        if let Err(error) = self.playback.go_back_to(&autosave.save) {
            return self.say(&error.to_string(), Tone::Bad);
        }
        (self.earlier, self.earlier_end) = (Some(self.timeline.clone()), end);
        self.timeline.cut_at(autosave.time);
        self.history.forget_after(autosave.time);
        self.autosaves.forget_after(autosave.time);
        self.notices.all.retain(|notice| notice.time < autosave.time);
        // An autosave is made after the manual edits of its tick, and so has those.
        let from_tick = self.playback.ticks;
        let mut to_do = self.journal.split_off(self.journal.partition_point(|&(tick, _)| tick <= from_tick));
        to_do.retain(|&(tick, _)| tick <= to_tick);
        (self.steering, self.viewpoints) = Default::default();
        for (_, edit) in self.journal.clone() {
            self.note_controls(&edit);
        }
        self.past = None;
        self.replay = Some(Replay { from_tick, to_tick, to_do, plays_on: true, is_repeat: true });
        self.say(&format!("playing on from {time:.2} s with today's files"), Tone::Good);
    }

    /// Opens a scene from the start, with no manual edits. `None` opens the current scene again.
    pub fn open(&mut self, scene: Option<&str>) {
        if let Some(before) = self.restart(scene) {
            self.selected = before.selected.filter(|_| scene.is_none());
        }
    }

    pub fn apply_edit(&mut self, edit: ManualEdit) {
        if !self.is_live() {
            return self.say("The past cannot be changed. Play on from here, or go back to now.", Tone::Bad);
        }
        let result = self.apply_and_record(edit);
        self.report(result);
    }

    /// Steers the player. A `direction` of length 1 is the player's full speed.
    pub fn steer(&mut self, direction: Vec3) {
        if self.is_live() && self.steering != direction {
            self.apply_edit(ManualEdit::Steer(direction));
        }
    }

    pub fn say(&mut self, text: &str, tone: Tone) {
        self.notices.say(self.now(), text.to_owned(), tone);
    }

    fn report(&mut self, result: Result<(), Error>) {
        if let Err(error) = result {
            self.say(&error.to_string(), Tone::Bad);
        }
    }

    /// Starts a new session, and returns the session that has ended. Returns `None` if the scene cannot be opened.
    fn restart(&mut self, scene: Option<&str>) -> Option<Self> {
        match self.playback.again(scene) {
            Ok(playback) => {
                let undo_stack = std::mem::take(&mut self.undo_stack);
                Some(std::mem::replace(self, Self { undo_stack, ..Self::new(playback) }))
            }
            Err(cause) => {
                self.say(&cause, Tone::Bad);
                None
            }
        }
    }

    fn apply_and_record(&mut self, edit: ManualEdit) -> Result<(), Error> {
        edit.apply(&mut self.playback.stage)?;
        self.note_controls(&edit);
        self.journal.push_back((self.playback.ticks, edit));
        Ok(())
    }

    fn note_controls(&mut self, edit: &ManualEdit) {
        match edit {
            ManualEdit::Steer(direction) => self.steering = *direction,
            ManualEdit::Viewpoints(points) => self.viewpoints.clone_from(points),
            _ => {}
        }
    }

    fn continue_replay(&mut self, camera: &CameraRig) {
        let began = Instant::now();
        while let Some(replay) = self.replay.as_mut().filter(|_| began.elapsed() < REPLAY_SLICE) {
            let ticks = self.playback.ticks;
            let to_tick = replay.to_tick;
            if let Some((_, edit)) = replay.to_do.pop_front_if(|(tick, _)| *tick <= ticks) {
                // The scene as it is now may lack the thing that the edit names.
                self.apply_and_record(edit).ok();
            } else if ticks >= to_tick {
                self.is_paused = !replay.plays_on;
                let is_repeat = self.replay.take().is_some_and(|replay| replay.is_repeat);
                if self.is_paused && is_repeat {
                    self.say("replayed with today's files", Tone::Good);
                }
            } else {
                let to_go = (to_tick - ticks) as f64 * self.playback.tick_seconds();
                self.tick(SNAPSHOT_INTERVAL.max(REPLAY_SPARSENESS * to_go), camera);
            }
        }
    }

    /// Plays one tick. First keeps a snapshot, if the last snapshot is `seconds` old. A crowd waits longer between
    /// snapshots.
    fn tick(&mut self, seconds: f64, camera: &CameraRig) {
        let is_due = self.history.latest().is_none_or(|last| {
            let crowding = last.agents.len().div_ceil(SMALL_SCENE_AGENTS).max(1) as f64;
            self.now() - last.time
                > seconds.max(SNAPSHOT_INTERVAL * crowding) - self.playback.tick_seconds() / 2.0
        });
        if is_due {
            self.history.keep(self.capture(camera));
        }
        let is_autosave_due = self.autosaves.latest().is_none_or(|last| {
            self.now() - last.time >= AUTOSAVE_INTERVAL.max(last.save.len() as f64 / AUTOSAVE_RATE)
        });
        if is_autosave_due {
            self.autosaves.keep(Autosave { time: self.now(), save: self.playback.stage.save() });
        }
        self.playback.step();
        self.take_events();
    }

    fn capture(&self, camera: &CameraRig) -> Frame {
        Frame::capture(&self.playback.stage, self.playback.ticks, self.selected.as_ref(), camera)
    }

    fn take_events(&mut self) {
        for event in self.playback.stage.simulation_mut().drain_events() {
            self.timeline.note(&event);
            self.notices.note(&event, self.replay.as_ref().is_some_and(|replay| replay.is_repeat));
            if matches!(event.kind, EventKind::Reload { .. }) {
                self.outline.take();
                self.bases.take();
            }
        }
    }

    /// In a crowd, gives full detail to the agents near the camera and near the point that the camera orbits.
    fn update_viewpoints(&mut self, camera: &CameraRig) {
        let is_crowd = self.history.latest().is_some_and(|frame| frame.agents.len() > MAX_IN_FULL_DETAIL);
        let points = if is_crowd { vec![camera.eye, camera.at] } else { Vec::new() };
        let has_moved =
            points.iter().zip(&self.viewpoints).any(|(now, then)| now.distance(*then) > VIEWPOINT_STEP);
        if has_moved || points.len() != self.viewpoints.len() {
            // A camera beyond the engine's range of coordinates leaves the viewpoints as they were.
            self.apply_and_record(ManualEdit::Viewpoints(points)).ok();
        }
    }
}
