//! A personality's `moods`, as rows that a panel can change.

use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mood {
    pub when: Vec<Condition>,
    pub personality: String,
    pub hold: f32,
}

/// A comparison of a key with a number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Condition {
    AtLeast(String, f64),
    AtMost(String, f64),
    Above(String, f64),
    Below(String, f64),
}

pub type Comparison = fn(String, f64) -> Condition;

impl Condition {
    pub const COMPARISONS: [(&str, Comparison); 4] = [
        ("AtLeast", Self::AtLeast),
        ("AtMost", Self::AtMost),
        ("Above", Self::Above),
        ("Below", Self::Below),
    ];

    /// Returns the comparison's index in [`Self::COMPARISONS`], the key and the number.
    pub fn parts(&self) -> (usize, &str, f64) {
        match self {
            Self::AtLeast(key, bound) => (0, key, *bound),
            Self::AtMost(key, bound) => (1, key, *bound),
            Self::Above(key, bound) => (2, key, *bound),
            Self::Below(key, bound) => (3, key, *bound),
        }
    }
}

pub fn read(value: &str) -> Vec<Mood> {
    ron::from_str(value).unwrap_or_default()
}

pub fn write(moods: &[Mood]) -> String {
    let on_one_line = PrettyConfig::new().compact_arrays(true).compact_structs(true).escape_strings(false);
    ron::ser::to_string_pretty(moods, on_one_line).unwrap_or_default()
}
