//! The value that a method was called on, which the method changes in place even across a pause.

use rhai::{Array, Dynamic, INT, ImmutableString, Map};

pub(crate) enum This {
    /// A value that has been moved out of the caller's variable, and is put back when the call returns. Nothing else
    /// can reach that variable meanwhile.
    Moved(Dynamic),
    /// A part of a variable that a closure has captured. Other strands can reach the variable, so the value stays there.
    Captured { variable: Dynamic, path: Vec<Key> },
}

#[derive(Clone)]
pub(crate) enum Key {
    Index(INT),
    Name(ImmutableString),
}

impl Key {
    pub(crate) fn of(index: &Dynamic) -> Option<Self> {
        index
            .as_int()
            .map(Self::Index)
            .or_else(|_| index.as_immutable_string_ref().map(|it| Self::Name(it.clone())))
            .ok()
    }

    pub(crate) fn to_value(&self) -> Dynamic {
        match self {
            Self::Index(index) => (*index).into(),
            Self::Name(name) => name.into(),
        }
    }
}

impl This {
    /// Calls `work` with the value. Returns `None` if another strand has removed the value.
    pub(crate) fn with<R>(&mut self, work: impl FnOnce(&mut Dynamic) -> R) -> Option<R> {
        match self {
            Self::Moved(value) => Some(work(value)),
            Self::Captured { variable, path } => with_part(variable, path, work),
        }
    }

    /// Lends a part of this value to a method.
    pub(crate) fn lend(&mut self, part: &[Key]) -> Option<Self> {
        match self {
            Self::Moved(value) => lend(value, part),
            Self::Captured { variable, path } => lend(variable, &[path, part].concat()),
        }
    }

    pub(crate) fn put_back(&mut self, part: &[Key], lent: &mut Self) -> bool {
        match self {
            Self::Moved(value) => put_back(value, part, lent),
            Self::Captured { variable, path } => put_back(variable, &[path, part].concat(), lent),
        }
    }
}

/// Lends a part of a variable to a method. Returns `None` unless the path leads through arrays and maps alone.
pub(crate) fn lend(variable: &mut Dynamic, path: &[Key]) -> Option<This> {
    if variable.is_shared() {
        with_part(variable, path, |_| ())?;
        Some(This::Captured { variable: variable.clone(), path: path.to_vec() })
    } else {
        with_part(variable, path, |part| This::Moved(part.take()))
    }
}

/// Ends a loan. Returns `false` if the value did not come from [`lend`], in which case `lent` keeps the value.
pub(crate) fn put_back(variable: &mut Dynamic, path: &[Key], lent: &mut This) -> bool {
    match lent {
        This::Moved(value) => {
            !variable.is_shared() && with_part(variable, path, |part| *part = value.take()).is_some()
        }
        This::Captured { .. } => true,
    }
}

fn with_part<R>(value: &mut Dynamic, path: &[Key], work: impl FnOnce(&mut Dynamic) -> R) -> Option<R> {
    match path.split_first() {
        None => Some(work(&mut *value.write_lock::<Dynamic>()?)),
        Some((Key::Name(name), rest)) => {
            with_part(value.write_lock::<Map>()?.get_mut(name.as_str())?, rest, work)
        }
        Some((&Key::Index(index), rest)) => {
            let mut items = value.write_lock::<Array>()?;
            let from_start = if index < 0 { index + items.len() as INT } else { index };
            with_part(items.get_mut(usize::try_from(from_start).ok()?)?, rest, work)
        }
    }
}
