//! Finds points near a point at a cost that does not grow with their number.
//!
//! The grid wraps round, so a small table serves a world of any size: far cells only share a list.

use glam::{IVec2, Vec3, Vec3Swizzles};

/// Metres along a cell's edge: between the radius of a huddle and the range of sight.
const CELL: f32 = 6.0;
const END: u32 = u32::MAX;

/// Holds small numbers, each at one point.
pub(crate) struct PointGrid {
    /// A power of two.
    side: i32,
    /// The first number in each cell's list.
    first: Vec<u32>,
    /// The number that follows each.
    next: Vec<u32>,
}

impl Default for PointGrid {
    fn default() -> Self {
        Self::with_room_for(0)
    }
}

fn cell_of(point: Vec3) -> IVec2 {
    (point.xz() / CELL).floor().as_ivec2()
}

impl PointGrid {
    pub(crate) fn with_room_for(count: usize) -> Self {
        let side = (count.isqrt() + 1).next_power_of_two().max(32);
        Self { side: side as i32, first: vec![END; side * side], next: Vec::new() }
    }

    pub(crate) fn room(&self) -> usize {
        self.first.len()
    }

    pub(crate) fn insert(&mut self, number: u32, point: Vec3) {
        let list = self.list_of(cell_of(point));
        self.next.resize(self.next.len().max(number as usize + 1), END);
        self.next[number as usize] = std::mem::replace(&mut self.first[list], number);
    }

    pub(crate) fn remove(&mut self, number: u32, point: Vec3) {
        let (list, after) = (self.list_of(cell_of(point)), self.next[number as usize]);
        let before = self.numbers_in(list).find(|&other| self.next[other as usize] == number);
        match before {
            Some(before) => self.next[before as usize] = after,
            None => self.first[list] = after,
        }
    }

    pub(crate) fn follow(&mut self, number: u32, from: Vec3, to: Vec3) {
        if cell_of(from) != cell_of(to) {
            self.remove(number, from);
            self.insert(number, to);
        }
    }

    /// Calls `found` once for each number within `radius`, and for some others.
    pub(crate) fn for_each_near(&self, point: Vec3, radius: f32, mut found: impl FnMut(u32)) {
        let least = cell_of(point - radius);
        let most = cell_of(point + radius).min(least + self.side - 1);
        for z in least.y..most.y + 1 {
            for x in least.x..most.x + 1 {
                self.numbers_in(self.list_of(IVec2::new(x, z))).for_each(&mut found);
            }
        }
    }

    fn list_of(&self, cell: IVec2) -> usize {
        let wrapped = cell & (self.side - 1);
        (wrapped.y * self.side + wrapped.x) as usize
    }

    fn numbers_in(&self, list: usize) -> impl Iterator<Item = u32> {
        let unless_end = |number: u32| (number != END).then_some(number);
        std::iter::successors(unless_end(self.first[list]), move |&number| {
            unless_end(self.next[number as usize])
        })
    }
}
