//! Names of things, layers, tags and files.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::config::{Location, Value, ValueParser, composed};

/// Text that is cheap to clone. It derefs to `str`. Accents are composed, so names that look the same are equal.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Arc<str>);

impl Name {
    /// The name as a string slice.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(composed(text).into())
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

/// A name that must exist elsewhere, and where it was written. Only the name counts for equality.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub(crate) name: Name,
    pub(crate) at: Location,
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

/// The name or the path of another file.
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
