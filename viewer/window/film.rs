//! Records the window as an animated GIF.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::time::Duration;

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, Frame, ImageError, RgbImage};

/// The time between two frames. A GIF counts in hundredths of a second.
pub const FRAME_TIME: Duration = Duration::from_millis(80);
/// The most pixels across and down, for `--film`.
pub const SMALL: u32 = 480;
/// The most pixels across and down, for the button Record.
pub const LARGE: u32 = 800;
/// The effort of choosing each frame's palette, from 1 (best) to 30 (quickest).
const PALETTE_SPEED: i32 = 10;

pub struct Film {
    pub path: PathBuf,
    encoder: GifEncoder<BufWriter<File>>,
    most_pixels: u32,
    /// The size of the first frame, which the others keep if the window is resized.
    size: Option<(u32, u32)>,
    /// The seconds that have been played since the last frame.
    unfilmed: f64,
}

impl Film {
    pub fn create(path: &Path, most_pixels: u32) -> Result<Self, ImageError> {
        let mut encoder = GifEncoder::new_with_speed(BufWriter::new(File::create(path)?), PALETTE_SPEED);
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { path: path.into(), encoder, most_pixels, size: None, unfilmed: 0.0 })
    }

    /// Lets time pass, and adds a picture if a frame is due.
    pub fn pass(&mut self, seconds: f64, picture: impl FnOnce() -> RgbImage) -> Result<(), ImageError> {
        self.unfilmed += seconds;
        if self.unfilmed < FRAME_TIME.as_secs_f64() {
            return Ok(());
        }
        self.unfilmed -= FRAME_TIME.as_secs_f64();
        let picture = DynamicImage::from(picture());
        let small = match self.size {
            Some((width, height)) => picture.thumbnail_exact(width, height),
            None => picture.thumbnail(self.most_pixels, self.most_pixels),
        };
        self.size = Some((small.width(), small.height()));
        self.encoder.encode_frame(Frame::from_parts(
            small.into_rgba8(),
            0,
            0,
            Delay::from_saturating_duration(FRAME_TIME),
        ))
    }
}
