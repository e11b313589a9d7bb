//! `tickwright._native`: what the Python package calls.
//!
//! It is private to the package, and so it is bare. Every flat method is one [`call`], with numbers and
//! tuples for its values. The classes that users see, with their types and comments, are in Python.

#![forbid(unsafe_code)]

mod callbacks;
mod fault;
#[rustfmt::skip]
mod generated;
mod names;
mod object;
mod simulation;
mod suite;
mod values;

use pyo3::{prelude::*, types::PyTuple};

use crate::fault::{Fault, guard};

/// Calls the flat layer's method that has this symbol, less its `tw_`.
#[pyfunction]
#[pyo3(signature = (symbol, *arguments))]
fn call<'py>(symbol: &str, arguments: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
    guard(|| {
        let unknown = || Fault::bad_argument(format!("there is no method {symbol}"));
        generated::method(symbol).ok_or_else(unknown)?(arguments)
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        call,
        callbacks::{add_function, step_with},
        object::Object,
        simulation::Simulation,
        suite::Suite,
    };
}
