//! The library's three-way `Merge`.

use dhmap::merge::Side;
use pyo3::prelude::*;

use crate::convert::json;
use crate::error::OrRaise;
use crate::options::{Options, choose};
use crate::shared::Shared;

pub(crate) fn side_named(word: &str) -> PyResult<Side> {
    choose("side", word, [("ours", Side::Ours), ("theirs", Side::Theirs)])
}

#[pyclass(frozen, module = "dhmap._native")]
pub(crate) struct Merge(Shared<dhmap::merge::Merge>);

#[pymethods]
impl Merge {
    #[new]
    fn new(py: Python<'_>, versions: [String; 3], options: Options) -> PyResult<Self> {
        let ([base, ours, theirs], (style, layout)) = (versions, options.resolve(None)?);
        let merge = py.detach(|| dhmap::merge::Merge::new_with(base, ours, theirs, style, layout));
        Ok(Self(Shared::new(merge)))
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        self.0.work(py, |merge| merge.text().or_raise())
    }

    fn is_clean(&self, py: Python<'_>) -> bool {
        self.0.work(py, |merge| merge.is_clean())
    }

    fn conflicts(&self, py: Python<'_>) -> PyResult<String> {
        self.0.work(py, |merge| json(merge.conflicts()))
    }

    fn warnings(&self, py: Python<'_>) -> PyResult<String> {
        self.0.work(py, |merge| json(merge.warnings()))
    }

    fn settle(&self, py: Python<'_>, index: usize, side: &str) -> PyResult<()> {
        let side = side_named(side)?;
        self.0.work(py, |merge| merge.settle(index, side).or_raise())
    }

    fn settle_all(&self, py: Python<'_>, side: &str) -> PyResult<()> {
        side_named(side).map(|side| self.0.work(py, |merge| merge.settle_all(side)))
    }
}
