//! The part of a view that a loop runs for every record: getting an item, giving it its view, and setting
//! a scalar. All else is Python, in `_view.py` and `_views.py`.

use std::collections::hash_map::Entry;

use dhmap::Bookmark;
use foldhash::HashMap;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyString, PyType, PyWeakrefReference};

use crate::convert::Value;
use crate::handle::{Handle, Step};
use crate::shared::Shared;

/// What the views of one document share. A value has one view at a time.
#[pyclass(frozen, module = "dhmap._native")]
pub(crate) struct Views {
    object_class: Py<PyType>,
    array_class: Py<PyType>,
    #[pyo3(get)]
    dropped_comments: Py<PyList>,
    /// The value that the last edit wrote.
    written: Shared<Option<Py<Value>>>,
    in_use: Shared<HashMap<Bookmark, Py<PyWeakrefReference>>>,
}

#[pymethods]
impl Views {
    #[new]
    fn new(py: Python<'_>, object_class: Py<PyType>, array_class: Py<PyType>) -> Self {
        let dropped_comments = PyList::empty(py).unbind();
        let (written, in_use) = (Shared::new(None), Shared::new(HashMap::default()));
        Self { object_class, array_class, dropped_comments, written, in_use }
    }

    /// Gives a handle its view, and leaves a scalar as it is.
    fn wrap<'py>(this: &Bound<'py, Self>, item: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, views) = (this.py(), this.get());
        let Ok(handle) = item.cast_exact::<Handle>().map(Bound::get) else { return Ok(item) };
        let class = if handle.is_object { &views.object_class } else { &views.array_class };
        // Making an object can run any Python code, by way of the collector, so it comes before the lock.
        let view = class.bind(py).call1((this, &item))?;
        let reference = PyWeakrefReference::new(&view)?.unbind();

        let mut in_use = views.in_use.lock(py);
        if let Some(known) = in_use.get(&handle.bookmark).and_then(|it| it.bind(py).upgrade()) {
            return Ok(known);
        }
        in_use.insert(handle.bookmark, reference);
        Ok(view)
    }

    /// The view that a handle has, if anyone holds it.
    fn in_use<'py>(&self, item: &Bound<'py, PyAny>) -> Option<Bound<'py, PyAny>> {
        let (py, handle) = (item.py(), item.cast_exact::<Handle>().ok()?.get());
        self.in_use.lock(py).get(&handle.bookmark)?.bind(py).upgrade()
    }

    /// Notes the comments that an edit dropped, less those that it or the last wrote again.
    #[pyo3(signature = (dropped, written = None))]
    fn report(
        &self,
        py: Python<'_>,
        mut dropped: Vec<String>,
        written: Option<Py<Value>>,
    ) -> PyResult<Vec<String>> {
        let mut last = self.written.lock(py);
        for value in written.iter().chain(&*last) {
            dropped.retain(|comment| !value.get().brings(comment));
        }
        *last = written;
        dropped.iter().try_for_each(|comment| self.dropped_comments.bind(py).append(comment))?;
        Ok(dropped)
    }
}

/// The base class of `View`. It calls `_get_other`, `_set_other` and `_delete` for what it does not handle.
#[pyclass(frozen, subclass, module = "dhmap._native")]
pub(crate) struct BaseView {
    #[pyo3(get, name = "_views")]
    views: Py<Views>,
    #[pyo3(get, name = "_handle")]
    handle: Py<Handle>,
}

impl BaseView {
    /// A key of an object, or an index of an array.
    fn step(&self, key: &Bound<'_, PyAny>) -> PyResult<Option<Step>> {
        let fits = match self.handle.get().is_object {
            true => key.is_instance_of::<PyString>(),
            false => key.is_instance_of::<PyInt>(),
        };
        fits.then(|| key.extract()).transpose()
    }
}

/// The view's entry goes with it, unless the value has another view by now.
impl Drop for BaseView {
    fn drop(&mut self) {
        // That other view is let go of after the lock, since it may be dropped by that.
        let _other = Python::attach(|py| {
            let mut in_use = self.views.get().in_use.lock(py);
            let Entry::Occupied(entry) = in_use.entry(self.handle.get().bookmark) else {
                return None;
            };
            let other = entry.get().bind(py).upgrade().map(Bound::unbind);
            if other.is_none() {
                entry.remove();
            }
            other
        });
    }
}

#[pymethods]
impl BaseView {
    #[new]
    fn new(views: Py<Views>, handle: Py<Handle>) -> Self {
        Self { views, handle }
    }

    fn __getitem__<'py>(
        this: &Bound<'py, Self>,
        key: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, view) = (this.py(), this.get());
        match view.step(key)? {
            Some(step) => Views::wrap(view.views.bind(py), view.handle.get().get(py, step)?),
            None => this.call_method1(intern!(py, "_get_other"), (key,)),
        }
    }

    fn __setitem__(
        this: &Bound<'_, Self>,
        key: &Bound<'_, PyAny>,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let (py, view) = (this.py(), this.get());
        match view.step(key)? {
            Some(step) if view.handle.get().set_scalar(&step, value)? => {
                view.views.get().report(py, Vec::new(), None).map(drop)
            }
            _ => this.call_method1(intern!(py, "_set_other"), (key, value)).map(drop),
        }
    }

    /// Python has one slot for setting and deleting, which would be slow if a subclass defined either.
    fn __delitem__(this: &Bound<'_, Self>, key: &Bound<'_, PyAny>) -> PyResult<()> {
        this.call_method1(intern!(this.py(), "_delete"), (key,)).map(drop)
    }
}
