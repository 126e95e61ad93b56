//! Saves to a host's buffer and to a file.

use std::fs;
use std::path::PathBuf;

use dhmap::editor::Side;
use dhmap::{Code, Edit, Editor, State};
use tempfile::TempDir;

use super::{HARBOR, applied, ball, harbor, map, save};

fn opened(bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf, Editor) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("harbor.dh-map");
    fs::write(&path, bytes).unwrap();
    let editor = Editor::open(&path).unwrap();
    (folder, path, editor)
}

#[test]
fn a_save_writes_what_the_writer_would() {
    let edits = Edit::parse_list(include_str!("../../../examples/edits.jsonc")).unwrap();
    let mut editor = harbor();
    editor.apply(&edits).unwrap();
    save(&mut editor);
    assert_eq!(editor.text(), applied(HARBOR, edits));
    assert!(save(&mut editor).is_empty());
}

#[test]
fn new_overrides_stand_in_the_order_of_their_edits() {
    let edits = ["Z", "A", "M"].map(|part| Edit::disable(("world", part)));
    let mut editor = harbor();
    editor.apply(&edits).unwrap();
    save(&mut editor);
    assert_eq!(editor.text(), applied(HARBOR, edits));
}

#[test]
fn only_the_net_difference_is_written() {
    let mut editor = harbor();
    let quay = editor.collider("quay").unwrap().unwrap();
    editor.apply([Edit::remove("quay"), Edit::add("quay").with_shapes([ball(1.0)])]).unwrap();
    editor
        .apply([Edit::set("quay").with_shapes(quay.shapes().to_vec()).with_material("ice")])
        .unwrap();
    assert_eq!(save(&mut editor).text_edits().len(), 1);
    assert_eq!(editor.text(), HARBOR.replace(r#""concrete", "shapes""#, r#""ice", "shapes""#));
}

#[test]
fn columns_count_utf16_units_and_no_mark_and_every_line_end_counts() {
    let brush = |name: &str| {
        format!(
            r#"/*🌊é*/{{"$type":"boxBrush","name":"{name}","components":[{{"$type":"dh.collider","state":"off"}}]}}"#
        )
    };
    let text = format!("\u{feff}[{},\r{},\r\n\n{}]", brush("a"), brush("b"), brush("c"));
    let mut editor = Editor::new(map(&text));
    editor.apply(["a", "b", "c"].map(|name| Edit::set(name).with_state(State::Trigger))).unwrap();
    // The wave has four bytes and two units, and the `é` has two and one.
    let column = brush("a").find("off").unwrap() - 3;
    let saved = save(&mut editor);
    let edits = saved
        .line_edits()
        .map(|(at, text)| (at.start.line(), at.start.column()..at.end.column(), text));
    assert_eq!(
        edits.collect::<Vec<_>>(),
        [
            (0, column + 1..column + 4, "trigger"),
            (1, column..column + 3, "trigger"),
            (3, column..column + 3, "trigger")
        ]
    );
    assert_eq!(saved.text_edits()[0].range().start, text.find("off").unwrap());
}

#[test]
fn a_file_keeps_its_encoding_and_comes_back_byte_for_byte() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()
    };
    let (_folder, path, mut editor) = opened(utf16(HARBOR));
    editor.apply([Edit::remove("quay")]).unwrap();
    assert!(!save(&mut editor).was_refreshed());
    assert_eq!(fs::read(&path).unwrap(), utf16(&applied(HARBOR, [Edit::remove("quay")])));
    editor.undo().unwrap();
    save(&mut editor);
    assert_eq!(fs::read(&path).unwrap(), utf16(HARBOR));

    // Only the encoding changes outside, and the next save follows it.
    fs::write(&path, format!("\u{feff}{HARBOR}")).unwrap();
    editor.redo().unwrap();
    save(&mut editor);
    assert_eq!(fs::read_to_string(&path).unwrap(), editor.text());
}

