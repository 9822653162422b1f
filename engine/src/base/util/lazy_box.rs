//! A box that is allocated on its first write, for components that most agents of a crowd leave at their defaults.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

/// A type whose default value is a constant, which all the unallocated boxes of that type share.
pub(crate) trait SharedDefault: Default + 'static {
    const DEFAULT: &'static Self;
}

/// Reads as the default value until it is first borrowed mutably.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct LazyBox<T>(Option<Box<T>>);

impl<T> LazyBox<T> {
    /// Returns the value for changing, unless the value is still the shared default.
    pub(crate) fn if_allocated(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut()
    }
}

impl<T: SharedDefault> Deref for LazyBox<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_deref().unwrap_or(T::DEFAULT)
    }
}

impl<T: SharedDefault> DerefMut for LazyBox<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_insert_default()
    }
}
