//! The editor, the difference of two maps, and the compiled map that both lean on.

mod compiled;
mod conflicts;
mod diff;
#[cfg(feature = "cli")]
mod diff_command;
mod gizmo;
mod history;
mod marks;
mod model;
mod properties;
mod random;
mod record_conflicts;
mod records;
mod saves;

use dhmap::editor::{Position, Saved};
use dhmap::{Address, Collider, Edit, Editor, Field, Map, Shape};

use crate::support::replayed;

const HARBOR: &str = include_str!("../../../examples/harbor.dh-map");

/// What the compiler makes of the harbor's parts, and of its pier.
const COMPILED: &str = r#"{ "objects": [
  { "$type": "world", "id": "0B6F1C52-0000-4000-8000-000000000001", "children": [
    { "path": "Dock/Crate", "components": [{ "$type": "dh.collider", "generated": true, "material": "wood",
      "shapes": [{ "type": "sphere", "radius": 1, "auto": true }] }] },
    { "path": "Dock/Hut", "components": [{ "$type": "dh.collider", "generated": true,
      "shapes": [{ "type": "mesh" }] }] },
    { "path": "Dock/Crane", "components": [{ "$type": "dh.collider", "material": "iron", "shapes": [
      { "type": "mesh", "node": "Dock/Crane/Tower" },
      { "type": "sphere", "radius": 2, "auto": true },
      { "type": "sphere", "radius": 3, "auto": true } ] }] },
    { "path": "Dock/Rope", "components": [{ "$type": "dh.collider",
      "shapes": [{ "type": "sphere", "radius": 4, "auto": true }] }] },
    { "path": "Dock/Sign", "components": [{ "$type": "dh.collider", "state": "open" }] } ] },
  { "$type": "boxBrush", "id": "b-01", "components": [{ "$type": "dh.collider", "generated": true,
    "material": "wood", "shapes": [{ "type": "box", "halfExtents": [1.5, 0.25, 5], "auto": true }] }] }
] }"#;

const CRATE: (&str, &str) = ("world", "Dock/Crate");
const CRANE: (&str, &str) = ("world", "Dock/Crane");
const ROPE: (&str, &str) = ("world", "Dock/Rope");

fn map(text: &str) -> Map {
    Map::parse(text).unwrap()
}

fn harbor() -> Editor {
    Editor::new(map(HARBOR))
}

fn ball(radius: f64) -> Shape {
    Shape::sphere([0, 0, 0], radius)
}

fn stated(map: &Map, owner: impl Into<Address>) -> Option<Collider> {
    map.owner(owner).unwrap().collider().unwrap()
}

/// What the writer alone makes of a text.
fn applied(text: &str, edits: impl IntoIterator<Item = Edit>) -> String {
    let mut map = map(text);
    map.apply(edits).unwrap();
    map.text()
}

fn marked(editor: &Editor, owner: impl Into<Address>) -> Option<Vec<Field>> {
    editor.mark(owner).map(|mark| mark.fields().to_vec())
}

/// Saves, and checks that a host gets from the old text to the new by either kind of text edit.
fn save(editor: &mut Editor) -> Saved {
    let old = editor.baseline().text();
    let saved = editor.save().unwrap();
    assert_eq!(replayed(&old, saved.text_edits()), editor.text());

    let without_mark = |text: &str| text.trim_start_matches('\u{feff}').encode_utf16().collect();
    let mut units: Vec<u16> = without_mark(&old);
    let ends_line =
        |at: &usize| units[*at] == 10 || (units[*at] == 13 && units.get(at + 1) != Some(&10));
    let lines: Vec<_> =
        [0].into_iter().chain((0..units.len()).filter(ends_line).map(|at| at + 1)).collect();
    let offset = |place: Position| lines[place.line()] + place.column();
    for (range, text) in saved.line_edits().rev() {
        units.splice(offset(range.start)..offset(range.end), text.encode_utf16());
    }
    assert!(units == without_mark(&editor.text()), "the line edits lead elsewhere: {saved:?}");
    assert_eq!((editor.marks().len(), editor.is_modified()), (0, false));
    saved
}

/// Runs the binary in a folder that holds `files`. Returns its exit status, output and remarks.
#[cfg(feature = "cli")]
fn dhmap(files: &[(&str, &str)], arguments: &[&str]) -> (i32, String, String) {
    let (sandbox, mut input) = (crate::sandbox::Sandbox::new(), "");
    for &(name, text) in files {
        if name == "-" { input = text } else { sandbox.write(name, text) }
    }
    sandbox.feed(input, arguments).into_parts()
}

#[test]
fn an_editor_can_be_handed_to_another_thread() {
    let mut editor = harbor();
    editor.apply([Edit::disable("pier")]).unwrap();
    let editor = std::thread::spawn(move || (save(&mut editor), editor).1).join().unwrap();
    assert_eq!(editor.text(), applied(HARBOR, [Edit::disable("pier")]));
}
