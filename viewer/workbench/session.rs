//! A scene in play with its past: pausing, slowing, scrubbing back and replaying.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use lookalive_engine::glam::Vec3;
use lookalive_engine::{Error, Name};

use super::frame::SMALL_CAST;
use super::history::History;
use super::notices::Notices;
use super::{CameraRig, Frame, Intervention, Tone};
use crate::playback::{LONGEST_CATCH_UP, Playback};
use crate::timeline::Timeline;

pub const SPEEDS: [f64; 6] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0];
const HISTORY_BYTES: isize = 192 << 20;
/// Seconds between the moments that are kept of a small scene.
const MOMENT: f64 = 1.0 / 30.0;
/// A replay keeps moments this share of the time that it has yet to go apart.
const REPLAY_SPARSENESS: f64 = 0.02;
/// Of a frame, so that the window answers during a long replay.
const REPLAY_SLICE: Duration = Duration::from_millis(120);
/// A scene with no more agents plays exactly as in `run`, wherever the camera is.
const MAX_IN_FULL: usize = 500;
/// Metres that the camera must go before a crowd is told.
const WATCH_STEP: f32 = 2.0;

/// Each intervention with the tick before which it was made.
type Journal = VecDeque<(u64, Intervention)>;

struct Replay {
    to_tick: u64,
    to_do: Journal,
}

pub struct Session {
    pub playback: Playback,
    pub timeline: Timeline,
    /// The run before the last replay, to compare with.
    pub earlier: Option<Timeline>,
    pub earlier_end: f64,
    pub notices: Notices,
    /// The agent that is inspected.
    pub selected: Option<Name>,
    pub is_paused: bool,
    pub speed: f64,
    /// The time that is shown, unless that is the present.
    past: Option<f64>,
    /// Simulated seconds that are due and not yet played.
    owed: f64,
    history: History,
    journal: Journal,
    replay: Option<Replay>,
    steering: Vec3,
    watched: Vec<Vec3>,
}

impl Session {
    pub fn new(playback: Playback) -> Self {
        Self {
            playback,
            timeline: Timeline::default(),
            earlier: None,
            earlier_end: 0.0,
            notices: Notices::default(),
            selected: None,
            is_paused: false,
            speed: 1.0,
            past: None,
            owed: 0.0,
            history: History::with_room(HISTORY_BYTES),
            journal: Journal::new(),
            replay: None,
            steering: Vec3::ZERO,
            watched: Vec::new(),
        }
    }

    pub fn now(&self) -> f64 {
        self.playback.stage.simulation().time()
    }

    /// Whether the present is shown, so that it can be changed.
    pub fn is_live(&self) -> bool {
        self.past.is_none() && self.replay.is_none()
    }

    /// From 0 to 1.
    pub fn replay_progress(&self) -> Option<f32> {
        self.replay.as_ref().map(|replay| self.playback.ticks as f32 / replay.to_tick.max(1) as f32)
    }

    /// The moment to draw.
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

    /// Lets so many real seconds pass. Saved files are taken in even if no tick is played.
    pub fn advance(&mut self, real_seconds: f64, camera: &CameraRig) {
        self.notices.pass(real_seconds);
        let seconds =
            if self.is_paused { 0.0 } else { real_seconds.min(LONGEST_CATCH_UP.as_secs_f64()) * self.speed };
        if self.replay.is_some() {
            return self.go_on_replaying(camera);
        }
        if let Some(time) = self.past {
            self.past = Some(time + seconds).filter(|&time| time < self.now());
        } else {
            self.watch(camera);
            self.owed += seconds;
        }
        while self.owed >= self.playback.tick_seconds() && !self.playback.is_over() {
            self.owed -= self.playback.tick_seconds();
            self.tick(MOMENT, camera);
        }
        // A frame of no length is never refused.
        self.playback.stage.advance(0.0).ok();
        self.take_events();
    }

    /// Pauses one tick on, or in the past one kept moment on.
    pub fn step(&mut self, camera: &CameraRig) {
        self.is_paused = true;
        match self.past {
            Some(time) => self.past = self.history.after(time).map(|frame| frame.time),
            None if self.is_live() && !self.playback.is_over() => self.tick(MOMENT, camera),
            None => {}
        }
    }

    pub fn step_back(&mut self) {
        let shown = self.past.and_then(|time| self.history.at(time)).map_or(self.now(), |frame| frame.time);
        self.scrub_to(shown - self.playback.tick_seconds() / 2.0);
    }

    /// Pauses at the last kept moment up to a time, or at the present for any time from there on.
    pub fn scrub_to(&mut self, time: f64) {
        if self.replay.is_none() {
            self.is_paused = true;
            self.past = self.history.at(time).map(|frame| frame.time).filter(|_| time < self.now());
        }
    }

    /// Plays from the start to the moment that is shown, with today's files and all that was done by hand till then.
    pub fn replay(&mut self) {
        let shown = self.past.and_then(|time| self.history.at(time));
        let to_tick = shown.map_or(self.playback.ticks, |frame| frame.tick);
        let to_do = self.journal.iter().filter(|&&(tick, _)| tick <= to_tick).cloned().collect();
        if self.replay.is_none()
            && let Some(before) = self.begin_again(None)
        {
            self.earlier_end = before.now();
            (self.earlier, self.selected, self.speed) =
                (Some(before.timeline), before.selected, before.speed);
            (self.replay, self.is_paused) = (Some(Replay { to_tick, to_do }), true);
        }
    }

