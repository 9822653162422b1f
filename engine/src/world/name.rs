//! Names of things, layers, tags and files.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::config::{Kind, Location, Value};

/// Text that is cheap to clone. It derefs to `str`.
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
        Self(text.into())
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

pub(crate) struct AnyName;

impl Kind for AnyName {
    type Value = Name;

    fn read(&self, value: Value<'_>) -> Option<Name> {
        let text = value.text()?;
        if text.trim().is_empty() {
            return value.refuse("a name cannot be empty", "write a name between the quotes");
        }
        Some(Name::from(text.as_str()))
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

impl Kind for NameOfOther {
    type Value = Reference;

    fn read(&self, value: Value<'_>) -> Option<Reference> {
        Some(Reference { name: AnyName.read(value)?, at: value.location() })
    }

    fn write(&self, reference: &Reference) -> Option<String> {
        AnyName.write(&reference.name)
    }
}