#[test]
fn a_save_replays_its_edits_on_a_file_that_changed() {
    let (_folder, path, mut editor) = opened(HARBOR);
    editor.apply([Edit::disable("gate")]).unwrap();
    let theirs = applied(HARBOR, [Edit::set("gate").with_material("iron"), Edit::remove("buoy")]);
    fs::write(&path, &theirs).unwrap();
    assert!(editor.save().unwrap().was_refreshed());
    assert_eq!(
        fs::read_to_string(&path).unwrap(),
        applied(HARBOR, [Edit::disable("gate"), Edit::remove("buoy")])
            .replace("true }", r#"true, "material": "iron" }"#)
    );
    assert!(!editor.refresh().unwrap());
}

#[test]
fn a_file_is_not_written_until_its_conflicts_are_settled() {
    let (folder, path, mut editor) = opened(HARBOR);
    let edits = [Edit::disable("pier"), Edit::set("quay").with_material("ice")];
    editor.apply(&edits).unwrap();
    let theirs = applied(HARBOR, [Edit::set("quay").with_material("wood")]);
    fs::write(&path, &theirs).unwrap();
    assert_eq!(editor.save().unwrap_err().code(), Code::Conflict);
    assert_eq!(editor.save_as(folder.path().join("copy")).unwrap_err().code(), Code::Conflict);
    assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
    assert_eq!((fs::read_dir(&folder).unwrap().count(), editor.path()), (1, Some(&*path)));

    editor.settle("quay", Side::Ours).unwrap();
    save(&mut editor);
    assert_eq!(fs::read_to_string(&path).unwrap(), applied(HARBOR, edits));
}

#[test]
fn a_save_that_fails_loses_nothing() {
    let (_folder, path, mut editor) = opened(HARBOR);
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);

    editor.apply([Edit::remove("quay")]).unwrap();
    // The second round reverses the save of the first.
    for expected in [&applied(HARBOR, [Edit::remove("quay")]), HARBOR] {
        let before = editor.baseline().text();
        fs::write(&path, "<<<<<<< HEAD\n").unwrap();
        assert_eq!(editor.save().unwrap_err().code(), Code::ConflictMarker);
        fs::write(&path, &before).unwrap();
        fs::set_permissions(&path, read_only.clone()).unwrap();
        assert_eq!(editor.save().unwrap_err().code(), Code::ReadOnly);
        assert_eq!((editor.baseline().text(), editor.marks().len()), (before, 1));

        fs::set_permissions(&path, writable.clone()).unwrap();
        save(&mut editor);
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        editor.undo().unwrap();
    }
}

#[test]
fn save_as_makes_a_file_and_overwrites_none() {
    let (folder, path, mut editor) = opened(HARBOR);
    assert_eq!(editor.reload("{}").unwrap_err().code(), Code::BadEdit);
    let copy = folder.path().join("copy.dh-map");
    harbor().save_as(&copy).unwrap();
    editor.apply([Edit::disable("gate")]).unwrap();
    assert_eq!(editor.save_as(&copy).unwrap_err().code(), Code::Io);
    assert_eq!(fs::read_to_string(&copy).unwrap(), HARBOR);

    fs::remove_file(&path).unwrap();
    editor.save_as(&path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), applied(HARBOR, [Edit::disable("gate")]));
}

#[test]
fn a_deleted_file_is_a_state_from_which_a_save_writes_it_again() {
    let utf16 = crate::sandbox::utf16(HARBOR, u16::to_le_bytes);
    let (_folder, path, mut editor) = opened(&utf16);
    fs::remove_file(&path).unwrap();
    assert_eq!([editor.refresh().unwrap(), editor.refresh().unwrap()], [true, false]);
    assert!(editor.is_deleted() && editor.is_modified());
    save(&mut editor);
    assert_eq!((fs::read(&path).unwrap(), editor.is_deleted()), (utf16, false));

    // One that someone else has put back meanwhile is merged, and not overwritten.
    fs::remove_file(&path).unwrap();
    editor.refresh().unwrap();
    editor.apply([Edit::disable("gate")]).unwrap();
    fs::write(&path, applied(HARBOR, [Edit::disable("pier")])).unwrap();
    editor.save().unwrap();
    let both = applied(HARBOR, [Edit::disable("pier"), Edit::disable("gate")]);
    assert_eq!(fs::read_to_string(&path).unwrap(), both);
}
