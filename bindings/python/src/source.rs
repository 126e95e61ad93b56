//! The map behind a Python `Document` or `Map`, and behind all of its views.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use dhmap::{Address, Changes, Document, Edit, Filter, Map, MapFile, Patch};
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;

use crate::convert::{Value, json};
use crate::error::{GoneError, OrRaise};
use crate::handle::{Handle, item};
use crate::options::{Given, Options};
use crate::shared::Shared;

/// An id or a name, and the path of a part.
#[derive(FromPyObject)]
pub(crate) struct Owner(String, Option<String>);

impl From<Owner> for Address {
    fn from(Owner(record, part): Owner) -> Self {
        match part {
            Some(part) => (record, part).into(),
            None => record.into(),
        }
    }
}

pub(crate) enum Held {
    Text(Map),
    File(MapFile),
    /// A migration has taken its map back.
    Nothing,
}

impl Held {
    pub(crate) fn map(&mut self) -> PyResult<&mut Map> {
        match self {
            Self::Text(map) => Ok(map),
            Self::File(file) => Ok(file.map_mut()),
            Self::Nothing => Err(GoneError::new_err("the migration is done with this map")),
        }
    }

    /// Force holds for one call. Gives the JSON of the changes.
    fn edit(
        &mut self,
        force: bool,
        edit: impl FnOnce(&mut Map) -> Result<Changes, dhmap::Error>,
    ) -> PyResult<String> {
        let map = self.map()?;
        map.set_force(force);
        let outcome = edit(map);
        map.set_force(false);
        json(&outcome.or_raise()?)
    }
}

#[pyclass(frozen, module = "dhmap._native")]
pub(crate) struct Source {
    pub(crate) held: Shared<Held>,
    /// The way to the value that was used last. A loop's next value is near it.
    route: Mutex<Vec<usize>>,
}

impl From<Map> for Source {
    fn from(map: Map) -> Self {
        Self::holding(Held::Text(map))
    }
}

impl Source {
    fn holding(held: Held) -> Self {
        Self { held: Shared::new(held), route: Mutex::default() }
    }

    /// Only who has the map's lock takes this one, so nobody waits for it.
    pub(crate) fn route(&self) -> MutexGuard<'_, Vec<usize>> {
        self.route.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A copy, so that no call holds two locks.
    pub(crate) fn to_map(&self, py: Python<'_>) -> PyResult<Map> {
        self.held.work(py, |held| Ok(held.map()?.clone()))
    }
}

