//! A map from things to values. The map is kept outside the ECS world, so that adding a value does not move the thing
//! to another archetype.

use serde::{Deserialize, Serialize};

use crate::base::handles::ThingId;

const NO_ROW: u32 = u32::MAX;
const MAX_SPARE_ROWS: usize = 4096;

#[derive(Serialize, Deserialize)]
pub(crate) struct SparseSet<T> {
    /// Each thing's position in `rows`, indexed by entity index.
    row_of: Vec<u32>,
    rows: Vec<(ThingId, T)>,
}

impl<T> Default for SparseSet<T> {
    fn default() -> Self {
        Self { row_of: Vec::new(), rows: Vec::new() }
    }
}

impl<T> SparseSet<T> {
    pub(crate) fn get(&self, thing: ThingId) -> Option<&T> {
        self.row(thing).map(|row| &self.rows[row].1)
    }

    pub(crate) fn get_mut(&mut self, thing: ThingId) -> Option<&mut T> {
        self.row(thing).map(|row| &mut self.rows[row].1)
    }

    /// Returns the value of whichever thing has this entity index.
    pub(crate) fn at_index(&self, index: u32) -> Option<&T> {
        Some(&self.rows.get(*self.row_of.get(index as usize)? as usize)?.1)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.rows.iter().map(|(_, value)| value)
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn things(&self) -> impl Iterator<Item = ThingId> {
        self.rows.iter().map(|(thing, _)| *thing)
    }

    pub(crate) fn get_or_insert(&mut self, thing: ThingId, value: T) -> &mut T {
        let row = self.row(thing).unwrap_or_else(|| {
            let index = thing.0.id() as usize;
            self.row_of.resize(self.row_of.len().max(index + 1), NO_ROW);
            // A removed thing that had the same entity index may have left a row, which is then reused.
            if self.row_of[index] == NO_ROW {
                self.row_of[index] = self.rows.len() as u32;
                self.rows.push((thing, value));
            } else {
                self.rows[self.row_of[index] as usize] = (thing, value);
            }
            self.row_of[index] as usize
        });
        &mut self.rows[row].1
    }

    pub(crate) fn remove(&mut self, thing: ThingId) {
        self.take(thing);
    }

    pub(crate) fn take(&mut self, thing: ThingId) -> Option<T> {
        self.row(thing).map(|row| self.remove_row(row))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (ThingId, &mut T)> {
        self.rows.iter_mut().map(|(thing, value)| (*thing, value))
    }

    pub(crate) fn clear(&mut self) {
        for (thing, _) in self.rows.drain(..) {
            self.row_of[thing.0.id() as usize] = NO_ROW;
        }
        // Loading a scene puts every thing in some sets, and play puts few there.
        self.rows.shrink_to(MAX_SPARE_ROWS);
    }

    pub(crate) fn retain(&mut self, mut stays: impl FnMut(ThingId, &mut T) -> bool) {
        for row in (0..self.rows.len()).rev() {
            let (thing, value) = &mut self.rows[row];
            if !stays(*thing, value) {
                self.remove_row(row);
            }
        }
    }

    fn row(&self, thing: ThingId) -> Option<usize> {
        let row = *self.row_of.get(thing.0.id() as usize)? as usize;
        (self.rows.get(row)?.0 == thing).then_some(row)
    }

    fn remove_row(&mut self, row: usize) -> T {
        let (gone, value) = self.rows.swap_remove(row);
        self.row_of[gone.0.id() as usize] = NO_ROW;
        if let Some((moved, _)) = self.rows.get(row) {
            self.row_of[moved.0.id() as usize] = row as u32;
        }
        value
    }
}
