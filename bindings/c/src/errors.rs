//! Stops every error and panic at the border, and keeps it for the caller to read.

use std::{
    any::Any,
    cell::RefCell,
    ffi::c_char,
    panic::{AssertUnwindSafe, catch_unwind},
};

use tickwright_flat::{Error, Result, Status};

use crate::output::Buffer;

thread_local! {
    static LATEST: RefCell<Option<Error>> = const { RefCell::new(None) };
}

/// Runs the whole of an exported function. A panic poisons the lock of whatever it was changing.
#[inline]
pub fn guard(call: impl FnOnce() -> Result<Status>) -> Status {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(status)) => status,
        Ok(Err(error)) => keep(error),
        Err(panic) => keep(of_panic(panic)),
    }
}

#[cold]
fn keep(error: Error) -> Status {
    let status = error.status();
    // A thread that is ending may still free its objects.
    _ = LATEST.try_with(|latest| latest.replace(Some(error)));
    status
}

/// A failed function of the game's unwinds with its error.
#[cold]
fn of_panic(panic: Box<dyn Any + Send>) -> Error {
    panic.downcast_ref().cloned().unwrap_or_else(|| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref().copied()).unwrap_or("a panic");
        Error::new(
            Status::Panic,
            format!("a fault in Tickwright, which is worth reporting: {text}"),
        )
    })
}

fn latest(word: impl FnOnce(&Error) -> String) -> String {
    let text = LATEST.try_with(|latest| latest.borrow().as_ref().map(word));
    text.ok().flatten().unwrap_or_default()
}

/// What this thread's latest error was. `TW_STATUS_NOTHING` and `TW_STATUS_SHORT_BUFFER` are not errors,
/// and a call that works leaves it as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_error_message(
    out: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| Ok(unsafe { Buffer::new(out, capacity, count) }?.text(&latest(Error::to_string))))
}

/// The details of that error, as a JSON object. Its status says what they hold.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_error_details(
    out: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Status {
    let details = || latest(|error| error.details().to_string());
    guard(|| Ok(unsafe { Buffer::new(out, capacity, count) }?.text(&details())))
}
