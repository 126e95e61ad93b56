//! The bookmark behind a view. Each call finds its value anew, and reads or edits it under one lock.

use std::collections::HashSet;

use dhmap::syntax::Kind;
use dhmap::{Bookmark, Changes, CommentPlace, Document, Patch, ValueRef};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyIndexError, PyKeyError};
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde_json::json;

use crate::convert::{Value, is_short_scalar, number, raw, step, to_python};
use crate::error::{GoneError, OrRaise};
use crate::options::choose;
use crate::source::{Held, Source};

/// An edit that writes more bytes than this releases the GIL.
const LONG: usize = 1 << 14;

/// The comments that an edit dropped.
type Dropped = Vec<String>;

fn dropped(changes: &Changes) -> Dropped {
    changes.dropped_comments().iter().map(|it| it.text().to_owned()).collect()
}

/// An index counts from the end if it is negative.
pub(crate) enum Step {
    Key(String),
    Index(isize),
}

/// A derived one would make a `TypeError` of half a surrogate pair, and of a very large index.
impl FromPyObject<'_, '_> for Step {
    type Error = PyErr;

    fn extract(step: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match step.is_instance_of::<PyString>() {
            true => step.extract().map(Self::Key),
            false => Ok(Self::Index(step.extract().unwrap_or(isize::MAX))),
        }
    }
}

impl Step {
    fn find<'a>(&self, list: ValueRef<'a>) -> PyResult<ValueRef<'a>> {
        match self {
            Self::Key(key) => {
                list.member(key).or_raise()?.ok_or_else(|| PyKeyError::new_err(key.clone()))
            }
            Self::Index(index) => from_start(*index, list)
                .and_then(|index| list.element(index))
                .ok_or_else(|| PyIndexError::new_err("array index out of range")),
        }
    }

    /// The pointer to an element that is there, or to a member that need not be.
    fn pointer(&self, list: ValueRef<'_>) -> PyResult<String> {
        match self {
            Self::Key(key) => Ok(member_pointer(list, key)),
            Self::Index(_) => Ok(self.find(list)?.pointer()),
        }
    }
}

fn from_start(index: isize, list: ValueRef<'_>) -> Option<usize> {
    usize::try_from(index).ok().or_else(|| list.len().checked_add_signed(index))
}

/// Where `list.insert` would put an item.
fn clamped(index: isize, list: ValueRef<'_>) -> usize {
    from_start(index, list).unwrap_or(0).min(list.len())
}

fn new_pointer(index: isize, list: ValueRef<'_>) -> String {
    format!("{}/{}", list.pointer(), clamped(index, list))
}

/// Ends the views of what was at `pointer`, and passes the changes on.
fn renewed(document: &Document, pointer: &str, changes: Changes) -> PyResult<Changes> {
    document.value(pointer).or_raise()?.into_iter().for_each(ValueRef::end_bookmarks);
    Ok(changes)
}

fn member_pointer(object: ValueRef<'_>, key: &str) -> String {
    object.pointer() + &step(key)
}

/// The pointer to an item of `list`, or without a step to the list itself.
fn pointer_to(step: Option<Step>, list: ValueRef<'_>) -> PyResult<String> {
    Ok(step.map_or(Ok(list), |step| step.find(list))?.pointer())
}

fn comment_place(word: &str) -> PyResult<CommentPlace> {
    choose(
        "place",
        word,
        [("leading", CommentPlace::Leading), ("trailing", CommentPlace::Trailing)],
    )
}

/// A scalar, or the handle of an object or an array.
pub(crate) fn item<'py>(
    source: &Bound<'py, Source>,
    value: ValueRef<'_>,
) -> PyResult<Bound<'py, PyAny>> {
    match value.kind() {
        kind @ (Kind::Object | Kind::Array) => {
            Handle::new(source, value.bookmark(), kind == Kind::Object)
                .into_bound_py_any(source.py())
        }
        Kind::Number => number(source.py(), &value.text(), true),
        _ => to_python(source.py(), value),
    }
}

#[pyclass(frozen, module = "dhmap._native")]
pub(crate) struct Handle {
    source: Py<Source>,
    pub(crate) bookmark: Bookmark,
    pub(crate) is_object: bool,
}

impl Handle {
    pub(crate) fn new(source: &Bound<'_, Source>, bookmark: Bookmark, is_object: bool) -> Self {
        Self { source: source.clone().unbind(), bookmark, is_object }
    }

