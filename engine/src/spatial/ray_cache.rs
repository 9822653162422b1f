//! The lines of sight that a game casts in batches, with the game's latest answers.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::base::{Clock, ThingId, Tick};

/// The seconds by which a line is cast ahead of the time at which it is expected to be needed. This is also the least time
/// between two casts of a line.
pub(super) const LEAD_SECONDS: f32 = 0.1;

/// The seconds for which an answer holds for a viewer in full detail.
pub(super) const ANSWER_SECONDS: f32 = 1.0;
/// The seconds for which a line is kept after it was last needed. This is longer than a far agent holds a look.
const KEPT_SECONDS: f32 = 5.0;
/// The metres within which two ends count as the same part of a target, or as the same point.
pub(super) const SAME_END: f32 = 0.4;

/// A viewer and its target. The target of a look at a bare point is the viewer.
pub(super) type Pair = [ThingId; 2];

/// The two ends of a line, each relative to its thing, so that the line moves with both. A bare point is in world space.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Ends {
    pub(super) from: Vec3,
    pub(super) to: Vec3,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Line {
    pub(super) id: u64,
    pub(super) ends: Ends,
    pub(super) is_blocked: Option<bool>,
    pub(super) needed: Tick,
    pub(super) listed: Option<Tick>,
    /// The tick at which the line is next cast. A line is expected to be needed at the same interval as before.
    pub(super) due: Option<Tick>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct RayCache {
    pub(super) lines: BTreeMap<Pair, SmallVec<[Line; 1]>>,
    pairs_by_id: BTreeMap<u64, Pair>,
    /// The queries that are not yet among the lines. Agents make them in parallel.
    pub(super) queries: Mutex<Vec<(Pair, Ends)>>,
    last_id: u64,
}

impl RayCache {
    pub(crate) fn has_answer(&self, pair: Pair) -> bool {
        self.lines.get(&pair).is_some_and(|lines| lines.iter().any(|line| line.is_blocked.is_some()))
    }

    /// An answer for a line that has been dropped meanwhile is ignored.
    pub(crate) fn answer(&mut self, id: u64, is_blocked: bool) {
        let lines = self.pairs_by_id.get(&id).and_then(|pair| self.lines.get_mut(pair));
        if let Some(line) = lines.and_then(|lines| lines.iter_mut().find(|line| line.id == id)) {
            line.is_blocked = Some(is_blocked);
        }
    }

    /// Takes the place of another cache, whose rays the game may still be casting. Their ids are never given out again.
    pub(crate) fn succeed(&mut self, other: &Self) {
        self.last_id = self.last_id.max(other.last_id);
    }

    /// Drops the lines from and to a thing, whose answers say nothing once the thing has jumped.
    pub(crate) fn forget(&mut self, thing: ThingId) {
        self.retain(|pair, _| !pair.contains(&thing));
    }

    /// Turns the latest queries into lines, and drops the lines that are no longer needed.
    pub(crate) fn update(&mut self, clock: Clock) {
        let queries = self.queries.get_mut().unwrap_or_else(PoisonError::into_inner);
        // The threads finish in any order, but each viewer's queries come from one thread.
        queries.sort_by_key(|&([viewer, _], _)| viewer);
        for (pair, ends) in queries.drain(..) {
            let lines = self.lines.entry(pair).or_default();
            match lines.iter_mut().find(|line| line.ends.to.distance(ends.to) < SAME_END) {
                Some(line) if line.needed == clock.now() => line.ends = ends,
                Some(line) => {
                    line.due = Some(clock.after((clock.seconds_since(line.needed) - LEAD_SECONDS).max(0.0)));
                    (line.ends, line.needed) = (ends, clock.now());
                }
                None => {
                    self.last_id += 1;
                    self.pairs_by_id.insert(self.last_id, pair);
                    lines.push(Line {
                        id: self.last_id,
                        ends,
                        is_blocked: None,
                        needed: clock.now(),
                        listed: None,
                        // Many lines are needed only once, and the first answer serves for a second need.
                        due: None,
                    });
                }
            }
        }
        if clock.period(ANSWER_SECONDS).turn() == 0 {
            self.retain(|_, line| !clock.has_passed(KEPT_SECONDS, line.needed));
        }
    }

    fn retain(&mut self, keeps: impl Fn(Pair, &Line) -> bool) {
        self.lines.retain(|&pair, lines| {
            lines.retain(|line| keeps(pair, line) || self.pairs_by_id.remove(&line.id).is_none());
            !lines.is_empty()
        });
    }
}
