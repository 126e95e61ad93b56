//! The library's refusals as Python's exceptions.

use std::error::Error as _;
use std::io;

use pyo3::prelude::*;

use crate::convert::json;

pyo3::import_exception!(dhmap, Error);
pyo3::import_exception!(dhmap, GoneError);

/// Runs no Python code, so it is safe under a lock and without the GIL.
pub(crate) fn exception(error: dhmap::Error) -> PyErr {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    let cause = cause.map(|cause| PyErr::from(io::Error::new(cause.kind(), cause.to_string())));
    match json(error.diagnostics()) {
        Ok(diagnostics) => Error::new_err((error.to_string(), diagnostics, cause)),
        Err(error) => error,
    }
}

/// For a fault in JSON that the caller has never seen, where a line would only mislead.
pub(crate) fn without_places(error: dhmap::Error) -> PyErr {
    let (mut lines, mut forms) = (Vec::new(), Vec::new());
    for found in error.diagnostics() {
        let (line, mut form) = (found.to_string(), serde_json::json!(found));
        let place = format!("{}:{}: ", form["line"].take(), form["column"].take());
        lines.push(line.strip_prefix(&place).unwrap_or(&line).to_owned());
        forms.push(form);
    }
    Error::new_err((lines.join("\n"), serde_json::Value::from(forms).to_string()))
}

pub(crate) trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, dhmap::Error> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(exception)
    }
}
