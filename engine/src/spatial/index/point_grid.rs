//! A grid of linked lists, which finds the points near a position at a cost that does not grow with the total number of
//! points.
//!
//! The grid wraps round, so a small table serves a world of any size: distant cells merely share a list.

use glam::{IVec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// The edge of a cell in metres. It lies between the radius of a tight group and the range of sight.
const CELL: f32 = 8.0;
const END: u32 = u32::MAX;

/// A grid of small integer ids, each at one point.
#[derive(Serialize, Deserialize)]
pub(crate) struct PointGrid {
    /// The number of cells along each side of the table, which is a power of two.
    side: i32,
    /// The first id in each cell's list.
    first: Vec<u32>,
    /// For each id, the next id in the same list.
    next: Vec<u32>,
}

impl Default for PointGrid {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

/// A damaged save can put a point anywhere, so the cell is clamped to leave room for counting on from it.
fn cell_of(point: Vec3) -> IVec2 {
    (point.xz() / CELL).floor().as_ivec2().min(IVec2::MAX / 2)
}

impl PointGrid {
    pub(crate) fn with_capacity(count: usize) -> Self {
        let side = (count.isqrt() + 1).next_power_of_two().max(32);
        Self { side: side as i32, first: vec![END; side * side], next: Vec::new() }
    }

    pub(crate) fn capacity(&self) -> usize {
        self.first.len()
    }

    pub(crate) fn insert(&mut self, id: u32, point: Vec3) {
        let list = self.list_of(cell_of(point));
        self.next.resize(self.next.len().max(id as usize + 1), END);
        self.next[id as usize] = std::mem::replace(&mut self.first[list], id);
    }

    pub(crate) fn remove(&mut self, id: u32, point: Vec3) {
        let list = self.list_of(cell_of(point));
        let after = self.next[id as usize];
        let before = self.ids_in(list).find(|&other| self.next[other as usize] == id);
        match before {
            Some(before) => self.next[before as usize] = after,
            None => self.first[list] = after,
        }
    }

    pub(crate) fn follow(&mut self, id: u32, from: Vec3, to: Vec3) {
        if cell_of(from) != cell_of(to) {
            self.remove(id, from);
            self.insert(id, to);
        }
    }

    /// Calls `found` once for each id within `radius` metres of `point`. It may also be called for ids further away.
    pub(crate) fn for_each_near(&self, point: Vec3, radius: f32, mut found: impl FnMut(u32)) {
        let min = cell_of(point - radius);
        let max = cell_of(point + radius).min(min + self.side - 1);
        for z in min.y..max.y + 1 {
            for x in min.x..max.x + 1 {
                self.ids_in(self.list_of(IVec2::new(x, z))).for_each(&mut found);
            }
        }
    }

    fn list_of(&self, cell: IVec2) -> usize {
        let wrapped = cell & (self.side - 1);
        (wrapped.y * self.side + wrapped.x) as usize
    }

    fn ids_in(&self, list: usize) -> impl Iterator<Item = u32> {
        let unless_end = |id: u32| (id != END).then_some(id);
        std::iter::successors(unless_end(self.first[list]), move |&id| unless_end(self.next[id as usize]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_beyond_the_last_cell_is_found() {
        for point in [Vec3::splat(1e30), Vec3::splat(-1e30)] {
            let (mut grid, mut found) = (PointGrid::default(), Vec::new());
            grid.insert(7, point);
            grid.for_each_near(point, 1.0, |id| found.push(id));
            assert_eq!(found, [7]);
        }
    }
}
