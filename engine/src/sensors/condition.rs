//! A comparison of a world key with a number.

use std::fmt;

use crate::base::{NameOfOther, Reference};
use crate::config::{Value, ValueParser};

/// The direction in which a key's value changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Direction {
    Up,
    Down,
}

impl Direction {
    /// Returns the direction's name as an action's effect spells it.
    pub(crate) fn effect(self) -> &'static str {
        match self {
            Self::Up => "Increase",
            Self::Down => "Decrease",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Comparison {
    AtLeast,
    AtMost,
    Above,
    Below,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    pub(crate) key: Reference,
    comparison: Comparison,
    bound: f64,
}

impl Condition {
    /// Returns whether the condition holds for a value. No condition holds for a missing key.
    pub(crate) fn holds(&self, value: Option<f64>) -> bool {
        value.is_some_and(|value| match self.comparison {
            Comparison::AtLeast => value >= self.bound,
            Comparison::AtMost => value <= self.bound,
            Comparison::Above => value > self.bound,
            Comparison::Below => value < self.bound,
        })
    }

    /// Returns the direction in which the key's value must change for the condition to hold.
    pub(crate) fn wants(&self) -> Direction {
        match self.comparison {
            Comparison::AtLeast | Comparison::Above => Direction::Up,
            Comparison::AtMost | Comparison::Below => Direction::Down,
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({:?}, {})", self.comparison, self.key.name, self.bound)
    }
}

pub(crate) struct AnyCondition;

impl ValueParser for AnyCondition {
    type Value = Condition;

    fn read(&self, value: Value<'_>) -> Option<Condition> {
        let calls = ["AtLeast", "AtMost", "Above", "Below"].map(|title| (title, ["key", "value"].as_slice()));
        let (title, mut fields) = value.call(&calls)?;
        let key = fields.required("key", NameOfOther);
        let bound = fields.require("value").and_then(read_bound);
        fields.finish();
        let comparison = match title {
            "AtLeast" => Comparison::AtLeast,
            "AtMost" => Comparison::AtMost,
            "Above" => Comparison::Above,
            _ => Comparison::Below,
        };
        Some(Condition { key: key?, comparison, bound: bound? })
    }
}

fn read_bound(value: Value<'_>) -> Option<f64> {
    (value.parse::<i64>().map(|whole| whole as f64))
        .or_else(|| value.parse().filter(|number: &f64| number.is_finite()))
        .or_else(|| value.parse::<bool>().map(f64::from))
        .or_else(|| value.expected("a number"))
}
