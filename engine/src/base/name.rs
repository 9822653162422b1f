//! Names of things, layers, tags and files.

use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{LazyLock, Mutex, PoisonError};

use arcstr::ArcStr;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::config::{Location, Value, ValueParser, composed};

/// An interned string, which is as cheap to clone and to compare as a pointer. A name derefs to `str`.
///
/// Accents are composed, so names that look the same are equal.
#[derive(Clone, Eq, PartialOrd, Ord)]
pub struct Name(ArcStr);

/// The table that holds the only allocation of each name in the process.
#[derive(Default)]
struct Interner {
    names: FxHashSet<ArcStr>,
    /// The number of names at which unused names are next dropped.
    sweep_at: usize,
}

static INTERNER: LazyLock<Mutex<Interner>> = LazyLock::new(Mutex::default);

impl Interner {
    fn intern(&mut self, text: &str) -> ArcStr {
        if let Some(known) = self.names.get(text) {
            return known.clone();
        }
        // A script may make new names for ever, so the table must not keep them all.
        if self.names.len() >= self.sweep_at {
            self.names.retain(|name| ArcStr::strong_count(name) != Some(1));
            self.sweep_at = (2 * self.names.len()).max(self.names.capacity() / 2).max(256);
        }
        let name = ArcStr::from(text);
        self.names.insert(name.clone());
        name
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        ArcStr::ptr_eq(&self.0, &other.0)
    }
}

/// Hashes the text, as `Borrow<str>` requires.
impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl Name {
    /// Returns the name as a string slice.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        let text = composed(text);
        Self(INTERNER.lock().unwrap_or_else(PoisonError::into_inner).intern(&text))
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Text;

        impl de::Visitor<'_> for Text {
            type Value = Name;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name")
            }

            fn visit_str<E>(self, text: &str) -> Result<Name, E> {
                Ok(text.into())
            }
        }

        deserializer.deserialize_str(Text)
    }
}

fn unless_empty(text: &str, value: Value<'_>) -> Option<Name> {
    if text.trim().is_empty() {
        return value.refuse("a name cannot be empty", "write a name between the quotes");
    }
    Some(text.into())
}

pub(crate) struct AnyName;

impl ValueParser for AnyName {
    type Value = Name;

    fn read(&self, value: Value<'_>) -> Option<Name> {
        unless_empty(&value.text()?, value)
    }

    fn write(&self, name: &Name) -> Option<String> {
        Some(format!("{name:?}"))
    }
}

/// A name that must be defined elsewhere, with the location where it was written. Equality compares only the name.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Reference {
    pub(crate) name: Name,
    #[serde(skip, default = "Location::nowhere")]
    pub(crate) at: Location,
}

impl fmt::Debug for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.name, f)
    }
}

impl PartialEq for Reference {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

pub(crate) struct NameOfOther;

impl ValueParser for NameOfOther {
    type Value = Reference;

    fn read(&self, value: Value<'_>) -> Option<Reference> {
        Some(Reference { name: AnyName.read(value)?, at: value.location() })
    }

    fn write(&self, reference: &Reference) -> Option<String> {
        AnyName.write(&reference.name)
    }
}

/// Parses the name or the path of another file.
pub(crate) struct FileName;

impl ValueParser for FileName {
    type Value = Reference;

    fn read(&self, value: Value<'_>) -> Option<Reference> {
        Some(Reference { name: unless_empty(&value.path()?, value)?, at: value.location() })
    }

    fn write(&self, reference: &Reference) -> Option<String> {
        AnyName.write(&reference.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_in_use_stays_interned_while_unused_names_are_dropped() {
        let mut interner = Interner::default();
        let kept = interner.intern("kept");
        for number in 0..10_000 {
            interner.intern(&number.to_string());
        }
        assert!(ArcStr::ptr_eq(&kept, &interner.intern("kept")));
        assert!(interner.names.len() < 1000);
    }
}
