//! How the colliders of two maps differ, in words or as edits.

use std::path::Path;

use crate::cli::console::{ADDED, BOLD, Console, FAINT, REMOVED};
use crate::cli::json;
use crate::collider::{Collider, Field, OwnerKind, Shape};
use crate::diagnostic::{Diagnostic, printable, quoted};
use crate::diff::{LoneRecord, MapDiff, OwnerDiff};
use crate::file::TextFile;
use crate::map::Map;
use crate::text::hunks;

/// Tells a person, after a `heading` if there is one, or else prints an edits file. Says whether
/// anything differs.
pub(super) fn tell(
    [(old_file, old), (new_file, new)]: [(TextFile, Map); 2],
    heading: &str,
    prints_edits: bool,
    console: &mut Console,
) -> bool {
    let diff = old.diff(&new);
    if !diff.is_empty() {
        console.text(heading);
    }
    let sides = [(diff.only_in_old(), &old_file.path), (diff.only_in_new(), &new_file.path)];
    let lone = sides
        .into_iter()
        .flat_map(|(records, path)| records.iter().map(move |record| describe_lone(record, path)));
    if prints_edits {
        print_edits(&diff, old, console);
        lone.for_each(|line| console.say(&line));
    } else {
        diff.owners().iter().for_each(|owner| console.text(&describe(owner, console)));
        lone.for_each(|line| console.text(&format!("{}\n", printable(&line))));
    }
    for (found, file) in [(diff.unread_in_old(), old_file), (diff.unread_in_new(), new_file)] {
        let in_file = |found: &Diagnostic| found.clone().in_file(&file.path);
        console.diagnostics(&found.iter().map(in_file).collect::<Vec<_>>());
    }
    !diff.is_empty()
}

/// Edits touch only colliders, so they cannot bring along a material slot that they need.
fn print_edits(diff: &MapDiff, mut old: Map, console: &mut Console) {
    let edits = diff.edits();
    console.json(&edits);
    if let Err(error) = old.apply(&edits) {
        let cause = &error.diagnostics()[0];
        let owner = quoted(cause.owner().unwrap_or_default());
        console.say(&format!("note: the old map refuses the edit of {owner}: {}", cause.message()));
    }
}

fn describe_lone(record: &LoneRecord, path: &Path) -> String {
    let label = record.name().or(record.id()).unwrap_or("(no name)");
    let id = record.id().filter(|id| *id != label).map_or(String::new(), |id| format!(" {id}"));
    format!("only in {}: {label} ({}{id})", path.display(), record.type_name())
}

/// A line for the owner, and below it each field that differs.
fn describe(owner: &OwnerDiff, console: &Console) -> String {
    let (label, address) = (owner.label(), owner.address());
    let name = address.part().map_or(label.to_owned(), |part| format!("{label}: {part}"));
    let kind = match address.record() {
        id if id != label && address.part().is_none() => format!("({} {id})", owner.kind()),
        _ => format!("({})", owner.kind()),
    };
    let event = match (owner.before(), owner.after()) {
        (None, _) => "  component added",
        (_, None) => "  component removed",
        _ => "",
    };
    let (name, kind) = (printable(&name), printable(&kind));
    let mut text =
        format!("{} {}{event}\n", console.paint(BOLD, &name), console.paint(FAINT, &kind));

    let sides = [owner.before(), owner.after()].map(Collider::or_default);
    for field in owner.fields() {
        let [old, new] = match field {
            Field::State => sides.map(|side| side.state().to_string()),
            Field::WasTrigger => sides.map(|side| side.was_trigger().to_string()),
            Field::Material => {
                sides.map(|side| side.material().map_or("(none)".into(), printable).into_owned())
            }
            Field::Shapes => {
                // Only a plain object has no shapes where it has no component.
                let [old, new] = [owner.before(), owner.after()].map(|side| match side {
                    None if owner.kind() == OwnerKind::Object => &[][..],
                    side => Collider::or_default(side).shapes(),
                });
                text += &describe_shapes(old, new, console);
                continue;
            }
        };
        let (old, new) = (console.paint(REMOVED, &old), console.paint(ADDED, &new));
        text += &format!("  {field}: {old} -> {new}\n");
    }
    text
}

/// The shapes that only one list has, each with its index there.
fn describe_shapes(old: &[Shape], new: &[Shape], console: &Console) -> String {
    let [old_keys, new_keys] =
        [old, new].map(|list| list.iter().map(Shape::key).collect::<Vec<_>>());
    let mut text = format!("  shapes: {} -> {}\n", old.len(), new.len());
    for hunk in hunks(&old_keys, &new_keys) {
        for (sign, style, list, range) in
            [('-', REMOVED, old, hunk.old), ('+', ADDED, new, hunk.new)]
        {
            for index in range {
                let line = format!("{sign} [{index}] {}", json::spell(&list[index], "    "));
                text += &format!("    {}\n", console.paint(style, &line));
            }
        }
    }
    text
}
