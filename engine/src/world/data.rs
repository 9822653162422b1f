//! Free-form values that scenes and scripts keep on a thing.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{COORDINATE, Name, ThingId};
use crate::config::{Kind, ListOf, MapOf, Value, Vector};

/// A thing's `data`. It outlives the script that wrote it.
pub type Data = BTreeMap<String, Datum>;

/// One value in [`Data`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Datum {
    /// `()`.
    Nothing,
    /// `true` or `false`.
    Flag(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Number(f64),
    /// Text.
    Text(String),
    /// `(x, y, z)`.
    Vector(Vec3),
    /// A thing in the scene, with the name that it keeps after its removal.
    Thing(ThingId, Name),
    /// `[a, b]`.
    List(Vec<Datum>),
    /// `{"key": value}`.
    Map(Data),
}

pub(crate) struct AnyDatum;

impl Kind for AnyDatum {
    type Value = Datum;

    fn read(&self, value: Value<'_>) -> Option<Datum> {
        match value.written().as_bytes() {
            b"()" => Some(Datum::Nothing),
            [b'(', ..] => Vector(COORDINATE).read(value).map(Datum::Vector),
            [b'[', ..] => ListOf(Self).read(value).map(Datum::List),
            [b'{', ..] => MapOf(Self).read(value).map(Datum::Map),
            _ => (value.parse().map(Datum::Flag))
                .or_else(|| value.parse().map(Datum::Integer))
                .or_else(|| value.parse().filter(|number: &f64| number.is_finite()).map(Datum::Number))
                .or_else(|| value.parse().map(Datum::Text))
                .or_else(|| {
                    value.expected("a number, text in quotes, `true`, `false`, a vector, a list or a map")
                }),
        }
    }
}
