//! From C's pointers to Rust's references. `name` is the parameter's, for the message.

use std::ffi::{CStr, c_char};

use crate::status::{Failure, MouthpieceStatus};

fn null(name: &str) -> Failure {
    Failure(MouthpieceStatus::Null, format!("`{name}` is null"))
}

pub(crate) fn invalid(name: &str, cause: impl std::fmt::Display) -> Failure {
    Failure(MouthpieceStatus::Invalid, format!("`{name}` {cause}"))
}

pub(crate) unsafe fn shared<'a, T>(pointer: *const T, name: &str) -> Result<&'a T, Failure> {
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

pub(crate) unsafe fn exclusive<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T, Failure> {
    unsafe { pointer.as_mut() }.ok_or_else(|| null(name))
}

/// A place for a result, which C need not have initialised.
pub(crate) unsafe fn place<'a, T>(
    pointer: *mut T,
    name: &str,
) -> Result<&'a mut std::mem::MaybeUninit<T>, Failure> {
    unsafe { exclusive(pointer.cast(), name) }
}

/// An empty list may be null.
pub(crate) unsafe fn list<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T], Failure> {
    if count == 0 {
        Ok(&[])
    } else if pointer.is_null() {
        Err(null(name))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(invalid(name, "has a count that no memory could hold; was it negative?"))
    } else {
        Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
    }
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str, Failure> {
    if pointer.is_null() {
        return Err(null(name));
    }
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| invalid(name, "is not UTF-8"))
}

/// Null is empty.
pub(crate) unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str, Failure> {
    if pointer.is_null() { Ok("") } else { unsafe { text(pointer, name) } }
}

/// Constants come as plain numbers, because an enum that is out of range could not be checked.
pub(crate) fn choice<T: Copy>(choices: &[T], number: i32, name: &str) -> Result<T, Failure> {
    let chosen = usize::try_from(number).ok().and_then(|index| choices.get(index));
    chosen
        .copied()
        .ok_or_else(|| invalid(name, format!("is {number}; it goes from 0 to {}", choices.len() - 1)))
}

pub(crate) unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        drop(unsafe { Box::from_raw(handle) });
    }
}
