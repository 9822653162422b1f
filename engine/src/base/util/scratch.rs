//! Temporary lists, whose allocations each thread keeps in a pool and reuses.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::thread::LocalKey;

pub(crate) trait Pooled: Sized + 'static {
    fn spare_lists() -> &'static LocalKey<RefCell<Vec<Vec<Self>>>>;
}

/// Implements [`Pooled`] for a type, so that a [`Scratch`] can hold the type.
macro_rules! pooled {
    ($item:ty) => {
        impl $crate::base::Pooled for $item {
            fn spare_lists() -> &'static std::thread::LocalKey<std::cell::RefCell<Vec<Vec<Self>>>> {
                thread_local!(static SPARE: std::cell::RefCell<Vec<Vec<$item>>> = const { std::cell::RefCell::new(Vec::new()) });
                &SPARE
            }
        }
    };
}
pub(crate) use pooled;

pub(crate) struct Scratch<T: Pooled>(Vec<T>);

impl<T: Pooled> Default for Scratch<T> {
    fn default() -> Self {
        Self(T::spare_lists().with_borrow_mut(Vec::pop).unwrap_or_default())
    }
}

impl<T: Pooled> Drop for Scratch<T> {
    fn drop(&mut self) {
        self.0.clear();
        // The error can be ignored, because `try_with` fails only while the thread is ending.
        let _ = T::spare_lists().try_with(|spare| spare.borrow_mut().push(std::mem::take(&mut self.0)));
    }
}

impl<T: Pooled> FromIterator<T> for Scratch<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::default();
        list.extend(items);
        list
    }
}

impl<T: Pooled + Clone> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        self.iter().cloned().collect()
    }
}

impl<T: Pooled> Deref for Scratch<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T: Pooled> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}
