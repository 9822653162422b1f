//! The corners of a planned path.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::navmesh::Waypoint;

/// The metres of path between two of the corners that a thinned path keeps.
const LEG_METRES: f32 = 50.0;
/// The metres along a path after which a walker that has been pushed off the path joins it again.
const REJOIN_METRES: f32 = 12.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Corner {
    pub(super) at: DVec2,
    pub(super) height: f32,
    /// The metres of the path beyond the corner.
    pub(super) beyond: f32,
}

impl Corner {
    pub(super) fn waypoint(self) -> Waypoint {
        Waypoint { at: self.at, height: self.height }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Corners {
    /// The end first, and the next corner last.
    pub(super) list: Vec<Corner>,
    /// How many corners, from the end, are left of a thinned path. The way to each of those has yet to be planned.
    coarse: usize,
}

impl Corners {
    pub(super) fn replace(&mut self, turns: &[Waypoint], Waypoint { at, height }: Waypoint) {
        *self = Self { list: Vec::with_capacity(turns.len() + 1), coarse: 0 };
        self.list.push(Corner { at, height, beyond: 0.0 });
        self.rejoin(0, turns);
    }

    /// Replaces the way to the corner at `index` with these turns.
    pub(super) fn rejoin(&mut self, index: usize, turns: &[Waypoint]) {
        self.list.truncate(index + 1);
        self.coarse = self.coarse.min(index);
        self.list.reserve_exact(turns.len());
        for &Waypoint { at, height } in turns.iter().rev() {
            let after = self.list[self.list.len() - 1];
            self.list.push(Corner { at, height, beyond: after.beyond + at.distance(after.at) as f32 });
        }
        self.list.shrink_to_fit();
    }

    pub(super) fn is_next_coarse(&self) -> bool {
        self.list.len() <= self.coarse
    }

    /// Returns the index of the corner to which to plan, so that the rest of the path can be kept. Returns `None` if the
    /// path is so short that it may as well be planned whole.
    pub(super) fn to_rejoin(&self) -> Option<usize> {
        let next = self.list.last()?;
        let is_far_enough =
            |&index: &usize| index < self.coarse || next.beyond - self.list[index].beyond >= REJOIN_METRES;
        (1..self.list.len())
            .rev()
            .find(is_far_enough)
            .filter(|&index| self.list[index].beyond > LEG_METRES / 2.0)
    }

    /// Keeps only one corner in each leg after the first, because a path across a town would be most of a far agent's
    /// memory. Each leg is planned again as the walker gets there.
    #[inline]
    pub(super) fn thin(&mut self) {
        const FEW: usize = 12;
        if self.coarse > 0 || self.list.len() <= FEW {
            return;
        }
        let first_leg = self.list.len() - FEW / 2;
        let mut kept: Vec<Corner> = Vec::new();
        for &corner in &self.list[..first_leg] {
            if kept.last().is_none_or(|after| corner.beyond - after.beyond >= LEG_METRES) {
                kept.push(corner);
            }
        }
        self.coarse = kept.len();
        self.list = [&kept, &self.list[first_leg..]].concat();
    }
}
