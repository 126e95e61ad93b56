//! What the readers share in taking their input, above all the typed ones of structured-3d and Zero.

use std::borrow::Cow;

use glam::{DMat3, DQuat, DVec3};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;

use crate::diagnostic::{Code, Diagnostic, Error, printable, quoted};
use crate::jsonc::Document;
use crate::value::{Node, to_value};

/// How many characters of a name are shown.
const LONGEST_NAME: usize = 200;

/// By way of its digits, so that 0.1 stays 0.1, and does not drift when it is multiplied.
pub(super) fn widened(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::NAN)
}

/// Reads a JSONC array of items, or one item, and places a fault at its value in the text.
pub(super) fn parse_list<T: DeserializeOwned>(
    text: String,
    check: impl Fn(&T) -> Result<(), BadValue>,
) -> Result<Vec<T>, Error> {
    let read = |node: Node<'_>| {
        let item = serde_path_to_error::deserialize(to_value(node)?).map_err(|error| {
            let steps = error.path().iter().map(|step| match step {
                Segment::Seq { index } => index.to_string(),
                other => other.to_string(),
            });
            let found = Diagnostic::new(Code::BadSource, printable(&error.inner().to_string()));
            found.at(descend(node, steps).span())
        })?;
        check(&item).map_err(|fault| {
            let field = fault.steps.last().map_or("", String::as_str);
            fault.about(field).at(descend(node, &fault.steps).span())
        })?;
        Ok(item)
    };
    Document::parse(text)?.read(|faults, root| {
        let items = if root.is_array() { root.items().collect() } else { vec![root] };
        Some(items.into_iter().filter_map(|item| faults.take(read(item))).collect())
    })
}

/// The value that `steps` lead to, or the last one on the way that is there.
fn descend(mut node: Node<'_>, steps: impl IntoIterator<Item = impl AsRef<str>>) -> Node<'_> {
    for step in steps {
        let element = || node.item(step.as_ref().parse().ok()?);
        let Some(next) = node.get(step.as_ref()).or_else(element) else { break };
        node = next;
    }
    node
}

/// `{ "x": 0, "y": 1, "z": 0 }`, or the same three numbers as an array.
#[derive(Debug, Clone, Copy, PartialEq, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a vector with x, y and z")]
pub(super) struct Vector {
    x: f64,
    y: f64,
    z: f64,
}

impl From<[f64; 3]> for Vector {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl Vector {
    pub(super) fn get(self) -> DVec3 {
        DVec3::new(self.x, self.y, self.z)
    }
}

/// A quaternion, as an object or an array. Its length does not matter.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a quaternion with x, y, z and w")]
pub(super) struct Quaternion {
    x: f64,
    y: f64,
    z: f64,
    w: f64,
}

impl From<[f64; 4]> for Quaternion {
    fn from([x, y, z, w]: [f64; 4]) -> Self {
        Self { x, y, z, w }
    }
}

impl Default for Quaternion {
    fn default() -> Self {
        [0.0, 0.0, 0.0, 1.0].into()
    }
}

impl Quaternion {
    /// Not finite for a quaternion that fails `check`.
    pub(super) fn axes(self) -> DMat3 {
        let quaternion = DQuat::from_xyzw(self.x, self.y, self.z, self.w);
        DMat3::from_quat(quaternion / quaternion.length())
    }

    pub(super) fn check(self, field: &str) -> Result<(), BadValue> {
        if self.axes().is_finite() {
            return Ok(());
        }
        Err(BadValue::new(Code::BadNumber, field, "is not a rotation"))
    }
}

/// A value that the source engine would not take.
#[derive(Debug)]
pub(super) struct BadValue {
    code: Code,
    /// The keys and indices that lead to it in the input's JSON form.
    steps: Vec<String>,
    problem: &'static str,
    hint: Option<String>,
}

impl BadValue {
    /// `field` has `/` between its keys.
    pub(super) fn new(code: Code, field: &str, problem: &'static str) -> Self {
        Self { code, steps: field.split('/').map(str::to_owned).collect(), problem, hint: None }
    }

    pub(super) fn with_hint(self, hint: String) -> Self {
        Self { hint: Some(hint), ..self }
    }

    pub(super) fn unless_positive(field: &str, size: f64) -> Result<(), Self> {
        if size > 0.0 { Ok(()) } else { Err(Self::new(Code::BadSize, field, "must be positive")) }
    }

    pub(super) fn if_negative(field: &str, size: f64) -> Result<(), Self> {
        if size >= 0.0 { Ok(()) } else { Err(Self::new(Code::BadSize, field, "must be 0 or more")) }
    }

    /// The first fault among `items`, which stand under `key` or are the whole input.
    pub(super) fn among<T>(
        key: Option<&str>,
        items: &[T],
        check: impl Fn(&T) -> Result<(), Self>,
    ) -> Result<(), Self> {
        items.iter().enumerate().try_for_each(|(index, item)| {
            check(item).map_err(|fault| {
                let outer = key.map(str::to_owned).into_iter().chain([index.to_string()]);
                Self { steps: outer.chain(fault.steps).collect(), ..fault }
            })
        })
    }

    fn about(&self, field: &str) -> Diagnostic {
        let found = Diagnostic::new(self.code, format!("{} {}", quoted(field), self.problem));
        self.hint.iter().fold(found, Diagnostic::with_hint)
    }
}

/// With no text to point into, the message has the whole path.
impl From<BadValue> for Error {
    fn from(fault: BadValue) -> Self {
        fault.about(&format!("/{}", fault.steps.join("/"))).into()
    }
}

/// What an item is called in a report: its name, or else its place in the list.
pub(super) fn label(name: Option<&str>, kind: &str, index: usize) -> String {
    name.map_or_else(|| format!("{kind} {index}"), |name| shortened(name).into_owned())
}

/// A name is repeated for everything below it, so a report cuts a very long one.
pub(super) fn shortened(name: &str) -> Cow<'_, str> {
    let cut = name.char_indices().nth(LONGEST_NAME);
    cut.map_or(name.into(), |(end, _)| format!("{}…", &name[..end]).into())
}
