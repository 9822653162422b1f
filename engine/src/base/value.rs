//! Free-form values that scenes and scripts keep on a thing.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::handles::ThingId;
use super::name::Name;
use super::saving::nested;
use crate::config::{ListOf, MapOf, Number, Value, ValueParser, Vector};

/// The range of a coordinate, in metres from the origin. Further out, `f32` positions are coarser than a centimetre.
pub(crate) const COORDINATE: Number = Number::between(-100_000.0, 100_000.0);

/// A thing's `data`. The data outlives the script that wrote it.
pub type Data = BTreeMap<String, Datum>;

/// One value in [`Data`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Datum {
    /// No value, written `()`.
    Nothing,
    /// A boolean, written `true` or `false`.
    Flag(bool),
    /// A whole number.
    Integer(i64),
    /// A floating-point number.
    Number(f64),
    /// A string.
    Text(String),
    /// A vector, written `(x, y, z)`.
    Vector(Vec3),
    /// A thing in the scene, with its name, which stays available after the thing is removed.
    Thing(ThingId, Name),
    /// A list, written `[a, b]`.
    List(#[serde(deserialize_with = "nested")] Vec<Datum>),
    /// A map, written `{"key": value}`.
    Map(#[serde(deserialize_with = "nested")] Data),
}

impl Datum {
    pub(crate) fn thing(&self) -> Option<ThingId> {
        if let Self::Thing(thing, _) = *self { Some(thing) } else { None }
    }

    /// Describes the value in a designer's words, for use in a message.
    pub(crate) fn described(&self) -> String {
        match self {
            Self::Nothing => "`()`".into(),
            Self::Flag(flag) => format!("`{flag}`"),
            Self::Integer(integer) => format!("the number {integer}"),
            Self::Number(number) => format!("the number {number}"),
            Self::Text(text) => format!("the text \"{text}\""),
            Self::Vector(point) => format!("the vector ({}, {}, {})", point.x, point.y, point.z),
            Self::Thing(_, name) => format!("the thing `{name}`"),
            Self::List(_) => "a list".into(),
            Self::Map(_) => "a map".into(),
        }
    }
}

pub(crate) struct AnyDatum;

impl ValueParser for AnyDatum {
    type Value = Datum;

    fn read(&self, value: Value<'_>) -> Option<Datum> {
        match value.written().as_bytes() {
            _ if value.is_between() => {
                let read = |end: Value<'_>| {
                    end.parse().filter(|it: &f64| it.abs() < 1e15).or_else(|| end.expected("a number"))
                };
                value.between(read).map(Datum::Number)
            }
            b"()" => Some(Datum::Nothing),
            [b'(', ..] => Vector(COORDINATE).read(value).map(Datum::Vector),
            [b'[', ..] => ListOf(Self).read(value).map(Datum::List),
            [b'{', ..] => MapOf(Self).read(value).map(Datum::Map),
            _ => (value.parse().map(Datum::Flag))
                .or_else(|| value.parse().map(Datum::Integer))
                .or_else(|| value.parse().filter(|number: &f64| number.is_finite()).map(Datum::Number))
                .or_else(|| {
                    if value.is_text() {
                        value.text().map(Datum::Text)
                    } else {
                        value.expected("a number, text in quotes, `true`, `false`, a vector, a list or a map")
                    }
                }),
        }
    }
}
