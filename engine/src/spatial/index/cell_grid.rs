//! Items sorted by the cell of the ground that they are over, so that a row of cells is one slice.
//!
//! It is filled whole, which for things that all move costs less than keeping any tree. The cells wrap
//! round, so a small table serves a world of any size: far cells only share a slice.

use glam::{Vec2, Vec3};
use wide::f32x4;

/// Makes every cell's number positive, so that cutting off a fraction rounds down.
const CELLS_TO_ORIGIN: f32 = 131_072.0;

pub(crate) struct CellGrid<T> {
    cells_per_metre: f32,
    /// A power of two.
    side: u32,
    /// Where each cell's items start, and then where the last one's end.
    starts: Vec<u32>,
    items: Vec<T>,
    /// Each item's cell, while it is being filled.
    cells: Vec<u32>,
}

impl<T> Default for CellGrid<T> {
    fn default() -> Self {
        Self { cells_per_metre: 1.0, side: 1, starts: vec![0; 2], items: Vec::new(), cells: Vec::new() }
    }
}

impl<T: Copy> CellGrid<T> {
    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    /// `cell` is in metres, and at least 1. `place` gives an item's (x, z).
    pub(crate) fn fill(&mut self, cell: f32, items: &[T], place: impl Fn(&T) -> Vec2) {
        let count = items.len();
        (self.cells_per_metre, self.side) = (1.0 / cell, (count.isqrt() as u32).max(16).next_power_of_two());
        self.starts.clear();
        self.starts.resize((self.side * self.side) as usize + 2, 0);
        let mut cells = std::mem::take(&mut self.cells);
        cells.clear();
        cells.reserve_exact(count);
        cells.extend(items.iter().map(|item| self.cell_of(place(item)) as u32));
        cells.iter().for_each(|&cell| self.starts[cell as usize + 2] += 1);
        self.cells = cells;
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.items.truncate(count);
        self.items.reserve_exact(count - self.items.len());
        self.items.extend_from_slice(&items[self.items.len()..]);
        // Placing a cell's items moves its entry on to where the next cell starts.
        let (starts, sorted) = (&mut self.starts[1..], self.items.as_mut_slice());
        for (&item, &cell) in items.iter().zip(&self.cells) {
            let next = &mut starts[cell as usize];
            sorted[*next as usize] = item;
            *next += 1;
        }
    }

    /// Calls `found` once for each item between two corners that `passes`, and for some others that do.
    ///
    /// Items are sifted before any is handed on, with no branch on the outcome, which nothing could predict.
    #[inline(always)]
    pub(crate) fn query<'a>(
        &'a self,
        (least, most): (Vec2, Vec2),
        passes: impl Fn(&T) -> bool,
        mut found: impl FnMut(&'a T),
    ) {
        const TRAY: usize = 64;
        let ([left, near, right, far], side) = (self.columns_and_rows(least, most), self.side);
        let count = |from: u32, to: u32| (to.saturating_sub(from) + 1).min(side);
        let (mut column, mut width, depth) = (left & (side - 1), count(left, right), count(near, far));
        let (mut tray, mut passed) = ([0_u32; TRAY], 0);
        // Twice if it goes over the table's edge.
        while width > 0 {
            let cells = width.min(side - column);
            for row in near..near + depth {
                let first = self.index(column, row);
                let (from, to) = (self.starts[first], self.starts[first + cells as usize]);
                for (item, index) in self.items[from as usize..to as usize].iter().zip(from..) {
                    if passed >= TRAY {
                        self.hand_on(&tray, &mut found);
                        passed = 0;
                    }
                    tray[passed] = index;
                    passed += usize::from(passes(item));
                }
            }
            (column, width) = (0, width - cells);
        }
        for &index in &tray[..passed] {
            found(&self.items[index as usize]);
        }
    }

    #[cold]
    #[inline(never)]
    fn hand_on<'a>(&'a self, indices: &[u32], found: &mut impl FnMut(&'a T)) {
        indices.iter().for_each(|&index| found(&self.items[index as usize]));
    }

    /// The items that share a cell with this place.
    pub(crate) fn at_mut(&mut self, place: Vec2) -> &mut [T] {
        let cell = self.cell_of(place);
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
    fn cell_of(&self, place: Vec2) -> usize {
        let [column, row, ..] = self.columns_and_rows(place, Vec2::ZERO);
        self.index(column, row)
    }

    fn index(&self, column: u32, row: u32) -> usize {
        ((row & (self.side - 1)) * self.side + (column & (self.side - 1))) as usize
    }
}

/// A number by which points sort tile by tile, with most tiles beside those before them. A tile is centred on the origin.
pub(crate) fn tile_order(point: Vec3, tile: f32) -> u64 {
    let spread = |metres: f32| {
        let tile = (metres / tile + 0.5 + CELLS_TO_ORIGIN) as u64;
        (0..20).fold(0, |bits, bit| bits | (tile >> bit & 1) << (2 * bit))
    };
    spread(point.x) | spread(point.z) << 1
}
