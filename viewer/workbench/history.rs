//! The snapshots that can be scrubbed back to, and the saves that play can go on from. Both reach back to the start, and
//! grow sparser with age.

use std::rc::Rc;

use super::frame::Frame;

/// Something that is kept of one moment of play.
pub(super) trait Moment {
    /// Returns the simulated time, in seconds.
    fn time(&self) -> f64;
    fn bytes(&self) -> usize;
}

impl Moment for Frame {
    fn time(&self) -> f64 {
        self.time
    }

    fn bytes(&self) -> usize {
        self.bytes()
    }
}

pub(super) struct Autosave {
    pub(super) time: f64,
    pub(super) save: Vec<u8>,
}

impl Moment for Autosave {
    fn time(&self) -> f64 {
        self.time
    }

    fn bytes(&self) -> usize {
        self.save.len()
    }
}

pub(super) struct History<T> {
    /// The moments, oldest first, each with its size in bytes.
    moments: Vec<(Rc<T>, usize)>,
    spare_bytes: isize,
}

impl<T: Moment> History<T> {
    pub(super) fn with_room(bytes: isize) -> Self {
        Self { moments: Vec::new(), spare_bytes: bytes }
    }

    pub(super) fn latest(&self) -> Option<&Rc<T>> {
        self.moments.last().map(|(moment, _)| moment)
    }

    pub(super) fn keep(&mut self, moment: T) {
        let bytes = moment.bytes();
        let now = moment.time();
        self.spare_bytes -= bytes.cast_signed();
        self.moments.push((Rc::new(moment), bytes));
        while self.spare_bytes < 0 {
            // The moment that leaves the least gap for its age is dropped, so that old moments thin out first.
            let loss = |three: &[(Rc<T>, usize)]| {
                (three[2].0.time() - three[0].0.time()) / (now - three[1].0.time())
            };
            let least = self.moments.windows(3).map(loss).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            let Some((before, _)) = least else { return };
            self.spare_bytes += self.moments.remove(before + 1).1.cast_signed();
        }
    }

    pub(super) fn forget_after(&mut self, time: f64) {
        let later = self.moments.drain(self.count_up_to(time)..);
        self.spare_bytes += later.map(|(_, bytes)| bytes).sum::<usize>().cast_signed();
    }

    /// Returns the last moment at or before a time, or else the first moment.
    pub(super) fn at(&self, time: f64) -> Option<&Rc<T>> {
        self.moments.get(self.count_up_to(time).saturating_sub(1)).map(|(moment, _)| moment)
    }

    pub(super) fn after(&self, time: f64) -> Option<&Rc<T>> {
        self.moments.get(self.count_up_to(time)).map(|(moment, _)| moment)
    }

    fn count_up_to(&self, time: f64) -> usize {
        self.moments.partition_point(|(moment, _)| moment.time() <= time)
    }
}
