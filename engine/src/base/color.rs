//! The colour that a scene gives a thing.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::config::{Value, ValueParser};

/// A colour as red, green and blue in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// Returns the colour in linear RGB, as glTF requires.
    pub(crate) fn linear(self) -> Vec3 {
        let shares = Vec3::from(self.0.map(f32::from)) / 255.0;
        shares.map(|share| if share <= 0.04045 { share / 12.92 } else { ((share + 0.055) / 1.055).powf(2.4) })
    }
}

pub(crate) struct HexColor;

impl ValueParser for HexColor {
    type Value = Color;

    fn read(&self, value: Value<'_>) -> Option<Color> {
        let text = value.text()?;
        let digits = text
            .strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit()));
        match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes) {
            Some([_, red, green, blue]) => Some(Color([red, green, blue])),
            None => value.expected("a colour such as \"#d9822b\""),
        }
    }
}
