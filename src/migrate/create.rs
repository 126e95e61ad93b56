//! A run whose one map does not exist yet.

use std::path::Path;

use super::{Event, FileReport, Status, Summary};
use crate::file;

/// Reports a new file that holds `text` as any other run would, and with `write` makes it.
pub(crate) fn create(
    path: &Path,
    text: &str,
    write: bool,
    observer: &mut dyn FnMut(Event<'_>),
) -> Summary {
    observer(Event::Edited(&FileReport::between(path, "", text)));

    if write {
        observer(Event::Saving(1));
    }
    let mut summary = Summary::default();
    let status = match write.then(|| file::create(path, text.as_bytes())) {
        None => Status::Changed,
        Some(Ok(())) => {
            observer(Event::Written(path));
            summary.written.push(path.to_owned());
            Status::Changed
        }
        Some(Err(error)) => {
            observer(Event::NotWritten(&error));
            Status::Failed
        }
    };
    summary.counts[status as usize] += 1;
    summary
}
