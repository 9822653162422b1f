//! Records the window as an animated GIF.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::time::Duration;

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, Frame, ImageError, RgbImage};

/// The simulated time between two frames. A GIF counts in hundredths of a second.
pub const FRAME_TIME: Duration = Duration::from_millis(80);
/// The most pixels across and down.
const SIZE: u32 = 480;
/// The effort of choosing each frame's palette, from 1 (best) to 30 (quickest).
const PALETTE_SPEED: i32 = 10;

pub struct Film(GifEncoder<BufWriter<File>>);

impl Film {
    pub fn create(path: &Path) -> Result<Self, ImageError> {
        let mut encoder = GifEncoder::new_with_speed(BufWriter::new(File::create(path)?), PALETTE_SPEED);
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self(encoder))
    }

    pub fn add(&mut self, picture: RgbImage) -> Result<(), ImageError> {
        let small = DynamicImage::from(picture).thumbnail(SIZE, SIZE).into_rgba8();
        self.0.encode_frame(Frame::from_parts(small, 0, 0, Delay::from_saturating_duration(FRAME_TIME)))
    }
}
