//! A level editor's loop, with a script of events in place of a mouse and a file watcher.
//!
//! `cargo run --example editor` edits a copy of `harbor.dh-map` in a temporary folder.

use std::error::Error;
use std::fs;

use dhmap::editor::Side;
use dhmap::{Code, Edit, Editor};

const HARBOR: &str = include_str!("harbor.dh-map");

#[derive(Debug)]
enum Event {
    Toggle(&'static str),
    Grab,
    /// The buoy's radius handle is at this value.
    Drag(f64),
    /// The record is dragged to this position.
    Place(&'static str, [f32; 3]),
    Release,
    /// The record is copied, and the copy gets this id and name.
    Duplicate(&'static str, &'static str),
    Rename(&'static str, &'static str),
    Delete(&'static str),
    Undo,
    UndoAll,
    Save,
    /// Someone else replaces one piece of the file's text with another.
    Pull(&'static str, &'static str),
}

const SCRIPT: &[Event] = &[
    Event::Toggle("gate"),
    Event::Grab,
    Event::Drag(0.4),
    Event::Drag(0.0),
    Event::Drag(1.25),
    Event::Release,
    Event::Grab,
    Event::Place("bollard", [-8.0, 1.25, 3.5]),
    Event::Place("bollard", [-8.0, 1.25, 4.0]),
    Event::Release,
    Event::Duplicate("steps", "b-04"),
    Event::Toggle("buoy"),
    Event::Rename("bell", "gong"),
    Event::Delete("pier"),
    Event::Save,
    Event::Undo,
    Event::UndoAll,
    Event::Save,
    Event::Toggle("gate"),
    Event::Pull(r#""state": "trigger""#, r#""state": "solid", "material": "iron""#),
    Event::Save,
];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("harbor.dh-map");
    fs::write(&path, HARBOR)?;

    let mut editor = Editor::open(&path)?;
    for event in SCRIPT {
        println!("{event:?}");
        match *event {
            Event::Toggle(owner) => edit(&mut editor, Edit::disable(owner)),
            Event::Grab => editor.begin_group(),
            Event::Drag(radius) => {
                let buoy = editor.effective_collider("buoy")?.ok_or("the buoy has no collider")?;
                let shapes = buoy.shapes().iter().map(|shape| shape.clone().with_radius(radius));
                edit(&mut editor, Edit::set("buoy").with_shapes(shapes));
            }
            Event::Place(record, position) => {
                let patch =
                    format!(r#"{{ "op": "add", "path": "/position", "value": {position:?} }}"#);
                edit(&mut editor, Edit::patch(record, patch.parse()?));
            }
            Event::Release => editor.end_group(),
            Event::Duplicate(record, id) => {
                edit(&mut editor, Edit::duplicate(record).with_id(id).with_name(id))
            }
            Event::Rename(record, name) => edit(&mut editor, Edit::rename(record, name)),
            Event::Delete(record) => edit(&mut editor, Edit::delete(record)),
            Event::Undo => {
                println!("  Undo {}", editor.undo_name().unwrap_or("nothing"));
                editor.undo()?;
            }
            Event::UndoAll => while editor.undo()?.is_some() {},
            Event::Save => save(&mut editor)?,
            Event::Pull(old, new) => {
                fs::write(&path, fs::read_to_string(&path)?.replace(old, new))?
            }
        }
        draw_marks(&editor);
    }
    Ok(())
}

/// A refused edit has changed nothing, so the loop shows why and goes on.
fn edit(editor: &mut Editor, edit: Edit) {
    match editor.apply([edit]) {
        Ok(warnings) => warnings.iter().for_each(|warning| println!("  {warning}")),
        Err(refusal) => println!("  {refusal}"),
    }
}

fn save(editor: &mut Editor) -> Result<(), dhmap::Error> {
    let saved = match editor.save() {
        Err(error) if error.code() == Code::Conflict => {
            // A real editor would show `base`, `ours` and `theirs`, and ask.
            for conflict in editor.conflicts().cloned().collect::<Vec<_>>() {
                println!("  {}: keeping ours", conflict.cause().message());
                editor.settle(conflict.address(), Side::Ours)?;
            }
            editor.save()?
        }
        outcome => outcome?,
    };
    for (range, text) in saved.line_edits() {
        println!("  line {}, column {}: {text:?}", range.start.line(), range.start.column());
    }
    if editor.text() == HARBOR {
        println!("  the file is the one that was opened");
    }
    Ok(())
}

fn draw_marks(editor: &Editor) {
    for mark in editor.marks() {
        let fields = mark.fields().iter().map(ToString::to_string);
        let changes: Vec<String> =
            mark.record_change().iter().map(ToString::to_string).chain(fields).collect();
        println!("  * {}: {}", mark.name().unwrap_or_default(), changes.join(", "));
    }
}
