//! Sight in batches: each query is answered from the game's latest raycast, and asks the game for a newer one.

use std::sync::PoisonError;

use glam::Vec3;

use crate::base::{Clock, ThingId};
use crate::spatial::ray_cache::{ANSWER_SECONDS, Ends, LEAD_SECONDS, Pair, SAME_END};
use crate::spatial::{Sight, SightLine, Space};

impl Space {
    /// Calls `list` with the id, the pair and the two ends in world space of each line that is due to be cast.
    pub(crate) fn list_rays(&mut self, clock: Clock, mut list: impl FnMut(u64, [ThingId; 2], [Vec3; 2])) {
        self.rays.update(clock);
        let mut all = std::mem::take(&mut self.rays.lines);
        for (&pair, lines) in &mut all {
            for line in lines {
                let listed = line.listed;
                let is_older_than = |seconds| listed.is_none_or(|listed| clock.has_passed(seconds, listed));
                if line.is_blocked.is_some()
                    && is_older_than(ANSWER_SECONDS)
                    && self.proxy(pair[0]).is_some_and(|viewer| !viewer.is_far)
                {
                    line.is_blocked = None;
                }
                let is_awaited = line.is_blocked.is_none() && line.listed < Some(line.needed);
                if is_older_than(LEAD_SECONDS)
                    && (line.due.take_if(|due| *due <= clock.now()).is_some() || is_awaited)
                    && let Some([from, to]) = self.origins(pair)
                {
                    line.listed = Some(clock.now());
                    list(line.id, pair, [from + line.ends.from, to + line.ends.to]);
                }
            }
        }
        self.rays.lines = all;
    }

    fn origins(&self, [viewer, target]: Pair) -> Option<[Vec3; 2]> {
        Some([
            self.proxy(viewer)?.focal,
            if target == viewer { Vec3::ZERO } else { self.proxy(target)?.focal },
        ])
    }
}

impl Sight for Space {
    /// A line with no answer counts as blocked, so that nobody sees through a wall.
    fn is_blocked(&self, line: &SightLine<'_>) -> bool {
        let pair = [line.viewer.into(), line.target];
        let Some([from, to]) = self.origins(pair) else { return true };
        let ends = Ends { from: line.from - from, to: line.to - to };
        self.rays.queries.lock().unwrap_or_else(PoisonError::into_inner).push((pair, ends));
        // Another part of the same target is a fair guess. Another bare point is not.
        let reach = if pair[0] == pair[1] { SAME_END } else { f32::INFINITY };
        let lines = self.rays.lines.get(&pair).into_iter().flatten();
        let answers = lines.filter_map(|line| Some((line.ends.to.distance(ends.to), line.is_blocked?)));
        answers
            .filter(|answer| answer.0 < reach)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .is_none_or(|answer| answer.1)
    }
}
