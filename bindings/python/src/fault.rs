//! Turns every error and panic into one of the package's exceptions.

use std::{
    any::Any,
    fmt::Display,
    panic::{AssertUnwindSafe, catch_unwind},
};

use pyo3::prelude::*;
use tickwright_flat::{self as flat, Status};

pub type Result<T> = std::result::Result<T, Fault>;

/// An exception that is yet to be raised. It can be made without the interpreter.
pub enum Fault {
    Own(flat::Error),
    Python(PyErr),
}

impl Fault {
    pub fn new(status: Status, message: impl Display) -> Self {
        flat::Error::new(status, message).into()
    }

    pub fn bad_argument(message: impl Display) -> Self {
        Self::new(Status::BadArgument, message)
    }

    /// A failed function of the game's unwinds with its exception.
    fn of_panic(panic: Box<dyn Any + Send>) -> Self {
        panic.downcast().map(|it| Self::Python(*it)).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref().copied()).unwrap_or("a panic");
            Self::new(Status::Panic, format!("a fault in Tickwright, worth reporting: {text}"))
        })
    }
}

impl From<flat::Error> for Fault {
    fn from(error: flat::Error) -> Self {
        Self::Own(error)
    }
}

impl From<PyErr> for Fault {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Fault> for PyErr {
    fn from(fault: Fault) -> Self {
        let made = match fault {
            Fault::Python(error) => return error,
            Fault::Own(error) => Python::attach(|py| {
                let details =
                    py.import("json")?.call_method1("loads", (error.details().to_string(),))?;
                let class =
                    py.import("tickwright")?.getattr(format!("{:?}Error", error.status()))?;
                class.call1((error.to_string(), details)).map(Self::from_value)
            }),
        };
        made.unwrap_or_else(|error| error)
    }
}

/// Runs the whole of an entry. A panic poisons the lock of whatever it was changing.
pub fn guard<T>(entry: impl FnOnce() -> Result<T>) -> PyResult<T> {
    let caught = catch_unwind(AssertUnwindSafe(entry));
    Ok(caught.unwrap_or_else(|panic| Err(Fault::of_panic(panic)))?)
}
