//! Measures how a head and its eyes move, in a headset's recording or in a scene, and fits a personality to that.

mod figures;
mod fit;
mod recording;

pub use figures::{HeadFigures, HeadSample, PEOPLE};
pub use fit::{Fit, ROUND, fit};
pub use recording::read_recording;
