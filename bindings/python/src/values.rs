//! How values cross: an id, an enum or a `Num` as a number, a record as a tuple, and JSON as text.

use pyo3::{
    IntoPyObjectExt,
    exceptions::{PyOverflowError, PyTypeError},
    prelude::*,
    pybacked::PyBackedBytes,
    types::{PyBytes, PyList, PyTuple},
};
use tickwright_flat::{Json, Num};

use crate::{
    fault::{Fault, Result},
    object::Object,
};

pub type Value<'py> = Bound<'py, PyAny>;

/// What a call takes. An error has the name of the argument.
pub trait In: Sized {
    fn read(value: &Value<'_>, name: &str) -> Result<Self>;
}

/// What a call gives.
pub trait Out {
    fn give(self, py: Python<'_>) -> Result<Value<'_>>;
}

/// One of a call's arguments, or of a record's fields.
pub fn item<T: In>(tuple: &Value<'_>, place: usize, name: &str) -> Result<T> {
    T::read(&tuple.get_item(place)?, name)
}

fn named(error: PyErr, value: &Value<'_>, name: &str, expected: &str) -> Fault {
    if error.is_instance_of::<PyOverflowError>(value.py()) {
        Fault::bad_argument(format!("`{name}` is out of range: {value}"))
    } else if error.is_instance_of::<PyTypeError>(value.py()) {
        let given = value.get_type().name().map(|it| it.to_string()).unwrap_or_default();
        PyTypeError::new_err(format!("`{name}` must be {expected}, not {given}")).into()
    } else {
        error.into()
    }
}

macro_rules! taken {
    ($($expected:literal: $($type:ty),*;)*) => {$($(
        impl In for $type {
            fn read(value: &Value<'_>, name: &str) -> Result<Self> {
                value.extract::<Self>().map_err(|it| named(it.into(), value, name, $expected))
            }
        }
    )*)*};
}

taken! {
    "bool": bool;
    "int": u8, u16, u32, u64, i64;
    "float": f32, f64;
    "str": String;
    "bytes": PyBackedBytes;
    "one of Tickwright's objects": Py<Object>;
}

macro_rules! given {
    ($($type:ty),*) => {$(
        impl Out for $type {
            fn give(self, py: Python<'_>) -> Result<Value<'_>> {
                Ok(self.into_bound_py_any(py)?)
            }
        }
    )*};
}

given!(bool, u8, u16, u32, u64, i64, f32, f64, String, Object);

impl In for Num {
    fn read(value: &Value<'_>, name: &str) -> Result<Self> {
        i64::read(value, name).map(|bits| Self { bits })
    }
}

impl<T: In> In for Option<T> {
    fn read(value: &Value<'_>, name: &str) -> Result<Self> {
        (!value.is_none()).then(|| T::read(value, name)).transpose()
    }
}

impl<T: In> In for Vec<T> {
    fn read(value: &Value<'_>, name: &str) -> Result<Self> {
        let items = value.try_iter().map_err(|it| named(it, value, name, "iterable"))?;
        items.map(|it| T::read(&it?, name)).collect()
    }
}

pub fn variant<T: Copy>(all: &[T], value: &Value<'_>, name: &str) -> Result<T> {
    let found = all.get(usize::from(u8::read(value, name)?)).copied();
    found.ok_or_else(|| Fault::bad_argument(format!("`{name}` is out of range: {value}")))
}

pub fn array<'a, const N: usize>(bytes: &'a [u8], name: &str) -> Result<&'a [u8; N]> {
    let wrong =
        |_| Fault::bad_argument(format!("`{name}` must have {N} bytes, not {}", bytes.len()));
    bytes.try_into().map_err(wrong)
}

impl Out for () {
    fn give(self, py: Python<'_>) -> Result<Value<'_>> {
        Ok(py.None().into_bound(py))
    }
}

impl Out for Num {
    fn give(self, py: Python<'_>) -> Result<Value<'_>> {
        self.bits.give(py)
    }
}

impl Out for Json {
    fn give(self, py: Python<'_>) -> Result<Value<'_>> {
        self.to_string().give(py)
    }
}

impl<T: Out> Out for Option<T> {
    fn give(self, py: Python<'_>) -> Result<Value<'_>> {
        self.map_or_else(|| ().give(py), |it| it.give(py))
    }
}

pub fn tuple<'py>(py: Python<'py>, fields: &[Value<'py>]) -> Result<Value<'py>> {
    Ok(PyTuple::new(py, fields)?.into_any())
}

pub fn list(py: Python<'_>, items: impl IntoIterator<Item: Out>) -> Result<Value<'_>> {
    let items: Vec<_> = items.into_iter().map(|it| it.give(py)).collect::<Result<_>>()?;
    Ok(PyList::new(py, items)?.into_any())
}

pub fn binary(py: Python<'_>, bytes: impl AsRef<[u8]>) -> Result<Value<'_>> {
    Ok(PyBytes::new(py, bytes.as_ref()).into_any())
}