    fn find<'a>(&self, document: &'a Document) -> PyResult<ValueRef<'a>> {
        let gone = || GoneError::new_err("the value of this view was removed or replaced");
        document.bookmarked_near(self.bookmark, &mut self.source.get().route()).ok_or_else(gone)
    }

    fn read<T>(
        &self,
        py: Python<'_>,
        read: impl FnOnce(ValueRef<'_>) -> PyResult<T>,
    ) -> PyResult<T> {
        read(self.find(self.source.get().held.lock(py).map()?.document())?)
    }

    /// The bits of each number in the value.
    pub(crate) fn numbers(&self, py: Python<'_>) -> PyResult<HashSet<u64>> {
        fn collect(value: ValueRef<'_>, found: &mut HashSet<u64>) {
            let text = (value.kind() == Kind::Number).then(|| value.text());
            found.extend(text.and_then(|text| text.parse().ok()).map(f64::to_bits));
            let members = value.members().into_iter().flatten().map(|(_, member)| member);
            members.chain(value.elements()).for_each(|item| collect(item, found));
        }
        let mut found = HashSet::new();
        self.read(py, |value| {
            collect(value, &mut found);
            Ok(found)
        })
    }

    /// Puts one short scalar in the place of another, and says whether that was the case. No view ends
    /// by it and no comment goes or comes, so it needs none of the bookkeeping of `set`.
    pub(crate) fn set_scalar(&self, step: &Step, value: &Bound<'_, PyAny>) -> PyResult<bool> {
        if !is_short_scalar(value, LONG) {
            return Ok(false);
        }
        let source = self.source.bind(value.py());
        let mut held = source.get().held.lock(value.py());
        let map = held.map()?;
        let is_scalar = |old: &ValueRef<'_>| !matches!(old.kind(), Kind::Object | Kind::Array);
        let Some(old) = step.find(self.find(map.document())?).ok().filter(is_scalar) else {
            return Ok(false);
        };
        let (offset, new) = (old.range().start, Value::scalar(value, old)?);
        let route = &mut source.get().route();
        let new = raw(&new.json)?;
        map.edit_inside(self.bookmark, |it| it.set_near(offset, route, new))
            .or_raise()
            .map(|_| true)
    }

    /// `locate` looks at the value, and `edit` then writes about `bytes` at the place that it gave.
    fn edit<P>(
        &self,
        py: Python<'_>,
        bytes: usize,
        locate: impl FnOnce(ValueRef<'_>) -> PyResult<P> + Send,
        edit: impl FnOnce(&mut Document, P) -> PyResult<Changes> + Send,
    ) -> PyResult<Dropped> {
        let work = |held: &mut Held| {
            let map = held.map()?;
            let place = locate(self.find(map.document())?)?;
            Ok(dropped(&map.edit_inside(self.bookmark, |it| edit(it, place))?))
        };
        let source = &self.source.get().held;
        if bytes > LONG { source.work(py, work) } else { work(&mut source.lock(py)) }
    }
}

#[pymethods]
impl Handle {
    fn is_gone(&self, py: Python<'_>) -> bool {
        self.read(py, |_| Ok(())).is_err()
    }

    fn pointer(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |value| Ok(value.pointer()))
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |value| Ok(value.text().into_owned()))
    }

    /// The text of an item, or without a step of the value itself, with its own comments.
    fn jsonc(&self, py: Python<'_>, step: Option<Step>) -> PyResult<String> {
        self.read(py, |list| step.map_or(Ok(list), |step| step.find(list))?.to_jsonc().or_raise())
    }

    fn unwrap<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.read(py, |value| to_python(py, value))
    }

    fn length(&self, py: Python<'_>) -> PyResult<usize> {
        self.read(py, |value| Ok(value.len()))
    }

    fn keys(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.read(py, |value| Ok(value.members().or_raise()?.map(|(key, _)| key.into()).collect()))
    }

    fn values<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.read(py, |list| {
            let values = list.members().or_raise()?.map(|(_, value)| value).chain(list.elements());
            values.map(|value| item(self.source.bind(py), value)).collect()
        })
    }

    pub(crate) fn get<'py>(&self, py: Python<'py>, step: Step) -> PyResult<Bound<'py, PyAny>> {
        self.read(py, |list| item(self.source.bind(py), step.find(list)?))
    }

    /// Gives the value itself a new meaning.
    fn assign(&self, py: Python<'_>, value: &Value) -> PyResult<Dropped> {
        self.edit(
            py,
            value.json.len(),
            |own| Ok(own.pointer()),
            |document, at| value.write(document, &at, false, |it, meaning| it.set(&at, meaning)),
        )
    }

    /// As in a dict or a list, what is put in is another value than the one that was there.
    fn set(&self, py: Python<'_>, step: Step, value: &Value, replaces: bool) -> PyResult<Dropped> {
        self.edit(
            py,
            value.json.len(),
            |list| step.pointer(list),
            |document, at| {
                let changes =
                    value.write(document, &at, replaces, |it, meaning| it.set(&at, meaning))?;
                renewed(document, &at, changes)
            },
        )
    }

    fn set_jsonc(&self, py: Python<'_>, step: Step, text: &str) -> PyResult<Dropped> {
        self.edit(
            py,
            text.len(),
            |list| step.pointer(list),
            |document, at| {
                let changes = document.set_jsonc(&at, text).or_raise()?;
                renewed(document, &at, changes)
            },
        )
    }

    /// Ends the views of the value, which stays.
    fn end(&self, py: Python<'_>) -> PyResult<()> {
        self.read(py, |value| {
            value.end_bookmarks();
            Ok(())
        })
    }

    fn insert(&self, py: Python<'_>, index: isize, value: &Value) -> PyResult<Dropped> {
        self.edit(
            py,
            value.json.len(),
            |list| Ok(new_pointer(index, list)),
            |document, at| value.write(document, &at, true, |it, meaning| it.insert(&at, meaning)),
        )
    }

    fn insert_jsonc(&self, py: Python<'_>, index: isize, text: &str) -> PyResult<Dropped> {
        let insert =
            |document: &mut Document, at: String| document.insert_jsonc(&at, text).or_raise();
        self.edit(py, text.len(), |list| Ok(new_pointer(index, list)), insert)
    }

    fn insert_member(
        &self,
        py: Python<'_>,
        index: isize,
        key: &str,
        value: &Value,
    ) -> PyResult<Dropped> {
        let locate = |list: ValueRef<'_>| Ok((member_pointer(list, key), clamped(index, list)));
        self.edit(py, value.json.len(), locate, |document, (at, index)| {
            value.write(document, &at, true, |it, meaning| it.insert_member(&at, index, meaning))
        })
    }

    fn remove(&self, py: Python<'_>, step: Step) -> PyResult<Dropped> {
        let locate = |list: ValueRef<'_>| Ok(step.find(list)?.pointer());
        self.edit(py, 0, locate, |document, at| document.remove(&at).or_raise())
    }

    /// Removes an item, and gives its value. No other thread comes between.
    fn pop<'py>(&self, py: Python<'py>, step: Step) -> PyResult<(Bound<'py, PyAny>, Dropped)> {
        let mut held = self.source.get().held.lock(py);
        let map = held.map()?;
        let found = step.find(self.find(map.document())?)?;
        let (value, at) = (to_python(py, found)?, found.pointer());
        Ok((value, dropped(&map.edit_inside(self.bookmark, |it| it.remove(&at)).or_raise()?)))
    }

    fn move_item(&self, py: Python<'_>, source: Step, target: Step) -> PyResult<Dropped> {
        let locate = |list: ValueRef<'_>| Ok((source.find(list)?.pointer(), target.pointer(list)?));
        self.edit(py, 0, locate, |document, (from, to)| document.move_value(&from, &to).or_raise())
    }

    /// Makes these moves, each from an index and to one, as one edit.
    fn move_elements(&self, py: Python<'_>, moves: Vec<(usize, usize)>) -> PyResult<Dropped> {
        let make = |document: &mut Document, list: String| {
            let at = |index| format!("{list}/{index}");
            let step = |(from, to)| json!({ "op": "move", "from": at(from), "path": at(to) });
            let patch = serde_json::Value::from_iter(moves.into_iter().map(step)).to_string();
            document.patch(&Patch::parse(patch).or_raise()?).or_raise()
        };
        self.edit(py, usize::MAX, |list| Ok(list.pointer()), make)
    }

    fn comment(&self, py: Python<'_>, step: Option<Step>, place: &str) -> PyResult<Option<String>> {
        let mut held = self.source.get().held.lock(py);
        let document = held.map()?.document();
        document.comment(&pointer_to(step, self.find(document)?)?, comment_place(place)?).or_raise()
    }

    fn set_comment(
        &self,
        py: Python<'_>,
        step: Option<Step>,
        place: &str,
        text: Option<&str>,
    ) -> PyResult<Dropped> {
        let place = comment_place(place)?;
        let write = |document: &mut Document, at: String| match text {
            Some(text) => document.set_comment(&at, place, text).or_raise(),
            None => document.remove_comment(&at, place).or_raise(),
        };
        self.edit(py, 0, |list| pointer_to(step, list), write)
    }
}
