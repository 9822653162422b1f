//! The values that scripts and the game exchange, and the memory that holds those handed to the game.

use std::ffi::{CString, c_char};
use std::ptr::null;

use lookalive_engine::{Convention, Datum, Place, Simulation};

use crate::enums::{LaStatus, LaValueKind};
use crate::handles::thing_of;
use crate::math::LaVec3;
use crate::pointers::{size_field, sized, sized_slice, slice, text};
use crate::status::{Fallible, c_text, fail};

/// The deepest nesting of a value from the game, which also ends a list that contains itself.
const MAX_DEPTH: usize = 16;
/// The most items in a value from the game, in all its lists together.
const MAX_ITEMS: usize = 100_000;

/// A value as scripts have them. A vector is converted as a position is. A number is not converted, so a length or a
/// speed in a value is in metres.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LaValue {
    /// `sizeof(LaValue)`.
    pub size: u32,
    /// A `LaValueKind`, which says which field is set.
    pub kind: u32,
    /// A whole number, or a flag.
    pub integer: i64,
    /// A number.
    pub number: f64,
    /// A text.
    pub text: *const c_char,
    /// A vector.
    pub vector: LaVec3,
    /// A thing's handle.
    pub thing: u64,
    /// The items of a list or a map.
    pub items: *const LaValue,
    /// The number of `items`.
    pub count: usize,
    /// The key of an item in a map.
    pub key: *const c_char,
}

impl Default for LaValue {
    fn default() -> Self {
        let (kind, integer, number, vector, thing, count) = Default::default();
        let size = size_field::<Self>();
        Self { size, kind, integer, number, text: null(), vector, thing, items: null(), count, key: null() }
    }
}

/// Holds the texts and lists that the game has been given pointers to.
#[derive(Default)]
pub(crate) struct Arena {
    texts: Vec<CString>,
    lists: Vec<Vec<LaValue>>,
}

// SAFETY: The values point only into the arena itself.
unsafe impl Send for Arena {}

impl Arena {
    /// Frees all that earlier calls have handed out.
    pub(crate) fn cleared(&mut self) -> &mut Self {
        self.texts.clear();
        self.lists.clear();
        self
    }

    pub(crate) fn text(&mut self, text: &str) -> *const c_char {
        self.texts.push_mut(c_text(text)).as_ptr()
    }

    pub(crate) fn optional_text(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(null(), |text| self.text(text))
    }

    pub(crate) fn list(&mut self, items: &[Datum], convention: &Convention) -> *const LaValue {
        let items = items.iter().map(|item| self.value(item, convention)).collect();
        self.lists.push_mut(items).as_ptr()
    }

    pub(crate) fn value(&mut self, datum: &Datum, convention: &Convention) -> LaValue {
        let of = |kind: LaValueKind| LaValue { kind: kind as u32, ..LaValue::default() };
        match datum {
            &Datum::Flag(flag) => LaValue { integer: flag.into(), ..of(LaValueKind::Flag) },
            &Datum::Integer(integer) => LaValue { integer, ..of(LaValueKind::Integer) },
            &Datum::Number(number) => LaValue { number, ..of(LaValueKind::Number) },
            Datum::Text(text) => LaValue { text: self.text(text), ..of(LaValueKind::Text) },
            &Datum::Vector(point) => {
                LaValue { vector: convention.point_to_game(point).into(), ..of(LaValueKind::Vector) }
            }
            Datum::Thing(thing, _) => LaValue { thing: thing.to_bits(), ..of(LaValueKind::Thing) },
            Datum::List(items) => {
                LaValue { items: self.list(items, convention), count: items.len(), ..of(LaValueKind::List) }
            }
            Datum::Map(map) => {
                let items = map
                    .iter()
                    .map(|(key, item)| LaValue { key: self.text(key), ..self.value(item, convention) });
                let items = items.collect();
                LaValue {
                    items: self.lists.push_mut(items).as_ptr(),
                    count: map.len(),
                    ..of(LaValueKind::Map)
                }
            }
            _ => of(LaValueKind::Nothing),
        }
    }
}

/// Reads the game's values.
pub(crate) struct Reader<'a> {
    simulation: &'a Simulation,
    convention: &'a Convention,
    items: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(simulation: &'a Simulation, convention: &'a Convention) -> Self {
        Self { simulation, convention, items: 0 }
    }

    /// A null pointer stands for no value.
    pub(crate) unsafe fn datum(&mut self, what: &str, value: *const LaValue) -> Fallible<Datum> {
        if value.is_null() { Ok(Datum::Nothing) } else { self.nested(sized(what, value)?, 0) }
    }

    pub(crate) unsafe fn list(
        &mut self,
        what: &str,
        items: *const LaValue,
        count: usize,
    ) -> Fallible<Vec<Datum>> {
        sized_slice(what, items, count)?.iter().map(|item| self.nested(item, 0)).collect()
    }

    unsafe fn nested(&mut self, value: &LaValue, depth: usize) -> Fallible<Datum> {
        use LaValueKind::{Flag, Integer, List, Map, Nothing, Number, Text, Thing, Vector};
        self.items += 1;
        if depth > MAX_DEPTH || self.items > MAX_ITEMS {
            return fail(
                LaStatus::LimitReached,
                format!("a value may be {MAX_DEPTH} deep, with {MAX_ITEMS} items"),
            );
        }
        let kinds = [Nothing, Flag, Integer, Number, Text, Vector, Thing, List, Map];
        let items = || sized_slice("items", value.items, value.count);
        Ok(match kinds.into_iter().find(|&kind| kind as u32 == value.kind) {
            None => return fail(LaStatus::OutOfRange, format!("{} is not a LaValueKind", value.kind)),
            Some(Nothing) => Datum::Nothing,
            Some(Flag) => Datum::Flag(value.integer != 0),
            Some(Integer) => Datum::Integer(value.integer),
            Some(Number) => Datum::Number(value.number),
            Some(Text) => Datum::Text(text("text", value.text)?.into()),
            Some(Vector) => Datum::Vector(self.convention.point_to_engine(value.vector.into())),
            Some(Thing) => {
                let thing = self.simulation.thing(thing_of(value.thing)?)?;
                Datum::Thing(thing.id, thing.name)
            }
            Some(List) => Datum::List(
                items()?.iter().map(|item| self.nested(item, depth + 1)).collect::<Fallible<_>>()?,
            ),
            Some(Map) => {
                let entry =
                    |item: &LaValue| Ok((text("key", item.key)?.into(), self.nested(item, depth + 1)?));
                Datum::Map(items()?.iter().map(entry).collect::<Fallible<_>>()?)
            }
        })
    }
}

/// Returns the thing if its handle is not 0, or else the point if there is one.
pub(crate) unsafe fn place_of(
    convention: &Convention,
    thing: u64,
    point: *const LaVec3,
) -> Fallible<Option<Place>> {
    if thing != 0 {
        return Ok(Some(thing_of(thing)?.into()));
    }
    let point = slice("point", point, usize::from(!point.is_null()))?.first();
    Ok(point.map(|&point| convention.point_to_engine(point.into()).into()))
}
