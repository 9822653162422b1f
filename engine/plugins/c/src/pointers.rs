//! Checks the game's pointers as far as they can be checked, and turns them into references.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::enums::LaStatus;
use crate::status::{Fallible, fail};

fn check<T>(what: &str, pointer: *const T, count: usize) -> Fallible {
    if pointer.is_null() {
        fail(LaStatus::BadPointer, format!("`{what}` is null"))
    } else if !pointer.is_aligned() {
        fail(LaStatus::BadPointer, format!("`{what}` is not aligned"))
    } else if count > isize::MAX as usize / size_of::<T>() {
        fail(LaStatus::OutOfRange, format!("`{what}` cannot have {count} items"))
    } else {
        Ok(())
    }
}

/// Checks the first field of a struct that carries its size.
unsafe fn check_size<T>(what: &str, pointer: *const T) -> Fallible {
    check(what, pointer, 1)?;
    match pointer.cast::<u32>().read() as usize {
        size if size == size_of::<T>() => Ok(()),
        size => fail(
            LaStatus::WrongSize,
            format!("`{what}` has the size {size}, and this library needs {}", size_of::<T>()),
        ),
    }
}

/// Returns the value of a struct's field `size`.
pub(crate) const fn size_field<T>() -> u32 {
    size_of::<T>() as u32
}

pub(crate) unsafe fn text<'a>(what: &str, pointer: *const c_char) -> Fallible<&'a str> {
    check(what, pointer, 1)?;
    CStr::from_ptr(pointer)
        .to_str()
        .or_else(|error| fail(LaStatus::BadText, format!("`{what}` is not UTF-8: {error}")))
}

pub(crate) unsafe fn optional_text<'a>(what: &str, pointer: *const c_char) -> Fallible<Option<&'a str>> {
    (!pointer.is_null()).then(|| text(what, pointer)).transpose()
}

pub(crate) unsafe fn texts<'a>(
    what: &str,
    pointer: *const *const c_char,
    count: usize,
) -> Fallible<Vec<&'a str>> {
    slice(what, pointer, count)?.iter().map(|&item| text(what, item)).collect()
}

/// An empty array may be null.
pub(crate) unsafe fn slice<'a, T>(what: &str, pointer: *const T, count: usize) -> Fallible<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(what, pointer, count)?;
    Ok(std::slice::from_raw_parts(pointer, count))
}

/// Returns an array of structs that carry their size.
pub(crate) unsafe fn sized_slice<'a, T>(what: &str, pointer: *const T, count: usize) -> Fallible<&'a [T]> {
    // Each item's size shows that the next item begins where this library expects it.
    (0..count).try_for_each(|index| check_size(what, pointer.wrapping_add(index)))?;
    slice(what, pointer, count)
}

pub(crate) unsafe fn sized<'a, T>(what: &str, pointer: *const T) -> Fallible<&'a T> {
    Ok(&sized_slice(what, pointer, 1)?[0])
}

pub(crate) unsafe fn output<'a, T>(what: &str, pointer: *mut T) -> Fallible<&'a mut MaybeUninit<T>> {
    Ok(&mut buffer(what, pointer, 1)?[0])
}

pub(crate) unsafe fn sized_output<'a, T>(what: &str, pointer: *mut T) -> Fallible<&'a mut MaybeUninit<T>> {
    Ok(&mut sized_buffer(what, pointer, 1)?[0])
}

pub(crate) unsafe fn buffer<'a, T>(
    what: &str,
    pointer: *mut T,
    capacity: usize,
) -> Fallible<&'a mut [MaybeUninit<T>]> {
    if capacity == 0 {
        return Ok(&mut []);
    }
    check(what, pointer, capacity)?;
    Ok(std::slice::from_raw_parts_mut(pointer.cast(), capacity))
}

/// Returns a buffer for structs that carry their size, of which the game has set the first one's.
pub(crate) unsafe fn sized_buffer<'a, T>(
    what: &str,
    pointer: *mut T,
    capacity: usize,
) -> Fallible<&'a mut [MaybeUninit<T>]> {
    if capacity > 0 {
        check_size(what, pointer)?;
    }
    buffer(what, pointer, capacity)
}

/// Sets `count` to the number of items, and writes the items if they all fit.
pub(crate) fn fill<T>(
    buffer: &mut [MaybeUninit<T>],
    count: &mut MaybeUninit<usize>,
    items: impl ExactSizeIterator<Item = T>,
) -> Fallible {
    let (needed, capacity) = (*count.write(items.len()), buffer.len());
    if needed > capacity {
        return fail(
            LaStatus::BufferTooSmall,
            format!("the buffer holds {capacity} items, and needs {needed}"),
        );
    }
    for (slot, item) in buffer.iter_mut().zip(items) {
        slot.write(item);
    }
    Ok(())
}
