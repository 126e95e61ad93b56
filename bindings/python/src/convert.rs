//! Python's values to JSON text, and a document's values to Python's.
//!
//! Python's `json` would turn a key `1` into `"1"`, and stop at integers of 4,300 digits.
//!
//! A value is written in two steps: first its meaning, and then the text of each view or spelled number
//! in it. A float that has no spelling of its own loses the noise of arithmetic.

use std::collections::HashSet;

use dhmap::syntax::Kind;
use dhmap::{Changes, Document, ValueRef};
use num_bigint::BigInt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, intern};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::error::OrRaise;
use crate::handle::Handle;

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

/// A value on its way into a document.
#[pyclass(frozen, module = "dhmap._native")]
pub(crate) struct Value {
    #[pyo3(get)]
    pub(crate) json: String,
    spelled: Vec<Spelled>,
}

/// Something in a value that has a text of its own.
struct Spelled {
    /// From the value to it.
    pointer: String,
    jsonc: String,
    is_list: bool,
}

#[pymethods]
impl Value {
    /// `simplify` makes something simpler of a type that JSON does not have. `old` is what the value
    /// replaces, whose numbers are no noise.
    #[new]
    fn new(
        value: &Bound<'_, PyAny>,
        simplify: &Bound<'_, PyAny>,
        old: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let (text, spelled, old_numbers) = Default::default();
        let mut writer = Writer { text, spelled, simplify, old, old_numbers, is_exact: false };
        writer.value(value, 0)?;
        Ok(Self { json: writer.text, spelled: writer.spelled })
    }
}

impl Value {
    /// A scalar of one of Python's own types, which is to replace `old`.
    pub(crate) fn scalar(value: &Bound<'_, PyAny>, old: ValueRef<'_>) -> PyResult<Self> {
        let py = value.py();
        let old = value.is_instance_of::<PyFloat>().then(|| old.text().parse::<f64>().ok());
        Self::new(value, py.None().bind(py), &old.flatten().into_bound_py_any(py)?)
    }

    /// Whether it brings a comment.
    pub(crate) fn brings(&self, comment: &str) -> bool {
        self.spelled.iter().any(|it| it.jsonc.contains(comment))
    }

    /// Has `write` put its meaning at `pointer`, and adds the texts. A view that `replaces` what was
    /// there takes its place whole. Otherwise it only adds its comments and its spelling.
    pub(crate) fn write(
        &self,
        document: &mut Document,
        pointer: &str,
        replaces: bool,
        write: impl FnOnce(&mut Document, &RawValue) -> Result<Changes, dhmap::Error>,
    ) -> PyResult<Changes> {
        let meaning = raw(&self.json)?;
        if self.spelled.is_empty() {
            return write(document, meaning).or_raise();
        }
        let work = |document: &mut Document| {
            write(document, meaning)?;
            self.spelled.iter().try_for_each(|it| {
                let put = if replaces && it.is_list {
                    Document::replace_jsonc
                } else {
                    Document::set_jsonc
                };
                put(document, &[pointer, &it.pointer].concat(), &it.jsonc).map(drop)
            })
        };
        document.all_or_none(work).or_raise()
    }
}

/// Whether it is a scalar of one of Python's own types, and no string of more than `longest` characters.
pub(crate) fn is_short_scalar(value: &Bound<'_, PyAny>, longest: usize) -> bool {
    value.is_exact_instance_of::<PyFloat>()
        || value.is_exact_instance_of::<PyInt>()
        || value.is_exact_instance_of::<PyBool>()
        || value.is_none()
        || value.is_exact_instance_of::<PyString>() && value.len().is_ok_and(|len| len <= longest)
}

