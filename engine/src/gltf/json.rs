//! Deserializes parsed JSON into structs, and tolerates the oddities that exporters write.
//!
//! `serde_json`'s own deserializer refuses a `null` in place of an array, and its errors name no field. Here `null`,
//! `[]` and `{}` give the default of any type, and an error has the path of the value, such as `nodes[3].scale`.

use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_json::{Error, Value};

/// Reads `value` into `T`. A value of the wrong type is an error.
#[cfg(feature = "gltf")]
pub(super) fn read_strictly<T: DeserializeOwned>(value: &Value) -> Result<T, Error> {
    T::deserialize(JsonCursor { value, path: JsonPath::Root, is_lenient: false })
}

/// Reads `value` into `T`. A value of the wrong type, at any depth, gives the default of its field.
pub(crate) fn read_leniently<T: DeserializeOwned + Default>(value: &Value) -> T {
    T::deserialize(JsonCursor { value, path: JsonPath::Root, is_lenient: true }).unwrap_or_default()
}

/// Applies [`read_leniently`] to one field, through `#[serde(deserialize_with = "lenient")]`.
pub(super) fn lenient<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    field: D,
) -> Result<T, D::Error> {
    Ok(read_leniently(&Value::deserialize(field)?))
}

/// An index, a count or an enum code.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum JsonInteger {
    /// The field is left out or `null`.
    #[default]
    Absent,
    /// The number is negative, as VRM 0.x writes "no index", has a fraction, or does not fit in 32 bits.
    Invalid,
    Valid(usize),
}

impl JsonInteger {
    pub(crate) fn get(self) -> Option<usize> {
        match self {
            Self::Valid(number) => Some(number),
            Self::Absent | Self::Invalid => None,
        }
    }

    /// Returns the item at this index, if the index is valid and in range.
    pub(super) fn item_of<T>(self, items: &[T]) -> Option<&T> {
        items.get(self.get()?)
    }
}

impl<'de> Deserialize<'de> for JsonInteger {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_u32(IntegerVisitor)
    }
}

struct IntegerVisitor;

impl Visitor<'_> for IntegerVisitor {
    type Value = JsonInteger;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_unit<E>(self) -> Result<JsonInteger, E> {
        Ok(JsonInteger::Absent)
    }

    fn visit_u32<E>(self, number: u32) -> Result<JsonInteger, E> {
        Ok(JsonInteger::Valid(number as usize))
    }

    fn visit_f64<E>(self, number: f64) -> Result<JsonInteger, E> {
        let is_whole = f64::from(number as u32) == number;
        Ok(if is_whole { JsonInteger::Valid(number as usize) } else { JsonInteger::Invalid })
    }
}

/// A number, which counts as absent if it is left out, `null` or too large for an `f32`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(from = "f64")]
pub(crate) struct JsonFloat(Option<f32>);

impl From<f64> for JsonFloat {
    fn from(number: f64) -> Self {
        Self(Some(number as f32).filter(|number| number.is_finite()))
    }
}

impl JsonFloat {
    pub(crate) fn get(self) -> Option<f32> {
        self.0
    }
}

/// Returns the numbers as an array, if there are exactly `N` and none is absent.
pub(super) fn float_array<const N: usize>(numbers: &[JsonFloat]) -> Option<[f32; N]> {
    numbers.iter().map(|number| number.get()).collect::<Option<Vec<f32>>>()?.try_into().ok()
}

/// The place of a value in the file, as a chain of parents that becomes text only for an error.
#[derive(Clone, Copy)]
enum JsonPath<'a> {
    Root,
    Member(&'a JsonPath<'a>, &'a str),
    Item(&'a JsonPath<'a>, usize),
}

impl fmt::Display for JsonPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Member(Self::Root, key) => f.write_str(key),
            Self::Member(parent, key) => write!(f, "{parent}.{key}"),
            Self::Item(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// The deserializer of one value.
#[derive(Clone, Copy)]
struct JsonCursor<'a> {
    value: &'a Value,
    path: JsonPath<'a>,
    is_lenient: bool,
}

impl<'a> JsonCursor<'a> {
    /// Returns the value as `cast` converts it, or `None` if the field is to take its default.
    fn expect<T>(&self, expected: &str, cast: fn(&'a Value) -> Option<T>) -> Result<Option<T>, Error> {
        let found = match self.value {
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::Array(items) if !items.is_empty() => "an array",
            Value::Object(members) if !members.is_empty() => "an object",
            Value::Null | Value::Array(_) | Value::Object(_) => return Ok(None),
        };
        match cast(self.value) {
            None if !self.is_lenient => {
                Err(Error::custom(format!("`{}` is {found}, and should be {expected}", self.path)))
            }
            value => Ok(value),
        }
    }
}

impl<'de> Deserializer<'de> for JsonCursor<'_> {
    type Error = Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let members = self.expect("an object", Value::as_object)?.into_iter().flatten();
        visitor.visit_map(MapDeserializer::new(members.map(|(key, value)| {
            (key.as_str(), JsonCursor { value, path: JsonPath::Member(&self.path, key), ..self })
        })))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let items = self.expect("an array", Value::as_array)?.into_iter().flatten().enumerate();
        visitor.visit_seq(SeqDeserializer::new(items.map(|(index, value)| JsonCursor {
            value,
            path: JsonPath::Item(&self.path, index),
            ..self
        })))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        // An empty object counts as present, because an extension may have no fields.
        match self.value {
            Value::Null => visitor.visit_none(),
            Value::Array(items) if items.is_empty() => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.expect("a string", Value::as_str)?.unwrap_or_default())
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.expect("a boolean", Value::as_bool)?.unwrap_or_default())
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f64(self.expect("a number", Value::as_f64)?.unwrap_or(f64::NAN))
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value.as_u64().and_then(|number| u32::try_from(number).ok()) {
            Some(number) => visitor.visit_u32(number),
            None if self.value.is_null() => visitor.visit_unit(),
            None => self.deserialize_f64(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.value.clone().deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u64 f32 char str bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct
        enum identifier
    }
}

impl IntoDeserializer<'_, Error> for JsonCursor<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[cfg(all(test, feature = "gltf"))]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Sample {
        index: JsonInteger,
        scale: Vec<JsonFloat>,
        children: Vec<Sample>,
    }

    #[test]
    fn nulls_empty_containers_and_odd_indices_are_tolerated() {
        let children = json!([null, [], {"index": -1}, {"index": 1.5}, {"index": 2.0}]);
        let sample: Sample =
            read_strictly(&json!({"index": null, "scale": {}, "children": children})).unwrap();
        assert!(sample.index == JsonInteger::Absent && sample.scale.is_empty());
        let indices: Vec<_> = sample.children.iter().map(|child| child.index.get()).collect();
        assert_eq!(indices, [None, None, None, None, Some(2)]);
    }

    #[test]
    fn a_wrong_type_is_an_error_with_its_path_or_loses_only_its_own_value() {
        let value = json!({"index": 7, "children": [{}, {"scale": [1, "2"]}]});
        let error = read_strictly::<Sample>(&value).err().unwrap();
        assert_eq!(error.to_string(), "`children[1].scale[1]` is a string, and should be a number");

        let sample: Sample = read_leniently(&value);
        assert_eq!(sample.index.get(), Some(7));
        let scale: Vec<_> = sample.children[1].scale.iter().map(|number| number.get()).collect();
        assert_eq!(scale, [Some(1.0), None]);
    }
}
