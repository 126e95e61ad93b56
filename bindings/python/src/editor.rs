//! The library's `Editor`.

use std::path::PathBuf;

use dhmap::{Edit, Filter};
use pyo3::prelude::*;

use crate::convert::{json, to_python};
use crate::error::OrRaise;
use crate::merge::side_named;
use crate::options::{Given, Options};
use crate::shared::Shared;
use crate::source::{Owner, Source};

#[pyclass(frozen, module = "dhmap._native")]
pub(crate) struct Editor(Shared<dhmap::Editor>);

#[pymethods]
impl Editor {
    #[new]
    fn new(py: Python<'_>, map: &Source) -> PyResult<Self> {
        let map = map.to_map(py)?;
        Ok(Self(Shared::new(py.detach(|| dhmap::Editor::new(map)))))
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, options: Options) -> PyResult<Self> {
        py.detach(|| {
            let (style, layout) = options.resolve(Some(&path))?;
            let editor = dhmap::Editor::open(path).or_raise()?;
            Ok(Self(Shared::new(editor.with_style(style).with_layout(layout))))
        })
    }

    fn set_compiled(&self, py: Python<'_>, compiled: &Source) -> PyResult<()> {
        compiled.to_map(py).map(|compiled| self.0.work(py, |editor| editor.set_compiled(compiled)))
    }

    fn baseline(&self, py: Python<'_>) -> Source {
        self.0.work(py, |editor| editor.baseline().clone().into())
    }

    fn text(&self, py: Python<'_>) -> String {
        self.0.work(py, |editor| editor.text())
    }

    fn path(&self, py: Python<'_>) -> Option<PathBuf> {
        self.0.work(py, |editor| editor.path().map(PathBuf::from))
    }

    fn record<'py>(&self, py: Python<'py>, id_or_name: &str) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, self.0.lock(py).record(id_or_name).or_raise()?.value())
    }

    fn records<'py>(&self, py: Python<'py>, filter: Given) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (filter, editor) = (filter.parse(Filter::parse)?, self.0.lock(py));
        let records = editor.records().filter(|record| record.matches(&filter));
        records.map(|record| to_python(py, record.value())).collect()
    }

    fn collider(&self, py: Python<'_>, owner: Owner, is_effective: bool) -> PyResult<String> {
        self.0.work(py, |editor| match is_effective {
            true => json(&editor.effective_collider(owner).or_raise()?),
            false => json(&editor.collider(owner).or_raise()?),
        })
    }

    fn mark(&self, py: Python<'_>, owner: Owner) -> PyResult<String> {
        self.0.work(py, |editor| json(&editor.mark(owner)))
    }

    fn marks(&self, py: Python<'_>) -> PyResult<String> {
        self.0.work(py, |editor| json(&editor.marks().collect::<Vec<_>>()))
    }

    fn apply(&self, py: Python<'_>, edits: Given, force: bool) -> PyResult<String> {
        self.0.work(py, |editor| {
            editor.set_force(force);
            json(&editor.apply(edits.parse(Edit::parse_list)?).or_raise()?)
        })
    }

    fn begin_group(&self, py: Python<'_>) {
        self.0.work(py, dhmap::Editor::begin_group);
    }

    fn end_group(&self, py: Python<'_>) {
        self.0.work(py, dhmap::Editor::end_group);
    }

    fn cancel_group(&self, py: Python<'_>) -> PyResult<String> {
        self.0.work(py, |editor| json(&editor.cancel_group().or_raise()?))
    }

    fn undo(&self, py: Python<'_>) -> PyResult<String> {
        self.0.work(py, |editor| json(&editor.undo().or_raise()?))
    }

    fn redo(&self, py: Python<'_>) -> PyResult<String> {
        self.0.work(py, |editor| json(&editor.redo().or_raise()?))
    }

    fn undo_name(&self, py: Python<'_>) -> Option<String> {
        self.0.work(py, |editor| editor.undo_name().map(String::from))
    }

    fn redo_name(&self, py: Python<'_>) -> Option<String> {
        self.0.work(py, |editor| editor.redo_name().map(String::from))
    }

    fn name_step(&self, py: Python<'_>, name: String) {
        self.0.work(py, |editor| editor.name_step(name));
    }

    fn is_deleted(&self, py: Python<'_>) -> bool {
        self.0.work(py, |editor| editor.is_deleted())
    }

    fn is_modified(&self, py: Python<'_>) -> bool {
        self.0.work(py, |editor| editor.is_modified())
    }

    fn save(&self, py: Python<'_>) -> PyResult<String> {
        self.0.work(py, |editor| json(&editor.save().or_raise()?))
    }

    fn save_as(&self, py: Python<'_>, path: PathBuf) -> PyResult<String> {
        self.0.work(py, |editor| json(&editor.save_as(path).or_raise()?))
    }

    fn reload(&self, py: Python<'_>, text: String) -> PyResult<bool> {
        self.0.work(py, |editor| editor.reload(text).or_raise())
    }

    fn refresh(&self, py: Python<'_>) -> PyResult<bool> {
        self.0.work(py, |editor| editor.refresh().or_raise())
    }

    fn conflicts(&self, py: Python<'_>) -> PyResult<String> {
        self.0.work(py, |editor| json(&editor.conflicts().collect::<Vec<_>>()))
    }

    fn settle(&self, py: Python<'_>, owner: Owner, side: &str) -> PyResult<()> {
        let side = side_named(side)?;
        self.0.work(py, |editor| editor.settle(owner, side).or_raise())
    }
}
