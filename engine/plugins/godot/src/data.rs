//! Converts between Variants and the values of scripts and sensors.

use godot::prelude::*;
use lookalive_engine::{Datum, Place, ThingId};

use crate::math::{to_vec3, to_vector3};
use crate::stage::{self, Outcome};
use crate::things;

/// The most arrays and dictionaries within one another, since an array can hold itself.
const MAX_DEPTH: usize = 32;

/// A thing becomes its node, or its name if it has no node.
pub fn to_variant(datum: &Datum) -> Variant {
    match datum {
        Datum::Flag(flag) => flag.to_variant(),
        Datum::Integer(number) => number.to_variant(),
        Datum::Number(number) => number.to_variant(),
        Datum::Text(text) => text.to_variant(),
        Datum::Vector(vector) => to_vector3(*vector).to_variant(),
        Datum::Thing(thing, name) => {
            things::node_of(*thing).map_or_else(|| name.as_str().to_variant(), |node| node.to_variant())
        }
        Datum::List(items) => VarArray::from_iter(items.iter().map(to_variant)).to_variant(),
        Datum::Map(entries) => {
            let mut dictionary = VarDictionary::new();
            for (key, value) in entries {
                dictionary.set(key.as_str(), &to_variant(value));
            }
            dictionary.to_variant()
        }
        _ => Variant::nil(),
    }
}

pub fn to_datum(value: &Variant) -> Outcome<Datum> {
    nested(value, 0)
}

fn nested(value: &Variant, depth: usize) -> Outcome<Datum> {
    if depth > MAX_DEPTH {
        return Err(
            format!("arrays and dictionaries are inside each other more than {MAX_DEPTH} deep").into()
        );
    }
    Ok(match value.get_type() {
        VariantType::NIL => Datum::Nothing,
        VariantType::BOOL => Datum::Flag(value.try_to()?),
        VariantType::INT => Datum::Integer(value.try_to()?),
        VariantType::FLOAT => Datum::Number(value.try_to()?),
        VariantType::STRING | VariantType::STRING_NAME => Datum::Text(value.to_string()),
        VariantType::VECTOR3 => Datum::Vector(to_vec3(value.try_to()?)),
        VariantType::OBJECT if !value.booleanize() => Datum::Nothing,
        VariantType::OBJECT => {
            let thing = to_thing(value)?;
            Datum::Thing(thing, stage::read(|simulation| Ok(simulation.thing(thing)?.name))?)
        }
        VariantType::ARRAY => {
            let items = value.try_to::<AnyArray>()?;
            Datum::List(items.iter_shared().map(|item| nested(&item, depth + 1)).collect::<Outcome<_>>()?)
        }
        VariantType::DICTIONARY => {
            let entry = |(key, item): (Variant, Variant)| {
                Ok((key.to_string().as_str().into(), nested(&item, depth + 1)?))
            };
            Datum::Map(value.try_to::<AnyDictionary>()?.iter_shared().map(entry).collect::<Outcome<_>>()?)
        }
        other => return Err(format!("a script cannot take a value of the type {other:?}").into()),
    })
}

/// Takes a node or the name of a thing.
pub fn to_thing(value: &Variant) -> Outcome<ThingId> {
    if matches!(value.get_type(), VariantType::STRING | VariantType::STRING_NAME) {
        things::flush();
        let found = stage::read(|simulation| Ok(simulation.find(&value.to_string())))?;
        return found.ok_or_else(|| format!("there is no thing named `{value}`").into());
    }
    things::thing_for(&value.try_to().map_err(|_| format!("`{value}` is neither a Node3D nor a name"))?)
}

/// Takes a node, the name of a thing or a global position.
pub fn to_place(value: &Variant) -> Outcome<Place> {
    value.try_to().map_or_else(|_| to_thing(value).map(Place::from), |point| Ok(to_vec3(point).into()))
}