/// One step of a JSON Pointer.
pub(crate) fn step(key: &str) -> String {
    format!("/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// The short decimal that a sum such as `1.8 + 0.1` has missed in its last bits, if there is one.
fn without_noise(number: f64) -> Option<f64> {
    let digits =
        |number: f64| format!("{:e}", number.abs()).find('e').unwrap_or(0).saturating_sub(1);
    if number.fract() == 0.0 || digits(number) < 15 {
        return None;
    }
    // A difference of large numbers has more noise, and so has to come nearer to a shorter decimal.
    [(15, 10), (12, 7)].into_iter().find_map(|(trusted, most): (usize, usize)| {
        format!("{number:.*e}", trusted - 1).parse().ok().filter(|it| digits(*it) <= most)
    })
}

struct Writer<'a, 'py> {
    text: String,
    spelled: Vec<Spelled>,
    simplify: &'a Bound<'py, PyAny>,
    old: &'a Bound<'py, PyAny>,
    /// Read when the first noise is met.
    old_numbers: Option<HashSet<u64>>,
    /// Whether the value at hand is, or lies in, something that has a text.
    is_exact: bool,
}

impl<'py> Writer<'_, 'py> {
    fn value(&mut self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<()> {
        if depth > DEEPEST {
            refuse(raw(&["[".repeat(depth), "]".repeat(depth)].concat())?)?;
        }
        let is_plain = value.is_exact_instance_of::<PyFloat>()
            || value.is_instance_of::<PyInt>()
            || value.is_instance_of::<PyString>();
        let jsonc = if is_plain || self.is_exact {
            None
        } else {
            value.getattr_opt(intern!(value.py(), "_jsonc"))?
        };
        if let Some(jsonc) = jsonc {
            let (start, jsonc) = (self.text.len(), jsonc.extract()?);
            self.is_exact = true;
            self.value(value, depth)?;
            self.is_exact = false;
            let is_list = self.text[start..].starts_with(['[', '{']);
            self.spelled.push(Spelled { pointer: String::new(), jsonc, is_list });
        } else if value.is_none() {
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
            let number = self.cleaned(number.value())?;
            self.text += &json(&number)?;
        } else if let Ok(text) = value.cast::<PyString>() {
            self.text += &json(&text.to_cow()?)?;
        } else if let Ok(members) = value.cast_exact::<PyDict>() {
            self.list(['{', '}'], members.items().iter(), |this, _, member| {
                let (key, value) = member.extract()?;
                this.key(&key)?;
                this.item(&value, depth, || step(&key.to_string()))
            })?;
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            self.list(['[', ']'], value.try_iter()?, |this, index, item| {
                this.item(&item?, depth, || format!("/{index}"))
            })?;
        } else {
            self.value(&self.simplify.call1((value,))?, depth + 1)?;
        }
        Ok(())
    }

    fn item(
        &mut self,
        value: &Bound<'py, PyAny>,
        depth: usize,
        step: impl Fn() -> String,
    ) -> PyResult<()> {
        let known = self.spelled.len();
        self.value(value, depth + 1)?;
        self.spelled[known..].iter_mut().for_each(|it| it.pointer.insert_str(0, &step()));
        Ok(())
    }

    fn cleaned(&mut self, number: f64) -> PyResult<f64> {
        let Some(clean) = without_noise(number).filter(|_| !self.is_exact) else {
            return Ok(number);
        };
        let old = match &mut self.old_numbers {
            Some(numbers) => numbers,
            unread => unread.insert(match self.old.cast::<Handle>() {
                Ok(list) => list.get().numbers(self.old.py())?,
                Err(_) => self.old.extract().into_iter().map(f64::to_bits).collect(),
            }),
        };
        Ok(if old.contains(&number.to_bits()) { number } else { clean })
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
        write: impl Fn(&mut Self, usize, T) -> PyResult<()>,
    ) -> PyResult<()> {
        self.text.push(open);
        for (index, item) in items.enumerate() {
            self.text += if index == 0 { "" } else { "," };
            write(self, index, item)?;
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
        Kind::Number => number(py, &value.text(), false),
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

/// As `json` reads one: it is a float if it has a point or an exponent. One remembers its text if it
/// would lose digits without, or if it is to keep its spelling and would be written in another way.
pub(crate) fn number<'py>(
    py: Python<'py>,
    spelling: &str,
    keeps_spelling: bool,
) -> PyResult<Bound<'py, PyAny>> {
    static SPELLED: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    if spelling.contains(['.', 'e', 'E']) {
        let number = spelling.parse::<f64>()?;
        let is_usual = || spelling == number.to_string() || spelling == format!("{number:e}");
        // Most numbers are short decimals, which are seen to be usual without printing them.
        let is_short = spelling.len() <= 15 && !spelling.contains(['e', 'E']);
        let is_odd = || match is_short {
            true => spelling.ends_with('0'),
            false => !is_usual() || without_noise(number).is_some(),
        };
        return match (keeps_spelling || spelling.len() > 15) && is_odd() {
            true => SPELLED.import(py, "dhmap._arguments", "Spelled")?.call1((spelling,)),
            false => number.into_bound_py_any(py),
        };
    }
    match spelling.parse::<i64>() {
        Ok(small) => small.into_bound_py_any(py),
        Err(_) => spelling.parse::<BigInt>().map_err(value_error)?.into_bound_py_any(py),
    }
}