#[pymethods]
impl Source {
    #[new]
    fn new(py: Python<'_>, text: String, options: Options) -> PyResult<Self> {
        let (style, layout) = options.resolve(None)?;
        let document = py.detach(|| Document::parse(text)).or_raise()?;
        Ok(Map::from(document.with_style(style)).with_layout(layout).into())
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, options: Options) -> PyResult<Self> {
        py.detach(|| {
            let (style, layout) = options.resolve(Some(&path))?;
            let file = MapFile::open(path).or_raise()?.with_style(style).with_layout(layout);
            Ok(Self::holding(Held::File(file)))
        })
    }

    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        self.to_map(py).map(Self::from)
    }

    fn path(&self, py: Python<'_>) -> Option<PathBuf> {
        match &*self.held.lock(py) {
            Held::File(file) => Some(file.path().to_owned()),
            _ => None,
        }
    }

    fn save(&self, py: Python<'_>) -> PyResult<bool> {
        self.held.work(py, |held| match held {
            Held::File(file) => file.save().or_raise(),
            _ => Err(PyValueError::new_err("only what `open` returns has a file to save to")),
        })
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        self.held.work(py, |held| Ok(held.map()?.text()))
    }

    fn style(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.held.lock(py).map()?.document().style().to_string())
    }

    fn at<'py>(this: &Bound<'py, Self>, pointer: &str) -> PyResult<Bound<'py, PyAny>> {
        let mut held = this.get().held.lock(this.py());
        let value = held.map()?.document().value(pointer).or_raise()?;
        item(this, value.ok_or_else(|| PyKeyError::new_err(pointer.to_owned()))?)
    }

    fn update(&self, py: Python<'_>, value: &Value) -> PyResult<String> {
        self.held.work(py, |held| {
            json(
                &value.write(held.map()?.document_mut(), "", false, |it, meaning| {
                    it.set("", meaning)
                })?,
            )
        })
    }

    fn align(&self, py: Python<'_>) -> PyResult<String> {
        self.held.work(py, |held| json(&held.map()?.document_mut().align().or_raise()?))
    }

    /// A document that is no map has no `check` to pass, so `force` is `None` for it.
    fn patch(
        &self,
        py: Python<'_>,
        patch: Given,
        keeps_comments: bool,
        force: Option<bool>,
    ) -> PyResult<String> {
        self.held.work(py, |held| {
            let patch = patch.parse(Patch::parse)?.with_comments(keeps_comments);
            match force {
                Some(force) => held.edit(force, |map| map.patch(&patch)),
                None => json(&held.map()?.document_mut().patch(&patch).or_raise()?),
            }
        })
    }

    fn apply(&self, py: Python<'_>, edits: Given, force: bool) -> PyResult<String> {
        self.held.work(py, |held| {
            let edits = edits.parse(Edit::parse_list)?;
            held.edit(force, |map| map.apply(edits))
        })
    }

    fn set_compiled(&self, py: Python<'_>, compiled: &Self) -> PyResult<()> {
        let compiled = compiled.to_map(py)?;
        self.held.lock(py).map().map(|map| map.set_compiled(compiled))
    }

    fn check(&self, py: Python<'_>) -> PyResult<String> {
        self.held.work(py, |held| json(&held.map()?.check()))
    }

    /// The difference of colliders, and the edits that make it.
    fn diff(&self, py: Python<'_>, new: &Self) -> PyResult<(String, String)> {
        let new = new.to_map(py)?;
        self.held.work(py, |held| {
            let diff = held.map()?.diff(&new);
            Ok((json(&diff)?, json(&diff.edits())?))
        })
    }

    fn diff_all(&self, py: Python<'_>, new: &Self) -> PyResult<String> {
        let new = new.to_map(py)?;
        self.held.work(py, |held| json(&held.map()?.diff_all(&new)))
    }

    fn records(this: &Bound<'_, Self>, filter: Given) -> PyResult<Vec<Handle>> {
        let bookmarks = this.get().held.work(this.py(), |held| {
            let filter = filter.parse(Filter::parse)?;
            let records = held.map()?.records().filter(|record| record.matches(&filter));
            PyResult::Ok(records.map(|record| record.value().bookmark()).collect::<Vec<_>>())
        })?;
        Ok(bookmarks.into_iter().map(|bookmark| Handle::new(this, bookmark, true)).collect())
    }

    fn record(this: &Bound<'_, Self>, id_or_name: &str) -> PyResult<Handle> {
        let bookmark = this.get().held.work(this.py(), |held| {
            PyResult::Ok(held.map()?.record(id_or_name).or_raise()?.value().bookmark())
        })?;
        Ok(Handle::new(this, bookmark, true))
    }

    fn owners(&self, py: Python<'_>, filter: Given) -> PyResult<String> {
        self.held.work(py, |held| {
            let filter = filter.parse(Filter::parse)?;
            json(&held.map()?.owners().filter(|owner| owner.matches(&filter)).collect::<Vec<_>>())
        })
    }

    fn collider(&self, py: Python<'_>, owner: Owner, is_effective: bool) -> PyResult<String> {
        self.held.work(py, |held| {
            let owner = held.map()?.owner(owner).or_raise()?;
            let collider = if is_effective { owner.effective_collider() } else { owner.collider() };
            json(&collider.or_raise()?)
        })
    }
}
