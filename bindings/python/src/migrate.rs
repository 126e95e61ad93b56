//! A migration whose script is a Python function.

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use dhmap::Map;
use dhmap::migrate::{Event, FileReport, Migration, ScriptResult};
use pyo3::prelude::*;

use crate::convert::json;
use crate::error::OrRaise;
use crate::options::Options;
use crate::source::{Held, Source};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Run {
    paths: Vec<PathBuf>,
    include: Vec<String>,
    exclude: Vec<String>,
    options: Options,
    write: bool,
    keep_going: bool,
}

impl Run {
    /// The script needs the GIL, so more threads would gain little. With one it runs on the
    /// caller's, in the order of the files.
    fn migration(self) -> PyResult<Migration> {
        let mut migration = Migration::new(self.paths)
            .with_settings_files(self.options.reads_settings())
            .with_write(self.write)
            .with_keep_going(self.keep_going)
            .with_threads(1);
        migration = self.include.into_iter().fold(migration, Migration::with_include);
        migration = self.exclude.into_iter().fold(migration, Migration::with_exclude);
        migration = self.options.style()?.into_iter().fold(migration, Migration::with_style);
        Ok(self.options.layout()?.into_iter().fold(migration, Migration::with_layout))
    }
}

/// A file's path, status and diff, and the JSON of its diagnostics.
type Report = (PathBuf, String, String, String);

fn report(file: &FileReport) -> PyResult<Report> {
    Ok((file.path().into(), file.status().to_string(), file.diff(), json(file.diagnostics())?))
}

/// Ends a run with an exception, between two files.
#[derive(Default)]
struct Stop {
    flag: Arc<AtomicBool>,
    cause: OnceLock<PyErr>,
}

impl Stop {
    fn on_error<T>(&self, outcome: PyResult<T>) -> Option<T> {
        let stop = |cause| {
            self.cause.get_or_init(|| cause);
            self.flag.store(true, Ordering::Relaxed);
        };
        outcome.map_err(stop).ok()
    }
}

/// Moves the map into a `Source` for the time of one call.
fn lend(map: &mut Map, path: &Path, script: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
    let lent = mem::replace(map, Map::parse("null").or_raise()?);
    let source = Bound::new(script.py(), Source::from(lent))?;
    let outcome = script.call1((&source, path));
    if let Held::Text(lent) = mem::replace(&mut *source.get().held.lock(script.py()), Held::Nothing)
    {
        *map = lent;
    }
    outcome?.extract()
}

/// `script` gives `None`, or why it refuses the map. If it raises, that ends the run.
///
/// Gives each file's report, the files that were written, the JSON of all diagnostics, and the
/// summary's line.
#[pyfunction]
pub(crate) fn migrate(
    py: Python<'_>,
    run: Run,
    script: Py<PyAny>,
) -> PyResult<(Vec<Report>, Vec<PathBuf>, String, String)> {
    let (stop, mut reports) = (Stop::default(), Vec::new());
    let migration = run.migration()?.with_interrupt(stop.flag.clone());
    let edit = |map: &mut Map, path: &Path| -> ScriptResult {
        let refusal = stop.on_error(Python::attach(|py| lend(map, path, script.bind(py))));
        refusal.ok_or("the script raised an exception")?.map_or(Ok(()), |why| Err(why.into()))
    };
    let observe = |event: Event<'_>| {
        if let Event::Edited(file) = event {
            reports.extend(stop.on_error(report(file)));
        }
        stop.on_error(Python::attach(|py| py.check_signals()));
    };
    let outcome = py.detach(|| migration.run_observed(edit, observe));
    if let Some(cause) = stop.cause.into_inner() {
        // Where the run stopped says what became of the files.
        let state = outcome.as_ref().map_or_else(ToString::to_string, ToString::to_string);
        cause.value(py).call_method1("add_note", (state,)).ok();
        return Err(cause);
    }
    let summary = outcome.or_raise()?;
    Ok((reports, summary.written().to_vec(), json(summary.diagnostics())?, summary.to_string()))
}
