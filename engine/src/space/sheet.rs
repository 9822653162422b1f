//! Items sorted by the cell of the ground that they are over, so that a row of cells is one slice.
//!
//! It is filled whole, which for things that all move costs less than keeping any tree. The cells wrap
//! round, so a small table serves a world of any size: far cells only share a slice.

use glam::{Vec2, Vec3};

/// Makes every cell's number positive, so that cutting off a fraction rounds down.
const CELLS_TO_ORIGIN: f32 = 131_072.0;

pub(crate) struct Sheet<T> {
    cells_per_metre: f32,
    /// A power of two.
    side: u32,
    /// Where each cell's items start, and then where the last one's end.
    starts: Vec<u32>,
    items: Vec<T>,
    /// Each item's cell, while it is being filled.
    cells: Vec<u32>,
}

impl<T> Default for Sheet<T> {
    fn default() -> Self {
        Self { cells_per_metre: 1.0, side: 1, starts: vec![0; 2], items: Vec::new(), cells: Vec::new() }
    }
}

impl<T: Copy> Sheet<T> {
    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    /// `cell` is in metres, and at least 1. `places` has one (x, z) for each of `items`.
    pub(crate) fn fill(
        &mut self,
        cell: f32,
        places: impl ExactSizeIterator<Item = Vec2>,
        items: impl Iterator<Item = T>,
    ) {
        let count = places.len();
        (self.cells_per_metre, self.side) = (1.0 / cell, (count.isqrt() as u32).max(16).next_power_of_two());
        self.starts.clear();
        self.starts.resize((self.side * self.side) as usize + 2, 0);
        self.cells.clear();
        self.cells.reserve_exact(count);
        for place in places {
            let cell = self.index(self.along(place.x), self.along(place.y));
            self.cells.push(cell as u32);
            self.starts[cell + 2] += 1;
        }
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        let mut items = items.peekable();
        self.items.reserve_exact(count.saturating_sub(self.items.len()));
        self.items.truncate(count);
        items.peek().into_iter().for_each(|&any| self.items.resize(count, any));
        // Placing a cell's items moves its entry on to where the next cell starts.
        for (item, &cell) in items.zip(&self.cells) {
            let next = &mut self.starts[cell as usize + 1];
            self.items[*next as usize] = item;
            *next += 1;
        }
    }

    /// Calls `found` once for each item between two corners, and for some others.
    #[inline]
    pub(crate) fn for_each_in(&self, least: Vec2, most: Vec2, mut found: impl FnMut(&T)) {
        self.rows(least, most).flatten().for_each(|row| row.iter().for_each(&mut found));
    }

    #[inline]
    pub(super) fn rows(&self, least: Vec2, most: Vec2) -> impl Iterator<Item = [&[T]; 2]> {
        let (left, near) = (self.along(least.x), self.along(least.y));
        let count = |from: u32, to: f32| (self.along(to).saturating_sub(from) + 1).min(self.side);
        let (width, depth) =
            (count(left, most.x), if self.items.is_empty() { 0 } else { count(near, most.y) });
        let before_edge = width.min(self.side - (left & (self.side - 1)));
        (near..near + depth).map(move |row| {
            let run = |from: usize, cells: u32| {
                &self.items[self.starts[from] as usize..self.starts[from + cells as usize] as usize]
            };
            [
                run(self.index(left, row), before_edge),
                if width > before_edge { run(self.index(0, row), width - before_edge) } else { &[] },
            ]
        })
    }

    /// The items that share a cell with this place.
    pub(super) fn at_mut(&mut self, place: Vec2) -> &mut [T] {
        let cell = self.index(self.along(place.x), self.along(place.y));
        &mut self.items[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    pub(super) fn items(&self) -> &[T] {
        &self.items
    }

    fn along(&self, metres: f32) -> u32 {
        (metres * self.cells_per_metre + CELLS_TO_ORIGIN).clamp(0.0, 2.0 * CELLS_TO_ORIGIN) as i32 as u32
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
