//! The parsers for the common types of field.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use glam::Vec3;

use super::{Control, Holder, Listing, Settings, Value, ValueParser};

/// Parses a finite number within a range.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    min: f32,
    max: f32,
}

impl Number {
    pub(crate) const fn between(min: f32, max: f32) -> Self {
        Self { min, max }
    }

    /// Returns the nearest number in the range.
    pub(crate) fn clamp(self, number: f32) -> f32 {
        number.clamp(self.min, self.max)
    }

    /// Returns whether a number is in the range. Values from scripts and games get this check too. `NaN` is in no
    /// range.
    pub(crate) fn contains(self, number: f32) -> bool {
        (self.min..=self.max).contains(&number)
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} to {}", self.min, self.max)
    }
}

impl ValueParser for Number {
    type Value = f32;

    fn read(&self, value: Value<'_>) -> Option<f32> {
        if value.is_between() {
            return value.between(|end| self.read(end).map(f64::from)).map(|number| number as f32);
        }
        let number = value.parse::<f32>().filter(|&number| self.contains(number));
        number.or_else(|| value.expected(&format!("a number from {self}")))
    }

    fn control(&self) -> Control {
        Control::Number(self.min, self.max)
    }

    fn write(&self, value: &Self::Value) -> Option<String> {
        Some(value.to_string())
    }

    #[cfg(test)]
    fn range(&self) -> String {
        self.to_string()
    }
}

/// Parses a whole number within a range. The number may be written `5.0`.
pub(crate) struct Count(pub(crate) RangeInclusive<u64>);

impl ValueParser for Count {
    type Value = u64;

    fn read(&self, value: Value<'_>) -> Option<u64> {
        value.whole_number(&self.0)
    }

    fn control(&self) -> Control {
        Control::Count(*self.0.start(), *self.0.end())
    }

    fn write(&self, value: &Self::Value) -> Option<String> {
        Some(value.to_string())
    }

    #[cfg(test)]
    fn range(&self) -> String {
        super::document::describe_range(&self.0)
    }
}

pub(crate) struct Flag;

impl ValueParser for Flag {
    type Value = bool;

    fn read(&self, value: Value<'_>) -> Option<bool> {
        value.parse().or_else(|| value.expected("`true` or `false`"))
    }

    fn control(&self) -> Control {
        Control::Flag
    }

    fn write(&self, value: &Self::Value) -> Option<String> {
        Some(value.to_string())
    }
}

/// Parses `(x, y, z)` or `[x, y, z]`, with each part in the given range.
#[derive(Clone, Copy)]
pub(crate) struct Vector(pub(crate) Number);

impl ValueParser for Vector {
    type Value = Vec3;

    fn read(&self, value: Value<'_>) -> Option<Vec3> {
        match value.items().as_deref() {
            Some(&[x, y, z]) => {
                let [x, y, z] = [x, y, z].map(|part| self.0.read(part));
                Some(Vec3::new(x?, y?, z?))
            }
            Some(items) if items.len() > 3 => value.refuse(
                format!("expected three numbers, found {}", items.len()),
                "a decimal is written with a point: `0.5`, not `0,5`",
            ),
            _ => value.expected("three numbers, as in `(0, 1.5, 2)`"),
        }
    }

    #[cfg(test)]
    fn range(&self) -> String {
        self.0.range()
    }
}

pub(crate) struct ListOf<P>(pub(crate) P);

impl<P: ValueParser> ValueParser for ListOf<P> {
    type Value = Vec<P::Value>;

    fn read(&self, value: Value<'_>) -> Option<Self::Value> {
        Some(value.list()?.into_iter().filter_map(|item| self.0.read(item)).collect())
    }

    fn write(&self, items: &Self::Value) -> Option<String> {
        let items: Option<Vec<_>> = items.iter().map(|item| self.0.write(item)).collect();
        items.map(|items| format!("[{}]", items.join(", ")))
    }
}

/// Parses a map from strings to values, which is inherited key by key.
pub(crate) struct MapOf<P>(pub(crate) P);

impl<P: ValueParser> ValueParser for MapOf<P> {
    type Value = BTreeMap<String, P::Value>;

    fn read(&self, value: Value<'_>) -> Option<Self::Value> {
        let entries = value.entries()?.into_iter();
        Some(entries.filter_map(|(key, item)| Some((key, self.0.read(item)?))).collect())
    }

    fn read_over(&self, value: Value<'_>, slot: &mut Self::Value) {
        slot.extend(self.read(value).unwrap_or_default());
    }

    fn list(&self, map: &mut Self::Value, name: &str, help: &str, listing: &mut Listing) {
        listing.within(name, Holder::Map, |listing| {
            for (key, value) in map.iter_mut() {
                self.0.list(value, key, help, listing);
            }
        });
    }

    #[cfg(test)]
    fn range(&self) -> String {
        self.0.range()
    }
}

/// Parses a field that is `None` when it is left out.
pub(crate) struct Optional<P>(pub(crate) P);

impl<P: ValueParser> ValueParser for Optional<P> {
    type Value = Option<P::Value>;

    fn read(&self, value: Value<'_>) -> Option<Self::Value> {
        self.0.read(value).map(Some)
    }

    fn control(&self) -> Control {
        self.0.control()
    }

    fn write(&self, value: &Self::Value) -> Option<String> {
        value.as_ref().map_or(Some(String::new()), |value| self.0.write(value))
    }

    #[cfg(test)]
    fn range(&self) -> String {
        self.0.range()
    }
}

/// Parses a nested struct that is replaced whole, not inherited field by field.
pub(crate) struct StructOf<S>(PhantomData<S>);

impl<S> StructOf<S> {
    pub(crate) const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<S: Settings + Default> ValueParser for StructOf<S> {
    type Value = S;

    fn read(&self, value: Value<'_>) -> Option<S> {
        Some(value.group()?.finish_into(S::default()))
    }
}
