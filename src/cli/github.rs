//! A diagnostic as a workflow command, which GitHub Actions shows beside the line in a pull request.

use crate::diagnostic::{Diagnostic, printable};
use crate::file::from_here;

pub(super) fn annotation(found: &Diagnostic) -> String {
    let file = found.file().map(|file| from_here(file).to_string_lossy().into_owned());
    let file = file.map(|file| ("file", file.replace(std::path::MAIN_SEPARATOR, "/")));
    let place = found.location().map(|it| [("line", it.line()), ("col", it.column())]);
    let place = place.into_iter().flatten().map(|(key, number)| (key, number.to_string()));
    let properties = file.into_iter().chain(place).chain([("title", found.code().to_string())]);
    let properties = properties.map(|(key, value)| {
        format!("{key}={}", escaped(&value).replace(':', "%3A").replace(',', "%2C"))
    });
    let hint = found.hint().map_or(String::new(), |hint| format!("%0A{}", escaped(hint)));
    let (severity, properties) = (found.severity(), Vec::from_iter(properties).join(","));
    format!("::{severity} {properties}::{}{hint}\n", escaped(found.message()))
}

/// A line break in a name would start a command of its own.
fn escaped(text: &str) -> String {
    printable(text).replace('%', "%25")
}
