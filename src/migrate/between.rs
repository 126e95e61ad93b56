//! The report of a change that no script has made.

use std::path::Path;

use super::{FileReport, Status};
use crate::jsonc::Changes;

impl FileReport {
    /// That of a file which goes from the text `old` to `new`.
    pub(crate) fn between(path: &Path, old: &str, new: &str) -> Self {
        let changes = Changes::between(old, new);
        let hunks = changes.unified_diff(old);
        Self { changes, hunks, ..Self::new(path, Status::Changed) }
    }
}
