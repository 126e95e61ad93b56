//! Python's values to JSON text, and a document's values to Python's.
//!
//! Python's `json` would turn a key `1` into `"1"`, and stop at integers of 4,300 digits.

use dhmap::syntax::Kind;
use dhmap::{Document, ValueRef};
use num_bigint::BigInt;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::error::OrRaise;

/// Well past the library's limit. It ends the walk of a value that holds itself.
const DEEPEST: usize = 512;

/// The library's JSON form of a result.
pub(crate) fn json(value: &(impl Serialize + ?Sized)) -> PyResult<String> {
    serde_json::to_string(value).map_err(value_error)
}

/// JSON text, as a value for the library to write.
pub(crate) fn raw(json: &str) -> PyResult<&RawValue> {
    serde_json::from_str(json).map_err(value_error)
}

fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// A value as JSON text. `default` makes something simpler of a type that JSON does not have.
#[pyfunction]
pub(crate) fn to_json(value: &Bound<'_, PyAny>, default: &Bound<'_, PyAny>) -> PyResult<String> {
    let mut writer = Writer { text: String::new(), default };
    writer.value(value, 0)?;
    Ok(writer.text)
}

struct Writer<'a, 'py> {
    text: String,
    default: &'a Bound<'py, PyAny>,
}

impl<'py> Writer<'_, 'py> {
    fn value(&mut self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<()> {
        if depth > DEEPEST {
            refuse(raw(&["[".repeat(depth), "]".repeat(depth)].concat())?)?;
        }
        if value.is_none() {
            self.text += "null";
        } else if let Ok(flag) = value.cast::<PyBool>() {
            self.text += if flag.is_true() { "true" } else { "false" };
        } else if value.is_instance_of::<PyInt>() {
            self.text += &match value.extract::<i64>() {
                Ok(small) => small.to_string(),
                Err(_) => value.extract::<BigInt>()?.to_string(),
            };
        } else if let Ok(number) = value.cast::<PyFloat>() {
            if !number.value().is_finite() {
                refuse(&number.value())?;
            }
            self.text += &json(&number.value())?;
        } else if let Ok(text) = value.cast::<PyString>() {
            self.text += &json(&text.to_cow()?)?;
        } else if let Ok(members) = value.cast_exact::<PyDict>() {
            self.list(['{', '}'], members.items().iter(), |this, member| {
                let (key, value) = member.extract()?;
                this.key(&key)?;
                this.value(&value, depth + 1)
            })?;
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            self.list(['[', ']'], value.try_iter()?, |this, item| this.value(&item?, depth + 1))?;
        } else {
            self.value(&self.default.call1((value,))?, depth + 1)?;
        }
        Ok(())
    }

    fn key(&mut self, key: &Bound<'py, PyAny>) -> PyResult<()> {
        let Ok(text) = key.cast::<PyString>() else {
            let message = format!("a key must be a str, not {}", key.get_type().name()?);
            return Err(PyTypeError::new_err(message));
        };
        self.text += &json(&text.to_cow()?)?;
        self.text.push(':');
        Ok(())
    }

    fn list<T>(
        &mut self,
        [open, close]: [char; 2],
        items: impl Iterator<Item = T>,
        write: impl Fn(&mut Self, T) -> PyResult<()>,
    ) -> PyResult<()> {
        self.text.push(open);
        for (index, item) in items.enumerate() {
            self.text += if index == 0 { "" } else { "," };
            write(self, item)?;
        }
        self.text.push(close);
        Ok(())
    }
}

/// Lets the library say what is wrong with a value that no document can hold.
fn refuse(value: &(impl Serialize + ?Sized)) -> PyResult<()> {
    Document::parse("0").and_then(|mut document| document.set("", value)).map(drop).or_raise()
}

/// A value as plain dicts, lists and scalars.
pub(crate) fn to_python<'py>(py: Python<'py>, value: ValueRef<'_>) -> PyResult<Bound<'py, PyAny>> {
    match value.kind() {
        Kind::Object => {
            let members = PyDict::new(py);
            for (key, member) in value.members().or_raise()? {
                members.set_item(key, to_python(py, member)?)?;
            }
            Ok(members.into_any())
        }
        Kind::Array => {
            let elements = value.elements().map(|element| to_python(py, element));
            elements.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Kind::Number => number(py, &value.text()),
        Kind::True | Kind::False => (value.kind() == Kind::True).into_bound_py_any(py),
        // That may be all that Rust has left of half a surrogate pair, which Python can hold.
        _ => match value.as_str() {
            Some(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
                py.import("json")?.call_method1("loads", (value.text(),))
            }
            text => text.into_bound_py_any(py),
        },
    }
}

/// As `json` reads one: it is a float if it has a point or an exponent.
fn number<'py>(py: Python<'py>, spelling: &str) -> PyResult<Bound<'py, PyAny>> {
    if spelling.contains(['.', 'e', 'E']) {
        return spelling.parse::<f64>()?.into_bound_py_any(py);
    }
    match spelling.parse::<i64>() {
        Ok(small) => small.into_bound_py_any(py),
        Err(_) => spelling.parse::<BigInt>().map_err(value_error)?.into_bound_py_any(py),
    }
}
