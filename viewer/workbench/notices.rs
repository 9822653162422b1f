//! The notices that the window shows: what scripts have printed, and other events that are worth a line.

use std::collections::VecDeque;

use lookalive_engine::{Event, EventKind};

use crate::output::{Line, Log};

const MAX_KEPT: usize = 500;
const MAX_FRESH: usize = 4;
/// The real seconds for which a notice is fresh.
const FRESH: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

pub struct Notice {
    /// The simulated time of the notice, in seconds.
    pub time: f64,
    pub text: String,
    pub tone: Tone,
    stale_at: f64,
}

#[derive(Default)]
pub struct Notices {
    pub all: VecDeque<Notice>,
    /// The lines that have yet to be printed to the terminal.
    pub unprinted: Vec<Line>,
    log: Log,
    real_time: f64,
}

impl Notices {
    pub fn fresh(&self) -> impl Iterator<Item = &Notice> {
        let latest = self.all.range(self.all.len().saturating_sub(MAX_FRESH)..);
        latest.filter(|notice| notice.stale_at > self.real_time)
    }

    pub(super) fn pass(&mut self, real_seconds: f64) {
        self.real_time += real_seconds;
    }

    /// Adds an event's notice, if it has one. The notice of a replayed event is kept, but is not announced again.
    pub(super) fn note(&mut self, event: &Event, is_replayed: bool) {
        let Some(line) = self.log.line(event) else { return };
        let tone = match event.kind {
            EventKind::Print { .. } => Tone::Plain,
            EventKind::Reload { ok: true, .. } => Tone::Good,
            _ => Tone::Bad,
        };
        if let Some(text) = Log::notice(event) {
            self.keep(event.time, text, tone, if is_replayed { 0.0 } else { FRESH });
        }
        if !is_replayed {
            self.unprinted.push(line);
        }
    }

    pub(super) fn say(&mut self, time: f64, text: String, tone: Tone) {
        // A slider that is held at a refused value would repeat its message in every frame.
        if self.fresh().last().is_none_or(|last| last.text != text) {
            self.unprinted.push(Line::remark(time, &text));
            self.keep(time, text, tone, FRESH);
        }
    }

    fn keep(&mut self, time: f64, text: String, tone: Tone, seconds: f64) {
        self.all.push_back(Notice { time, text, tone, stale_at: self.real_time + seconds });
        self.all.drain(..self.all.len().saturating_sub(MAX_KEPT));
    }
}