    /// From the start, with nothing done by hand. `None` is the same scene.
    pub fn open(&mut self, scene: Option<&str>) {
        if let Some(before) = self.begin_again(scene) {
            self.selected = before.selected.filter(|_| scene.is_none());
        }
    }

    pub fn intervene(&mut self, intervention: Intervention) {
        if !self.is_live() {
            return self.say("The past cannot be changed. Replay to here, or go back to now.", Tone::Bad);
        }
        let result = self.carry_out(intervention);
        self.report(result);
    }

    /// A length of 1 is the player's full speed.
    pub fn steer(&mut self, direction: Vec3) {
        if self.is_live() && self.steering != direction {
            self.intervene(Intervention::Steer(direction));
        }
    }

    pub fn tune(&mut self, personality: &str, field: &str, value: Option<&str>) {
        let result = self.playback.stage.tune(personality, field, value);
        self.report(result);
    }

    /// Every personality that has been tuned.
    pub fn save(&mut self) {
        let tuned: Vec<String> = self.playback.stage.tuned().map(str::to_owned).collect();
        for personality in tuned {
            let saved = self.playback.stage.save_tuning(&personality);
            self.take_events();
            match saved {
                Ok(path) => self.say(&format!("saved {path}"), Tone::Good),
                Err(error) => self.report(Err(error)),
            }
        }
    }

    /// A line for each value that has been tuned and not saved, so that closing the window loses none.
    pub fn unsaved(&self) -> Vec<String> {
        let stage = &self.playback.stage;
        let lines = stage.tuned().flat_map(|personality| {
            let tuned =
                stage.settings(personality).into_iter().flatten().filter(|setting| setting.saved.is_some());
            tuned.map(move |it| format!("not saved in {personality}: {}: {}", it.field, it.value))
        });
        lines.collect()
    }

    pub fn say(&mut self, text: &str, tone: Tone) {
        self.notices.say(self.now(), text.to_owned(), tone);
    }

    fn report(&mut self, result: Result<(), Error>) {
        if let Err(error) = result {
            self.say(&error.to_string(), Tone::Bad);
        }
    }

    /// Gives the session that has ended, unless the scene cannot be opened.
    fn begin_again(&mut self, scene: Option<&str>) -> Option<Self> {
        match self.playback.again(scene) {
            Ok(playback) => Some(std::mem::replace(self, Self::new(playback))),
            Err(cause) => {
                self.say(&cause, Tone::Bad);
                None
            }
        }
    }

    fn carry_out(&mut self, intervention: Intervention) -> Result<(), Error> {
        intervention.apply(&mut self.playback.stage)?;
        match &intervention {
            Intervention::Steer(direction) => self.steering = *direction,
            Intervention::Watch(points) => self.watched.clone_from(points),
            _ => {}
        }
        self.journal.push_back((self.playback.ticks, intervention));
        Ok(())
    }

    fn go_on_replaying(&mut self, camera: &CameraRig) {
        let began = Instant::now();
        while let Some(replay) = self.replay.as_mut().filter(|_| began.elapsed() < REPLAY_SLICE) {
            let (ticks, to_tick) = (self.playback.ticks, replay.to_tick);
            if let Some((_, intervention)) = replay.to_do.pop_front_if(|(tick, _)| *tick <= ticks) {
                // Today's scene may lack the thing.
                self.carry_out(intervention).ok();
            } else if ticks >= to_tick {
                self.replay = None;
                self.say("replayed with today's files", Tone::Good);
            } else {
                let to_go = (to_tick - ticks) as f64 * self.playback.tick_seconds();
                self.tick(MOMENT.max(REPLAY_SPARSENESS * to_go), camera);
            }
        }
    }

    /// Keeps the moment before it, if the last that was kept is so many seconds old. A crowd waits longer.
    fn tick(&mut self, seconds: f64, camera: &CameraRig) {
        let is_due = self.history.latest().is_none_or(|last| {
            let crowding = last.agents.len().div_ceil(SMALL_CAST).max(1) as f64;
            self.now() - last.time > seconds.max(MOMENT * crowding) - self.playback.tick_seconds() / 2.0
        });
        if is_due {
            self.history.keep(self.capture(camera));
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
            self.notices.note(&event, self.replay.is_some());
        }
    }

    /// In a crowd, has the engine spend its time on those near the camera and near what it orbits.
    fn watch(&mut self, camera: &CameraRig) {
        let is_crowd = self.history.latest().is_some_and(|frame| frame.agents.len() > MAX_IN_FULL);
        let points = if is_crowd { vec![camera.eye, camera.at] } else { Vec::new() };
        let has_moved = points.iter().zip(&self.watched).any(|(now, then)| now.distance(*then) > WATCH_STEP);
        if has_moved || points.len() != self.watched.len() {
            // A camera that is beyond what the engine takes leaves things as they were.
            self.carry_out(Intervention::Watch(points)).ok();
        }
    }
}
