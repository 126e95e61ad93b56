//! `dhmap._native`: the library's public API, for the package in `python/` to make Python of.
//!
//! Values cross as JSON text, and results in the JSON forms that the library gives them.
//! `python/dhmap/_native.pyi` has the types.

mod convert;
mod editor;
mod error;
mod handle;
mod merge;
mod migrate;
mod options;
mod shared;
mod source;
mod view;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        convert::Value,
        editor::Editor,
        handle::Handle,
        merge::Merge,
        migrate::migrate,
        source::Source,
        view::{BaseView, Views},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `dhmap` command, and gives its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| dhmap::cli::run(&arguments))
    }
}
