//! The two calls that take code of the game's.

use std::panic::resume_unwind;

use pyo3::{prelude::*, types::PyTuple};
use tickwright_flat::{Num, RulesBuilder, Server};

use crate::{
    fault::{Result, guard},
    object::Object,
    values::{In, Out, Value, list},
};

/// `body` takes the bits of its arguments, and gives those of its answer.
#[pyfunction]
pub fn add_function(
    builder: &Object,
    name: &str,
    arguments: &Value<'_>,
    version: &Value<'_>,
    body: Py<PyAny>,
) -> PyResult<()> {
    let ask = move |py: Python<'_>, given: &[Num]| -> PyResult<i64> {
        body.call1(py, PyTuple::new(py, given.iter().map(|it| it.bits))?)?.extract(py)
    };
    let call = move |given: &[Num]| match Python::attach(|py| ask(py, given)) {
        Ok(bits) => Num { bits },
        // No number would be right, and a wrong one would be a desync.
        Err(error) => resume_unwind(Box::new(error)),
    };
    guard(|| {
        let (arguments, version) =
            (u8::read(arguments, "arguments")?, u32::read(version, "version")?);
        builder.write::<RulesBuilder>()?.function(name, arguments, version, Box::new(call));
        Ok(())
    })
}

/// If `allows` raises, that request and the later ones are not allowed, and the step ends as usual.
#[pyfunction]
pub fn step_with(server: &Object, allows: &Value<'_>) -> PyResult<()> {
    let (py, mut raised) = (allows.py(), None);
    guard(|| {
        server.write::<Server>()?.step_with(&mut |request, details, world| {
            let ask = || -> Result<bool> {
                let arguments = (request.give(py)?, list(py, details.iter().copied())?);
                Ok(allows.call1(arguments)?.is_truthy()?)
            };
            raised.is_none()
                && server.lending(world, ask).unwrap_or_else(|fault| {
                    raised = Some(fault);
                    false
                })
        });
        raised.map_or(Ok(()), Err)
    })
}
