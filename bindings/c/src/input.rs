//! Checks what a caller passes in.

use std::{
    ffi::{CStr, c_char},
    slice,
};

use tickwright_flat::{Error, Result, Status};

#[cold]
pub fn bad(name: &str, what: &str) -> Error {
    Error::new(Status::BadArgument, format!("`{name}` {what}"))
}

/// All that can be known of a pointer to so many items.
#[inline]
pub fn check<T>(items: *const T, count: usize, name: &str) -> Result<()> {
    if count == 0 {
        Ok(())
    } else if items.is_null() {
        Err(bad(name, "is null"))
    } else if !items.is_aligned() {
        Err(bad(name, "is not aligned"))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(bad(name, "is longer than any memory"))
    } else {
        Ok(())
    }
}

#[inline]
pub unsafe fn list<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    check(items, count, name)?;
    Ok(if count == 0 { &[] } else { unsafe { slice::from_raw_parts(items, count) } })
}

pub unsafe fn array<'a, T, const N: usize>(
    items: *const T,
    count: usize,
    name: &str,
) -> Result<&'a [T; N]> {
    let items = unsafe { list(items, count, name) }?;
    items.try_into().map_err(|_| bad(name, &format!("has {count} items, and needs {N}")))
}

#[inline]
pub unsafe fn record<T: Copy>(record: *const T, name: &str) -> Result<T> {
    Ok(unsafe { list(record, 1, name) }?[0])
}

pub unsafe fn options<T: Copy + Default>(options: *const T, name: &str) -> Result<T> {
    if options.is_null() { Ok(T::default()) } else { unsafe { record(options, name) } }
}

pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    check(text, 1, name)?;
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| bad(name, "is not UTF-8"))
}

pub fn variant<T: Copy>(all: &[T], number: u8, name: &str) -> Result<T> {
    let found = all.get(usize::from(number)).copied();
    found.ok_or_else(|| bad(name, &format!("is {number}, and must be below {}", all.len())))
}
