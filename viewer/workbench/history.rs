//! The snapshots that can be scrubbed back to. The snapshots reach back to the start, and grow sparser with age.

use std::rc::Rc;

use super::Frame;

pub(super) struct History {
    /// The frames, oldest first, each with its size in bytes.
    frames: Vec<(Rc<Frame>, usize)>,
    spare_bytes: isize,
}

impl History {
    pub(super) fn with_room(bytes: isize) -> Self {
        Self { frames: Vec::new(), spare_bytes: bytes }
    }

    pub(super) fn latest(&self) -> Option<&Rc<Frame>> {
        self.frames.last().map(|(frame, _)| frame)
    }

    pub(super) fn keep(&mut self, frame: Frame) {
        let bytes = frame.bytes();
        let now = frame.time;
        self.spare_bytes -= bytes.cast_signed();
        self.frames.push((Rc::new(frame), bytes));
        while self.spare_bytes < 0 {
            // The frame that leaves the least gap for its age is dropped, so that old frames thin out first.
            let loss =
                |three: &[(Rc<Frame>, usize)]| (three[2].0.time - three[0].0.time) / (now - three[1].0.time);
            let least = self.frames.windows(3).map(loss).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            let Some((before, _)) = least else { return };
            self.spare_bytes += self.frames.remove(before + 1).1.cast_signed();
        }
    }

    /// Returns the last frame at or before a time, or else the first frame.
    pub(super) fn at(&self, time: f64) -> Option<&Rc<Frame>> {
        let after = self.frames.partition_point(|(frame, _)| frame.time <= time);
        self.frames.get(after.saturating_sub(1)).map(|(frame, _)| frame)
    }

    pub(super) fn after(&self, time: f64) -> Option<&Rc<Frame>> {
        self.frames.get(self.frames.partition_point(|(frame, _)| frame.time <= time)).map(|(frame, _)| frame)
    }
}
