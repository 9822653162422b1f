//! A uniform grid over the ground. Items are sorted by cell, so a row of cells is one slice.
//!
//! The grid is always rebuilt whole, which costs less than updating any tree when all the items move. The cells wrap
//! round, so a small table serves a world of any size: distant cells merely share a slice.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use wide::f32x4;

use crate::base::{prefetch, release_spare};

/// An offset that makes every cell coordinate positive, so that truncation rounds down.
const CELLS_TO_ORIGIN: f32 = 131_072.0;

#[derive(Serialize, Deserialize)]
pub(crate) struct CellGrid<T> {
    cells_per_metre: f32,
    /// The number of cells along each side of the table, which is a power of two.
    side: u32,
    /// The index in `items` at which each cell starts, followed by the index at which the last cell ends.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for CellGrid<T> {
    fn default() -> Self {
        Self { cells_per_metre: 1.0, side: 1, starts: vec![0; 2], items: Vec::new() }
    }
}

impl<T: Copy> CellGrid<T> {
    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    /// Rebuilds the grid from `items`. `cell_size` is in metres, and at least 1. `position` returns an item's (x, z).
    pub(crate) fn fill(&mut self, cell_size: f32, items: &[T], position: impl Fn(&T) -> Vec2) {
        let count = items.len();
        self.cells_per_metre = 1.0 / cell_size;
        self.side = (count.isqrt() as u32).max(16).next_power_of_two();
        self.starts.clear();
        self.starts.resize((self.side * self.side) as usize + 2, 0);
        let cells: Vec<u32> = items.iter().map(|item| self.cell_of(position(item)) as u32).collect();
        for &cell in &cells {
            self.starts[cell as usize + 2] += 1;
        }
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.items.truncate(count);
        release_spare(&mut self.items, count);
        let table_len = self.starts.len();
        release_spare(&mut self.starts, table_len);
        self.items.reserve_exact(count - self.items.len());
        self.items.extend_from_slice(&items[self.items.len()..]);
        // Placing a cell's items advances its entry in `starts` to where the next cell starts.
        let starts = &mut self.starts[1..];
        let sorted = self.items.as_mut_slice();
        for (&item, &cell) in items.iter().zip(&cells) {
            let next = &mut starts[cell as usize];
            sorted[*next as usize] = item;
            *next += 1;
        }
    }

    /// Calls `found` once for each item between the corners `min` and `max` that `passes`. It may also be called for
    /// items outside the corners that pass.
    ///
    /// Items are filtered into a buffer before `found` is called. This avoids a branch on `passes`, which the processor
    /// could not predict.
    #[inline(always)]
    pub(crate) fn query<'a>(
        &'a self,
        (min, max): (Vec2, Vec2),
        passes: impl Fn(&T) -> bool,
        mut found: impl FnMut(&'a T),
    ) {
        const BUFFER_LEN: usize = 64;
        let [left, near, right, far] = self.columns_and_rows(min, max);
        let side = self.side;
        let count = |from: u32, to: u32| (to.saturating_sub(from) + 1).min(side);
        let mut column = left & (side - 1);
        let mut width = count(left, right);
        let depth = count(near, far);
        let mut buffer = [0_u32; BUFFER_LEN];
        let mut passed = 0;
        // This loop runs twice if the rectangle wraps round the table's edge.
        while width > 0 {
            let cells = width.min(side - column);
            for row in near..near + depth {
                let first = self.index(column, row);
                let (from, to) = (self.starts[first], self.starts[first + cells as usize]);
                for (item, index) in self.items[from as usize..to as usize].iter().zip(from..) {
                    if passed >= BUFFER_LEN {
                        self.flush(&buffer, &mut found);
                        passed = 0;
                    }
                    buffer[passed] = index;
                    passed += usize::from(passes(item));
                }
            }
            column = 0;
            width -= cells;
        }
        for &index in &buffer[..passed] {
            found(&self.items[index as usize]);
        }
    }

    /// Prefetches the first items of each row of cells between two corners.
    #[inline]
    pub(crate) fn prefetch(&self, (min, max): (Vec2, Vec2)) {
        let [left, near, _, far] = self.columns_and_rows(min, max);
        for row in near..=far {
            let first = self.starts[self.index(left, row)] as usize;
            prefetch(&self.items[first..self.items.len().min(first + 4)]);
        }
    }

    #[cold]
    #[inline(never)]
    fn flush<'a>(&'a self, indices: &[u32], found: &mut impl FnMut(&'a T)) {
        for &index in indices {
            found(&self.items[index as usize]);
        }
    }

    /// Returns the items in the cell that contains `position`.
    pub(crate) fn at_mut(&mut self, position: Vec2) -> &mut [T] {
        let cell = self.cell_of(position);
        &mut self.items[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    #[inline]
    fn columns_and_rows(&self, one: Vec2, other: Vec2) -> [u32; 4] {
        let cells =
            f32x4::from_array([one.x, one.y, other.x, other.y]) * self.cells_per_metre + CELLS_TO_ORIGIN;
        let cells = cells.fast_max(f32x4::ZERO).fast_min(f32x4::splat(2.0 * CELLS_TO_ORIGIN));
        cells.fast_trunc_int().cast_unsigned().to_array()
    }

    #[inline]
    fn cell_of(&self, position: Vec2) -> usize {
        let [column, row, ..] = self.columns_and_rows(position, Vec2::ZERO);
        self.index(column, row)
    }

    fn index(&self, column: u32, row: u32) -> usize {
        ((row & (self.side - 1)) * self.side + (column & (self.side - 1))) as usize
    }
}

/// Returns a Morton (Z-order) key that sorts points tile by tile, so that most tiles are beside the tiles before them.
/// `tile` is a tile's edge in metres, and one tile is centred on the origin.
pub(crate) fn tile_order(point: Vec3, tile: f32) -> u64 {
    let spread = |metres: f32| {
        let tile = (metres / tile + 0.5 + CELLS_TO_ORIGIN) as u64;
        (0..20).fold(0, |bits, bit| bits | (tile >> bit & 1) << (2 * bit))
    };
    spread(point.x) | spread(point.z) << 1
}
