//! How two maps differ in everything, in words.

use crate::cli::console::{ADDED, BOLD, Console, FAINT, REMOVED};
use crate::cli::json;
use crate::diagnostic::printable;
use crate::diff::{Change, FieldDiff, RecordDiff};

/// A line for the record, and below it one for each field.
pub(super) fn describe(record: &RecordDiff, console: &Console) -> String {
    let label = record.name().or(record.id());
    let id =
        record.id().filter(|id| Some(*id) != label).map_or(String::new(), |id| format!(" {id}"));
    let kind = format!("({}{id})", record.type_name().unwrap_or("the map"));
    let [from, to] = [record.old_pointer(), record.new_pointer()].map(Option::unwrap_or_default);
    let event = match record.change() {
        Change::Added => format!("  added at {to}"),
        Change::Removed => format!("  removed from {from}"),
        Change::Moved => format!("  moved: {from} -> {to}"),
        Change::Changed if label.is_none() && !to.is_empty() => format!("  at {to}"),
        Change::Changed => String::new(),
    };
    let name =
        label.map_or(String::new(), |label| format!("{} ", console.paint(BOLD, &printable(label))));
    let heading =
        format!("{name}{}{}\n", console.paint(FAINT, &printable(&kind)), printable(&event));
    record.fields().iter().fold(heading, |text, field| text + &describe_field(field, console))
}

fn describe_field(field: &FieldDiff, console: &Console) -> String {
    let label = match (field.label(), field.is_comment()) {
        ("", false) => String::new(),
        ("", true) => "comment: ".to_owned(),
        (label, false) => format!("{}: ", printable(label)),
        (label, true) => format!("comment at {}: ", printable(label)),
    };
    let [old, new] = [(REMOVED, field.before()), (ADDED, field.after())].map(|(style, value)| {
        value
            .map_or(String::new(), |value| console.paint(style, &json::spell(value, "    ")).into())
    });
    match field.change() {
        Change::Added => format!("  + {label}{new}\n"),
        Change::Removed => format!("  - {label}{old}\n"),
        Change::Changed => format!("  {label}{old} -> {new}\n"),
        Change::Moved => {
            let [from, to] = [field.old_pointer(), field.new_pointer()]
                .map(|pointer| pointer.and_then(|it| it.rsplit('/').next()).unwrap_or_default());
            format!("  {label}moved: {} -> {}\n", printable(from), printable(to))
        }
    }
}
