//! What a release promises: its structure, and a README that is true.

mod readme;
mod structure;

use std::path::{Path, PathBuf};

/// The files under a folder that have this extension, in order.
fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = ignore::WalkBuilder::new(folder).sort_by_file_name(Ord::cmp).build();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}
